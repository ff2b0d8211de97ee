//! From the drawn planes to the wanted ones: finer samples are averaged, and hard pixels enlarged.
//!
//! Each function writes whole rows of a wanted plane, from the drawn rows that lie under them.

use glam::{UVec4, Vec4};
use inkcel_frame::{Frame, Resolution};
use inkcel_shading::layout::{PLANE_DEPTH, PLANE_ID, PLANE_WIDE_NORMAL};
use rayon::prelude::*;

use crate::Picture;

/// The mean of `pixels`, each counting as much as it is opaque, so that a transparent one leaves no fringe.
fn mean(pixels: impl Iterator<Item = [u8; 4]>, count: u32) -> [u8; 4] {
    let weighted = pixels
        .map(|pixel| UVec4::from(pixel.map(u32::from)))
        .map(|it| it.with_w(1) * it.w);
    let sum: UVec4 = weighted.sum();
    let color = (sum + sum.w / 2) / sum.w.max(1);
    color
        .with_w((sum.w + count / 2) / count)
        .to_array()
        .map(|channel| channel as u8)
}

/// The square of `side` pixels that starts at `column` of rows of `width`.
fn block<T: Copy>(rows: &[T], width: usize, column: usize, side: usize) -> impl Iterator<Item = T> {
    (0..side)
        .flat_map(move |line| &rows[line * width + column..][..side])
        .copied()
}

/// Depths and ids mean nothing when mixed, so of those one is picked.
pub(crate) fn words(resolution: Resolution, plane: u32, drawn: &[u32], out: &mut [[u8; 4]]) {
    let drawn_width = resolution.drawn().x as usize;
    let shrink = resolution.shrink as usize;
    let enlarge = resolution.enlarge as usize;
    let is_picked = matches!(plane, PLANE_DEPTH | PLANE_ID);
    out.par_chunks_mut(resolution.output.x as usize)
        .enumerate()
        .for_each(|(y, row)| {
            let under = &drawn[y * shrink / enlarge * drawn_width..];
            if shrink == 1 {
                return row
                    .chunks_mut(enlarge)
                    .zip(under)
                    .for_each(|(block, pixel)| block.fill(pixel.to_le_bytes()));
            }
            for (x, pixel) in row.iter_mut().enumerate() {
                let block = || block(under, drawn_width, x * shrink, shrink);
                let middle = under[(drawn_width + 1) * (shrink / 2) + x * shrink];
                *pixel = if is_picked || block().all(|other| other == middle) {
                    middle.to_le_bytes()
                } else {
                    mean(block().map(u32::to_le_bytes), (shrink * shrink) as u32)
                };
            }
        });
}

/// Colours are premultiplied. Normals are not, and keep their length.
pub(crate) fn floats(frame: &Frame, resolution: Resolution, plane: u32, drawn: [&[u32]; 2], out: &mut [[f32; 4]]) {
    let drawn_width = resolution.drawn().x as usize;
    let shrink = resolution.shrink as usize;
    let enlarge = resolution.enlarge as usize;
    let count = (shrink * shrink) as f32;
    let rows = out.par_chunks_mut(resolution.output.x as usize).enumerate();
    rows.for_each_with(vec![[0.0; 4]; shrink * drawn_width], |under, (y, row)| {
        let words = drawn.map(|plane| &plane[y * shrink / enlarge * drawn_width..][..under.len()]);
        inkcel_cpu::unpack_floats(frame, plane, words, under);
        for (x, pixels) in row.chunks_mut(enlarge).enumerate() {
            let block = block(under, drawn_width, x * shrink, shrink).map(Vec4::from);
            let mean = if plane == PLANE_WIDE_NORMAL {
                let sum: Vec4 = block.map(|normal| normal.with_w(1.0) * normal.w).sum();
                sum.truncate().normalize_or_zero().extend(sum.w / count)
            } else {
                block.sum::<Vec4>() / count
            };
            pixels.fill(mean.into());
        }
    });
}

/// `picture`, with each square of `factor` pixels a side averaged to one.
pub fn shrunk(picture: &Picture, factor: u32) -> Picture {
    let span = |at: u32, side: u32| at * factor..((at + 1) * factor).min(side);
    Picture::from_fn(
        picture.width.div_ceil(factor),
        picture.height.div_ceil(factor),
        |x, y| {
            let columns = span(x, picture.width);
            let rows = span(y, picture.height);
            let count = columns.len() * rows.len();
            mean(
                rows.flat_map(|y| columns.clone().map(move |x| picture.at(x, y))),
                count as u32,
            )
        },
    )
}
