//! OBJ, STL, PLY, FBX and PMX, and what they share with glTF.

use glam::{Vec2, Vec3};
use inkcel_import::{Options, is_model};
use inkcel_scene::{Color, Model, model::Alpha, pose::Pose};

use crate::support::{shapes::Shape, *};

const CUBE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n\
                    f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

fn area(model: &Model) -> Vec3 {
    let primitive = first_primitive(model);
    let corners = primitive
        .triangles
        .iter()
        .map(|triangle| triangle.map(|vertex| primitive.positions[vertex as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - a).abs() / 2.0).sum()
}

/// Asserts that every corner has the place, the normal and the texture coordinate that `shape` gives it.
fn assert_is(model: &Model, shape: &Shape, name: &str) {
    let node = model.nodes.iter().position(|node| node.mesh.is_some()).unwrap();
    let matrix = model.rest_matrices()[node];
    let primitive = first_primitive(model);
    assert_eq!(
        (primitive.triangles.len(), primitive.positions.len()),
        (shape.triangles.len(), shape.positions.len()),
        "{name}"
    );
    for (own, expected) in primitive.triangles.iter().zip(&shape.triangles) {
        let corners = own.map(|vertex| {
            matrix
                .transform_point3(primitive.positions[vertex as usize].into())
                .as_vec3()
        });
        assert!(
            (corners[1] - corners[0])
                .cross(corners[2] - corners[0])
                .dot(shape.normals[expected[0] as usize])
                > 0.0,
            "{name}"
        );
        for (&vertex, corner) in own.iter().zip(corners) {
            let twin = *expected
                .iter()
                .find(|&&twin| shape.positions[twin as usize].abs_diff_eq(corner, 1e-5))
                .expect(name) as usize;
            let normal = matrix
                .transform_vector3(primitive.normals[vertex as usize].into())
                .normalize();
            assert_near(normal, shape.normals[twin], 0.05);
            assert!(
                primitive.uvs[0]
                    .get(vertex as usize)
                    .is_none_or(|uv| uv.abs_diff_eq(shape.uvs[twin], 1e-6)),
                "{name}"
            );
        }
    }
}

#[test]
fn every_format_gives_the_same_smooth_ring() {
    let shape = Shape::ring(16);
    for (name, bytes) in shape.files() {
        let shouted = name.to_uppercase();
        assert!(is_model(shouted.as_ref()));
        assert_is(&load(bytes, &shouted), &shape, name);
    }
}

#[test]
fn triangles_that_face_the_wrong_way_are_turned() {
    let mut muddled = Shape::ring(16);
    muddled
        .triangles
        .iter_mut()
        .enumerate()
        .filter(|(index, _)| index % 5 != 1)
        .for_each(|(_, triangle)| triangle.swap(1, 2));
    let model = load(muddled.stl(), "a.stl");
    assert_is(&model, &Shape::ring(16), "a.stl");
    assert!(!model.materials[0].double_sided);
}

#[test]
fn up_overrides_the_custom_of_stl() {
    let model = load(Shape::ring(8).stl(), "a.stl");
    assert_near(
        player(&model, "up = 'z'").pose(&model, 0.0).bounds(&model).center(),
        [1.0, 2.0, 3.0],
        1e-6,
    );
    assert_near(
        player(&model, "up = 'y'").pose(&model, 0.0).bounds(&model).center(),
        [1.0, -3.0, 2.0],
        1e-6,
    );
}

#[test]
fn a_box_keeps_its_edges_beside_degenerate_faces() {
    let model = load(format!("{CUBE}f 1 1 2\nf 3 3 3\n"), "a.obj");
    let primitive = first_primitive(&model);
    assert!(
        primitive.triangles[..12]
            .as_flattened()
            .iter()
            .all(|&vertex| primitive.normals[vertex as usize].abs().max_element() == 1.0)
    );
    assert_eq!(model.materials[0].color, None);
}

#[test]
fn normals_of_any_length_keep_their_direction_and_broken_ones_are_made_afresh() {
    let model = load(
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 3e-23 0 0\nvn 0 1e30 0\nvn nan nan nan\nf 1//1 2//2 3//3\n",
        "a.obj",
    );
    assert_eq!(first_primitive(&model).normals, Vec3::AXES);
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{CUBE}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let forms = [
        CUBE.replace('\n', "\r\n"),
        CUBE.replace('\n', "\r"),
        format!("\u{feff}{CUBE}"),
        CUBE.replace(' ', " \t"),
    ];
    let statements = [
        CUBE.replace("f 1 4", "f 1 \\\n4"),
        CUBE.replace('\n', " # note\n"),
        CUBE.replace("f 5 6 7 8", "f -4 -3 -2 -1"),
    ];
    let expected = load(CUBE, "a.obj");
    for bytes in forms
        .into_iter()
        .chain(statements)
        .map(String::into_bytes)
        .chain([utf16])
    {
        assert_eq!(
            first_primitive(&load(bytes, "a.obj")).positions,
            first_primitive(&expected).positions
        );
    }
}

#[test]
fn a_concave_face_keeps_its_notch() {
    let model = load(
        "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 1 2 3 4 5 6\n",
        "a.obj",
    );
    assert_eq!(area(&model), Vec3::Z * 3.0);
    assert!(first_primitive(&model).normals.iter().all(|&normal| normal == Vec3::Z));
}

#[test]
fn a_model_far_from_the_origin_keeps_its_shape() {
    let model = load(
        "v 5000000.001 0 0\nv 5000000.002 0 0\nv 5000000.001 0.001 0\nf 1 2 3\n",
        "a.obj",
    );
    let bounds = Pose::rest(&model).bounds(&model);
    assert_near(bounds.min, [5_000_000.001, 0.0, 0.0], 1e-8);
    assert_near(bounds.max - bounds.min, [0.001, 0.001, 0.0], 1e-8);
}

#[test]
fn material_libraries_give_colour_opacity_and_maps() {
    let folder = Folder::new();
    folder.write("models/one/my paint.png", red_png());
    let load = |statements| {
        folder
            .load_with_material(statements, &Options::default())
            .unwrap()
            .model
    };
    let plain = &load("Kd 1 0 0\nd 0.25").materials[0];
    assert_eq!(
        (plain.color.unwrap().to_bytes(), plain.alpha),
        ([255, 0, 0, 64], Alpha::Blend)
    );
    let textured = load("Kd 0 0 0\nmap_Kd -s 2 2 1 -clamp on my paint.png\nnorm my paint.png");
    let material = &textured.materials[0];
    assert_eq!(
        (material.color, first_texel(&material.texture)),
        (Some(Color::WHITE), RED)
    );
    assert_eq!(
        material
            .texture
            .as_ref()
            .unwrap()
            .transform
            .transform_point2(Vec2::new(1.0, 1.0)),
        Vec2::new(2.0, 1.0)
    );
    assert_eq!(first_primitive(&textured).tangents, [Vec3::X.extend(1.0); 3]);
}

fn ply(elements: &str, rows: &str) -> Model {
    let columns = "property float x\nproperty float y\nproperty float z\n\
                   property uchar red\nproperty uchar green\nproperty uchar blue";
    let vertices = "0 0 0 255 0 0\n1 0 0 255 0 0\n0 1 0 255 0 0\n1 1 0 255 0 0";
    load(
        format!("ply\nformat ascii 1.0\nelement vertex 4\n{columns}\n{elements}end_header\n{vertices}\n{rows}\n"),
        "a.ply",
    )
}

#[test]
fn ply_has_quads_strips_clouds_and_corner_coordinates() {
    let quad = ply(
        "element face 1\nproperty list uchar int vertex_index\nproperty list uchar float texcoord\n",
        "4 0 1 3 2 8 0 0 1 0 1 1 0 1",
    );
    assert_eq!(
        (
            area(&quad),
            first_primitive(&quad).colors[0],
            first_primitive(&quad).uvs[0][0]
        ),
        (Vec3::Z, RED, Vec2::Y)
    );
    let strip = ply(
        "element tristrips 1\nproperty list int int vertex_indices\n",
        "5 0 1 2 3 -1",
    );
    assert_eq!(
        (area(&strip), &first_primitive(&strip).normals),
        (Vec3::Z, &vec![Vec3::Z; 4])
    );
    let cloud = ply("", "");
    assert_near(Pose::rest(&cloud).bounds(&cloud).center(), [0.5, 0.5, 0.0], 1e-6);
}

#[cfg(any(feature = "fbx", feature = "pmx"))]
fn assert_rises(model: &Model) {
    let first = |lines| player(model, lines).pose(model, 0.0).vertices(model).next().unwrap().1;
    assert_near(first("expressions.rise = 1") - first(""), [0.0, 0.08, 0.0], 1e-6);
}

#[test]
#[cfg(feature = "fbx")]
fn fbx_has_materials_blend_shapes_and_takes() {
    let model = load(Shape::ring(8).fbx(), "a.fbx");
    assert_eq!(model.materials[0].color.unwrap().to_bytes(), RED);
    assert_rises(&model);
    let player = player(&model, "clip = 'slide'");
    assert_eq!(player.duration(), 2.0);
    assert_near(player.pose(&model, 0.5).bounds(&model).center(), [1.25, 2.0, 3.0], 1e-5);
}

#[test]
#[cfg(feature = "pmx")]
fn pmx_has_its_own_look_and_morphs() {
    use inkcel_scene::{Length, Ramp};
    let model = load(Shape::ring(8).pmx(), "a.pmx");
    let material = &model.materials[0];
    assert_eq!(
        (material.name.as_str(), material.color.unwrap().to_bytes()),
        ("肌", [204, 51, 51, 255])
    );
    let look = material.authored.clone().unwrap();
    let outline = look.outline.unwrap();
    assert_eq!(
        (outline.width(), outline.color()),
        (Length::Percent(0.3), Color::hex(0x0000ff))
    );
    assert!(matches!(look.shade.unwrap().ramp(), Ramp::Stops(stops) if stops[0].1 == Color::hex(0xf5e1e1)));
    assert_rises(&model);
    let pose = player(&model, "expressions.both = 1").pose(&model, 0.0);
    let faded = pose.material(&model, 0);
    assert_eq!(
        (pose.weights.concat(), faded.color.unwrap().alpha(), faded.alpha),
        (vec![0.5], 0.25, Alpha::Mask(0.5))
    );
}
