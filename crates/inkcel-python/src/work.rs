//! Calls into the library.

use std::{process, sync::OnceLock};

use inkcel::Error;
use pyo3::{exceptions::PyRuntimeError, prelude::*};

use crate::errors::exception;

/// Refuses to go on in a fork of a process that has worked, where waiting for the parent's threads would never end.
fn claim_process() -> PyResult<()> {
    static OWNER: OnceLock<u32> = OnceLock::new();
    if *OWNER.get_or_init(process::id) == process::id() {
        return Ok(());
    }
    Err(PyRuntimeError::new_err(
        "this process was forked after inkcel had started its threads. Start processes with 'spawn' or 'forkserver'",
    ))
}

/// Runs `task` without the GIL, and raises its error.
pub fn work<T: Send, E: Into<Error>>(py: Python, task: impl FnOnce() -> Result<T, E> + Send) -> PyResult<T> {
    claim_process()?;
    py.detach(|| task().map_err(Into::into))
        .map_err(|error: Error| exception(&error, error.to_string()))
}
