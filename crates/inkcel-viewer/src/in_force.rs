//! The values in force, as trees for the inspector: the settled scene's, and the fitted camera's.

use inkcel::{
    Look, Scene, presets,
    scene::{Map, Setting, model::Material},
};
use inkcel_scene::{Named, Resolve, framing::Shot};
use serde_json::{Value, json};

use crate::{key::Key, viewport::camera};

/// Stands for the path of a picture that came inside a model.
pub const EMBEDDED: &str = "(in the model)";

fn fill(table: &mut Value, key: &Key, value: Value) {
    if key.get(table).is_null() {
        key.set(table, value);
    }
}

/// Every value of the look that `layers` give `material`, or with none the picture as a whole.
pub fn look(layers: &[&Look], material: Option<&Material>) -> Value {
    let mut look = presets::layered(layers, material);
    look.settle();
    look.visit(&mut |named| {
        if let Named::Embedded(picture) = named {
            *picture = Map::from(EMBEDDED);
        }
    });
    json!(look)
}

/// Every value of `scene`, whose camera came out as `shot`.
pub fn scene(scene: &Scene, shot: Option<Shot>) -> Value {
    let mut tree = json!(scene.in_force());
    if let Some(shot) = shot {
        // On a camera with a position, the angles are turns from there.
        let [yaw, pitch] = if scene.camera().is_fitted() {
            camera::angles(&shot)
        } else {
            [0.0; 2]
        };
        let [position, target] = camera::place(&shot);
        for (name, value) in [
            ("yaw", json!(yaw)),
            ("pitch", json!(pitch)),
            ("position", position),
            ("target", target),
        ] {
            fill(&mut tree, &Key::new("camera").at(name), value);
        }
        fill(
            &mut tree,
            &Key::new("camera.near"),
            json!(shot.near.max(shot.distance * 1e-3)),
        );
        fill(&mut tree, &Key::new("camera.far"), json!(shot.far));
        fill(&mut tree, &Key::new("camera.orthographic"), json!(shot.orthographic));
    }
    tree
}
