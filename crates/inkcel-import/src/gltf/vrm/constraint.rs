//! `VRMC_node_constraint`.

use glam::DVec3;
use inkcel_scene::model::{Constraint, ConstraintKind};
use serde_json::Value;

use super::{Loose, Reader};
use crate::{
    error::{Located, Result},
    tree,
};

/// `X`, `PositiveY`, `NegativeZ` and the like.
fn axis(name: &Value) -> DVec3 {
    let axis = DVec3::AXES[['X', 'Y', 'Z']
        .iter()
        .position(|&letter| name.text().ends_with(letter))
        .unwrap_or(0)];
    if name.text().starts_with("Negative") {
        -axis
    } else {
        axis
    }
}

impl Reader<'_> {
    pub(super) fn constraints(&mut self) -> Result<()> {
        let mut constraints = Vec::new();
        for (index, json) in self.document.nodes.iter().enumerate() {
            let all = &json.extensions["VRMC_node_constraint"]["constraint"];
            let (json, kind) = match (all.get("roll"), all.get("aim")) {
                (Some(roll), _) => (roll, ConstraintKind::Roll(axis(&roll["rollAxis"]))),
                (_, Some(aim)) => (aim, ConstraintKind::Aim(axis(&aim["aimAxis"]))),
                _ => (&all["rotation"], ConstraintKind::Rotation),
            };
            if let Some(source) = self
                .named_node(&json["source"])
                .at(format_args!("the constraint of node {index}"))?
            {
                let weight = json["weight"].number(1.0).clamp(0.0, 1.0);
                constraints.push(Constraint {
                    node: self.nodes[index],
                    source,
                    kind,
                    weight,
                });
            }
        }
        self.model.constraints = tree::sources_first(constraints).at("the constraints")?;
        Ok(())
    }
}
