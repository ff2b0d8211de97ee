//! The colours that a style gives its paint, for formats that store colours and not formulas.

use glam::{UVec2, Vec3};
use inkcel_frame::Frame;
use inkcel_shading::{lanes::*, layout::Globals, shader};
use rayon::prelude::*;

use crate::pixels::{with_globals, write_some};

#[inline(always)]
fn fill_row<S: Simd>(s: S, g: &Globals, (style, h, to_light): (u32, f32, Vec3), v: f32, row: &mut [u32]) {
    let width = row.len() as f32;
    for (first, pixels) in (0..).step_by(U::<S>::LEN).zip(row.chunks_mut(U::<S>::LEN)) {
        let x: F<S> = (lane_numbers(s) + first).bitcast::<I<S>>().to_float();
        let Vec3 {
            x: right,
            y: up,
            z: back,
        } = to_light;
        let colors = shader::swatch(s, g, style, (x + 0.5) / width, F::<S>::splat(s, v), h, right, up, back);
        write_some::<S>(colors, pixels);
    }
}

/// The paint of style `style` over its texture coordinates from 0 to 1, as `size` RGBA pixels, where white light from
/// `to_light` gives it this `h`.
pub fn swatch(frame: &Frame, style: u32, h: f32, to_light: Vec3, size: UVec2) -> Vec<u32> {
    let mut pixels = vec![0; size.element_product() as usize];
    with_globals(frame, |g| {
        pixels.par_chunks_mut(size.x as usize).enumerate().for_each(|(y, row)| {
            let v = (y as f32 + 0.5) / size.y as f32;
            dispatch!(Level::new(), s => fill_row(s, g, (style, h, to_light), v, row));
        });
    });
    pixels
}

/// Ink of the colour `own` that takes `tint` from the surface `under` it, all as RGBA bytes.
pub fn ink_swatch(frame: &Frame, own: u32, under: u32, tint: f32) -> u32 {
    with_globals(
        frame,
        |g| dispatch!(Level::new(), s => shader::ink_swatch(s, g, own, under, tint)),
    )
}
