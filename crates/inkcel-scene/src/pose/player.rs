//! Puts the steps of a pose together.

use std::{f64::consts::FRAC_PI_2, sync::Arc};

use glam::{DAffine3, DQuat};

use super::{
    Pose, arms, constraint,
    expression::{self, Face},
    gaze,
    local_pose::LocalPose,
    retarget::{self, Retargeter},
    spring::Simulation,
    travel::Travel,
};
use crate::{
    DefaultPose, Fault, Model, Placement, Up,
    model::{Channel, Motion, Transform},
};

/// Works out a placed model's pose at any time.
#[derive(Clone, Debug)]
pub struct Player {
    root: DAffine3,
    /// What the clip leaves alone, or with no clip the whole stance.
    start: LocalPose,
    action: Option<Action>,
    face: Face,
    /// Whether constraints apply. They do not to a model that is to be just as its file has it.
    constrained: bool,
    travel: Option<Travel>,
    springs: Arc<Simulation>,
}

/// A clip, in the terms of the model that plays it.
#[derive(Clone, Debug)]
pub(super) struct Action {
    pub duration: f64,
    pub channels: Vec<Channel>,
    /// Moves the bones, where the clip was made for another body.
    pub retargeter: Option<Retargeter>,
}

fn under(key: &str) -> impl Fn(Fault) -> Fault {
    move |fault| fault.under(key)
}

impl Player {
    /// The player for `model` as `placement` asks. A fault's key is within the placement.
    ///
    /// A placement that names a `motion` needs [`Self::with_motion`], since nothing here reads a file.
    pub fn new(model: &Model, placement: &Placement) -> Result<Self, Fault> {
        if placement.motion.is_some() {
            return Err(
                Fault::new("its file has not been read: load it, and use `Player::with_motion`").under("motion"),
            );
        }
        let clip = placement
            .clip
            .as_ref()
            .map(|name| name.find(&model.clips))
            .transpose()
            .map_err(under("clip"))?;
        let clip = clip.map(|clip| &model.clips[clip]);
        Self::playing(
            model,
            placement,
            clip.map(|clip| Action {
                duration: clip.duration(),
                channels: clip.channels.clone(),
                retargeter: None,
            }),
        )
    }

    /// The same, with the clip taken from `motion`.
    pub fn with_motion(model: &Model, placement: &Placement, motion: &Motion) -> Result<Self, Fault> {
        let clips = &motion.rig.clips;
        // Exporters often write a take that only holds the bind pose before the real one.
        let first_moving = clips
            .iter()
            .position(|clip| clip.channels.iter().any(|channel| !channel.curve.is_constant()));
        let name = placement
            .clip
            .clone()
            .unwrap_or(super::ClipName::Index(first_moving.unwrap_or(0) as u32));
        let clip = &clips[name.find(clips).map_err(under("clip"))?];
        Self::playing(
            model,
            placement,
            Some(retarget::action(model, &motion.rig, clip).map_err(under("motion"))?),
        )
    }

    fn playing(model: &Model, placement: &Placement, action: Option<Action>) -> Result<Self, Fault> {
        let upright = match placement.up {
            None => model.upright,
            Some(Up::X) => DQuat::from_rotation_z(FRAC_PI_2),
            Some(Up::Y) => DQuat::IDENTITY,
            Some(Up::Z) => DQuat::from_rotation_x(-FRAC_PI_2),
        };
        let mut player = Self {
            root: placement.matrix(),
            start: LocalPose::rest(model),
            face: Face::new(model, placement.expressions.iter().flatten())
                .map_err(|fault| fault.under("expressions"))?,
            constrained: action.is_some() || placement.pose() == DefaultPose::Relaxed,
            action,
            travel: None,
            springs: Arc::default(),
        };
        if upright != model.upright {
            player.root *= DAffine3::from_quat(upright * model.upright.inverse());
        }
        match &player.action {
            None if placement.pose() == DefaultPose::Relaxed => arms::relax(model, &mut player.start),
            Some(action) if placement.in_place() => {
                player.travel = Travel::find(model, |share| player.local_pose(model, share * action.duration));
            }
            _ => {}
        }
        Ok(player)
    }

    /// The length of the clip in seconds, or 0 where none plays.
    pub fn duration(&self) -> f64 {
        self.action.as_ref().map_or(0.0, |action| action.duration)
    }

    /// The matrix from the model's space to the world at `time` seconds, and where each node is within its parent.
    pub fn joints(&self, model: &Model, time: f64) -> (DAffine3, Vec<Transform>) {
        let (root, local_pose) = self.swung(model, time);
        (root, local_pose.locals)
    }

    fn swung(&self, model: &Model, time: f64) -> (DAffine3, LocalPose) {
        let mut local_pose = self.local_pose(model, time);
        if self.action.is_some() && !model.springs.joints.is_empty() {
            self.springs
                .swing(model, &mut local_pose, time, |time| self.local_pose(model, time));
        }
        let root = self
            .travel
            .map_or(self.root, |travel| self.root * travel.undo(model, &local_pose));
        (root, local_pose)
    }

    /// The pose at `time` seconds. It depends on nothing else, so frames can be drawn in any order.
    pub fn pose(&self, model: &Model, time: f64) -> Pose {
        let (root, mut local_pose) = self.swung(model, time);
        self.face.apply(&mut local_pose);
        let expressions = expression::in_force(model, &local_pose.expressions);
        Pose {
            world: model.matrices(root, &local_pose.locals),
            weights: expression::morph_weights(model, &local_pose.morphs, &expressions),
            expressions,
            fields_of_view: local_pose.fields_of_view,
            hidden: super::inherit(model, local_pose.hidden),
            material_values: local_pose.material_values,
        }
    }

    /// Everything that depends only on the moment, and not on what came before it.
    fn local_pose(&self, model: &Model, time: f64) -> LocalPose {
        let mut local_pose = self.start.clone();
        if let Some(Action {
            duration,
            channels,
            retargeter,
        }) = &self.action
        {
            // The end is the last key, and the loop begins just after. Files round that time to single precision.
            let time = if time as f32 > *duration as f32 && *duration > 0.0 {
                time % duration
            } else {
                time
            };
            local_pose.play(channels, time);
            retargeter
                .iter()
                .for_each(|retargeter| retargeter.pull(model, &mut local_pose, time));
            gaze::follow(model, &mut local_pose);
        }
        if self.constrained {
            constraint::apply(model, &mut local_pose);
        }
        local_pose
    }
}
