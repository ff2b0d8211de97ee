//! What inkcel draws: models, the scene vocabulary, poses and framing. Nothing here touches a file.

#[macro_use]
mod settings;

mod advice;
pub mod color;
mod document;
pub mod framing;
pub mod look;
pub mod model;
pub mod names;
pub mod pose;
pub mod presets;
mod scene;
mod values;

pub use color::Color;
pub use document::{Place, SceneError};
pub use glam;
pub use look::Look;
pub use model::Model;
pub use scene::*;
pub use settings::{Fault, Setting};
pub use values::{Length, Map, Ramp};
