//! Runs the shading's functions of whole pixels over planes that either back end has drawn.

use fearless_simd::{Level, dispatch};
use glam::IVec2;
use inkcel_frame::Frame;
use inkcel_shading::{
    lanes::*,
    layout::{Globals, PLANE_WIDE_NORMAL},
    shader,
};

use crate::ViewContext;

/// The first of `pixels`: a vector's worth, or as many as there are.
#[inline(always)]
pub fn read_some<S: Simd>(s: S, pixels: &[u32]) -> U<S> {
    if pixels.len() >= U::<S>::LEN {
        return load(s, pixels, 0);
    }
    let mut padded = [0; MAX_LANES];
    padded[..pixels.len()].copy_from_slice(pixels);
    load(s, &padded, 0)
}

/// Replaces those that [`read_some`] reads.
#[inline(always)]
pub fn write_some<S: Simd>(values: U<S>, pixels: &mut [u32]) {
    if pixels.len() >= U::<S>::LEN {
        store(values, pixels, 0);
    } else {
        pixels.copy_from_slice(&values.as_slice()[..pixels.len()]);
    }
}

#[inline(always)]
pub fn fit<S: Simd>(s: S, g: &Globals, [picture, lines, flats, shade, highlight]: [&mut [u32]; 5]) {
    for at in (0..picture.len()).step_by(U::<S>::LEN) {
        let ink = read_some(s, &lines[at..]);
        let paint = read_some(s, &flats[at..]);
        let factor = read_some(s, &shade[at..]);
        if (ink | paint | factor).simd_eq(0).all_true() && g.frame.palette.count == 0 {
            continue;
        }
        let whole = read_some(s, &picture[at..]);
        let (factor, added) = shader::fitted_light(s, g, whole, ink, paint, factor, read_some(s, &highlight[at..]));
        write_some::<S>(factor, &mut shade[at..]);
        write_some::<S>(added, &mut highlight[at..]);
    }
}

#[inline(always)]
fn unpack<S: Simd>(s: S, g: &Globals, plane: u32, [low, high]: [&[u32]; 2], floats: &mut [[f32; 4]]) {
    for (at, floats) in (0..).step_by(U::<S>::LEN).zip(floats.chunks_mut(U::<S>::LEN)) {
        let low = read_some(s, &low[at..]);
        let high = read_some(s, &high[at..]);
        let (x, y, z, w) = match plane {
            PLANE_WIDE_NORMAL => shader::unpack_normal(s, g, low, high),
            _ => shader::unpack_wide(s, g, low, high),
        };
        floats
            .iter_mut()
            .enumerate()
            .for_each(|(lane, pixel)| *pixel = [x[lane], y[lane], z[lane], w[lane]]);
    }
}

pub fn with_globals<T>(frame: &Frame, work: impl FnOnce(&Globals) -> T) -> T {
    let context = ViewContext {
        frame,
        shadows: &[],
        view: 0,
        window: frame.bounds(),
    };
    work(&context.globals(&context.viewport(IVec2::ZERO, frame.bounds(), 0)))
}

/// Makes the shade and the highlight stack to the picture again, after the planes have been resized. `stack` is the
/// same pixels of the picture, the lines, the flats, the shade and the highlight.
pub fn fit_light(frame: &Frame, stack: [&mut [u32]; 5]) {
    with_globals(frame, |g| dispatch!(Level::new(), s => fit(s, g, stack)));
}

/// Fills `floats` from the `words` of the wide `plane` and of the next.
pub fn unpack_floats(frame: &Frame, plane: u32, words: [&[u32]; 2], floats: &mut [[f32; 4]]) {
    with_globals(
        frame,
        |g| dispatch!(Level::new(), s => unpack(s, g, plane, words, floats)),
    );
}
