//! Animated WebP (RFC 9649). Each frame replaces the rectangle in which it differs from the one before.

use std::io::{self, Seek, SeekFrom, Write};

use super::batch::{Codec, PlacedFrame};
use crate::{Destination, Timeline, output::Spool, picture::Rect, webp};

const RIFF_HEADER: &[u8] = b"RIFF\0\0\0\0WEBP";
/// A chunk's name and length.
const CHUNK_HEADER_BYTES: usize = 8;
const ANIMATED_WITH_ALPHA: [u8; 4] = [0x12, 0, 0, 0];
const CLEAR_BACKGROUND_LOOP_FOREVER: [u8; 6] = [0; 6];
const KEEP_AND_REPLACE: u8 = 0x02;

pub struct WebP {
    out: Spool,
    timeline: Timeline,
}

impl WebP {
    pub fn create(destination: &Destination, size: [u32; 2], timeline: Timeline) -> io::Result<Self> {
        let mut out = Spool::open(destination)?;
        let features = chunk(b"VP8X", &[&ANIMATED_WITH_ALPHA, &fields(size.map(|side| side - 1))]);
        let playback = chunk(b"ANIM", &[&CLEAR_BACKGROUND_LOOP_FOREVER]);
        out.staged
            .file
            .write_all(&[RIFF_HEADER, &features, &playback].concat())?;
        Ok(Self { out, timeline })
    }

    /// What the RIFF header must say of the bytes written so far.
    fn riff_length(&mut self) -> io::Result<u32> {
        let length = self.out.staged.file.stream_position()? - CHUNK_HEADER_BYTES as u64;
        length
            .try_into()
            .map_err(|_| io::Error::other("a WebP file cannot exceed 4 GB"))
    }
}

impl Codec for WebP {
    type Settings = Timeline;
    type Packet = Vec<u8>;

    fn settings(&self) -> &Self::Settings {
        &self.timeline
    }

    fn encode(timeline: &Timeline, frame: PlacedFrame) -> io::Result<Vec<u8>> {
        let changed = Rect::changed(frame.picture, frame.previous);
        // Offsets are stored halved.
        let region = changed.union(Rect {
            x: changed.x & !1,
            y: changed.y & !1,
            ..changed
        });
        let pixels = region.rows(frame.picture).collect::<Vec<_>>().concat();
        let still = webp::encode(&pixels, region.size())?;
        let milliseconds = timeline.ticks(frame.index, 1000);
        let header = fields([
            region.x / 2,
            region.y / 2,
            region.width - 1,
            region.height - 1,
            milliseconds,
        ]);
        Ok(chunk(
            b"ANMF",
            &[&header, &[KEEP_AND_REPLACE], &still[RIFF_HEADER.len()..]],
        ))
    }

    fn write(&mut self, packet: Vec<u8>) -> io::Result<()> {
        self.out.staged.file.write_all(&packet)?;
        self.riff_length().map(drop)
    }

    fn finish(mut self) -> io::Result<()> {
        let length = self.riff_length()?;
        self.out.staged.file.seek(SeekFrom::Start(4))?;
        self.out.staged.file.write_all(&length.to_le_bytes())?;
        self.out.commit()
    }
}

/// A chunk of `parts`, whose total length is even.
fn chunk(name: &[u8; 4], parts: &[&[u8]]) -> Vec<u8> {
    let data = parts.concat();
    [name, &(data.len() as u32).to_le_bytes(), &data[..]].concat()
}

/// Numbers of 24 bits each.
fn fields<const N: usize>(values: [u32; N]) -> Vec<u8> {
    values
        .into_iter()
        .flat_map(|value| value.to_le_bytes().into_iter().take(3))
        .collect()
}
