//! Animations, written as their frames arrive.

mod apng;
mod batch;
mod gif;
mod palette;
mod video;
mod webp;

use batch::Batched;

use crate::{
    Bitmap, Destination, ExportError, Format, Options, Result, Timeline,
    error::require,
    picture::{check, check_matches},
};

/// How many frames are enough to choose a palette from.
const PALETTE_SAMPLES: u32 = 8;

/// Browsers show a frame of 10 ms or less for 100 ms.
const BROWSER_FPS: f64 = 90.0;

/// A looping animation being written. Its memory does not grow with the number of frames.
///
/// The file appears on [`Animation::finish`]. An animation dropped before that leaves none.
pub struct Animation {
    /// Once writing has failed, the reason.
    encoder: Result<Box<dyn Encoder>>,
    size: [u32; 2],
    frames: u32,
    pushed: u32,
    /// How many of the frames the file has room for.
    kept: u32,
}

/// A format's writer, which gets exactly the frames that it was created for.
trait Encoder: Send {
    fn push(&mut self, frame: Bitmap) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;
}

impl Animation {
    /// Which of `frames` frames, counted from 0, to pass to [`Animation::create`] as samples. Only GIF needs any.
    pub fn sample_frames(format: Format, frames: u32) -> Vec<u32> {
        let count = if format == Format::Gif {
            frames.min(PALETTE_SAMPLES)
        } else {
            0
        };
        (0..count)
            .map(|sample| (u64::from(sample) * u64::from(frames) / u64::from(count)) as u32)
            .collect()
    }

    /// Starts an animation. A GIF's one palette is chosen from `samples`, which are not themselves written.
    pub fn create(
        destination: &Destination,
        size: [u32; 2],
        timeline: Timeline,
        samples: &[Bitmap],
        options: &Options,
    ) -> Result<Self> {
        let format = options.format_for(destination)?;
        format.check_size(size)?;
        timeline.check()?;
        let frames = timeline.frames;
        let is_for_browsers = matches!(format, Format::Png | Format::Apng | Format::WebP);
        let timeline = if is_for_browsers {
            timeline.thinned(BROWSER_FPS)
        } else {
            timeline
        };
        let encoder = match format {
            Format::Png | Format::Apng => Batched::start(destination, apng::Apng::create(destination, size, timeline))?,
            Format::WebP => Batched::start(destination, webp::WebP::create(destination, size, timeline))?,
            Format::Gif => {
                require(!samples.is_empty(), || {
                    "a GIF needs sample frames to choose its palette from".into()
                })?;
                samples.iter().try_for_each(|sample| check(sample, format))?;
                Batched::start(destination, gif::Gif::create(destination, size, timeline, samples))?
            }
            Format::Mp4 | Format::WebM => Box::new(video::Video::create(destination, format, size, timeline, options)?),
            Format::Jpeg | Format::Exr | Format::Psd => return Err(ExportError::NotAnimated(format)),
        };
        Ok(Self {
            encoder: Ok(encoder),
            size,
            frames,
            pushed: 0,
            kept: timeline.frames,
        })
    }

    /// Adds the next frame. Every few frames, this waits while they are encoded on all cores.
    pub fn push(&mut self, frame: Bitmap) -> Result<()> {
        check_matches(&frame, self.size)?;
        if self.pushed == self.frames {
            return Err(ExportError::FrameCount {
                expected: self.frames,
                found: self.pushed.saturating_add(1),
            });
        }
        let encoder = self.encoder.as_mut().map_err(|cause| cause.repeated())?;
        let kept_before = |frame: u32| (u64::from(frame) * u64::from(self.kept)).div_ceil(self.frames.into());
        if kept_before(self.pushed + 1) > kept_before(self.pushed) {
            encoder
                .push(frame)
                .inspect_err(|cause| self.encoder = Err(cause.repeated()))?;
        }
        self.pushed += 1;
        Ok(())
    }

    /// Completes the file, which must have had all its frames.
    pub fn finish(self) -> Result<()> {
        let encoder = self.encoder?;
        if self.pushed != self.frames {
            return Err(ExportError::FrameCount {
                expected: self.frames,
                found: self.pushed,
            });
        }
        encoder.finish()
    }
}
