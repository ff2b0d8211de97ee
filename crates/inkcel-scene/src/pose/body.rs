//! The parts of a person that a portrait shows.

use glam::DVec3;

use super::Pose;
use crate::{Model, framing::Bounds};

choice! {
    /// How much of a person is shown.
    BodyPart {
        /// The head, with the hair down to the neck.
        Head,
        /// From the chest up.
        Bust,
        /// All of it.
        Full,
    }
}

/// How far down from the neck to the hips a bust ends.
const BUST_DEPTH: f64 = 0.55;
/// The width of a bust, over the distance between the shoulder joints.
const BUST_WIDTH: f64 = 1.6;

impl Pose {
    /// The box in the world that holds `part`, or nothing where the model is not known to be a humanoid.
    ///
    /// Vertices are chosen in the rest pose, so the box follows the same ones wherever a clip takes them.
    pub fn body_bounds(&self, model: &Model, part: BodyPart) -> Option<Bounds> {
        if part == BodyPart::Full {
            return Some(self.bounds(model));
        }
        let rest = Self::rest(model);
        let at = |bone: &str| model.humanoid.get(bone).map(|&node| rest.world[node].translation);
        let (head, hips) = (*model.humanoid.get("head")?, at("hips")?);
        let (neck, on_head) = (at("neck").or(at("head"))?, model.subtree(head));
        let chest = neck.lerp(hips, BUST_DEPTH);
        let reach = BUST_WIDTH * at("leftUpperArm")?.distance(at("rightUpperArm")?) / 2.0;
        let within = |node: usize, place: DVec3| {
            let offset = place - chest;
            (on_head[node] && place.y >= neck.y)
                || (part == BodyPart::Bust && offset.y >= 0.0 && offset.x.abs().max(offset.z.abs()) <= reach)
        };
        let vertices = rest.vertices(model).zip(self.vertices(model));
        let bounds: Bounds =
            vertices.filter(|&((node, place), _)| within(node, place)).map(|(_, (_, posed))| posed).collect();
        // Where nothing is bound to the head, the skeleton gives its size.
        let around = |side: f64| self.world[head].translation + side * reach * self.scale_since(&rest, head);
        Some(if bounds.is_empty() { [around(-1.0), around(1.0)].into_iter().collect() } else { bounds })
    }

    fn scale_since(&self, earlier: &Self, node: usize) -> f64 {
        (self.world[node] * super::inverse(earlier.world[node])).x_axis.length()
    }
}
