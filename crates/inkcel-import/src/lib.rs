//! Reads model, picture and material files. Axes, units, colour spaces and each format's quirks end here.
//!
//! Files are taken to come from strangers: a model reads only what lies near it, and stays within [`limits`].
//!
//! ```no_run
//! let loaded = inkcel_import::load_model("knight.glb".as_ref(), &Default::default())?;
//! println!("{} meshes", loaded.model.meshes.len());
//! # Ok::<(), inkcel_import::Error>(())
//! ```

#[macro_use]
mod error;

mod arrays;
mod assets;
mod context;
mod cursor;
#[cfg(feature = "fbx")]
mod fbx;
mod finish;
mod format;
mod geometry;
mod glass;
mod gltf;
mod helpers;
mod humanoid;
mod importer;
mod info;
pub mod limits;
mod listing;
mod mtoon;
mod obj;
mod picture;
mod ply;
#[cfg(feature = "pmx")]
mod pmx;
mod salvage;
mod sandbox;
mod stl;
mod text;
mod tree;
mod unity;

use std::path::Path;

pub use arrays::Arrays;
pub use assets::{Assets, Disk, EntryKind, Memory};
pub use error::{Error, ErrorKind};
pub use importer::{Importer, Loaded, Options, load_model, load_model_bytes};
pub use info::*;
pub use text::printable;
pub use unity::UnityMaterial;

/// Whether the extension of `path`, in any letter case, is that of a model.
pub fn is_model(path: &Path) -> bool {
    format::Format::by_extension(path).is_some()
}
