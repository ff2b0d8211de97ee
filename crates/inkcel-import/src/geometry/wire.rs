//! Gives points and lines a body, so that they are lit and inked like everything else.

use glam::Vec3;
use inkcel_scene::model::Primitive;

use super::{
    direction,
    vertices::{copy, spend_on_copies},
};
use crate::{
    error::{Result, item},
    limits::{Budget, TRIANGLES},
};

/// The radius of a tube, as a share of the diagonal of all the points.
const TUBE_RADIUS: f32 = 0.006;
/// The radius of a bead on the same scale, where the points are few.
const BEAD_RADIUS: f32 = 0.015;

/// A cloud with more points than this is thinned evenly. Its beads would be smaller than pixels.
const MOST_BEADS: usize = 1_000_000;

const BEAD: [[u32; 3]; 8] = [
    [0, 1, 2],
    [1, 3, 2],
    [3, 4, 2],
    [4, 0, 2],
    [1, 0, 5],
    [3, 1, 5],
    [4, 3, 5],
    [0, 4, 5],
];
const TUBE: [[u32; 3]; 8] = [
    [0, 1, 5],
    [0, 5, 4],
    [1, 2, 6],
    [1, 6, 5],
    [2, 3, 7],
    [2, 7, 6],
    [3, 0, 4],
    [3, 4, 7],
];

/// An octahedron at each of `points` of `pool`. Those of a dense cloud are just large enough to close its surface.
pub fn beads(pool: &Primitive, points: &[u32], budget: &Budget) -> Result<Primitive> {
    let size = diagonal(pool, points)?;
    let points: Vec<u32> = points
        .iter()
        .copied()
        .step_by(points.len().div_ceil(MOST_BEADS).max(1))
        .collect();
    let radius = size * BEAD_RADIUS.min((points.len() as f32).sqrt().recip());
    let directions = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
    let mut body = inflate(
        pool,
        points.iter().map(|&point| directions.map(|way| (point, way))),
        BEAD,
        radius,
        budget,
    )?;
    // A cloud that knows its surface's normals is shaded as that surface.
    if !pool.normals.is_empty() {
        body.normals = points
            .iter()
            .flat_map(|&point| [pool.normals[point as usize]; 6])
            .collect();
    }
    Ok(body)
}

/// A bead at every vertex of `pool`. Scanners mark those that they missed with NaN.
pub fn cloud(pool: &Primitive, budget: &Budget) -> Result<Primitive> {
    let seen = (0..pool.positions.len() as u32).filter(|&vertex| pool.positions[vertex as usize].is_finite());
    beads(pool, &seen.collect::<Vec<_>>(), budget)
}

/// A square tube along each of `lines` of `pool`.
pub fn tubes(pool: &Primitive, lines: &[[u32; 2]], budget: &Budget) -> Result<Primitive> {
    TRIANGLES.check(lines.len() * TUBE.len())?;
    let radius = diagonal(pool, lines.as_flattened())? * TUBE_RADIUS;
    let shapes = lines.iter().map(|ends| {
        let along = direction(pool.positions[ends[1] as usize] - pool.positions[ends[0] as usize]).unwrap_or(Vec3::X);
        let across = along.any_orthonormal_vector();
        let around = [across, along.cross(across), -across, across.cross(along)];
        std::array::from_fn::<_, 8, _>(|corner| (ends[corner / 4], around[corner % 4]))
    });
    inflate(pool, shapes, TUBE, radius, budget)
}

fn diagonal(pool: &Primitive, vertices: &[u32]) -> Result<f32> {
    let mut min = Vec3::INFINITY;
    let mut max = Vec3::NEG_INFINITY;
    for &vertex in vertices {
        let position = *item(&pool.positions, vertex as usize, "vertex")?;
        min = min.min(position);
        max = max.max(position);
    }
    Ok(Some(min.distance(max))
        .filter(|length| length.is_normal())
        .unwrap_or(1.0))
}

/// Each shape's corners are a vertex of `pool`, and the direction in which its copy is pushed.
fn inflate<const N: usize>(
    pool: &Primitive,
    shapes: impl ExactSizeIterator<Item = [(u32, Vec3); N]>,
    faces: [[u32; 3]; 8],
    radius: f32,
    budget: &Budget,
) -> Result<Primitive> {
    budget.spend::<([(u32, Vec3); N], [[u32; 3]; 8])>(shapes.len())?;
    let firsts = (0..shapes.len() as u32).map(|shape| shape * N as u32);
    let triangles = firsts
        .flat_map(|first| faces.map(|face| face.map(|corner| first + corner)))
        .collect();
    let (sources, normals): (Vec<u32>, Vec<Vec3>) = shapes.flatten().unzip();
    let lists = [sources];
    spend_on_copies(pool, &lists, budget)?;
    let mut body = copy(pool, &lists).remove(0);
    body.positions
        .iter_mut()
        .zip(&normals)
        .for_each(|(position, normal)| *position += normal * radius);
    Ok(Primitive {
        triangles,
        normals,
        tangents: Vec::new(),
        ..body
    })
}
