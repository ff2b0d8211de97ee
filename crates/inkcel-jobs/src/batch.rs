//! Checks a job as a whole, then works through its inputs side by side.

use std::{
    convert::Infallible,
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::{Mutex, OnceLock},
};

use inkcel_export::{Destination, InputGuard};
use inkcel_render::{
    Error, Loader, Renderer, Result, Stage,
    workers::{self, lock},
};
use inkcel_scene::Scene;

use crate::{
    Failure, Input, Job, Product, Report,
    claims::OutputClaims,
    encode, engines, frames,
    input::Expanded,
    naming::Naming,
    progress::{Tracker, Watch},
};

/// An input of many frames fills all cores by itself. A second covers the time that it takes to load and to finish.
const WORKERS_FOR_MOTION: usize = 2;

/// The scene of an input and the loader that read it, or why it cannot be read, which is told when its turn comes.
type Opened = Result<(Scene, Loader), Mutex<Option<Error>>>;

/// A job that is ready to run.
pub struct Batch<'a> {
    pub job: &'a Job,
    pub renderer: &'a Renderer,
    pub naming: Naming,
    pub tracker: Tracker<'a>,
    inputs: Vec<Input>,
    opened: Vec<Opened>,
    claims: Mutex<OutputClaims>,
    /// What any input reads. Only a file that exists can be one, so this is found when the first is to be replaced.
    everything_read: OnceLock<InputGuard>,
}

impl<'a> Batch<'a> {
    pub fn plan(job: &'a Job, loader: &Loader, renderer: &'a Renderer, watch: Watch<'a>) -> Result<Self> {
        job.timing.check()?;
        if let Product::Sprites(sprites) = &job.product {
            sprites.check(&job.timing)?;
        }
        let Expanded {
            mut inputs,
            folders,
            escapes,
        } = Expanded::new(&job.inputs)?;
        if inputs.is_empty() {
            inputs.push(Input::demo());
        }
        let naming = Naming::new(job)?;
        let mut claims = OutputClaims::default();
        let mut loader = loader.for_batch(folders.iter().map(PathBuf::as_path));
        // A clip's length is not known yet, so its later frames are claimed when it has been read.
        let known = job
            .timing
            .schedule(0.0)
            .ok()
            .filter(|_| naming.is_numbered())
            .map_or(0..1, |it| it.wanted);
        for (index, input) in inputs.iter().enumerate() {
            let mut files = known.clone().flat_map(|frame| naming.destinations(input, frame));
            files.try_for_each(|file| claims.claim(&file, &inputs, index))?;
        }
        let tracker = Tracker::new(watch, inputs.len());
        for link in escapes {
            tracker.warn(
                &link,
                "it is a link that leads out of the folder, so it is passed over. Name it to draw it",
            )?;
        }
        let look = job.changes.read_look(&mut loader)?;
        // Each input has a loader of its own, so that its models are let go when it is done.
        let open = |input: &Input| {
            let mut loader = loader.clone();
            match input
                .open(&mut loader)
                .and_then(|scene| job.changes.apply_with(scene, look.as_ref()))
            {
                Ok(scene) => Ok(Ok((scene, loader))),
                Err(error @ Error::Usage(_)) => Err(error),
                Err(error) => Ok(Err(Mutex::new(Some(error)))),
            }
        };
        Ok(Self {
            opened: inputs.iter().map(open).collect::<Result<_>>()?,
            tracker,
            claims: Mutex::new(claims),
            everything_read: OnceLock::new(),
            job,
            renderer,
            naming,
            inputs,
        })
    }

    pub fn run(self) -> Result<Report> {
        let is_sheet = matches!(self.job.product, Product::Sprites(_));
        let moves = is_sheet || self.naming.expects_motion() || self.job.timing.wants_several();
        let capacity = workers::count_for(self.most_bytes());
        let workers = if moves {
            capacity.min(WORKERS_FOR_MOTION)
        } else {
            capacity
        };
        workers::run(self.inputs.len(), workers, |index| self.attempt(index))?;
        Ok(self.tracker.finish())
    }

    /// What the largest input holds while it is drawn. An encoder takes about as much as the film.
    fn most_bytes(&self) -> usize {
        let areas = self
            .opened
            .iter()
            .flatten()
            .map(|(scene, _)| workers::area(scene.image().size()));
        2 * areas.max().unwrap_or(0) * encode::film_for(&self.naming.passes, self.naming.format).pixel_bytes()
    }

    /// Fails only if the job is cancelled.
    fn attempt(&self, index: usize) -> Result<()> {
        let task = Task {
            batch: self,
            input: &self.inputs[index],
            index,
            share: Mutex::new(0.0),
        };
        self.tracker.advance(0, 0.0)?;
        let make = || match (&self.opened[index], &self.job.product) {
            (Err(error), _) => lock(error).take().map_or(Ok(()), Err),
            (Ok((scene, loader)), Product::Passes(_)) => {
                frames::make(&task, &self.naming.passes, scene.clone(), loader.clone())
            }
            (Ok((scene, loader)), Product::Sprites(sprites)) => sprites.make(&task, scene.clone(), loader.clone()),
            (Ok((scene, loader)), Product::Engine(target)) => {
                engines::make(&task, *target, scene.clone(), loader.clone())
            }
        };
        match catch_unwind(AssertUnwindSafe(make)).unwrap_or(Err(Error::Panicked)) {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => self.tracker.fail(Failure {
                input: task.input.label().into(),
                error,
            })?,
            Ok(()) => {}
        }
        self.tracker.advance(0, (1.0 - *lock(&task.share)).max(0.0))
    }

    /// The files that input `index` reads, as far as it can be read.
    fn sources(&self, index: usize) -> Vec<PathBuf> {
        let mut sources = vec![self.inputs[index].label().to_owned()];
        sources.extend(
            self.opened[index]
                .iter()
                .flat_map(|(scene, loader)| loader.files_of(scene)),
        );
        sources
    }

    fn survey(&self) -> InputGuard {
        let guard = Mutex::new(InputGuard::default());
        let Ok(()) = workers::run::<Infallible>(self.inputs.len(), rayon::current_num_threads(), |index| {
            self.sources(index)
                .iter()
                .for_each(|source| lock(&guard).protect(source));
            Ok(())
        });
        std::mem::take(&mut lock(&guard))
    }

    /// Refuses to replace a file that any of several inputs reads.
    fn spare_other_inputs(&self, destination: &Destination) -> Result<()> {
        if self.inputs.len() > 1 && destination.is_written() {
            self.everything_read.get_or_init(|| self.survey()).check(destination)?;
        }
        Ok(())
    }
}

/// The work on one input.
pub struct Task<'a> {
    pub batch: &'a Batch<'a>,
    input: &'a Input,
    index: usize,
    /// How much of it has been reported as done.
    share: Mutex<f64>,
}

impl Task<'_> {
    /// What `{model}` stands for.
    pub fn name(&self) -> std::borrow::Cow<'_, str> {
        self.input.name().to_string_lossy()
    }

    pub fn warn(&self, message: &str) -> Result<()> {
        self.batch.tracker.warn(self.input.label(), message)
    }

    /// Passes on what `stage` had to do without, and tells the renderer that each input is `frames` like its own.
    pub fn announce(&self, stage: &Stage, frames: usize) -> Result<()> {
        self.batch.renderer.expect(stage, frames * self.batch.inputs.len());
        stage.warnings().iter().try_for_each(|warning| self.warn(warning))
    }

    /// Counts one more of its `total` frames as drawn.
    pub fn drew(&self, total: usize) -> Result<()> {
        let share = 1.0 / total as f64;
        *lock(&self.share) += share;
        self.batch.tracker.advance(1, share)
    }

    /// Where each pass of `frame` goes.
    pub fn destinations(&self, frame: u32) -> Vec<Destination> {
        self.batch.naming.destinations(self.input, frame)
    }

    /// Whether `destination` is to be left as it is.
    pub fn keeps(&self, destination: &Destination) -> bool {
        self.batch.job.skip_existing && destination.is_written()
    }

    /// Whether all the `destinations` of `scene` are kept, so that it need not even be loaded. If so, they are counted.
    /// A scene that lacks a model is loaded, to say so.
    pub fn skips(&self, destinations: &[Destination], scene: &Scene, loader: &Loader) -> bool {
        let skips = destinations.iter().all(|destination| self.keeps(destination)) && loader.has_models_of(scene);
        self.batch.tracker.skipped(if skips { destinations.len() } else { 0 });
        skips
    }

    /// Refuses `destinations` if one is among `sources`, or is read or written by another input.
    pub fn reserve(&self, destinations: impl IntoIterator<Item = Destination>, sources: &[PathBuf]) -> Result<()> {
        let guard = InputGuard::from_iter(sources);
        destinations.into_iter().try_for_each(|destination| {
            guard.check(&destination)?;
            self.batch.spare_other_inputs(&destination)?;
            lock(&self.batch.claims).claim(&destination, &self.batch.inputs, self.index)
        })
    }
}
