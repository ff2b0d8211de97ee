//! Why a picture would show nothing.

use glam::{DVec3, Vec3Swizzles};
use inkcel_scene::{framing::Subject, model::Alpha};

use crate::{assembly::Assembly, posed::PosedParts, projection::Projection, style};

/// The reason, if none of `subject` can show through `projection`. `posed` is its only pose, if it stands still.
pub(crate) fn reason(
    assembly: &Assembly,
    posed: Option<&PosedParts>,
    subject: &Subject,
    projection: &Projection,
) -> Option<&'static str> {
    if assembly.parts.is_empty() || posed.is_some_and(|posed| posed.bounds().is_empty()) {
        return Some("every mesh is hidden");
    }
    let is_clear = |material_instance: &crate::assembly::MaterialInstance| {
        let material = assembly.material(material_instance);
        let opacity = material.color.map_or(1.0, |color| color.alpha()) * material_instance.look.color.alpha();
        match style::alpha(&material_instance.look) {
            Alpha::Opaque => false,
            Alpha::Mask(cutoff) => opacity < cutoff && !material_instance.is_animated,
            Alpha::Blend => opacity == 0.0 && !material_instance.is_animated,
        }
    };
    if assembly.materials.iter().all(is_clear) {
        return Some("every material is wholly transparent. Set look.alpha = \"opaque\" to see them");
    }
    let view = projection.shot.view();
    let corners = subject.extent.corners().map(|corner| view.transform_point3(corner));
    let all = |test: &dyn Fn(DVec3) -> bool| corners.into_iter().all(test);
    let half = projection.resolution.drawn().as_dvec2() / 2.0;
    let is_beside = |axis: usize, side: f64| all(&|at| side * at.xy()[axis] > half[axis] * projection.pixel(-at.z));
    if all(&|at| -at.z < projection.shot.near) {
        Some("the models are behind the camera, or nearer than camera.near")
    } else if all(&|at| -at.z > projection.shot.far) {
        Some("the models are beyond camera.far")
    } else if [0, 1]
        .into_iter()
        .any(|axis| is_beside(axis, 1.0) || is_beside(axis, -1.0))
    {
        Some("the camera looks past the models")
    } else if all(&|at| 2.0 * subject.extent.radius() < 0.5 * projection.pixel(-at.z)) {
        Some("the models are smaller than a pixel")
    } else {
        None
    }
}
