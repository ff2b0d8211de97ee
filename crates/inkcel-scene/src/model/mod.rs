//! A model, whatever file it came from: right-handed, Y up, facing +Z, with counter-clockwise front faces.

mod material;
mod mesh;

use glam::{DAffine3, DQuat, DVec3};
pub use material::*;
pub use mesh::*;

use crate::{Color, LightKind};

/// A tree of nodes and what hangs on them. Every index in it is in range, and every number is finite.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The nodes to draw. A parent comes before its children.
    pub nodes: Vec<Node>,
    /// The meshes that nodes show.
    pub meshes: Vec<Mesh>,
    /// The materials of the meshes.
    pub materials: Vec<Material>,
    /// The skeletons that bend meshes.
    pub skins: Vec<Skin>,
}

/// A place in the tree.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Its name, which may be empty.
    pub name: String,
    /// The node that it moves with.
    pub parent: Option<usize>,
    /// Where it is within its parent.
    pub transform: Transform,
    /// The mesh that it shows.
    pub mesh: Option<usize>,
    /// The skeleton that bends the mesh. The joints then place the mesh, and the node itself does not.
    pub skin: Option<usize>,
    /// The weight of each of the mesh's morph targets. Missing ones are 0.
    pub weights: Vec<f32>,
    /// The light that it carries, shining along its -Z.
    pub lamp: Option<Lamp>,
}

/// Scaling, then rotation, then translation. Doubles keep a model far from the origin steady.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// The movement.
    pub translation: DVec3,
    /// The turn, of unit length.
    pub rotation: DQuat,
    /// The size along each axis.
    pub scale: DVec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE }
    }
}

impl Transform {
    /// The transform as a matrix.
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// A skeleton.
#[derive(Clone, Debug, Default)]
pub struct Skin {
    /// The node of each joint.
    pub joints: Vec<usize>,
    /// For each joint, the matrix from the mesh's space to the joint's, as they were when bound.
    pub inverse_binds: Vec<DAffine3>,
}

/// A light that is part of a model.
#[derive(Clone, Debug)]
pub struct Lamp {
    /// Its shape.
    pub kind: LightKind,
    /// Its colour.
    pub color: Color,
    /// Lux for a directional light, otherwise candela.
    pub intensity: f64,
    /// The distance at which it ends.
    pub range: Option<f64>,
    /// For a spot light, the degrees from its axis at which it starts to fade, and at which it ends.
    pub cone: [f64; 2],
}
