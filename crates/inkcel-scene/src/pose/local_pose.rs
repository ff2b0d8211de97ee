//! A pose in the making: each value as a clip sets it, before any is combined with another.

use glam::{DAffine3, DQuat, DVec4};

use crate::{
    Model,
    model::{Channel, MaterialValue, MorphBind, Target, Transform},
};

#[derive(Clone, Debug)]
pub struct LocalPose {
    /// Where each node is within its parent.
    pub locals: Vec<Transform>,
    /// The morph weights that are no longer the file's.
    pub morphs: Vec<MorphBind>,
    pub expressions: Vec<f32>,
    pub fields_of_view: Vec<(usize, f64)>,
    pub gaze: Option<DQuat>,
    /// Whether each node is itself hidden.
    pub hidden: Vec<bool>,
    pub material_values: Vec<(usize, MaterialValue, DVec4)>,
}

impl LocalPose {
    pub fn rest(model: &Model) -> Self {
        Self {
            locals: model.nodes.iter().map(|node| node.transform).collect(),
            morphs: Vec::new(),
            expressions: vec![0.0; model.expressions.len()],
            fields_of_view: Vec::new(),
            gaze: None,
            hidden: model.nodes.iter().map(|node| node.hidden).collect(),
            material_values: Vec::new(),
        }
    }

    pub fn play(&mut self, channels: &[Channel], time: f64) {
        for Channel { target, curve } in channels {
            match *target {
                Target::Translation(node) => self.locals[node].translation = curve.vector(time),
                Target::Rotation(node) => self.locals[node].rotation = curve.rotation(time),
                Target::Scale(node) => self.locals[node].scale = curve.vector(time),
                Target::Weight { node, morph } => self.morphs.push(MorphBind {
                    node,
                    morph,
                    weight: curve.scalar(time) as f32,
                }),
                Target::Visibility(node) => self.hidden[node] = curve.scalar(time) == 0.0,
                Target::Material(index, value) => self.material_values.push((index, value, curve.numbers(time))),
                Target::FieldOfView(node) => self.fields_of_view.push((node, curve.scalar(time))),
                Target::Expression(index) => self.expressions[index] = curve.scalar(time) as f32,
                Target::Gaze => self.gaze = Some(curve.rotation(time)),
            }
        }
    }

    /// The matrix from the space of `node` to the model's.
    pub fn matrix(&self, model: &Model, node: usize) -> DAffine3 {
        model
            .lineage(node)
            .fold(DAffine3::IDENTITY, |below, node| self.locals[node].matrix() * below)
    }

    /// The turn of `node` in the model's space.
    pub fn rotation(&self, model: &Model, node: usize) -> DQuat {
        model
            .lineage(node)
            .fold(DQuat::IDENTITY, |below, node| self.locals[node].rotation * below)
    }

    /// The turn, in the model's space, of what `node` hangs on.
    pub fn parent_rotation(&self, model: &Model, node: usize) -> DQuat {
        model.nodes[node]
            .parent
            .map_or(DQuat::IDENTITY, |parent| self.rotation(model, parent))
    }

    /// The matrix to the model's space from that of what `node` hangs on.
    pub fn parent_matrix(&self, model: &Model, node: usize) -> DAffine3 {
        model.nodes[node]
            .parent
            .map_or(DAffine3::IDENTITY, |parent| self.matrix(model, parent))
    }

    /// Turns `node` further, by a turn in the model's space.
    pub fn rotate(&mut self, model: &Model, node: usize, rotation: DQuat) {
        let parent = self.parent_rotation(model, node);
        self.locals[node].rotation = (parent.inverse() * rotation * parent * self.locals[node].rotation).normalize();
    }
}
