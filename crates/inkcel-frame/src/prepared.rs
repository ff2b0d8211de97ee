//! A scene made ready to draw.

use std::sync::{Arc, Mutex, PoisonError};

use glam::{DAffine3, DVec2, DVec3, Vec3, Vec4};
use inkcel_scene::{
    Ambient, Camera, Color, ColorSpace, Fault, FogMode, Scene, Setting,
    framing::{Bounds, Shot, Subject},
    presets,
};
use inkcel_shading::layout::{self, FEATURE_SHADOWS, LIGHT_DIRECTIONAL};

use crate::{
    Clusters, Files, Frame, Geometry, Instance, Resolution, Texels, ambient,
    assembly::Assembly,
    blank,
    draws::DrawList,
    focus::Focus,
    geometry::Needs,
    ink, lights,
    posed::PosedParts,
    projection::Projection,
    shadow_maps::Casters,
    style::{self, PictureSettings},
    style_table::StyleTable,
    viewpoint::{self, Viewpoint},
};

/// Which frame of a stage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moment {
    /// Seconds into the motion.
    pub time: f64,
    /// How far the camera has orbited, as a share of the circle.
    pub turn: f64,
}

/// The costly parts of the last stage. A new stage keeps those that still serve it, and so does a back end.
#[derive(Clone, Default)]
pub struct Cache {
    geometry: Arc<Geometry>,
    texels: Arc<Texels>,
}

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
    scene: Scene,
    assembly: Assembly,
    geometry: Arc<Geometry>,
    draw_list: DrawList,
    clusters: Arc<Clusters>,
    style_table: StyleTable,
    background: Color,
    ambient: [Vec4; 9],
    focus: Focus,
    subject: Subject,
    viewpoint: Viewpoint,
    ground: DAffine3,
    remarks: Vec<String>,
    /// The last pose that was asked for, and its time.
    last_posed: Mutex<(f64, Arc<PosedParts>)>,
}

impl PreparedScene {
    /// Prepares `instances` as `scene` asks, ignoring the scene's own list of models. The camera is fitted once, to the
    /// poses at all of `times`.
    pub fn new(
        scene: &Scene,
        instances: Vec<Instance>,
        times: &[f64],
        files: Arc<dyn Files>,
        cache: &mut Cache,
    ) -> Result<Self, Fault> {
        scene.check()?;
        let assembly = Assembly::new(scene, instances)?;
        let (look, image) = (presets::resolve(&Vec::from_iter(&scene.look), None), scene.image());
        let start = times.first().copied().unwrap_or_default();
        let poses = PosedParts::poses(&assembly, start);
        let lists_no_light = scene.light.as_ref().is_none_or(Vec::is_empty);
        let ambient = scene.ambient.clone().or_else(|| lists_no_light.then(Ambient::soft));
        let picture = PictureSettings {
            resolution: Resolution::new(&image, &look),
            space: image.color_space.unwrap_or(look.color_space()),
            ambient: ambient.is_some(),
            fog: scene.fog.as_ref().is_some_and(|fog| fog.mode() != FogMode::None),
            default_light: lists_no_light && lights::listed(scene, &assembly, &poses, DVec3::ZERO).len() <= 1,
        };
        let ambient = ambient::harmonics(&ambient.unwrap_or_default(), picture.space, &*files);
        let ambient = ambient.map_err(|problem| Fault::new(problem).under("panorama").under("ambient"))?;
        let ground = scene.ground.as_ref().filter(|_| assembly.ground);
        let mut style_table = StyleTable::new(picture, files);
        style_table
            .fill(&assembly, &poses, &look, ground.map(|it| it.color()), &mut cache.texels)
            .map_err(Fault::new)?;

        let needs = style_table.styles.iter().map(style::needs).fold(Needs::default(), Needs::union);
        if !cache.geometry.serves(&assembly.models, needs) {
            cache.geometry = Arc::new(Geometry::new(assembly.models.clone(), needs));
        }
        let geometry = cache.geometry.clone();
        let mut posed = PosedParts::new(&assembly, &geometry, &Focus::default(), poses);
        let focus = if scene.camera().fit_all() { Focus::default() } else { Focus::new(&assembly, &geometry, &posed) };
        if !focus.leaves_nothing_out() {
            posed.measure(&assembly, &focus);
        }
        let (draw_list, clusters) = DrawList::new(&assembly, &geometry, &posed, &focus).map_err(Fault::new)?;
        let subject = viewpoint::subject(&scene.camera(), &assembly, &geometry, &focus, &posed, times);
        let floor = || viewpoint::floor(&assembly, &geometry, &focus, subject.bounds);
        let ground = viewpoint::ground_matrix(subject.bounds, ground.map_or(0.0, |it| it.height.unwrap_or_else(floor)));
        let mut stage = Self {
            remarks: Vec::from_iter(focus.remark(&assembly).filter(|_| scene.camera().is_fitted())),
            scene: Scene { model: None, ..scene.clone() },
            background: image.background.unwrap_or(look.background()),
            clusters: Arc::new(clusters),
            last_posed: Mutex::new((start, Arc::new(posed))),
            viewpoint: Viewpoint::new(&scene.camera(), &assembly, picture.resolution.aspect(), &subject)?,
            ground,
            assembly,
            geometry,
            draw_list,
            style_table,
            ambient,
            focus,
            subject,
        };
        let posed = stage.posed(start);
        let still = Some(&*posed).filter(|_| times.len() <= 1);
        // A model's own camera may move on to where there is something to see.
        if still.is_some() || scene.camera().name.is_none() {
            let reason = blank::reason(&stage.assembly, still, &stage.subject, &stage.projection(&posed, 0.0));
            stage.remarks.extend(reason.map(|reason| format!("nothing shows: {reason}")));
        }
        Ok(stage)
    }

    /// The sizes at which it is drawn and wanted.
    pub fn resolution(&self) -> Resolution {
        self.style_table.picture.resolution
    }

    /// Where the models go throughout their motion.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// The colour behind everything.
    pub fn background(&self) -> Color {
        self.background
    }

    /// What it had to be drawn without.
    pub fn warnings(&self) -> &[String] {
        &self.style_table.warnings
    }

    /// What may surprise in its pictures, though nothing is missing.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }

    /// The models, with their places.
    pub fn instances(&self) -> &[Instance] {
        &self.assembly.instances
    }

    /// Takes another camera. What that leaves open is fitted to the models as they stand at time 0.
    pub fn set_camera(&mut self, camera: &Camera) -> Result<(), Fault> {
        camera.check().map_err(|fault| fault.under("camera"))?;
        self.subject = viewpoint::subject(camera, &self.assembly, &self.geometry, &self.focus, &self.posed(0.0), &[]);
        self.viewpoint = Viewpoint::new(camera, &self.assembly, self.resolution().aspect(), &self.subject)?;
        Ok(())
    }

    /// Gives instance `index` the place and the motion of `instance`, which must have the same model.
    pub fn replace_instance(&mut self, index: usize, instance: Instance) {
        assert!(Arc::ptr_eq(&instance.model, &self.assembly.instances[index].model), "an instance keeps its model");
        self.assembly.instances[index] = instance;
        self.last_posed.get_mut().unwrap_or_else(PoisonError::into_inner).0 = f64::NAN;
    }

    /// What part `number` of an id picture is.
    pub fn hit(&self, number: usize) -> Option<Hit> {
        let part = self.assembly.parts.get(number)?;
        Some(Hit { model: part.instance, node: part.node, material: self.assembly.primitive(part).material })
    }

    fn has_shadows(&self) -> bool {
        self.style_table.styles.iter().any(|style| style.features & FEATURE_SHADOWS != 0)
    }

    /// About how long one core takes to draw a frame.
    pub fn core_seconds(&self) -> f64 {
        const PER_SAMPLE: f64 = 2.4e-9;
        const PER_CLUSTER: f64 = 5.5e-6;
        let samples = self.resolution().drawn().as_dvec2().element_product() * f64::from(self.resolution().samples);
        (samples * PER_SAMPLE + self.clusters.list.len() as f64 * PER_CLUSTER)
            * if self.has_shadows() { 2.0 } else { 1.0 }
    }

    fn posed(&self, time: f64) -> Arc<PosedParts> {
        let last = || self.last_posed.lock().unwrap_or_else(PoisonError::into_inner);
        let (last_time, mut posed) = last().clone();
        if time != last_time {
            let poses = PosedParts::poses(&self.assembly, time);
            if poses != posed.poses {
                posed = Arc::new(PosedParts::new(&self.assembly, &self.geometry, &self.focus, poses));
            }
            *last() = (time, posed.clone());
        }
        posed
    }

    /// The camera at `moment`.
    pub fn shot(&self, moment: Moment) -> Shot {
        self.viewpoint
            .shot(&self.assembly, &PosedParts::poses(&self.assembly, moment.time), self.subject.extent)
            .turned(moment.turn)
    }

    /// Where `point` of the world falls at `moment`, in pixels of the output from its top left corner.
    pub fn to_pixel(&self, moment: Moment, point: DVec3) -> DVec2 {
        let (shot, resolution) = (self.shot(moment), self.resolution());
        let seen = shot.view().transform_point3(point);
        let projection = Projection { shot, resolution, depths: [0.0; 2] };
        let drawn = resolution.drawn().as_dvec2() / 2.0 + DVec2::new(seen.x, -seen.y) / projection.pixel(-seen.z);
        drawn * f64::from(resolution.enlarge) / f64::from(resolution.shrink)
    }

    fn projection(&self, posed: &PosedParts, turn: f64) -> Projection {
        let shot = self.viewpoint.shot(&self.assembly, &posed.poses, self.subject.extent).turned(turn);
        let floor = Bounds { min: DVec3::new(-1.0, 0.0, -1.0), max: DVec3::new(1.0, 0.0, 1.0) }.corners();
        let floor =
            floor.into_iter().filter(|_| self.assembly.ground).map(|corner| self.ground.transform_point3(corner));
        let (view, corners) = (shot.view(), posed.bounds().union(self.subject.bounds).corners());
        let depths = corners.into_iter().chain(floor).map(|corner| -view.transform_point3(corner).z);
        let depths = depths.fold([f64::MAX, f64::MIN], |[front, back], depth| [front.min(depth), back.max(depth)]);
        Projection { shot, resolution: self.resolution(), depths }
    }

    /// Fills in the lights and the views, and gives the number of views.
    fn light(&self, uniforms: &mut layout::Uniforms, posed: &PosedParts, projection: &Projection) -> u32 {
        let (view, middle) = (projection.shot.view(), self.subject.bounds.center());
        let listed = lights::listed(&self.scene, &self.assembly, &posed.poses, middle);
        let mut lights = lights::in_view(&listed, &view, middle, self.style_table.picture.space);
        let mut views = vec![projection.view()];
        if self.has_shadows() && !posed.corners.is_empty() {
            let corners: Vec<DVec3> = posed.corners.iter().map(|corner| view.transform_point3(*corner)).collect();
            let pixel = projection.pixel(projection.shot.distance) * f64::from(projection.resolution.shrink);
            views.extend(Casters { corners: &corners, seen: projection.frustum(), pixel }.fit(&mut lights));
        }
        uniforms.views[..views.len()].copy_from_slice(&views);
        uniforms.lights.iter_mut().zip(&lights).for_each(|(slot, (light, _))| *slot = *light);
        let placed = &mut uniforms.lights[..lights.len()];
        uniforms.shade_color = lights::balance(placed, view.transform_point3(middle).as_vec3());
        uniforms.backlit = placed.iter().any(|light| light.rim > 0.0).into();
        uniforms.brightness = placed[0].color.max_element();
        uniforms.light_count = lights.len() as u32;
        views.len() as u32
    }

    /// The frame at `moment`. It depends on nothing else.
    pub fn frame(&self, moment: Moment) -> Frame {
        let posed = self.posed(moment.time);
        let (projection, space, bounds) =
            (self.projection(&posed, moment.turn), self.style_table.picture.space, self.subject.bounds);
        let view = projection.shot.view();
        let premultiplied = Vec4::from(self.background.with_alpha(1.0).0) * self.background.alpha();
        let mut uniforms = Box::new(layout::Uniforms {
            linear: (space == ColorSpace::Linear).into(),
            background: u32::from_le_bytes(Color(premultiplied.into()).to_bytes()),
            time: moment.time as f32,
            camera: projection.camera(),
            world_from_view: view.matrix3.transpose().as_mat3().into(),
            ambient: self.ambient,
            fog: self
                .scene
                .fog
                .as_ref()
                .map(|fog| projection.fog(fog, bounds.radius(), self.background, space))
                .unwrap_or_default(),
            palette: self.style_table.palette,
            ..layout::Uniforms::default()
        });
        let view_count = self.light(&mut uniforms, &posed, &projection);
        let key = uniforms.lights[0];
        let lit_place =
            if key.kind == LIGHT_DIRECTIONAL { Vec3::ZERO } else { view.transform_point3(bounds.center()).as_vec3() };
        let looks = self
            .style_table
            .styles
            .iter()
            .zip(self.assembly.materials.iter().map(|material_instance| &material_instance.look));
        uniforms.lines = ink::settings(looks, &projection, key.place - lit_place);
        Frame {
            uniforms,
            view_count,
            draws: self.draw_list.draws(&self.assembly, &posed, self.ground, &projection),
            styles: self.style_table.styles_at(&self.assembly, &posed.poses),
            clusters: self.clusters.clone(),
            geometry: self.geometry.clone(),
            vertices: posed.vertices.clone(),
            texels: self.style_table.texels.clone(),
        }
    }
}
