//! Runs a job so that Python hears of its progress, and Ctrl-C stops it.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use inkcel::{
    Loader, Renderer,
    job::{Event, Job},
};
use pyo3::prelude::*;

use crate::{errors::exception, work::work};

/// The files written, the number skipped, and each failed input with its message.
pub type Outcome = (Vec<PathBuf>, usize, Vec<(PathBuf, String)>);

/// The callbacks of a job.
#[derive(FromPyObject)]
pub struct Listeners {
    progress: Option<Py<PyAny>>,
    warn: Py<PyAny>,
}

impl Listeners {
    fn tell(&self, py: Python, event: Event) -> PyResult<()> {
        py.check_signals()?;
        match (event, &self.progress) {
            (Event::Progress(progress), Some(listener)) => listener.call1(py, (progress.share,)).map(drop),
            (Event::Warning(message), _) => self.warn.call1(py, (message,)).map(drop),
            _ => Ok(()),
        }
    }
}

/// An exception in a listener cancels the job, and is raised. So is the failure of its only input.
pub fn run(py: Python, job: &Job, loader: &Loader, renderer: &Renderer, listeners: &Listeners) -> PyResult<Outcome> {
    let raised = OnceLock::new();
    let watch = |event: Event| match Python::attach(|py| listeners.tell(py, event)) {
        Ok(()) => ControlFlow::Continue(()),
        Err(error) => ControlFlow::Break(_ = raised.set(error)),
    };
    let report = work(py, || job.run(loader, renderer, watch));
    let report = raised.into_inner().map_or(report, Err)?;
    if let ([failure], 1) = (report.failures.as_slice(), report.inputs) {
        return Err(exception(&failure.error, failure.to_string()));
    }
    let written = report
        .written
        .iter()
        .filter_map(|file| file.path().map(Path::to_owned))
        .collect();
    let failures = report
        .failures
        .iter()
        .map(|failure| (failure.input.clone(), failure.to_string()))
        .collect();
    Ok((written, report.skipped, failures))
}
