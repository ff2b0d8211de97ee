//! The camera, the lights and the fog of a scene, in the terms that engines have.

use glam::{DAffine3, DMat3, DVec3, Vec3};
use inkcel_frame::Moment;
use inkcel_scene::{Color, Light, LightKind, ResolvedLight, framing::Bounds};
use inkcel_shading::layout::{FOG_EXP, FOG_LINEAR, FOG_NONE};

use crate::source::Source;

pub struct Camera {
    /// It looks along its -Z.
    pub matrix: DAffine3,
    pub target: DVec3,
    pub distance: f64,
    /// Vertical, in degrees.
    pub fov: f64,
    /// The height that it sees, if it has no perspective.
    pub orthographic: Option<f64>,
    pub near: f64,
    pub far: f64,
    /// Its clip depth at the target over that of inkcel's camera, which may stand elsewhere.
    pub clip_ratio: f64,
}

pub struct Lamp {
    pub kind: LightKind,
    /// It shines along its -Z. One that follows the camera is in the camera's space.
    pub matrix: DAffine3,
    pub follows_camera: bool,
    pub color: Color,
    /// Multiplies the colour's linear light.
    pub energy: f32,
    pub range: Option<f64>,
    /// In degrees from the axis, and the share of that over which it fades.
    pub angle: f64,
    pub softness: f64,
    pub shadow: bool,
}

pub enum Fog {
    /// Its start and its end.
    Linear(f32, f32),
    /// Each with its density.
    Exp(f32),
    Exp2(f32),
}

/// `light` as a colour and what multiplies its linear light.
pub fn split(light: Vec3) -> (Color, f32) {
    let energy = light.max_element().max(1.0);
    (Color::from_linear((light / energy).extend(1.0).into()), energy)
}

fn looking(position: DVec3, back: DVec3) -> DAffine3 {
    let back = back.normalize_or(DVec3::Y);
    let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
    DAffine3::from_mat3_translation(DMat3::from_cols(right, back.cross(right), back), position)
}

impl Source<'_> {
    pub fn bounds(&self) -> Bounds {
        self.prepared.subject().bounds
    }

    pub fn camera(&self) -> Camera {
        let shot = self.prepared.shot(Moment {
            time: self.time,
            turn: 0.0,
        });
        // A fitted camera without perspective sees behind itself too, which an engine's cannot.
        let extent = self.prepared.subject().extent;
        let reach = extent.radius() + extent.center().distance(shot.target);
        let (distance, near, far) = match shot.near > 0.0 {
            true => (shot.distance, shot.near, shot.far),
            false => (2.0 * reach, 0.1 * reach, 4.0 * reach),
        };
        let clip_depth = |distance: f64, near: f64, far: f64| (distance - near) * far / (far - near);
        Camera {
            matrix: DAffine3::from_rotation_translation(
                shot.rotation,
                shot.target + shot.rotation * DVec3::Z * distance,
            ),
            target: shot.target,
            fov: 2.0 * shot.slope.atan().to_degrees(),
            orthographic: shot.orthographic.then_some(2.0 * shot.slope * shot.distance),
            clip_ratio: clip_depth(distance, near, far) / clip_depth(shot.distance, shot.near.max(0.0), shot.far),
            distance,
            near,
            far,
        }
    }

    /// The strongest first.
    pub fn lamps(&self) -> Vec<Lamp> {
        let mut lights = self.prepared.lights(self.time);
        if lights.is_empty() {
            lights.push(Light::key().resolved());
        }
        let lamp = |light: ResolvedLight| {
            let position = DVec3::from(light.position.unwrap_or_default());
            let target = light.target.map_or(self.bounds().center(), DVec3::from);
            let is_sun = light.kind == LightKind::Directional;
            let (color, energy) = split(self.light(light.color.rgb(self.space()) * light.intensity as f32));
            Lamp {
                kind: light.kind,
                matrix: if is_sun {
                    looking(DVec3::ZERO, light.from.into())
                } else {
                    looking(position, position - target)
                },
                follows_camera: is_sun && light.follow_camera,
                range: light.range,
                angle: light.angle,
                softness: light.softness,
                shadow: light.shadow && self.has_shadows(),
                color,
                energy,
            }
        };
        let mut lamps = Vec::from_iter(lights.into_iter().map(lamp));
        let strength = |lamp: &Lamp| lamp.color.rgb(inkcel_scene::ColorSpace::Linear).max_element() * lamp.energy;
        lamps.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        lamps
    }

    /// The ambient light, in linear light, on a surface that faces up and on one that faces down.
    pub fn ambient(&self) -> [Vec3; 2] {
        [Vec3::Y, Vec3::NEG_Y].map(|normal| self.light(self.frame.ambient_on(normal)))
    }

    /// Its colour, and how it thickens with the distance from the camera.
    pub fn fog(&self) -> Option<(Color, Fog)> {
        let fog = self.frame.uniforms.fog;
        let camera = self.frame.uniforms.camera;
        let moved = self.camera().distance as f32 - camera.target_depth;
        let depth = |clip: f32| clip / camera.depth_scale + camera.near + moved;
        // An engine measures from the camera, and not from the near plane. The two agree at the target.
        let density =
            fog.density * (camera.target_depth - camera.near) * camera.depth_scale / (camera.target_depth + moved);
        let thickening = match fog.mode {
            FOG_NONE => return None,
            FOG_LINEAR => Fog::Linear(depth(fog.start), depth(fog.end)),
            FOG_EXP => Fog::Exp(density),
            _ => Fog::Exp2(density),
        };
        Some((self.color(fog.color.extend(1.0)), thickening))
    }
}
