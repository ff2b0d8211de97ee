//! What the camera looks at.

use glam::DVec3;
use inkcel_scene::{
    Camera, Fault,
    framing::{Bounds, Shot, Subject},
    names,
    pose::{BodyPart, Pose},
};
use rayon::prelude::*;

use crate::{Geometry, cast::Cast, posed::Posed};

/// Where the cast goes throughout its motion, and which part of it `camera` must show. `first` is its first pose.
pub(crate) fn subject(camera: &Camera, cast: &Cast, geometry: &Geometry, first: &Posed, times: &[f64]) -> Subject {
    let exact = camera.is_fitted() || cast.ground;
    let measure = |posed: &Posed| {
        let reach = if exact { posed.extremes() } else { posed.part_bounds.iter().flat_map(Bounds::corners).collect() };
        let whole = Subject::of(reach);
        camera
            .frame
            .and_then(|part| portrait(cast, posed, part))
            .map_or(whole.clone(), |part| Subject { points: part.corners().into(), ..whole })
    };
    let later = times.par_iter().skip(1).map(|&time| Posed::poses(cast, time)).filter(|poses| *poses != first.poses);
    let later: Vec<Subject> = later.map(|poses| measure(&Posed::new(cast, geometry, poses))).collect();
    Subject::union(later.into_iter().chain([measure(first)]))
}

/// The box that holds `part` of every humanoid. Of any other model it is the top third, or the top half.
fn portrait(cast: &Cast, posed: &Posed, part: BodyPart) -> Option<Bounds> {
    let share = match part {
        BodyPart::Head => 1.0 / 3.0,
        BodyPart::Bust => 0.5,
        BodyPart::Full => return None,
    };
    let known = cast.actors.iter().zip(&posed.poses).filter_map(|(actor, pose)| pose.body_bounds(&actor.model, part));
    let top = || {
        let whole = posed.bounds();
        let floor = whole.max.y - share * (whole.max.y - whole.min.y);
        let above: Bounds = posed.extremes().into_iter().filter(|point| point.y >= floor).collect();
        Bounds { min: above.min.with_y(floor), ..above }
    };
    Some(known.reduce(Bounds::union).unwrap_or_else(top)).filter(|bounds| !bounds.is_empty())
}

/// The camera.
#[derive(Clone, Copy)]
pub(crate) enum Aim {
    Fixed(Shot),
    /// The camera on a node of an actor, which its clip may move.
    Carried {
        actor: usize,
        node: usize,
        zoom: f64,
    },
}

impl Aim {
    pub fn new(camera: &Camera, cast: &Cast, aspect: f64, subject: &Subject) -> Result<Self, Fault> {
        let Some(name) = &camera.name else { return Ok(Self::Fixed(Shot::fit(camera, aspect, subject))) };
        let cameras = cast.actors.iter().enumerate().flat_map(|(actor, it)| {
            let carriers = it.model.nodes.iter().enumerate().filter(|(_, node)| node.lens.is_some());
            carriers.map(move |(node, it)| (it.name.as_str(), Self::Carried { actor, node, zoom: camera.zoom() }))
        });
        let by_name = cameras.clone().find(|(own, _)| names::matches(name, own));
        let found = by_name.or_else(|| cameras.clone().nth(name.parse().ok()?));
        let unknown = || {
            Fault::new(names::unknown("camera", name, cameras.clone().map(|(name, _)| name)))
                .under("name")
                .under("camera")
        };
        found.map(|(_, aim)| aim).ok_or_else(unknown)
    }

    pub fn shot(&self, cast: &Cast, poses: &[Pose], bounds: Bounds) -> Shot {
        match *self {
            Self::Fixed(shot) => shot,
            Self::Carried { actor, node, zoom } => {
                let shot = poses[actor].shot(&cast.actors[actor].model, node, bounds).expect("the node has a lens");
                Shot { slope: shot.slope / zoom, ..shot }
            }
        }
    }
}

/// How far the ground reaches, in radii of the models.
const GROUND_REACH: f64 = 5.0;

/// The matrix that puts the ground's square under `bounds`, by default just below any face that lies on it.
pub(crate) fn ground_matrix(bounds: Bounds, height: Option<f64>) -> glam::DAffine3 {
    let center = bounds.center().with_y(height.unwrap_or(bounds.min.y - 1e-4 * bounds.radius()));
    glam::DAffine3::from_translation(center) * glam::DAffine3::from_scale(DVec3::splat(GROUND_REACH * bounds.radius()))
}
