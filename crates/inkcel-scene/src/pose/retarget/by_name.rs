//! Moves channels from one copy of a skeleton to another, which may be in other units and under other root nodes.

use std::collections::HashMap;

use glam::{DAffine3, DQuat, DVec3};

use crate::{
    Model,
    model::{Channel, Curve, Interpolation, Target},
    pose::{inverse, local_pose::LocalPose},
};

/// The nodes that a rig and a model share.
pub struct Pairs<'a> {
    model: &'a Model,
    rig: &'a Model,
    rests: [LocalPose; 2],
    /// For each node of the rig, the model's of that name.
    nodes: Vec<Option<usize>>,
    /// A length in the model's bones over the same in the rig's.
    unit: f64,
}

/// A name without the namespace and the punctuation that exporters add and change.
fn plain(name: &str) -> String {
    let name = name
        .rsplit([':', '|'])
        .next()
        .unwrap_or(name)
        .trim_start_matches("mixamorig");
    name.chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// For each node, whether it only holds a skeleton. Each exporter gives such nodes a turn and a scale of its own.
fn holders(model: &Model) -> Vec<bool> {
    let mut joint = vec![false; model.nodes.len()];
    let mut above = vec![false; model.nodes.len()];
    model
        .skins
        .iter()
        .flat_map(|skin| &skin.joints)
        .for_each(|&node| joint[node] = true);
    for (index, node) in model.nodes.iter().enumerate().rev() {
        node.parent
            .into_iter()
            .for_each(|parent| above[parent] |= above[index] || joint[index]);
    }
    for (index, node) in model.nodes.iter().enumerate() {
        above[index] &= !joint[index] && node.parent.is_none_or(|parent| above[parent]);
    }
    above
}

impl<'a> Pairs<'a> {
    pub fn new(model: &'a Model, rig: &'a Model) -> Self {
        let holders = holders(model);
        let named = model
            .nodes
            .iter()
            .enumerate()
            .rev()
            .filter(|(index, node)| !holders[*index] && !node.name.is_empty());
        let exact: HashMap<&str, usize> = named.clone().map(|(index, node)| (node.name.as_str(), index)).collect();
        let loose: HashMap<String, usize> = named.map(|(index, node)| (plain(&node.name), index)).collect();
        let nodes = rig.nodes.iter().map(|node| {
            exact
                .get(node.name.as_str())
                .or_else(|| loose.get(&plain(&node.name)))
                .copied()
        });
        let mut pairs = Self {
            model,
            rig,
            rests: [model, rig].map(LocalPose::rest),
            nodes: nodes.collect(),
            unit: 1.0,
        };
        let ratios = pairs.bones().map(|(own, other)| own.length() / other.length());
        let mut ratios: Vec<f64> = ratios.filter(|ratio| ratio.is_normal()).collect();
        ratios.sort_by(f64::total_cmp);
        pairs.unit = ratios.get(ratios.len() / 2).copied().unwrap_or(1.0);
        pairs
    }

    /// Whether the parent of the rig's node `source` is the parent of its pair.
    fn is_inner(&self, source: usize, node: usize) -> bool {
        self.rig.nodes[source]
            .parent
            .is_some_and(|parent| self.nodes[parent].is_some_and(|own| self.model.nodes[node].parent == Some(own)))
    }

    /// Each bone's offset from its parent, in the model and in the rig.
    fn bones(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        let pairs = self
            .nodes
            .iter()
            .enumerate()
            .filter_map(|(source, node)| Some((source, (*node)?)));
        let inner = pairs.filter(|&(source, node)| self.is_inner(source, node));
        inner.map(|(source, node)| {
            (
                self.model.nodes[node].transform.translation,
                self.rig.nodes[source].transform.translation,
            )
        })
    }

    /// Whether two humanoids have the same bones with the same axes, so that rotations can be copied as they are.
    /// A VRM animation never counts: it may name its nodes as a model does, and mean other axes.
    pub fn is_one_skeleton(&self) -> bool {
        let mut shared = self
            .rig
            .humanoid
            .iter()
            .filter_map(|(bone, &source)| Some((source, *self.model.humanoid.get(bone)?)));
        let directions = self
            .bones()
            .filter_map(|(own, other)| Some(own.try_normalize()?.dot(other.try_normalize()?)));
        let (all, aligned) = directions.fold((0, 0), |(all, aligned), cosine| {
            (all + 1, aligned + usize::from(cosine > 0.9))
        });
        !self.rig.t_posed && shared.all(|(source, node)| self.nodes[source] == Some(node)) && aligned * 10 > all * 8
    }

    /// The model's channel for one of the rig's.
    pub fn channel(&self, channel: &Channel) -> Option<Channel> {
        let mut curve = channel.curve.clone();
        let target = match channel.target {
            Target::Translation(source) => Target::Translation(self.translate(source, &mut curve)?),
            Target::Rotation(source) => Target::Rotation(self.rotate(source, &mut curve)?),
            Target::Scale(source) => Target::Scale(self.scale(source, &mut curve)?),
            Target::Weight { node, morph } => Target::Weight {
                node: self.nodes[node]?,
                morph,
            },
            Target::FieldOfView(node) => Target::FieldOfView(self.nodes[node]?),
            Target::Visibility(node) => Target::Visibility(self.nodes[node]?),
            Target::Expression(_) | Target::Gaze | Target::Material(..) => return None,
        };
        Some(Channel { target, curve })
    }

    fn translate(&self, source: usize, curve: &mut Curve) -> Option<usize> {
        let node = self.nodes[source]?;
        let matrix = if self.is_inner(source, node) {
            // Exporters key the length of every bone. Copying those would give the model the rig's proportions.
            let rest = self.rig.nodes[source].transform.translation;
            if curve.is_constant() && curve.vector(0.0).abs_diff_eq(rest, 1e-4 * rest.length()) {
                return None;
            }
            DAffine3::from_scale(DVec3::splat(self.unit))
        } else {
            let [own, other] = &self.rests;
            let size = own.matrix(self.model, node).x_axis.length() / other.matrix(self.rig, source).x_axis.length();
            let resize = DAffine3::from_scale(DVec3::splat(if size.is_normal() { size * self.unit } else { 1.0 }));
            inverse(own.parent_matrix(self.model, node)) * resize * other.parent_matrix(self.rig, source)
        };
        let cubic = curve.interpolation == Interpolation::Cubic;
        for (set, numbers) in curve.values.as_chunks_mut().0.iter_mut().enumerate() {
            let vector = DVec3::from_array(*numbers);
            let slope = cubic && set % 3 != 1;
            *numbers = if slope {
                matrix.transform_vector3(vector)
            } else {
                matrix.transform_point3(vector)
            }
            .into();
        }
        Some(node)
    }

    fn rotate(&self, source: usize, curve: &mut Curve) -> Option<usize> {
        let node = self.nodes[source]?;
        if !self.is_inner(source, node) {
            let rotation = self.rests[0].parent_rotation(self.model, node).inverse()
                * self.rests[1].parent_rotation(self.rig, source);
            curve
                .values
                .as_chunks_mut()
                .0
                .iter_mut()
                .for_each(|numbers| *numbers = (rotation * DQuat::from_array(*numbers)).into());
        }
        Some(node)
    }

    fn scale(&self, source: usize, curve: &mut Curve) -> Option<usize> {
        let node = self.nodes[source]?;
        let ratio = self.model.nodes[node].transform.scale / self.rig.nodes[source].transform.scale;
        if !self.is_inner(source, node) && ratio.is_finite() {
            curve
                .values
                .as_chunks_mut()
                .0
                .iter_mut()
                .for_each(|numbers| *numbers = (ratio * DVec3::from_array(*numbers)).into());
        }
        Some(node)
    }
}
