//! The pass over whole pixels: ink, the palette, and the fit of the layers.

use std::cell::RefCell;

use fearless_simd::{Level, dispatch};
use glam::{IVec2, Vec2};
use inkcel_frame::Rect;
use inkcel_shading::{
    lanes::*,
    layout::{Globals, INKED_PLANES, STACKED_PLANES},
    shader,
};
use rayon::prelude::*;

use crate::{
    ViewContext,
    edges::Dab,
    pixels::{self, read_some, write_some},
};

/// The rows in one task.
const BAND: i32 = 16;

thread_local! {
    /// The ink of a band. It is all zero between tasks.
    static INK: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

impl Dab {
    /// The pixels that it may touch.
    fn area(&self) -> Rect {
        let reach = self.along.abs() + Vec2::splat(self.radius);
        // Rounding towards zero is right for all but negative pixels, which are outside the picture.
        Rect {
            min: (self.center - reach).as_ivec2(),
            max: (self.center + reach).as_ivec2() + 1,
        }
    }
}

/// The rows of a band in one plane.
struct Rows<'a> {
    plane: u32,
    pixels: &'a mut [u32],
}

#[inline(always)]
fn draw_ink<S: Simd>(s: S, g: &Globals, band: Rect, dabs: &[&Dab], ink: &mut Vec<u32>, planes: &mut [Rows]) {
    let lanes = U::<S>::LEN;
    let width = band.size().x as usize;
    let stride = width.next_multiple_of(lanes);
    ink.resize(ink.len().max(stride * BAND as usize), 0);
    // For each column of vectors, a bit for each row that has ink.
    let mut touched = vec![0_u32; stride / lanes];
    for &&Dab {
        center,
        along,
        radius,
        color,
    } in dabs
    {
        let area = Dab {
            center,
            along,
            radius,
            color,
        }
        .area()
        .intersection(band);
        let min = area.min - band.min;
        let max = area.max - band.min;
        let columns = min.x as usize / lanes..(max.x as usize).div_ceil(lanes);
        for (column, rows) in columns.clone().zip(&mut touched[columns]) {
            *rows |= (1 << max.y) - (1 << min.y);
            let x = lane_numbers(s).bitcast::<I<S>>() + (band.min.x + (column * lanes) as i32);
            for row in min.y..max.y {
                let y = I::<S>::splat(s, band.min.y + row);
                let left = shader::ink_of(s, g, center.x, center.y, along.x, along.y, radius, color, x, y);
                let at = row as usize * stride + column * lanes;
                store(left.max(load::<S, U<S>>(s, ink, at)), ink, at);
            }
        }
    }
    for (column, mut rows) in touched.into_iter().enumerate() {
        while rows != 0 {
            let row = rows.trailing_zeros() as usize;
            let left: U<S> = load(s, ink, row * stride + column * lanes);
            store(U::<S>::splat(s, 0), ink, row * stride + column * lanes);
            for Rows { plane, pixels } in planes.iter_mut().filter(|rows| INKED_PLANES >> rows.plane & 1 != 0) {
                let pixels = &mut pixels[row * width + column * lanes..(row + 1) * width];
                write_some::<S>(shader::with_ink_in(s, g, *plane, read_some(s, pixels), left), pixels);
            }
            rows &= rows - 1;
        }
    }
}

#[inline(always)]
fn apply_palette<S: Simd>(s: S, g: &Globals, band: Rect, planes: &mut [Rows]) {
    let limited = shader::planes_with_palette(s, g);
    for Rows { pixels, .. } in planes.iter_mut().filter(|rows| limited >> rows.plane & 1 != 0) {
        for (y, row) in (band.min.y..).zip(pixels.chunks_mut(band.size().x as usize)) {
            for (x, pixels) in (band.min.x..).step_by(U::<S>::LEN).zip(row.chunks_mut(U::<S>::LEN)) {
                let x = lane_numbers(s).bitcast::<I<S>>() + x;
                write_some::<S>(
                    shader::with_palette(s, g, x, I::<S>::splat(s, y), read_some(s, pixels)),
                    pixels,
                );
            }
        }
    }
}

/// Finishes `planes`, which hold the window.
pub fn finish(level: Level, context: &ViewContext, dabs: &[Vec<Dab>], planes: &mut [&mut [u32]]) {
    let ViewContext { frame, window, .. } = *context;
    let has_palette = frame.uniforms.palette.count > 0;
    if !has_palette && !frame.has_stack() && dabs.iter().all(Vec::is_empty) {
        return;
    }
    // Sorting whole tiles' dabs into bands keeps this step, which is on one thread, short.
    let reach = |dabs: &Vec<Dab>| dabs.iter().fold(Rect::EMPTY, |area, dab| area.union(dab.area()));
    let tiles: Vec<(Rect, &Vec<Dab>)> = dabs
        .par_iter()
        .filter(|dabs| !dabs.is_empty())
        .map(|dabs| (reach(dabs), dabs))
        .collect();
    let viewport = context.viewport(IVec2::ZERO, window, 0);
    let g = &context.globals(&viewport);
    let mut bands: Vec<(Rect, Vec<Rows>)> = window.bands(BAND).map(|band| (band, Vec::new())).collect();
    for (plane, pixels) in frame.planes().zip(planes) {
        let pieces = pixels.chunks_mut((window.size().x * BAND) as usize);
        bands
            .iter_mut()
            .zip(pieces)
            .for_each(|((_, planes), pixels)| planes.push(Rows { plane, pixels }));
    }
    bands.into_par_iter().for_each(|(band, mut planes)| {
        let touches = |area: Rect| !area.intersection(band).is_empty();
        let near = tiles
            .iter()
            .filter(|(area, _)| touches(*area))
            .flat_map(|(_, dabs)| dabs.iter());
        let dabs: Vec<&Dab> = near.filter(|dab| touches(dab.area())).collect();
        INK.with_borrow_mut(|ink| dispatch!(level, s => draw_ink(s, g, band, &dabs, ink, &mut planes)));
        if has_palette {
            dispatch!(level, s => apply_palette(s, g, band, &mut planes));
        }
        let stacked = planes.into_iter().filter(|rows| STACKED_PLANES >> rows.plane & 1 != 0);
        if let Ok(stack) = Vec::from_iter(stacked.map(|rows| rows.pixels)).try_into() {
            dispatch!(level, s => pixels::fit(s, g, stack));
        }
    });
}
