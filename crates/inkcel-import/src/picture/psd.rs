//! The flattened copy of its layers that ends a Photoshop file.

use crate::{cursor::Cursor, error::Result};

const GREY: usize = 1;
const RGB: usize = 3;

fn big_endian(input: &mut Cursor, bytes: usize) -> Result<usize> {
    Ok(input
        .take(bytes)?
        .iter()
        .fold(0, |value, &byte| value << 8 | usize::from(byte)))
}

/// RGBA bytes. The caller has checked the picture's size.
pub fn decode(bytes: &[u8]) -> Result<Vec<u8>> {
    let input = &mut Cursor::new(bytes);
    input.take(4)?;
    let version = big_endian(input, 2)?;
    input.take(6)?;
    let channels = big_endian(input, 2)?;
    let height = big_endian(input, 4)?;
    let width = big_endian(input, 4)?;
    let depth = big_endian(input, 2)?;
    let mode = big_endian(input, 2)?;
    if version != 1 || !matches!(depth, 8 | 16) || !matches!(mode, GREY | RGB) {
        return Err(error!(
            Unsupported,
            "only RGB and grey PSD files of 8 or 16 bits are read. Save it as PNG"
        ));
    }
    let colors = if mode == RGB { 3 } else { 1 };
    ensure!(channels >= colors, "the picture has only {channels} channels");
    let mut section = || big_endian(input, 4).and_then(|length| input.take(length));
    let _color_data = section()?;
    let _resources = section()?;
    let layers = section()?;
    let is_over_white = has_transparency(layers);
    let packed = big_endian(input, 2)?;
    ensure!(
        packed <= 1,
        "the picture has compression {packed}, where 0 or 1 belongs"
    );
    input.take(packed * 2 * height * channels)?;
    let length = width * height * depth / 8;
    let planes = (0..channels.min(colors + 1))
        .map(|_| {
            if packed == 1 {
                unpack(input, length)
            } else {
                input.take(length).map(<[u8]>::to_vec)
            }
        })
        .collect::<Result<Vec<_>>>()?;
    let pixel = |at: usize| {
        let [r, g, b] = [0, 1, 2].map(|channel| planes[channel % colors][at]);
        let alpha = planes.get(colors).map_or(255, |alpha| alpha[at]);
        let [r, g, b] = if is_over_white {
            [r, g, b].map(|value| without_white(value, alpha))
        } else {
            [r, g, b]
        };
        [r, g, b, alpha]
    };
    Ok((0..length).step_by(depth / 8).flat_map(pixel).collect())
}

/// Whether the channel after the colours is the layers' own transparency, which a negative count of layers says.
/// Otherwise it is a channel that the artist painted, and the colours are as they were.
fn has_transparency(layers: &[u8]) -> bool {
    let is_negative = |count: Option<&u8>| count.is_some_and(|&high_byte| high_byte >= 0x80);
    match layers.first_chunk() {
        // The layers of a 16-bit file are in a tagged block, after its length.
        Some([0, 0, 0, 0]) => {
            memchr::memmem::find(layers, b"8BIMLr16").is_some_and(|at| is_negative(layers.get(at + 12)))
        }
        _ => is_negative(layers.get(4)),
    }
}

/// The colour that gives `value` when it is laid over white at `alpha`.
fn without_white(value: u8, alpha: u8) -> u8 {
    let darkness = (u32::from(255 - value) * 255 + u32::from(alpha / 2)) / u32::from(alpha.max(1));
    255 - darkness.min(255) as u8
}

/// PackBits.
fn unpack(input: &mut Cursor, length: usize) -> Result<Vec<u8>> {
    let mut plane = Vec::new();
    while plane.len() < length {
        match usize::from(input.u8()?) {
            128 => {}
            copied @ ..128 => plane.extend(input.take(copied + 1)?),
            repeated => plane.extend(std::iter::repeat_n(input.u8()?, 257 - repeated)),
        }
    }
    Ok(plane)
}
