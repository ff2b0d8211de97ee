//! The pixels of a page.

use std::array;

use rayon::prelude::*;

use super::{Sheet, Strip, layout::Page};
use crate::{
    Bitmap,
    picture::{Pixel, Rect},
};

/// How many sprites are prepared side by side before they are pasted.
const BATCH: usize = 256;

/// `page`, drawn with the pictures that `pictures` picks from each strip.
pub fn page(sheet: &Sheet, page: &Page, pictures: fn(&Strip) -> &Vec<Bitmap>) -> Bitmap {
    let [width, height] = page.size;
    let bleed = sheet.options.bleed;
    let mut canvas = Bitmap {
        width,
        height,
        pixels: vec![[0; 4]; width as usize * height as usize],
    };
    for cells in page.cells.chunks(BATCH) {
        let sprites = cells.par_iter().map(|cell| {
            let mut sprite = extrude(&pictures(&sheet.strips[cell.strip])[cell.frame], cell.source, bleed);
            spread_color(&mut sprite, bleed);
            sprite
        });
        for (cell, sprite) in cells.iter().zip(sprites.collect::<Vec<_>>()) {
            paste(&mut canvas, &sprite, cell.place.x - bleed, cell.place.y - bleed);
        }
    }
    canvas
}

/// `source` with a border of `bleed` pixels: what lies around it in the frame, and beyond that the frame's edge again.
fn extrude(frame: &Bitmap, source: Rect, bleed: u32) -> Bitmap {
    let clamp = |position: u32, side: u32| position.saturating_sub(bleed).min(side - 1);
    let [width, height] = source.size().map(|side| side + 2 * bleed);
    let mut pixels = Vec::with_capacity(width as usize * height as usize);
    for y in source.y..source.y + height {
        let y = clamp(y, frame.height);
        pixels.extend((source.x..source.x + width).map(|x| frame.at(clamp(x, frame.width), y)));
    }
    Bitmap { width, height, pixels }
}

/// Gives transparent pixels near visible ones their colour, so that filtering draws no dark fringe.
fn spread_color(sprite: &mut Bitmap, distance: u32) {
    if distance == 0 {
        return;
    }
    let mut colored: Vec<bool> = sprite.pixels.iter().map(|pixel| pixel[3] != 0).collect();
    let size = [sprite.width, sprite.height].map(|side| side as usize);
    let mut reached = colored.clone();
    let mut ring: Vec<usize> = (0..colored.len()).filter(|&index| colored[index]).collect();
    for _ in 0..distance {
        let next = ring.iter().flat_map(|&index| around(index, size));
        ring = next
            .filter(|&index| !std::mem::replace(&mut reached[index], true))
            .collect();
        for &index in &ring {
            sprite.pixels[index] = mean(
                around(index, size)
                    .filter(|&at| colored[at])
                    .map(|at| sprite.pixels[at]),
            );
        }
        ring.iter().for_each(|&index| colored[index] = true);
    }
}

/// The pixel at `index` of a picture, and those that touch it.
fn around(index: usize, [width, height]: [usize; 2]) -> impl Iterator<Item = usize> {
    let near = |center: usize, side: usize| center.saturating_sub(1)..side.min(center + 2);
    let columns = near(index % width, width);
    near(index / width, height).flat_map(move |y| y * width + columns.start..y * width + columns.end)
}

/// A transparent pixel with the mean colour of a few.
fn mean(pixels: impl Iterator<Item = Pixel>) -> Pixel {
    let add =
        |sum: [u16; 4], [r, g, b, _]: Pixel| array::from_fn(|channel| sum[channel] + u16::from([r, g, b, 1][channel]));
    let [r, g, b, count] = pixels.fold([0; 4], add);
    [r, g, b, 0].map(|total| (total / count.max(1)) as u8)
}

fn paste(canvas: &mut Bitmap, sprite: &Bitmap, x: u32, y: u32) {
    let rows = canvas.pixels.chunks_exact_mut(canvas.width as usize).skip(y as usize);
    for (row, source) in rows.zip(sprite.pixels.chunks_exact(sprite.width as usize)) {
        row[x as usize..][..source.len()].copy_from_slice(source);
    }
}
