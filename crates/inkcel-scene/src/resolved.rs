//! From what a scene says to what is drawn. Presets and defaults are settled here, and what draws never meets one.

use std::path::PathBuf;

use indexmap::IndexMap;

use crate::{
    Ambient, Camera, Color, FogMode, Length, Light, Look, Map, Placement, Ramp, ResolvedAmbient, ResolvedFog,
    ResolvedGround, ResolvedImageSettings, ResolvedLight, Scene,
    look::{AlphaMode, Cull, ResolvedLook},
    model::{Alpha, Material},
    pose::ClipName,
    presets,
};

/// A value or a table whose defaults can be settled.
pub trait Resolve: Clone {
    /// Its twin of plain values.
    type Resolved;

    /// Writes down every default.
    fn settle(&mut self) {}

    /// Its twin, once it has been settled.
    #[doc(hidden)]
    fn into_plain(self) -> Self::Resolved;
}

/// The twin of a table whose defaults depend on nothing outside it.
pub(crate) fn resolve<T: Resolve>(mut table: T) -> T::Resolved {
    table.settle();
    table.into_plain()
}

plain_values!(bool, u32, f64, String, PathBuf, Color, Length, Map, Ramp, ClipName);
plain_values!([u32; 2], [f64; 2], [f64; 3], [[f64; 3]; 9], Vec<f64>, Vec<Color>, Vec<String>, IndexMap<String, f64>);
// These are layers, which are settled once they have been laid over one another.
plain_values!(IndexMap<String, Look>, Vec<Placement>);

impl<T: Resolve> Resolve for Option<T> {
    type Resolved = Option<T::Resolved>;

    fn settle(&mut self) {
        self.iter_mut().for_each(T::settle);
    }

    fn into_plain(self) -> Self::Resolved {
        self.map(T::into_plain)
    }
}

impl Resolve for Vec<Light> {
    type Resolved = Vec<ResolvedLight>;

    fn settle(&mut self) {
        self.iter_mut().for_each(Light::settle);
    }

    fn into_plain(self) -> Self::Resolved {
        self.into_iter().map(Light::into_plain).collect()
    }
}

/// A scene at one time, in plain values. Its models are played apart from it.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneAt {
    /// In seconds.
    pub time: f64,
    /// The picture.
    pub image: ResolvedImageSettings,
    /// What it leaves open is fitted to the models, by [`Shot::fit`](crate::framing::Shot::fit).
    pub camera: Camera,
    /// Those that the scene lists. With none, the models' own shine, or else [`Light::key`].
    pub lights: Vec<ResolvedLight>,
    /// The light from all around, if there is any.
    pub ambient: Option<ResolvedAmbient>,
    /// The fog, if there is any.
    pub fog: Option<ResolvedFog>,
    /// The ground, if it shows.
    pub ground: Option<ResolvedGround>,
    /// The look of the picture as a whole.
    pub look: ResolvedLook,
    /// The scene's own look, which each material's is made from.
    layer: Option<Look>,
}

impl Scene {
    /// The scene with every value that is in force written down, as an inspector shows it.
    pub fn in_force(&self) -> Self {
        let look = presets::layered(&Vec::from_iter(&self.look), None);
        let mut scene = self.settled_around(&look);
        scene.look = Some(look);
        scene.look.settle();
        scene.light = scene
            .light
            .filter(|lights| !lights.is_empty())
            .or_else(|| Some(vec![Light::key()]));
        scene.light.settle();
        let settle = |mut placement: Placement| {
            placement.look = placement
                .look
                .map(|own| presets::layered(&Vec::from_iter(self.look.iter().chain([&own])), None));
            placement.settle();
            placement
        };
        scene.model = Some(self.placements().into_iter().map(settle).collect());
        scene
    }

    /// All but the models and the look, under `look`.
    fn settled_around(&self, look: &Look) -> Self {
        let mut image = self.image();
        image.samples.get_or_insert(if look.pixels() > 0 { 1 } else { 4 });
        image.background.get_or_insert(look.background());
        image.color_space.get_or_insert(look.color_space());
        let lists_no_light = self.light.as_ref().is_none_or(Vec::is_empty);
        let mut scene = Self {
            model: None,
            image: Some(image),
            camera: self.camera.clone(),
            light: self.light.clone(),
            ambient: self.ambient.clone().or_else(|| lists_no_light.then(Ambient::soft)),
            fog: self.fog.clone(),
            ground: self.ground.clone(),
            look: None,
        };
        scene.settle();
        scene
    }

    /// The scene at `time`, in seconds.
    pub fn at(&self, time: f64) -> SceneAt {
        let look = presets::layered(&Vec::from_iter(&self.look), None);
        let settled = self.settled_around(&look).into_plain();
        SceneAt {
            time,
            image: settled.image,
            camera: self.camera(),
            lights: settled.light.unwrap_or_default(),
            ambient: settled.ambient,
            fog: settled.fog.filter(|fog| fog.mode != FogMode::None),
            ground: settled.ground.filter(|ground| ground.show),
            look: look_on(look, &Material::default()),
            layer: self.look.clone(),
        }
    }
}

impl SceneAt {
    /// The look of `material`, on the model that `placement` shows.
    pub fn look_for(&self, placement: &Placement, material: &Material) -> ResolvedLook {
        let layers = Vec::from_iter(self.layer.iter().chain(&placement.look));
        look_on(presets::layered(&layers, Some(material)), material)
    }
}

/// `look`, with the keys that follow the material settled too.
fn look_on(mut look: Look, material: &Material) -> ResolvedLook {
    let own = match material.alpha {
        Alpha::Opaque if look.cutoff.is_some() => AlphaMode::Mask,
        Alpha::Opaque if look.color().alpha() < 1.0 => AlphaMode::Blend,
        Alpha::Opaque => AlphaMode::Opaque,
        Alpha::Blend => AlphaMode::Blend,
        Alpha::Mask(cutoff) => {
            look.cutoff.get_or_insert(cutoff.into());
            AlphaMode::Mask
        }
    };
    look.alpha.get_or_insert(own);
    look.cull
        .get_or_insert(if material.double_sided { Cull::Off } else { Cull::Back });
    resolve(look)
}
