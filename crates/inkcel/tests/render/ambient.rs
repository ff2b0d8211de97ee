//! Ambient light, against brute-force integration over the sphere.

use std::f64::consts::{PI, TAU};

use glam::DVec3;
use inkcel::{Color, Picture, Renderer, export, scene::model::Bitmap};
use inkcel_scene::color::encode;

use crate::{shapes::*, support::*};

const AMBIENT_ONLY: &str =
    "look.preset=none look.shade.kind=two-tone look.shade.shadow=black light.color=black image.color_space=linear";

/// The direction of a place in a panorama, with u and v from 0 to 1.
fn direction(u: f64, v: f64) -> DVec3 {
    let around = (u - 0.5) * TAU;
    let ring = (v * PI).sin();
    DVec3::new(ring * around.sin(), (v * PI).cos(), -ring * around.cos())
}

/// Checks a globe's picture against the cosine-weighted mean of `radiance` over each normal's hemisphere.
fn assert_integrates(picture: &Picture, radiance: impl Fn(DVec3) -> DVec3, within: u8) {
    const STEPS: u32 = 200;
    // A Fibonacci spiral spreads directions evenly, and shares nothing with the renderer's grid.
    let spiral = (0..STEPS * STEPS).map(f64::from).map(|i| {
        direction(
            (i * 0.618_033_988_75).fract(),
            (1.0 - 2.0 * (i + 0.5) / f64::from(STEPS * STEPS)).acos() / PI,
        )
    });
    for (x, y) in [(100, 100), (160, 100), (35, 90), (100, 28), (120, 170), (60, 50)] {
        let flat = DVec3::new(f64::from(x) - 99.5, 99.5 - f64::from(y), 0.0) / 80.0;
        let normal = flat.with_z((1.0 - flat.length_squared()).sqrt());
        let light: DVec3 = spiral
            .clone()
            .map(|to| radiance(to) * to.dot(normal).max(0.0))
            .sum::<DVec3>()
            * 4.0
            / f64::from(STEPS * STEPS);
        assert_color(
            picture.at(x, y),
            light
                .to_array()
                .map(|light| (255.0 * encode(light as f32)).round() as u8),
            within,
        );
    }
}

fn one_colour_comes_back_as_it_is(renderer: &Renderer) {
    let picture = draw(
        renderer,
        &globe(Color::WHITE),
        &format!("{AMBIENT_ONLY} ambient.color=#4080c0"),
    );
    assert_eq!(
        tones(&picture)
            .iter()
            .filter(|tone| distance(**tone, [64, 128, 192, 255]) == 0)
            .count(),
        1
    );
    assert_color(picture.at(150, 60), [64, 128, 192], 0);
}

fn sky_equator_and_ground_integrate(renderer: &Renderer) {
    let picture = draw(
        renderer,
        &globe(Color::WHITE),
        &format!("{AMBIENT_ONLY} ambient.sky=#80c0ff ambient.equator=#808080 ambient.ground=#c04020"),
    );
    let [sky, equator, ground] =
        [0x80c0ff, 0x808080, 0xc04020].map(|rgb| Color::hex(rgb).rgb(inkcel::scene::ColorSpace::Linear).as_dvec3());
    assert_integrates(
        &picture,
        |to| equator.lerp(if to.y > 0.0 { sky } else { ground }, to.y.abs()),
        2,
    );
}

fn a_high_range_panorama_integrates(renderer: &Renderer) {
    let glow = |to: DVec3, center: DVec3| to.dot(center.normalize()).max(0.0).powi(4);
    let radiance = |to: DVec3| {
        DVec3::new(
            2.0 * glow(to, DVec3::ONE),
            1.5 * glow(to, DVec3::new(-1.0, 0.2, -0.3)),
            1.2 * glow(to, DVec3::NEG_Y),
        ) + 0.2
    };
    let panorama = Bitmap::from_fn(128, 64, |x, y| {
        radiance(direction((f64::from(x) + 0.5) / 128.0, (f64::from(y) + 0.5) / 64.0))
            .as_vec3()
            .to_array()
    });
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sky.exr");
    export::save_channels(&panorama, ["R", "G", "B"], &export::Destination::new(&path)).unwrap();
    assert_integrates(
        &draw(
            renderer,
            &globe(Color::WHITE),
            &format!("{AMBIENT_ONLY} ambient.panorama={}", path.display()),
        ),
        radiance,
        3,
    );
}

on_both!(
    one_colour_comes_back_as_it_is,
    sky_equator_and_ground_integrate,
    a_high_range_panorama_integrates
);
