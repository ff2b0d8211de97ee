//! Animations.

use inkcel_scene::model::{Channel, Clip, Curve, Interpolation, Target};

use super::{
    Reader,
    schema::{self, Loose},
};
use crate::error::{Located, Result, item};

impl Reader<'_> {
    pub fn clip(&mut self, animation: &schema::Animation) -> Result<Clip> {
        let mut clip = Clip { name: animation.name.clone().unwrap_or_default(), channels: Vec::new() };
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
        let pointer = target.extensions["KHR_animation_pointer"]["pointer"].text();
        let pointed = |list: &str| {
            let (index, property) = pointer.strip_prefix(list)?.split_once('/')?;
            Some((index.parse::<usize>().ok()?, property))
        };
        if let Some((camera, "perspective/yfov" | "orthographic/ymag")) = pointed("/cameras/") {
            self.context.budget.spend::<usize>(self.nodes.len())?;
            for (index, _) in self.document.nodes.iter().enumerate().filter(|(_, node)| node.camera == Some(camera)) {
                channels.push(Channel { target: Target::Opening(self.nodes[index]), curve: self.curve::<1>(keys)? });
            }
        }
        let Some((node, property)) = pointed("/nodes/").or(target.node.map(|node| (node, target.path.as_str()))) else {
            return Ok(());
        };
        let node = self.node_at(node)?;
        match property {
            "translation" => {
                channels.push(Channel { target: Target::Translation(node), curve: self.curve::<3>(keys)? })
            }
            "rotation" => channels.push(Channel { target: Target::Rotation(node), curve: self.curve::<4>(keys)? }),
            "scale" => channels.push(Channel { target: Target::Scale(node), curve: self.curve::<3>(keys)? }),
            "weights" => self.weight_channels(node, keys, channels)?,
            _ => {}
        }
        Ok(())
    }

    /// One channel for each morph target, whose weights the file interleaves.
    fn weight_channels(&mut self, node: usize, keys: &schema::Keys, channels: &mut Vec<Channel>) -> Result<()> {
        let (Curve { interpolation, times, values }, sets) = self.keys::<1>(keys)?;
        let morphs = values.len().checked_div(sets).unwrap_or(0);
        ensure!(values.len() == morphs * sets, "its {} weights do not divide among {} keys", values.len(), times.len());
        self.context.budget.spend::<Channel>(morphs)?;
        self.context.budget.spend::<f64>(morphs * times.len())?;
        channels.extend((0..morphs).map(|morph| {
            let values = values.iter().skip(morph).step_by(morphs).copied().collect();
            Channel {
                target: Target::Weight { node, morph },
                curve: Curve { interpolation, times: times.clone(), values },
            }
        }));
        Ok(())
    }

    fn curve<const N: usize>(&mut self, keys: &schema::Keys) -> Result<Curve> {
        let (curve, sets) = self.keys::<N>(keys)?;
        ensure!(curve.values.len() == sets * N, "it has {} values where its keys need {sets}", curve.values.len() / N);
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
        let (times, values) = (self.doubles::<1>(keys.input)?, self.doubles::<N>(keys.output)?);
        let sets = sets * times.len();
        Ok((Curve { interpolation, times, values }, sets))
    }

    fn doubles<const N: usize>(&mut self, accessor: usize) -> Result<Vec<f64>> {
        let singles = self.accessor::<f32, N>(accessor)?.into_flattened();
        self.context.budget.spend::<f32>(singles.len())?;
        Ok(singles.into_iter().map(f64::from).collect())
    }
}
