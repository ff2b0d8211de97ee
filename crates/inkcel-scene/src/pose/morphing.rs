//! Blends morph targets into a primitive's vertices.

use std::{borrow::Cow, ops::AddAssign};

use foldhash::HashMap;
use glam::{Quat, Vec2, Vec3};

use crate::model::{Morph, Primitive};

/// The values of a primitive's vertices. Those that no morph changes are the primitive's own.
pub struct Morphed<'a> {
    pub positions: Cow<'a, [Vec3]>,
    /// Not of unit length.
    pub normals: Cow<'a, [Vec3]>,
    pub uvs: Cow<'a, [Vec2]>,
}

impl<'a> Morphed<'a> {
    pub fn new(primitive: &'a Primitive, weights: &[f32]) -> Self {
        let mut morphed = Self {
            positions: Cow::Borrowed(&primitive.positions),
            normals: Cow::Borrowed(&primitive.normals),
            uvs: Cow::Borrowed(&primitive.uvs[0]),
        };
        let active = primitive
            .morphs
            .iter()
            .zip(weights.iter().copied())
            .filter(|(_, weight)| *weight != 0.0);
        let (bare, with_normals): (Vec<_>, Vec<_>) = active.partition(|(morph, _)| morph.normals.is_empty());
        for (morph, weight) in bare {
            morphed.blend(morph, weight);
        }
        if let Cow::Owned(positions) = &morphed.positions {
            turn_with_faces(primitive, positions, morphed.normals.to_mut());
        }
        for (morph, weight) in with_normals {
            morphed.blend(morph, weight);
        }
        morphed
    }

    fn blend(&mut self, morph: &Morph, weight: f32) {
        add(
            &mut self.positions,
            &morph.vertices,
            morph.positions.iter().map(|change| change * weight),
        );
        add(
            &mut self.normals,
            &morph.vertices,
            morph.normals.iter().map(|change| change * weight),
        );
        add(
            &mut self.uvs,
            &morph.vertices,
            morph.uvs.iter().map(|change| change * weight),
        );
    }
}

fn add<T: Copy + AddAssign>(values: &mut Cow<[T]>, vertices: &[u32], changes: impl ExactSizeIterator<Item = T>) {
    if changes.len() == 0 || values.is_empty() {
        return;
    }
    let values = values.to_mut();
    for (&vertex, change) in vertices.iter().zip(changes) {
        values[vertex as usize] += change;
    }
}

/// Turns each normal as the faces around its vertex have turned. The author's own normals keep their lean that way.
fn turn_with_faces(primitive: &Primitive, positions: &[Vec3], normals: &mut [Vec3]) {
    let moves = |&vertex: &u32| positions[vertex as usize] != primitive.positions[vertex as usize];
    let area = |positions: &[Vec3], triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
        (b - a).cross(c - a)
    };
    // The two sides of a seam have one place and one normal, and must turn as one.
    let key = |vertex: u32| {
        [&primitive.positions, &primitive.normals].map(|values| values[vertex as usize].to_array().map(f32::to_bits))
    };
    let mut fan_numbers = HashMap::default();
    let mut fans = vec![None; positions.len()];
    for &vertex in primitive
        .triangles
        .iter()
        .filter(|triangle| triangle.iter().any(moves))
        .flatten()
    {
        let next = fan_numbers.len();
        fans[vertex as usize].get_or_insert_with(|| *fan_numbers.entry(key(vertex)).or_insert(next));
    }

    let mut areas = vec![[Vec3::ZERO; 2]; fan_numbers.len()];
    for triangle in &primitive.triangles {
        for fan in triangle.iter().filter_map(|&vertex| fans[vertex as usize]) {
            areas[fan][0] += area(&primitive.positions, triangle);
            areas[fan][1] += area(positions, triangle);
        }
    }
    for (normal, fan) in normals.iter_mut().zip(fans) {
        *normal = fan.map_or(Quat::IDENTITY, |fan| turn_between(areas[fan])) * *normal;
    }
}

/// The turn from one area vector to another. Faces that a morph folds away to nothing have no direction to follow.
fn turn_between([before, after]: [Vec3; 2]) -> Quat {
    const FOLDED_AWAY: f32 = 0.1;
    let Some((from, to)) = before.try_normalize().zip(after.try_normalize()) else {
        return Quat::IDENTITY;
    };
    let trust = (after.length() / before.length() / FOLDED_AWAY).min(1.0);
    Quat::IDENTITY.slerp(Quat::from_rotation_arc(from, to), trust)
}
