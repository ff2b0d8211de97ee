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
mod context;
mod cursor;
#[cfg(feature = "fbx")]
mod fbx;
mod finish;
mod format;
mod geometry;
mod gltf;
mod humanoid;
mod info;
pub mod limits;
mod mtoon;
mod obj;
mod picture;
mod ply;
#[cfg(feature = "pmx")]
mod pmx;
mod sandbox;
mod stl;
mod text;
mod tree;
mod unity;

use std::path::{Path, PathBuf};

pub use arrays::Arrays;
use context::Context;
pub use error::{Error, ErrorKind};
use error::{Located, Result};
use format::Format;
pub use info::*;
use inkcel_scene::{
    Model,
    model::{Bitmap, Image, Motion},
};
use picture::Picture;
pub use text::printable;
pub use unity::{UnityMaterial, load_unity_material};

/// How a file is read.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Further folders whose files it may read, and in which they are looked for.
    pub assets: Vec<PathBuf>,
    /// Whether a texture or a material library that is missing or unreadable is an error, and not a warning.
    pub strict: bool,
}

/// A model, and how its reading went.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The model.
    pub model: Model,
    /// What was left out, and why. Each names the file, and is safe to print.
    pub warnings: Vec<String>,
    /// Every file that was read.
    pub sources: Vec<PathBuf>,
}

/// Reads the model at `path`, with the files that it names.
pub fn load_model(path: &Path, options: &Options) -> Result<Loaded> {
    let read = || {
        let (context, bytes) = Context::open(path, options)?;
        import(&bytes, context)
    };
    read().in_file(path)
}

/// Reads a model that is all in `bytes`, touching no file. `name` is for messages, and its extension tells the format
/// where the content does not.
pub fn load_model_bytes(bytes: &[u8], name: &str, options: &Options) -> Result<Loaded> {
    Context::in_memory(name, bytes, options).and_then(|context| import(bytes, context)).in_file(name.as_ref())
}

fn import(bytes: &[u8], mut context: Context) -> Result<Loaded> {
    let model = Format::of(bytes, context.name())?.read(bytes, &mut context)?;
    let model = finish::model(model, &context.budget)?;
    let (warnings, sources) = context.close();
    Ok(Loaded { model, warnings, sources })
}

/// Reads the clips of a VRMA, glTF or FBX file, for another model to play. It needs no mesh, and no texture is read.
pub fn load_motion(path: &Path, options: &Options) -> Result<Motion> {
    let read = || {
        let (mut context, bytes) = Context::open(path, options)?;
        context.skeleton_only = true;
        finish::motion(Format::of(&bytes, path)?.read(&bytes, &mut context)?)
    };
    read().in_file(path)
}

/// Whether the extension of `path`, in any letter case, is that of a model.
pub fn is_model(path: &Path) -> bool {
    Format::by_extension(path).is_some()
}

/// Opens a picture and checks its size. Its pixels are decoded when they are asked for.
pub fn open_image(path: &Path) -> Result<Image> {
    let picture = sandbox::read_file(path).and_then(Picture::new).in_file(path)?;
    Ok(picture.into_image(&path.to_string_lossy()))
}

/// Reads a picture as linear light: `.hdr`, `.exr` or any ordinary one.
pub fn load_panorama(path: &Path) -> Result<Bitmap<[f32; 3]>> {
    sandbox::read_file(path).and_then(|bytes| Picture::new(bytes)?.decode_light()).in_file(path)
}

/// Reads a text file: UTF-8, or what its byte-order mark says.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(text::decode(&sandbox::read_file(path).in_file(path)?).into_owned())
}
