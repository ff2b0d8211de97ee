//! The files beside a model: Unity materials, material libraries, and pictures in the formats that inkcel unwraps.
#![no_main]

use std::{fs, sync::LazyLock};

use inkcel_import::{Importer, Options, load_model};
use inkcel_scene::Setting;

const MODEL: &str = "mtllib input\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("model.obj"), MODEL).unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (path, options) = (FOLDER.path().join("input"), Options::default());
    fs::write(&path, bytes).unwrap();
    if bytes.starts_with(b"%") {
        Importer::new(options.clone())
            .unity_material(&path)
            .into_iter()
            .for_each(|material| material.look.check().unwrap());
    } else if bytes.starts_with(b"8BPS") || bytes.starts_with(b"DDS ") {
        Importer::default()
            .image(&path)
            .into_iter()
            .for_each(|image| drop(image.decode()));
    } else {
        drop(load_model(&FOLDER.path().join("model.obj"), &options));
    }
});
