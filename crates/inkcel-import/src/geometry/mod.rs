//! Work on triangles and vertices that several formats share.

mod corners;
mod junctions;
mod normals;
mod polygon;
mod tangents;
mod topology;
mod vertices;
mod winding;
mod wire;

pub use corners::Corners;
use glam::{Affine2, DVec3, Vec2, Vec3};
use inkcel_scene::framing::Bounds;
pub use junctions::seal_flat_faces;
pub use normals::{ensure_normals, mend};
pub use polygon::{Triangulator, fan, strip};
pub use tangents::ensure_tangents;
#[cfg(feature = "fbx")]
pub use vertices::spend_on_copies;
pub use vertices::{copy, partition, split};
pub use wire::{beads, cloud, tubes};

/// Positions in single precision, and the origin that they are now measured from. That is zero unless they lie so far
/// out that they would lose their shape.
pub fn recentre(positions: &[DVec3]) -> (DVec3, Vec<Vec3>) {
    const FAR: f64 = 16.0;
    let bounds: Bounds = positions
        .iter()
        .copied()
        .filter(|position| position.is_finite())
        .collect();
    let origin = if bounds.center().length() > FAR * bounds.radius() {
        bounds.center()
    } else {
        DVec3::ZERO
    };
    (
        origin,
        positions.iter().map(|position| (position - origin).as_vec3()).collect(),
    )
}

/// The unit vector along `vector`. In single precision the square of a tiny or a huge one would be lost.
fn direction(vector: Vec3) -> Option<Vec3> {
    vector.as_dvec3().try_normalize().map(|unit| unit.as_vec3())
}

/// The bits of a position, the same for 0 and -0.
pub fn position_key(position: Vec3) -> [u32; 3] {
    (position + Vec3::ZERO).to_array().map(f32::to_bits)
}

/// Values sorted into numbered lists, in linear time and two allocations.
struct Buckets<T> {
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy + Default> Buckets<T> {
    fn new(count: usize, entries: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        entries.clone().for_each(|(bucket, _)| starts[bucket as usize + 2] += 1);
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        let mut values = vec![T::default(); starts[count + 1] as usize];
        entries.for_each(|(bucket, value)| {
            let next = &mut starts[bucket as usize + 1];
            values[*next as usize] = value;
            *next += 1;
        });
        Self { starts, values }
    }

    fn get(&mut self, bucket: usize) -> &mut [T] {
        &mut self.values[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }
}

/// A transform of texture coordinates that have v = 0 at the bottom, for those that have it at the top.
pub fn flip_v(transform: Affine2) -> Affine2 {
    let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
    flip * transform * flip
}
