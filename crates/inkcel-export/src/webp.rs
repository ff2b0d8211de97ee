//! Lossless still WebP, which is also what an animation's frames are made of.

use std::io;

use image_webp::{ColorType, WebPEncoder};

use crate::picture::Pixel;

/// A whole WebP file: the RIFF header and one `VP8L` chunk.
pub fn encode(pixels: &[Pixel], [width, height]: [u32; 2]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    WebPEncoder::new(&mut bytes)
        .encode(pixels.as_flattened(), width, height, ColorType::Rgba8)
        .map_err(io::Error::other)?;
    Ok(bytes)
}
