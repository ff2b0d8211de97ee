//! A toon renderer: a 3D model in, a cel-shaded picture out, on a GPU or on a machine without one.
//!
//! ```no_run
//! let mut scene = inkcel::open("knight.glb")?;
//! scene.look = Some(inkcel::Look::preset("comic"));
//! scene.set("camera.yaw", "40")?;
//! inkcel::save(&inkcel::render(&scene)?, "knight.png")?;
//! # Ok::<(), inkcel::Error>(())
//! ```
//!
//! For more than one picture, keep the pieces that [`render`] makes and drops:
//!
//! ```
//! use inkcel::{Backend, Loader, Moment, Renderer, Scene};
//!
//! let stage = Loader::default().stage(&Scene::default())?;
//! let renderer = Renderer::new(Backend::Auto)?;
//! for frame in 0..4 {
//!     let picture = renderer.render(&stage, Moment { turn: f64::from(frame) / 4.0, ..Moment::default() })?;
//!     assert_eq!((picture.width, picture.height), (1024, 1024));
//! }
//! # Ok::<(), inkcel::Error>(())
//! ```

mod demo;
mod error;
mod files;
pub mod job;
mod loader;
mod memory;
mod painter;
mod palette;
mod pass;
mod renderer;
mod resample;
mod stage;
mod workers;

use std::path::Path;

pub use error::{Error, Result};
pub use inkcel_export as export;
pub use inkcel_frame::{Hit, Moment};
#[cfg(feature = "gpu")]
pub use inkcel_gpu as gpu;
pub use inkcel_import as import;
pub use inkcel_scene::{self as scene, Camera, Color, Length, Look, Model, Placement, Scene, look, presets};
pub use loader::Loader;
pub use pass::Pass;
pub use renderer::{Backend, Renderer};
pub use stage::Stage;

/// Rows of 8-bit sRGB pixels with straight alpha, top row first.
pub type Picture = inkcel_scene::model::Bitmap;

/// The scene in a `.toml` file, or the scene that shows one model.
pub fn open(path: impl AsRef<Path>) -> Result<Scene> {
    Loader::default().open(path)
}

/// Loads and draws one picture of `scene`.
pub fn render(scene: &Scene) -> Result<Picture> {
    let stage = Loader::default().stage(scene)?;
    Renderer::new(Backend::Auto)?.render(&stage, stage.still())
}

/// Writes `picture`, whole or not at all, in the format that the extension of `path` names.
pub fn save(picture: &Picture, path: impl AsRef<Path>) -> Result<()> {
    Ok(export::save(picture, &export::Destination::new(path.as_ref()))?)
}
