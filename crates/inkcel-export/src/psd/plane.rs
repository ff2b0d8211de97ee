//! One channel of a layer, compressed.

use std::io::{self, Write};

use rayon::prelude::*;

use super::packbits;
use crate::{
    Bitmap,
    picture::{Pixel, Rect},
};

const BAND_ROWS: u32 = 64;
/// The number of the compression method.
const PACKBITS: [u8; 2] = [0, 1];

/// The packed rows of one channel, in bands.
pub struct Plane(Vec<Band>);

#[derive(Default)]
struct Band {
    row_lengths: Vec<[u8; 2]>,
    packets: Vec<u8>,
}

impl Plane {
    /// Packs the `channel` of each pixel in `region`.
    pub fn new(picture: &Bitmap, region: Rect, channel: impl Fn(Pixel) -> u8 + Sync) -> Self {
        let pack_band = |top: u32| {
            let mut band = Band::default();
            let mut values = Vec::new();
            for y in top..region.height.min(top + BAND_ROWS) {
                values.clear();
                values.extend(region.row(picture, y).iter().map(|&pixel| channel(pixel)));
                let start = band.packets.len();
                packbits::pack(&values, &mut band.packets);
                band.row_lengths
                    .push(((band.packets.len() - start) as u16).to_be_bytes());
            }
            band
        };
        Self(
            (0..region.height)
                .into_par_iter()
                .step_by(BAND_ROWS as usize)
                .map(pack_band)
                .collect(),
        )
    }

    /// How many bytes it takes when written alone.
    pub fn length(&self) -> usize {
        PACKBITS.len()
            + self
                .0
                .iter()
                .map(|band| 2 * band.row_lengths.len() + band.packets.len())
                .sum::<usize>()
    }
}

/// Writes the method, the length of every row of every plane, and then the rows.
pub fn write_planes(out: &mut dyn Write, planes: &[Plane]) -> io::Result<()> {
    let bands = || planes.iter().flat_map(|plane| &plane.0);
    out.write_all(&PACKBITS)?;
    bands().try_for_each(|band| out.write_all(band.row_lengths.as_flattened()))?;
    bands().try_for_each(|band| out.write_all(&band.packets))
}
