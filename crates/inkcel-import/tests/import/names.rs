//! Names: in any encoding, and those that say what a node is for.

use serde_json::json;

use crate::support::{document::Document, *};

#[test]
fn material_names_are_matched_as_bytes() {
    let obj = b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nusemtl \xea\xf0\nf 1 2 3\nusemtl \xf1\xe8\nf 2 4 3\n";
    let library = b"newmtl \xea\xf0\nKd 1 0 0\nnewmtl \xf1\xe8\nKd 0 0 1\n";
    let materials = load_among(&[("a.obj", obj), ("a.mtl", library)]).model.materials;
    assert_eq!(
        Vec::from_iter(materials.iter().map(|it| it.color.unwrap().to_bytes())),
        [RED, [0, 0, 255, 255]]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_name_is_tried_as_bytes_and_else_the_encoding_is_blamed() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let folder = Folder::new();
    folder.write("a.mtl", b"newmtl paint\nmap_Kd \xcc\xf9\xcd\xbc.png\n");
    let load = || inkcel_import::load_model(&folder.write("a.obj", PAINTED_OBJ), &Default::default()).unwrap();
    folder.write("贴图.png", red_png());
    assert_says(load().warnings.concat(), "Save the file that names it as UTF-8");
    std::fs::write(
        folder.path("").join(OsStr::from_bytes(b"\xcc\xf9\xcd\xbc.png")),
        red_png(),
    )
    .unwrap();
    assert_eq!(first_texel(&load().model.materials[0].texture), RED);
}

#[test]
fn collision_shapes_and_coarser_copies_are_left_out() {
    let kept = |names: &[&str]| {
        let mut document = Document::triangle();
        document.json["nodes"] = names.iter().map(|name| json!({ "name": name, "mesh": 0 })).collect();
        shown(&load(document.glb(), "a.glb")).join(" ")
    };
    assert_eq!(
        kept(&[
            "Rock_LOD0",
            "Rock_LOD1",
            "UCX_Rock",
            "UBX_a",
            "USP_a",
            "UCP_a",
            "Tree_LOD2"
        ]),
        "Rock_LOD0 Tree_LOD2"
    );
    assert_eq!(kept(&["UCX_Rock"]), "UCX_Rock", "a file of nothing else shows them");
}

#[test]
fn rigify_spines_run_from_hips_to_head() {
    let mut document = Document::triangle();
    let mut add = |name: String, parent: Option<usize>, offset: [f64; 3]| {
        let node = document.push("nodes", json!({ "name": name, "translation": offset, "children": [] }));
        parent.into_iter().for_each(|at| {
            document.json["nodes"][at]["children"]
                .as_array_mut()
                .unwrap()
                .push(node.into())
        });
        node
    };
    let mut spine = vec![add("DEF-spine".into(), None, [0.0, 1.0, 0.0])];
    (1..=6).for_each(|number| {
        spine.push(add(
            format!("DEF-spine.00{number}"),
            Some(spine[number - 1]),
            [0.0, 0.1, 0.0],
        ))
    });
    for (side, x) in [("L", 0.2), ("R", -0.2)] {
        for (names, root, step) in [
            (["upper_arm", "forearm", "hand"], 3, [x, 0.0, 0.0]),
            (["thigh", "shin", "foot"], 0, [x / 4.0, -0.3, 0.0]),
        ] {
            names.iter().fold(spine[root], |parent, name| {
                add(format!("DEF-{name}.{side}"), Some(parent), step)
            });
        }
    }
    let model = load(document.glb(), "a.glb");
    let names = ["hips", "spine", "neck", "head"].map(|bone| model.nodes[model.humanoid[bone]].name.as_str());
    assert_eq!(names, ["DEF-spine", "DEF-spine.001", "DEF-spine.004", "DEF-spine.006"]);
}
