//! Where a model's nodes and vertices are at a moment.
//!
//! A pose is made in steps: the clip, the gaze, constraints, spring bones, then expressions.

mod arms;
mod body;
mod clip_name;
mod constraint;
mod expression;
mod gaze;
mod local_pose;
mod material;
mod morphing;
mod player;
mod retarget;
mod skinning;
mod spring;
mod travel;

pub use body::BodyPart;
pub use clip_name::ClipName;
use glam::{DAffine3, DMat3, DQuat, DVec3, DVec4};
pub use player::Player;
pub use skinning::Deformed;

use crate::{
    Model,
    framing::{Bounds, Shot},
    model::{MaterialValue, NodeCamera, Transform},
};

/// A model at a moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    /// For each node, the matrix from its space to the world.
    pub world: Vec<DAffine3>,
    /// For each node, the weights of its mesh's morph targets.
    pub weights: Vec<Vec<f32>>,
    /// The weight in force of each expression. Its morph targets are already in `weights`.
    pub expressions: Vec<f32>,
    /// The nodes whose camera a clip has zoomed, each with its [opening](Lens::field_of_view).
    pub fields_of_view: Vec<(usize, f64)>,
    /// For each node, whether it or anything that it hangs on is hidden.
    pub hidden: Vec<bool>,
    /// The values of materials that a clip has set, each with its material.
    pub material_values: Vec<(usize, MaterialValue, DVec4)>,
}

impl Pose {
    /// The model as its file has it.
    pub fn rest(model: &Model) -> Self {
        Self {
            world: model.rest_matrices(),
            weights: model.nodes.iter().map(|node| node.weights.clone()).collect(),
            expressions: Vec::new(),
            fields_of_view: Vec::new(),
            hidden: inherit(model, model.nodes.iter().map(|node| node.hidden).collect()),
            material_values: Vec::new(),
        }
    }

    /// The view through the camera that `node` carries, if it has one. `bounds` holds all that is drawn.
    pub fn shot(&self, model: &Model, node: usize, bounds: Bounds) -> Option<Shot> {
        let NodeCamera {
            orthographic,
            field_of_view,
            near,
            far,
        } = model.nodes[node].camera?;
        let field_of_view = self
            .fields_of_view
            .iter()
            .rfind(|(zoomed, _)| *zoomed == node)
            .map_or(field_of_view, |&(_, field_of_view)| field_of_view);
        let matrix = self.world[node];
        let back = matrix.z_axis.normalize_or(DVec3::Z);
        let right = matrix.y_axis.cross(back).normalize_or(back.any_orthonormal_vector());
        let radius = bounds.radius().max(1e-30);
        let offset = matrix.translation - bounds.center();
        let distance = offset.dot(back).max(radius * 0.1);
        let slope = if orthographic {
            field_of_view / distance
        } else {
            (field_of_view.min(3.0) / 2.0).tan()
        };
        let near = if near > 0.0 { near } else { distance.min(radius) * 0.01 };
        Some(Shot {
            target: matrix.translation - back * distance,
            rotation: DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)).normalize(),
            distance,
            slope: slope.max(1e-9),
            orthographic,
            near,
            far: far
                .filter(|&far| far > near)
                .unwrap_or(near + offset.length() + 8.0 * radius),
        })
    }
}

/// Where each node of `model` is within its parent when it stands with its arms in a T.
pub fn t_pose(model: &Model) -> Vec<Transform> {
    arms::t_pose(model).locals
}

/// `flags`, one for each node, with each also set wherever that of an ancestor is.
fn inherit(model: &Model, mut flags: Vec<bool>) -> Vec<bool> {
    for (index, node) in model.nodes.iter().enumerate() {
        flags[index] |= node.parent.is_some_and(|parent| flags[parent]);
    }
    flags
}

/// The shortest turn from one direction to another, or none where either has no length.
fn arc(from: DVec3, to: DVec3) -> DQuat {
    from.try_normalize()
        .zip(to.try_normalize())
        .map_or(DQuat::IDENTITY, |(from, to)| DQuat::from_rotation_arc(from, to))
}

/// The inverse of `matrix`. One that flattens everything has none, and any other will do to place what it hides.
fn inverse(matrix: DAffine3) -> DAffine3 {
    if matrix.matrix3.determinant().is_normal() {
        matrix.inverse()
    } else {
        DAffine3::IDENTITY
    }
}
