//! Lowers and raises the arms of a humanoid.

use glam::{DVec3, Vec3Swizzles};

use super::{Pose, arc, local_pose::LocalPose};
use crate::Model;

/// The least and the most degrees between a relaxed arm and the vertical.
const HANG: [f64; 2] = [16.0, 50.0];
/// The room left for an arm's own thickness, as a share of its length.
const THICKNESS: f64 = 0.08;
/// How far a relaxed forearm leans forward, as a slope.
const BEND: f64 = 0.2;
/// Arms that droop by more degrees than this were modelled in an A, and not in a T.
const DROOP: f64 = 20.0;

struct Arm {
    /// 1 for the left, which is towards +X, and -1 for the right.
    side: f64,
    upper: usize,
    lower: usize,
    hand: Option<usize>,
}

fn arms(model: &Model) -> impl Iterator<Item = Arm> {
    [("left", 1.0), ("right", -1.0)].into_iter().filter_map(|(name, side)| {
        let bone = |part: &str| model.humanoid.get(&format!("{name}{part}")).copied();
        Some(Arm {
            side,
            upper: bone("UpperArm")?,
            lower: bone("LowerArm")?,
            hand: bone("Hand"),
        })
    })
}

fn span(model: &Model, local_pose: &LocalPose, from: usize, to: usize) -> DVec3 {
    local_pose.matrix(model, to).translation - local_pose.matrix(model, from).translation
}

fn point(model: &Model, local_pose: &mut LocalPose, bone: usize, end: usize, direction: DVec3) {
    local_pose.rotate(model, bone, arc(span(model, local_pose, bone, end), direction));
}

/// Lets arms that are held out hang as low as the body leaves room for.
pub fn relax(model: &Model, local_pose: &mut LocalPose) {
    if model.humanoid.is_empty() {
        return;
    }
    let hang = arms(model)
        .map(|arm| clearance(model, local_pose, &arm))
        .fold(0.0, f64::max);
    let (out, down) = hang.clamp(HANG[0].to_radians(), HANG[1].to_radians()).sin_cos();
    for arm in arms(model) {
        let held = span(model, local_pose, arm.upper, arm.lower).normalize_or_zero();
        // An arm that is raised or reaches forward was posed so on purpose.
        if held.x * arm.side > out && held.y < 0.35 && held.z.abs() < 0.5 {
            point(
                model,
                local_pose,
                arm.upper,
                arm.lower,
                DVec3::new(arm.side * out, -down, 0.0),
            );
            if let Some(hand) = arm.hand {
                point(
                    model,
                    local_pose,
                    arm.lower,
                    hand,
                    DVec3::new(arm.side * out, -down, BEND),
                );
            }
        }
    }
}

/// The least angle from the vertical at which `arm` passes outside the body.
fn clearance(model: &Model, local_pose: &LocalPose, arm: &Arm) -> f64 {
    let shoulder = local_pose.matrix(model, arm.upper).translation;
    let length = 2.3 * span(model, local_pose, arm.upper, arm.lower).length();
    let own = model.subtree(arm.upper);
    let rest = Pose::rest(model);
    let body = rest
        .vertices(model)
        .filter(|&(node, _)| !own[node])
        .map(|(_, position)| (position - shoulder) / length);
    // The armpit is left out, since an arm always touches it.
    let beside =
        body.filter(|offset| offset.y < -0.4 && offset.xy().length() < 1.0 && offset.z.abs() < 2.0 * THICKNESS);
    beside
        .map(|offset| (offset.x * arm.side + THICKNESS).atan2(-offset.y))
        .fold(0.0, f64::max)
}

/// The model at rest with its arms in a T, which is the pose that humanoid motions are measured from.
pub fn t_pose(model: &Model) -> LocalPose {
    let mut local_pose = LocalPose::rest(model);
    for arm in arms(model).filter(|_| !model.t_posed) {
        let level = DVec3::X * arm.side;
        if span(model, &local_pose, arm.upper, arm.lower)
            .normalize_or(level)
            .angle_between(level)
            > DROOP.to_radians()
        {
            point(model, &mut local_pose, arm.upper, arm.lower, level);
            arm.hand
                .into_iter()
                .for_each(|hand| point(model, &mut local_pose, arm.lower, hand, level));
        }
    }
    local_pose
}
