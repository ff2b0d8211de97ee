//! Checks a job as a whole, then works through its inputs side by side.

use std::{
    path::PathBuf,
    sync::{Mutex, OnceLock},
};

use inkcel_scene::Setting;
use rayon::prelude::*;

use super::{
    Failure, Input, Job, Report, frames, lanes,
    ledger::Ledger,
    naming::Naming,
    progress::{Tracker, Watch, lock},
};
use crate::{
    Error, Loader, Look, Renderer, Result, Scene, Stage,
    export::{Destination, InputGuard},
};

/// About what a model takes while it is loaded and drawn. It bounds the lanes on a machine with many cores.
const MODEL_BYTES: usize = 32 << 20;

/// A job that is ready to run.
pub struct Batch<'a> {
    pub job: &'a Job,
    pub renderer: &'a Renderer,
    pub naming: Naming,
    pub tracker: Tracker<'a>,
    inputs: Vec<Input>,
    /// Each input starts from a copy, so that its models are let go when it is done.
    loader: Loader,
    look: Option<Look>,
    ledger: Mutex<Ledger>,
    /// What any input reads. Only a file that exists can be one, so this is found when the first is to be replaced.
    everything_read: OnceLock<InputGuard>,
}

impl<'a> Batch<'a> {
    pub fn plan(job: &'a Job, loader: &Loader, renderer: &'a Renderer, watch: Watch<'a>) -> Result<Self> {
        job.timing.check()?;
        let inputs = if job.inputs.is_empty() { vec![Input::demo()] } else { Input::expand(&job.inputs)? };
        let (naming, mut ledger, mut loader) = (Naming::new(job)?, Ledger::default(), loader.clone());
        for (index, input) in inputs.iter().enumerate() {
            ledger.claim(&naming.destination(input, 0), &inputs, index)?;
        }
        Ok(Self {
            look: job.changes.read_look(&mut loader)?,
            tracker: Tracker::new(watch, inputs.len()),
            ledger: Mutex::new(ledger),
            everything_read: OnceLock::new(),
            job,
            renderer,
            naming,
            inputs,
            loader,
        })
    }

    pub fn run(self) -> Result<Report> {
        lanes::run(self.inputs.len(), MODEL_BYTES + self.largest_picture()?, |index| self.attempt(index))?;
        Ok(self.tracker.finish())
    }

    /// The scene of `input`, and the loader that read it.
    fn open(&self, input: &Input) -> Result<(Scene, Loader)> {
        let mut loader = self.loader.clone();
        let scene = self.job.changes.apply_with(input.open(&mut loader)?, self.look.as_ref())?;
        Ok((scene, loader))
    }

    /// In bytes. Opening every scene also finds a change that cannot be made, before any work.
    fn largest_picture(&self) -> Result<usize> {
        self.inputs.iter().try_fold(0, |largest, input| match self.open(input) {
            Ok((scene, _)) => Ok(lanes::picture_bytes(scene.image().size()).max(largest)),
            Err(error @ Error::Usage(_)) => Err(error),
            Err(_) => Ok(largest),
        })
    }

    /// Fails only if the job is cancelled.
    fn attempt(&self, index: usize) -> Result<()> {
        let task = Task { batch: self, input: &self.inputs[index], index, share: Mutex::new(0.0) };
        self.tracker.advance(0, 0.0)?;
        match self.open(task.input).and_then(|(scene, loader)| frames::make(&task, scene, loader)) {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => self.tracker.fail(Failure { input: task.input.label().into(), error })?,
            Ok(()) => {}
        }
        self.tracker.advance(0, (1.0 - *lock(&task.share)).max(0.0))
    }

    /// The files that `input` reads, as far as it can be read.
    fn sources(&self, input: &Input) -> Vec<PathBuf> {
        let mut sources = vec![input.label().to_owned()];
        if let Ok((mut scene, mut loader)) = self.open(input) {
            scene.paths(&mut |path| sources.push(path.clone()));
            sources.extend(loader.stage(&scene).iter().flat_map(Stage::sources).cloned());
        }
        sources
    }

    /// Refuses to replace a file that any of several inputs reads.
    fn spare_other_inputs(&self, destination: &Destination) -> Result<()> {
        if self.inputs.len() > 1 && exists(destination) {
            let survey = || self.inputs.par_iter().flat_map_iter(|input| self.sources(input)).collect::<Vec<_>>();
            self.everything_read.get_or_init(|| survey().into_iter().collect()).check(destination)?;
        }
        Ok(())
    }
}

fn exists(destination: &Destination) -> bool {
    destination.path().is_some_and(|path| path.is_file())
}

/// The work on one input.
pub struct Task<'a> {
    pub batch: &'a Batch<'a>,
    pub input: &'a Input,
    index: usize,
    /// How much of it has been reported as done.
    share: Mutex<f64>,
}

impl Task<'_> {
    pub fn warn(&self, message: &str) -> Result<()> {
        self.batch.tracker.warn(self.input.label(), message)
    }

    /// Passes on what `stage` had to do without, and tells the renderer that each input is `frames` like its own.
    pub fn announce(&self, stage: &Stage, frames: usize) -> Result<()> {
        self.batch.renderer.expect(stage, frames * self.batch.inputs.len());
        stage.warnings().iter().try_for_each(|warning| self.warn(warning))
    }

    /// Counts `frames` more of its `total` as drawn.
    pub fn drew(&self, frames: usize, total: usize) -> Result<()> {
        let share = frames as f64 / total as f64;
        *lock(&self.share) += share;
        self.batch.tracker.advance(frames, share)
    }

    /// Whether `destinations`, which are made together, are to be left as they are. If so, they are counted.
    pub fn skips(&self, destinations: &[Destination]) -> bool {
        let skips = self.batch.job.skip_existing && destinations.iter().all(exists);
        self.batch.tracker.skipped(if skips { destinations.len() } else { 0 });
        skips
    }

    /// Refuses `destinations` if one is among `sources`, or is read or written by another input.
    pub fn reserve(&self, destinations: impl IntoIterator<Item = Destination>, sources: &[PathBuf]) -> Result<()> {
        let guard = InputGuard::from_iter(sources);
        destinations.into_iter().try_for_each(|destination| {
            guard.check(&destination)?;
            self.batch.spare_other_inputs(&destination)?;
            lock(&self.batch.ledger).claim(&destination, &self.batch.inputs, self.index)
        })
    }
}
