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

/// The size of mipmap `level`.
pub fn level_size(size: UVec2, level: u32) -> UVec2 {
    (size >> level).max(UVec2::ONE)
}

/// The two texels between which the centre of the smaller one `at` lies, and the share of the second.
fn sources(at: usize, from: u32, to: u32) -> (usize, usize, f32) {
    let center = ((at as f32 + 0.5) * from as f32 / to as f32 - 0.5).max(0.0);
    (center as usize, (center as usize + 1).min(from as usize - 1), center.fract())
}

/// Writes the level after `large`, of `size`, to `small`. With `srgb`, colours are averaged as linear light.
pub fn halve(large: &[u32], size: UVec2, small: &mut [u32], srgb: bool) {
    let half = level_size(size, 1);
    let (decoded, encoded) = (&*DECODED, &*ENCODED);
    let light = |texel: u32| {
        let [r, g, b, a] = texel.to_le_bytes();
        let channel = |byte: u8| if srgb { decoded[usize::from(byte)] } else { f32::from(byte) / 255.0 };
        Vec4::new(channel(r), channel(g), channel(b), f32::from(a) / 255.0)
    };
    let byte = |value: f32| (value * 255.0 + 0.5) as u8;
    let channel =
        |value: f32| if srgb { encoded[((value * STEPS as f32 + 0.5) as usize).min(STEPS)] } else { byte(value) };
    let columns: Vec<_> = (0..half.x as usize).map(|x| sources(x, size.x, half.x)).collect();
    small.par_chunks_mut(half.x as usize).with_min_len(32).enumerate().for_each(|(y, row)| {
        let (top, bottom, down) = sources(y, size.y, half.y);
        let [top, bottom] = [top, bottom].map(|y| &large[y * size.x as usize..][..size.x as usize]);
        for (texel, &(left, right, across)) in row.iter_mut().zip(&columns) {
            *texel = top[left];
            if [top[right], bottom[left], bottom[right]] != [*texel; 3] {
                let blend = |row: &[u32]| light(row[left]).lerp(light(row[right]), across);
                let mean = blend(top).lerp(blend(bottom), down);
                *texel = u32::from_le_bytes([channel(mean.x), channel(mean.y), channel(mean.z), byte(mean.w)]);
            }
        }
    });
}
