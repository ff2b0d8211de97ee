//! The shade stage of a style.

use glam::{DVec2, Vec2};
use inkcel_scene::{
    Color,
    look::{self, ShadeKind, TONE_DEFAULTS},
};
use inkcel_shading::layout::*;

use super::{Colors, Numbers, StyleBuilder};

impl StyleBuilder<'_, '_> {
    pub(super) fn shade(&mut self) -> Result<(), String> {
        self.style.shade.terminator = 0.5;
        let Some(shade) = self.look.shade.as_ref().filter(|shade| shade.kind() != ShadeKind::None) else {
            return Ok(());
        };
        if shade.kind() == ShadeKind::Cel {
            self.tones(shade)?;
            self.feature(FEATURE_CEL | FEATURE_TWO_SIDED, true);
        } else if shade.kind() == ShadeKind::Physical {
            self.style.shade.color = Vec2::from(self.material.metal_and_roughness).extend(0.0);
            self.style.shade.lookup = self.map_or(None, &self.material.metal_and_roughness_texture, Numbers)?;
            self.feature(FEATURE_PHYSICAL, true);
        } else {
            self.classic(shade)?;
            self.feature(FEATURE_CLASSIC, true);
        }
        self.style.shade.bias = DVec2::from(shade.bias()).as_vec2();
        self.style.shade.bias_map = self.map(shade.bias_map.as_ref(), Numbers)?;
        self.style.shade.face_map = self.map(shade.face_map.as_ref(), Numbers)?;
        self.feature(FEATURE_SHADE_MAPS, shade.bias_map.is_some() || shade.face_map.is_some());
        Ok(())
    }

    fn tones(&mut self, shade: &look::Shade) -> Result<(), String> {
        let first = Some(shade.tone1.clone().unwrap_or_default());
        let given = [&first, &shade.tone2, &shade.tone3, &shade.tone4].into_iter().zip(TONE_DEFAULTS);
        let mut tones: Vec<_> = given
            .filter_map(|(tone, (at, depth))| {
                tone.as_ref().map(|it| (it.at.unwrap_or(at), it.depth.unwrap_or(depth), it))
            })
            .filter(|(at, _, tone)| at + tone.softness() / 2.0 > 0.0 || shade.bias_map.is_some() && *at != 0.0)
            .collect();
        tones.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (index, &(at, depth, tone)) in tones.iter().enumerate() {
            let kind = match (tone.color.is_some() || tone.texture.is_some(), tone.multiply()) {
                (false, _) => TONE_PAINTER,
                (true, true) => TONE_MULTIPLY,
                (true, false) => TONE_REPLACE,
            };
            let (texture, color) =
                (self.map(tone.texture.as_ref(), Colors)?, self.rgb(tone.color.unwrap_or(Color::WHITE)));
            self.style.shade.tones[index] = Tone { texture, color, kind, depth: depth as f32, ..Tone::default() };
            (self.style.shade.tone_at[index], self.style.shade.tone_softness[index]) =
                (at as f32, tone.softness() as f32);
        }
        self.style.shade.count = tones.len() as u32;
        // The main shade is the tone that begins nearest to where the surface turns from the light.
        if let Some((at, _, tone)) = tones.iter().min_by(|a, b| (a.0 - 0.5).abs().total_cmp(&(b.0 - 0.5).abs())) {
            (self.style.shade.terminator, self.style.shade.softness) = (*at as f32, tone.softness() as f32);
        }
        Ok(())
    }

    fn classic(&mut self, shade: &look::Shade) -> Result<(), String> {
        let mut made = self.style.shade;
        match shade.kind() {
            ShadeKind::Ramp => {
                (made.kind, made.lookup) = (SHADE_RAMP, self.maps.ramp(shade.ramp())?);
                made.color = self.rgb(shade.tint()) * shade.gain() as f32;
            }
            ShadeKind::Bands => {
                let count =
                    shade.levels.as_ref().map_or(shade.thresholds().len() + 1, Vec::len).clamp(1, made.bands.len());
                let thresholds = shade.thresholds.clone().unwrap_or_else(|| match shade.levels {
                    Some(_) => (1..count).map(|band| band as f64 / count as f64).collect(),
                    None => shade.thresholds(),
                });
                for (band, from) in std::iter::once(0.0).chain(thresholds).enumerate().take(count) {
                    let level = shade.levels.as_ref().and_then(|levels| levels.get(band).copied());
                    made.bands[band] = Vec2::new(from as f32, level.unwrap_or((band + 1) as f64 / count as f64) as f32);
                }
                (made.kind, made.count) = (SHADE_BANDS, count as u32);
            }
            ShadeKind::Steps => {
                (made.kind, made.width, made.steps) = (SHADE_STEPS, shade.width() as f32, shade.steps() as f32)
            }
            ShadeKind::TwoTone => (made.kind, made.color) = (SHADE_TWO_TONE, self.rgb(shade.shadow())),
            ShadeKind::Cube => {
                made.lookup = self.maps.cube(shade.cube.as_ref())?;
                made.kind = if made.lookup.size.x == made.lookup.size.y { SHADE_SPHERE_MAP } else { SHADE_CUBE };
            }
            ShadeKind::None | ShadeKind::Cel | ShadeKind::Physical => {}
        }
        self.style.shade = made;
        Ok(())
    }
}
