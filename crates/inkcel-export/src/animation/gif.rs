//! GIF. Each frame is drawn on a cleared canvas, so that transparent pixels never show an earlier frame.

use std::io::{self, BufWriter};

use gif::{DisposalMethod, Repeat};

use super::{
    batch::{Codec, PlacedFrame},
    palette::{CLEAR, Palette},
};
use crate::{
    Bitmap, Destination, Timeline,
    output::Sink,
    picture::{Rect, dimensions},
};

/// Browsers stretch a delay under two centiseconds to ten, so no more frames than this can be shown in a second.
const MAX_FPS: u32 = 50;
const SHORTEST_DELAY: u32 = 100 / MAX_FPS;

pub struct Gif {
    encoder: gif::Encoder<BufWriter<Sink>>,
    settings: (Timeline, Palette),
}

impl Gif {
    pub fn create(
        destination: &Destination,
        size: [u32; 2],
        timeline: Timeline,
        samples: &[Bitmap],
    ) -> io::Result<Self> {
        let palette = Palette::choose(samples);
        let [width, height] = size.map(|side| side as u16);
        let mut encoder =
            gif::Encoder::new(Sink::buffered(destination)?, width, height, &palette.table()).map_err(to_io)?;
        encoder.set_repeat(Repeat::Infinite).map_err(to_io)?;
        Ok(Self {
            encoder,
            settings: (timeline, palette),
        })
    }
}

impl Codec for Gif {
    type Settings = (Timeline, Palette);
    /// Nothing for a frame that is left out.
    type Packet = Option<gif::Frame<'static>>;

    fn settings(&self) -> &Self::Settings {
        &self.settings
    }

    fn encode((timeline, palette): &Self::Settings, frame: PlacedFrame) -> io::Result<Self::Packet> {
        let delay = centiseconds(*timeline, frame.index);
        if delay == 0 {
            return Ok(None);
        }
        // Some readers fill what the first frame leaves uncovered with a colour.
        let region = match frame.previous {
            None => Rect::sized(dimensions(frame.picture)),
            Some(_) => Rect::visible(frame.picture),
        };
        let mut indices = Vec::with_capacity(region.width as usize * region.height as usize);
        region
            .rows(frame.picture)
            .for_each(|row| palette.index_row(row, &mut indices));
        let [left, top, width, height, delay] =
            [region.x, region.y, region.width, region.height, delay].map(|n| n as u16);
        let mut packet = gif::Frame {
            left,
            top,
            width,
            height,
            delay,
            dispose: DisposalMethod::Background,
            transparent: Some(CLEAR),
            buffer: indices.into(),
            ..Default::default()
        };
        packet.make_lzw_pre_encoded();
        Ok(Some(packet))
    }

    fn write(&mut self, packet: Self::Packet) -> io::Result<()> {
        packet.map_or(Ok(()), |packet| {
            self.encoder.write_lzw_pre_encoded_frame(&packet).map_err(to_io)
        })
    }

    fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map_err(to_io)?.into_inner()?.commit()
    }
}

/// How long `frame` is shown. Above [`MAX_FPS`], some frames get no time, but never the first.
fn centiseconds(timeline: Timeline, frame: u32) -> u32 {
    if timeline.fps <= f64::from(MAX_FPS) {
        return timeline.ticks(frame, 100);
    }
    let shown_before = |frame: u32| (f64::from(frame) * f64::from(MAX_FPS) / timeline.fps).ceil();
    (shown_before(frame + 1) - shown_before(frame)) as u32 * SHORTEST_DELAY
}

fn to_io(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
