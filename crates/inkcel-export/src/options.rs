use std::path::PathBuf;

use inkcel_scene::Color;

use crate::{Destination, Format, Result, error::require};

/// How pictures and animations are encoded.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The format, where the destination's extension is not to decide it.
    pub format: Option<Format>,
    /// From 1 to 100, for JPEG and video. With none, JPEG takes 92 and video 85.
    pub quality: Option<u8>,
    /// What shows through transparent pixels in JPEG and MP4. White by default.
    pub matte: Color,
    /// The program that encodes video. By default `ffmpeg`, found on the `PATH`.
    pub ffmpeg: PathBuf,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: None,
            quality: None,
            matte: Color::WHITE,
            ffmpeg: "ffmpeg".into(),
        }
    }
}

impl Options {
    /// The format in which `destination` is written, if these options are valid.
    pub fn format_for(&self, destination: &Destination) -> Result<Format> {
        if let Some(quality) = self.quality {
            require((1..=100).contains(&quality), || {
                format!("quality must be from 1 to 100, not {quality}")
            })?;
        }
        self.format.map_or_else(|| destination.format(), Ok)
    }

    pub(crate) fn matte_bytes(&self) -> [u8; 3] {
        let [r, g, b, _] = self.matte.to_bytes();
        [r, g, b]
    }
}
