//! What several formats do to a picture before encoding it.

use std::ops::Range;

use crate::{Bitmap, ExportError, Format, Result};

pub type Pixel = [u8; 4];

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Rect {
    /// Stands in for an empty rectangle, which few formats can hold.
    const CORNER: Self = Self::sized([1, 1]);

    pub const fn sized([width, height]: [u32; 2]) -> Self {
        Self {
            x: 0,
            y: 0,
            width,
            height,
        }
    }

    pub fn size(self) -> [u32; 2] {
        [self.width, self.height]
    }

    /// The bounds of the pixels that are not fully transparent; at least one pixel.
    pub fn visible(picture: &Bitmap) -> Self {
        let is_visible = |pixel: &Pixel| pixel[3] != 0;
        Self::around(
            rows(picture).map(|row| Some(row.iter().position(is_visible)?..row.iter().rposition(is_visible)? + 1)),
        )
    }

    /// The bounds of the pixels that differ from `before`, or of all if there is none; at least one pixel.
    pub fn changed(picture: &Bitmap, before: Option<&Bitmap>) -> Self {
        let Some(before) = before else {
            return Self::sized(dimensions(picture));
        };
        Self::around(rows(picture).zip(rows(before)).map(|(row, old)| {
            if row == old {
                return None;
            }
            let differs = || row.iter().zip(old).map(|(new, old)| new != old);
            Some(differs().position(|differs| differs)?..differs().rposition(|differs| differs)? + 1)
        }))
    }

    /// The bounds of one span of columns a row.
    fn around(spans: impl Iterator<Item = Option<Range<usize>>>) -> Self {
        let rects = spans.zip(0..).filter_map(|(span, y)| {
            span.map(|span| Self {
                x: span.start as u32,
                y,
                width: span.len() as u32,
                height: 1,
            })
        });
        rects.reduce(Self::union).unwrap_or(Self::CORNER)
    }

    pub fn union(self, other: Self) -> Self {
        let x = self.x.min(other.x);
        let y = self.y.min(other.y);
        let right = (self.x + self.width).max(other.x + other.width);
        let bottom = (self.y + self.height).max(other.y + other.height);
        Self {
            x,
            y,
            width: right - x,
            height: bottom - y,
        }
    }

    /// The part of `picture` in this rectangle's row `y`, counted from the rectangle's top.
    pub fn row<P>(self, picture: &Bitmap<P>, y: u32) -> &[P] {
        let start = (self.y + y) as usize * picture.width as usize + self.x as usize;
        &picture.pixels[start..][..self.width as usize]
    }

    /// The part of `picture` in this rectangle, row by row.
    pub fn rows<P>(self, picture: &Bitmap<P>) -> impl Iterator<Item = &[P]> {
        (0..self.height).map(move |y| self.row(picture, y))
    }
}

pub fn dimensions<P>(picture: &Bitmap<P>) -> [u32; 2] {
    [picture.width, picture.height]
}

fn rows(picture: &Bitmap) -> impl Iterator<Item = &[Pixel]> {
    picture.pixels.chunks_exact(picture.width as usize)
}

/// Refuses a picture that is malformed or that `format` cannot hold. Encoders rely on this.
pub fn check<P>(picture: &Bitmap<P>, format: Format) -> Result<()> {
    format.check_size(dimensions(picture))?;
    check_matches(picture, dimensions(picture))
}

/// Refuses a picture that is malformed or not of the `expected` size.
pub fn check_matches<P>(picture: &Bitmap<P>, expected: [u32; 2]) -> Result<()> {
    let size = dimensions(picture);
    let count = picture.pixels.len();
    if size != expected {
        return Err(ExportError::SizeMismatch { expected, found: size });
    }
    if u64::from(picture.width) * u64::from(picture.height) != count as u64 {
        return Err(ExportError::PixelCount { size, count });
    }
    Ok(())
}

pub fn is_opaque(pixels: &[Pixel]) -> bool {
    // Whole chunks vectorise, where an early exit at each pixel would not.
    pixels
        .chunks(1024)
        .all(|chunk| chunk.iter().fold(255, |alpha, pixel| alpha & pixel[3]) == 255)
}

/// `pixel` over the colour `matte`. Encoded values are blended, as browsers and paint programs do.
pub fn flatten(pixel: Pixel, matte: [u8; 3]) -> [u8; 3] {
    let alpha = u16::from(pixel[3]);
    [0, 1, 2].map(|i| ((u16::from(pixel[i]) * alpha + u16::from(matte[i]) * (255 - alpha) + 127) / 255) as u8)
}
