//! What inkcel draws: models, the scene vocabulary, poses and framing. Nothing here touches a file.

#[macro_use]
mod table;

mod advice;
pub mod color;
mod document;
pub mod framing;
pub mod look;
pub mod model;
pub mod names;
pub mod pose;
pub mod presets;
mod resolved;
mod scene;
mod settings;
pub mod unity_names;
mod values;

pub use color::Color;
pub use document::{Place, SceneError};
pub use glam;
pub use look::Look;
pub use model::Model;
pub use resolved::{Resolve, SceneAt};
pub use scene::*;
pub use settings::{Fault, Named, Setting};
pub use values::{Length, Map, Ramp};
