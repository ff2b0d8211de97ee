//! Animated PNG. Each frame replaces the rectangle in which it differs from the one before.

use std::io::{self, BufWriter};

use super::batch::{Codec, PlacedFrame};
use crate::{
    Destination, Timeline,
    output::Sink,
    picture::Rect,
    png::{self, Samples, write_chunk},
};

const LOOP_FOREVER: [u8; 4] = [0; 4];
const KEEP_AND_REPLACE: [u8; 2] = [0, 0];

pub struct Apng {
    out: BufWriter<Sink>,
    delay: [u16; 2],
    /// The number of the next frame chunk.
    sequence: u32,
}

impl Apng {
    pub fn create(destination: &Destination, size: [u32; 2], timeline: Timeline) -> io::Result<Self> {
        let mut out = Sink::buffered(destination)?;
        png::write_header(&mut out, size, Samples::Rgba8)?;
        write_chunk(&mut out, b"acTL", &[&timeline.frames.to_be_bytes(), &LOOP_FOREVER])?;
        Ok(Self {
            out,
            delay: delay(timeline.fps),
            sequence: 0,
        })
    }

    fn write_numbered(&mut self, name: &[u8; 4], data: &[u8]) -> io::Result<()> {
        self.sequence += 1;
        write_chunk(&mut self.out, name, &[&(self.sequence - 1).to_be_bytes(), data])
    }
}

impl Codec for Apng {
    type Settings = ();
    type Packet = (Rect, Vec<Vec<u8>>);

    fn settings(&self) -> &() {
        &()
    }

    fn encode((): &(), frame: PlacedFrame) -> io::Result<Self::Packet> {
        let region = Rect::changed(frame.picture, frame.previous);
        Ok((region, png::compress(frame.picture, region)))
    }

    fn write(&mut self, (region, pieces): Self::Packet) -> io::Result<()> {
        let is_first = self.sequence == 0;
        let place = [region.width, region.height, region.x, region.y].map(u32::to_be_bytes);
        let delay = self.delay.map(u16::to_be_bytes);
        self.write_numbered(
            b"fcTL",
            &[place.as_flattened(), delay.as_flattened(), &KEEP_AND_REPLACE].concat(),
        )?;
        pieces.iter().try_for_each(|piece| {
            if is_first {
                write_chunk(&mut self.out, b"IDAT", &[piece])
            } else {
                self.write_numbered(b"fdAT", piece)
            }
        })
    }

    fn finish(mut self) -> io::Result<()> {
        png::write_end(&mut self.out)?;
        self.out.into_inner()?.commit()
    }
}

/// The fraction of 16-bit numbers that comes closest to a frame's seconds.
fn delay(fps: f64) -> [u16; 2] {
    let fractions = (1..=u16::MAX).map(|seconds| [seconds, (f64::from(seconds) * fps).round() as u16]);
    let error = |[seconds, frames]: &[u16; 2]| (f64::from(*frames) / f64::from(*seconds) - fps).abs();
    fractions.min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or([1, 1])
}
