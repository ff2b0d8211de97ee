//! Seeded damage to a file of each format. Each copy must give a clear error, or a sound model.

use fastrand::Rng;
use glam::Quat;
use inkcel_import::{Importer, Options};
use inkcel_scene::Setting;
use serde_json::{Value, json};

use crate::{
    pictures,
    support::{person, promises::survives, shapes::Shape, *},
    unity,
};

const COPIES: u64 = 600;

/// Copies of `original` with a few bytes changed, a stretch lost or doubled, or the end cut off.
pub fn damaged(original: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let patches: [&[u8]; 8] = [
        &[255; 4],
        &[0; 4],
        &[255, 255, 255, 127],
        &[0, 0, 192, 127],
        b"-1",
        b"nan",
        b"99999999999",
        b"\n",
    ];
    (0..COPIES).map(Rng::with_seed).map(move |mut random| {
        let mut bytes = original.to_vec();
        let start = random.usize(..bytes.len());
        let stretch = start..bytes.len().min(start + random.usize(1..16));
        match random.u8(..6) {
            0 => bytes.truncate(start),
            1 => drop(bytes.drain(stretch)),
            2 => drop(bytes.splice(start..start, original[stretch].to_vec())),
            3 => bytes[start] ^= 1 << random.u8(..8),
            _ => bytes[start..]
                .iter_mut()
                .zip(random.choice(patches).unwrap())
                .for_each(|(byte, patch)| *byte = *patch),
        }
        bytes
    })
}

/// Damage that is always caught, or never, tests little.
#[track_caller]
pub fn assert_mixed(loaded: impl Iterator<Item = bool>, name: &str) {
    let loaded: Vec<bool> = loaded.collect();
    assert!(loaded.contains(&true) && loaded.contains(&false), "{name}");
}

#[test]
fn damaged_models() {
    let avatars = [
        ("0.vrm", person::vrm0().glb()),
        ("1.vrm", person::vrm1(1.0, Quat::IDENTITY).glb()),
    ];
    for (name, original) in Shape::ring(3).files().chain(avatars) {
        assert_mixed(damaged(&original).map(|bytes| survives(&bytes, name)), name);
    }
}

fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    value
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(key, value)| pointers(value, format!("{at}/{key}"), found));
    value
        .as_array()
        .into_iter()
        .flatten()
        .zip(0..)
        .for_each(|(value, index)| pointers(value, format!("{at}/{index}"), found));
    found.push(at);
}

#[test]
fn every_value_of_gltf_replaced() {
    let replacements = [
        json!(null),
        json!(0),
        json!(1),
        json!(-1),
        json!(9999),
        json!(u64::MAX),
        json!(1e300),
        json!([]),
        json!("\u{1b}"),
    ];
    for mut document in [person::vrm0(), person::vrm1(1.0, Quat::IDENTITY), person::vrma()] {
        document.turn(person::bone("head"), Quat::IDENTITY, Quat::from_rotation_y(1.0));
        let mut places = Vec::new();
        pointers(&document.json, String::new(), &mut places);
        let changes = places
            .iter()
            .flat_map(|place| replacements.iter().map(move |value| (place, value)));
        let loaded = changes.map(|(place, value)| {
            let mut json = document.json.clone();
            *json.pointer_mut(place).unwrap() = value.clone();
            survives(&glb::pack(json.to_string().as_bytes(), &document.buffer), "a.glb")
        });
        assert_mixed(loaded, "a.glb");
    }
}

#[test]
fn damaged_sidecars() {
    let folder = Folder::new();
    let options = Options {
        strict: true,
        ..Options::default()
    };
    folder.write("models/one/a.png", red_png());
    let library = damaged(b"Kd 1 0.5 0\nd 0.5\nmap_Kd -s 2 2 -clamp on a.png\nnorm -bm 2 a.png").map(|bytes| {
        let loaded = folder.load_with_material(&String::from_utf8_lossy(&bytes), &options);
        loaded.map(|loaded| promises::check_model(&loaded.model)).is_ok()
    });
    assert_mixed(library, "MTL");
    let original = unity::material(unity::LIT_OUTLINE, 0, &[("_Outline", "0.01")], &[]);
    let material = damaged(original.as_bytes()).map(|bytes| {
        Importer::new(options.clone())
            .unity_material(&folder.write("mat/a.mat", bytes))
            .map(|material| material.look.check().unwrap())
            .is_ok()
    });
    assert_mixed(material, "Unity");
    for original in pictures::wrapped() {
        let decodes = |bytes| {
            Importer::default()
                .image(&folder.write("picture", bytes))
                .is_ok_and(|image| image.decode().is_ok())
        };
        assert_mixed(damaged(&original).map(decodes), "picture");
    }
}
