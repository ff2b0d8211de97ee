//! PNG's row filters, and the sparse differences that they leave.

use bytemuck::Pod;
use fearless_simd::{prelude::*, u8x64, u32x16};

use super::adler::Adler;
use crate::{Bitmap, picture::Rect};

/// The unit in which differences are found: one colour pixel, or two grey ones.
pub type Quad = [u8; 4];

const VECTOR_BYTES: usize = 64;
/// A group's quads have one bit each in a `u64`.
const GROUP_QUADS: usize = 64;
const GROUP_BYTES: usize = GROUP_QUADS * size_of::<Quad>();

const FILTER_SUB: u8 = 1;
const FILTER_UP: u8 = 2;

/// A rectangle of a picture, as bytes.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    bytes: &'a [u8],
    stride: usize,
    pixel_bytes: usize,
    pub row_bytes: usize,
    pub count: usize,
}

impl<'a> Rows<'a> {
    pub fn of<P: Pod>(picture: &'a Bitmap<P>, region: Rect) -> Self {
        let pixel_bytes = size_of::<P>();
        let first = region.y as usize * picture.width as usize + region.x as usize;
        Self {
            bytes: bytemuck::cast_slice(&picture.pixels[first..]),
            stride: picture.width as usize * pixel_bytes,
            pixel_bytes,
            row_bytes: region.width as usize * pixel_bytes,
            count: region.height as usize,
        }
    }

    fn row(&self, y: usize) -> &'a [u8] {
        &self.bytes[y * self.stride..][..self.row_bytes]
    }
}

/// Takes the bytes of filtered rows, in order.
pub trait Tokens {
    fn byte(&mut self, byte: u8);
    fn zeros(&mut self, count: usize);
    /// `gap` quads of zeros, and then `quad`.
    fn quad(&mut self, gap: usize, quad: Quad);
}

/// Filters rows, reusing its buffers.
pub struct Filter<'a> {
    rows: Rows<'a>,
    up: FilteredRow,
    sub: FilteredRow,
    /// A row moved one pixel to the right.
    shifted: Vec<u8>,
}

impl<'a> Filter<'a> {
    pub fn new(rows: Rows<'a>) -> Self {
        let [up, sub] = [FILTER_UP, FILTER_SUB].map(|filter| FilteredRow::new(filter, rows.row_bytes));
        Self {
            rows,
            up,
            sub,
            shifted: vec![0; rows.row_bytes],
        }
    }

    /// Row `y` less the row above, or, where that leaves far more (a horizon, a vertical gradient), less its left
    /// neighbours.
    #[inline(always)]
    pub fn row<S: Simd>(&mut self, simd: S, y: usize) -> &FilteredRow {
        let row = self.rows.row(y);
        let mut up_changes = usize::MAX;
        if y > 0 {
            up_changes = self.up.subtract(simd, row, self.rows.row(y - 1));
            if up_changes <= row.len() / size_of::<Quad>() / 2 {
                return &self.up;
            }
        }
        let pixel = self.rows.pixel_bytes;
        self.shifted[pixel..].copy_from_slice(&row[..row.len() - pixel]);
        if self.sub.subtract(simd, row, &self.shifted) < up_changes / 2 {
            &self.sub
        } else {
            &self.up
        }
    }
}

/// One row less its prediction.
pub struct FilteredRow {
    filter: u8,
    length: usize,
    /// The differences, with zeros to fill the last group.
    groups: Vec<Group>,
    /// For each group, which of its quads are not zero.
    masks: Vec<u64>,
}

#[derive(Clone, Copy, bytemuck::Zeroable, Pod)]
#[repr(C, align(64))]
struct Group([u8; GROUP_BYTES]);

impl FilteredRow {
    fn new(filter: u8, length: usize) -> Self {
        let groups = length.div_ceil(GROUP_BYTES);
        Self {
            filter,
            length,
            groups: vec![Group([0; GROUP_BYTES]); groups],
            masks: vec![0; groups],
        }
    }

    /// Becomes `row - prediction`, and says how many quads of that are not zero.
    #[inline(always)]
    fn subtract<S: Simd>(&mut self, simd: S, row: &[u8], prediction: &[u8]) -> usize {
        let (row, row_end) = row.as_chunks();
        let (prediction, prediction_end) = prediction.as_chunks();
        let outputs = self.groups.iter_mut().zip(&mut self.masks);
        for ((group, mask), (row, prediction)) in outputs.zip(row.iter().zip(prediction)) {
            *mask = subtract_group(simd, row, prediction, group);
        }
        if !row_end.is_empty() {
            let last = row.len();
            self.masks[last] = subtract_group(simd, &padded(row_end), &padded(prediction_end), &mut self.groups[last]);
        }
        self.masks.iter().map(|mask| mask.count_ones() as usize).sum()
    }

    /// Feeds `tokens` the filter's number and then the differences.
    #[inline(always)]
    pub fn tokenize(&self, tokens: &mut impl Tokens) {
        tokens.byte(self.filter);
        let whole_quads = self.length / size_of::<Quad>();
        let mut done = 0;
        for (index, (group, &mask)) in self.groups.iter().zip(&self.masks).enumerate() {
            let first = index * GROUP_QUADS;
            let mut mask = mask & !u64::MAX.unbounded_shl((whole_quads - first) as u32);
            while mask != 0 {
                let bit = mask.trailing_zeros() as usize;
                tokens.quad(first + bit - done, group.0.as_chunks().0[bit]);
                done = first + bit + 1;
                mask &= mask - 1;
            }
        }
        tokens.zeros((whole_quads - done) * size_of::<Quad>());
        for &byte in &self.bytes()[whole_quads * size_of::<Quad>()..] {
            tokens.byte(byte);
        }
    }

    /// The checksum of what [`Self::tokenize`] gives. The zeros at either end are not read.
    pub fn checksum(&self) -> Adler {
        let offset = |group: usize| (group * GROUP_BYTES).min(self.length);
        let start = self.masks.iter().position(|&mask| mask != 0).map_or(0, offset);
        let end = self
            .masks
            .iter()
            .rposition(|&mask| mask != 0)
            .map_or(0, |last| offset(last + 1));
        Adler::of_byte(self.filter)
            .then(Adler::of_zeros(start))
            .then(Adler::of(&self.bytes()[start..end]))
            .then(Adler::of_zeros(self.length - end))
    }

    fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.groups)[..self.length]
    }
}

#[inline(always)]
fn subtract_group<S: Simd>(simd: S, row: &[u8; GROUP_BYTES], prediction: &[u8; GROUP_BYTES], out: &mut Group) -> u64 {
    let mut zero_quads = 0;
    for start in (0..GROUP_BYTES).step_by(VECTOR_BYTES) {
        let span = start..start + VECTOR_BYTES;
        let difference =
            u8x64::from_slice(simd, &row[span.clone()]) - u8x64::from_slice(simd, &prediction[span.clone()]);
        difference.store_slice(&mut out.0[span]);
        let quads: u32x16<S> = difference.bitcast();
        zero_quads |= quads.simd_eq(0).to_bitmask() << (start / size_of::<Quad>());
    }
    !zero_quads
}

#[inline(always)]
fn padded(bytes: &[u8]) -> [u8; GROUP_BYTES] {
    let mut group = [0; GROUP_BYTES];
    group[..bytes.len()].copy_from_slice(bytes);
    group
}
