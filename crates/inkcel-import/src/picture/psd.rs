//! The flattened copy of its layers that ends a Photoshop file.

use crate::{cursor::Cursor, error::Result};

const GREY: usize = 1;
const RGB: usize = 3;

fn big_endian(input: &mut Cursor, bytes: usize) -> Result<usize> {
    Ok(input.take(bytes)?.iter().fold(0, |value, &byte| value << 8 | usize::from(byte)))
}

/// RGBA bytes. The caller has checked the picture's size.
pub fn decode(bytes: &[u8]) -> Result<Vec<u8>> {
    let input = &mut Cursor::new(bytes);
    input.take(4)?;
    let version = big_endian(input, 2)?;
    input.take(6)?;
    let (channels, height, width) = (big_endian(input, 2)?, big_endian(input, 4)?, big_endian(input, 4)?);
    let (depth, mode) = (big_endian(input, 2)?, big_endian(input, 2)?);
    if version != 1 || !matches!(depth, 8 | 16) || !matches!(mode, GREY | RGB) {
        return Err(error!(Unsupported, "only RGB and grey PSD files of 8 or 16 bits are read. Save it as PNG"));
    }
    let colors = if mode == RGB { 3 } else { 1 };
    ensure!(channels >= colors, "the picture has only {channels} channels");
    for _colour_data_resources_and_layers in 0..3 {
        let length = big_endian(input, 4)?;
        input.take(length)?;
    }
    let packed = big_endian(input, 2)?;
    ensure!(packed <= 1, "the picture has compression {packed}, where 0 or 1 belongs");
    input.take(packed * 2 * height * channels)?;
    let length = width * height * depth / 8;
    let planes = (0..channels.min(colors + 1))
        .map(|_| if packed == 1 { unpack(input, length) } else { input.take(length).map(<[u8]>::to_vec) })
        .collect::<Result<Vec<_>>>()?;
    let pixel = |at: usize| {
        let [r, g, b] = [0, 1, 2].map(|channel| planes[channel % colors][at]);
        [r, g, b, planes.get(colors).map_or(255, |alpha| alpha[at])]
    };
    Ok((0..length).step_by(depth / 8).flat_map(pixel).collect())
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
