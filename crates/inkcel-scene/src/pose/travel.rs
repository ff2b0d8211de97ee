//! Keeps a travelling clip on the spot.

use glam::{DAffine3, DVec3};

use super::local_pose::LocalPose;
use crate::Model;

/// Moments at which a clip is looked at.
const SAMPLES: u32 = 16;
/// A node that ends nearer its start than this share of its farthest stray has come back, and does not travel.
const RETURNED: f64 = 0.1;

/// The node that carries a model across the ground, and the line that it goes along.
#[derive(Clone, Copy, Debug)]
pub struct Travel {
    node: usize,
    start: DVec3,
    heading: DVec3,
}

impl Travel {
    /// The travel in a clip, given its posture at any share of its length.
    pub fn find(model: &Model, posture_at: impl Fn(f64) -> LocalPose) -> Option<Self> {
        let postures: Vec<LocalPose> = (0..=SAMPLES)
            .map(|sample| posture_at(f64::from(sample) / f64::from(SAMPLES)))
            .collect();
        let first = postures.first()?;
        let last = postures.last()?;
        carriers(model).into_iter().find_map(|node| {
            let start = first.matrix(model, node).translation;
            let stray = |local_pose: &LocalPose| (local_pose.matrix(model, node).translation - start).with_y(0.0);
            let farthest = postures
                .iter()
                .map(|local_pose| stray(local_pose).length())
                .fold(0.0, f64::max);
            let slides = !first.locals[node]
                .translation
                .abs_diff_eq(last.locals[node].translation, 1e-5);
            (slides && stray(last).length() > RETURNED * farthest).then(|| Self {
                node,
                start,
                heading: stray(last).normalize(),
            })
        })
    }

    /// The movement that takes the model back to where it began. Its bob and its sway from side to side are kept.
    pub fn undo(&self, model: &Model, local_pose: &LocalPose) -> DAffine3 {
        let gone = local_pose.matrix(model, self.node).translation - self.start;
        DAffine3::from_translation(-gone.project_onto_normalized(self.heading))
    }
}

/// The nodes that carry most of what is drawn, from the root down. A limb or a thrown thing carries less.
fn carriers(model: &Model) -> Vec<usize> {
    if let Some(&hips) = model.humanoid.get("hips") {
        return model.lineage(hips).collect::<Vec<_>>().into_iter().rev().collect();
    }
    let mut loads = vec![0; model.nodes.len()];
    for (index, node) in model.nodes.iter().enumerate() {
        let joints = node.skin.map_or(&[][..], |skin| &model.skins[skin].joints);
        for primitive in node.mesh.iter().flat_map(|&mesh| &model.meshes[mesh].primitives) {
            let influences = if joints.is_empty() {
                &[][..]
            } else {
                &primitive.influences
            };
            influences
                .iter()
                .for_each(|influence| loads[*joints.get(influence.strongest()).unwrap_or(&index)] += 1);
            loads[index] += primitive.positions.len() - influences.len();
        }
    }
    let total: usize = loads.iter().sum();
    for (index, node) in model.nodes.iter().enumerate().rev() {
        node.parent.into_iter().for_each(|parent| loads[parent] += loads[index]);
    }
    (0..loads.len()).filter(|&node| 2 * loads[node] > total).collect()
}
