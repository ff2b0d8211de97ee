//! The shade stage of a style.

use glam::{DVec2, Vec2};
use inkcel_scene::{
    Color, Fault,
    look::{self, ShadeKind},
};
use inkcel_shading::layout::*;

use super::{Colors, Numbers, StyleBuilder};

impl StyleBuilder<'_, '_> {
    pub(super) fn shade(&mut self) -> Result<(), Fault> {
        self.style.shade.terminator = 0.5;
        let Some(shade) = self.look.shade.as_ref().filter(|shade| shade.kind != ShadeKind::None) else {
            return Ok(());
        };
        if shade.kind == ShadeKind::Cel {
            self.tones(shade)?;
            self.feature(FEATURE_CEL | FEATURE_TWO_SIDED, true);
        } else if shade.kind == ShadeKind::Physical {
            self.style.shade.color = Vec2::from(self.material.metal_and_roughness).extend(0.0);
            self.style.shade.lookup = self.map_or(None, &self.material.metal_and_roughness_texture, Numbers)?;
            self.feature(FEATURE_PHYSICAL, true);
        } else {
            self.classic(shade)?;
            self.feature(FEATURE_CLASSIC, true);
        }
        self.style.shade.bias = DVec2::from(shade.bias).as_vec2();
        self.style.shade.bias_map = self.map(shade.bias_map.as_ref(), Numbers)?;
        self.style.shade.face_map = self.map(shade.face_map.as_ref(), Numbers)?;
        self.feature(FEATURE_SHADE_MAPS, shade.bias_map.is_some() || shade.face_map.is_some());
        Ok(())
    }

    fn tones(&mut self, shade: &look::ResolvedShade) -> Result<(), Fault> {
        let can_show = |tone: &&look::ResolvedTone| {
            tone.at + tone.softness / 2.0 > 0.0 || shade.bias_map.is_some() && tone.at != 0.0
        };
        let given = [&shade.tone1, &shade.tone2, &shade.tone3, &shade.tone4];
        let mut tones = Vec::from_iter(given.into_iter().flatten().filter(can_show));
        tones.sort_by(|a, b| b.at.total_cmp(&a.at));
        for (index, tone) in tones.iter().enumerate() {
            self.style.shade.tones[index] = Tone {
                texture: self.map(tone.texture.as_ref(), Colors)?,
                color: self.rgb(tone.color.unwrap_or(Color::WHITE)),
                kind: match (tone.color.is_some() || tone.texture.is_some(), tone.multiply) {
                    (false, _) => TONE_PAINTER,
                    (true, true) => TONE_MULTIPLY,
                    (true, false) => TONE_REPLACE,
                },
                depth: tone.depth as f32,
                ..Tone::default()
            };
            self.style.shade.tone_at[index] = tone.at as f32;
            self.style.shade.tone_softness[index] = tone.softness as f32;
        }
        self.style.shade.count = tones.len() as u32;
        // The main shade is the tone that begins nearest to where the surface turns from the light.
        if let Some(main) = tones
            .iter()
            .min_by(|a, b| (a.at - 0.5).abs().total_cmp(&(b.at - 0.5).abs()))
        {
            self.style.shade.terminator = main.at as f32;
            self.style.shade.softness = main.softness as f32;
        }
        Ok(())
    }

    fn classic(&mut self, shade: &look::ResolvedShade) -> Result<(), Fault> {
        let mut made = self.style.shade;
        match shade.kind {
            ShadeKind::Ramp => {
                made.kind = SHADE_RAMP;
                made.lookup = self.maps.ramp(&shade.ramp)?;
                made.color = self.rgb(shade.tint) * shade.gain as f32;
            }
            ShadeKind::Bands => {
                let starts = std::iter::once(&0.0).chain(&shade.thresholds);
                for (band, (from, level)) in made.bands.iter_mut().zip(starts.zip(&shade.levels)) {
                    *band = DVec2::new(*from, *level).as_vec2();
                }
                made.kind = SHADE_BANDS;
                made.count = shade.levels.len().min(made.bands.len()) as u32;
            }
            ShadeKind::Steps => {
                made.kind = SHADE_STEPS;
                made.width = shade.width as f32;
                made.steps = shade.steps as f32;
            }
            ShadeKind::TwoTone => {
                made.kind = SHADE_TWO_TONE;
                made.color = self.rgb(shade.shadow);
            }
            ShadeKind::Cube => {
                made.lookup = self.maps.cube(shade.cube.as_ref())?;
                made.kind = if made.lookup.size.x == made.lookup.size.y {
                    SHADE_SPHERE_MAP
                } else {
                    SHADE_CUBE
                };
            }
            ShadeKind::None | ShadeKind::Cel | ShadeKind::Physical => {}
        }
        self.style.shade = made;
        Ok(())
    }
}
