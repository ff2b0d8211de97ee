//! MikkTSpace tangents, which normal maps are baked against.

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use foldhash::HashMap;
use glam::{Vec2, Vec3, Vec4};
use inkcel_scene::model::Primitive;

use super::{direction, position_key, vertices::split};
use crate::{error::Result, limits::Budget};

/// The most corners at one place, on a mean weighted by corners, for which MikkTSpace takes linear time.
const CROWDED: usize = 256;

/// Makes tangents for a normal map that follows `uv_set`, unless the file gave some.
pub fn ensure_tangents(primitive: &mut Primitive, uv_set: usize, budget: &Budget) -> Result<()> {
    if primitive.tangents.is_empty() && !primitive.uvs[uv_set].is_empty() {
        // MikkTSpace's own tables are several times the size of its result.
        budget.spend::<[Vec4; 12]>(primitive.triangles.len())?;
        let tangents = vec![Vec4::ZERO; 3 * primitive.triangles.len()];
        let mut corners = Corners {
            primitive,
            uvs: &primitive.uvs[uv_set],
            tangents,
        };
        if is_crowded(primitive) || generate_tangents(&mut corners).is_err() {
            corners.follow_faces();
        }
        let tangents = corners.tangents;
        primitive.tangents = split(primitive, Vec4::ZERO, budget, |corner, _| tangents[corner])?;
    }
    primitive
        .tangents
        .iter_mut()
        .zip(&primitive.normals)
        .for_each(|(tangent, &normal)| *tangent = unit(*tangent, normal));
    Ok(())
}

/// MikkTSpace compares every two faces that meet at a vertex.
fn is_crowded(primitive: &Primitive) -> bool {
    let corners = primitive.triangles.as_flattened();
    let mut meeting = HashMap::<_, usize>::default();
    corners.iter().for_each(|&vertex| {
        *meeting
            .entry(position_key(primitive.positions[vertex as usize]))
            .or_default() += 1
    });
    meeting.values().map(|count| count * count).sum::<usize>() > CROWDED * corners.len()
}

fn unit(tangent: Vec4, normal: Vec3) -> Vec4 {
    let along = direction(tangent.truncate()).unwrap_or_else(|| normal.any_orthonormal_vector());
    along.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 })
}

struct Corners<'a> {
    primitive: &'a Primitive,
    uvs: &'a [Vec2],
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    /// Gives each corner the direction in which u rises across its face.
    fn follow_faces(&mut self) {
        for (triangle, tangents) in self
            .primitive
            .triangles
            .iter()
            .zip(self.tangents.as_chunks_mut::<3>().0)
        {
            let [a, b, c] = triangle.map(|vertex| self.primitive.positions[vertex as usize]);
            let [p, q, r] = triangle.map(|vertex| self.uvs[vertex as usize]);
            let sign = (r - p).perp_dot(q - p).signum();
            *tangents = [(((c - a) * (q.y - p.y) - (b - a) * (r.y - p.y)) * sign)
                .normalize_or_zero()
                .extend(sign); 3];
        }
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.primitive.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.primitive.positions[self.primitive.triangles[face][corner] as usize].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.primitive.normals[self.primitive.triangles[face][corner] as usize].into()
    }

    /// MikkTSpace has v = 0 at the bottom, so that the bitangent points up the picture.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.uvs[self.primitive.triangles[face][corner] as usize];
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[3 * face + corner] = space.map_or(Vec4::ZERO, |space| space.tangent_encoded().into());
    }
}
