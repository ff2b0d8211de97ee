//! The built-in model: a small octopus in a beret, on a pile of books, with a pencil.

mod shapes;

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, vec3};
use inkcel_scene::{
    Color, Model,
    model::{Material, Mesh, Node, Primitive},
};
use shapes::{ball, block, moved, prism, tube};

/// A name, a colour, and whether it shows that colour whatever the light.
type Paint = (&'static str, u32, bool);

const SKIN: Paint = ("skin", 0xff8d7e, false);
const EYE: Paint = ("eye", 0x2c2238, true);
const GLINT: Paint = ("glint", 0xffffff, true);
const BLUSH: Paint = ("blush", 0xf75f6e, false);
const BERET: Paint = ("beret", 0x4a5aa8, false);
const PAPER: Paint = ("paper", 0xfff6e0, false);

/// A turn in degrees about Z, then X, then Y, and then a move.
fn placed(position: Vec3, turn: Vec3) -> Affine3A {
    let [x, y, z] = turn.to_array().map(f32::to_radians);
    Affine3A::from_rotation_translation(Quat::from_euler(EulerRot::YXZ, y, x, z), position)
}

fn add(model: &mut Model, name: &str, at: Affine3A, pieces: impl IntoIterator<Item = (Paint, Primitive)>) {
    let painted = |((name, rgb, unlit), primitive): (Paint, Primitive)| {
        let material = model
            .materials
            .iter()
            .position(|known| known.name == name)
            .unwrap_or_else(|| {
                model.materials.push(Material {
                    name: name.into(),
                    color: Some(Color::hex(rgb)),
                    unlit,
                    ..Material::default()
                });
                model.materials.len() - 1
            });
        Primitive {
            material,
            ..moved(primitive, at)
        }
    };
    let primitives = pieces.into_iter().map(painted).collect();
    model.nodes.push(Node {
        name: name.into(),
        mesh: Some(model.meshes.len()),
        ..Node::default()
    });
    model.meshes.push(Mesh {
        name: name.into(),
        primitives,
    });
}

fn book(cover: Paint, size: Vec3) -> [(Paint, Primitive); 4] {
    const BOARD: f32 = 0.035;
    let part = |size: Vec3, at: Vec3| moved(block(size), Affine3A::from_translation(at));
    let prepared = size.y - 2.0 * BOARD;
    [
        (cover, part(size.with_y(BOARD), Vec3::ZERO)),
        (cover, part(size.with_y(BOARD), Vec3::Y * (size.y - BOARD))),
        (
            cover,
            part(vec3(BOARD, prepared, size.z), vec3((BOARD - size.x) / 2.0, BOARD, 0.0)),
        ),
        (
            PAPER,
            part(vec3(size.x - 0.07, prepared, size.z - 0.08), vec3(-0.01, BOARD, 0.0)),
        ),
    ]
}

/// The eyes, cheeks and mouth, on a head of `radii` at the origin.
fn face(radii: Vec3) -> Vec<(Paint, Primitive)> {
    let on_head = |paint: Paint, shape: Primitive, yaw: f32, pitch: f32, lift: f32| {
        let turn = vec3(-pitch, yaw, 0.0);
        (
            paint,
            moved(
                shape,
                placed(
                    placed(Vec3::ZERO, turn).transform_vector3(Vec3::Z) * (radii + lift),
                    turn,
                ),
            ),
        )
    };
    let smile = [(-0.06, 0.0), (-0.035, -0.055), (0.035, -0.055), (0.06, 0.0)].map(Vec2::from);
    let mut pieces = vec![on_head(
        EYE,
        moved(tube(smile, [0.011; 2]), placed(Vec3::ZERO, Vec3::Y * 90.0)),
        0.0,
        -13.0,
        0.0,
    )];
    for side in [-1.0, 1.0] {
        pieces.extend([
            on_head(EYE, ball(vec3(0.062, 0.088, 0.025)), 23.0 * side, -3.0, -0.004),
            on_head(GLINT, ball(vec3(0.021, 0.025, 0.006)), 23.0 * side - 2.0, 1.0, 0.018),
            on_head(BLUSH, ball(vec3(0.085, 0.05, 0.012)), 39.0 * side, -16.0, -0.006),
        ]);
    }
    pieces
}

fn pencil() -> [(Paint, Primitive); 5] {
    const RADIUS: f32 = 0.065;
    [
        (
            ("eraser", 0xff9fb8, false),
            prism(6, &[(0.05, 0.0), (RADIUS, 0.02), (RADIUS, 0.12)]),
        ),
        (("ferrule", 0xc9ced9, false), prism(6, &[(0.072, 0.12), (0.072, 0.21)])),
        (
            ("lacquer", 0xffc93c, false),
            prism(6, &[(RADIUS, 0.21), (RADIUS, 1.12)]),
        ),
        (("wood", 0xf5d7ae, false), prism(6, &[(RADIUS, 1.12), (0.022, 1.29)])),
        (("lead", 0x3c3a4a, false), prism(6, &[(0.022, 1.29), (0.0, 1.375)])),
    ]
}

pub(crate) fn model() -> Model {
    const TOP: f32 = 0.44;
    let mut model = Model::default();
    add(
        &mut model,
        "lower book",
        placed(Vec3::ZERO, Vec3::Y * -9.0),
        book(("teal cover", 0x3fb5a6, false), vec3(1.72, 0.24, 1.5)),
    );
    add(
        &mut model,
        "upper book",
        placed(Vec3::Y * 0.24, Vec3::Y * 8.0),
        book(("gold cover", 0xf7c457, false), vec3(1.56, 0.2, 1.34)),
    );

    let radii = vec3(0.56, 0.5, 0.52);
    let head = placed(Vec3::Y * (TOP + 0.6), vec3(0.0, 12.0, 4.0));
    add(&mut model, "head", head, [(SKIN, ball(radii))]);
    add(&mut model, "face", head, face(radii));
    let stalk = moved(ball(vec3(0.03, 0.08, 0.03)), Affine3A::from_translation(Vec3::Y * 0.17));
    add(
        &mut model,
        "beret",
        head * placed(vec3(-0.17, 0.43, -0.03), vec3(-6.0, 0.0, 21.0)),
        [(BERET, ball(vec3(0.43, 0.15, 0.43))), (BERET, stalk)],
    );

    let resting = [(0.16, 0.26), (0.4, 0.03), (0.78, -0.02), (0.7, 0.27)].map(Vec2::from);
    let raised = [(0.2, 0.26), (0.55, 0.06), (0.9, 0.16), (0.8, 0.52)].map(Vec2::from);
    let arm = |number: u8| {
        let shape = tube(if number == 2 { raised } else { resting }, [0.17, 0.05]);
        (
            SKIN,
            moved(shape, placed(Vec3::ZERO, Vec3::Y * (f32::from(number) * 45.0 - 4.0))),
        )
    };
    add(&mut model, "arms", placed(Vec3::Y * TOP, Vec3::ZERO), (0..8).map(arm));
    add(
        &mut model,
        "pencil",
        placed(vec3(0.6, TOP + 0.01, 0.14), vec3(0.0, 0.0, -13.0)),
        pencil(),
    );
    model
}
