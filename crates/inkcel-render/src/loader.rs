//! From files to a stage that is ready to draw.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use inkcel_frame::{Cache, Instance, PreparedScene};
use inkcel_import::{Assets, EntryKind, Importer, Loaded, Options};
use inkcel_scene::{Fault, Look, Model, Placement, Scene, SceneError, Setting, model::Motion, presets};
use rayon::prelude::*;

use crate::{
    Error, Moment, Result, Stage, demo,
    files::{self, Opened, Pictures},
    palette, stage,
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
        Ok(Look::preset(
            presets::find(&path.to_string_lossy()).map_err(Fault::new)?.name,
        ))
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

    /// Says which line of which file holds the key of `fault`, if one does.
    fn locate(&self, fault: Fault) -> Error {
        let found = self
            .documents
            .iter()
            .rev()
            .find_map(|(file, text)| Some((file, SceneError::in_text(&fault, text)?)));
        found.map_or_else(
            || fault.clone().into(),
            |(file, error)| Error::Scene {
                file: Some(file.clone()),
                error: Box::new(error),
            },
        )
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

    /// The scene's models, each with the motion file that it names.
    fn instances(&mut self, scene: &Scene) -> Result<Vec<(Instance, Option<Arc<Motion>>)>> {
        scene.check()?;
        self.read_models(&model_paths(scene))?;
        let instance = |(index, placement): (usize, Placement)| {
            let motion = placement.motion.as_ref().map(|path| self.motion(path)).transpose()?;
            let model = self.models[&placement.path].model.clone();
            let is_same = |(old, old_motion): &&(Instance, Option<Arc<Motion>>)| {
                Arc::ptr_eq(&old.model, &model)
                    && old_motion.as_ref().map(Arc::as_ptr) == motion.as_ref().map(Arc::as_ptr)
            };
            let kept = self
                .instances
                .get(index)
                .filter(is_same)
                .and_then(|(old, _)| stage::same_instance(old, &placement));
            let instance = kept.map_or_else(|| stage::instance(model, placement, motion.as_deref()), Ok);
            Ok((
                instance.map_err(|fault| self.locate(fault.under(index).under("model")))?,
                motion,
            ))
        };
        self.instances = scene
            .placements()
            .into_iter()
            .enumerate()
            .map(instance)
            .collect::<Result<_>>()?;
        Ok(self.instances.clone())
    }

    /// The seconds that the longest clip of `scene` lasts, or 0 where none plays.
    pub fn duration(&mut self, scene: &Scene) -> Result<f64> {
        Ok(self
            .instances(scene)?
            .iter()
            .map(|(instance, _)| instance.player.duration())
            .fold(0.0, f64::max))
    }

    /// Reads all that `scene` names, and prepares it for stills and turntables.
    pub fn stage(&mut self, scene: &Scene) -> Result<Stage> {
        self.stage_over(scene, &[scene.image().time.unwrap_or_default()])
    }

    /// [`Self::stage`], with the camera fitted once to the poses at all of `times`, in seconds.
    pub fn stage_over(&mut self, scene: &Scene, times: &[f64]) -> Result<Stage> {
        let (instances, motions): (Vec<_>, Vec<_>) = self.instances(scene)?.into_iter().unzip();
        let files = Arc::new(Pictures::new(self.importer.clone(), self.images.clone()));
        let prepared = self
            .prepare(scene, instances, times, files.clone())
            .map_err(|fault| self.locate(fault))?;
        let demo = self.demo_notice(scene);
        if let Some(problem) = prepared
            .warnings()
            .iter()
            .chain(&demo)
            .next()
            .filter(|_| self.importer.options().strict)
        {
            return Err(Error::Incomplete(problem.clone()));
        }

        let paths = model_paths(scene);
        let of_models = paths
            .iter()
            .map(|path| &self.models[path])
            .map(|it| (&it.sources, &it.warnings));
        let placements = scene.placements();
        let motion_paths: BTreeSet<_> = placements
            .iter()
            .filter_map(|placement| placement.motion.as_ref())
            .collect();
        let of_motions = motion_paths
            .into_iter()
            .map(|path| &self.motions[path])
            .map(|it| (&it.sources, &it.warnings));
        let of_material = self.material.iter().map(|it| (&it.sources, &it.warnings));
        let (read, said): (Vec<_>, Vec<_>) = of_models.chain(of_motions).chain(of_material).unzip();

        let mut sources = files.read();
        sources.extend(read.into_iter().flatten().cloned());
        sources.extend(self.documents.iter().map(|(path, _)| path.clone()));
        // A file that only an idle key names is the user's work all the same.
        scene
            .clone()
            .paths(&mut |path| sources.extend(self.is_file(path).then(|| path.clone())));
        sources.sort();
        sources.dedup();
        let mut warnings: Vec<String> = said.into_iter().flatten().cloned().collect();
        warnings.extend(prepared.warnings().iter().cloned().chain(prepared.remarks()));
        warnings.extend(demo.into_iter().chain(scene.advice()));
        let still = Moment {
            time: scene.image().time.unwrap_or_default(),
            turn: 0.0,
        };
        Ok(Stage {
            prepared,
            motions,
            sources,
            warnings,
            still,
        })
    }

    fn prepare(
        &mut self,
        scene: &Scene,
        instances: Vec<Instance>,
        times: &[f64],
        files: Arc<Pictures>,
    ) -> Result<PreparedScene, Fault> {
        // A palette is picked from the models as they stand, so that every clip gets the same one.
        let standing = |instance: &Instance| {
            let still = Placement {
                clip: None,
                motion: None,
                ..instance.placement.clone()
            };
            stage::same_instance(instance, &still)
                .map_or_else(|| stage::instance(instance.model.clone(), still, None), Ok)
        };
        let scene = palette::chosen_for(scene, |preview| {
            let standing = instances.iter().map(standing).collect::<Result<_, _>>()?;
            let preview = PreparedScene::new(preview, standing, &[0.0], files.clone(), self.cache.clone())?;
            self.cache.share_arrays_of(preview.cache());
            Ok(preview)
        })?;
        let prepared = PreparedScene::new(&scene, instances, times, files, self.cache.clone())?;
        self.cache = prepared.cache().clone();
        Ok(prepared)
    }

    /// What to say if `scene` came from a file, and shows the demo in place of a model.
    fn demo_notice(&self, scene: &Scene) -> Option<String> {
        let file = self
            .scene_file
            .as_ref()
            .filter(|_| scene.placements().iter().any(|it| it.path.is_none()))?;
        let fix = match &scene.model {
            None if scene.look.is_some() => "To dress a model in it, give the model as the input and this with --look",
            _ => "Give a [[model]] table a `path`",
        };
        Some(format!(
            "{}: it names no model, so the built-in demo stands in. {fix}",
            file.display()
        ))
    }
}

/// The paths of the models of `scene`, each once.
fn model_paths(scene: &Scene) -> Vec<Option<PathBuf>> {
    let paths: BTreeSet<_> = scene.placements().into_iter().map(|placement| placement.path).collect();
    paths.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a back end would upload again, were it different.
    fn versions(stage: &Stage) -> impl PartialEq + std::fmt::Debug + use<> {
        let frame = stage.prepared.frame(Moment::default());
        (frame.vertices.version, frame.clusters.version, frame.texels.versions)
    }

    #[test]
    fn a_changed_camera_light_or_colour_poses_and_uploads_nothing() {
        let mut loader = Loader::default();
        let mut scene = Scene::from_toml("image.size = [64, 64]", "".as_ref()).unwrap();
        let mut stage = loader.stage(&scene).unwrap();
        let first = versions(&stage);
        let renderer = crate::Renderer::new(crate::Backend::Cpu).unwrap();
        let draw = |stage: &Stage| renderer.render(stage, Moment::default()).unwrap();
        for (key, value) in [
            ("camera.yaw", "80"),
            ("light.from", "1,1,0"),
            ("look.color", "#f80"),
            ("fog.mode", "exp"),
        ] {
            let before = draw(&stage);
            scene.set(key, value).unwrap();
            stage.set_scene(&scene).unwrap();
            assert!(
                draw(&stage) != before && draw(&stage) == draw(&Loader::default().stage(&scene).unwrap()),
                "{key}"
            );
            assert!(
                versions(&stage) == first && versions(&loader.stage(&scene).unwrap()) == first,
                "{key}"
            );
        }
    }

    #[test]
    fn a_changed_look_keeps_what_a_back_end_has_uploaded() {
        let mut loader = Loader::default();
        let mut scene =
            Scene::from_toml("look.texture = 'assets/paint.png'", "../inkcel/tests/cases".as_ref()).unwrap();
        let mut versions = |key: &str, value: &str| {
            scene.set(key, value).unwrap();
            let frame = loader.stage(&scene).unwrap().prepared.frame(Moment::default());
            (frame.geometry.vertices.version, frame.texels.versions)
        };
        let first = versions("look.lines.width", "2px");
        for (key, value) in [
            ("look.shade.tone1.at", "0.7"),
            ("light.from", "1,1,0"),
            ("model.hide", "pencil"),
        ] {
            assert_eq!(versions(key, value), first, "{key}");
        }
        assert_ne!(
            versions("look.texture", "../inkcel/tests/cases/assets/ramp.png").1,
            first.1
        );
    }
}
