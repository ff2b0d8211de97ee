//! Spring bones, as `VRMC_springBone` defines them: Verlet integration of each bone's tail.
//!
//! The steps are of one length and start from time 0, so a moment has one answer however it is reached. States already
//! worked out are kept only to save time.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use glam::{DAffine3, DQuat, DVec3};

use super::{arc, inverse, local_pose::LocalPose};
use crate::{
    Model,
    model::{Collider, SpringJoint},
};

/// Steps in a second. Drag is given for a step, and avatars are tuned at this rate.
const RATE: f64 = 60.0;
/// Steps taken in the first pose, so that hair has settled when the clip begins.
const SETTLING: u64 = 60;
/// The simulation starts afresh after this many steps, an hour, so that no time costs more than that to reach.
const EPOCH: u64 = 216_000;
/// A state is kept at every multiple of this, as well as at each step that is asked for.
const CHECKPOINT: u64 = 120;
const KEPT: usize = 64;

/// One joint at one step. Its tail is in the space of its centre.
#[derive(Clone, Copy, Debug)]
struct Swing {
    tail: DVec3,
    previous_tail: DVec3,
    /// Its turn away from where the clip has it.
    rotation: DQuat,
}

#[derive(Debug, Default)]
pub struct Simulation {
    states: Mutex<BTreeMap<u64, Vec<Swing>>>,
}

impl Simulation {
    /// Swings the joints of `local_pose`, which is `posture_at(time)`.
    pub fn swing(&self, model: &Model, local_pose: &mut LocalPose, time: f64, posture_at: impl Fn(f64) -> LocalPose) {
        let steps = (time * RATE).clamp(0.0, 1e15);
        let step = steps as u64;
        let share = steps.fract();
        let before = self.state(model, step, &posture_at);
        let after = advance(model, &before, &posture_at((step + 1) as f64 / RATE));
        for ((joint, before), after) in model.springs.joints.iter().zip(before).zip(after) {
            let rotation = &mut local_pose.locals[joint.node].rotation;
            *rotation = (*rotation * before.rotation.slerp(after.rotation, share)).normalize();
        }
    }

    fn state(&self, model: &Model, wanted: u64, posture_at: impl Fn(f64) -> LocalPose) -> Vec<Swing> {
        // The lock is held throughout, so that threads which want later frames wait for this work and do not repeat it.
        let mut states = self.states.lock().unwrap_or_else(PoisonError::into_inner);
        let first = wanted - wanted % EPOCH;
        let known = states
            .range(first..=wanted)
            .next_back()
            .map(|(&step, state)| (step, state.clone()));
        let (known, mut state) = known.unwrap_or_else(|| (first, settle(model, &posture_at(first as f64 / RATE))));
        for step in known..=wanted {
            if step > known {
                state = advance(model, &state, &posture_at(step as f64 / RATE));
            }
            if step % CHECKPOINT == 0 || step == wanted {
                states.insert(step, state.clone());
            }
            if states.len() > KEPT {
                let farthest = states.keys().copied().max_by_key(|kept| kept.abs_diff(step));
                states.remove(&farthest.unwrap_or(step));
            }
        }
        state
    }
}

fn center(joint: &SpringJoint, matrices: &[DAffine3]) -> DAffine3 {
    joint.center.map_or(DAffine3::IDENTITY, |center| matrices[center])
}

fn settle(model: &Model, local_pose: &LocalPose) -> Vec<Swing> {
    let matrices = model.matrices(DAffine3::IDENTITY, &local_pose.locals);
    let still = |joint: &SpringJoint| {
        let tail = (inverse(center(joint, &matrices)) * matrices[joint.node]).transform_point3(joint.tail);
        Swing {
            tail,
            previous_tail: tail,
            rotation: DQuat::IDENTITY,
        }
    };
    (0..SETTLING).fold(model.springs.joints.iter().map(still).collect(), |state: Vec<_>, _| {
        advance(model, &state, local_pose)
    })
}

fn advance(model: &Model, state: &[Swing], local_pose: &LocalPose) -> Vec<Swing> {
    let mut matrices = model.matrices(DAffine3::IDENTITY, &local_pose.locals);
    let place = |collider: &Collider| Collider {
        ends: collider.ends.map(|end| matrices[collider.node].transform_point3(end)),
        ..*collider
    };
    let colliders: Vec<Collider> = model.springs.colliders.iter().map(place).collect();
    let mut joints = model.springs.joints.iter().zip(state).peekable();
    let mut next = Vec::with_capacity(state.len());
    for (index, (node, &(mut local))) in model.nodes.iter().zip(&local_pose.locals).enumerate() {
        let parent = node.parent.map_or(DAffine3::IDENTITY, |parent| matrices[parent]);
        if let Some((joint, swing)) = joints.next_if(|(joint, _)| joint.node == index) {
            let obstacles = model.springs.collider_sets[joint.colliders]
                .iter()
                .map(|&collider| &colliders[collider]);
            let swing = step(
                joint,
                swing,
                parent * local.matrix(),
                center(joint, &matrices),
                obstacles,
            );
            local.rotation = (local.rotation * swing.rotation).normalize();
            next.push(swing);
        }
        matrices[index] = parent * local.matrix();
    }
    next
}

/// `bone` is the joint's matrix before it swings.
fn step<'a>(
    joint: &SpringJoint,
    swing: &Swing,
    bone: DAffine3,
    center: DAffine3,
    obstacles: impl Iterator<Item = &'a Collider>,
) -> Swing {
    let head = bone.translation;
    let unswung = bone.transform_vector3(joint.tail);
    let length = unswung.length();
    let at_length = |tail: DVec3| {
        head + (tail - head)
            .try_normalize()
            .map_or(unswung, |direction| direction * length)
    };
    let coasting = center.transform_point3(swing.tail + (swing.tail - swing.previous_tail) * (1.0 - joint.drag));
    let mut tail = at_length(coasting + (unswung.normalize_or_zero() * joint.stiffness + joint.gravity) / RATE);
    for &Collider {
        ends: [from, to],
        radius,
        ..
    } in obstacles
    {
        let along = (tail - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
        let nearest = from.lerp(to, along.clamp(0.0, 1.0));
        if tail.distance(nearest) < radius + joint.radius {
            tail = at_length(nearest + (tail - nearest).normalize_or_zero() * (radius + joint.radius));
        }
    }
    let rotation = arc(joint.tail, inverse(bone).transform_point3(tail));
    Swing {
        tail: inverse(center).transform_point3(tail),
        previous_tail: swing.tail,
        rotation,
    }
}
