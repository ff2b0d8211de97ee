//! The stages of a style that give the surface's own colour, opacity and normal.

use glam::DVec2;
use inkcel_scene::{Fault, Map, model::Alpha};
use inkcel_shading::layout::*;

use super::{Colors, Content, Numbers, StyleBuilder, alpha, base_color};
use crate::{ink, mipmaps::AlphaUse};

impl StyleBuilder<'_, '_> {
    pub(super) fn textures(&mut self, alpha_use: AlphaUse) -> Result<(), Fault> {
        let color = self
            .look
            .texture
            .clone()
            .or(self.material.texture.clone().map(Map::Loaded));
        let opacity = self
            .material
            .opacity_texture
            .clone()
            .filter(|_| alpha_use != AlphaUse::Ignored)
            .map(Map::Loaded);
        self.maps.opacity.clear();
        self.maps.use_alpha(color.as_ref(), alpha_use)?;
        self.maps.use_alpha(opacity.as_ref(), alpha_use)?;
        self.style.texture = self.map(color.as_ref(), Colors)?;
        self.style.opacity_map = if opacity.is_some() {
            self.map(opacity.as_ref(), Numbers)?
        } else {
            self.style.texture
        };
        self.feature(FEATURE_OPACITY_MAP, opacity.is_some());
        let is_cut = matches!(alpha_use, AlphaUse::CutBelow(_)) && self.maps.has_holes(&self.style.opacity_map);
        self.feature(FEATURE_COVERAGE, is_cut);
        Ok(())
    }

    pub(super) fn surface(&mut self, vertex_colors: bool) -> Result<(), Fault> {
        let look = self.look;
        let material = self.material;
        let vertex_colors = vertex_colors && !ink::outline(look).is_some_and(|outline| outline.vertex_width);
        self.style.color = base_color(look, material, vertex_colors, self.picture.space);
        match alpha(look) {
            Alpha::Opaque => {}
            Alpha::Mask(cutoff) => self.style.cutoff = cutoff,
            // A blended surface throws a shadow where it is more there than not.
            Alpha::Blend => {
                self.style.translucent = 1;
                self.style.cutoff = 0.5;
            }
        }
        self.style.queue = (look.queue + 128.0) as u32;
        self.style.depth_write = look.depth_write.into();
        self.style.paint = look.paint as f32;
        self.style.saturation = look.saturation as f32;
        self.feature(FEATURE_RECOLOR, look.paint != 1.0 || look.saturation != 1.0);
        self.feature(FEATURE_VERTEX_COLOR, vertex_colors);
        self.feature(FEATURE_SMOOTH, look.smooth);
        self.feature(FEATURE_TWO_SIDED, material.double_sided);
        if let Some(flow) = look
            .flow
            .as_ref()
            .filter(|flow| flow.scroll != [0.0; 2] || flow.spin != 0.0)
        {
            let scroll = DVec2::from(flow.scroll).as_vec2();
            let spin = flow.spin.to_radians() as f32;
            self.style.flow = Flow {
                mask: self.map(flow.mask.as_ref(), Numbers)?,
                scroll,
                spin,
                ..Flow::default()
            };
            self.feature(FEATURE_FLOW, true);
        }
        Ok(())
    }

    pub(super) fn normals(&mut self) -> Result<(), Fault> {
        let normals = &self.look.normals;
        let strength = normals.strength as f32
            * if normals.map.is_some() {
                1.0
            } else {
                self.material.normal_scale
            };
        if strength != 0.0 {
            self.style.normals.map =
                self.map_or(normals.map.as_ref(), &self.material.normal_texture, Content::Normals)?;
        }
        self.style.normals.strength = strength;
        self.style.normals.sphere = normals.sphere as f32;
        self.feature(FEATURE_NORMAL_MAP, self.style.normals.map.levels > 0);
        self.feature(FEATURE_SPHERE, normals.sphere > 0.0);
        Ok(())
    }
}
