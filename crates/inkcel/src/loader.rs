//! From files to a stage that is ready to draw.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use inkcel_frame::{Actor, Cache};
use inkcel_import::Options;
use inkcel_scene::{Fault, Look, Model, Placement, Scene, SceneError, Setting, model::Image, pose::Player, presets};
use rayon::prelude::*;

use crate::{Error, Result, demo, files::Pictures, palette};

/// A scene that is loaded and ready to draw, from any side and at any time.
pub struct Stage {
    pub(crate) inner: inkcel_frame::Stage,
    sources: Vec<PathBuf>,
    warnings: Vec<String>,
}

impl Stage {
    /// The width and height of its pictures.
    pub fn size(&self) -> [u32; 2] {
        self.inner.resolution().output.into()
    }

    /// Every file that went into it. No output should replace one.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// What it had to do without, such as a missing texture.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// A model, and how its reading went.
#[derive(Clone, Default)]
struct Known {
    model: Arc<Model>,
    sources: Vec<PathBuf>,
    warnings: Vec<String>,
}

/// Reads scenes and what they name. It keeps what it has read, so staging a changed scene again is quick.
#[derive(Clone, Default)]
pub struct Loader {
    options: Options,
    /// The demo has the empty path.
    models: HashMap<PathBuf, Known>,
    images: HashMap<PathBuf, Image>,
    /// The scene and look files that were read.
    documents: Vec<(PathBuf, String)>,
    cache: Cache,
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

impl Loader {
    /// A loader that reads models with `options`.
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    fn document<T>(&mut self, path: &Path, parse: fn(&str, &Path) -> Result<T, SceneError>) -> Result<T> {
        let text = inkcel_import::read_text(path)?;
        let parsed = parse(&text, path.parent().unwrap_or(path));
        self.documents.retain(|(known, _)| known != path);
        self.documents.push((path.to_owned(), text));
        parsed.map_err(|error| Error::Scene { file: Some(path.to_owned()), error: Box::new(error) })
    }

    /// The scene in a `.toml` file, or the scene that shows one model. No model is read yet.
    pub fn open(&mut self, path: impl AsRef<Path>) -> Result<Scene> {
        let path = path.as_ref();
        if has_extension(path, "toml") {
            return self.document(path, Scene::from_toml);
        }
        Ok(Scene { model: Some(vec![Placement::of(path)]), ..Scene::default() })
    }

    /// The built-in look `name`, or the look in the file of that name.
    pub fn look(&mut self, name: impl AsRef<Path>) -> Result<Look> {
        let path = name.as_ref();
        if path.extension().is_some() || path.components().count() > 1 {
            return self.document(path, Look::from_toml);
        }
        Ok(Look::preset(presets::find(&path.to_string_lossy()).map_err(Fault::new)?.name))
    }

    /// Makes `model` the one that scenes get for the path `name`. No file is read for it.
    pub fn insert(&mut self, name: impl Into<PathBuf>, model: impl Into<Arc<Model>>) {
        self.models.insert(name.into(), Known { model: model.into(), ..Known::default() });
    }

    /// Forgets what was read from `file`, so that the next stage reads it again.
    pub fn forget(&mut self, file: &Path) {
        self.models.retain(|path, known| path != file && !known.sources.iter().any(|source| source == file));
        self.images.remove(file);
    }

    fn read_model(&self, path: &Path) -> Result<Known> {
        if path.as_os_str().is_empty() {
            return Ok(Known { model: Arc::new(demo::model()), ..Known::default() });
        }
        let loaded = inkcel_import::load_model(path, &self.options)?;
        Ok(Known { model: Arc::new(loaded.model), sources: loaded.sources, warnings: loaded.warnings })
    }

    /// Says which line of which file holds the key of `fault`, if one does.
    fn locate(&self, fault: Fault) -> Error {
        let found =
            self.documents.iter().rev().find_map(|(file, text)| Some((file, SceneError::in_text(&fault, text)?)));
        found.map_or_else(
            || fault.clone().into(),
            |(file, error)| Error::Scene { file: Some(file.clone()), error: Box::new(error) },
        )
    }

    /// Reads all that `scene` names, and prepares it for stills and turntables.
    pub fn stage(&mut self, scene: &Scene) -> Result<Stage> {
        self.stage_over(scene, &[0.0])
    }

    /// [`Self::stage`], with the camera fitted once to the poses at all of `times`, in seconds.
    pub fn stage_over(&mut self, scene: &Scene, times: &[f64]) -> Result<Stage> {
        scene.check()?;
        let placements =
            scene.model.clone().filter(|list| !list.is_empty()).unwrap_or_else(|| vec![Placement::default()]);
        let path_of = |placement: &Placement| placement.path.clone().unwrap_or_default();
        let mut paths: Vec<PathBuf> = placements.iter().map(path_of).collect();
        paths.sort();
        paths.dedup();
        let new = paths.par_iter().filter(|path| !self.models.contains_key(*path));
        let new: Vec<_> = new.map(|path| Ok((path.clone(), self.read_model(path)?))).collect();
        self.models.extend(new.into_iter().collect::<Result<Vec<_>>>()?);

        let actor = |(index, placement): (usize, Placement)| {
            let model = self.models[&path_of(&placement)].model.clone();
            let player =
                Player::new(&model, &placement).map_err(|fault| self.locate(fault.under(index).under("model")))?;
            Ok(Actor { model, placement, player: Arc::new(player) })
        };
        let actors = placements.into_iter().enumerate().map(actor).collect::<Result<Vec<_>>>()?;
        let files = Pictures { opened: Mutex::new(&mut self.images), read: Mutex::default() };
        let mut make = |scene: &Scene, times: &[f64]| {
            inkcel_frame::Stage::new(scene, actors.clone(), times, &files, &mut self.cache)
        };
        let inner = palette::chosen_for(scene, |preview| make(preview, &[0.0])).and_then(|scene| make(&scene, times));
        let mut sources = files.read.into_inner().unwrap_or_else(PoisonError::into_inner);
        let inner = inner.map_err(|fault| self.locate(fault))?;
        if let Some(problem) = inner.warnings().first().filter(|_| self.options.strict) {
            return Err(Error::Incomplete(problem.clone()));
        }

        let known = || paths.iter().map(|path| &self.models[path]);
        sources.extend(
            known().flat_map(|known| &known.sources).chain(self.documents.iter().map(|(path, _)| path)).cloned(),
        );
        let warnings = known().flat_map(|known| &known.warnings).chain(inner.warnings()).cloned().collect();
        Ok(Stage { inner, sources, warnings })
    }
}
