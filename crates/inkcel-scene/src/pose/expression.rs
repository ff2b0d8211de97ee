//! Expressions, and the morph weights that they come to.

use super::local_pose::LocalPose;
use crate::{
    Fault, Model,
    model::{Mesh, MorphBind, Override},
    names,
};

/// The expressions that others may override, in the order of [`Expression::overrides`](crate::model::Expression).
const FAMILIES: [&[&str]; 3] = [
    &["blink", "blinkLeft", "blinkRight"],
    &["lookUp", "lookDown", "lookLeft", "lookRight"],
    &["aa", "ih", "ou", "ee", "oh"],
];

/// The weights that a placement sets. They win over a clip's.
#[derive(Clone, Debug, Default)]
pub struct Face {
    expressions: Vec<(usize, f32)>,
    morphs: Vec<MorphBind>,
}

impl Face {
    /// A name is an expression's or, failing that, that of morph targets on any number of meshes.
    pub fn new<'a>(model: &Model, weights: impl Iterator<Item = (&'a String, &'a f64)>) -> Result<Self, Fault> {
        let mut face = Self::default();
        let expressions = model.expressions.iter().map(|expression| expression.name.as_str());
        for (name, &weight) in weights {
            let weight = weight as f32;
            if let Some(index) = names::position(name, expressions.clone()) {
                face.expressions.push((index, weight));
                continue;
            }
            let binds = model.nodes.iter().enumerate().filter_map(|(node, holder)| {
                Some(MorphBind {
                    node,
                    morph: names::position(name, model.meshes[holder.mesh?].morph_names())?,
                    weight,
                })
            });
            let before = face.morphs.len();
            face.morphs.extend(binds);
            if face.morphs.len() == before {
                let known = expressions.chain(model.meshes.iter().flat_map(Mesh::morph_names));
                return Err(Fault::new(names::unknown("expression", name, known)).under(name));
            }
        }
        Ok(face)
    }

    pub fn apply(&self, local_pose: &mut LocalPose) {
        self.expressions
            .iter()
            .for_each(|&(index, weight)| local_pose.expressions[index] = weight);
        local_pose.morphs.extend(&self.morphs);
    }
}

/// The weights that are left of `asked` once binary expressions have snapped and overrides have had their say.
pub fn in_force(model: &Model, asked: &[f32]) -> Vec<f32> {
    let snapped = model.expressions.iter().zip(asked).map(|(expression, &weight)| {
        (
            expression,
            if expression.binary {
                f32::from(weight > 0.5)
            } else {
                weight.clamp(0.0, 1.0)
            },
        )
    });
    let mut suppressed = [0.0; 3];
    for (expression, weight) in snapped.clone() {
        for (share, rule) in suppressed.iter_mut().zip(expression.overrides) {
            *share += match rule {
                Override::None => 0.0,
                Override::Block => f32::from(weight > 0.0),
                Override::Blend => weight,
            };
        }
    }
    let left = snapped.map(|(expression, weight)| {
        let family = FAMILIES
            .iter()
            .position(|names| names.contains(&expression.name.as_str()));
        let share = family.map_or(0.0, |family| suppressed[family].min(1.0));
        // A binary expression cannot fade, so any override turns it off.
        if expression.binary && share > 0.0 {
            0.0
        } else {
            weight * (1.0 - share)
        }
    });
    left.collect()
}

/// For each node, the file's weights with `set` in their place and the expressions added.
pub fn morph_weights(model: &Model, set: &[MorphBind], expressions: &[f32]) -> Vec<Vec<f32>> {
    let counts: Vec<usize> = model.meshes.iter().map(|mesh| mesh.morph_names().len()).collect();
    let mut weights: Vec<Vec<f32>> = model.nodes.iter().map(|node| node.weights.clone()).collect();
    for (weights, node) in weights.iter_mut().zip(&model.nodes) {
        weights.resize(node.mesh.map_or(0, |mesh| counts[mesh]), 0.0);
    }
    for bind in set {
        weights[bind.node]
            .get_mut(bind.morph)
            .into_iter()
            .for_each(|weight| *weight = bind.weight);
    }
    for (expression, share) in model.expressions.iter().zip(expressions) {
        for bind in &expression.morphs {
            weights[bind.node]
                .get_mut(bind.morph)
                .into_iter()
                .for_each(|weight| *weight += share * bind.weight);
        }
    }
    weights
}
