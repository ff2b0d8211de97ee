//! Stills, numbered frames and animations of one input.

use std::sync::{Mutex, OnceLock};

use inkcel_export::{Animation, Destination, Timeline};
use inkcel_render::{Film, Loader, Moment, Pass, Picture, Result, Stage, workers::lock};
use inkcel_scene::Scene;

use crate::{
    Schedule, Timing,
    batch::Task,
    clips, draw,
    encode::{self, Encoder},
    reorderer::Reorderer,
};

/// Draws and writes `passes` of `scene`.
pub fn make(task: &Task, passes: &[Pass], mut scene: Scene, mut loader: Loader) -> Result<()> {
    let job = task.batch.job;
    let naming = &task.batch.naming;
    let timing = job.timing.holding(&scene, naming.takes_motion());
    if !naming.is_numbered() && task.skips(&task.destinations(0), &scene, &loader) {
        return Ok(());
    }
    clips::spare_props(&job.changes, &mut scene, &mut loader)?;
    if timing.turntable.is_none() && (naming.expects_motion() || timing.time.is_some() || timing.frames.is_some()) {
        clips::play_something(&mut scene, &mut loader)?.map_or(Ok(()), |remark| task.warn(&remark))?;
    }
    let (stage, mut schedule) = timing.stage(&scene, &mut loader)?;
    if !naming.takes_motion() && !timing.wants_several() {
        schedule.length = 1;
        schedule.wanted.end = schedule.wanted.start + 1;
    }
    if naming.expects_motion() && schedule.length == 1 && timing == Timing::default() {
        task.warn("nothing moves, so there is one frame. Orbit it with --turntable N")?;
    }
    task.announce(&stage, schedule.length as usize)?;
    let encoder = Encoder::new(&stage, naming.format, &job.encoding)?;
    let sequence = Sequence {
        task,
        stage: &stage,
        schedule,
        passes,
        encoder,
        blank: OnceLock::new(),
        shown: OnceLock::new(),
    };
    if naming.is_numbered() || sequence.schedule.wanted.len() == 1 {
        sequence.stills()?;
    } else {
        sequence.animations()?;
    }
    let is_explained = stage
        .warnings()
        .iter()
        .any(|warning| warning.starts_with("nothing shows"));
    if sequence.blank.get().is_some() && sequence.shown.get().is_none() && !is_explained {
        task.warn(
            "nothing shows: the faces in view are turned away, edge-on or cut out. \
             Try another side, look.cull = \"off\" or look.alpha = \"opaque\"",
        )?;
    }
    if naming.is_numbered() && timing.frames.is_none() {
        name_older_frames(task, sequence.schedule.length)?;
    }
    Ok(())
}

/// Warns of the numbered files after the last of `length` frames. A program that reads them all would take them too.
fn name_older_frames(task: &Task, length: u32) -> Result<()> {
    let written = |frame: u32| task.destinations(frame).into_iter().find(Destination::is_written);
    match &Vec::from_iter((length..u32::MAX).map_while(written))[..] {
        [] => Ok(()),
        [only] => task.warn(&format!("{only} is left from a longer run")),
        [first, .., last] => task.warn(&format!("{first} to {last} are left from a longer run")),
    }
}

/// An input that is ready to draw.
struct Sequence<'a> {
    task: &'a Task<'a>,
    stage: &'a Stage,
    schedule: Schedule,
    passes: &'a [Pass],
    encoder: Encoder<'a>,
    /// Set once a picture has been only background, and once one has been more.
    blank: OnceLock<()>,
    shown: OnceLock<()>,
}

impl Sequence<'_> {
    /// Gives `take` the position in `frames` and the film of each.
    fn draw(&self, frames: &[u32], take: impl Fn(usize, &Film) -> Result<()> + Sync) -> Result<()> {
        let moments: Vec<Moment> = frames.iter().map(|&frame| self.schedule.moment(frame)).collect();
        let blank = encode::film_for(self.passes, self.task.batch.naming.format);
        draw::each(self.task.batch.renderer, self.stage, &moments, &blank, |index, film| {
            if let Some(Picture { pixels, .. }) = film.picture(Pass::Picture).filter(|_| self.shown.get().is_none()) {
                let is_blank = pixels.iter().all(|pixel| *pixel == pixels[0]) && self.stage.is_empty_at(moments[index]);
                _ = if is_blank { &self.blank } else { &self.shown }.set(());
            }
            take(index, film)
        })
    }

    /// The passes of `frame` that are still to be written, and where.
    fn files(&self, frame: u32) -> impl Iterator<Item = (Pass, Destination)> {
        self.passes
            .iter()
            .copied()
            .zip(self.task.destinations(frame))
            .filter(|(_, file)| !self.task.keeps(file))
    }

    /// Reserves the files of `frames`, and counts those that are kept.
    fn reserve(&self, frames: &[u32]) -> Result<()> {
        let files: Vec<_> = frames
            .iter()
            .flat_map(|&frame| self.files(frame))
            .map(|(_, file)| file)
            .collect();
        self.task
            .batch
            .tracker
            .skipped(frames.len() * self.passes.len() - files.len());
        self.task.reserve(files, self.stage.sources())
    }

    fn stills(&self) -> Result<()> {
        let mut frames: Vec<u32> = self.schedule.wanted.clone().collect();
        self.reserve(&frames)?;
        frames.retain(|&frame| self.files(frame).next().is_some());
        self.draw(&frames, |index, film| {
            for (pass, destination) in self.files(frames[index]) {
                self.encoder.save(pass, film, &destination)?;
                self.task.batch.tracker.wrote(destination);
            }
            self.task.drew(frames.len())
        })
    }

    fn animations(&self) -> Result<()> {
        self.reserve(&[0])?;
        let (files, frames): (Vec<_>, Vec<_>) = (self.files(0).collect(), self.schedule.wanted.clone().collect());
        let visible = |film: &Film| -> Vec<Picture> {
            files
                .iter()
                .map(|(pass, _)| self.encoder.visible(*pass, film).into_owned())
                .collect()
        };
        let mut animations = self.start(&files)?;
        let shared = Mutex::new((Reorderer::new(), &mut animations));
        self.draw(&frames, |index, film| {
            let pictures = visible(film);
            let (reorderer, animations) = &mut *lock(&shared);
            for pictures in reorderer.add(index, pictures) {
                animations
                    .iter_mut()
                    .zip(pictures)
                    .try_for_each(|(animation, picture)| animation.push(picture))?;
            }
            self.task.drew(frames.len())
        })?;
        for (animation, (_, destination)) in animations.into_iter().zip(files) {
            animation.finish()?;
            self.task.batch.tracker.wrote(destination);
        }
        Ok(())
    }

    /// An animation for each of `files`. Palettes are picked from the whole run, so that its parts match.
    fn start(&self, files: &[(Pass, Destination)]) -> Result<Vec<Animation>> {
        let batch = self.task.batch;
        let sampled = Animation::sample_frames(batch.naming.format, self.schedule.length);
        let samples = Mutex::new(vec![vec![Picture::default(); sampled.len()]; files.len()]);
        self.draw(&sampled, |index, film| {
            for ((pass, _), own) in files.iter().zip(&mut *lock(&samples)) {
                own[index] = self.encoder.visible(*pass, film).into_owned();
            }
            Ok(())
        })?;
        let timeline = Timeline {
            frames: self.schedule.wanted.len() as u32,
            fps: self.schedule.fps,
        };
        let create = |((_, destination), samples): (&(Pass, Destination), &Vec<Picture>)| {
            Ok(Animation::create(
                destination,
                self.stage.size(),
                timeline,
                samples,
                &batch.job.encoding,
            )?)
        };
        files.iter().zip(&*lock(&samples)).map(create).collect()
    }
}
