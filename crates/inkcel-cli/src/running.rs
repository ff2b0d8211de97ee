//! Runs a job, and shows how it goes.

use std::{
    ops::ControlFlow,
    path::PathBuf,
    time::{Duration, Instant},
};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use inkcel::{
    Backend, Renderer, Result,
    job::{Event, Job, Report},
};

use crate::{
    Status,
    flags::{ReadingFlags, RunFlags, SceneFlags, TimingFlags},
    terminal,
};

/// A job that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
const BAR_STEPS: u64 = 10_000;

/// The flags of every subcommand that writes pictures.
#[derive(Args)]
pub struct JobFlags {
    #[command(flatten)]
    scene: SceneFlags,
    #[command(flatten)]
    timing: TimingFlags,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl JobFlags {
    /// Runs the job that these flags describe, once `complete` has added the subcommand's own.
    pub fn run(self, inputs: Vec<PathBuf>, complete: impl FnOnce(Job) -> Job) -> Result<Status> {
        let job = complete(Job {
            inputs: inputs.into_iter().map(Into::into).collect(),
            changes: self.scene.changes(),
            timing: self.timing.timing(),
            skip_existing: self.run.skip_existing,
            ..Job::default()
        });
        run(&job, &self.reading, self.run.backend, self.run.quiet)
    }
}

pub fn run(job: &Job, reading: &ReadingFlags, backend: Backend, quiet: bool) -> Result<Status> {
    let start = Instant::now();
    let bar = if quiet { ProgressBar::hidden() } else { bar() };
    let report = job.run(&reading.loader(), &Renderer::new(backend)?, |event| {
        show(&bar, event, start);
        ControlFlow::Continue(())
    });
    bar.finish_and_clear();
    let report = report?;
    if !quiet {
        summary(&report, start.elapsed()).inspect(|line| terminal::note(line));
    }
    if report.inputs > 1 && !report.failures.is_empty() {
        terminal::error(failures(&report));
    }
    Ok(if report.failures.is_empty() {
        Status::Success
    } else {
        Status::Failure
    })
}

/// It draws only where standard error is a terminal.
fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg}, {eta} left");
    ProgressBar::new(BAR_STEPS).with_style(style.expect("the template is valid"))
}

fn show(bar: &ProgressBar, event: Event, start: Instant) {
    match event {
        Event::Progress(progress) if start.elapsed() > PATIENCE => {
            bar.set_message(count(progress.frames, "frame"));
            bar.set_position((progress.share * BAR_STEPS as f64) as u64);
        }
        Event::Warning(message) => bar.suspend(|| terminal::warning(message)),
        Event::Failed(failure) => bar.suspend(|| terminal::error(failure)),
        _ => {}
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn summary(report: &Report, elapsed: Duration) -> Option<String> {
    let written = match report.written.as_slice() {
        [] if report.skipped == 0 => return None,
        [] => "nothing".into(),
        [only] => only.to_string(),
        [first, second] => format!("{first} and {second}"),
        [first, .., last] => format!("{}, {first} to {last},", count(report.written.len(), "file")),
    };
    let skipped = (report.skipped > 0).then(|| format!("; skipped {}", count(report.skipped, "existing file")));
    Some(format!(
        "wrote {written} in {:.2} s{}",
        elapsed.as_secs_f64(),
        skipped.unwrap_or_default()
    ))
}

fn failures(report: &Report) -> String {
    let names: String = report
        .failures
        .iter()
        .map(|failure| format!("\n  {}", failure.input.display()))
        .collect();
    format!("{} of {} inputs failed:{names}", report.failures.len(), report.inputs)
}
