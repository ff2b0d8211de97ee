//! A picture of each preset and each stage. A new one is a scene in a folder of `pictures/`, and
//! `UPDATE_PICTURES=1 cargo test --release -p inkcel --test render pictures::cpu` draws what is expected of it.

use std::path::{Path, PathBuf};

use glam::{Affine3A, Vec3, vec3};
use inkcel::{
    Backend, Color, Loader, Model, Pass, Picture, Renderer, Scene,
    import::Importer,
    presets,
    scene::model::{Alpha, Image, Material},
};

use crate::{shapes::*, support::*};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pictures")
}

fn scene_files() -> Vec<PathBuf> {
    let entries = |folder: PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries(root())
        .flat_map(entries)
        .filter(|path| path.extension().is_some_and(|it| it == "toml"))
        .collect()
}

/// A ball that runs into a cube, with a rod before them that casts a shadow on both.
fn still_life() -> Model {
    let block = Affine3A::from_translation(vec3(0.65, 0.45, -0.1)) * Affine3A::from_rotation_y(0.3);
    let rod = Affine3A::from_translation(vec3(-0.1, 0.9, 0.75)) * Affine3A::from_rotation_z(-1.0);
    let shiny = Material {
        metal_and_roughness: [0.0, 0.35],
        ..paint(Color::hex(0xe07050))
    };
    model([
        (ball(vec3(-0.3, 0.65, 0.0), 0.65, 48), shiny),
        (moved(cube(0.45), block), paint(Color::hex(0x50a0c0))),
        (
            moved(tube(0.07, 0.7, 16), rod),
            Material {
                double_sided: true,
                ..paint(Color::hex(0xe0c060))
            },
        ),
    ])
}

/// A disc of strands, which are coarse on the near card and too fine to see on the far one.
fn cut_out() -> Model {
    let texel = |x: u32, y: u32| {
        let is_there = (x as f32 - 256.0).hypot(y as f32 - 256.0) < 250.0 && x % 64 < 30;
        if is_there { [40, 140, 60, 255] } else { [255, 0, 255, 0] }
    };
    let texture = Some(Image::from(Picture::from_fn(512, 512, texel)).into());
    let leaf = Material {
        texture,
        alpha: Alpha::Mask(0.5),
        ..paint(Color::WHITE)
    };
    model([
        (card(Vec3::ZERO, 1.0), leaf.clone()),
        (card(vec3(1.4, 0.0, 0.0), 0.15), leaf),
    ])
}

fn decal() -> Model {
    model([
        (cube(0.5), paint(Color::hex(0x50a0c0))),
        (card(vec3(0.1, 0.1, 0.5), 0.25), paint(Color::hex(0xe07050))),
    ])
}

fn glass() -> Model {
    let veil = Material {
        alpha: Alpha::Blend,
        ..paint(Color::hex(0x80c0ff).with_alpha(0.35))
    };
    model([
        (cube(0.3), paint(Color::hex(0xe07050))),
        (ball(Vec3::ZERO, 0.7, 48), veil),
    ])
}

/// A loader that has the generated models, which a scene in `folder` names as `../NAME`.
fn loader_for(folder: &Path) -> Loader {
    let mut loader = Loader::default();
    for (name, model) in [
        ("still-life", still_life()),
        ("cut-out", cut_out()),
        ("decal", decal()),
        ("glass", glass()),
    ] {
        loader.insert(folder.join("..").join(name), model);
    }
    loader
}

fn every_scene_gives_its_picture(renderer: &Renderer) {
    let renews = std::env::var_os("UPDATE_PICTURES").is_some() && renderer.backend() == Backend::Cpu;
    let mut failures = Vec::new();
    for path in scene_files() {
        let mut loader = loader_for(path.parent().unwrap());
        let scene = loader.open(&path).unwrap();
        let stage = loader.stage(&scene).unwrap();
        // A scene in `passes/` is named for the pass that it shows.
        let stem = path.file_stem().unwrap().to_string_lossy();
        let pass = if path.parent().unwrap().ends_with("passes") {
            stem.parse().unwrap()
        } else {
            Pass::Picture
        };
        let mut film = inkcel::Film::new(&[pass], inkcel::Precision::Bytes);
        renderer.expose(&stage, stage.still(), &mut film).unwrap();
        let actual = stage.visible(&film, pass).unwrap().into_owned();
        let expected = Importer::default()
            .image(&path.with_extension("png"))
            .map(|image| image.decode().unwrap());
        if renews && expected.as_ref().ok() != Some(&actual) {
            inkcel::save(&actual, path.with_extension("png")).unwrap();
            continue;
        }
        let name = path
            .strip_prefix(root())
            .unwrap()
            .with_extension("")
            .to_string_lossy()
            .replace(['/', '\\'], "-");
        failures.extend(disagreement(
            &format!("{name}-{:?}", renderer.backend()),
            &expected.unwrap(),
            &actual,
            3,
            0.002,
        ));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

on_both!(every_scene_gives_its_picture);

#[test]
fn every_scene_goes_to_every_engine_and_its_look_is_valid_wgsl() {
    use inkcel::engine::{self, Target};
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    use rayon::prelude::*;

    scene_files().par_iter().for_each(|path| {
        let mut loader = loader_for(path.parent().unwrap());
        let scene = loader.open(path).unwrap();
        let stage = loader.stage(&scene).unwrap();
        for target in Target::ALL.into_iter().filter(|target| *target != Target::Vrm) {
            let bundle = engine::bundle(&stage, target, "scene", None);
            assert!(bundle.is_ok(), "{path:?} for {target:?}: {bundle:?}");
        }
        for (_, text) in engine::wgsl(&stage).unwrap() {
            let module = naga::front::wgsl::parse_str(&text);
            let module = module.unwrap_or_else(|error| panic!("{path:?}: {}", error.emit_to_string(&text)));
            let checked = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
            checked.unwrap_or_else(|error| panic!("{path:?}: {}", error.emit_to_string(&text)));
        }
    });
}

#[test]
fn every_preset_and_every_table_of_a_look_has_a_picture() {
    for preset in &presets::ALL {
        assert!(
            root().join("presets").join(preset.name).with_extension("png").is_file(),
            "{}",
            preset.name
        );
    }
    let looks = scene_files()
        .into_iter()
        .map(|path| serde_json::json!(inkcel::open(path).unwrap().look));
    let looks: Vec<_> = looks.collect();
    let schema = schemars::schema_for!(Scene).to_value();
    for (key, about) in schema["$defs"]["Look"]["properties"].as_object().unwrap() {
        let definition = about["anyOf"][0]["$ref"]
            .as_str()
            .and_then(|pointer| schema.pointer(&pointer[1..]));
        let is_table = definition.is_some_and(|definition| definition["properties"].is_object());
        assert!(
            !is_table || looks.iter().any(|look| look[key].is_object()),
            "look.{key} has no picture"
        );
    }
}
