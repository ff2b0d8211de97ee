//! What flags and keywords do to a scene.

use std::path::PathBuf;

use inkcel_render::{Error, Loader, Result};
use inkcel_scene::{Look, Placement, Scene, Setting};

use crate::clips;

/// Changes to a scene. They apply in the order of these fields, so a later one wins.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// A built-in look or a look file. It takes the place of the scene's preset; the scene's other keys stay, unless
    /// the look sets them too.
    pub look: Option<PathBuf>,
    /// Keys of the scene.
    pub scene: Scene,
    /// Keys of every model. What `hide` lists is hidden besides what the scene hides, and `clip` passes over props.
    pub placement: Placement,
    /// Keys and values as text, for [`Scene::set`].
    pub set: Vec<(String, String)>,
}

impl Changes {
    /// `scene`, changed. A change that cannot be made is an [`Error::Usage`].
    pub fn apply(&self, scene: Scene, loader: &mut Loader) -> Result<Scene> {
        let mut scene = self.apply_with(scene, self.read_look(loader)?.as_ref())?;
        clips::spare_props(self, &mut scene, loader)?;
        Ok(scene)
    }

    pub(crate) fn read_look(&self, loader: &mut Loader) -> Result<Option<Look>> {
        self.look
            .as_ref()
            .map(|name| loader.look(name))
            .transpose()
            .map_err(|error| match error {
                Error::Scene { file: None, error } => Error::usage(error),
                other => other,
            })
    }

    /// [`Self::apply`], with the look already read, and short of what needs the models.
    pub(crate) fn apply_with(&self, mut scene: Scene, look: Option<&Look>) -> Result<Scene> {
        if let Some(look) = look {
            scene.look = Some(scene.look.unwrap_or_default().under(look));
        }
        scene.overlay(&self.scene);
        if self.placement != Placement::default() {
            for placement in placements(&mut scene) {
                let hide = [placement.hide(), self.placement.hide()].concat();
                placement.overlay(&Placement {
                    hide: (!hide.is_empty()).then_some(hide),
                    ..self.placement.clone()
                });
            }
        }
        self.set
            .iter()
            .try_for_each(|(key, value)| scene.set(key, value))
            .map_err(Error::usage)?;
        scene.check().map_err(|fault| Error::usage(Error::from(fault)))?;
        Ok(scene)
    }
}

/// The models of `scene`. One that lists none gets the demo, which it would show anyway.
pub(crate) fn placements(scene: &mut Scene) -> &mut [Placement] {
    let list = scene.model.get_or_insert_default();
    if list.is_empty() {
        list.push(Placement::default());
    }
    list
}
