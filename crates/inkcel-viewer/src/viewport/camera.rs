//! Gestures as changes to the scene's `[camera]`.

use eframe::egui::Vec2;
use inkcel_scene::{
    framing::Shot,
    glam::{DQuat, DVec3},
};
use serde_json::{Value, json};

use crate::{document::Document, key::Key};

const DEGREES_A_POINT: f64 = 0.4;
/// Short of the pole, where a camera that is placed by position would lose its bearing.
const STEEPEST: f64 = 89.0;

fn key(name: &str) -> Key {
    Key::new("camera").at(name)
}

/// `number` to so many decimal `places`, which keeps a saved scene readable.
pub fn rounded(number: f64, places: i32) -> f64 {
    let scale = 10f64.powi(places.max(0));
    (number * scale).round() / scale + 0.0
}

/// The yaw and pitch of `shot`, in degrees.
pub fn angles(shot: &Shot) -> [f64; 2] {
    let right = shot.rotation * DVec3::X;
    let back = shot.rotation * DVec3::Z;
    [(-right.z).atan2(right.x), back.y.clamp(-1.0, 1.0).asin()].map(|angle| rounded(angle.to_degrees(), 1))
}

/// The position and the target of `shot`, to well within a pixel.
pub fn place(shot: &Shot) -> [Value; 2] {
    let places = 4 - (shot.distance * shot.slope).log10().floor() as i32;
    [shot.position(), shot.target].map(|point| json!(point.to_array().map(|number| rounded(number, places))))
}

fn clear(document: &mut Document, names: &[&str]) {
    names.iter().for_each(|name| document.set(&key(name), Value::Null));
}

/// Leaves a named view or a model's own camera, keeping the lens that it gave `shot`.
fn keep_lens(document: &mut Document, shot: &Shot) {
    let camera = document.scene().camera();
    if camera.name.is_some() {
        let fov = 2.0 * (shot.slope * camera.zoom()).atan().to_degrees();
        document.set(&key("fov"), rounded(fov.clamp(0.1, 170.0), 2));
    }
    if shot.orthographic {
        document.set(&key("orthographic"), true);
    }
    clear(document, &["name", "view"]);
}

/// Writes `shot` as a position and a target, which nothing is fitted to any more.
fn pin(document: &mut Document, shot: &Shot) {
    keep_lens(document, shot);
    let [position, target] = place(shot);
    document.set(&key("position"), position);
    document.set(&key("target"), target);
    clear(document, &["yaw", "pitch"]);
}

fn aim(document: &mut Document, [yaw, pitch]: [f64; 2]) {
    document.set(&key("yaw"), rounded((yaw + 180.0).rem_euclid(360.0) - 180.0, 1));
    document.set(&key("pitch"), rounded(pitch, 1));
}

/// Turns the camera from `start` by a drag of `moved` points. A fitted camera stays fitted.
pub fn orbit(document: &mut Document, start: &Shot, moved: Vec2) {
    let [yaw, pitch] = angles(start);
    let yaw = yaw - f64::from(moved.x) * DEGREES_A_POINT;
    let pitch = (pitch + f64::from(moved.y) * DEGREES_A_POINT).clamp(-STEEPEST, STEEPEST);
    if document.scene().camera().is_fitted() {
        keep_lens(document, start);
        aim(document, [yaw, pitch]);
    } else {
        let rotation = DQuat::from_rotation_y(yaw.to_radians()) * DQuat::from_rotation_x(-pitch.to_radians());
        pin(document, &Shot { rotation, ..*start });
    }
}

/// Slides the camera from `start`, so that what lies at the target follows a drag of `moved` picture heights.
pub fn pan(document: &mut Document, start: &Shot, moved: Vec2) {
    let across = DVec3::new(-f64::from(moved.x), f64::from(moved.y), 0.0) * 2.0 * start.slope * start.distance;
    pin(
        document,
        &Shot {
            target: start.target + start.rotation * across,
            ..*start
        },
    );
}

pub fn zoom(document: &mut Document, factor: f32) {
    let zoom = (document.scene().camera().zoom() * f64::from(factor)).clamp(0.05, 1000.0);
    document.set(&key("zoom"), rounded(zoom, 4));
}

/// Clears what gestures have left in the camera that would hide or double the effect of setting its key `name`.
pub fn make_way(document: &mut Document, name: &str) {
    match name {
        "view" => clear(
            document,
            &["position", "target", "yaw", "pitch", "orthographic", "name"],
        ),
        "frame" | "fit" | "margin" => clear(document, &["position", "target", "name"]),
        "position" if document.scene().camera().is_fitted() => clear(document, &["yaw", "pitch"]),
        _ => {}
    }
}

/// Fits the camera to the models again, from the side that `shot` sees.
pub fn frame_all(document: &mut Document, shot: &Shot) {
    if !document.scene().camera().is_fitted() {
        keep_lens(document, shot);
        aim(document, angles(shot));
    }
    clear(document, &["position", "target", "zoom", "frame"]);
}
