//! Still WebP, which is also what an animation's frames are made of.

use std::io;

use image_webp::{ColorType, EncoderParams, WebPEncoder};

use crate::{Options, picture::Pixel};

/// A whole WebP file: lossless, unless the options give a quality.
pub fn encode(pixels: &[Pixel], [width, height]: [u32; 2], options: &Options) -> io::Result<Vec<u8>> {
    let mut params = EncoderParams::default();
    if let Some(quality) = options.quality {
        params.use_lossy = true;
        params.lossy_quality = quality;
    }
    let mut bytes = Vec::new();
    let mut encoder = WebPEncoder::new(&mut bytes);
    encoder.set_params(params);
    encoder.encode(pixels.as_flattened(), width, height, ColorType::Rgba8).map_err(io::Error::other)?;
    Ok(bytes)
}
