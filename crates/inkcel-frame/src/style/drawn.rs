//! The stages of a style that are drawn on or around it: the screen and the hull.

use glam::{DVec2, Vec4};
use inkcel_scene::{
    Fault,
    look::{OutlineKind, ScreenKind},
};
use inkcel_shading::layout::*;

use super::{Numbers, StyleBuilder};
use crate::ink;

impl StyleBuilder<'_, '_> {
    pub(super) fn screen(&mut self) {
        let Some(screen) = self
            .look
            .screen
            .as_ref()
            .filter(|screen| screen.kind != ScreenKind::None)
        else {
            return;
        };
        let resolution = self.picture.resolution;
        let size = resolution.measure(screen.size).x;
        self.style.screen = Screen {
            color: self.rgba(screen.color),
            slant: DVec2::from_angle(screen.angle.to_radians()).as_vec2(),
            kind: match screen.kind {
                _ if size < 1.25 * resolution.shrink as f32 => SCREEN_WASH,
                ScreenKind::Dots => SCREEN_DOTS,
                _ => SCREEN_HATCH,
            },
            // A finer pattern would beat against the pixels.
            size: size.max(3.0 * resolution.shrink as f32),
            density: screen.density as f32,
            tone: screen.tone as f32,
            tint: screen.tint as f32,
            ..Screen::default()
        };
        self.feature(FEATURE_SCREEN, true);
    }

    pub(super) fn hull(&mut self) -> Result<(), Fault> {
        let Some(outline) = ink::outline(self.look) else {
            return Ok(());
        };
        self.style.hull = Hull {
            color: self.rgba(outline.color),
            width_map: self.map(outline.width_map.as_ref(), Numbers)?,
            width_channel: Vec4::AXES[outline.width_channel as usize],
            kind: match outline.kind {
                OutlineKind::Object => HULL_OBJECT,
                OutlineKind::View => HULL_VIEW,
                OutlineKind::Clip => HULL_CLIP,
                OutlineKind::Even | OutlineKind::None => HULL_EVEN,
            },
            normal_z: outline.normal_z as f32,
            perspective: outline.perspective as f32,
            vertex_width: outline.vertex_width.into(),
            tint: outline.tint as f32,
            lighting: outline.lighting as f32,
            solids_only: ink::is_for_solids(outline).into(),
            ..Hull::default()
        };
        let follows_surface = outline.tint > 0.0 || outline.lighting > 0.0 || self.style.cutoff > 0.0;
        self.feature(FEATURE_HULL, true);
        self.feature(FEATURE_WELD, outline.weld);
        self.feature(FEATURE_HULL_WIDTH, outline.width_map.is_some() || outline.vertex_width);
        self.feature(FEATURE_HULL_SHADED, follows_surface || self.picture.fog);
        Ok(())
    }
}
