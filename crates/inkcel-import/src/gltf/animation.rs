//! Animations.

use foldhash::HashSet;
use inkcel_scene::model::{Channel, Clip, Curve, Interpolation, MaterialValue, Target, TextureSlot};

use super::{
    Reader,
    schema::{self, Loose},
};
use crate::error::{Located, Result, item};

const VISIBLE: &str = "extensions/KHR_node_visibility/visible";

/// The index in `list` that a channel's `KHR_animation_pointer` leads to, and the rest of the pointer.
fn pointed<'a>(target: &'a schema::ChannelTarget, list: &str) -> Option<(usize, &'a str)> {
    let (index, property) = target.extensions["KHR_animation_pointer"]["pointer"]
        .text()
        .strip_prefix(list)?
        .split_once('/')?;
    Some((index.parse().ok()?, property))
}

/// The file's nodes that a clip shows or hides.
pub fn blinking_nodes(document: &schema::Document) -> HashSet<usize> {
    let channels = document.animations.iter().flat_map(|animation| &animation.channels);
    let pointers = channels.filter_map(|channel| pointed(&channel.target, "/nodes/"));
    pointers
        .filter(|(_, property)| *property == VISIBLE)
        .map(|(node, _)| node)
        .collect()
}

fn material_value(property: &str) -> Option<MaterialValue> {
    let Some((texture, part)) = property.split_once("/extensions/KHR_texture_transform/") else {
        return match property {
            "pbrMetallicRoughness/baseColorFactor" => Some(MaterialValue::Color),
            "emissiveFactor" => Some(MaterialValue::Emission),
            "extensions/KHR_materials_emissive_strength/emissiveStrength" => Some(MaterialValue::EmissionStrength),
            "alphaCutoff" => Some(MaterialValue::Cutoff),
            _ => None,
        };
    };
    let slot = match texture {
        "pbrMetallicRoughness/baseColorTexture" => TextureSlot::Color,
        "emissiveTexture" => TextureSlot::Emission,
        "normalTexture" => TextureSlot::Normal,
        _ => return None,
    };
    match part {
        "offset" => Some(MaterialValue::UvOffset(slot)),
        "scale" => Some(MaterialValue::UvScale(slot)),
        "rotation" => Some(MaterialValue::UvRotation(slot)),
        _ => None,
    }
}

impl Reader<'_> {
    pub fn clip(&mut self, animation: &schema::Animation) -> Result<Clip> {
        let mut clip = Clip {
            name: animation.name.clone().unwrap_or_default(),
            channels: Vec::new(),
        };
        for (index, channel) in animation.channels.iter().enumerate() {
            let keys = item(&animation.samplers, channel.sampler, "sampler");
            keys.and_then(|keys| self.channel(&channel.target, keys, &mut clip.channels))
                .at(format_args!("channel {index}"))?;
        }
        clip.channels.retain(|channel| !channel.curve.times.is_empty());
        Ok(clip)
    }

    fn channel(
        &mut self,
        target: &schema::ChannelTarget,
        keys: &schema::Keys,
        channels: &mut Vec<Channel>,
    ) -> Result<()> {
        let mut targets = Vec::new();
        if let Some((camera, "perspective/yfov" | "orthographic/ymag")) = pointed(target, "/cameras/") {
            self.context.budget.spend::<usize>(self.nodes.len())?;
            let carriers = self
                .document
                .nodes
                .iter()
                .zip(&self.nodes)
                .filter(|(json, _)| json.camera == Some(camera));
            targets.extend(carriers.map(|(_, &node)| Target::FieldOfView(node)));
        } else if let Some((index, property)) = pointed(target, "/materials/")
            && let Some(value) = material_value(property)
        {
            item(&self.document.materials, index, "material")?;
            targets.extend((!self.context.skeleton_only).then_some(Target::Material(index, value)));
        } else if let Some((node, property)) = pointed(target, "/nodes/").or(target.node.map(|it| (it, &*target.path)))
        {
            let node = self.node_at(node)?;
            let one_weight = property.strip_prefix("weights/").and_then(|morph| morph.parse().ok());
            targets.extend(match property {
                "translation" => Some(Target::Translation(node)),
                "rotation" => Some(Target::Rotation(node)),
                "scale" => Some(Target::Scale(node)),
                "weights" => return self.weight_channels(node, keys, channels),
                VISIBLE => Some(Target::Visibility(node)),
                _ => one_weight.map(|morph| Target::Weight { node, morph }),
            });
        }
        let pointer = target.extensions["KHR_animation_pointer"]["pointer"].text();
        let property = pointer.rsplit('/').next().unwrap_or_default();
        let is_lost = targets.is_empty() && !pointer.is_empty() && !self.context.skeleton_only;
        self.context.pass_over(&format!("the animation of {property}"), is_lost);
        for target in targets {
            channels.push(Channel {
                target,
                curve: self.curve_for(target, keys)?,
            });
        }
        Ok(())
    }

    fn curve_for(&mut self, target: Target, keys: &schema::Keys) -> Result<Curve> {
        match target {
            Target::Rotation(_) | Target::Material(_, MaterialValue::Color) => self.curve::<4>(keys),
            Target::Translation(_) | Target::Scale(_) | Target::Material(_, MaterialValue::Emission) => {
                self.curve::<3>(keys)
            }
            Target::Material(_, MaterialValue::UvOffset(_) | MaterialValue::UvScale(_)) => self.curve::<2>(keys),
            _ => self.curve::<1>(keys),
        }
    }

    /// One channel for each morph target, whose weights the file interleaves.
    fn weight_channels(&mut self, node: usize, keys: &schema::Keys, channels: &mut Vec<Channel>) -> Result<()> {
        let (
            Curve {
                interpolation,
                times,
                values,
            },
            sets,
        ) = self.keys::<1>(keys)?;
        let morphs = values.len().checked_div(sets).unwrap_or(0);
        ensure!(
            values.len() == morphs * sets,
            "its {} weights do not divide among {} keys",
            values.len(),
            times.len()
        );
        self.context.budget.spend::<Channel>(morphs)?;
        self.context.budget.spend::<f64>(morphs * times.len())?;
        channels.extend((0..morphs).map(|morph| {
            let values = values.iter().skip(morph).step_by(morphs).copied().collect();
            Channel {
                target: Target::Weight { node, morph },
                curve: Curve {
                    interpolation,
                    times: times.clone(),
                    values,
                },
            }
        }));
        Ok(())
    }

    fn curve<const N: usize>(&mut self, keys: &schema::Keys) -> Result<Curve> {
        let (curve, sets) = self.keys::<N>(keys)?;
        ensure!(
            curve.values.len() == sets * N,
            "it has {} values where its keys need {sets}",
            curve.values.len() / N
        );
        Ok(curve)
    }

    /// A sampler as it stands, and how many values its keys need.
    fn keys<const N: usize>(&mut self, keys: &schema::Keys) -> Result<(Curve, usize)> {
        let (interpolation, sets) = match keys.interpolation.as_deref() {
            None | Some("LINEAR") => (Interpolation::Linear, 1),
            Some("STEP") => (Interpolation::Step, 1),
            Some("CUBICSPLINE") => (Interpolation::Cubic, 3),
            Some(other) => return Err(error!(Damaged, "{other:?} is not a kind of interpolation")),
        };
        let times = self.doubles::<1>(keys.input)?;
        let values = self.doubles::<N>(keys.output)?;
        let sets = sets * times.len();
        Ok((
            Curve {
                interpolation,
                times,
                values,
            },
            sets,
        ))
    }

    fn doubles<const N: usize>(&mut self, accessor: usize) -> Result<Vec<f64>> {
        let singles = self.accessor::<f32, N>(accessor)?.into_flattened();
        self.context.budget.spend::<f32>(singles.len())?;
        Ok(singles.into_iter().map(f64::from).collect())
    }
}
