//! The native half of the Python package: it converts values, lets go of the GIL, and calls the library.
//!
//! Names, defaults and documentation are in `python/inkcel`.

#![cfg(feature = "extension")]

mod arrays;
mod errors;
mod jobs;
mod renderer;
mod settings;
mod work;

#[pyo3::pymodule]
mod _native {
    use std::{ffi::OsString, path::PathBuf};

    use inkcel::{import, presets};
    use pyo3::prelude::*;

    use crate::work::work;
    #[pymodule_export]
    use crate::{
        arrays::{Mesh, encode_png, save, save_depth},
        renderer::{Renderer, Stage},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn looks() -> Vec<(&'static str, &'static str)> {
        presets::ALL
            .iter()
            .map(|preset| (preset.name, preset.summary()))
            .collect()
    }

    #[pyfunction]
    fn info(py: Python, path: PathBuf) -> PyResult<String> {
        let loaded = work(py, || import::Importer::default().model_or_motion(&path))?;
        Ok(serde_json::json!(inkcel_import::describe(&loaded)).to_string())
    }

    #[pyfunction]
    fn command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| inkcel_cli::run(arguments))
    }
}
