//! What FBX files say beyond their meshes.

use inkcel_import::Loaded;
use inkcel_scene::{LightKind, model::Alpha};

use crate::support::*;

const TRIANGLE: &str = "Geometry: 1, \"Geometry::t\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}";
const HIDDEN: &str = r#"P: "Visibility", "Visibility", "", "A",0"#;

fn object(class: &str, id: u32, name: &str, kind: &str, properties: &str) -> String {
    format!("{class}: {id}, \"{class}::{name}\", \"{kind}\" {{\nProperties70: {{\n{properties}\n}}\n}}")
}

/// A file of `objects` and a triangle, whose id is 1. A link is `CHILD,PARENT`, with or without a property's name.
fn scene(objects: &[String], links: &[&str]) -> Loaded {
    let link = |link: &&str| format!("C: \"{}\",{link}\n", if link.contains('"') { "OP" } else { "OO" });
    let text = format!(
        "; FBX 7.5.0 project file\nObjects: {{\n{TRIANGLE}\n{}\n}}\nConnections: {{\n{}}}\n",
        objects.join("\n"),
        links.iter().map(link).collect::<String>()
    );
    load_among(&[
        ("a.fbx", text.as_bytes()),
        ("mask.png", &png(&[WHITE, BLACK])),
        ("normal.png", &png(&[[160, 128, 250, 255]])),
    ])
}

fn mesh(id: u32, name: &str, properties: &str) -> String {
    object("Model", id, name, "Mesh", properties)
}

fn texture(file: &str) -> String {
    format!("Texture: 5, \"Texture::t\", \"\" {{\nRelativeFilename: \"{file}\"\n}}")
}

#[test]
fn visibility_is_inherited() {
    let objects = [
        object("Model", 2, "group", "Null", HIDDEN),
        mesh(3, "inside", ""),
        mesh(4, "outside", ""),
    ];
    assert_eq!(
        shown(&scene(&objects, &["2,0", "3,2", "4,0", "1,3", "1,4"]).model),
        ["outside"]
    );
}

#[test]
fn a_level_of_detail_group_shows_its_finest() {
    let group = [
        object("Model", 2, "group", "LodGroup", ""),
        object("NodeAttribute", 5, "", "LodGroup", ""),
    ];
    let objects = [&group[..], &[mesh(3, "fine", ""), mesh(4, "coarse", "")]].concat();
    assert_eq!(
        shown(&scene(&objects, &["2,0", "5,2", "3,2", "4,2", "1,3", "1,4"]).model),
        ["fine"]
    );
}

#[test]
fn a_take_shows_what_is_hidden() {
    let keys = "KeyTime: *3 {\na: 0,46186158000,92372316000\n}\nKeyValueFloat: *3 {\na: 0,1,0\n}\nKeyAttrFlags: *1 {\na: 2\n}\n\
                KeyAttrDataFloat: *4 {\na: 0,0,0,0\n}\nKeyAttrRefCount: *1 {\na: 3\n}";
    let objects = [
        mesh(2, "flash", HIDDEN),
        object(
            "AnimationStack",
            3,
            "Fire",
            "",
            r#"P: "LocalStop", "KTime", "Time", "",92372316000"#,
        ),
        object("AnimationLayer", 4, "Base", "", ""),
        object("AnimationCurveNode", 5, "Visibility", "", ""),
        format!("AnimationCurve: 6, \"AnimCurve::\", \"\" {{\n{keys}\n}}"),
        mesh(7, "gun", ""),
    ];
    let links = [
        "2,0",
        "1,2",
        "7,0",
        "1,7",
        "4,3",
        "5,4",
        "5,2,\"Visibility\"",
        "6,5,\"d|Visibility\"",
    ];
    let model = scene(&objects, &links).model;
    let flash = model.nodes.iter().position(|node| node.name == "flash").unwrap();
    let player = player(&model, "clip = 0");
    assert_eq!(
        [0.5, 1.5].map(|time| player.pose(&model, time).hidden[flash]),
        [true, false]
    );
}

#[test]
fn only_the_deformers_own_prefix_is_cut_from_a_shape() {
    let shape =
        "Geometry: 9, \"Geometry::s\", \"Shape\" {\nIndexes: *1 {\na: 0\n}\nVertices: *3 {\na: 0,0,1\n}\n}".into();
    let channel = |id: u32, name: &str| object("Deformer", id, name, "BlendShapeChannel", "");
    let objects = [
        mesh(2, "a", ""),
        object("Deformer", 3, "face", "BlendShape", ""),
        channel(4, "Blink.Left"),
        channel(5, "face.Smile.Left"),
        shape,
    ];
    let model = scene(&objects, &["2,0", "1,2", "3,1", "4,3", "5,3", "9,4", "9,5"]).model;
    assert_eq!(
        Vec::from_iter(first_primitive(&model).morphs.iter().map(|morph| &morph.name)),
        ["Blink.Left", "Smile.Left"]
    );
}

#[test]
fn opacity_and_normals_come_from_their_maps() {
    let with = |properties: &str, file: &str, slot: &str| {
        let objects = [
            mesh(2, "a", ""),
            object("Material", 3, "paint", "", properties),
            texture(file),
        ];
        scene(&objects, &["2,0", "1,2", "3,2", &format!("5,3,\"{slot}\"")])
            .model
            .materials
            .remove(0)
    };
    let cut = with("", "mask.png", "TransparentColor");
    assert_eq!((cut.alpha, texels(&cut.texture)[1][3]), (Alpha::Mask(0.5), 0));
    let max_pbr = "P: \"3dsMax|ClassIDa\", \"int\", \"Integer\", \"\",-804315648\n\
                   P: \"3dsMax|ClassIDb\", \"int\", \"Integer\", \"\",-1099438848";
    for (properties, slot) in [("", "NormalMap"), ("", "Bump"), (max_pbr, "3dsMax|main|norm_map")] {
        assert_eq!(
            first_texel(&with(properties, "normal.png", slot).normal_texture),
            [160, 128, 250, 255],
            "{slot}"
        );
    }
}

#[test]
fn lights_are_read() {
    let light = object(
        "NodeAttribute",
        4,
        "",
        "Light",
        "P: \"LightType\", \"enum\", \"\", \"\",1\nP: \"Intensity\", \"Number\", \"\", \"A\",50",
    );
    let model = scene(
        &[mesh(2, "a", ""), object("Model", 3, "sun", "Light", ""), light],
        &["2,0", "1,2", "3,0", "4,3"],
    )
    .model;
    let sun = model.nodes.iter().position(|node| node.lamp.is_some()).unwrap();
    assert_eq!(
        model.nodes[sun].lamp.as_ref().map(|lamp| (lamp.kind, lamp.intensity)),
        Some((LightKind::Directional, 0.5))
    );
    assert_near(model.rest_matrices()[sun].z_axis.normalize(), [0.0, 1.0, 0.0], 1e-6);
}

#[test]
fn a_version_that_is_too_old_is_named() {
    assert_says(
        refusal(
            "; FBX 5.0.0 project file\nFBXHeaderExtension: {\nFBXVersion: 5000\n}\n",
            "a.fbx",
        ),
        "too old",
    );
}
