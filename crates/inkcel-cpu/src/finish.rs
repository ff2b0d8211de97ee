//! The pass over whole pixels: ink, then the palette.

use std::cell::RefCell;

use fearless_simd::{Level, dispatch};
use glam::{IVec2, Vec2};
use inkcel_frame::Rect;
use inkcel_shading::{lanes::*, layout::Globals, shader};
use rayon::prelude::*;

use crate::{ViewContext, edges::Dab};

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
        Rect { min: (self.center - reach).as_ivec2(), max: (self.center + reach).as_ivec2() + 1 }
    }
}

/// Replaces the pixels of `row` from `at` on, a vector's worth or as many as are left.
#[inline(always)]
fn change<S: Simd>(s: S, row: &mut [u32], at: usize, how: impl FnOnce(U<S>) -> U<S>) {
    let count = U::<S>::LEN.min(row.len() - at);
    let mut rest = [0; MAX_LANES];
    if count < U::<S>::LEN {
        rest[..count].copy_from_slice(&row[at..]);
    }
    let pixels = if count < U::<S>::LEN { &mut rest[..] } else { &mut row[at..] };
    store(how(load(s, pixels, 0)), pixels, 0);
    if count < U::<S>::LEN {
        row[at..].copy_from_slice(&rest[..count]);
    }
}

#[inline(always)]
fn draw_ink<S: Simd>(s: S, g: &Globals, band: Rect, dabs: &[&Dab], ink: &mut Vec<u32>, pixels: &mut [u32]) {
    let (lanes, width) = (U::<S>::LEN, band.size().x as usize);
    let stride = width.next_multiple_of(lanes);
    ink.resize(ink.len().max(stride * BAND as usize), 0);
    // For each column of vectors, a bit for each row that has ink.
    let mut touched = vec![0_u32; stride / lanes];
    for &&Dab { center, along, radius, color } in dabs {
        let area = Dab { center, along, radius, color }.area().intersection(band);
        let (min, max) = (area.min - band.min, area.max - band.min);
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
            change(
                s,
                &mut pixels[row * width..][..width],
                column * lanes,
                #[inline(always)]
                |pixel| shader::with_ink(s, g, pixel, left),
            );
            rows &= rows - 1;
        }
    }
}

#[inline(always)]
fn apply_palette<S: Simd>(s: S, g: &Globals, band: Rect, pixels: &mut [u32]) {
    for (y, row) in (band.min.y..).zip(pixels.chunks_mut(band.size().x as usize)) {
        for at in (0..row.len()).step_by(U::<S>::LEN) {
            let x = lane_numbers(s).bitcast::<I<S>>() + (band.min.x + at as i32);
            change(
                s,
                row,
                at,
                #[inline(always)]
                |pixel| shader::with_palette(s, g, x, I::<S>::splat(s, y), pixel),
            );
        }
    }
}

/// Finishes `pixels`, which are the pass's window.
pub fn finish(level: Level, context: &ViewContext, dabs: &[Vec<Dab>], pixels: &mut [u32]) {
    let (window, has_palette) = (context.window, context.frame.uniforms.palette.count > 0);
    if !has_palette && dabs.iter().all(Vec::is_empty) {
        return;
    }
    // Sorting whole tiles' dabs into bands keeps this step, which is on one thread, short.
    let reach = |dabs: &Vec<Dab>| dabs.iter().fold(Rect::EMPTY, |area, dab| area.union(dab.area()));
    let tiles: Vec<(Rect, &Vec<Dab>)> =
        dabs.par_iter().filter(|dabs| !dabs.is_empty()).map(|dabs| (reach(dabs), dabs)).collect();
    let viewport = context.viewport(IVec2::ZERO, window, 0);
    let g = &context.globals(&viewport);
    let bands: Vec<Rect> = window.bands(BAND).collect();
    bands.into_par_iter().zip(pixels.par_chunks_mut((window.size().x * BAND) as usize)).for_each(|(band, pixels)| {
        let touches = |area: Rect| !area.intersection(band).is_empty();
        let near = tiles.iter().filter(|(area, _)| touches(*area)).flat_map(|(_, dabs)| dabs.iter());
        let dabs: Vec<&Dab> = near.filter(|dab| touches(dab.area())).collect();
        INK.with_borrow_mut(|ink| dispatch!(level, s => draw_ink(s, g, band, &dabs, ink, pixels)));
        if has_palette {
            dispatch!(level, s => apply_palette(s, g, band, pixels));
        }
    });
}
