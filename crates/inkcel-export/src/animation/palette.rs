//! One palette for a whole GIF. A colour always maps to the same entry, with no dithering, so nothing flickers.

use std::{
    cmp::Reverse,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use quantette::{
    PaletteSize,
    deps::palette::Srgb,
    wu::{BinnerU8x3, WuU8x3},
};
use rayon::prelude::*;

use crate::{Bitmap, picture::Pixel};

type Rgb = [u8; 3];

/// The index of transparent pixels. It is also the background's, for readers that clear to that.
pub const CLEAR: u8 = 0;
const COLORS: usize = 255;
/// Less opaque pixels are clear, and the rest are opaque.
const ALPHA_CUTOFF: u8 = 128;
/// At most about twice this many pixels are looked at.
const SAMPLE_PIXELS: usize = 1 << 19;
/// A colour with more than one in this many pixels is a flat, and is kept exactly.
const FLAT_SHARE: usize = 200;
const CACHE_BITS: u32 = 18;

pub struct Palette {
    colors: Vec<Rgb>,
    /// The same colours by channel, which makes the search vectorise.
    channels: [Vec<f32>; 3],
    /// Recent answers, each a colour and its index in one word, shared by all threads.
    cache: Vec<AtomicU32>,
}

impl Palette {
    pub fn choose(samples: &[Bitmap]) -> Self {
        let colors = choose_colors(sample_colors(samples));
        let channels = [0, 1, 2].map(|channel| colors.iter().map(|color| f32::from(color[channel])).collect());
        Self {
            colors,
            channels,
            cache: (0..1 << CACHE_BITS).map(|_| AtomicU32::new(CLEAR.into())).collect(),
        }
    }

    /// The colour table, as the file holds it.
    pub fn table(&self) -> Vec<u8> {
        [&[0; 3], self.colors.as_flattened()].concat()
    }

    /// Appends the index of each pixel.
    pub fn index_row(&self, row: &[Pixel], indices: &mut Vec<u8>) {
        let mut last = ([0; 4], CLEAR);
        indices.extend(row.iter().map(|&pixel| {
            if pixel != last.0 {
                last = (pixel, opaque_color(pixel).map_or(CLEAR, |color| self.index(color)));
            }
            last.1
        }));
    }

    fn index(&self, color @ [r, g, b]: Rgb) -> u8 {
        let key = u32::from_be_bytes([r, g, b, 0]);
        let slot = &self.cache[((key >> 8).wrapping_mul(0x9e37_79b1) >> (32 - CACHE_BITS)) as usize];
        let entry = slot.load(Relaxed);
        if entry & !0xff == key && entry as u8 != CLEAR {
            return entry as u8;
        }
        let index = self.nearest(color);
        slot.store(key | u32::from(index), Relaxed);
        index
    }

    /// Distances are whole numbers that an `f32` holds exactly, so every machine agrees.
    fn nearest(&self, color: Rgb) -> u8 {
        let [r, g, b] = color.map(f32::from);
        let [reds, greens, blues] = &self.channels;
        let distances = reds.iter().zip(greens).zip(blues).map(|((red, green), blue)| {
            let [r, g, b] = [red - r, green - g, blue - b];
            3.0 * r * r + 4.0 * g * g + 2.0 * b * b
        });
        // Adding 2^23 puts the whole number in the low bits, from where it moves up to make room for the index.
        let ranks = distances
            .zip(1..)
            .map(|(distance, index)| ((distance + 8_388_608.0).to_bits() << 9) as i32 | index);
        ranks.fold(i32::MAX, i32::min) as u8
    }
}

fn opaque_color([r, g, b, alpha]: Pixel) -> Option<Rgb> {
    (alpha >= ALPHA_CUTOFF).then_some([r, g, b])
}

/// The colours of pixels spread over the samples, or of all where there are few.
fn sample_colors(samples: &[Bitmap]) -> Vec<Rgb> {
    let pixels: usize = samples.iter().map(|sample| sample.pixels.len()).sum();
    let step = (pixels / SAMPLE_PIXELS).max(1);
    let mut colors = Vec::new();
    for sample in samples {
        // The pixel taken from each run varies, or a step that divides the width would miss whole columns.
        let picks = sample
            .pixels
            .chunks(step)
            .zip(0u32..)
            .map(|(run, n)| run[(n.wrapping_mul(0x9e37_79b1) >> 8) as usize % run.len()]);
        colors.extend(picks.filter_map(opaque_color));
    }
    colors
}

fn choose_colors(mut pixels: Vec<Rgb>) -> Vec<Rgb> {
    pixels.par_sort_unstable_by_key(|&[r, g, b]| u32::from_be_bytes([0, r, g, b]));
    let mut groups: Vec<&[Rgb]> = pixels.chunk_by(|a, b| a == b).collect();
    groups.sort_by_key(|group| Reverse(group.len()));
    let exact = match groups.len() {
        few @ ..=COLORS => few,
        _ => groups.partition_point(|group| group.len() > pixels.len() / FLAT_SHARE),
    };
    let mut colors: Vec<Rgb> = groups[..exact].iter().map(|group| group[0]).collect();
    colors.extend(quantize(&groups[exact..], COLORS - exact));
    colors.extend(color_cube(COLORS - colors.len()));
    colors
}

/// Up to `count` colours that stand for these groups of pixels, by Wu's method.
fn quantize(groups: &[&[Rgb]], count: usize) -> Vec<Rgb> {
    let pixels: Vec<Srgb<u8>> = groups.iter().copied().flatten().map(|&color| color.into()).collect();
    match WuU8x3::run_slice(&pixels, BinnerU8x3::rgb()) {
        Ok(wu) => wu
            .palette(PaletteSize::from_usize_clamped(count))
            .iter()
            .map(|&color| color.into())
            .collect(),
        Err(_) => Vec::new(),
    }
}

/// Up to `count` evenly spread colours, for whatever the samples did not show.
fn color_cube(count: usize) -> Vec<Rgb> {
    let Some(side) = (2..=6).rfind(|side| side * side * side <= count) else {
        return Vec::new();
    };
    let level = |step: usize| (step % side * 255 / (side - 1)) as u8;
    (0..side * side * side)
        .map(|index| [index, index / side, index / side / side].map(level))
        .collect()
}
