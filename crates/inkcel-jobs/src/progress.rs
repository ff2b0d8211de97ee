//! What a job tells of itself, as it runs and when it ends.

use std::{
    fmt,
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use inkcel_export::Destination;
use inkcel_render::{Error, Result, workers::lock};

/// Something that happened in a job.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// More is done.
    Progress(Progress),
    /// An input is drawn, but perhaps not as was meant.
    Warning(&'a str),
    /// An input is given up.
    Failed(&'a Failure),
}

/// How far a job has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// From 0 to 1. Every input counts the same.
    pub share: f64,
    /// The frames drawn so far.
    pub frames: usize,
}

/// An input that could not be drawn or written.
#[derive(Debug)]
pub struct Failure {
    /// Its path, or its name.
    pub input: PathBuf,
    /// Why.
    pub error: Error,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&about(&self.input, &self.error.to_string()))
    }
}

/// `message`, led by `input` unless it starts with that.
fn about(input: &Path, message: &str) -> String {
    let lead = format!("{}: ", input.display());
    if message.starts_with(&lead) {
        message.into()
    } else {
        lead + message
    }
}

/// What a job did.
#[derive(Debug, Default)]
pub struct Report {
    /// How many inputs it had, with folders opened.
    pub inputs: usize,
    /// What it wrote, in the order of the paths.
    pub written: Vec<Destination>,
    /// How many files it left as they were.
    pub skipped: usize,
    /// The inputs that failed, in the order of their paths.
    pub failures: Vec<Failure>,
}

pub(crate) type Watch<'a> = &'a (dyn Fn(Event) -> ControlFlow<()> + Sync);

/// Passes events on, and sums them up.
pub(crate) struct Tracker<'a> {
    watch: Watch<'a>,
    inputs: usize,
    cancelled: AtomicBool,
    progress: Mutex<Progress>,
    report: Mutex<Report>,
}

impl<'a> Tracker<'a> {
    pub fn new(watch: Watch<'a>, inputs: usize) -> Self {
        Self {
            watch,
            inputs,
            cancelled: AtomicBool::new(false),
            progress: Mutex::default(),
            report: Mutex::default(),
        }
    }

    fn tell(&self, event: Event) -> Result<()> {
        if self.cancelled.load(Relaxed) || (self.watch)(event).is_break() {
            self.cancelled.store(true, Relaxed);
            return Err(Error::Cancelled);
        }
        Ok(())
    }

    /// Counts `frames` more frames, which are `share` of one input.
    pub fn advance(&self, frames: usize, share: f64) -> Result<()> {
        // Told under the lock, so that the watcher never sees progress go back.
        let mut progress = lock(&self.progress);
        progress.frames += frames;
        progress.share = (progress.share + share / self.inputs as f64).min(1.0);
        self.tell(Event::Progress(*progress))
    }

    pub fn warn(&self, input: &Path, message: &str) -> Result<()> {
        self.tell(Event::Warning(&about(input, message)))
    }

    pub fn fail(&self, failure: Failure) -> Result<()> {
        self.tell(Event::Failed(&failure))?;
        lock(&self.report).failures.push(failure);
        Ok(())
    }

    pub fn wrote(&self, destination: Destination) {
        lock(&self.report).written.push(destination);
    }

    pub fn skipped(&self, files: usize) {
        lock(&self.report).skipped += files;
    }

    pub fn finish(self) -> Report {
        let mut report = self.report.into_inner().unwrap_or_else(PoisonError::into_inner);
        report.written.sort_by(|a, b| a.path().cmp(&b.path()));
        report.failures.sort_by(|a, b| a.input.cmp(&b.input));
        Report {
            inputs: self.inputs,
            ..report
        }
    }
}
