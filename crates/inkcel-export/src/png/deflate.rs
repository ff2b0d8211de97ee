//! A picture's zlib stream, made band by band.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use super::{
    adler::Adler,
    bits::Bits,
    code::{Code, Coder, Histogram, MAX_CODE_BITS},
    filter::{Filter, Rows},
};

/// Bands depend on the picture alone, so the bytes are the same at any thread count. Each costs a 160-byte header.
const BAND_BYTES: usize = 1 << 18;
/// About how many rows the code is fitted to.
const SAMPLE_ROWS: usize = 24;

/// Deflate with a 32 KiB window, at the fastest level.
const ZLIB_HEADER: [u8; 2] = [0x78, 0x01];
/// The length of an empty stored block, and its complement.
const NO_STORED_BYTES: [u8; 4] = [0, 0, 0xff, 0xff];

struct Band {
    bytes: Vec<u8>,
    checksum: Adler,
}

/// The stream, in one piece a band.
pub fn compress(level: Level, rows: Rows) -> Vec<Vec<u8>> {
    let code = Code::fit(&dispatch!(level, simd => sample(simd, rows)));
    let band_rows = BAND_BYTES.div_ceil(rows.row_bytes);
    let mut bands: Vec<Band> = (0..rows.count.div_ceil(band_rows))
        .into_par_iter()
        .map_init(
            || Filter::new(rows),
            |filter, band| {
                let span = band * band_rows..rows.count.min((band + 1) * band_rows);
                dispatch!(level, simd => compress_band(simd, rows, span, filter, &code))
            },
        )
        .collect();

    let whole = bands.iter().fold(Adler::EMPTY, |whole, band| whole.then(band.checksum));
    let last = bands.len() - 1;
    bands[0].bytes.splice(..0, ZLIB_HEADER);
    bands[last].bytes.extend(whole.checksum.to_be_bytes());
    bands.into_iter().map(|band| band.bytes).collect()
}

#[inline(always)]
fn sample<S: Simd>(simd: S, rows: Rows) -> Histogram {
    let mut filter = Filter::new(rows);
    let mut histogram = Histogram::default();
    // An odd step does not fall in with dither patterns or doubled pixels.
    let step = (rows.count / SAMPLE_ROWS) | 1;
    for y in (step / 2..rows.count).step_by(step) {
        filter.row(simd, y).tokenize(&mut histogram);
    }
    histogram
}

/// One block of the rows in `span`, and an empty stored block that brings it to a byte boundary.
#[inline(always)]
fn compress_band<S: Simd>(simd: S, rows: Rows, span: Range<usize>, filter: &mut Filter, code: &Code) -> Band {
    let is_last = span.end == rows.count;
    let worst_row = ((rows.row_bytes + 1) * MAX_CODE_BITS as usize).div_ceil(8);
    let mut stream = code.block_start.clone();
    let mut checksum = Adler::EMPTY;
    for y in span {
        let row = filter.row(simd, y);
        stream.append(
            worst_row,
            #[inline(always)]
            |out| row.tokenize(&mut Coder { code, out }),
        );
        checksum = checksum.then(row.checksum());
    }
    stream.put(code.end_of_block().then(Bits::new(is_last.into(), 3)));
    let mut bytes = stream.into_bytes();
    bytes.extend(NO_STORED_BYTES);
    Band { bytes, checksum }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Bitmap, picture::Rect};

    #[test]
    fn the_baseline_instruction_set_gives_the_same_bytes() {
        let picture = Bitmap::from_fn(333, 444, |x, y| {
            [(x * y / 999) as u8, (y / 9) as u8, (x / 70) as u8, 255]
        });
        let rows = Rows::of(&picture, Rect::sized([333, 444]));
        assert!(compress(Level::new(), rows) == compress(Level::baseline(), rows));
    }
}
