//! A scene made ready to draw.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec4};
use inkcel_scene::{
    Camera, Fault, Scene, SceneAt, Setting, framing::Subject, look::ResolvedLook, model::Image, pose::Pose,
};
use inkcel_shading::layout::{FEATURE_SHADOWS, Texture};

use crate::{
    Cache, Files, Geometry, Instance, Resolution, ambient,
    assembly::{self, Assembly, Part},
    blank,
    cache::{Framing, Opening, Performance},
    draws::{self, DrawList},
    focus::Focus,
    geometry::Needs,
    lights,
    posed::{LastPosed, PosedParts},
    style::{self, PictureSettings},
    style_table::{StyleSources, StyleTable},
    viewpoint::{self, Viewpoint},
};

/// What a pixel shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// Among the scene's models.
    pub model: usize,
    /// Among that model's nodes.
    pub node: usize,
    /// Among its materials.
    pub material: usize,
}

/// All that stays the same from one frame to the next.
pub struct PreparedScene {
    pub(crate) scene: SceneAt,
    pub(crate) assembly: Assembly,
    pub(crate) draw_list: DrawList,
    pub(crate) style_table: StyleTable,
    pub(crate) ambient: [Vec4; 9],
    pub(crate) subject: Subject,
    pub(crate) viewpoint: Viewpoint,
    pub(crate) ground: DAffine3,
    pub(crate) cache: Cache,
    /// What it was prepared for. Moving an instance does not change which parts matter, nor which lie on which.
    prepared_for: Performance,
    focus: Arc<Focus>,
    last_posed: LastPosed,
}

fn versions(instances: &[Instance]) -> Vec<crate::Version> {
    instances.iter().map(|instance| instance.version).collect()
}

fn opening(assembly: &Assembly, geometry: &Geometry, poses: Vec<Pose>, fit_all: bool) -> Opening {
    let mut posed = PosedParts::new(assembly, geometry, &Focus::default(), poses);
    let focus = if fit_all {
        Focus::default()
    } else {
        Focus::new(assembly, geometry, &posed)
    };
    if !focus.leaves_nothing_out() {
        posed.measure(assembly, &focus);
    }
    (Arc::new(posed), Arc::new(focus))
}

/// What `camera` must show of `performance`, and where that puts it. `first` gives the first pose, if that is needed.
fn aim(
    camera: &Camera,
    resolution: Resolution,
    assembly: &Assembly,
    focus: &Focus,
    performance: Performance,
    cache: &mut Cache,
    first: impl FnOnce(&Geometry) -> Arc<PosedParts>,
) -> Result<(Subject, Viewpoint), Fault> {
    let framing = Framing {
        is_exact: camera.is_fitted() || assembly.ground,
        part: camera.frame,
    };
    let geometry = &cache.geometry;
    let subject = cache.subject.get((performance, framing), |(performance, _)| {
        viewpoint::subject(framing, assembly, geometry, focus, &first(geometry), &performance.times)
    });
    let viewpoint = Viewpoint::new(camera, assembly, resolution.aspect(), &subject)?;
    Ok((subject, viewpoint))
}

impl PreparedScene {
    /// Prepares `instances` as `scene` asks, ignoring the scene's own list of models. The camera is fitted once, to the
    /// poses at all of `times`.
    pub fn new(
        scene: &Scene,
        instances: Vec<Instance>,
        times: &[f64],
        files: Arc<dyn Files>,
        cache: Cache,
    ) -> Result<Self, Fault> {
        let performance = Performance {
            instances: versions(&instances),
            times: times.into(),
            fit_all: scene.camera().fit_all(),
        };
        Self::for_performance(scene, instances, performance, files, cache, None)
    }

    /// `before` is the same instances under another scene. Its last pose is kept, if that still serves.
    fn for_performance(
        scene: &Scene,
        instances: Vec<Instance>,
        performance: Performance,
        files: Arc<dyn Files>,
        mut cache: Cache,
        before: Option<&Self>,
    ) -> Result<Self, Fault> {
        scene.check()?;
        assembly::check_patterns(scene.look.as_ref(), &instances)?;
        let scene = scene.at(performance.times.first().copied().unwrap_or_default());
        let assembly = Assembly::new(&scene, instances)?;
        let poses = PosedParts::poses(&assembly, scene.time);
        let picture = PictureSettings {
            resolution: Resolution::new(&scene),
            space: scene.image.color_space,
            ambient: scene.ambient.is_some(),
            fog: scene.fog.is_some(),
            default_light: scene.lights.is_empty() && lights::listed(&scene, &assembly, &poses, DVec3::ZERO).len() <= 1,
        };
        let harmonics = |own| {
            cache.ambient.try_get((own, picture.space), |(own, space)| {
                ambient::harmonics(own, *space, &*files)
            })
        };
        let ambient = scene.ambient.clone().map(harmonics).transpose();
        let ambient = ambient
            .map_err(|fault| fault.under("panorama").under("ambient"))?
            .unwrap_or_default();
        let sources = StyleSources {
            scene: &scene,
            assembly: &assembly,
            poses: &poses,
        };
        let style_table = StyleTable::new(sources, picture, files, &mut cache.texels)?;

        let needs = style_table
            .styles
            .iter()
            .map(style::needs)
            .fold(Needs::default(), Needs::union);
        if !cache.geometry.serves(&assembly.models, needs) {
            cache.geometry = Arc::new(Geometry::new(assembly.models.clone(), needs, &cache.geometry));
        }
        let geometry = cache.geometry.clone();
        let key = (performance.clone(), geometry.vertices.version);
        let (posed, focus) = cache
            .opening
            .get(key, |_| opening(&assembly, &geometry, poses, performance.fit_all));
        let key = (performance.clone(), draws::opacity_ranks(&assembly));
        let lifts = cache
            .lifts
            .get(key, |(_, ranks)| draws::lifts(&assembly, &geometry, &posed, ranks));
        let (draw_list, clusters) = DrawList::new(&assembly, &geometry, &lifts, &focus)?;
        if !clusters.has_same_list(&cache.clusters) {
            cache.clusters = Arc::new(clusters);
        }
        let is_alike = |before: &&Self| Arc::ptr_eq(&before.focus, &focus);
        let current = Performance {
            instances: versions(&assembly.instances),
            ..performance.clone()
        };
        let last_posed = LastPosed::new(match before.filter(is_alike) {
            Some(before) => before.last_posed.get(),
            None if current == performance => (scene.time, posed),
            None => (f64::NAN, posed),
        });
        let first = |geometry: &Geometry| last_posed.at(scene.time, &assembly, geometry, &focus);
        let (subject, viewpoint) = aim(
            &scene.camera,
            picture.resolution,
            &assembly,
            &focus,
            current,
            &mut cache,
            first,
        )?;
        let mut prepared = Self {
            ground: DAffine3::IDENTITY,
            prepared_for: performance,
            subject,
            viewpoint,
            last_posed,
            scene,
            assembly,
            draw_list,
            style_table,
            ambient,
            cache,
            focus,
        };
        prepared.place_ground();
        Ok(prepared)
    }

    /// Its models, with all else from `scene`. Only what has changed is worked out again.
    pub fn with_scene(&self, scene: &Scene) -> Result<Self, Fault> {
        let performance = Performance {
            fit_all: scene.camera().fit_all(),
            ..self.prepared_for.clone()
        };
        let instances = self.assembly.instances.clone();
        Self::for_performance(
            scene,
            instances,
            performance,
            self.style_table.files.clone(),
            self.cache.clone(),
            Some(self),
        )
    }

    /// Takes another camera. What that leaves open is fitted to the models as they are placed now.
    pub fn set_camera(&mut self, camera: &Camera) -> Result<(), Fault> {
        camera.check().map_err(|fault| fault.under("camera"))?;
        self.aim(camera.clone())
    }

    /// Fits the camera and the ground again, to the poses at all of `times`.
    pub fn fit_over(&mut self, times: &[f64]) -> Result<(), Fault> {
        self.prepared_for = Performance {
            times: times.into(),
            ..self.performance()
        };
        self.aim(self.scene.camera.clone())?;
        self.place_ground();
        Ok(())
    }

    /// Gives instance `index` the place and the motion of `instance`, which must have the same model.
    pub fn replace_instance(&mut self, index: usize, instance: Instance) {
        assert!(
            Arc::ptr_eq(&instance.model, &self.assembly.instances[index].model),
            "an instance keeps its model"
        );
        self.assembly.instances[index] = instance;
        self.last_posed.doubt();
    }

    fn performance(&self) -> Performance {
        Performance {
            instances: versions(&self.assembly.instances),
            ..self.prepared_for.clone()
        }
    }

    fn first_pose(&self) -> Arc<PosedParts> {
        self.posed(self.prepared_for.times.first().copied().unwrap_or_default())
    }

    fn aim(&mut self, camera: Camera) -> Result<(), Fault> {
        let performance = self.performance();
        let resolution = self.resolution();
        let time = performance.times.first().copied().unwrap_or_default();
        let first = |geometry: &Geometry| self.last_posed.at(time, &self.assembly, geometry, &self.focus);
        (self.subject, self.viewpoint) = aim(
            &camera,
            resolution,
            &self.assembly,
            &self.focus,
            performance,
            &mut self.cache,
            first,
        )?;
        self.scene.camera = camera;
        Ok(())
    }

    fn place_ground(&mut self) {
        let Some(ground) = &self.scene.ground else { return };
        let bounds = self.subject.bounds;
        let floor = || viewpoint::floor(&self.assembly, &self.cache.geometry, &self.focus, bounds);
        let key = (self.prepared_for.clone(), ground.height);
        self.ground = self.cache.ground.get(key, |_| {
            viewpoint::ground_matrix(bounds, ground.height.unwrap_or_else(floor))
        });
    }

    pub(crate) fn posed(&self, time: f64) -> Arc<PosedParts> {
        self.last_posed
            .at(time, &self.assembly, &self.cache.geometry, &self.focus)
    }

    /// Its values.
    pub fn scene(&self) -> &SceneAt {
        &self.scene
    }

    /// What the next scene can keep of it.
    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// The sizes at which it is drawn and wanted.
    pub fn resolution(&self) -> Resolution {
        self.style_table.picture.resolution
    }

    /// Where the models go throughout their motion.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// The models, with their places.
    pub fn instances(&self) -> &[Instance] {
        &self.assembly.instances
    }

    /// Each material that is drawn, in the order of a frame's styles: the first instance that has it, its number in
    /// that model, and its look.
    pub fn materials(&self) -> impl Iterator<Item = (usize, usize, &ResolvedLook)> {
        self.assembly
            .materials
            .iter()
            .map(|used| (used.instance, used.material, &used.look))
    }

    /// All that is drawn, in the order of a frame's parts.
    pub fn parts(&self) -> &[Part] {
        &self.assembly.parts
    }

    /// The picture that `texture` of a frame's styles was made from, or else its own texels.
    pub fn picture_of(&self, texture: &Texture) -> Option<Image> {
        self.style_table
            .texels
            .picture_at(texture.first)
            .filter(|_| texture.levels > 0)
    }

    /// What it had to be drawn without.
    pub fn warnings(&self) -> &[String] {
        &self.style_table.warnings
    }

    /// What may surprise in its pictures, though nothing is missing.
    pub fn remarks(&self) -> Vec<String> {
        let left_out = self
            .focus
            .remark(&self.assembly)
            .filter(|_| self.scene.camera.is_fitted());
        let posed = self.first_pose();
        let still = Some(&*posed).filter(|_| self.prepared_for.times.len() <= 1);
        let reason = blank::reason(&self.assembly, still, &self.subject, &self.projection(&posed, 0.0));
        // A model's own camera may move on to where there is something to see.
        let reason = reason.filter(|_| still.is_some() || self.scene.camera.name.is_none());
        left_out
            .into_iter()
            .chain(reason.map(|reason| format!("nothing shows: {reason}")))
            .collect()
    }

    /// What part `number` of an id picture is.
    pub fn hit(&self, number: usize) -> Option<Hit> {
        let part = self.assembly.parts.get(number)?;
        Some(Hit {
            model: part.instance,
            node: part.node,
            material: self.assembly.primitive(part).material,
        })
    }

    pub(crate) fn has_shadows(&self) -> bool {
        self.style_table
            .styles
            .iter()
            .any(|style| style.features & FEATURE_SHADOWS != 0)
    }

    /// About how long one core takes to draw a frame.
    pub fn core_seconds(&self) -> f64 {
        const PER_SAMPLE: f64 = 2.4e-9;
        const PER_CLUSTER: f64 = 5.5e-6;
        let samples = self.resolution().drawn().as_dvec2().element_product() * f64::from(self.resolution().samples);
        let one_view = samples * PER_SAMPLE + self.cache.clusters.list.len() as f64 * PER_CLUSTER;
        one_view * if self.has_shadows() { 2.0 } else { 1.0 }
    }
}
