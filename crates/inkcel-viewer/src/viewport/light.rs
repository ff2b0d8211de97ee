//! Dragging the light.

use eframe::egui::{CursorIcon, Rect, Sense, Stroke, Ui, Vec2, vec2};
use inkcel::scene::{Ambient, Light, LightKind};
use inkcel_scene::{
    framing::Shot,
    glam::{DQuat, DVec2, DVec3},
};
use serde_json::json;

use super::camera::rounded;
use crate::{document::Document, key::Key, theme};

const RADIANS_A_POINT: f64 = 0.008;
const RADIUS: f32 = 26.0;
/// How far the ball reaches in from its corner.
pub const FOOTPRINT: f32 = 2.0 * RADIUS + 16.0;

/// The first directional light with its position in the list or, where the scene lists none, the one that it gets.
fn sun(document: &Document) -> Option<(usize, Light)> {
    let Some(lights) = &document.scene().light else {
        return Some((0, Light::key()));
    };
    let is_sun = |light: &Light| light.clone().resolved().kind == LightKind::Directional;
    lights.iter().cloned().enumerate().find(|(_, light)| is_sun(light))
}

/// The turn from the camera's space to the one that `light` is given in.
fn space(light: &Light, shot: &Shot) -> DQuat {
    if light.follow_camera() {
        DQuat::IDENTITY
    } else {
        shot.rotation
    }
}

/// The direction towards the light, as the camera sees it.
pub fn direction(document: &Document, shot: &Shot) -> Option<DVec3> {
    let (_, light) = sun(document)?;
    Some(space(&light, shot).inverse() * DVec3::from(light.from()).normalize_or(DVec3::Y))
}

/// Writes down the ambient light that a scene gets by listing no light.
pub fn list_ambient(document: &mut Document) {
    if document.scene().light.is_none() && document.scene().ambient.is_none() {
        document.set(&Key::new("ambient"), json!(Ambient::soft()));
    }
}

/// Writes down all the light that a scene gets by listing none, so that listing it changes nothing.
pub fn list_default(document: &mut Document) {
    if document.scene().light.is_none() {
        list_ambient(document);
        document.set(&Key::new("light"), json!([Light::key()]));
    }
}

fn point(document: &mut Document, shot: &Shot, direction: DVec3) {
    list_default(document);
    if let Some((index, light)) = sun(document) {
        let from = (space(&light, shot) * direction)
            .to_array()
            .map(|number| rounded(number, 3));
        document.set(&Key::new("light").at(index).at("from"), json!(from));
    }
}

/// Rolls the light from the direction `start` by a drag of `moved` points.
pub fn roll(document: &mut Document, shot: &Shot, start: DVec3, moved: Vec2) {
    let axis = DVec3::new(moved.y.into(), moved.x.into(), 0.0) * RADIANS_A_POINT;
    point(document, shot, DQuat::from_scaled_axis(axis) * start);
}

/// A ball in the corner of `area` with the light on it, to drag. Dragged past the edge, the light goes behind.
pub fn ball(ui: &mut Ui, area: Rect, document: &mut Document, shot: &Shot) {
    let Some(towards) = direction(document, shot) else {
        return;
    };
    let center = area.right_bottom() - Vec2::splat(FOOTPRINT - RADIUS);
    let response = ui
        .interact(
            Rect::from_center_size(center, Vec2::splat(2.0 * RADIUS + 12.0)),
            ui.scope_id().with("light"),
            Sense::drag(),
        )
        .accessible_name("Light direction")
        .on_hover_cursor(CursorIcon::Grab)
        .on_hover_text("Drag to move the light, or drag the picture with the right button");
    if let Some(pointer) = response.interact_pointer_pos() {
        let offset = DVec2::new((pointer.x - center.x).into(), (center.y - pointer.y).into()) / f64::from(RADIUS);
        let tilt = (offset.length() * std::f64::consts::FRAC_PI_2).min(3.0);
        point(
            document,
            shot,
            (offset.normalize_or_zero() * tilt.sin()).extend(tilt.cos()),
        );
    }
    let across = vec2(towards.x as f32, -towards.y as f32).normalized();
    let reach = (towards.z.abs().min(1.0).acos() / std::f64::consts::FRAC_PI_2) as f32;
    let painter = ui.painter();
    let sun = center + across * reach * RADIUS;
    let rim = if response.hovered() || response.dragged() {
        theme::TEXT
    } else {
        theme::WEAK
    };
    painter.circle(center, RADIUS, theme::HEADER, Stroke::new(1.0, rim));
    painter.line_segment([center, sun], Stroke::new(1.0, theme::WEAK));
    // A light behind the model is an empty ring.
    let fill = if towards.z >= 0.0 { theme::ACCENT } else { theme::PANEL };
    painter.circle(sun, 4.5, fill, Stroke::new(1.5, theme::ACCENT));
    for ray in (0..8).map(|step| Vec2::angled(step as f32 * std::f32::consts::FRAC_PI_4)) {
        painter.line_segment([sun + ray * 7.0, sun + ray * 9.5], Stroke::new(1.5, theme::ACCENT));
    }
}
