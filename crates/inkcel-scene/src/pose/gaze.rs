//! Turns the eyes after a gaze, as VRM's `lookAt` defines it.

use glam::{DQuat, DVec3};

use super::local_pose::LocalPose;
use crate::{Model, model::EyeRange};

/// What a gaze of `degrees` becomes: nothing for a negative one.
fn through(range: EyeRange, degrees: f64) -> f64 {
    (degrees / range.input.max(1e-3)).clamp(0.0, 1.0) * range.output
}

pub fn follow(model: &Model, local_pose: &mut LocalPose) {
    let (Some(eyes), Some(gaze)) = (model.eyes, local_pose.gaze) else {
        return;
    };
    let ahead = gaze * DVec3::Z;
    let left = ahead.x.atan2(ahead.z).to_degrees();
    let up = ahead.y.clamp(-1.0, 1.0).asin().to_degrees();
    let upward = through(eyes.up, up);
    let downward = through(eyes.down, -up);
    if !eyes.bones {
        let [leftward, rightward] = [left, -left].map(|degrees| through(eyes.outer, degrees));
        for (name, weight) in [
            ("lookLeft", leftward),
            ("lookRight", rightward),
            ("lookUp", upward),
            ("lookDown", downward),
        ] {
            if let Some(index) = model.expressions.iter().position(|expression| expression.name == name) {
                local_pose.expressions[index] = weight as f32;
            }
        }
        return;
    }
    let mut rest = LocalPose::rest(model);
    for (bone, to_left, to_right) in [
        ("leftEye", eyes.outer, eyes.inner),
        ("rightEye", eyes.inner, eyes.outer),
    ] {
        let Some(&eye) = model.humanoid.get(bone) else { continue };
        let yaw = DQuat::from_rotation_y((through(to_left, left) - through(to_right, -left)).to_radians());
        rest.rotate(
            model,
            eye,
            yaw * DQuat::from_rotation_x((downward - upward).to_radians()),
        );
        local_pose.locals[eye].rotation = rest.locals[eye].rotation;
    }
}
