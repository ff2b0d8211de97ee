//! Node constraints, as `VRMC_node_constraint` defines them.

use super::{arc, local_pose::LocalPose};
use crate::{
    Model,
    model::{Constraint, ConstraintKind},
};

pub fn apply(model: &Model, local_pose: &mut LocalPose) {
    for &Constraint {
        node,
        source,
        kind,
        weight,
    } in &model.constraints
    {
        let [rest, source_rest] = [node, source].map(|node| model.nodes[node].transform.rotation);
        let source_now = local_pose.locals[source].rotation;
        let change = match kind {
            ConstraintKind::Rotation => source_rest.inverse() * source_now,
            ConstraintKind::Roll(axis) => {
                let whole = rest.inverse() * source_now * source_rest.inverse() * rest;
                arc(axis, whole * axis).inverse() * whole
            }
            ConstraintKind::Aim(axis) => {
                let towards = local_pose.matrix(model, source).translation - local_pose.matrix(model, node).translation;
                arc(
                    axis,
                    (local_pose.parent_rotation(model, node) * rest).inverse() * towards,
                )
            }
        };
        local_pose.locals[node].rotation = rest.slerp((rest * change).normalize(), weight).normalize();
    }
}
