//! Meshes as exporters really write them.

use glam::{Vec3, vec3};
use inkcel_scene::pose::Pose;
use serde_json::json;

use crate::support::{document::Document, *};

#[test]
fn eight_weights_all_pull() {
    let mut document = Document::triangle();
    for set in 0..2 {
        let joints = document.accessor::<u8>("VEC4", 5121, &[0, 1, 2, 3].map(|joint| joint + 4 * set).repeat(3));
        document.primitive()["attributes"][format!("JOINTS_{set}")] = joints.into();
        document.primitive()["attributes"][format!("WEIGHTS_{set}")] = document.floats("VEC4", &[0.125; 12]).into();
    }
    let joints: Vec<usize> = (0..8)
        .map(|x| document.push("nodes", json!({ "translation": [x, 0, 0] })))
        .collect();
    document.json["nodes"][0]["skin"] = document.push("skins", json!({ "joints": joints })).into();
    let model = load(document.glb(), "a.glb");
    assert_near(Pose::rest(&model).bounds(&model).min, [3.5, 0.0, 0.0], 1e-3);
}

#[test]
fn normals_follow_a_morph_that_gives_none() {
    let mut document = Document::triangle();
    let lift = document.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    document.primitive()["targets"] = json!([{ "POSITION": lift }]);
    document.json["meshes"][0]["weights"] = json!([1]);
    let model = load(document.glb(), "a.glb");
    let (_, normal, _) = Pose::rest(&model).deform(&model, 0, first_primitive(&model)).vertex(0);
    assert_near(normal, vec3(0.0, -1.0, 1.0).normalize(), 1e-4);
}

#[test]
fn a_binary_ply_may_have_windows_line_ends() {
    let header = "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\nproperty float y\n\
                  property float z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n";
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y];
    let file = [
        header.replace('\n', "\r\n").as_bytes(),
        bytemuck::cast_slice(&corners),
        &[3, 0, 1, 2],
    ]
    .concat();
    assert_eq!(first_primitive(&load(file, "a.ply")).positions, corners);
}

#[test]
fn a_text_stl_that_stops_between_facets_is_cut_off() {
    let facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n";
    assert_says(refusal(format!("solid a\n{facet}"), "a.stl"), "cut off");
    assert_eq!(
        first_primitive(&load(format!("solid a\n{facet}endsolid"), "a.stl"))
            .triangles
            .len(),
        1
    );
}

#[test]
fn a_coordinate_that_is_no_number_spoils_nothing() {
    let model = load(
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt nan -1.#IND\nf 1/1 2/1 3/2\n",
        "a.obj",
    );
    assert!(first_primitive(&model).uvs[0].iter().all(|uv| uv.is_finite()));
}

#[test]
fn doubled_and_reversed_faces_keep_their_normals() {
    for extra in ["f 1 2 3", "f 3 2 1", "f 1 2 3\nf 3 2 1"] {
        let model = load(
            format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\nf 2 4 3\n{extra}\n"),
            "a.obj",
        );
        assert!(
            first_primitive(&model)
                .normals
                .iter()
                .all(|normal| normal.z.abs() > 0.999),
            "{extra}"
        );
    }
}

#[test]
fn a_corner_on_an_edge_cuts_that_edge() {
    let model = load(
        "v 0 0 0\nv 2 0 0\nv 1 1 0\nv 1 0 0\nv 1 -1 0\nf 1 2 3\nf 1 5 4\nf 4 5 2\n",
        "a.obj",
    );
    assert_eq!(first_primitive(&model).triangles.len(), 4);
}

#[test]
fn smoothing_groups_decide_the_creases() {
    let fold = |second: u32| {
        let obj = format!("v 0 0 0\nv 0 1 0\nv -1 0 0\nv 1 0 0.2\ns 1\nf 1 2 3\ns {second}\nf 1 4 2\n");
        first_primitive(&load(obj, "a.obj")).positions.len()
    };
    assert_eq!([1, 2].map(fold), [4, 6]);
}
