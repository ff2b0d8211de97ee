//! Finds faces that lie on others, such as a sign on a wall. Rounding would decide which shows, so each is given a
//! layer, by which the rasteriser lifts it.

use glam::{DAffine3, DVec2, DVec3};
use inkcel_scene::model::Primitive;

/// The faces of one primitive that are looked at, and those of a whole scene: the largest.
const MOST_IN_PRIMITIVE: usize = 4096;
const MOST_IN_SCENE: usize = 32_768;
/// A higher pile would begin to show through what lies before it.
const TOP_LAYER: u8 = 15;
/// Faces are coplanar within this share of their distance from the origin, which is what single precision leaves.
const TOLERANCE: f64 = 1e-6;
/// The pairs that may be tested, for each face.
const TESTS_A_FACE: usize = 128;

/// A triangle, and what it belongs to. Later owners lie on earlier ones.
#[derive(Clone, Copy)]
pub struct Face {
    corners: [DVec3; 3],
    normal: DVec3,
    area: f64,
    owner: u32,
}

impl Face {
    /// Triangle `index` of `primitive`, as `matrix` places it.
    pub fn new(primitive: &Primitive, index: u32, matrix: &DAffine3, owner: u32) -> Self {
        let place = |vertex: u32| matrix.transform_point3(primitive.positions[vertex as usize].into());
        let corners = primitive.triangles[index as usize].map(place);
        let across = (corners[1] - corners[0]).cross(corners[2] - corners[0]) * matrix.matrix3.determinant().signum();
        Self {
            corners,
            normal: across.normalize_or_zero(),
            area: across.length(),
            owner,
        }
    }

    fn reach(&self) -> f64 {
        self.corners
            .iter()
            .map(|corner| corner.abs().max_element())
            .fold(0.0, f64::max)
    }

    /// Whether the two lie in one plane, and share more than an edge.
    fn lies_on(&self, other: &Self) -> bool {
        let (large, small) = if self.area >= other.area {
            (self, other)
        } else {
            (other, self)
        };
        let tolerance = TOLERANCE * large.reach();
        let in_plane = small
            .corners
            .iter()
            .all(|corner| large.normal.dot(*corner - large.corners[0]).abs() <= tolerance);
        in_plane
            && !large.has_edge_that_parts(small, 8.0 * tolerance)
            && !small.has_edge_that_parts(large, 8.0 * tolerance)
    }

    fn has_edge_that_parts(&self, other: &Self, margin: f64) -> bool {
        (0..3).any(|first| {
            let [start, end, opposite] = [0, 1, 2].map(|step| self.corners[(first + step) % 3]);
            let inward = (opposite - start).reject_from(end - start).normalize_or_zero();
            other.corners.iter().all(|corner| inward.dot(*corner - start) <= margin)
        })
    }
}

/// The triangles of `primitive` that are worth looking at, in their order.
pub fn largest_faces(primitive: &Primitive) -> Vec<u32> {
    let count = primitive.triangles.len();
    if count <= MOST_IN_PRIMITIVE {
        return (0..count as u32).collect();
    }
    let area = |index: usize| {
        let [a, b, c] = primitive.triangles[index].map(|vertex| primitive.positions[vertex as usize]);
        (b - a).cross(c - a).length_squared()
    };
    // A sample shows how large a face must be.
    let step = count / MOST_IN_PRIMITIVE + 1;
    let mut sample: Vec<f32> = (0..count).step_by(step).map(area).collect();
    let rank = sample.len() / step;
    let least = *sample.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1;
    (0..count)
        .filter(|&index| area(index) >= least)
        .take(2 * MOST_IN_PRIMITIVE)
        .map(|index| index as u32)
        .collect()
}

/// The cells of a grid of directions that `normal` is in, or within rounding of.
fn cells(normal: DVec3) -> impl Iterator<Item = u64> {
    const CELLS: f64 = 64.0;
    const NEAR: f64 = 0.03;
    let [low, high] = [-NEAR, NEAR].map(|side| (normal * CELLS + (CELLS + 0.5 + side)).as_u64vec3());
    let rows = (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |y| x << 16 | y << 8));
    rows.flat_map(move |row| (low.z..=high.z).map(move |z| row | z))
}

/// The owners of each two faces of `plane` that overlap, the earlier first.
fn add_overlaps(plane: &[&Face], tests: &mut usize, pairs: &mut Vec<(u32, u32)>) {
    let (across, down) = plane[0].normal.any_orthonormal_pair();
    let flat_box = |face: &Face| {
        let [a, b, c] = face
            .corners
            .map(|corner| DVec2::new(corner.dot(across), corner.dot(down)));
        // Shrunk a little, so that mere neighbours seldom touch.
        let margin = 4.0 * TOLERANCE * face.reach();
        (a.min(b).min(c) + margin, a.max(b).max(c) - margin)
    };
    let mut boxed: Vec<_> = plane.iter().map(|&face| (flat_box(face), face)).collect();
    boxed.sort_unstable_by(|a, b| a.0.0.x.total_cmp(&b.0.0.x));
    for (index, ((low, high), face)) in boxed.iter().enumerate() {
        for ((other_low, other_high), other) in boxed[index + 1..].iter().take_while(|((low, _), _)| low.x < high.x) {
            let Some(left) = tests.checked_sub(1) else { return };
            *tests = left;
            if face.owner != other.owner && other_low.y < high.y && low.y < other_high.y && face.lies_on(other) {
                pairs.push((face.owner.min(other.owner), face.owner.max(other.owner)));
            }
        }
    }
}

/// The layer of each of `owners` owners: one more than that of any earlier one that it lies on.
pub fn layers(mut faces: Vec<Face>, owners: usize) -> Vec<u8> {
    faces.retain(|face| face.normal != DVec3::ZERO);
    if faces.len() > MOST_IN_SCENE {
        faces.select_nth_unstable_by(MOST_IN_SCENE, |a, b| b.area.total_cmp(&a.area));
        faces.truncate(MOST_IN_SCENE);
    }
    // A small face's normal is only roughly right, and so is its distance from the origin.
    let slack = 1e-3 * faces.iter().map(Face::reach).fold(0.0, f64::max);
    let keys = faces
        .iter()
        .flat_map(|face| cells(face.normal).map(move |cell| (cell, face.normal.dot(face.corners[0]), face)));
    let mut sorted: Vec<(u64, f64, &Face)> = keys.collect();
    sorted.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut tests = TESTS_A_FACE * faces.len();
    let mut pairs = Vec::new();
    for plane in sorted.chunk_by(|a, b| a.0 == b.0 && b.1 - a.1 <= slack) {
        if plane.iter().any(|(.., face)| face.owner != plane[0].2.owner) {
            add_overlaps(
                &Vec::from_iter(plane.iter().map(|(.., face)| *face)),
                &mut tests,
                &mut pairs,
            );
        }
    }
    pairs.sort_unstable();
    let mut layers = vec![0; owners];
    for (under, over) in pairs {
        layers[over as usize] = TOP_LAYER.min(layers[under as usize] + 1).max(layers[over as usize]);
    }
    layers
}

/// The triangles of `primitive`, layer by layer. Most primitives have one layer.
pub fn split(primitive: &Primitive, largest: &[u32]) -> Vec<Vec<u32>> {
    let faces = largest
        .iter()
        .zip(0..)
        .map(|(&index, owner)| Face::new(primitive, index, &DAffine3::IDENTITY, owner));
    let layers = layers(faces.collect(), largest.len());
    let mut groups = vec![Vec::new(); usize::from(layers.iter().copied().max().unwrap_or(0)) + 1];
    let mut lifted = largest.iter().zip(layers).filter(|(_, layer)| *layer > 0).peekable();
    for index in 0..primitive.triangles.len() as u32 {
        let layer = lifted
            .next_if(|(lifted, _)| **lifted == index)
            .map_or(0, |(_, layer)| layer);
        groups[usize::from(layer)].push(index);
    }
    groups
}
