//! Every kind of ambient light, as nine spherical-harmonic coefficients of radiance.

use std::f32::consts::{PI, TAU};

use glam::{DVec3, Vec3, Vec4};
use inkcel_scene::{ColorSpace, Fault, ResolvedAmbient, color, model::Bitmap};
use inkcel_shading::{
    lanes::{Level, dispatch},
    layout::Globals,
    shader,
};
use rayon::prelude::*;

use crate::{Files, Frame};

type Harmonics = [Vec3; 9];

/// The real spherical harmonics of the first three bands.
fn basis(Vec3 { x, y, z }: Vec3) -> [f32; 9] {
    let band1 = 0.488_603;
    let band2 = 1.092_548;
    let zonal = 0.315_392 * (3.0 * z * z - 1.0);
    let sectoral = 0.546_274 * (x * x - y * y);
    [
        0.282_095,
        band1 * y,
        band1 * z,
        band1 * x,
        band2 * x * y,
        band2 * y * z,
        zonal,
        band2 * x * z,
        sectoral,
    ]
}

/// Projects the radiance of an equirectangular grid, given by column, row and direction.
fn project(width: u32, height: u32, radiance: impl Fn(u32, u32, Vec3) -> Vec3 + Sync) -> Harmonics {
    let bearings: Vec<_> = (0..width)
        .map(|x| (((x as f32 + 0.5) / width as f32 - 0.5) * TAU).sin_cos())
        .collect();
    let row = |y: u32| {
        let polar = |y: f32| y / height as f32 * PI;
        let (ring, up) = polar(y as f32 + 0.5).sin_cos();
        let solid_angle = 2.0 * ring * polar(0.5).sin() * TAU / width as f32;
        let mut sums = [Vec3::ZERO; 9];
        for (x, (right, ahead)) in (0..).zip(&bearings) {
            let direction = Vec3::new(ring * right, up, -ring * ahead);
            let light = radiance(x, y, direction) * solid_angle;
            sums.iter_mut()
                .zip(basis(direction))
                .for_each(|(sum, weight)| *sum += light * weight);
        }
        sums
    };
    // The rows are added in order, so that the result does not depend on the threads.
    let rows: Vec<Harmonics> = (0..height).into_par_iter().with_min_len(32).map(row).collect();
    rows.into_iter().fold([Vec3::ZERO; 9], add)
}

fn add(a: Harmonics, b: Harmonics) -> Harmonics {
    std::array::from_fn(|i| a[i] + b[i])
}

fn from_panorama(panorama: &Bitmap<[f32; 3]>, space: ColorSpace) -> Harmonics {
    project(panorama.width, panorama.height, |x, y, _| {
        let light = Vec3::from(panorama.at(x, y)).map(|light| if light.is_finite() { light.max(0.0) } else { 0.0 });
        if space == ColorSpace::Gamma {
            light.map(color::encode)
        } else {
            light
        }
    })
}

impl Frame {
    /// The ambient light on a surface that faces `normal` in the world, in the space that shading works in.
    pub fn ambient_on(&self, normal: Vec3) -> Vec3 {
        let Vec3 { x, y, z } = glam::Mat3::from(self.uniforms.world_from_view).transpose() * normal;
        dispatch!(Level::new(), s => shader::ambient_light(s, &Globals::of(&self.uniforms), x, y, z, 0.0)).into()
    }
}

/// The coefficients of all that `ambient` gives.
pub fn harmonics(ambient: &ResolvedAmbient, space: ColorSpace, files: &dyn Files) -> Result<[Vec4; 9], Fault> {
    let mut sum = ambient.sh.unwrap_or_default().map(|rgb| DVec3::from(rgb).as_vec3());
    let [even, sky, equator, ground] =
        [ambient.color, ambient.sky, ambient.equator, ambient.ground].map(|color| color.map(|color| color.rgb(space)));
    sum[0] += even.unwrap_or_default() * (4.0 * PI).sqrt();
    if sky.or(equator).or(ground).is_some() {
        let sky = sky.unwrap_or_default();
        let ground = ground.unwrap_or_default();
        let equator = equator.unwrap_or((sky + ground) / 2.0);
        sum = add(
            sum,
            project(8, 64, |_, _, to| {
                equator.lerp(if to.y > 0.0 { sky } else { ground }, to.y.abs())
            }),
        );
    }
    if let Some(path) = &ambient.panorama {
        sum = add(sum, from_panorama(&files.panorama(path)?, space));
    }
    Ok(sum.map(|coefficient| (coefficient * ambient.intensity as f32).extend(0.0)))
}
