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
    let ([width, height], bleed) = (page.size, sheet.options.bleed);
    let mut canvas = Bitmap { width, height, pixels: vec![[0; 4]; width as usize * height as usize] };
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
    for _ in 0..distance {
        let blank = (0..colored.len()).filter(|&index| !colored[index]);
        let ring: Vec<_> = blank.filter_map(|index| Some((index, color_around(sprite, &colored, index)?))).collect();
        if ring.is_empty() {
            break;
        }
        for (index, pixel) in ring {
            (sprite.pixels[index], colored[index]) = (pixel, true);
        }
    }
}

/// A transparent pixel with the mean colour of the coloured ones around `index`.
fn color_around(sprite: &Bitmap, colored: &[bool], index: usize) -> Option<Pixel> {
    let (width, height) = (sprite.width as usize, sprite.height as usize);
    let near = |center: usize, side: usize| center.saturating_sub(1)..side.min(center + 2);
    let (mut sum, mut count) = ([0u16; 3], 0);
    for y in near(index / width, height) {
        for neighbor in near(index % width, width).map(|x| y * width + x).filter(|&neighbor| colored[neighbor]) {
            sum = array::from_fn(|channel| sum[channel] + u16::from(sprite.pixels[neighbor][channel]));
            count += 1;
        }
    }
    (count > 0).then(|| [sum[0], sum[1], sum[2], 0].map(|total| (total / count) as u8))
}

fn paste(canvas: &mut Bitmap, sprite: &Bitmap, x: u32, y: u32) {
    let rows = canvas.pixels.chunks_exact_mut(canvas.width as usize).skip(y as usize);
    for (row, source) in rows.zip(sprite.pixels.chunks_exact(sprite.width as usize)) {
        row[x as usize..][..source.len()].copy_from_slice(source);
    }
}
