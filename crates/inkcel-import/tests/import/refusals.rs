//! Files that must be refused, each with a message that says why.

use inkcel_import::ErrorKind::{self, Damaged, Empty, Limit, Unsupported};
use serde_json::{Value, json};

use crate::{
    pictures::claiming,
    support::{document::Document, shapes::Shape, *},
};

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, name: &str, kind: ErrorKind, words: &str) {
    let error = refusal(bytes, name);
    assert_eq!(error.kind(), kind, "{error}");
    assert_says(&error, &format!("{name}: "));
    assert_says(&error, words);
}

/// The triangle with one change.
#[track_caller]
fn assert_change_refused(kind: ErrorKind, words: &str, change: impl FnOnce(&mut Document)) {
    let mut document = Document::triangle();
    change(&mut document);
    assert_refused(document.glb(), "a.glb", kind, words);
}

#[test]
fn what_is_no_model_is_called_what_it_is() {
    assert_refused(
        "version https://git-lfs.github.com/spec/v1\n",
        "a.glb",
        Unsupported,
        "git lfs pull",
    );
    assert_refused("PK\x03\x04", "a.vrm", Unsupported, "ZIP");
    assert_refused("BLENDER-v300", "a.blend", Unsupported, "Blender file");
    assert_refused("\n<!DOCTYPE html>", "a.obj", Unsupported, "web page");
    assert_refused("<COLLADA>", "a.dae", Unsupported, "glb, gltf");
    assert_refused(
        r#"{ "asset": { "version": "1.0" }, "nodes": {} }"#,
        "a.gltf",
        Unsupported,
        "glTF 1.0",
    );
    assert_refused("", "a.stl", Damaged, "empty");
    assert_refused("# nothing\n", "a.obj", Empty, "nothing to draw");
}

#[test]
fn files_that_are_cut_off_say_so() {
    for (name, bytes) in Shape::ring(8).files().filter(|(name, _)| !name.ends_with("obj")) {
        assert_refused(&bytes[..bytes.len() / 2], name, Damaged, "download the file again");
    }
}

#[test]
fn text_formats_name_the_line() {
    assert_refused(
        "v 0 0 0\nv 1,5 0 0\n",
        "a.obj",
        Damaged,
        "line 2: \"1,5\" is not a finite number (decimals take a point",
    );
    assert_refused(
        "v 0 0 nan\nv 1 0 0\nv 0 1 0\nf 1 2 3",
        "a.obj",
        Damaged,
        "not a finite number",
    );
    assert_refused(
        "v 0 0 0\nf 1 2 3\n",
        "a.obj",
        Damaged,
        "line 2: the corner \"2\" names no position",
    );
    assert_refused("solid\nfacet\nvertex 0 0\n", "a.stl", Damaged, "line 3");
}

#[test]
fn counts_that_lie_are_refused() {
    assert_refused([&[0; 80][..], &[255; 4]].concat(), "a.stl", Damaged, "cut off");
    let ply = "ply\nformat ascii 1.0\nelement vertex 999999999999\n\
               property float x\nproperty float y\nproperty float z\nend_header\n";
    assert_refused(ply, "a.ply", Damaged, "vertex 0 of 999999999999");
    assert_change_refused(Damaged, "accessor 0: its 4000000000 elements", |file| {
        file.json["accessors"][0]["count"] = json!(4e9 as u64)
    });
    assert_change_refused(Damaged, "buffer view 0", |file| {
        file.json["bufferViews"][0]["byteOffset"] = json!(u64::MAX)
    });
}

#[test]
fn broken_gltf_is_refused() {
    assert_change_refused(Damaged, "its own ancestor", |file| {
        file.json["nodes"] = json!([{ "children": [1] }, { "children": [0] }])
    });
    assert_change_refused(Damaged, "no accessor 9", |file| {
        file.primitive()["attributes"]["POSITION"] = json!(9)
    });
    assert_change_refused(Damaged, "uses vertex 3", |file| {
        file.primitive()["indices"] = json!(file.accessor::<u8>("SCALAR", 5121, &[0, 1, 3]))
    });
    assert_change_refused(Damaged, "not a finite number", |file| {
        file.buffer[..4].copy_from_slice(&f32::NAN.to_le_bytes())
    });
    assert_change_refused(Damaged, "nodes[0].mesh", |file| {
        file.json["nodes"][0]["mesh"] = json!("cube")
    });
    assert_change_refused(Damaged, "no finite place", |file| {
        file.json["nodes"][0]["scale"] = json!([1e200, 1, 1])
    });
    assert_change_refused(Damaged, "key that is not finite", |file| {
        file.animate(0, "scale", "STEP", &[f32::INFINITY; 6])
    });
    assert_change_refused(Unsupported, "ACME_lasers", |file| {
        file.json["extensionsRequired"] = json!(["ACME_lasers"])
    });
}

fn repeated(count: usize, entry: impl Fn(usize) -> Value) -> Value {
    (0..count).map(entry).collect()
}

#[test]
fn work_that_takes_no_memory_is_limited_too() {
    let corners: String = (0..5000)
        .map(|at| format!("v {} {} 0\n", at / 2, if at % 4 < 2 { at % 2 } else { 1 - at % 2 }))
        .collect();
    let face = format!(
        "f {}\n",
        (1..=5000).map(|corner| format!("{corner} ")).collect::<String>()
    );
    assert_refused(corners + &face.repeat(20), "a.obj", Limit, "line 50");
    let libraries: String = (0..60_000).map(|index| format!("mtllib {index}\n")).collect();
    assert_refused(libraries, "a.obj", Limit, "searches for files");
}

#[test]
fn a_small_file_cannot_ask_for_much() {
    let zeros = |count: u64| json!({ "componentType": 5126, "type": "VEC3", "count": count });
    assert_change_refused(Limit, "decoded data", |file| file.json["accessors"][0] = zeros(1 << 40));
    assert_change_refused(Limit, "so small a file", |file| {
        file.json["accessors"][0] = zeros(100_000_000)
    });
    assert_change_refused(Limit, "levels of nodes", |file| {
        file.json["nodes"] = repeated(2000, |node| {
            if node == 0 {
                json!({})
            } else {
                json!({ "children": [node - 1] })
            }
        });
    });
    assert_change_refused(Limit, "counting every instance", |file| {
        file.json["accessors"][0] = zeros(300_000);
        file.json["nodes"] = repeated(2000, |_| json!({ "mesh": 0 }));
    });
    assert_change_refused(Limit, "texels", |file| {
        (0..3).for_each(|_| _ = file.texture(&claiming(16_384)));
        file.json["materials"] = repeated(3, |index| json!({ "normalTexture": { "index": index } }));
    });
}
