//! Third-party models, which are not part of the project. They are looked for in `../shared/models`.

use std::path::{Path, PathBuf};

use glam::DVec3;
use inkcel_import::{Importer, Options, is_model, load_model, load_model_bytes};
use inkcel_scene::{Model, Setting};

use crate::{
    damage::{assert_mixed, damaged},
    support::*,
};

fn models() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/models")
}

fn sample(name: &str) -> Model {
    load_model(&models().join(name), &Options::default()).unwrap().model
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
        .collect()
}

/// Asserts that each vertex of either model has one of the other within `tolerance`, half a second into any clip.
fn assert_same_shape(names: [&str; 2], lines: &str, tolerance: f64) {
    let [a, b] = names.map(sample).map(|model| -> Vec<DVec3> {
        player(&model, lines)
            .pose(&model, 0.5)
            .vertices(&model)
            .map(|(_, position)| position)
            .collect()
    });
    for (own, other) in [(&a, &b), (&b, &a)] {
        assert!(
            own.iter()
                .all(|&point| other.iter().any(|twin| twin.abs_diff_eq(point, tolerance))),
            "{names:?}"
        );
    }
}

#[test]
#[ignore = "needs the third-party models"]
fn every_sample_loads_and_its_textures_decode() {
    for path in files_under(&models()) {
        if is_model(&path) {
            let loaded = load_model(&path, &Options::default()).unwrap();
            promises::check_model(&loaded.model);
            let lacks_nothing = loaded
                .warnings
                .iter()
                .all(|warning| warning.contains("inkcel does not read"));
            assert!(
                lacks_nothing || path.starts_with(models().join("unity")),
                "{:?}",
                loaded.warnings
            );
            loaded
                .model
                .materials
                .iter()
                .flat_map(|material| &material.texture)
                .for_each(|texture| drop(texture.image.decode().unwrap()));
        } else if path.extension().is_some_and(|extension| extension == "mat") {
            match Importer::default().unity_material(&path) {
                Err(error) if path.parent().unwrap().ends_with("pbr") => assert_says(error, "Standard"),
                loaded => loaded.unwrap().look.check().unwrap(),
            }
        }
    }
}

#[test]
#[ignore = "needs the third-party models"]
fn twins_in_other_formats_have_the_same_shape() {
    let castle = "gltf/castle/building_castle_blue.gltf";
    assert_same_shape([castle, "obj/castle/building_castle_blue.obj"], "", 1e-5);
    assert_same_shape([castle, "fbx/castle/building_castle_blue.fbx"], "", 1e-5);
    assert_same_shape(
        [
            "gltf/features/RiggedFigure.glb",
            "gltf/features/RiggedFigure-Draco/RiggedFigure.gltf",
        ],
        "clip = 0",
        2e-3,
    );
    assert_same_shape(
        [
            "fbx/blender_340_y_up_7400_binary.fbx",
            "fbx/blender_340_z_up_7400_binary.fbx",
        ],
        "",
        1e-5,
    );
    assert_same_shape(["stl/test_sphere.stl", "stl/test_sphere_ascii.stl"], "", 1e-4);
}

/// These are the formats that the tests cannot write for themselves.
#[test]
#[ignore = "needs the third-party models"]
fn damaged_compressed_and_binary_files() {
    let read = |name: &str| std::fs::read(models().join(name)).unwrap();
    for name in [
        "fbx/maya_blend_shape_cube_7700_binary.fbx",
        "gltf/features/BoxMeshopt.glb",
    ] {
        assert_mixed(damaged(&read(name)).map(|bytes| promises::survives(&bytes, name)), name);
    }
    let balloon = read("gltf/features/CesiumBalloonKTX2.glb");
    let first = balloon.windows(7).position(|bytes| bytes == b"\xabKTX 20").unwrap();
    let decodes = |head: Vec<u8>| {
        let mut bytes = balloon.clone();
        bytes[first..first + head.len()].copy_from_slice(&head);
        let options = Options {
            strict: true,
            ..Options::default()
        };
        load_model_bytes(&bytes, "a.glb", &options).is_ok_and(|loaded| {
            loaded
                .model
                .materials
                .iter()
                .flat_map(|it| &it.texture)
                .all(|texture| texture.image.decode().is_ok())
        })
    };
    assert_mixed(damaged(&balloon[first..first + 400]).step_by(4).map(decodes), "KTX2");

    let folder = Folder::new();
    let figure = "gltf/features/RiggedFigure-Draco/RiggedFigure";
    let path = folder.write("a/a.gltf", read(&format!("{figure}.gltf")));
    let loads = |bytes: Vec<u8>| {
        folder.write("a/RiggedFigure0.bin", bytes);
        load_model(&path, &Options::default())
            .map(|loaded| promises::check_model(&loaded.model))
            .is_ok()
    };
    assert_mixed(damaged(&read(&format!("{figure}0.bin"))).map(loads), "Draco");
}
