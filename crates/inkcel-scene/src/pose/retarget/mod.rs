//! Plays a clip on a model that it was not made for.

mod by_name;
mod retargeter;

pub use retargeter::Retargeter;

use super::player::Action;
use crate::{
    Fault, Model,
    model::{Channel, Clip, Target},
    names,
};

/// `clip` of `rig`, for `model`. Two copies of one skeleton are matched by name, and two humanoids bone for bone.
pub fn action(model: &Model, rig: &Model, clip: &Clip) -> Result<Action, Fault> {
    let pairs = by_name::Pairs::new(model, rig);
    let both_human = !model.humanoid.is_empty() && !rig.humanoid.is_empty();
    let mut channels: Vec<Channel> = clip
        .channels
        .iter()
        .filter_map(|channel| face_channel(model, rig, channel))
        .collect();
    let retargeter = (both_human && !pairs.is_one_skeleton()).then(|| Retargeter::new(model, rig, clip));
    if retargeter.is_none() {
        channels.extend(clip.channels.iter().filter_map(|channel| pairs.channel(channel)));
    }
    if channels.is_empty() && retargeter.is_none() {
        let example = |model: &Model| {
            let joints = model
                .skins
                .iter()
                .flat_map(|skin| skin.joints.iter().copied())
                .chain(0..model.nodes.len());
            joints
                .map(|node| &model.nodes[node].name)
                .find(|name| !name.is_empty())
                .cloned()
                .unwrap_or_default()
        };
        return Err(format!(
            "the motion moves nothing in the model: its bones have names such as {:?}, and the model's such as {:?}. \
             Use a motion made for this rig, or a humanoid motion on a humanoid",
            example(rig),
            example(model)
        )
        .into());
    }
    Ok(Action {
        duration: clip.duration(),
        channels,
        retargeter,
    })
}

/// The gaze, and expressions that the model has too.
fn face_channel(model: &Model, rig: &Model, channel: &Channel) -> Option<Channel> {
    let target = match channel.target {
        Target::Expression(index) => {
            let own = model.expressions.iter().map(|expression| expression.name.as_str());
            Target::Expression(names::position(&rig.expressions[index].name, own)?)
        }
        Target::Gaze => model.eyes.and(Some(Target::Gaze))?,
        _ => return None,
    };
    Some(Channel {
        target,
        curve: channel.curve.clone(),
    })
}
