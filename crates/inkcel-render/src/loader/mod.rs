//! Reads scenes, looks, models and motions, and keeps them.

mod materials;
mod staging;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use inkcel_frame::{Cache, Instance};
use inkcel_import::{Assets, EntryKind, Importer, Loaded, Options, UnityMaterial};
use inkcel_scene::{Look, Model, Placement, Scene, SceneError, Setting, model::Motion, presets};
pub(crate) use materials::names_unity_material;
use rayon::prelude::*;

use crate::{
    Error, Result, demo,
    files::{self, Opened},
};

/// A model or a motion, and how its reading went.
type Known<T = Model> = Loaded<Arc<T>>;

fn shared<T>(
    Loaded {
        model,
        warnings,
        sources,
    }: Loaded<T>,
) -> Known<T> {
    Loaded {
        model: Arc::new(model),
        warnings,
        sources,
    }
}

fn from_no_file(model: Arc<Model>) -> Known {
    Loaded {
        model,
        warnings: Vec::new(),
        sources: Vec::new(),
    }
}

/// Reads scenes and what they name. It keeps what it has read, so staging a changed scene again is quick.
#[derive(Clone, Default)]
pub struct Loader {
    importer: Importer,
    /// The demo has no path.
    models: HashMap<Option<PathBuf>, Known>,
    motions: HashMap<PathBuf, Known<Motion>>,
    images: Opened,
    /// What reading the last Unity material took, and what it left out.
    material: Option<Loaded<()>>,
    /// The Unity materials that scenes have taken as presets, and what the last scene's took and left out.
    materials: HashMap<PathBuf, UnityMaterial>,
    presets: Vec<Loaded<()>>,
    /// The scene and look files that were read.
    documents: Vec<(PathBuf, String)>,
    /// The input that was last opened, if it was a scene file.
    scene_file: Option<PathBuf>,
    cache: Cache,
    /// The last scene's models, each with its motion file.
    instances: Vec<(Instance, Option<Arc<Motion>>)>,
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

impl Loader {
    /// A loader that reads models with `options`.
    pub fn new(options: Options) -> Self {
        Self {
            importer: Importer::new(options),
            ..Self::default()
        }
    }

    /// A loader that reads everything from `files`: scenes, looks, models, motions and pictures.
    pub fn with_assets(files: impl Assets + 'static, options: Options) -> Self {
        Self {
            importer: Importer::with_assets(files, options),
            ..Self::default()
        }
    }

    /// The loader for a batch, some of whose models were found by searching `scanned` folders.
    pub fn for_batch<'a>(&self, scanned: impl IntoIterator<Item = &'a Path>) -> Self {
        Self {
            importer: self.importer.for_batch(scanned),
            ..self.clone()
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        matches!(self.importer.assets().target_kind(path), Ok(EntryKind::File(_)))
    }

    fn document<T>(&mut self, path: &Path, parse: fn(&str, &Path) -> Result<T, SceneError>) -> Result<T> {
        let text = self.importer.text(path)?;
        let parsed = parse(&text, path.parent().unwrap_or(path));
        self.documents.retain(|(known, _)| known != path);
        self.documents.push((path.to_owned(), text));
        parsed.map_err(|error| Error::Scene {
            file: Some(path.to_owned()),
            error: Box::new(error),
        })
    }

    /// The scene in a `.toml` file, or the scene that shows one model. No model is read yet.
    pub fn open(&mut self, path: impl AsRef<Path>) -> Result<Scene> {
        let path = path.as_ref();
        Setting::check(&path.to_owned()).map_err(|fault| fault.under("path"))?;
        self.scene_file = has_extension(path, "toml").then(|| path.to_owned());
        if self.scene_file.is_some() {
            return self.document(path, Scene::from_toml);
        }
        Ok(Scene {
            model: Some(vec![Placement::of(path)]),
            ..Scene::default()
        })
    }

    /// The built-in look `name`, or the look in the TOML file or Unity material of that name.
    pub fn look(&mut self, name: impl AsRef<Path>) -> Result<Look> {
        let path = name.as_ref();
        if has_extension(path, "mat") {
            let material = self.importer.unity_material(path)?;
            self.material = Some(Loaded {
                model: (),
                sources: material.sources,
                warnings: material.warnings,
            });
            return Ok(material.look);
        }
        if path.extension().is_some() || path.components().count() > 1 {
            return self.document(path, Look::from_toml);
        }
        Ok(Look::preset(presets::find(&path.to_string_lossy())?.name))
    }

    /// Makes `model` the one that scenes get for the path `name`. No file is read for it.
    pub fn insert(&mut self, name: impl Into<PathBuf>, model: impl Into<Arc<Model>>) {
        self.models.insert(Some(name.into()), from_no_file(model.into()));
    }

    /// Forgets what was read from `file`, so that the next stage reads it again.
    pub fn forget(&mut self, file: &Path) {
        let has_file = |sources: &[PathBuf]| sources.iter().any(|source| source == file);
        self.models
            .retain(|path, known| path.as_deref() != Some(file) && !has_file(&known.sources));
        self.motions.retain(|_, known| !has_file(&known.sources));
        self.materials.retain(|_, known| !has_file(&known.sources));
        self.images.forget(file);
        self.cache.forget_files();
    }

    fn read_model(&self, path: Option<&Path>) -> Result<Known> {
        let Some(path) = path else {
            return Ok(from_no_file(Arc::new(demo::model())));
        };
        Ok(shared(self.importer.model(path)?))
    }

    /// Every file that belongs to `scene`, as far as that can be told even if some are damaged. Nothing is kept.
    pub fn files_of(&self, scene: &Scene) -> Vec<PathBuf> {
        let named = scene
            .placements()
            .into_iter()
            .flat_map(|placement| [placement.path, placement.motion])
            .flatten();
        let mut sources: Vec<PathBuf> = named.flat_map(|path| self.importer.files_of(&path)).collect();
        scene.clone().paths(&mut |path| {
            sources.extend(files::entries(&self.importer, path));
            sources.push(path.clone());
            let material = has_extension(path, "mat").then(|| self.importer.unity_material(path).ok());
            sources.extend(material.into_iter().flatten().flat_map(|material| material.sources));
        });
        sources
    }

    /// Whether every model and motion that `scene` names is there.
    pub fn has_models_of(&self, scene: &Scene) -> bool {
        let mut named = scene
            .placements()
            .into_iter()
            .flat_map(|placement| [placement.path, placement.motion])
            .flatten();
        named.all(|path| self.is_file(&path) || self.models.contains_key(&Some(path)))
    }

    /// The model that `placement` shows.
    pub fn model(&mut self, placement: &Placement) -> Result<Arc<Model>> {
        self.read_models(std::slice::from_ref(&placement.path))?;
        Ok(self.models[&placement.path].model.clone())
    }

    fn read_models(&mut self, paths: &[Option<PathBuf>]) -> Result<()> {
        let new = paths.par_iter().filter(|path| !self.models.contains_key(*path));
        let new: Vec<_> = new
            .map(|path| Ok((path.clone(), self.read_model(path.as_deref())?)))
            .collect();
        self.models.extend(new.into_iter().collect::<Result<Vec<_>>>()?);
        Ok(())
    }

    /// The motion in the file at `path`.
    pub fn motion(&mut self, path: &Path) -> Result<Arc<Motion>> {
        if !self.motions.contains_key(path) {
            self.motions
                .insert(path.to_owned(), shared(self.importer.motion(path)?));
        }
        Ok(self.motions[path].model.clone())
    }
}
