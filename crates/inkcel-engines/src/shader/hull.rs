//! What a shader knows of its material's outline.

use glam::Vec2;
use inkcel_scene::{
    Color, Length,
    look::{AlphaMode, LinesKind, OutlineKind},
};
use inkcel_shading::layout::*;

use super::{Outline, Value, ink, pictures::Content::Numbers, surface::Binder};
use crate::template::number;

impl Binder<'_> {
    /// Says all that is known of a hull but its width, which `hull_width` is to give.
    fn bind_hull(&mut self, hull: &Hull, color: Color, width: &str) {
        self.known().whole("hull.kind", hull.kind);
        self.known().whole("hull.vertex_width", hull.vertex_width);
        self.known().whole("hull.solids_only", hull.solids_only);
        let has_holes = self.material.look.alpha != AlphaMode::Opaque;
        self.known().fact("hull.has_holes", has_holes);
        self.known().fact(
            "hull.width_channel",
            format!("vec4f({})", crate::template::numbers(hull.width_channel.to_array())),
        );
        let color = self.known().color("outline.color", color);
        self.known().fact("hull.color", color);
        let normal_z = self.known().number("outline.normal_z", hull.normal_z);
        self.known().fact("hull.normal_z", normal_z);
        for (key, value) in [
            ("perspective", hull.perspective),
            ("tint", hull.tint),
            ("lighting", hull.lighting),
        ] {
            let value = self.known().number_if_any(&format!("outline.{key}"), value);
            self.known().fact(&format!("hull.{key}"), value);
        }
        self.maps
            .surface("hull.width_map", "outline.width_map", &hull.width_map, Numbers);
        self.known().function(&format!(
            "fn hull_width(mesh: Placement) -> vec2f {{ return {width}; }}"
        ));
        ink::target_depth(self.maps.source, self.maps.known);
    }

    pub fn hull(&mut self) -> Option<Outline> {
        let look = self.material.look;
        let (own, draw) = look.outline.as_ref().zip(self.material.hull)?;
        let mut own_unit = |unit: &str, width: f32| {
            let about = format!("look.outline.width: its width, {unit}.");
            self.known().other(
                "outline_width",
                &about,
                Value::Number(width),
                [0.0, f64::from(10.0 * width)],
            )
        };
        let Vec2 { x: width, .. } = draw.hull_width;
        let width = match (own.kind, own.width) {
            (OutlineKind::Even, length) => self.known().length("outline.width", length, look.least_width),
            (OutlineKind::Object, Length::Bare(_)) => {
                format!("vec2f({}, 0.0)", own_unit("in the mesh's own units", width))
            }
            (OutlineKind::Object, _) => {
                let scale = glam::Mat3::from_mat4(draw.view_from_object)
                    .to_cols_array()
                    .map(|cell| cell * cell);
                let world = own_unit("in world units", width * (scale.iter().sum::<f32>() / 3.0).sqrt());
                format!("vec2f({world} / length(mesh.view_from_object[0].xyz), 0.0)")
            }
            (OutlineKind::Clip, _) => {
                let ratio = self.maps.source.camera().clip_ratio as f32;
                let about = "look.outline.width: its width, as a share of the distance from the camera.";
                let width = Value::Number(width / ratio);
                format!(
                    "vec2f({}, 0.0)",
                    self.known().other("outline_width", about, width, [0.0, 0.05])
                )
            }
            _ => format!("vec2f({}, 0.0)", own_unit("in world units", width)),
        };
        self.known().fact("hull.swells", false);
        self.bind_hull(&self.style.hull.clone(), own.color, &width);
        Some(Outline {
            is_blended: draw.flags & DRAW_BLEND != 0,
            is_welded: own.weld,
        })
    }

    /// A look whose silhouette is ink gets a hull too. That is there without the screen effect, and has smooth edges.
    pub fn hull_for_ink(&mut self) -> Option<Outline> {
        let look = self.material.look;
        let lines = self
            .material
            .lines()
            .filter(|lines| lines.kind == LinesKind::Ink && lines.silhouette.show)?;
        let stroke = &lines.silhouette;
        let color = stroke.color.unwrap_or(lines.color);
        // A hull would show through what is blended, and can neither waver nor be laid under translucent ink.
        if look.alpha == AlphaMode::Blend || color.alpha() < 1.0 || lines.wobble.amount() > 0.0 {
            return None;
        }
        let width = stroke.width.unwrap_or(lines.width);
        let width = self.known().length("outline.width", width, look.least_width);
        let hull = Hull {
            kind: HULL_EVEN,
            solids_only: 1,
            tint: self.style.ink.silhouette.tint,
            perspective: lines.perspective as f32,
            ..Hull::default()
        };
        self.style.features = self.style.features & !FEATURES_OF_HULL | FEATURE_HULL | FEATURE_WELD;
        self.known().fact("hull.swells", lines.swell > 0.0);
        ink::swell(self.maps.source, lines, self.maps.known);
        self.bind_hull(
            &hull,
            color,
            &format!("{width} * (OUTER_SHARE * {})", number(stroke.weight)),
        );
        Some(Outline {
            is_blended: false,
            is_welded: true,
        })
    }
}
