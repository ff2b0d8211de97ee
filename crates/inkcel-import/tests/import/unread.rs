//! What a file has and inkcel does not draw is named, and its files still count as the model's.

use inkcel_import::{Importer, Memory, Options};
use serde_json::json;

use crate::support::{document::Document, *};

#[test]
fn one_warning_names_what_is_not_read() {
    let mut document = Document::triangle();
    assert_eq!(load_among(&[("a.glb", &document.glb())]).warnings, [""; 0]);
    let material = json!({ "occlusionTexture": { "index": document.texture(&red_png()) }, "extensions": { "KHR_materials_sheen": {} } });
    document.push("materials", material);
    let warnings = load_among(&[("a.glb", &document.glb())]).warnings;
    assert_eq!(
        warnings,
        ["a.glb: it is drawn without what inkcel does not read: occlusion maps, KHR_materials_sheen"]
    );
}

#[test]
fn unread_maps_and_the_files_of_a_damaged_model_are_its_own() {
    let library: &[u8] = b"newmtl paint\nmap_Ks gloss.png\nnewmtl unused\nmap_Kd spare.png\n";
    for obj in [PAINTED_OBJ, b"mtllib a.mtl\nv 0 0\nf 1 2 9\n"] {
        let files = Memory::from_iter([
            ("a.obj", obj),
            ("a.mtl", library),
            ("gloss.png", b"?"),
            ("spare.png", b"?"),
        ]);
        let own = Importer::with_assets(files, Options::default()).files_of("a.obj".as_ref());
        assert!(
            ["a.mtl", "gloss.png", "spare.png"]
                .iter()
                .all(|name| own.iter().any(|path| path.ends_with(name))),
            "{own:?}"
        );
    }
}
