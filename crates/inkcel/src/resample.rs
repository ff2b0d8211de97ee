//! From the drawn picture to the wanted one: finer samples are averaged, and hard pixels enlarged.

use glam::UVec4;
use inkcel_frame::Resolution;
use rayon::prelude::*;

/// The mean of `pixels`, each counting as much as it is opaque, so that a transparent one leaves no fringe.
fn mean(pixels: impl Iterator<Item = u32>, count: u32) -> [u8; 4] {
    let weighted = pixels.map(|pixel| UVec4::from(pixel.to_le_bytes().map(u32::from))).map(|it| it.with_w(1) * it.w);
    let sum: UVec4 = weighted.sum();
    ((sum + sum.w / 2) / sum.w.max(1)).with_w((sum.w + count / 2) / count).to_array().map(|channel| channel as u8)
}

/// Writes the whole rows `out` of the wanted picture from the rows of the drawn one that lie under them. With
/// `is_data` the pixels are numbers, which are picked and not averaged.
pub(crate) fn resample(resolution: Resolution, is_data: bool, drawn: &[u32], out: &mut [[u8; 4]]) {
    let (width, drawn_width) = (resolution.output.x as usize, resolution.drawn().x as usize);
    let (shrink, enlarge) = (resolution.shrink as usize, resolution.enlarge as usize);
    out.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
        let under = &drawn[y * shrink / enlarge * drawn_width..];
        if shrink == 1 {
            return row.chunks_mut(enlarge).zip(under).for_each(|(block, pixel)| block.fill(pixel.to_le_bytes()));
        }
        for (x, pixel) in row.iter_mut().enumerate() {
            let block = || (0..shrink).flat_map(|line| &under[line * drawn_width + x * shrink..][..shrink]).copied();
            let first = under[(drawn_width + 1) * (shrink / 2) + x * shrink];
            *pixel = if is_data || block().all(|other| other == first) {
                first.to_le_bytes()
            } else {
                mean(block(), (shrink * shrink) as u32)
            };
        }
    });
}
