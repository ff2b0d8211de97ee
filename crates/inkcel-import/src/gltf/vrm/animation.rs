//! `VRMC_vrm_animation`.

use foldhash::HashMap;
use inkcel_scene::model::{Expression, Target};
use serde_json::Value;

use super::{Reader, named_expressions};
use crate::error::Result;

impl Reader<'_> {
    /// The file moves stand-in nodes: an expression's weight is one's X, and the gaze is another's rotation.
    pub(super) fn vrm_animation(&mut self, json: &Value) -> Result<()> {
        self.humanoid(&json["humanoid"])?;
        let gaze = self.named_node(&json["lookAt"]["node"])?;
        let mut stand_ins = HashMap::default();
        for (name, json) in named_expressions(&json["expressions"]) {
            stand_ins.extend(
                self.named_node(&json["node"])?
                    .map(|node| (node, self.model.expressions.len())),
            );
            self.model.expressions.push(Expression {
                name: name.clone(),
                ..Expression::default()
            });
        }
        for channel in self.model.clips.iter_mut().flat_map(|clip| &mut clip.channels) {
            channel.target = match channel.target {
                Target::Translation(node) if stand_ins.contains_key(&node) => Target::Expression(stand_ins[&node]),
                Target::Rotation(node) if Some(node) == gaze => Target::Gaze,
                other => other,
            };
        }
        // Other players move only the humanoid's bones, so that is how a motion's author saw it.
        let bones: Vec<usize> = self.model.humanoid.values().copied().collect();
        for clip in &mut self.model.clips {
            clip.channels
                .retain(|channel| !matches!(channel.target, Target::Rotation(node) if !bones.contains(&node)));
        }
        Ok(())
    }
}
