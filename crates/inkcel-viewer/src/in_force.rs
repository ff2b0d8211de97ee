//! The values that apply where a scene sets none: those of its preset, the defaults, and the fitted camera's.

use std::sync::LazyLock;

use inkcel::{
    Look, Scene, presets,
    scene::{Ambient, Setting, framing::Shot, look::TONE_DEFAULTS, model::Material},
};
use serde_json::{Value, json};

use crate::{
    key::{Key, items},
    schema::{self, Field, Kind},
    viewport::camera,
};

/// Stands for the path of a picture that came inside a model.
pub const EMBEDDED: &str = "(in the model)";

const TONES: [&str; 4] = ["tone1", "tone2", "tone3", "tone4"];

fn fill(table: &mut Value, key: &Key, value: Value) {
    if key.get(table).is_null() {
        key.set(table, value);
    }
}

/// For each key under `key` whose kind `is_wanted`, the look that sets only that, to [`EMBEDDED`].
fn stand_ins(fields: &[Field], key: &Key, is_wanted: fn(&Kind) -> bool) -> Vec<Look> {
    let of_field = |field: &Field| {
        let (key, mut tree) = (key.at(&field.name), Value::Null);
        if !is_wanted(&field.kind) {
            return stand_ins(field.kind.fields(), &key, is_wanted);
        }
        key.set(&mut tree, json!(EMBEDDED));
        serde_json::from_value(tree).into_iter().collect()
    };
    fields.iter().flat_map(of_field).collect()
}

/// Ramps come last, since one of stops names no file either, and must only be replaced if nothing else helps.
static STAND_INS: LazyLock<Vec<Look>> = LazyLock::new(|| {
    let kinds: [fn(&Kind) -> bool; 2] = [|kind| matches!(kind, Kind::Picture), |kind| matches!(kind, Kind::Ramp)];
    kinds.into_iter().flat_map(|kind| stand_ins(schema::table("look"), &Key::default(), kind)).collect()
});

fn overlaid(under: &Look, over: &Look) -> Look {
    let mut look = under.clone();
    look.overlay(over);
    look
}

fn file_count(mut look: Look) -> usize {
    let mut count = 0;
    look.paths(&mut |_| count += 1);
    count
}

/// `look` as a tree, with [`EMBEDDED`] for each picture that has no path to write.
fn tree_of(mut look: Look) -> Value {
    let mut stand_ins = STAND_INS.iter();
    loop {
        if let Ok(tree) = serde_json::to_value(&look) {
            return tree;
        }
        let has_key = |stand_in: &&Look| overlaid(stand_in, &look) == look;
        let mut changed = stand_ins.by_ref().filter(has_key).map(|stand_in| overlaid(&look, stand_in));
        let Some(next) = changed.find(|next| file_count(next.clone()) > file_count(look.clone())) else {
            return json!({});
        };
        look = next;
    }
}

/// Every value of the look that `layers` give `material`, or with none the picture as a whole.
pub fn look(layers: &[&Look], material: Option<&Material>) -> Value {
    let mut look = tree_of(presets::resolve(layers, material));
    if let Some(shade) = look.get_mut("shade") {
        fill(shade, &Key::new("tone1"), json!({}));
        for (name, (at, depth)) in TONES.into_iter().zip(TONE_DEFAULTS) {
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
    json!(Ambient::soft())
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
