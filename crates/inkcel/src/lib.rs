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

use std::path::Path;

pub use inkcel_render::{
    Backend, Error, Film, Hit, Loader, Moment, Pass, Picture, Precision, Renderer, Resolution, Result, Stage, shrunk,
};
pub use inkcel_scene::{Camera, Color, Length, Look, Model, Placement, Scene, look, presets};

/// The tables of a scene, their values, and the parts of a model.
pub mod scene {
    pub use inkcel_scene::{
        Ambient, Camera, Color, ColorSpace, DefaultPose, Fault, Fit, Fog, FogMode, Ground, ImageSettings, Length,
        Light, LightKind, Map, Placement, Ramp, Scene, SceneAt, SceneError, Setting, Side, Up,
        framing::{Bounds, Shot, Subject},
        model,
        pose::{BodyPart, ClipName},
    };
}

/// Reading models from files, memory and arrays.
pub mod import {
    pub use inkcel_import::{
        Arrays, Assets, Disk, EntryKind, Error, ErrorKind, Importer, Loaded, Memory, Options, load_model,
        load_model_bytes,
    };
}

/// Writing pictures, and the settings of the files that a job writes.
pub mod export {
    pub use inkcel_export::{
        Destination, ExportError, Format, Layout, Options, SheetOptions, encode_png, save, save_channels, save_light,
        save_with,
    };
}

/// Taking a look to a game engine, and a model to glTF or VRM. [`Product::Engine`](job::Product::Engine) writes the files.
///
/// ```
/// use inkcel::{Loader, Scene, engine::{self, Target}};
///
/// let stage = Loader::default().stage(&Scene::default())?;
/// let project = engine::bundle(&stage, Target::Godot, "demo", None)?;
/// assert!(project.files.iter().any(|(path, _)| path == "project.godot"));
/// # Ok::<(), inkcel::Error>(())
/// ```
pub mod engine {
    pub use inkcel_engines::{Bundle, Target};

    use crate::{Result, Stage};

    /// The files of `stage` for `target`, under the name `name`. With `held` the models stand as they do at that second.
    /// Without, they play their clips.
    pub fn bundle(stage: &Stage, target: Target, name: &str, held: Option<f64>) -> Result<Bundle> {
        Ok(inkcel_engines::bundle(stage.prepared(), target, name, held)?)
    }

    /// The name of each material that is drawn, and its look as WGSL with only the stages that it uses.
    pub fn wgsl(stage: &Stage) -> Result<Vec<(String, String)>> {
        Ok(inkcel_engines::wgsl(stage.prepared())?)
    }
}

/// Drawing on a device of your own.
#[cfg(feature = "gpu")]
pub mod gpu {
    pub use inkcel_gpu::{Adapters, Gpu, GpuError, Target, wgpu};
}

/// Whole jobs: inputs in, files out.
///
/// ```no_run
/// use std::ops::ControlFlow;
///
/// use inkcel::{Backend, Loader, Renderer, job::{Job, Timing}};
///
/// let job = Job {
///     inputs: vec!["models".into()],
///     output: Some("turns/{model}.gif".into()),
///     timing: Timing { turntable: Some(48), ..Timing::default() },
///     ..Job::default()
/// };
/// let report = job.run(&Loader::default(), &Renderer::new(Backend::Auto)?, |_| ControlFlow::Continue(()))?;
/// println!("{} written, {} failed", report.written.len(), report.failures.len());
/// # Ok::<(), inkcel::Error>(())
/// ```
pub mod job {
    pub use inkcel_jobs::{
        Changes, Event, Failure, FrameRange, Input, Job, Product, Progress, Report, Schedule, Sprites, Timing,
    };
}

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

#[cfg(doctest)]
#[doc = include_str!("../../../docs/recipes/programmer.md")]
struct Recipe;
