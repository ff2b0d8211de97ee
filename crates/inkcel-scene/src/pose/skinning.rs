//! Morphs and skins vertices.

use glam::{Affine3A, DAffine3, DVec3, Mat3A, Quat, Vec2, Vec3, Vec3A};

use super::{Pose, morphing::Morphed};
use crate::{
    Model,
    framing::Bounds,
    model::{Influence, Primitive},
};

/// A primitive's vertices, morphed and ready to skin.
pub struct Deformed<'a> {
    /// The matrix from the space of [`Self::vertex`] to the world.
    pub matrix: DAffine3,
    morphed: Morphed<'a>,
    rest_normals: &'a [Vec3],
    influences: &'a [Influence],
    joints: Vec<Affine3A>,
}

impl Pose {
    /// Whether `node` changes the shape of `primitive`, and does not just place it.
    pub fn deforms(model: &Model, node: usize, primitive: &Primitive) -> bool {
        !primitive.morphs.is_empty() || (model.nodes[node].skin.is_some() && !primitive.influences.is_empty())
    }

    /// The vertices of `primitive` as `node` shows them.
    pub fn deform<'a>(&self, model: &Model, node: usize, primitive: &'a Primitive) -> Deformed<'a> {
        let morphed = Morphed::new(primitive, &self.weights[node]);
        let rest_normals = &primitive.normals;
        let skin = model.nodes[node].skin.map(|skin| &model.skins[skin]);
        let Some(skin) = skin.filter(|skin| !skin.joints.is_empty() && !primitive.influences.is_empty()) else {
            return Deformed {
                matrix: self.world[node],
                morphed,
                rest_normals,
                influences: &[],
                joints: Vec::new(),
            };
        };
        // Skinning about the first joint keeps single precision enough far from the origin. Its scale is taken out
        // too, so that object-space outlines keep their units and a mirrored skeleton is seen to be mirrored.
        let first = self.world[skin.joints[0]] * skin.inverse_binds[0];
        let scale = first.matrix3.determinant().cbrt();
        let scale = DVec3::splat(if scale.is_normal() { scale } else { 1.0 });
        let matrix = DAffine3::from_translation(first.translation) * DAffine3::from_scale(scale);
        let from_world = matrix.inverse();
        let joints = skin.joints.iter().zip(&skin.inverse_binds);
        let joints = joints
            .map(|(&joint, bind)| (from_world * self.world[joint] * *bind).as_affine3a())
            .collect();
        Deformed {
            matrix,
            morphed,
            rest_normals,
            influences: &primitive.influences,
            joints,
        }
    }

    /// Every vertex that is shown: the node that pulls on it most, and its place in the world.
    pub fn vertices(&self, model: &Model) -> impl Iterator<Item = (usize, DVec3)> {
        let shown = model
            .nodes
            .iter()
            .enumerate()
            .filter_map(|(index, node)| Some((index, &model.meshes[node.mesh?])));
        let shown = shown.filter(|&(node, _)| !self.hidden[node]);
        let pieces = shown.flat_map(|(node, mesh)| mesh.primitives.iter().map(move |primitive| (node, primitive)));
        pieces.flat_map(move |(node, primitive)| {
            let deformed = self.deform(model, node, primitive);
            let joints = model.nodes[node].skin.map_or(&[][..], |skin| &model.skins[skin].joints);
            (0..primitive.positions.len()).map(move |vertex| {
                let joint = primitive
                    .influences
                    .get(vertex)
                    .and_then(|influence| joints.get(influence.strongest()));
                (
                    *joint.unwrap_or(&node),
                    deformed.matrix.transform_point3(deformed.vertex(vertex).0.into()),
                )
            })
        })
    }

    /// The box that holds every vertex.
    pub fn bounds(&self, model: &Model) -> Bounds {
        self.vertices(model).map(|(_, position)| position).collect()
    }
}

impl Deformed<'_> {
    /// A vertex's position, its unit normal, and the matrix that turns its other directions.
    pub fn vertex(&self, index: usize) -> (Vec3, Vec3, Mat3A) {
        let position = self.morphed.positions[index];
        let normal = self.morphed.normals[index];
        let skin = self
            .influences
            .get(index)
            .map_or(Affine3A::IDENTITY, |influence| self.blended_joint(influence));
        let mut rotation = skin.matrix3;
        if normal != self.rest_normals[index] {
            rotation *= Mat3A::from_quat(Quat::from_rotation_arc(
                self.rest_normals[index],
                normal.normalize_or(Vec3::Y),
            ));
        }
        (
            skin.transform_point3(position),
            (skin.matrix3 * normal).normalize_or(Vec3::Y),
            rotation,
        )
    }

    /// A vertex's first texture coordinate, if the primitive has any.
    pub fn uv(&self, index: usize) -> Option<Vec2> {
        self.morphed.uvs.get(index).copied()
    }

    fn blended_joint(&self, influence: &Influence) -> Affine3A {
        let mut blended = Affine3A {
            matrix3: Mat3A::ZERO,
            translation: Vec3A::ZERO,
        };
        for (joint, weight) in influence
            .pulls()
            .filter_map(|(joint, weight)| Some((self.joints.get(joint)?, weight)))
        {
            blended.matrix3 += joint.matrix3 * weight;
            blended.translation += joint.translation * weight;
        }
        blended
    }
}
