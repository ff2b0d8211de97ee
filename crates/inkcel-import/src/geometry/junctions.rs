//! Mends T-junctions, where a vertex of one face lies on an edge of another. On the pixel grid the two part by a hair,
//! and the samples that fall through are inked as specks.

use foldhash::HashMap;
use glam::{Vec3, Vec4};
use inkcel_scene::model::Primitive;

use super::{position_key, topology::next};
use crate::{error::Result, limits::Budget};

/// A point is on an edge within this share of the largest coordinate, which covers six printed digits.
const TOLERANCE: f32 = 2e-6;
/// The search gives up after this many steps for each edge. Only a heap of long, crossing edges needs more.
const STEPS_AN_EDGE: usize = 200;

/// Edge `3 * t + k` of a primitive runs from corner k of its triangle t to the next corner.
type Edge = (usize, usize);

/// Mends the junctions among the flat-shaded faces of a mesh. Smooth ones are not searched: modellers keep those free
/// of junctions, which would show in their shading.
pub fn seal_flat_faces(primitives: &mut [Primitive], budget: &Budget) -> Result<Vec<Vec<u32>>> {
    let mut lone_edges = HashMap::default();
    for (index, primitive) in primitives
        .iter()
        .enumerate()
        .filter(|(_, primitive)| is_rigid(primitive))
    {
        let normal = |vertex: u32| primitive.normals.get(vertex as usize);
        let is_flat = |&(_, &[a, b, c]): &(usize, &[u32; 3])| normal(a) == normal(b) && normal(a) == normal(c);
        for (triangle, _) in primitive.triangles.iter().enumerate().filter(is_flat) {
            budget.spend::<[u32; 24]>(1)?;
            for edge in 3 * triangle..3 * triangle + 3 {
                let [from, to] = ends(primitive, edge).map(position_key);
                let key = (from.min(to), from.max(to));
                if lone_edges.remove(&key).is_none() {
                    lone_edges.insert(key, (index, edge));
                }
            }
        }
    }
    let mut edges: Vec<Edge> = lone_edges.into_values().collect();
    edges.sort_unstable();
    seal(primitives, &edges, budget)
}

fn is_rigid(primitive: &Primitive) -> bool {
    primitive.morphs.is_empty() && primitive.influences.is_empty()
}

fn ends(primitive: &Primitive, edge: usize) -> [Vec3; 2] {
    [edge, next(edge)].map(|corner| primitive.positions[primitive.triangles.as_flattened()[corner] as usize])
}

/// Cuts each of `edges`, which are in order, at the ends of the others that lie on it. The new triangles come last in
/// each primitive, and this gives the triangle that each was cut from.
pub fn seal(primitives: &mut [Primitive], edges: &[Edge], budget: &Budget) -> Result<Vec<Vec<u32>>> {
    let mut points: Vec<Vec3> = edges
        .iter()
        .flat_map(|&(index, edge)| ends(&primitives[index], edge))
        .collect();
    points.retain(|point| point.is_finite());
    points.sort_unstable_by_key(|&point| position_key(point));
    points.dedup();
    let tolerance = TOLERANCE
        * points
            .iter()
            .fold(0.0, |largest, point| point.abs().max_element().max(largest));
    arrange(&mut points, 0);

    let mut steps = STEPS_AN_EDGE * edges.len().max(10_000);
    let mut parents = vec![Vec::new(); primitives.len()];
    for of_triangle in edges.chunk_by(|a, b| (a.0, a.1 / 3) == (b.0, b.1 / 3)) {
        let (index, first_edge) = of_triangle[0];
        let primitive = &mut primitives[index];
        let mut cuts: [Vec<(f32, Vec3)>; 3] = Default::default();
        for &(_, edge) in of_triangle {
            let segment = Segment {
                ends: ends(primitive, edge),
                tolerance,
            };
            segment.search(&points, 0, &mut steps, &mut cuts[edge % 3]);
        }
        budget.spend::<[u32; 32]>(cuts.iter().map(Vec::len).sum())?;
        let added = cut(primitive, first_edge / 3, cuts);
        parents[index].extend(std::iter::repeat_n(first_edge as u32 / 3, added));
    }
    Ok(parents)
}

/// Orders `points` as a k-d tree: the middle one divides the rest along `axis`.
fn arrange(points: &mut [Vec3], axis: usize) {
    if points.len() > 1 {
        let (low, _, high) = points.select_nth_unstable_by(points.len() / 2, |a, b| a[axis].total_cmp(&b[axis]));
        arrange(low, (axis + 1) % 3);
        arrange(high, (axis + 1) % 3);
    }
}

struct Segment {
    ends: [Vec3; 2],
    tolerance: f32,
}

impl Segment {
    /// How far along it `point` lies, if that is on it and clear of its ends.
    fn share_at(&self, point: Vec3) -> Option<f32> {
        let [from, to] = self.ends;
        let share = (point - from).dot(to - from) / from.distance_squared(to);
        let is_clear = point.distance(from).min(point.distance(to)) > 4.0 * self.tolerance;
        (is_clear && (0.0..1.0).contains(&share) && from.lerp(to, share).distance(point) <= self.tolerance)
            .then_some(share)
    }

    fn search(&self, points: &[Vec3], axis: usize, steps: &mut usize, found: &mut Vec<(f32, Vec3)>) {
        let middle = points.len() / 2;
        let Some(&point) = points.get(middle).filter(|_| *steps > 0) else {
            return;
        };
        *steps -= 1;
        found.extend(self.share_at(point).map(|share| (share, point)));
        let [from, to] = self.ends.map(|end| end[axis]);
        if from.min(to) - self.tolerance <= point[axis] {
            self.search(&points[..middle], (axis + 1) % 3, steps, found);
        }
        if from.max(to) + self.tolerance >= point[axis] {
            self.search(&points[middle + 1..], (axis + 1) % 3, steps, found);
        }
    }
}

/// Replaces a triangle by ones that have a corner at each of the `cuts` of its edges, and gives how many more that is.
fn cut(primitive: &mut Primitive, triangle: usize, mut cuts: [Vec<(f32, Vec3)>; 3]) -> usize {
    if cuts.iter().all(Vec::is_empty) {
        return 0;
    }
    let corners = primitive.triangles[triangle];
    let on_edges: [Vec<u32>; 3] = std::array::from_fn(|edge| {
        cuts[edge].sort_by(|a, b| a.0.total_cmp(&b.0));
        let ends = [corners[edge], corners[(edge + 1) % 3]];
        cuts[edge]
            .iter()
            .map(|&(share, position)| add_vertex(primitive, ends, share, position))
            .collect()
    });
    let mut pieces = Vec::new();
    let mut waiting = vec![(corners, on_edges.each_ref().map(Vec::as_slice))];
    while let Some((mut corners, mut on_edges)) = waiting.pop() {
        let Some(edge) = on_edges.iter().position(|on_edge| !on_edge.is_empty()) else {
            pieces.push(corners);
            continue;
        };
        corners.rotate_left(edge);
        on_edges.rotate_left(edge);
        let (before, rest) = on_edges[0].split_at(on_edges[0].len() / 2);
        waiting.push(([corners[0], rest[0], corners[2]], [before, &[], on_edges[2]]));
        waiting.push(([rest[0], corners[1], corners[2]], [&rest[1..], on_edges[1], &[]]));
    }
    primitive.triangles[triangle] = pieces[0];
    primitive.triangles.extend(&pieces[1..]);
    pieces.len() - 1
}

/// Adds a vertex at `position`, with the values that are `share` of the way between two others.
fn add_vertex(primitive: &mut Primitive, ends: [u32; 2], share: f32, position: Vec3) -> u32 {
    fn push_between<T: Copy>(values: &mut Vec<T>, [from, to]: [u32; 2], mix: impl Fn(T, T) -> T) {
        if !values.is_empty() {
            values.push(mix(values[from as usize], values[to as usize]));
        }
    }
    let mix_bytes = |a: [u8; 4], b: [u8; 4]| {
        let [a, b] = [a, b].map(|color| Vec4::from(color.map(f32::from)));
        a.lerp(b, share).round().to_array().map(|channel| channel as u8)
    };
    primitive.positions.push(position);
    push_between(&mut primitive.normals, ends, |a, b| a.lerp(b, share).normalize_or(a));
    push_between(&mut primitive.tangents, ends, |a, b| a.lerp(b, share).with_w(a.w));
    push_between(&mut primitive.colors, ends, mix_bytes);
    for uvs in &mut primitive.uvs {
        push_between(uvs, ends, |a, b| a.lerp(b, share));
    }
    primitive.positions.len() as u32 - 1
}
