//! The parts of a person that a portrait shows.

use glam::DVec3;

use super::Pose;
use crate::Model;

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
const BUST_DEPTH: f64 = 0.42;
/// The width of a bust, over the distance between the shoulder joints.
const BUST_WIDTH: f64 = 1.6;

impl Pose {
    /// The vertices of `part` in the world, or nothing where the model is not known to be a humanoid.
    ///
    /// They are chosen in the rest pose, so they are the same ones wherever a clip takes them.
    pub fn body_points(&self, model: &Model, part: BodyPart) -> Option<Vec<DVec3>> {
        if part == BodyPart::Full {
            return Some(self.vertices(model).map(|(_, position)| position).collect());
        }
        let rest = Self {
            hidden: self.hidden.clone(),
            ..Self::rest(model)
        };
        let at = |bone: &str| model.humanoid.get(bone).map(|&node| rest.world[node].translation);
        let head = *model.humanoid.get("head")?;
        // In some rigs the bone that carries the whole body lies between the knees.
        let hips = at("leftUpperLeg")
            .zip(at("rightUpperLeg"))
            .map(|(left, right)| left.midpoint(right))
            .or(at("hips"))?;
        let neck = at("neck").or(at("head"))?;
        let on_head = model.subtree(head);
        let chest = neck.lerp(hips, BUST_DEPTH);
        let reach = BUST_WIDTH * at("leftUpperArm")?.distance(at("rightUpperArm")?) / 2.0;
        let within = |node: usize, place: DVec3| {
            let offset = place - chest;
            (on_head[node] && place.y >= neck.y)
                || (part == BodyPart::Bust && offset.y >= 0.0 && offset.x.abs().max(offset.z.abs()) <= reach)
        };
        let vertices = rest.vertices(model).zip(self.vertices(model));
        let points: Vec<DVec3> = vertices
            .filter(|&((node, place), _)| within(node, place))
            .map(|(_, (_, posed))| posed)
            .collect();
        // Where nothing is bound to the head, the skeleton gives its size.
        let around = |side: f64| self.world[head].translation + side * reach * self.scale_since(&rest, head);
        Some(if points.is_empty() {
            vec![around(-1.0), around(1.0)]
        } else {
            points
        })
    }

    fn scale_since(&self, earlier: &Self, node: usize) -> f64 {
        (self.world[node] * super::inverse(earlier.world[node])).x_axis.length()
    }
}
