//! From files to a stage that is ready to draw.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use inkcel_frame::{Actor, Cache};
use inkcel_import::Options;
use inkcel_scene::{
    Camera, Fault, Look, Model, Placement, Scene, SceneError, Setting, framing::Subject, model::Motion, presets,
};
use rayon::prelude::*;

use crate::{
    Error, Result, Stage, demo,
    files::{Opened, Pictures},
    palette, stage,
};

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
    motions: HashMap<PathBuf, Arc<Motion>>,
    images: Opened,
    /// What reading Unity materials took, and what it left out.
    materials: Known,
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

    /// The built-in look `name`, or the look in the TOML file or Unity material of that name.
    pub fn look(&mut self, name: impl AsRef<Path>) -> Result<Look> {
        let path = name.as_ref();
        if has_extension(path, "mat") {
            let material = inkcel_import::load_unity_material(path, &self.options)?;
            self.materials = Known { sources: material.sources, warnings: material.warnings, ..Known::default() };
            return Ok(material.look);
        }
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
        self.motions.remove(file);
        self.images.forget(file);
    }

    fn read_model(&self, path: &Path) -> Result<Known> {
        if path.as_os_str().is_empty() {
            return Ok(Known { model: Arc::new(demo::model()), ..Known::default() });
        }
        let loaded = inkcel_import::load_model(path, &self.options)?;
        Ok(Known { model: Arc::new(loaded.model), sources: loaded.sources, warnings: loaded.warnings })
    }

    /// The files that the model at `path` is read from, or none if it cannot be read. The model is not kept.
    pub(crate) fn sources_of(&self, path: &Path) -> Vec<PathBuf> {
        self.read_model(path).map(|known| known.sources).unwrap_or_default()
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

    /// The model that scenes get for `path`. The demo has the empty path.
    pub fn model(&mut self, path: impl AsRef<Path>) -> Result<Arc<Model>> {
        self.read_models(&[path.as_ref().to_owned()])?;
        Ok(self.models[path.as_ref()].model.clone())
    }

    fn read_models(&mut self, paths: &[PathBuf]) -> Result<()> {
        let new = paths.par_iter().filter(|path| !self.models.contains_key(*path));
        let new: Vec<_> = new.map(|path| Ok((path.clone(), self.read_model(path)?))).collect();
        self.models.extend(new.into_iter().collect::<Result<Vec<_>>>()?);
        Ok(())
    }

    fn motion(&mut self, path: &Path) -> Result<Arc<Motion>> {
        if !self.motions.contains_key(path) {
            self.motions.insert(path.to_owned(), Arc::new(inkcel_import::load_motion(path, &self.options)?));
        }
        Ok(self.motions[path].clone())
    }

    /// The scene's models, each with the motion file that it names.
    fn actors(&mut self, scene: &Scene) -> Result<Vec<(Actor, Option<Arc<Motion>>)>> {
        scene.check()?;
        self.read_models(&model_paths(scene))?;
        let actor = |(index, placement): (usize, Placement)| {
            let motion = placement.motion.as_ref().map(|path| self.motion(path)).transpose()?;
            let model = self.models[&placement.path.clone().unwrap_or_default()].model.clone();
            let actor = stage::actor(model, placement, motion.as_deref());
            Ok((actor.map_err(|fault| self.locate(fault.under(index).under("model")))?, motion))
        };
        placements(scene).into_iter().enumerate().map(actor).collect()
    }

    /// The seconds that the longest clip of `scene` lasts, or 0 where none plays.
    pub fn duration(&mut self, scene: &Scene) -> Result<f64> {
        Ok(self.actors(scene)?.iter().map(|(actor, _)| actor.player.duration()).fold(0.0, f64::max))
    }

    /// Reads all that `scene` names, and prepares it for stills and turntables.
    pub fn stage(&mut self, scene: &Scene) -> Result<Stage> {
        self.stage_over(scene, &[0.0])
    }

    /// [`Self::stage`], with the camera fitted once to the poses at all of `times`, in seconds.
    pub fn stage_over(&mut self, scene: &Scene, times: &[f64]) -> Result<Stage> {
        let (actors, motions): (Vec<_>, Vec<_>) = self.actors(scene)?.into_iter().unzip();
        let files = Arc::new(Pictures::new(self.images.clone()));
        let mut make = |scene: &Scene, actors: Vec<Actor>, times: &[f64]| {
            inkcel_frame::Stage::new(scene, actors, times, files.clone(), &mut self.cache)
        };
        // A palette is picked from the models as they stand, so that every clip gets the same one.
        let standing = |actor: &Actor| {
            stage::actor(actor.model.clone(), Placement { clip: None, ..actor.placement.clone() }, None)
        };
        let chosen = palette::chosen_for(scene, |preview| {
            make(preview, actors.iter().map(standing).collect::<Result<_, _>>()?, &[0.0])
        });
        let inner = chosen.and_then(|scene| make(&scene, actors, times)).map_err(|fault| self.locate(fault))?;
        if let Some(problem) = inner.warnings().first().filter(|_| self.options.strict) {
            return Err(Error::Incomplete(problem.clone()));
        }

        let paths = model_paths(scene);
        let known = || paths.iter().map(|path| &self.models[path]).chain([&self.materials]);
        let mut sources = files.read();
        sources.extend(
            known().flat_map(|known| &known.sources).chain(self.documents.iter().map(|(path, _)| path)).cloned(),
        );
        // A file that only an idle key names is the user's work all the same.
        scene.clone().paths(&mut |path| sources.extend(path.is_file().then(|| path.clone())));
        sources.sort();
        sources.dedup();
        let warnings =
            known().flat_map(|known| &known.warnings).chain(inner.warnings()).cloned().chain(scene.advice()).collect();
        Ok(Stage { inner, motions, sources, warnings })
    }

    /// The first scene's camera, fitted once to every scene at all of its times and from every side. It orbits the
    /// first model's origin, which therefore stays on one pixel.
    pub fn fit_camera(&mut self, scenes: &[(Scene, Vec<f64>)]) -> Result<Camera> {
        let stages = scenes.iter().map(|(scene, times)| self.stage_over(scene, times)).collect::<Result<Vec<_>>>()?;
        let Some(((scene, _), first)) = scenes.first().zip(stages.first()) else { return Ok(Camera::default()) };
        let subject = Subject::union(stages.iter().map(|stage| stage.inner.subject().clone()));
        Ok(scene.camera().fixed_about(
            placements(scene)[0].position().into(),
            first.inner.resolution().aspect(),
            &subject,
        ))
    }
}

/// The models of `scene`, or the demo.
fn placements(scene: &Scene) -> Vec<Placement> {
    scene.model.clone().filter(|list| !list.is_empty()).unwrap_or_else(|| vec![Placement::default()])
}

/// Their paths, each once.
fn model_paths(scene: &Scene) -> Vec<PathBuf> {
    let paths: BTreeSet<PathBuf> =
        placements(scene).into_iter().map(|placement| placement.path.unwrap_or_default()).collect();
    paths.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Moment;

    #[test]
    fn a_changed_look_keeps_what_a_back_end_has_uploaded() {
        let mut loader = Loader::default();
        let mut scene = Scene::from_toml("look.texture = 'assets/paint.png'", "tests/cases".as_ref()).unwrap();
        let mut versions = |key: &str, value: &str| {
            scene.set(key, value).unwrap();
            let frame = loader.stage(&scene).unwrap().inner.frame(Moment::default());
            (frame.geometry.vertices.version, frame.texels.versions)
        };
        let first = versions("look.lines.width", "2px");
        for (key, value) in [("look.shade.tone1.at", "0.7"), ("light.from", "1,1,0"), ("model.hide", "pencil")] {
            assert_eq!(versions(key, value), first, "{key}");
        }
        assert_ne!(versions("look.texture", "tests/cases/assets/ramp.png").1, first.1);
    }
}
