//! Node constraints, as `VRMC_node_constraint` defines them.

use super::{arc, posture::Posture};
use crate::{
    Model,
    model::{Constraint, ConstraintKind},
};

pub fn apply(model: &Model, posture: &mut Posture) {
    for &Constraint { node, source, kind, weight } in &model.constraints {
        let [rest, source_rest] = [node, source].map(|node| model.nodes[node].transform.rotation);
        let source_now = posture.locals[source].rotation;
        let change = match kind {
            ConstraintKind::Rotation => source_rest.inverse() * source_now,
            ConstraintKind::Roll(axis) => {
                let whole = rest.inverse() * source_now * source_rest.inverse() * rest;
                arc(axis, whole * axis).inverse() * whole
            }
            ConstraintKind::Aim(axis) => {
                let towards = posture.matrix(model, source).translation - posture.matrix(model, node).translation;
                arc(axis, (posture.parent_turn(model, node) * rest).inverse() * towards)
            }
        };
        posture.locals[node].rotation = rest.slerp((rest * change).normalize(), weight).normalize();
    }
}
