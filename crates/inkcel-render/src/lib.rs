//! The library: a [`Loader`] makes a [`Stage`] of a scene, and a [`Renderer`] draws that on either back end.
//!
//! It knows no flag, batch or path pattern. Programs use it through the `inkcel` crate.

mod demo;
mod error;
mod files;
mod film;
mod loader;
mod memory;
mod painter;
mod palette;
mod pass;
mod renderer;
mod resample;
mod stage;
#[cfg(feature = "gpu")]
mod waiting;
pub mod workers;

pub use error::{Error, Result};
pub use film::{Film, Precision};
pub use inkcel_frame::{Hit, Moment, Resolution};
pub use loader::Loader;
pub use pass::Pass;
pub use renderer::{Backend, Renderer};
pub use resample::shrunk;
pub use stage::Stage;

/// Rows of 8-bit sRGB pixels with straight alpha, top row first.
pub type Picture = inkcel_scene::model::Bitmap;
