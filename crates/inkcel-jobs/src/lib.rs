//! Whole jobs: inputs in, files out. The command line and Python only describe a [`Job`] and show its [`Event`]s.

mod batch;
mod changes;
mod claims;
mod clips;
mod draw;
mod encode;
mod engines;
mod frames;
mod input;
mod naming;
mod pivot;
mod progress;
mod reorderer;
mod sprites;
mod timing;

use std::{ops::ControlFlow, path::PathBuf};

pub use changes::Changes;
use inkcel_engines::Target;
use inkcel_export as export;
use inkcel_render::{Loader, Pass, Renderer, Result};
pub use input::Input;
pub use progress::{Event, Failure, Progress, Report};
pub use sprites::Sprites;
pub use timing::{FrameRange, Schedule, Timing};

/// What a job makes of each input.
#[derive(Clone, Debug)]
pub enum Product {
    /// A still, numbered frames or an animation of each of these passes. The picture as a PSD gets its layers.
    Passes(Vec<Pass>),
    /// A sprite sheet.
    Sprites(Sprites),
    /// The look for a game engine, as a folder, or the model as one glTF or VRM file. Of the job's timing only `time`
    /// counts. No file is replaced that was not written so, or that has been changed since.
    Engine(Target),
}

impl Default for Product {
    fn default() -> Self {
        Self::Passes(vec![Pass::Picture])
    }
}

/// What to draw, and where it goes.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// Each is drawn by itself. With none, the built-in demo is.
    pub inputs: Vec<Input>,
    /// Laid over the scene of each input.
    pub changes: Changes,
    /// What is made of each.
    pub product: Product,
    /// Which frames are drawn.
    pub timing: Timing,
    /// A [pattern](inkcel_export::Pattern), or a folder for the default names. The default is `{model}.toon.png`.
    pub output: Option<PathBuf>,
    /// How files are encoded.
    pub encoding: export::Options,
    /// Whether a file that is there already is left as it is, so that a stopped job resumes.
    pub skip_existing: bool,
}

impl Job {
    /// Draws and writes everything. `watch` hears of the work, on several threads, and cancels it by breaking.
    ///
    /// An input that fails does not stop the others: it is in the [`Report`]. The errors of the job as a whole are
    /// [`Usage`](inkcel_render::Error::Usage) and an unreadable look, both before any work, and
    /// [`Cancelled`](inkcel_render::Error::Cancelled). Either way every file is whole, and none replaces a file that was read.
    pub fn run(
        &self,
        loader: &Loader,
        renderer: &Renderer,
        watch: impl Fn(Event) -> ControlFlow<()> + Sync,
    ) -> Result<Report> {
        batch::Batch::plan(self, loader, renderer, &watch)?.run()
    }
}
