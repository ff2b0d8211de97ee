//! The library's errors as Python's ordinary exceptions.

use std::io;

use inkcel::{Error, export::ExportError, import::ErrorKind};
use pyo3::{
    PyErr,
    exceptions::{PyFileNotFoundError, PyOSError, PyPermissionError, PyRuntimeError, PyValueError},
};

/// The exception that suits `error`, saying `message`.
pub fn exception(error: &Error, message: String) -> PyErr {
    match error {
        Error::Import(error) => match error.kind() {
            ErrorKind::NotFound => PyFileNotFoundError::new_err(message),
            ErrorKind::Forbidden => PyPermissionError::new_err(message),
            ErrorKind::Io => PyOSError::new_err(message),
            _ => PyValueError::new_err(message),
        },
        Error::Export(ExportError::Write { reason, .. } | ExportError::FfmpegMissing { reason, .. }) => {
            io::Error::new(reason.kind(), message).into()
        }
        Error::Export(ExportError::FfmpegFailed(_)) | Error::Gpu(_) | Error::Cancelled | Error::Panicked => {
            PyRuntimeError::new_err(message)
        }
        _ => PyValueError::new_err(message),
    }
}

/// The `ValueError` for a word that an argument does not take.
pub fn refused(fault: inkcel::scene::Fault) -> PyErr {
    pyo3::exceptions::PyValueError::new_err(fault.to_string())
}
