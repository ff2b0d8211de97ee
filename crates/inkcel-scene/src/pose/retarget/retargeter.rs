//! Moves one humanoid as another moves: each bone turns from the T-pose as its counterpart does.
//!
//! The turns are taken in the model's space, so the two may differ in their bones' axes, and either may have bones
//! that the other lacks.

use glam::{DAffine3, DQuat};

use crate::{
    Model,
    model::{Channel, Clip, Target},
    pose::{arms::t_pose, inverse, local_pose::LocalPose},
};

#[derive(Clone, Debug)]
pub struct Retargeter {
    /// Only the nodes of the rig.
    rig: Box<Model>,
    channels: Vec<Channel>,
    /// Parents first.
    bones: Vec<Bone>,
    hips: Option<Hips>,
}

#[derive(Clone, Copy, Debug)]
struct Bone {
    node: usize,
    source: usize,
    /// From the node's axes to the source's, in the T-pose.
    axes: DQuat,
}

#[derive(Clone, Copy, Debug)]
struct Hips {
    node: usize,
    source: usize,
    /// From the rig's space to that of the node's parent, with steps scaled to the length of the model's legs.
    matrix: DAffine3,
}

impl Retargeter {
    pub fn new(model: &Model, rig: &Model, clip: &Clip) -> Self {
        let own = t_pose(model);
        let other = t_pose(rig);
        let pair = |bone: &str| Some((*model.humanoid.get(bone)?, *rig.humanoid.get(bone)?));
        let bone = |(node, source)| Bone {
            node,
            source,
            axes: other.rotation(rig, source).inverse() * own.rotation(model, node),
        };
        let mut bones: Vec<Bone> = model.humanoid.keys().filter_map(|name| pair(name)).map(bone).collect();
        bones.sort_by_key(|bone| bone.node);

        let slides = |node: usize| {
            clip.channels
                .iter()
                .any(|channel| channel.target == Target::Translation(node))
        };
        let hips = pair("hips")
            .filter(|&(_, source)| rig.lineage(source).any(slides))
            .and_then(|(node, source)| {
                let stride = own.matrix(model, node).translation.y / other.matrix(rig, source).translation.y;
                let matrix = inverse(own.parent_matrix(model, node)) * DAffine3::from_scale(glam::DVec3::splat(stride));
                (1e-6..1e6).contains(&stride).then_some(Hips { node, source, matrix })
            });
        let moves_node = |channel: &&Channel| matches!(channel.target, Target::Translation(_) | Target::Rotation(_));
        let channels = clip.channels.iter().filter(moves_node).cloned().collect();
        Self {
            rig: Box::new(Model {
                nodes: rig.nodes.clone(),
                ..Model::default()
            }),
            channels,
            bones,
            hips,
        }
    }

    /// Poses the bones of `model` as the rig's are at `time`.
    pub fn pull(&self, model: &Model, local_pose: &mut LocalPose, time: f64) {
        let mut lead = LocalPose::rest(&self.rig);
        lead.play(&self.channels, time);
        for &Bone { node, source, axes } in &self.bones {
            let rotation = lead.rotation(&self.rig, source) * axes;
            local_pose.locals[node].rotation =
                (local_pose.parent_rotation(model, node).inverse() * rotation).normalize();
        }
        if let Some(Hips { node, source, matrix }) = self.hips {
            local_pose.locals[node].translation = matrix.transform_point3(lead.matrix(&self.rig, source).translation);
        }
    }
}
