//! Unity materials that a scene takes as presets.

use std::borrow::Cow;

use inkcel_import::Loaded;
use inkcel_scene::{ColorSpace, Look, Scene};

use super::Loader;
use crate::Result;

/// The looks of `scene` that have a place for each material: its own, and those of its models.
fn layers(scene: &mut Scene) -> impl Iterator<Item = &mut Look> {
    let of_models = scene
        .model
        .iter_mut()
        .flatten()
        .filter_map(|placement| placement.look.as_mut());
    scene.look.iter_mut().chain(of_models)
}

/// Whether any look of `scene` takes a Unity material as its preset.
pub(crate) fn names_unity_material(scene: &Scene) -> bool {
    let of_models = scene
        .model
        .iter()
        .flatten()
        .filter_map(|placement| placement.look.as_ref());
    let mut layers = scene.look.iter().chain(of_models);
    layers.any(|look| {
        let by_name = look.materials.iter().flat_map(|all| all.values());
        by_name.chain([look]).any(|look| look.unity_material().is_some())
    })
}

impl Loader {
    /// Lays `look` over the Unity material that is its preset, if one is. With a `space` it is not the picture's look.
    fn expand(&mut self, look: &mut Look, space: Option<ColorSpace>) -> Result<()> {
        let Some(path) = look.unity_material() else {
            return Ok(());
        };
        if !self.materials.contains_key(path) {
            self.materials
                .insert(path.to_owned(), self.importer.unity_material(path)?);
        }
        let material = &self.materials[path];
        self.presets.push(Loaded {
            model: (),
            sources: material.sources.clone(),
            warnings: material.warnings.clone(),
        });
        let mut whole = space.map_or_else(|| material.look.clone(), |space| material.look_within(space));
        look.preset = None;
        inkcel_scene::Setting::overlay(&mut whole, look);
        *look = whole;
        Ok(())
    }

    /// `scene`, with the keys of each Unity material in the place of the `preset` that names it.
    pub fn with_materials<'a>(&mut self, scene: &'a Scene) -> Result<Cow<'a, Scene>> {
        self.presets.clear();
        if !names_unity_material(scene) {
            return Ok(Cow::Borrowed(scene));
        }
        let mut scene = scene.clone();
        scene.look.iter_mut().try_for_each(|look| self.expand(look, None))?;
        let space = Some(scene.at(0.0).image.color_space);
        for look in layers(&mut scene) {
            self.expand(look, space)?;
            look.materials
                .iter_mut()
                .flat_map(|all| all.values_mut())
                .try_for_each(|own| self.expand(own, space))?;
        }
        Ok(Cow::Owned(scene))
    }
}
