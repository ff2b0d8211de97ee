//! The stages of a style that add light: highlights, rims, matcaps and glow.

use glam::{Affine2, Vec3};
use inkcel_scene::{
    Fault,
    look::{RimKind, SpecularKind},
};
use inkcel_shading::layout::*;

use super::{Colors, Numbers, StyleBuilder};

impl StyleBuilder<'_, '_> {
    pub(super) fn specular(&mut self) -> Result<(), Fault> {
        let Some(specular) = &self.look.specular else {
            return Ok(());
        };
        let kind = match specular.kind {
            SpecularKind::None => return Ok(()),
            SpecularKind::Cel => SPECULAR_CEL,
            SpecularKind::Phong => SPECULAR_PHONG,
            SpecularKind::Blinn => SPECULAR_BLINN,
            SpecularKind::Ramp => SPECULAR_RAMP,
        };
        self.style.specular = Specular {
            color: self.rgba(specular.color),
            ramp: if kind == SPECULAR_RAMP {
                self.maps.ramp(&specular.ramp)?
            } else {
                Texture::default()
            },
            mask: self.map(specular.mask.as_ref(), Numbers)?,
            kind,
            power: specular.power as f32,
            threshold: specular.threshold as f32,
            scale: specular.scale as f32,
        };
        self.feature(FEATURE_SPECULAR, true);
        self.feature(FEATURE_SLOPES, kind == SPECULAR_CEL || kind == SPECULAR_BLINN);
        Ok(())
    }

    pub(super) fn accents(&mut self) -> Result<(), Fault> {
        let look = self.look;
        if let Some(bounce) = look.bounce.as_ref().filter(|bounce| bounce.color.alpha() > 0.0) {
            self.style.bounce = Bounce {
                color: self.rgba(bounce.color),
                at: bounce.at as f32,
                softness: bounce.softness as f32,
                ..Bounce::default()
            };
            self.feature(FEATURE_BOUNCE, true);
        }
        if let Some(sheen) = look.sheen.as_ref().filter(|sheen| sheen.color.alpha() > 0.0) {
            let [position, width, jag, strands] =
                [sheen.position, sheen.width, sheen.jag, sheen.strands.round()].map(|value| value as f32);
            self.style.sheen = Sheen {
                color: self.rgba(sheen.color),
                position,
                width,
                jag,
                strands,
            };
            self.feature(FEATURE_SHEEN, true);
        }
        if let Some(rim) = look.rim.as_ref().filter(|rim| rim.kind != RimKind::None) {
            let [width, power, lift, lighting] =
                [rim.width, rim.power, rim.lift, rim.lighting].map(|value| value as f32);
            let kind = if rim.kind == RimKind::Cel { RIM_CEL } else { RIM_FRESNEL };
            let color = self.rgba(rim.color);
            let mask = self.map(rim.mask.as_ref(), Colors)?;
            self.style.rim = Rim {
                color,
                mask,
                kind,
                width,
                power,
                lift,
                lighting,
                ..Rim::default()
            };
            self.feature(FEATURE_RIM, true);
        }
        if let Some(matcap) = &look.matcap {
            self.style.matcap = Matcap {
                texture: self.maps.surface(matcap.texture.as_ref(), Colors, Affine2::IDENTITY)?,
                mask: self.map(matcap.mask.as_ref(), Colors)?,
                color: self.rgb(matcap.color),
                multiply: matcap.multiply.into(),
                lighting: matcap.lighting as f32,
                before_shade: matcap.before_shade.into(),
                ..Matcap::default()
            };
            self.feature(FEATURE_MATCAP, self.style.matcap.texture.levels > 0);
        }
        Ok(())
    }

    pub(super) fn emission(&mut self) -> Result<(), Fault> {
        let emission = &self.look.emission;
        let material = self.material;
        let color = match (emission.color, &emission.texture) {
            (Some(color), _) => self.rgb(color),
            (None, Some(_)) => Vec3::ONE,
            (None, None) => self.rgb(material.emission) * material.emission_strength,
        };
        self.style.emission.color = color * emission.strength as f32;
        // A clip may light it later, and its texture must be there by then.
        if self.style.emission.color != Vec3::ZERO || self.is_animated {
            self.style.emission.texture = self.map_or(emission.texture.as_ref(), &material.emission_texture, Colors)?;
            let lost = self.style.emission.texture.levels == 0 && material.emission_texture.is_some();
            self.feature(FEATURE_EMISSION, !lost && self.style.emission.color != Vec3::ZERO);
        }
        Ok(())
    }
}
