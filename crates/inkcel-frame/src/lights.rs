//! The lights of a frame: the scene's, the models' own, or the default key light.

use glam::{DAffine3, DVec3, Vec2, Vec3};
use inkcel_scene::{ColorSpace, Light, LightKind, MAX_LIGHTS, ResolvedLight, SceneAt, model::Lamp, pose::Pose};
use inkcel_shading::{
    lanes::{Level, dispatch},
    layout::{self, Globals, LIGHT_DIRECTIONAL, LIGHT_POINT, LIGHT_SPOT, Uniforms},
    shader,
};

use crate::assembly::Assembly;

const _: () = assert!(
    MAX_LIGHTS == layout::MAX_LIGHTS as usize,
    "a scene's limit is the shading's"
);

/// A model's lamp as a scene light, with the illuminance that it gives at `middle` as its intensity.
fn from_lamp(lamp: &Lamp, world: &DAffine3, middle: DVec3) -> ResolvedLight {
    let back = world.transform_vector3(DVec3::Z).normalize_or(DVec3::Y);
    let distance = if lamp.kind == LightKind::Directional {
        1.0
    } else {
        world.translation.distance(middle).max(1e-9)
    };
    Light {
        kind: Some(lamp.kind),
        from: Some(back.into()),
        color: Some(lamp.color),
        intensity: Some(lamp.intensity / (distance * distance)),
        position: Some(world.translation.into()),
        range: lamp.range,
        target: Some((world.translation - back).into()),
        angle: Some(lamp.cone[1]),
        softness: Some(1.0 - lamp.cone[0] / lamp.cone[1].max(1e-9)),
        ..Light::default()
    }
    .resolved()
}

/// The lights that the scene and its models hold. There is no exposure, so a model's brightest lamp is full light.
pub fn listed(scene: &SceneAt, assembly: &Assembly, poses: &[Pose], middle: DVec3) -> Vec<ResolvedLight> {
    let mut lights = scene.lights.clone();
    let by_default = lights.is_empty();
    for (instance, pose) in assembly
        .instances
        .iter()
        .zip(poses)
        .filter(|(instance, _)| instance.placement.lights.unwrap_or(by_default))
    {
        let shown = instance
            .model
            .nodes
            .iter()
            .enumerate()
            .filter(|(index, _)| !pose.hidden[*index]);
        let lamps = shown.filter_map(|(index, node)| Some((node.lamp.as_ref()?, &pose.world[index])));
        let own: Vec<ResolvedLight> = lamps.map(|(lamp, world)| from_lamp(lamp, world, middle)).collect();
        let brightest = own.iter().map(|light| light.intensity).fold(0.0, f64::max);
        let shining = own.into_iter().filter(|light| light.intensity > 0.0);
        lights.extend(shining.map(|light| ResolvedLight {
            intensity: light.intensity / brightest,
            ..light
        }));
    }
    lights
}

/// The lights in view space, strongest first, each with whether it throws shadows.
pub fn in_view(
    listed: &[ResolvedLight],
    view: &DAffine3,
    middle: DVec3,
    space: ColorSpace,
) -> Vec<(layout::Light, bool)> {
    let key = [Light::key().resolved()];
    let convert = |light: &ResolvedLight| {
        let from = DVec3::from(light.from).normalize_or(DVec3::Y);
        let position = DVec3::from(light.position.unwrap_or_default());
        let (kind, place) = match light.kind {
            LightKind::Directional if light.follow_camera => (LIGHT_DIRECTIONAL, from),
            LightKind::Directional => (LIGHT_DIRECTIONAL, view.transform_vector3(from)),
            LightKind::Point => (LIGHT_POINT, view.transform_point3(position)),
            LightKind::Spot => (LIGHT_SPOT, view.transform_point3(position)),
        };
        let axis = (light.target.map_or(middle, DVec3::from) - position).normalize_or(DVec3::NEG_Y);
        let [outer, inner] = [1.0, 1.0 - light.softness].map(|share| (light.angle * share).to_radians().cos() as f32);
        let converted = layout::Light {
            place: place.as_vec3(),
            kind,
            color: light.color.rgb(space) * light.intensity as f32,
            weight: 1.0,
            axis: view.transform_vector3(axis).as_vec3(),
            inverse_range: light.range.map_or(0.0, |range| range.recip() as f32),
            // A cone that fades over less than this would have an edge too sharp to soften.
            cone: Vec2::new(outer, inner.max(outer + 0.02 * (1.0 - outer))),
            ..layout::Light::default()
        };
        (converted, light.shadow)
    };
    let mut lights: Vec<_> = if listed.is_empty() { &key[..] } else { listed }
        .iter()
        .map(convert)
        .collect();
    lights.sort_by(|(a, _), (b, _)| b.color.max_element().total_cmp(&a.color.max_element()));
    lights.truncate(MAX_LIGHTS);
    lights
}

/// Works out what each of the lights of `uniforms` does beside the others, and what they do together. The models'
/// middle is at `middle`.
pub fn balance(uniforms: &mut Uniforms, Vec3 { x, y, z }: Vec3) {
    let (red, green, blue, brightness, backlit, key_strength, unclaimed) =
        dispatch!(Level::new(), s => shader::light_balance_at(s, &Globals::of(uniforms), x, y, z));
    uniforms.balance = layout::LightBalance {
        shade_color: Vec3::new(red, green, blue),
        brightness,
        backlit,
        key_strength,
        unclaimed,
        ..layout::LightBalance::default()
    };
    for index in 0..uniforms.light_count {
        let (weight, red, green, blue, rim) =
            dispatch!(Level::new(), s => shader::balanced_at(s, &Globals::of(uniforms), index, x, y, z));
        let light = &mut uniforms.lights[index as usize];
        light.weight = weight;
        light.shade_color = Vec3::new(red, green, blue);
        light.rim = rim;
    }
}
