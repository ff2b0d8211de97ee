//! JPEG, encoded in bands on all cores.
//!
//! A restart marker resets all of the coder's state. So bands that were encoded as separate pictures with the same
//! tables join into one, with a marker between each two.

use std::io::{self, Write};

use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use rayon::prelude::*;

use crate::{
    Bitmap, Options,
    picture::{Pixel, flatten},
};

const DEFAULT_QUALITY: u8 = 92;
const BLOCK_SIDE: usize = 8;
/// Even at the greatest width, a band has fewer blocks than a restart interval can count.
const BAND_ROWS: usize = 8 * BLOCK_SIDE;

const START_OF_FRAME: u8 = 0xc0;
const FIRST_RESTART: u8 = 0xd0;
const START_OF_SCAN: u8 = 0xda;
const RESTART_INTERVAL: [u8; 4] = [0xff, 0xdd, 0, 4];
const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];

pub fn write(out: &mut dyn Write, picture: &Bitmap, options: &Options) -> io::Result<()> {
    let width = picture.width as usize;
    let bands = picture
        .pixels
        .par_chunks(width * BAND_ROWS)
        .map(|pixels| encode_band(pixels, width, options));
    let mut bands = bands.collect::<io::Result<Vec<_>>>()?;

    let first = &mut bands[0];
    let frame = find_segment(first, START_OF_FRAME);
    let scan = find_segment(first, START_OF_SCAN);
    first[frame + 5..][..2].copy_from_slice(&(picture.height as u16).to_be_bytes());
    let band_blocks = width.div_ceil(BLOCK_SIDE) * BAND_ROWS / BLOCK_SIDE;
    out.write_all(&first[..scan])?;
    out.write_all(&RESTART_INTERVAL)?;
    out.write_all(&(band_blocks as u16).to_be_bytes())?;
    out.write_all(&first[scan..first.len() - END_OF_IMAGE.len()])?;

    for (index, band) in bands[1..].iter().enumerate() {
        out.write_all(&[0xff, FIRST_RESTART + (index % 8) as u8])?;
        out.write_all(&band[segment_end(band, scan)..band.len() - END_OF_IMAGE.len()])?;
    }
    out.write_all(&END_OF_IMAGE)
}

fn encode_band(pixels: &[Pixel], width: usize, options: &Options) -> io::Result<Vec<u8>> {
    let matte = options.matte_bytes();
    let rgb: Vec<[u8; 3]> = pixels.iter().map(|&pixel| flatten(pixel, matte)).collect();
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, options.quality.unwrap_or(DEFAULT_QUALITY));
    // Subsampled chroma would smear flat colours across the ink between them.
    encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
    let height = pixels.len() / width;
    encoder
        .encode(rgb.as_flattened(), width as u16, height as u16, ColorType::Rgb)
        .map_err(io::Error::other)?;
    Ok(bytes)
}

/// Where the header segment with this marker starts.
fn find_segment(jpeg: &[u8], marker: u8) -> usize {
    let mut start = 2;
    while jpeg[start + 1] != marker {
        start = segment_end(jpeg, start);
    }
    start
}

fn segment_end(jpeg: &[u8], start: usize) -> usize {
    start + 2 + usize::from(u16::from_be_bytes([jpeg[start + 2], jpeg[start + 3]]))
}
