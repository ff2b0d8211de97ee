//! MikkTSpace tangents, which normal maps are baked against.

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use glam::{Vec2, Vec3, Vec4};
use inkcel_scene::model::Primitive;

use super::vertices::split;

/// Makes tangents for a normal map that follows `uv_set`, unless the file gave usable ones.
pub fn ensure_tangents(primitive: &mut Primitive, uv_set: usize) {
    if !primitive.tangents.is_empty() {
        for (tangent, &normal) in primitive.tangents.iter_mut().zip(&primitive.normals) {
            *tangent = unit(*tangent, normal);
        }
    } else if !primitive.uvs[uv_set].is_empty() {
        let tangents = vec![Vec4::ZERO; 3 * primitive.triangles.len()];
        let mut corners = Corners { primitive, uvs: &primitive.uvs[uv_set], tangents };
        if generate_tangents(&mut corners).is_ok() {
            let tangents = corners.tangents;
            primitive.tangents = split(primitive, Vec4::new(1.0, 0.0, 0.0, 1.0), |corner, _| tangents[corner]);
            ensure_tangents(primitive, uv_set);
        }
    }
}

fn unit(tangent: Vec4, normal: Vec3) -> Vec4 {
    let direction = tangent.truncate().try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector());
    direction.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 })
}

struct Corners<'a> {
    primitive: &'a Primitive,
    uvs: &'a [Vec2],
    tangents: Vec<Vec4>,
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
