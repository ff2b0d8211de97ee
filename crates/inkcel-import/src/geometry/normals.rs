//! Normals for meshes that lack them: smooth, but sharp along creases.

use glam::Vec3;
use inkcel_scene::model::Primitive;
use rayon::prelude::*;

use super::{
    direction, junctions,
    topology::{Topology, next},
    vertices::split,
    winding,
};
use crate::{error::Result, limits::Budget};

/// The fold, in degrees, beyond which an edge of a machined shape is a crease. Chamfers are 45.
const MACHINED_CREASE: f32 = 32.0;
/// The same for a sculpted shape, whose coarse parts (ears, toes) fold far and are still meant to be round.
const SCULPTED_CREASE: f32 = 80.0;
/// A shape is machined if this share of its edges are flat, or if it has fewer edges than `FEW_EDGES`.
const FLAT_SHARE: f32 = 0.2;
const FLAT_COSINE: f32 = 0.999_999;
const FEW_EDGES: usize = 150;

/// Gives every vertex a unit normal. Those that the file gave keep their direction.
pub fn ensure_normals(primitive: &mut Primitive, budget: &Budget) -> Result<()> {
    let mut whole = !primitive.normals.is_empty();
    for normal in primitive.normals.iter_mut().filter(|normal| !normal.is_normalized()) {
        *normal = direction(*normal).unwrap_or_default();
        whole &= *normal != Vec3::ZERO;
    }
    if whole {
        Ok(())
    } else {
        generate(primitive, &Topology::new(primitive, budget)?, &[], budget)
    }
}

/// What [`mend`] found and did.
pub struct Mended {
    /// Whether the surface is known to be closed, so that its back is never seen.
    pub is_closed: bool,
    /// For each triangle that was added at the end, the one that it was cut from.
    pub parents: Vec<u32>,
}

/// For formats that do not promise a winding: seals junctions and, where there are no normals, turns the triangles to
/// face one way and makes some.
///
/// `groups` are the smoothing groups of the triangles, where 0 is flat. With none, creases are found from the shape.
pub fn mend(primitive: &mut Primitive, groups: &[u32], budget: &Budget) -> Result<Mended> {
    if !primitive.normals.is_empty() {
        ensure_normals(primitive, budget)?;
        let parents = junctions::seal_flat_faces(std::slice::from_mut(primitive), budget)?.concat();
        return Ok(Mended {
            is_closed: false,
            parents,
        });
    }
    let mut topology = Topology::new(primitive, budget)?;
    let mut parents = Vec::new();
    if !topology.closed {
        let edges: Vec<_> = topology.lone_edges().map(|edge| (0, edge)).collect();
        parents = junctions::seal(std::slice::from_mut(primitive), &edges, budget)?.concat();
    }
    if !parents.is_empty() {
        topology = topology.refresh(primitive);
    }
    if winding::unify(primitive, &topology) {
        topology = topology.refresh(primitive);
    }
    let inherited = parents.iter().filter_map(|&parent| groups.get(parent as usize));
    let groups: Vec<u32> = groups.iter().chain(inherited).copied().collect();
    generate(primitive, &topology, &groups, budget)?;
    Ok(Mended {
        is_closed: topology.closed,
        parents,
    })
}

fn generate(primitive: &mut Primitive, topology: &Topology, groups: &[u32], budget: &Budget) -> Result<()> {
    let (faces, mut sums): (Vec<Vec3>, Vec<[Vec3; 3]>) = primitive
        .triangles
        .par_iter()
        .map(|triangle| face(triangle.map(|at| primitive.positions[at as usize])))
        .unzip();
    let sums = sums.as_flattened_mut();
    let fans = smooth_fans(topology, &faces, groups);
    for (corner, &first) in fans
        .iter()
        .enumerate()
        .filter(|&(corner, &first)| first as usize != corner)
    {
        let share = sums[corner];
        sums[first as usize] += share;
    }
    let given = std::mem::take(&mut primitive.normals);
    primitive.normals = split(primitive, Vec3::Y, budget, |corner, vertex| match given.get(vertex) {
        Some(&normal) if normal != Vec3::ZERO => normal,
        _ => {
            let original = topology.original(corner);
            let side = faces[corner / 3].dot(faces[original / 3]).signum();
            direction(sums[fans[original] as usize] * side).unwrap_or(Vec3::Y)
        }
    })?;
    Ok(())
}

/// A triangle's unit normal, and its share in the normal at each corner. Weighting by angle makes the result the same
/// however a face is cut up, and weighting by area keeps a wide flat face flat beside a narrow bevel.
fn face(corners: [Vec3; 3]) -> (Vec3, [Vec3; 3]) {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let area = (b - a).cross(c - a);
    let angle = |cosine: f64| area.length().atan2(cosine);
    let at_a = angle((b - a).dot(c - a));
    let at_b = angle((a - b).dot(c - b));
    let angles = [at_a, at_b, std::f64::consts::PI - at_a - at_b];
    (
        area.normalize_or_zero().as_vec3(),
        angles.map(|angle| (area * angle).as_vec3()),
    )
}

/// For each corner, the first of the corners that it reaches around its vertex without crossing a crease.
fn smooth_fans(topology: &Topology, faces: &[Vec3], groups: &[u32]) -> Vec<u32> {
    let corners = 3 * faces.len();
    let joins = (0..corners).filter_map(|edge| Some((edge, topology.twin(edge).filter(|&twin| twin > edge)?)));
    let joins = joins.filter(|&(edge, twin)| topology.agree(edge, twin));
    let cosine = |(edge, twin): (usize, usize)| faces[edge / 3].dot(faces[twin / 3]);
    let (all, flat) = joins.clone().fold((0, 0), |(all, flat), join| {
        (all + 1, flat + usize::from(cosine(join) > FLAT_COSINE))
    });
    let machined = all < FEW_EDGES || flat as f32 > FLAT_SHARE * all as f32;
    let crease = if machined { MACHINED_CREASE } else { SCULPTED_CREASE }
        .to_radians()
        .cos();

    let is_smooth = |&(edge, twin): &(usize, usize)| match groups {
        [] => cosine((edge, twin)) > crease,
        _ => groups[edge / 3] != 0 && groups[edge / 3] == groups[twin / 3],
    };
    let mut fans: Vec<u32> = (0..corners as u32).collect();
    for (edge, twin) in joins.filter(is_smooth) {
        unite(&mut fans, edge, next(twin));
        unite(&mut fans, next(edge), twin);
    }
    // Links lead to lower corners, so one pass upwards finishes every path.
    (0..corners).for_each(|corner| fans[corner] = fans[fans[corner] as usize]);
    fans
}

fn unite(links: &mut [u32], a: usize, b: usize) {
    let [a, b] = [a, b].map(|mut at| {
        while links[at] as usize != at {
            links[at] = links[links[at] as usize];
            at = links[at] as usize;
        }
        at
    });
    links[a.max(b)] = a.min(b) as u32;
}
