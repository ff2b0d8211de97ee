//! Encodes a few frames side by side, and writes them in order.

use std::io;

use rayon::prelude::*;

use super::Encoder;
use crate::{Bitmap, Destination, Result};

/// Frames are encoded once this many pixels wait, even if there are more cores than frames.
const MAX_WAITING_PIXELS: usize = 1 << 26;

/// A format whose frames can be encoded in any order.
pub trait Codec: Send + 'static {
    /// What is needed to encode a frame.
    type Settings: Send + Sync;
    /// An encoded frame.
    type Packet: Send;

    fn settings(&self) -> &Self::Settings;
    fn encode(settings: &Self::Settings, frame: PlacedFrame) -> io::Result<Self::Packet>;
    fn write(&mut self, packet: Self::Packet) -> io::Result<()>;
    fn finish(self) -> io::Result<()>;
}

/// A frame in its place.
pub struct PlacedFrame<'a> {
    pub index: u32,
    pub picture: &'a Bitmap,
    pub previous: Option<&'a Bitmap>,
}

pub struct Batched<C> {
    codec: C,
    destination: Destination,
    waiting: Vec<Bitmap>,
    last_written: Option<Bitmap>,
    written: u32,
}

impl<C: Codec> Batched<C> {
    pub(super) fn start(destination: &Destination, codec: io::Result<C>) -> Result<Box<dyn Encoder>> {
        let codec = codec.map_err(destination.blame())?;
        Ok(Box::new(Self {
            codec,
            destination: destination.clone(),
            waiting: Vec::new(),
            last_written: None,
            written: 0,
        }))
    }

    fn flush(&mut self) -> io::Result<()> {
        let settings = self.codec.settings();
        let waiting = &self.waiting;
        let last_written = self.last_written.as_ref();
        let first = self.written;
        let packets = waiting.par_iter().enumerate().map(|(offset, picture)| {
            let previous = waiting[..offset].last().or(last_written);
            C::encode(
                settings,
                PlacedFrame {
                    index: first + offset as u32,
                    picture,
                    previous,
                },
            )
        });
        for packet in packets.collect::<io::Result<Vec<_>>>()? {
            self.codec.write(packet)?;
            self.written += 1;
        }
        self.last_written = self.waiting.drain(..).next_back();
        Ok(())
    }
}

impl<C: Codec> Encoder for Batched<C> {
    fn push(&mut self, frame: Bitmap) -> Result<()> {
        let capacity = rayon::current_num_threads().min(MAX_WAITING_PIXELS / frame.pixels.len());
        self.waiting.push(frame);
        if self.waiting.len() >= capacity {
            self.flush().map_err(self.destination.blame())?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.flush().map_err(self.destination.blame())?;
        self.codec.finish().map_err(self.destination.blame())
    }
}
