//! Scene and look files that a release wrote open whole in every later one.

use inkcel::Scene;

use crate::folder::*;

#[test]
fn files_of_version_1_keep_every_key_and_draw() {
    let folder = in_project("crates/inkcel-cli/tests/fixtures/version-1");
    let names = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    assert_eq!(names.len(), 5);
    for path in names {
        let text = std::fs::read_to_string(&path).unwrap();
        let again = Scene::from_toml(&text, "".as_ref()).unwrap().to_toml().unwrap();
        let keys = |text: &str| text.lines().filter(|line| line.contains(" = ")).count();
        assert!(keys(&again) >= keys(&text), "{}", path.display());
        let as_look = if text.contains("[[model]]") {
            ""
        } else {
            "figure.gltf --look"
        };
        let picture = Folder::new().draw(&format!(
            "{as_look} '{}' --size 48 --background transparent",
            path.display()
        ));
        assert!(is_uncropped(&picture), "{}", path.display());
    }
}
