use crate::{Result, error::require};

const FPS_RANGE: std::ops::RangeInclusive<f64> = 0.01..=1000.0;

/// How many frames an animation has, and how fast they pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timeline {
    /// At least 1.
    pub frames: u32,
    /// Frames a second, from 0.01 to 1000.
    pub fps: f64,
}

impl Timeline {
    pub(crate) fn check(self) -> Result<()> {
        require(self.frames > 0, || "an animation needs at least one frame".into())?;
        let (low, high) = FPS_RANGE.into_inner();
        require(FPS_RANGE.contains(&self.fps), || {
            format!("fps must be from {low} to {high}, not {}", self.fps)
        })
    }

    /// The timeline that lasts as long with no more than `most_fps`, by keeping one frame in every few.
    pub(crate) fn thinned(self, most_fps: f64) -> Self {
        let frames = (self.frames / (self.fps / most_fps).ceil() as u32).max(1);
        Self {
            frames,
            fps: most_fps.min(self.fps * (f64::from(frames) / f64::from(self.frames))),
        }
    }

    /// How many ticks of a coarser clock `frame` lasts. Its start and end are rounded, so errors do not add up.
    pub(crate) fn ticks(self, frame: u32, ticks_per_second: u32) -> u32 {
        let start = |frame: u32| (f64::from(frame) * f64::from(ticks_per_second) / self.fps).round();
        (start(frame + 1) - start(frame)) as u32
    }
}
