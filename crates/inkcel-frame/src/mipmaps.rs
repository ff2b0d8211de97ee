//! Ever smaller copies of a picture.

use std::sync::LazyLock;

use glam::{UVec2, Vec4};
use inkcel_scene::color;
use rayon::prelude::*;

/// Fine enough that the darkest sRGB levels, which lie closest in linear light, stay apart.
const STEPS: usize = 1 << 14;

static DECODED: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|byte| color::decode(byte as f32 / 255.0)));
static ENCODED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut level = 0;
    let mut next_from = color::decode(0.5 / 255.0);
    let step = |step: usize| {
        while step as f32 / STEPS as f32 >= next_from {
            level += 1;
            next_from = color::decode((f32::from(level) + 0.5) / 255.0);
        }
        level
    };
    (0..=STEPS).map(step).collect()
});

/// What a picture's alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AlphaUse {
    /// Nothing, so the colour under a clear texel is as good as any.
    #[default]
    Ignored,
    /// It blends.
    Blended,
    /// Texels below this are cut away. The alpha of each smaller level is the share that is left.
    CutBelow(u8),
}

/// The size of mipmap `level`.
pub fn level_size(size: UVec2, level: u32) -> UVec2 {
    (size >> level).max(UVec2::ONE)
}

/// The two texels between which the centre of the smaller one `at` lies, and the share of the second.
fn sources(at: usize, from: u32, to: u32) -> (usize, usize, f32) {
    let center = ((at as f32 + 0.5) * from as f32 / to as f32 - 0.5).max(0.0);
    (
        center as usize,
        (center as usize + 1).min(from as usize - 1),
        center.fract(),
    )
}

/// Writes the level after `large`, of `size`, to `small`. With `srgb`, colours are averaged as linear light.
pub fn halve(large: &[u32], size: UVec2, small: &mut [u32], srgb: bool, alpha: AlphaUse) {
    let half = level_size(size, 1);
    let decoded = &*DECODED;
    let encoded = &*ENCODED;
    let tested = |texel: u32| match alpha {
        AlphaUse::CutBelow(least) if texel >> 24 >= u32::from(least) => texel | 0xff00_0000,
        AlphaUse::CutBelow(_) => texel & 0x00ff_ffff,
        _ => texel,
    };
    // A trace of weight keeps a colour where all four are clear.
    let weight = |opacity: f32| {
        if alpha == AlphaUse::Ignored {
            1.0
        } else {
            opacity + 1e-6
        }
    };
    let light = |texel: u32| {
        let [r, g, b, a] = tested(texel).to_le_bytes();
        let channel = |byte: u8| {
            if srgb {
                decoded[usize::from(byte)]
            } else {
                f32::from(byte) / 255.0
            }
        };
        let opacity = f32::from(a) / 255.0;
        (Vec4::new(channel(r), channel(g), channel(b), 0.0) * weight(opacity)).with_w(opacity)
    };
    let byte = |value: f32| (value * 255.0 + 0.5) as u8;
    let channel = |value: f32| {
        if srgb {
            encoded[((value * STEPS as f32 + 0.5) as usize).min(STEPS)]
        } else {
            byte(value)
        }
    };
    let columns: Vec<_> = (0..half.x as usize).map(|x| sources(x, size.x, half.x)).collect();
    small
        .par_chunks_mut(half.x as usize)
        .with_min_len(32)
        .enumerate()
        .for_each(|(y, row)| {
            let (top, bottom, down) = sources(y, size.y, half.y);
            let [top, bottom] = [top, bottom].map(|y| &large[y * size.x as usize..][..size.x as usize]);
            for (texel, &(left, right, across)) in row.iter_mut().zip(&columns) {
                *texel = tested(top[left]);
                if [top[right], bottom[left], bottom[right]] != [top[left]; 3] {
                    let blend = |row: &[u32]| light(row[left]) * (1.0 - across) + light(row[right]) * across;
                    let mean = blend(top) * (1.0 - down) + blend(bottom) * down;
                    let color = mean / weight(mean.w);
                    *texel = u32::from_le_bytes([channel(color.x), channel(color.y), channel(color.z), byte(mean.w)]);
                }
            }
        });
}

/// Gives each clear texel the colour of the most opaque one around it, or else its colour in the `next` level, if there
/// is one. Filtering then brings in no hidden colour.
pub fn hide_clear_colors(texels: &mut [u32], size: UVec2, next: &[u32]) {
    let width = size.x as usize;
    let height = size.y as usize;
    let half = level_size(size, 1).as_usizevec2();
    let before = |at: usize, count: usize| at.checked_sub(1).unwrap_or(count - 1);
    let after = |at: usize, count: usize| if at + 1 == count { 0 } else { at + 1 };
    let mut columns = vec![0; width];
    for y in 0..height {
        if texels[y * width..][..width].iter().all(|texel| texel >> 24 != 0) {
            continue;
        }
        let [above, own, below] = [before(y, height), y, after(y, height)].map(|y| &texels[y * width..][..width]);
        // Alpha is the top byte, so the greatest word is the most opaque.
        for (x, column) in columns.iter_mut().enumerate() {
            *column = above[x].max(own[x]).max(below[x]);
        }
        for (x, texel) in texels[y * width..][..width].iter_mut().enumerate() {
            let most_opaque = columns[before(x, width)].max(columns[x]).max(columns[after(x, width)]);
            if *texel >> 24 == 0 {
                let coarser = next.get((y / 2).min(half.y - 1) * half.x + (x / 2).min(half.x - 1));
                *texel = coarser.filter(|_| most_opaque >> 24 == 0).unwrap_or(&most_opaque) & 0x00ff_ffff;
            }
        }
    }
}
