use std::{io, path::PathBuf};

use crate::{Destination, Format};

/// Why an output was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields mean")]
pub enum ExportError {
    /// The system refused, or the disk is full.
    #[error("cannot write {destination}: {reason}")]
    Write {
        destination: Destination,
        reason: io::Error,
    },
    /// The output is a file that the job read.
    #[error("{} would overwrite {}, which this job reads; choose another output", output.display(), input.display())]
    OverwritesInput { output: PathBuf, input: PathBuf },
    /// A file that a sheet needs beside it exists, and no sheet of that name wrote it.
    #[error("the sheet {} would overwrite {file}, which is no part of it; move that file, or choose another output", sheet.display())]
    NotOfSheet { file: Destination, sheet: PathBuf },
    /// The output exists, and is not an export as it was written.
    #[error(
        "{0} is there already, and inkcel did not write it or it has been changed; move it, or choose another output"
    )]
    NotExported(Destination),
    /// The extension names no format.
    #[error("cannot tell the format of {}: end its name with one of {}", .0.display(), Format::extension_list())]
    UnknownFormat(PathBuf),
    /// The format holds a single picture.
    #[error("{0} holds one frame; put #### in the name for numbered files, or write .gif, .apng, .webp, .mp4 or .webm")]
    NotAnimated(Format),
    /// The picture is empty, or too large for the format.
    #[error("a picture of {}x{} does not fit {format}, which takes 1 to {} pixels a side", size[0], size[1], format.max_side())]
    Size { format: Format, size: [u32; 2] },
    /// The pixels do not fill the picture's stated size.
    #[error("a picture of {}x{} has {count} pixels", size[0], size[1])]
    PixelCount { size: [u32; 2], count: usize },
    /// Pictures that belong together differ in size.
    #[error("a picture of {}x{} is among others of {}x{}", found[0], found[1], expected[0], expected[1])]
    SizeMismatch { expected: [u32; 2], found: [u32; 2] },
    /// An animation got more or fewer frames than it was created for.
    #[error("an animation of {expected} frames was given {found}")]
    FrameCount { expected: u32, found: u32 },
    /// A setting is out of range, or something needed is missing.
    #[error("{0}")]
    Invalid(String),
    /// The `ffmpeg` program could not be started.
    #[error("video needs ffmpeg, but {} did not start ({reason}); install it, or write .gif, .apng or .webp", program.display())]
    FfmpegMissing { program: PathBuf, reason: io::Error },
    /// The `ffmpeg` program gave up, with these last words.
    #[error("ffmpeg failed: {0}")]
    FfmpegFailed(String),
}

impl ExportError {
    /// An error that says the same.
    pub(crate) fn repeated(&self) -> Self {
        match self {
            Self::Write { destination, reason } => {
                destination.blame()(io::Error::new(reason.kind(), reason.to_string()))
            }
            Self::FfmpegFailed(words) => Self::FfmpegFailed(words.clone()),
            other => Self::Invalid(other.to_string()),
        }
    }
}

/// The result of writing an output.
pub type Result<T, E = ExportError> = std::result::Result<T, E>;

/// Fails with [`ExportError::Invalid`] unless `condition` holds.
pub(crate) fn require(condition: bool, message: impl FnOnce() -> String) -> Result<()> {
    if condition {
        Ok(())
    } else {
        Err(ExportError::Invalid(message()))
    }
}
