//! Which frames a job has, and the moment that each shows.

use std::{ops::Range, str::FromStr};

use inkcel_render::{Error, Loader, Moment, Result, Stage};
use inkcel_scene::{Fault, Scene};

/// The most frames of one input: over 11 hours at 24 a second.
const MAX_FRAMES: u32 = 1_000_000;
/// The most poses that a camera is fitted to. A longer motion is sampled evenly.
const FITTED_POSES: usize = 1500;
const DEFAULT_FPS: f64 = 24.0;

/// Frames counted from 1, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRange {
    /// The first.
    pub first: u32,
    /// The last, or the motion's own.
    pub last: Option<u32>,
}

impl FromStr for FrameRange {
    type Err = Fault;

    /// Reads `5-12`, `5-` or `5`.
    fn from_str(text: &str) -> Result<Self, Fault> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let number = |digits: &str| digits.trim().parse().map_err(|_| "write frames as 5-12, 5- or 5");
        Ok(Self {
            first: number(first)?,
            last: (!last.is_empty()).then(|| number(last)).transpose()?,
        })
    }
}

/// How time passes in a job.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    /// The camera orbits once in this many frames. Without it, the job is as long as the clip.
    pub turntable: Option<u32>,
    /// Holds the motion at this second.
    pub time: Option<f64>,
    /// The part of the job to draw. Its frames are the same as in a whole run. Past a clip's end, it loops.
    pub frames: Option<FrameRange>,
    /// Frames a second. The default is 24, or 12 for sprites.
    pub fps: Option<f64>,
    /// How many frames each drawing is held for: 2 is on twos. The default is 1.
    pub step: Option<u32>,
}

fn require(holds: bool, problem: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Usage(problem())) }
}

impl Timing {
    /// Refuses numbers that no motion could satisfy.
    pub(crate) fn check(&self) -> Result<()> {
        for (name, count) in [("turntable", self.turntable), ("step", self.step)] {
            let count = count.unwrap_or(1);
            require((1..=MAX_FRAMES).contains(&count), || {
                format!("{name}: use 1 to {MAX_FRAMES} frames, not {count}")
            })?;
        }
        let fps = self.fps.unwrap_or(DEFAULT_FPS);
        let time = self.time.unwrap_or_default();
        require((0.01..=1000.0).contains(&fps), || {
            format!("fps: use 0.01 to 1000, not {fps}")
        })?;
        require((0.0..=1e6).contains(&time), || {
            format!("time: use 0 to 1000000 seconds, not {time}")
        })?;
        let Some(FrameRange { first, last }) = self.frames else {
            return Ok(());
        };
        let last = last.unwrap_or(first);
        let most = self.turntable.unwrap_or(MAX_FRAMES);
        require(first <= last, || {
            format!("frames: {first}-{last} runs backwards: write {last}-{first}")
        })?;
        require(first >= 1 && last <= most, || {
            format!("frames: they are numbered from 1 to {most}")
        })
    }

    /// Whether it asks for more than one frame, whatever the motion.
    pub(crate) fn wants_several(&self) -> bool {
        self.frames
            .map_or(self.turntable.is_some_and(|count| count > 1), |range| {
                range.last != Some(range.first)
            })
    }

    /// This timing, holding the moment that `scene` names if it makes a turntable or, unless it `plays`, a still.
    pub fn holding(self, scene: &Scene, plays: bool) -> Self {
        let holds = self.turntable.is_some() || !plays && self.frames.is_none();
        Self {
            time: self.time.or(scene.image().time.filter(|_| holds)),
            ..self
        }
    }

    /// The stage of `scene`, with its camera fitted once to the whole motion, and its frames.
    pub fn stage(&self, scene: &Scene, loader: &mut Loader) -> Result<(Stage, Schedule)> {
        let schedule = self.schedule(loader.duration(scene)?)?;
        Ok((loader.stage_over(scene, &schedule.fitted_times())?, schedule))
    }

    /// The frames of a motion that lasts `duration` seconds.
    pub fn schedule(&self, duration: f64) -> Result<Schedule> {
        self.check()?;
        let fps = self.fps.unwrap_or(DEFAULT_FPS);
        // The end of a clip is the start of its next loop, so it gets no frame.
        let motion = (duration * fps).round().max(1.0);
        if motion > f64::from(MAX_FRAMES) {
            return Err(Error::Timing(format!(
                "the clip is over {MAX_FRAMES} frames long: use a lower fps"
            )));
        }
        let motion = motion as u32;
        let length = self.turntable.unwrap_or(if self.time.is_some() { 1 } else { motion });
        let wanted = self
            .frames
            .map_or(0..length, |range| range.first - 1..range.last.unwrap_or(length));
        if wanted.is_empty() {
            return Err(Error::Timing(format!(
                "there is no frame {}: the last is {length}",
                wanted.start + 1
            )));
        }
        Ok(Schedule {
            timing: *self,
            motion,
            fps,
            length,
            wanted,
        })
    }
}

/// A [`Timing`] for one motion. Its frames are counted from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    timing: Timing,
    /// The frames in one loop of the motion.
    motion: u32,
    /// Frames a second.
    pub fps: f64,
    /// The frames in a whole run.
    pub length: u32,
    /// The frames to draw.
    pub wanted: Range<u32>,
}

impl Schedule {
    /// What `frame` shows.
    pub fn moment(&self, frame: u32) -> Moment {
        let drawing = f64::from(frame - frame % self.timing.step.unwrap_or(1));
        Moment {
            time: self.timing.time.unwrap_or(drawing / self.fps),
            turn: self.timing.turntable.map_or(0.0, |count| drawing / f64::from(count)),
        }
    }

    /// The times to fit the camera to. They span the whole motion, whichever frames are wanted.
    pub fn fitted_times(&self) -> Vec<f64> {
        let frames = (0..self.motion).step_by((self.motion as usize).div_ceil(FITTED_POSES));
        frames
            .map(|frame| f64::from(frame) / self.fps)
            .chain(self.timing.time)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_changes_neither_moments_nor_framing() {
        let whole = Timing {
            step: Some(2),
            ..Timing::default()
        };
        let part = Timing {
            frames: Some("4-6".parse().unwrap()),
            ..whole
        };
        let [whole, part] = [whole, part].map(|timing| timing.schedule(1.0).unwrap());
        assert_eq!(
            (whole.wanted.clone(), part.wanted.clone(), part.length),
            (0..24, 3..6, 24)
        );
        assert_eq!(part.fitted_times(), whole.fitted_times());
        assert_eq!(
            part.wanted
                .clone()
                .map(|frame| part.moment(frame).time * 24.0)
                .collect::<Vec<_>>(),
            [2.0, 4.0, 4.0]
        );
    }

    #[test]
    fn a_long_motion_is_fitted_to_a_bounded_number_of_poses() {
        let times = Timing::default().schedule(3600.0).unwrap().fitted_times();
        assert!(times.len() <= FITTED_POSES && times[times.len() - 1] > 3590.0);
    }
}
