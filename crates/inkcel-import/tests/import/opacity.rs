//! Each format's ways of saying how much of a surface is there.

use inkcel_scene::model::{Alpha, Material};
use serde_json::json;

use crate::support::{document::Document, *};

fn material(statements: &str) -> Material {
    let library = format!("newmtl paint\n{statements}");
    let pictures = [png(&[RED; 2]), png(&[WHITE, BLACK]), png(&[[128, 128, 128, 255]; 2])];
    let files: [(&str, &[u8]); 5] = [
        ("a.obj", PAINTED_OBJ),
        ("a.mtl", library.as_bytes()),
        ("red.png", &pictures[0]),
        ("mask.png", &pictures[1]),
        ("grey.png", &pictures[2]),
    ];
    let loaded = load_among(&files);
    assert_eq!(loaded.warnings, [""; 0]);
    loaded.model.materials[0].clone()
}

#[test]
fn a_separate_map_cuts_out_or_veils() {
    let cut = material("map_Kd red.png\nmap_d mask.png");
    assert_eq!(
        (cut.alpha, texels(&cut.texture)),
        (Alpha::Mask(0.5), vec![RED, [255, 0, 0, 0]])
    );
    assert_eq!(
        texels(&material("map_Kd red.png\nmap_Tr mask.png").texture),
        [[255, 0, 0, 0], RED]
    );
    assert_eq!(
        texels(&material("Kd 1 0 0\nmap_d mask.png").texture),
        [WHITE, [255, 255, 255, 0]]
    );
    assert_eq!(material("map_d grey.png").alpha, Alpha::Blend);
}

#[test]
fn a_map_that_lies_otherwise_stays_apart() {
    let tiled = material("map_Kd -s 4 4 1 red.png\nmap_d mask.png");
    assert_eq!(
        (texels(&tiled.texture), texels(&tiled.opacity_texture)[1][3]),
        (vec![RED; 2], 0)
    );
}

#[test]
fn numbers_give_opacity_too() {
    for statements in ["d 0.25", "Tr 0.75", "d -halo 0.25", "illum 4\nTf 0.25 0.25 0.25"] {
        let veil = material(statements);
        assert_eq!(
            (veil.alpha, veil.color.unwrap().alpha()),
            (Alpha::Blend, 0.25),
            "{statements}"
        );
    }
}

#[test]
fn transmission_is_toon_glass() {
    let opacity = |share: f64| {
        let mut document = Document::triangle();
        let extensions = json!({ "KHR_materials_transmission": { "transmissionFactor": share } });
        document.primitive()["material"] = document.push("materials", json!({ "extensions": extensions })).into();
        let glass = load(document.glb(), "a.glb").materials.remove(0);
        (
            glass.alpha,
            (100.0 * glass.color.map_or(1.0, |color| color.alpha())).round(),
        )
    };
    assert_eq!(
        [0.0, 0.5, 1.0].map(opacity),
        [(Alpha::Opaque, 100.0), (Alpha::Blend, 60.0), (Alpha::Blend, 20.0)]
    );
}

#[test]
fn the_alpha_of_ply_vertices_blends() {
    let header = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n\
                  property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n\
                  element face 1\nproperty list uchar int vertex_indices\nend_header\n";
    let model = load(
        format!("{header}0 0 0 9 9 9 128\n1 0 0 9 9 9 128\n0 1 0 9 9 9 128\n3 0 1 2\n"),
        "a.ply",
    );
    assert_eq!(
        (model.materials[0].alpha, first_primitive(&model).colors[0][3]),
        (Alpha::Blend, 128)
    );
}
