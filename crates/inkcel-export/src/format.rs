use std::{fmt, path::Path};

use crate::{ExportError, Result};

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// PNG; as an animation, the same as [`Format::Apng`].
    Png,
    /// Animated PNG.
    Apng,
    /// JPEG, which has no alpha.
    Jpeg,
    /// Lossless WebP, still or animated.
    WebP,
    /// OpenEXR: linear light, premultiplied.
    Exr,
    /// GIF: 255 colours, and pixels that are either clear or opaque.
    Gif,
    /// H.264 video, which has no alpha.
    Mp4,
    /// VP9 video with alpha.
    WebM,
    /// A layered Photoshop document.
    Psd,
}

const EXTENSIONS: [(&str, Format); 10] = [
    ("png", Format::Png),
    ("apng", Format::Apng),
    ("jpg", Format::Jpeg),
    ("jpeg", Format::Jpeg),
    ("webp", Format::WebP),
    ("exr", Format::Exr),
    ("gif", Format::Gif),
    ("mp4", Format::Mp4),
    ("webm", Format::WebM),
    ("psd", Format::Psd),
];

impl Format {
    /// The format that the extension of `path` names, in any letter case.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default();
        let known = EXTENSIONS.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
        known
            .map(|&(_, format)| format)
            .ok_or_else(|| ExportError::UnknownFormat(path.into()))
    }

    /// Whether one file can hold many frames.
    pub fn animates(self) -> bool {
        !matches!(self, Self::Jpeg | Self::Exr | Self::Psd)
    }

    /// The most pixels that a side may have.
    pub fn max_side(self) -> u32 {
        match self {
            Self::WebP | Self::Mp4 | Self::WebM => 16_384,
            Self::Psd => 30_000,
            // The format allows 65,535, but libjpeg reads no more than this.
            Self::Jpeg => 65_500,
            Self::Gif => 65_535,
            Self::Png | Self::Apng | Self::Exr => 1 << 20,
        }
    }

    /// Refuses a size that this format cannot hold, which is worth knowing before anything is drawn.
    pub fn check_size(self, size: [u32; 2]) -> Result<()> {
        let fits = size.iter().all(|side| (1..=self.max_side()).contains(side));
        if fits {
            Ok(())
        } else {
            Err(ExportError::Size { format: self, size })
        }
    }

    pub(crate) fn extension_list() -> String {
        EXTENSIONS.map(|(name, _)| format!(".{name}")).join(", ")
    }
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Png => "PNG",
            Self::Apng => "APNG",
            Self::Jpeg => "JPEG",
            Self::WebP => "WebP",
            Self::Exr => "EXR",
            Self::Gif => "GIF",
            Self::Mp4 => "MP4",
            Self::WebM => "WebM",
            Self::Psd => "PSD",
        })
    }
}
