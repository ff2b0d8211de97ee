//! The one camera of a sprite sheet, and the point that it keeps on one pixel.

use glam::{DVec3, Vec3Swizzles};
use inkcel_render::{Moment, Stage};
use inkcel_scene::{Camera, framing::Bounds};

/// The point that a figure stands on: its `origin` where the author has put that under it, or else the middle of its
/// base, since orbiting a point far off would leave the figure tiny.
pub fn footing(origin: DVec3, bounds: Bounds) -> DVec3 {
    let size = bounds.max - bounds.min;
    let offset = (origin - bounds.center()).abs();
    let is_under = offset.xz().cmple(0.4 * size.xz()).all() && offset.y <= 0.75 * size.y;
    if is_under {
        origin
    } else {
        bounds.center().with_y(bounds.min.y)
    }
}

/// The point at `height` on the vertical that the camera of `stage` orbits.
pub fn on_axis(stage: &Stage, height: f64) -> DVec3 {
    stage.shot().target.with_y(height)
}

/// `camera`, which is that of `stage`, raised by under a pixel so that `pivot` falls on a line of the pixel grid.
pub fn snapped(camera: &Camera, stage: &Stage, pivot: DVec3) -> Camera {
    // Raising the camera is lowering the point.
    let row = |lift: f64| stage.to_pixel(Moment::default(), pivot - DVec3::Y * lift)[1];
    let cell = f64::from(stage.resolution().enlarge);
    let nudge = 1e-4 * stage.bounds().radius();
    let wanted = (row(0.0) / cell).round() * cell;
    let rows_a_nudge = row(nudge) - row(0.0);
    // From straight above, height moves nothing, and the pivot is in the middle already.
    if !rows_a_nudge.is_finite() || rows_a_nudge.abs() < 1e-6 {
        return camera.clone();
    }
    // One step is exact without perspective; the others make up for it.
    let lift = (0..3).fold(0.0, |lift, _| lift + (wanted - row(lift)) / rows_a_nudge * nudge);
    let raised = |point: DVec3| (point + DVec3::Y * lift).into();
    Camera {
        position: camera.position.map(DVec3::from).map(raised),
        target: Some(raised(stage.shot().target)),
        ..camera.clone()
    }
}

/// The way that a model faces on screen when the camera is `degrees` round to its right: a point of the compass, with
/// south towards the viewer, or else degrees clockwise from south.
pub fn facing(degrees: f64) -> String {
    const COMPASS: [&str; 16] = [
        "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw", "n", "nne", "ne", "ene", "e", "ese", "se", "sse",
    ];
    let degrees = degrees.rem_euclid(360.0);
    let point = degrees / 22.5;
    if (point - point.round()).abs() < 1e-6 {
        return COMPASS[point.round() as usize % COMPASS.len()].into();
    }
    format!("{:03}", (degrees + 0.5 + 1e-6) as u32 % 360)
}

#[test]
fn directions_are_compass_points_or_degrees() {
    assert_eq!(
        [0.0, 45.0, -90.0, -1e-12, 30.0].map(facing),
        ["s", "sw", "e", "s", "030"]
    );
}
