//! The few shapes that the demo is built from.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec2, Vec3};
use inkcel_scene::model::Primitive;

/// Triangles over a grid of `columns` points a row.
fn grid_triangles(rows: u32, columns: u32) -> Vec<[u32; 3]> {
    let corners = (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| row * columns + column));
    corners
        .flat_map(|at| [[at, at + 1, at + columns], [at + 1, at + columns + 1, at + columns]])
        .collect()
}

/// A smooth surface: `point` of a height from 0 to 1 and an angle about it, counter-clockwise from above.
fn smooth(rows: u32, columns: u32, point: impl Fn(f32, f32) -> Vec3) -> Primitive {
    const STEP: f32 = 2e-3;
    let mut primitive = Primitive {
        triangles: grid_triangles(rows + 1, columns + 1),
        ..Primitive::default()
    };
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let along = row as f32 / rows as f32;
        let angle = (column % columns) as f32 / columns as f32 * TAU;
        let near = along.clamp(STEP, 1.0 - STEP);
        let round = point(near, angle + STEP) - point(near, angle - STEP);
        let up = point(near + STEP, angle) - point(near - STEP, angle);
        primitive.positions.push(point(along, angle));
        primitive.normals.push(round.cross(up).normalize_or(Vec3::Y));
        primitive.uvs[0].push(Vec2::new(column as f32 / columns as f32, 1.0 - along));
    }
    primitive
}

fn around(radius: f32, height: f32, angle: f32) -> Vec3 {
    Vec3::new(radius * angle.sin(), height, radius * angle.cos())
}

/// A ball with these radii.
pub fn ball(radii: Vec3) -> Primitive {
    smooth(40, 64, |along, angle| {
        radii * around((along * PI).sin().max(0.0), -(along * PI).cos(), angle)
    })
}

/// A round-ended tube along a Bezier curve in the YZ plane, tapering between two radii.
pub fn tube(curve: [Vec2; 4], radii: [f32; 2]) -> Primitive {
    const CAP: f32 = 0.15;
    let [a, b, c, d] = curve.map(|point| Vec3::new(0.0, point.y, point.x));
    smooth(60, 28, |along, angle| {
        let t = ((along - CAP) / (1.0 - 2.0 * CAP)).clamp(0.0, 1.0);
        let near = a.lerp(b, t).lerp(b.lerp(c, t), t);
        let far = b.lerp(c, t).lerp(c.lerp(d, t), t);
        let ahead = (far - near).normalize();
        let radius = radii[0] + (radii[1] - radii[0]) * t;
        let (beyond, girth) = ((along - along.clamp(CAP, 1.0 - CAP)) / CAP * PI / 2.0).sin_cos();
        let out = Vec3::X * angle.sin() + Vec3::X.cross(ahead) * angle.cos();
        near.lerp(far, t) + radius * (ahead * beyond + out * girth.max(0.0))
    })
}

/// A solid with `sides` flat sides, through rings that are each a radius and a height, from the bottom up.
pub fn prism(sides: u32, rings: &[(f32, f32)]) -> Primitive {
    let bottom = (0.0, rings[0].1);
    let top = (0.0, rings[rings.len() - 1].1);
    let rings: Vec<(f32, f32)> = [&[bottom], rings, &[top]].concat();
    let corner = |at: u32| {
        let (radius, height) = rings[(at / (sides + 1)) as usize];
        around(
            radius,
            height,
            ((at % (sides + 1) % sides) as f32 + 0.5) / sides as f32 * TAU,
        )
    };
    let mut primitive = Primitive::default();
    for [a, b, c] in grid_triangles(rings.len() as u32, sides + 1)
        .into_iter()
        .map(|corners| corners.map(corner))
    {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else {
            continue;
        };
        primitive
            .triangles
            .push([0, 1, 2].map(|corner| primitive.positions.len() as u32 + corner));
        primitive.positions.extend([a, b, c]);
        primitive.normals.extend([normal; 3]);
    }
    primitive
}

/// A box of `size` that stands on the origin.
pub fn block(size: Vec3) -> Primitive {
    moved(
        prism(4, &[(0.5_f32.sqrt(), 0.0), (0.5_f32.sqrt(), 1.0)]),
        Affine3A::from_scale(size),
    )
}

/// `primitive`, transformed.
pub fn moved(mut primitive: Primitive, by: Affine3A) -> Primitive {
    let turn = by.matrix3.inverse().transpose();
    primitive
        .positions
        .iter_mut()
        .for_each(|position| *position = by.transform_point3(*position));
    primitive
        .normals
        .iter_mut()
        .for_each(|normal| *normal = (turn * *normal).normalize());
    primitive
}
