//! PNG, with a compressor made for rendered pictures.
//!
//! Most of a toon picture's pixels equal the one above. So each row is subtracted from its neighbour with SIMD, which
//! also yields a bit mask of the pixels that changed, and only those are visited: each is written as the run of zeros
//! before it and four Huffman literals. There is no search for matches. One Huffman code, fitted to a sample of rows,
//! serves every band, and bands are compressed side by side.

mod adler;
mod bits;
mod code;
mod deflate;
mod filter;
mod huffman;

use std::io::{self, Write};

use bytemuck::Pod;
use fearless_simd::Level;
use rayon::prelude::*;

use crate::{
    Bitmap,
    picture::{Rect, dimensions},
};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// What a PNG's pixels are.
#[derive(Clone, Copy, PartialEq)]
pub enum Samples {
    /// sRGB and alpha.
    Rgba8,
    /// Data, with no colour space.
    Grey16,
}

pub fn write(out: &mut dyn Write, picture: &Bitmap) -> io::Result<()> {
    write_still(out, picture, Samples::Rgba8)
}

pub fn write_grey(out: &mut dyn Write, picture: &Bitmap<u16>) -> io::Result<()> {
    let pixels = picture.pixels.par_iter().map(|value| value.to_be_bytes()).collect();
    write_still(
        out,
        &Bitmap {
            width: picture.width,
            height: picture.height,
            pixels,
        },
        Samples::Grey16,
    )
}

fn write_still<P: Pod + Sync>(out: &mut dyn Write, picture: &Bitmap<P>, samples: Samples) -> io::Result<()> {
    write_header(out, dimensions(picture), samples)?;
    for piece in compress(picture, Rect::sized(dimensions(picture))) {
        write_chunk(out, b"IDAT", &[&piece])?;
    }
    write_end(out)
}

/// The zlib stream of `region`'s filtered rows, in pieces that each fit a chunk.
pub fn compress<P: Pod + Sync>(picture: &Bitmap<P>, region: Rect) -> Vec<Vec<u8>> {
    deflate::compress(Level::new(), filter::Rows::of(picture, region))
}

pub fn write_header(out: &mut dyn Write, [width, height]: [u32; 2], samples: Samples) -> io::Result<()> {
    let [depth, color_type] = match samples {
        Samples::Rgba8 => [8, 6],
        Samples::Grey16 => [16, 0],
    };
    out.write_all(SIGNATURE)?;
    write_chunk(
        out,
        b"IHDR",
        &[
            &width.to_be_bytes(),
            &height.to_be_bytes(),
            &[depth, color_type, 0, 0, 0],
        ],
    )?;
    if samples == Samples::Rgba8 {
        write_chunk(out, b"sRGB", &[&[0]])?;
    }
    Ok(())
}

pub fn write_end(out: &mut dyn Write) -> io::Result<()> {
    write_chunk(out, b"IEND", &[])
}

pub fn write_chunk(out: &mut dyn Write, name: &[u8; 4], parts: &[&[u8]]) -> io::Result<()> {
    let length: usize = parts.iter().map(|part| part.len()).sum();
    out.write_all(&(length as u32).to_be_bytes())?;
    let mut crc = crc32fast::Hasher::new();
    for part in [&name[..]].iter().chain(parts) {
        crc.update(part);
        out.write_all(part)?;
    }
    out.write_all(&crc.finalize().to_be_bytes())
}
