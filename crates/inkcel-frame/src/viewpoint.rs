//! What the camera looks at.

use glam::DVec3;
use inkcel_scene::{
    Camera, Fault, Placement,
    framing::{Bounds, Shot, Subject, extremes},
    names,
    pose::{BodyPart, Player, Pose},
};
use rayon::prelude::*;

use crate::{Geometry, Instance, assembly::Assembly, cache::Framing, focus::Focus, posed::PosedParts};

/// Where the assembly goes throughout its motion, and which part of it a camera must show. `first` is its first pose.
pub(crate) fn subject(
    framing: Framing,
    assembly: &Assembly,
    geometry: &Geometry,
    focus: &Focus,
    first: &PosedParts,
    times: &[f64],
) -> Subject {
    let measure = |posed: &PosedParts| {
        let whole = Subject::of(if framing.is_exact {
            posed.extremes(focus)
        } else {
            posed.corners.clone()
        });
        let portrait = framing
            .part
            .and_then(|part| portrait(assembly, posed, focus, whole.bounds, part));
        Subject {
            points: portrait.unwrap_or(whole.points),
            bounds: whole.bounds,
            extent: posed.bounds(),
        }
    };
    let later = times
        .par_iter()
        .skip(1)
        .map(|&time| PosedParts::poses(assembly, time))
        .filter(|poses| *poses != first.poses);
    let later: Vec<Subject> = later
        .map(|poses| measure(&PosedParts::new(assembly, geometry, focus, poses)))
        .collect();
    Subject::union(later.into_iter().chain([measure(first)]))
}

/// The outermost points of `part` of every humanoid. Of any other model they are those of its top.
fn portrait(
    assembly: &Assembly,
    posed: &PosedParts,
    focus: &Focus,
    whole: Bounds,
    part: BodyPart,
) -> Option<Vec<DVec3>> {
    // A figure is about as deep as its head is tall, from a lanky one to a doll.
    let head = (whole.size().x.min(whole.size().z) / whole.size().y).clamp(1.0 / 6.0, 1.0 / 3.0);
    let share = match part {
        BodyPart::Head => head,
        BodyPart::Bust => head + 1.0 / 6.0,
        BodyPart::Full => return None,
    };
    let known = assembly
        .instances
        .iter()
        .zip(&posed.poses)
        .filter_map(|(instance, pose)| pose.body_points(&instance.model, part));
    let mut points: Vec<DVec3> = known.flatten().collect();
    if points.is_empty() {
        let floor = whole.max.y - share * whole.size().y;
        points.extend(posed.points(focus).filter(|point| point.y >= floor));
        points.push(points.iter().copied().collect::<Bounds>().center().with_y(floor));
    }
    points.retain(|point| point.is_finite());
    Some(extremes(points.iter().copied().collect(), points.into_iter())).filter(|points| !points.is_empty())
}

/// The camera.
#[derive(Clone, Copy)]
pub(crate) enum Viewpoint {
    Fixed(Shot),
    /// The camera on a node of an instance, which its clip may move.
    Carried {
        instance: usize,
        node: usize,
        zoom: f64,
    },
}

impl Viewpoint {
    pub fn new(camera: &Camera, assembly: &Assembly, aspect: f64, subject: &Subject) -> Result<Self, Fault> {
        let Some(name) = &camera.name else {
            return Ok(Self::Fixed(Shot::fit(camera, aspect, subject)));
        };
        let cameras = assembly.instances.iter().enumerate().flat_map(|(instance, it)| {
            let carriers = it
                .model
                .nodes
                .iter()
                .enumerate()
                .filter(|(_, node)| node.camera.is_some());
            carriers.map(move |(node, it)| {
                (
                    it.name.as_str(),
                    Self::Carried {
                        instance,
                        node,
                        zoom: camera.zoom(),
                    },
                )
            })
        });
        let by_name = cameras.clone().find(|(own, _)| names::matches(name, own));
        let found = by_name.or_else(|| cameras.clone().nth(name.parse().ok()?));
        let unknown = || {
            Fault::new(names::unknown("camera", name, cameras.clone().map(|(name, _)| name)))
                .under("name")
                .under("camera")
        };
        found.map(|(_, viewpoint)| viewpoint).ok_or_else(unknown)
    }

    pub fn shot(&self, assembly: &Assembly, poses: &[Pose], bounds: Bounds) -> Shot {
        match *self {
            Self::Fixed(shot) => shot,
            Self::Carried { instance, node, zoom } => {
                let shot = poses[instance]
                    .shot(&assembly.instances[instance].model, node, bounds)
                    .expect("the node has a lens");
                Shot {
                    slope: shot.slope / zoom,
                    ..shot
                }
            }
        }
    }
}

/// How far the ground reaches, in radii of the models.
const GROUND_REACH: f64 = 5.0;

/// The height at which the models stand: just below their lowest point. A clip may swing a sword or a heel through the
/// floor that they stand on without it, and that floor stays, or every other frame would float.
pub(crate) fn floor(assembly: &Assembly, geometry: &Geometry, focus: &Focus, bounds: Bounds) -> f64 {
    /// A clip that goes down by more than this share of the height is leaving the floor.
    const DEEPEST_DIP: f64 = 0.3;
    let mut lowest = bounds.min.y;
    if assembly
        .instances
        .iter()
        .any(|instance| instance.player.duration() > 0.0)
    {
        let stand = |instance: &Instance| {
            let still = Placement {
                clip: None,
                motion: None,
                ..instance.placement.clone()
            };
            Player::new(&instance.model, &still)
                .ok()
                .map(|player| player.pose(&instance.model, 0.0))
        };
        let standing = assembly.instances.iter().map(stand).collect::<Option<Vec<Pose>>>();
        let standing = standing.map(|poses| PosedParts::new(assembly, geometry, focus, poses));
        let feet = standing
            .iter()
            .flat_map(|posed| posed.points(focus))
            .fold(f64::MAX, |y, point| y.min(point.y));
        if (lowest..lowest + DEEPEST_DIP * bounds.size().y).contains(&feet) {
            lowest = feet;
        }
    }
    lowest - 1e-4 * bounds.radius()
}

/// The matrix that puts the ground's square under `bounds`.
pub(crate) fn ground_matrix(bounds: Bounds, height: f64) -> glam::DAffine3 {
    let center = bounds.center().with_y(height);
    glam::DAffine3::from_translation(center) * glam::DAffine3::from_scale(DVec3::splat(GROUND_REACH * bounds.radius()))
}
