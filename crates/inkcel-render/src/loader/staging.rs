//! From what a loader has read to a stage.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use inkcel_frame::{Instance, PreparedScene};
use inkcel_scene::{Fault, Placement, Scene, SceneError, Setting, model::Motion};

use super::Loader;
use crate::{Error, Moment, Result, Stage, files::Pictures, palette, stage};

impl Loader {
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
        let scene = &*self.with_materials(scene)?;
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
        let of_material = self
            .material
            .iter()
            .chain(&self.presets)
            .map(|it| (&it.sources, &it.warnings));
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
    fn a_changed_light_deforms_no_vertex_of_a_later_pose_again() {
        let mut scene = Loader::default()
            .open("../inkcel-cli/tests/fixtures/figure.gltf")
            .unwrap();
        scene.set("model.clip", "0").unwrap();
        let mut stage = Loader::default().stage(&scene).unwrap();
        let at = |stage: &Stage, time: f64| stage.prepared.frame(Moment { time, turn: 0.0 }).vertices.version;
        let first = at(&stage, 0.0);
        let later = at(&stage, 0.3);
        scene.set("light.from", "1,1,0").unwrap();
        stage.set_scene(&scene).unwrap();
        assert!(first != later && at(&stage, 0.3) == later);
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
