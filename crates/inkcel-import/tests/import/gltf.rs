//! glTF's ways of storing things.

use glam::{DAffine3, DMat4, DVec3, Vec2, Vec3};
use inkcel_scene::{
    LightKind,
    model::{Alpha, Filter, Wrap},
    pose::Pose,
};
use serde_json::json;

use crate::support::{document::Document, *};

fn positions(document: &Document) -> Vec<Vec3> {
    first_primitive(&load(document.glb(), "a.glb")).positions.clone()
}

#[test]
fn positions_may_be_quantised_interleaved_and_sparse() {
    let mut document = Document::triangle();
    let accessor = document.accessor::<i16>("VEC4", 5122, &[0, 0, -32768, 7, 32767, 0, 0, 7, 0, 32767, 0, 7]);
    document.json["accessors"][accessor]["type"] = json!("VEC3");
    document.json["accessors"][accessor]["normalized"] = json!(true);
    document.json["bufferViews"][1]["byteStride"] = json!(8);
    document.primitive()["attributes"]["POSITION"] = json!(accessor);
    assert_eq!(positions(&document), [Vec3::NEG_Z, Vec3::X, Vec3::Y]);

    let indices = document.view(&[2]);
    let values = document.view(bytemuck::cast_slice(&[0i16, 0, 32767]));
    let indices = json!({ "bufferView": indices, "componentType": 5121 });
    let values = json!({ "bufferView": values });
    document.json["accessors"][accessor]["sparse"] = json!({ "count": 1, "indices": indices, "values": values });
    assert_eq!(positions(&document), [Vec3::NEG_Z, Vec3::X, Vec3::Z]);
}

#[test]
#[cfg(feature = "meshopt")]
fn meshopt_views_are_expanded() {
    let mut document = Document::triangle();
    let expected = [Vec3::Z, Vec3::X, Vec3::Y];
    let view = document.view(&meshopt::encode_vertex_buffer(&expected).unwrap());
    let mut packed = document.json["bufferViews"][view].clone();
    packed["mode"] = json!("ATTRIBUTES");
    packed["count"] = json!(3);
    packed["byteStride"] = json!(12);
    document.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = packed;
    assert_eq!(positions(&document), expected);
    document.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["byteStride"] = json!(13);
    assert_says(refusal(document.glb(), "a.glb"), "do not suit");
}

#[test]
fn every_mode_gives_triangles() {
    for (mode, triangles) in [24, 8, 24, 16, 1, 1, 1].into_iter().enumerate() {
        let mut document = Document::triangle();
        document.primitive()["mode"] = json!(mode);
        assert_eq!(
            first_primitive(&load(document.glb(), "a.glb")).triangles.len(),
            triangles,
            "mode {mode}"
        );
    }
}

#[test]
fn primitives_that_share_vertices_each_keep_their_own() {
    let mut document = Document::triangle();
    let corners = document.floats("VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0]);
    let lift = document.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 5.0]);
    document.json["meshes"][0]["primitives"] = json!([[0u8, 1, 2], [3, 2, 1]].map(|indices| {
        let indices = document.accessor("SCALAR", 5121, &indices);
        json!({ "attributes": { "POSITION": corners }, "targets": [{ "POSITION": lift }], "indices": indices })
    }));
    let model = load(document.glb(), "a.glb");
    let [first, second] = model.meshes[0].primitives.as_slice() else {
        panic!("{model:?}")
    };
    assert_eq!((first.positions.len(), first.morphs[0].vertices.len()), (3, 0));
    assert_eq!(
        (second.positions[0], &second.morphs[0].vertices),
        (Vec3::new(1.0, 1.0, 0.0), &vec![0])
    );
}

#[test]
fn a_mirrored_and_sheared_matrix_survives() {
    let matrix = [
        -1.0, 0.0, 0.0, 0.0, 0.5, 2.0, 0.0, 0.0, 0.0, 0.3, 1.0, 0.0, 4.0, 5.0, 6.0, 1.0,
    ];
    let mut document = Document::triangle();
    document.json["nodes"][0]["matrix"] = json!(matrix);
    let model = load(document.glb(), "a.glb");
    assert!(
        model
            .rest_matrices()
            .last()
            .unwrap()
            .abs_diff_eq(DAffine3::from_mat4(DMat4::from_cols_array(&matrix)), 1e-5)
    );
}

#[test]
fn only_the_default_scene_shows_with_its_instances() {
    let mut document = Document::triangle();
    let places = document.floats("VEC3", &[10.0, 0.0, 0.0, 20.0, 0.0, 0.0]);
    document.push(
        "nodes",
        json!({ "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } } }),
    );
    document.json["scenes"] = json!([{ "nodes": [0] }, { "nodes": [1] }]);
    document.json["scene"] = json!(1);
    let model = load(document.glb(), "a.glb");
    let bounds = Pose::rest(&model).bounds(&model);
    assert_eq!((bounds.min.x, bounds.max.x), (10.0, 21.0));
}

#[test]
fn materials_keep_their_textures_and_extensions() {
    let mut document = Document::triangle();
    let texture = document.texture(&red_png());
    document.json["textures"][0]["sampler"] =
        json!(document.push("samplers", json!({ "magFilter": 9728, "wrapT": 33648 })));
    document.primitive()["attributes"]["TEXCOORD_3"] = json!(document.floats("VEC2", &[0.5; 6]));
    let turned = json!({ "rotation": std::f64::consts::FRAC_PI_2, "offset": [0, 1], "texCoord": 3 });
    let info = json!({ "index": texture, "extensions": { "KHR_texture_transform": turned } });
    let glossy = json!({ "diffuseFactor": [0.214_041_14, 0, 0, 1], "diffuseTexture": info });
    let extensions = json!({
        "KHR_materials_pbrSpecularGlossiness": glossy,
        "KHR_materials_emissive_strength": { "emissiveStrength": 4 },
        "KHR_materials_unlit": {},
    });
    document.primitive()["material"] =
        json!(document.push("materials", json!({ "alphaMode": "MASK", "extensions": extensions })));
    let model = load(document.glb(), "a.glb");
    let material = &model.materials[0];
    let texture = model.materials[0].texture.as_ref().unwrap();
    assert!((material.color.unwrap().0[0] - 0.5).abs() < 1e-6);
    assert_eq!(
        (material.alpha, material.unlit, material.emission_strength),
        (Alpha::Mask(0.5), true, 4.0)
    );
    assert_eq!(
        (texture.sampler.filter, texture.sampler.wrap),
        (Filter::Nearest, [Wrap::Repeat, Wrap::Mirror])
    );
    assert!(
        texture
            .transform
            .transform_point2(Vec2::X)
            .abs_diff_eq(Vec2::ZERO, 1e-6)
    );
    assert_eq!(first_primitive(&model).uvs[texture.uv_set], [Vec2::splat(0.5); 3]);
}

#[test]
fn cameras_and_lights_hang_on_their_nodes() {
    let mut document = Document::triangle();
    document.push(
        "cameras",
        json!({ "perspective": { "yfov": std::f64::consts::FRAC_PI_2, "znear": 0.1 } }),
    );
    document.json["extensions"]["KHR_lights_punctual"]["lights"] = json!([{ "type": "spot", "intensity": 7 }]);
    let node = document.push(
        "nodes",
        json!({ "camera": 0, "translation": [0, 0, 5], "extensions": { "KHR_lights_punctual": { "light": 0 } } }),
    );
    let model = load(document.glb(), "a.glb");
    let lamp = model.nodes[node].lamp.as_ref().unwrap();
    assert_eq!(
        (lamp.kind, lamp.intensity, lamp.cone),
        (LightKind::Spot, 7.0, [0.0, 45.0])
    );
    let pose = Pose::rest(&model);
    let shot = pose.shot(&model, node, pose.bounds(&model)).unwrap();
    assert_near(shot.position(), DVec3::Z * 5.0, 1e-9);
    assert_near([shot.slope, shot.near, shot.distance], [1.0, 0.1, 5.0], 1e-9);
}

#[test]
fn tangents_of_a_crowded_fan_follow_its_faces() {
    let mut document = Document::triangle();
    document.primitive()["attributes"]["TEXCOORD_0"] = json!(document.floats("VEC2", &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0]));
    document.primitive()["indices"] = json!(document.accessor("SCALAR", 5121, &[0u8, 1, 2].repeat(100_000)));
    let map = json!({ "normalTexture": { "index": document.texture(&red_png()) } });
    document.primitive()["material"] = json!(document.push("materials", map));
    assert_eq!(
        first_primitive(&load(document.glb(), "a.glb")).tangents,
        [Vec3::X.extend(1.0); 3]
    );
}

/// Adds a channel that runs through `values` in two seconds.
fn point_at(document: &mut Document, pointer: &str, interpolation: &str, values: &[f32]) {
    document.animate(0, "weights", interpolation, values);
    let channel = document.json["animations"][0]["channels"]
        .as_array_mut()
        .unwrap()
        .last_mut()
        .unwrap();
    channel["target"] = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
}

#[test]
fn pointers_reach_visibility_one_weight_and_materials() {
    let mut document = Document::triangle();
    document.primitive()["targets"] = json!([{ "POSITION": 0 }, { "POSITION": 0 }]);
    document.primitive()["material"] = document.push("materials", json!({ "alphaMode": "MASK" })).into();
    document.json["nodes"][0]["extensions"] = json!({ "KHR_node_visibility": { "visible": false } });
    point_at(
        &mut document,
        "/nodes/0/extensions/KHR_node_visibility/visible",
        "STEP",
        &[1.0, 0.0],
    );
    point_at(&mut document, "/nodes/0/weights/1", "LINEAR", &[0.0, 1.0]);
    point_at(&mut document, "/materials/0/alphaCutoff", "LINEAR", &[0.0, 0.5]);
    let model = load(document.glb(), "a.glb");
    let pose = player(&model, "clip = 0").pose(&model, 1.0);
    assert_eq!(
        (Pose::rest(&model).hidden[0], pose.hidden[0], &pose.weights[0][..]),
        (true, false, &[0.0, 0.5][..])
    );
    assert_eq!(pose.material(&model, 0).alpha, Alpha::Mask(0.25));
}

#[test]
fn a_hidden_node_keeps_its_camera() {
    let mut document = Document::triangle();
    let camera = document.push(
        "cameras",
        json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.1 } }),
    );
    document.push(
        "nodes",
        json!({ "camera": camera, "extensions": { "KHR_node_visibility": { "visible": false } } }),
    );
    assert!(load(document.glb(), "a.glb").nodes[1].camera.is_some());
}

#[test]
fn mtoon_0_shades_its_main_texture_and_reads_width_from_red() {
    let look = load(person::vrm0().glb(), "a.vrm")
        .materials
        .remove(0)
        .authored
        .unwrap();
    assert!(look.shade.unwrap().tone1.unwrap().texture.is_some());
    assert_eq!(look.outline.unwrap().width_channel(), inkcel_scene::look::Channel::Red);
}
