//! The classic shaders against an independent OpenGL rendering. A new case is a scene and its picture in `cases/`.

use std::path::Path;

use inkcel::{Loader, Moment, Renderer, import::Importer};

use crate::support::*;

/// Checks every scene in `folder` against the picture beside it, and gives how many there are.
fn check_folder(renderer: &Renderer, folder: &Path, level: u8, limit: f64) -> usize {
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let check = |path: std::path::PathBuf| {
        let stage = Loader::default().stage(&inkcel::open(&path).unwrap()).unwrap();
        let expected = Importer::default()
            .image(&path.with_extension("png"))
            .unwrap()
            .decode()
            .unwrap();
        let name = path.file_stem().unwrap().to_string_lossy();
        assert_agree_within(
            &name,
            &expected,
            &renderer.render(&stage, Moment::default()).unwrap(),
            level,
            limit,
        );
    };
    files
        .filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
        .map(check)
        .count()
}

pub fn check_cases(renderer: &Renderer) {
    assert!(
        check_folder(
            renderer,
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"),
            3,
            0.002
        ) >= 15
    );
}

fn every_case_agrees_with_opengl(renderer: &Renderer) {
    check_cases(renderer);
}

on_both!(every_case_agrees_with_opengl);

#[test]
#[ignore = "needs third-party VRM files in ../shared, and a GPU or a software Vulkan driver"]
fn mtoon_agrees_with_three_vrm() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/reference/mtoon");
    assert_eq!(check_folder(&CPU, &folder, 8, 0.03), 9);
    #[cfg(feature = "gpu")]
    assert_eq!(check_folder(&GPU, &folder, 8, 0.03), 9);
}
