//! Models whose pictures can be calculated.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec2, Vec3, vec3};
use inkcel::{
    Color, Model,
    scene::model::{Material, Mesh, Node, Primitive},
};

/// A grid of `point(u, v)`, which gives a position and a normal. Seen from the front, u runs right and v up.
pub fn grid(columns: u32, rows: u32, point: impl Fn(f32, f32) -> (Vec3, Vec3)) -> Primitive {
    let mut primitive = Primitive::default();
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let u = column as f32 / columns as f32;
        let v = row as f32 / rows as f32;
        let at = primitive.positions.len() as u32;
        let above = columns + 1;
        primitive.positions.push(point(u, v).0);
        primitive.normals.push(point(u, v).1);
        primitive.uvs[0].push(Vec2::new(u, 1.0 - v));
        if row < rows && column < columns {
            primitive
                .triangles
                .extend([[at, at + 1, at + above + 1], [at, at + above + 1, at + above]]);
        }
    }
    primitive
}

/// The parallelogram about `center` with these half sides.
pub fn quad(center: Vec3, right: Vec3, up: Vec3) -> Primitive {
    let normal = right.normalize().cross(up.normalize()).normalize();
    grid(1, 1, |u, v| {
        (center + right * (2.0 * u - 1.0) + up * (2.0 * v - 1.0), normal)
    })
}

/// A square that faces +Z.
pub fn card(center: Vec3, half: f32) -> Primitive {
    quad(center, Vec3::X * half, Vec3::Y * half)
}

/// A ball with `sides` facets around it and smooth normals.
pub fn ball(center: Vec3, radius: f32, sides: u32) -> Primitive {
    grid(sides, sides / 2, |u, v| {
        let ring = (v * PI).sin().max(0.0);
        let around = (u % 1.0 - 0.5) * TAU;
        let normal = vec3(ring * around.sin(), -(v * PI).cos(), ring * around.cos());
        (center + normal * radius, normal)
    })
}

/// An upright tube with open ends.
pub fn tube(radius: f32, half_height: f32, sides: u32) -> Primitive {
    grid(sides, 1, |u, v| {
        let normal = vec3(((u % 1.0) * TAU).sin(), 0.0, ((u % 1.0) * TAU).cos());
        (normal * radius + Vec3::Y * half_height * (2.0 * v - 1.0), normal)
    })
}

pub fn joined(pieces: impl IntoIterator<Item = Primitive>) -> Primitive {
    let mut all = Primitive::default();
    for piece in pieces {
        let first = all.positions.len() as u32;
        all.triangles.extend(
            piece
                .triangles
                .iter()
                .map(|corners| corners.map(|corner| corner + first)),
        );
        all.positions.extend(piece.positions);
        all.normals.extend(piece.normals);
        all.uvs[0].extend(&piece.uvs[0]);
    }
    all
}

/// A cube whose faces share no vertices.
pub fn cube(half: f32) -> Primitive {
    let axes = [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)];
    joined(
        axes.into_iter()
            .flat_map(|(a, b)| [(a, b), (b, a)])
            .map(|(a, b)| quad(a.cross(b) * half, a * half, b * half)),
    )
}

pub fn moved(mut primitive: Primitive, by: Affine3A) -> Primitive {
    primitive
        .positions
        .iter_mut()
        .for_each(|position| *position = by.transform_point3(*position));
    primitive
        .normals
        .iter_mut()
        .for_each(|normal| *normal = by.transform_vector3(*normal).normalize());
    primitive
}

pub fn paint(color: Color) -> Material {
    Material {
        color: Some(color),
        ..Material::default()
    }
}

/// A node for each piece. Nodes are named `node0`, `node1` and so on, and materials `paint0`, `paint1`.
pub fn model(pieces: impl IntoIterator<Item = (Primitive, Material)>) -> Model {
    let mut model = Model::default();
    for (index, (primitive, material)) in pieces.into_iter().enumerate() {
        model.nodes.push(Node {
            name: format!("node{index}"),
            mesh: Some(index),
            ..Node::default()
        });
        model.meshes.push(Mesh {
            primitives: vec![Primitive {
                material: index,
                ..primitive
            }],
            ..Mesh::default()
        });
        model.materials.push(Material {
            name: format!("paint{index}"),
            ..material
        });
    }
    model
}

pub fn painted(color: Color, pieces: impl IntoIterator<Item = Primitive>) -> Model {
    model(pieces.into_iter().map(|piece| (piece, paint(color))))
}

pub fn white(pieces: impl IntoIterator<Item = Primitive>) -> Model {
    painted(Color::WHITE, pieces)
}

/// A ball of radius 0.8, which is 80 pixels from the front.
pub fn globe(color: Color) -> Model {
    painted(color, [ball(Vec3::ZERO, 0.8, 128)])
}
