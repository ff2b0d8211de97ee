//! A model, whatever file it came from: right-handed, Y up, facing +Z, with counter-clockwise front faces.

mod avatar;
mod clip;
mod humanoid;
mod material;
mod mesh;

pub use avatar::*;
pub use clip::*;
use glam::{DAffine3, DQuat, DVec3};
pub use humanoid::*;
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
    /// The turn that stood it upright, where its format leaves that to custom. A placement's `up` replaces it.
    pub upright: DQuat,
    /// Its animations.
    pub clips: Vec<Clip>,
    /// Which node is which bone, if it is shaped like a person.
    pub humanoid: Humanoid,
    /// Whether its file promises that it rests in a T, as VRM does. Its clips then suit any humanoid.
    pub t_posed: bool,
    /// The faces that it can make.
    pub expressions: Vec<Expression>,
    /// How its eyes follow a gaze.
    pub eyes: Option<Eyes>,
    /// Nodes that follow others, each listed after those that it depends on.
    pub constraints: Vec<Constraint>,
    /// Its swinging hair and clothes.
    pub springs: Springs,
    /// What a VRM file says of it that changes no picture.
    pub profile: Option<Profile>,
    /// What its file says of its origin and its licence, as labels with their text.
    pub credits: Vec<(&'static str, String)>,
}

impl Model {
    /// The names that `hide` knows `node` by: its own, then its mesh's. Either may be empty.
    pub fn names_of<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a str> {
        std::iter::once(node.name.as_str()).chain(node.mesh.map(|mesh| self.meshes[mesh].name.as_str()))
    }

    /// For each node at rest, the matrix from its space to the model's.
    pub fn rest_matrices(&self) -> Vec<DAffine3> {
        self.matrices(DAffine3::IDENTITY, self.nodes.iter().map(|node| &node.transform))
    }

    /// For each node, the matrix from its space to that of `root`, given each one's place within its parent.
    pub fn matrices<'a>(&self, root: DAffine3, locals: impl IntoIterator<Item = &'a Transform>) -> Vec<DAffine3> {
        let mut world: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for (node, local) in self.nodes.iter().zip(locals) {
            world.push(node.parent.map_or(root, |parent| world[parent]) * local.matrix());
        }
        world
    }

    /// For each node, whether it is `root` or hangs on it.
    pub fn subtree(&self, root: usize) -> Vec<bool> {
        let mut within = Vec::with_capacity(self.nodes.len());
        for (index, node) in self.nodes.iter().enumerate() {
            within.push(index == root || node.parent.is_some_and(|parent| within[parent]));
        }
        within
    }

    /// The node and then its ancestors, nearest first.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }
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
    /// Whether it waits for a clip to show it. All that hangs on it is hidden too.
    pub hidden: bool,
    /// The mesh that it shows.
    pub mesh: Option<usize>,
    /// The skeleton that bends the mesh. The joints then place the mesh, and the node itself does not.
    pub skin: Option<usize>,
    /// The weight of each of the mesh's morph targets. Missing ones are 0.
    pub weights: Vec<f32>,
    /// The light that it carries, shining along its -Z.
    pub lamp: Option<Lamp>,
    /// The camera that it carries, looking along its -Z with its Y up.
    pub camera: Option<NodeCamera>,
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
        Self {
            translation: DVec3::ZERO,
            rotation: DQuat::IDENTITY,
            scale: DVec3::ONE,
        }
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

/// A camera that is part of a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeCamera {
    /// Whether it draws without perspective.
    pub orthographic: bool,
    /// Its vertical field of view in radians or, without perspective, half the height that it sees.
    pub field_of_view: f64,
    /// The distance at which it starts to see, or 0 where that is left open.
    pub near: f64,
    /// The distance at which it stops seeing, if it ever does.
    pub far: Option<f64>,
}
