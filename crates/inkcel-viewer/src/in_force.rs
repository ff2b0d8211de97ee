//! The values that apply where a scene sets none: those of its preset, the defaults, and the fitted camera's.

use inkcel::{
    Look, Scene, presets,
    scene::{Setting, framing::Shot, model::Material},
};
use serde_json::{Value, json};

use crate::{
    key::{Key, items},
    schema,
    viewport::camera,
};

/// Stands for the path of a picture that came inside a model.
pub const EMBEDDED: &str = "(in the model)";

/// Where each tone begins by default, and how dark it is.
const TONES: [(&str, f64, f64); 4] =
    [("tone1", 0.5, 0.5), ("tone2", 0.3, 0.75), ("tone3", 0.18, 0.9), ("tone4", 0.08, 1.0)];

fn fill(table: &mut Value, key: &Key, value: Value) {
    if key.get(table).is_null() {
        key.set(table, value);
    }
}

/// `look` as a tree, with [`EMBEDDED`] for each picture that has no path to write.
fn tree_of(mut look: Look) -> Value {
    loop {
        let key = match serde_path_to_error::serialize(&look, serde_json::value::Serializer) {
            Ok(tree) => return tree,
            Err(error) => Key::new(&error.path().to_string()),
        };
        let mut change = Value::Null;
        key.set(&mut change, json!(EMBEDDED));
        let Ok(change) = serde_json::from_value(change) else { return json!({}) };
        look.overlay(&change);
    }
}

/// Every value of the look that `layers` give `material`, or with none the picture as a whole.
pub fn look(layers: &[&Look], material: Option<&Material>) -> Value {
    let mut look = tree_of(presets::resolve(layers, material));
    if let Some(shade) = look.get_mut("shade") {
        fill(shade, &Key::new("tone1"), json!({}));
        for (name, at, depth) in TONES {
            if let Some(tone) = shade.get_mut(name) {
                fill(tone, &Key::new("at"), json!(at));
                fill(tone, &Key::new("depth"), json!(depth));
            }
        }
    }
    schema::fill_defaults(&mut look, schema::table("look"));
    look
}

/// The key light of a scene that lists none.
pub fn key_light() -> Value {
    json!({ "follow_camera": true })
}

/// The ambient light of a scene that lists no light.
pub fn soft_ambient() -> Value {
    json!({ "sky": "#565c6b", "equator": "#45474f", "ground": "#33302e" })
}

/// Every value of `scene`, whose tree is `tree` and whose camera came out as `shot`.
pub fn scene(scene: &Scene, tree: &Value, shot: Option<Shot>) -> Value {
    let mut tree = tree.clone();
    tree["look"] = look(&Vec::from_iter(&scene.look), None);
    for name in ["background", "color_space"] {
        let of_look = tree["look"][name].clone();
        fill(&mut tree, &Key::new("image").at(name), of_look);
    }
    let samples = if tree["look"]["pixels"] == 0 { 4 } else { 1 };
    fill(&mut tree, &Key::new("image.samples"), json!(samples));
    if items(&tree["light"]).is_empty() {
        fill(&mut tree, &Key::new("ambient"), soft_ambient());
        tree["light"] = json!([key_light()]);
        tree["light"][0]["kind"] = json!("directional");
    }
    for (index, light) in scene.light.iter().flatten().enumerate() {
        let kind = if light.position.is_some() { "point" } else { "directional" };
        fill(&mut tree, &Key::new("light").at(index).at("kind"), json!(kind));
    }
    fill(&mut tree, &Key::new("model"), json!([{}]));
    for (index, placement) in scene.model.iter().flatten().enumerate() {
        if let Some(own) = &placement.look {
            tree["model"][index]["look"] = look(&Vec::from_iter(scene.look.iter().chain([own])), None);
        }
    }
    if let Some(shot) = shot {
        // On a camera with a position, the angles are turns from there.
        let [yaw, pitch] = if scene.camera().is_fitted() { camera::angles(&shot) } else { [0.0; 2] };
        let [position, target] = camera::place(&shot);
        for (name, value) in [("yaw", json!(yaw)), ("pitch", json!(pitch)), ("position", position), ("target", target)]
        {
            fill(&mut tree, &Key::new("camera").at(name), value);
        }
        fill(&mut tree, &Key::new("camera.near"), json!(shot.near.max(shot.distance * 1e-3)));
        fill(&mut tree, &Key::new("camera.far"), json!(shot.far));
        fill(&mut tree, &Key::new("camera.orthographic"), json!(shot.orthographic));
    }
    schema::fill_defaults(&mut tree, &schema::SCENE);
    tree
}
