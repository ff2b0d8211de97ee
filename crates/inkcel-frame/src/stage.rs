//! A scene made ready to draw.

use std::sync::{Arc, Mutex, PoisonError};

use glam::{DAffine3, DVec3, Vec3, Vec4};
use inkcel_scene::{
    Color, ColorSpace, Fault, FogMode, Look, Scene, Setting,
    framing::{Bounds, Shot, Subject, extremes},
    presets,
};
use inkcel_shading::layout::{self, LIGHT_DIRECTIONAL, STAGE_SHADOWS, Style};
use rayon::prelude::*;

use crate::{
    Actor, Clusters, Files, Frame, Geometry, Resolution, Texels, ambient,
    cast::Cast,
    draws::{Plan, Viewpoint},
    geometry::Needs,
    ink,
    lens::Lens,
    lights,
    posed::Posed,
    shadow_maps::Casters,
    style::{self, Maps, Surroundings},
};

/// How far the ground reaches, in radii of the models.
const GROUND_REACH: f64 = 5.0;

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

/// All that stays the same from one frame to the next.
pub struct Stage {
    scene: Scene,
    cast: Cast,
    geometry: Arc<Geometry>,
    plan: Plan,
    clusters: Arc<Clusters>,
    wardrobe: Wardrobe,
    around: Surroundings,
    background: Color,
    ambient: [Vec4; 9],
    shot: Shot,
    bounds: Bounds,
    last_posed: Mutex<Arc<Posed>>,
}

/// The styles, and the texels that they read.
struct Wardrobe {
    styles: Vec<Style>,
    palette: layout::Palette,
    texels: Arc<Texels>,
    /// The models' own pictures that could not be decoded.
    warnings: Vec<String>,
}

impl Wardrobe {
    fn new(
        scene: &Scene,
        look: &Look,
        cast: &Cast,
        around: Surroundings,
        files: &dyn Files,
        texels: &mut Arc<Texels>,
    ) -> Result<Self, String> {
        let make = |texels: &Arc<Texels>| -> Result<_, String> {
            let mut maps = Maps { files, texels, space: around.space, wanted: Vec::new(), required: Vec::new() };
            let mut styles = Vec::new();
            let mut casters = (1..=255).cycle();
            for (costume, material) in cast.costumes.iter().zip(0..) {
                let style =
                    style::make(&costume.look, cast.material(costume), costume.vertex_colors, around, &mut maps)?;
                let spared = costume.look.shadow.as_ref().is_some_and(|shadow| !shadow.self_shadow());
                styles.push(Style { material, caster: spared.then(|| casters.next()).flatten().unwrap_or(0), ..style });
            }
            styles.extend(
                scene.ground.iter().filter(|_| cast.ground).map(|ground| style::ground(ground.color(), around.space)),
            );
            let limited = look.palette.as_ref().filter(|palette| palette.count() > 0);
            let palette = limited.and_then(|palette| Some((palette.colors.clone()?, palette.dither() as f32)));
            let palette = palette.map(|(colors, dither)| layout::Palette {
                count: colors.len() as u32,
                first: maps.colors(colors),
                dither,
            });
            let made =
                Self { styles, palette: palette.unwrap_or_default(), texels: texels.clone(), warnings: Vec::new() };
            Ok((made, maps.wanted, maps.required))
        };
        let (made, wanted, required) = make(texels)?;
        if texels.serves(&wanted) {
            return Ok(made);
        }
        drop(made);
        let failures = Arc::make_mut(texels).fill(wanted);
        if let Some((_, problem)) = failures.iter().find(|(source, _)| required.contains(source)) {
            return Err(problem.clone());
        }
        Ok(Self { warnings: failures.into_iter().map(|(_, problem)| problem).collect(), ..make(texels)?.0 })
    }
}

impl Stage {
    /// Prepares `actors` as `scene` asks, ignoring the scene's own list of models. The camera is fitted once, to the
    /// poses at all of `times`.
    pub fn new(
        scene: &Scene,
        actors: Vec<Actor>,
        times: &[f64],
        files: &dyn Files,
        cache: &mut Cache,
    ) -> Result<Self, Fault> {
        scene.check()?;
        let cast = Cast::new(scene, actors)?;
        let (look, image) = (presets::resolve(&Vec::from_iter(&scene.look), None), scene.image());
        let poses = Posed::poses(&cast, times.first().copied().unwrap_or_default());
        let default_light = lights::listed(scene, &cast, &poses, DVec3::ZERO).is_empty();
        let lists_no_light = scene.light.as_ref().is_none_or(Vec::is_empty);
        let ambient = scene.ambient.clone().or_else(|| lists_no_light.then(ambient::soft));
        let around = Surroundings {
            resolution: Resolution::new(&image, &look),
            space: image.color_space.unwrap_or(look.color_space()),
            ambient: ambient.is_some(),
            fog: scene.fog.as_ref().is_some_and(|fog| fog.mode() != FogMode::None),
            default_light,
        };
        let ambient = ambient::harmonics(&ambient.unwrap_or_default(), around.space, files);
        let ambient = ambient.map_err(|problem| Fault::new(problem).under("panorama").under("ambient"))?;
        let wardrobe = Wardrobe::new(scene, &look, &cast, around, files, &mut cache.texels).map_err(Fault::new)?;

        let needs = wardrobe.styles.iter().map(style::needs).fold(Needs::default(), Needs::union);
        if !cache.geometry.serves(&cast.models, needs) {
            cache.geometry = Arc::new(Geometry::new(cast.models.clone(), needs));
        }
        let geometry = cache.geometry.clone();
        let (plan, clusters) = Plan::new(&cast, &geometry).map_err(Fault::new)?;
        let posed = Posed::new(&cast, &geometry, poses);
        let (shot, bounds) = fit(scene, &cast, &geometry, &posed, times, around.resolution);
        Ok(Self {
            scene: Scene { model: None, ..scene.clone() },
            background: image.background.unwrap_or(look.background()),
            clusters: Arc::new(clusters),
            last_posed: Mutex::new(Arc::new(posed)),
            cast,
            geometry,
            plan,
            wardrobe,
            around,
            ambient,
            shot,
            bounds,
        })
    }

    /// The sizes at which it is drawn and wanted.
    pub fn resolution(&self) -> Resolution {
        self.around.resolution
    }

    /// The camera before it turns.
    pub fn shot(&self) -> Shot {
        self.shot
    }

    /// A box that holds the models throughout their motion.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The colour behind everything.
    pub fn background(&self) -> Color {
        self.background
    }

    /// The space that it is shaded in.
    pub fn color_space(&self) -> ColorSpace {
        self.around.space
    }

    /// What it had to be drawn without.
    pub fn warnings(&self) -> &[String] {
        &self.wardrobe.warnings
    }

    /// About how long one core takes to draw a frame.
    pub fn core_seconds(&self) -> f64 {
        const PER_SAMPLE: f64 = 1.2e-9;
        const PER_CLUSTER: f64 = 2.5e-6;
        let resolution = self.around.resolution;
        let samples = resolution.drawn().as_dvec2().element_product() * f64::from(resolution.samples);
        let shadowed = self.wardrobe.styles.iter().any(|style| style.stages & STAGE_SHADOWS != 0);
        (samples * PER_SAMPLE + self.clusters.list.len() as f64 * PER_CLUSTER) * if shadowed { 2.0 } else { 1.0 }
    }

    fn posed(&self, time: f64) -> Arc<Posed> {
        let poses = Posed::poses(&self.cast, time);
        let last = || self.last_posed.lock().unwrap_or_else(PoisonError::into_inner);
        let mut posed = last().clone();
        if posed.poses != poses {
            posed = Arc::new(Posed::new(&self.cast, &self.geometry, poses));
            *last() = posed.clone();
        }
        posed
    }

    /// The frame at `moment`. It depends on nothing else.
    pub fn frame(&self, moment: Moment) -> Frame {
        let (posed, shot) = (self.posed(moment.time), self.shot.turned(moment.turn));
        let (view, resolution, space) = (shot.view(), self.around.resolution, self.around.space);
        let ground = self.ground();
        let floor = Bounds { min: DVec3::new(-1.0, 0.0, -1.0), max: DVec3::new(1.0, 0.0, 1.0) }.corners();
        let floor = floor.into_iter().filter(|_| self.cast.ground).map(|corner| ground.transform_point3(corner));
        let depths =
            posed.bounds().union(self.bounds).corners().into_iter().chain(floor).map(|at| -view.transform_point3(at).z);
        let depths = depths.fold([f64::MAX, f64::MIN], |[front, back], depth| [front.min(depth), back.max(depth)]);
        let lens = Lens { shot, resolution, depths };
        let pixel = lens.pixel(shot.distance);

        let mut uniforms = Box::<layout::Frame>::default();
        let middle = self.bounds.center();
        let mut lights =
            lights::in_view(&lights::listed(&self.scene, &self.cast, &posed.poses, middle), &view, middle, space);
        let mut views = vec![lens.view()];
        if !posed.corners.is_empty() && self.wardrobe.styles.iter().any(|style| style.stages & STAGE_SHADOWS != 0) {
            let corners: Vec<DVec3> = posed.corners.iter().map(|corner| view.transform_point3(*corner)).collect();
            let casters =
                Casters { corners: &corners, seen: lens.frustum(), pixel: pixel * f64::from(resolution.shrink) };
            views.extend(casters.fit(&mut lights));
        }
        uniforms.views[..views.len()].copy_from_slice(&views);
        uniforms.lights.iter_mut().zip(&lights).for_each(|(slot, (light, _))| *slot = *light);
        let key = lights[0].0;
        (uniforms.light_count, uniforms.brightness) = (lights.len() as u32, key.color.max_element());
        uniforms.linear = (space == ColorSpace::Linear).into();
        let premultiplied = Vec4::from(self.background.with_alpha(1.0).0) * self.background.alpha();
        uniforms.background = u32::from_le_bytes(Color(premultiplied.into()).to_bytes());
        uniforms.camera = lens.camera();
        uniforms.world_from_view = view.matrix3.transpose().as_mat3().into();
        uniforms.ambient = self.ambient;
        if let Some(fog) = &self.scene.fog {
            uniforms.fog = lens.fog(fog, self.bounds.radius(), self.background, space);
        }
        let to_key = key.place
            - if key.kind == LIGHT_DIRECTIONAL { Vec3::ZERO } else { view.transform_point3(middle).as_vec3() };
        let looks = self.wardrobe.styles.iter().zip(self.cast.costumes.iter().map(|costume| &costume.look));
        uniforms.lines = ink::settings(looks, &resolution, pixel as f32, lens.pixel(depths[0]) as f32, to_key);
        uniforms.palette = self.wardrobe.palette;
        uniforms.time = moment.time as f32;

        let viewpoint = Viewpoint { view, resolution, pixel, clip_depth: lens.clip_depth(shot.distance) };
        Frame {
            uniforms,
            view_count: views.len() as u32,
            draws: self.plan.draws(&self.cast, &posed, ground, &viewpoint),
            styles: self.wardrobe.styles.clone(),
            clusters: self.clusters.clone(),
            geometry: self.geometry.clone(),
            vertices: posed.vertices.clone(),
            texels: self.wardrobe.texels.clone(),
        }
    }

    /// The matrix that puts the ground's square under the models, just below any face that lies on it.
    fn ground(&self) -> DAffine3 {
        let radius = self.bounds.radius();
        let height =
            self.scene.ground.as_ref().and_then(|ground| ground.height).unwrap_or(self.bounds.min.y - 1e-4 * radius);
        DAffine3::from_translation(self.bounds.center().with_y(height))
            * DAffine3::from_scale(DVec3::splat(GROUND_REACH * radius))
    }
}

/// The camera that shows the cast at all of `times`, and the box that holds it. `first` is its pose at the first.
fn fit(
    scene: &Scene,
    cast: &Cast,
    geometry: &Geometry,
    first: &Posed,
    times: &[f64],
    resolution: Resolution,
) -> (Shot, Bounds) {
    let camera = scene.camera();
    let exact = camera.is_fitted() || cast.ground;
    let reach = |posed: &Posed| {
        if exact { posed.extremes() } else { posed.part_bounds.iter().flat_map(Bounds::corners).collect() }
    };
    let later = times.par_iter().skip(1).map(|&time| Posed::poses(cast, time)).filter(|poses| *poses != first.poses);
    let mut points: Vec<DVec3> = later.flat_map_iter(|poses| reach(&Posed::new(cast, geometry, poses))).collect();
    points.extend(reach(first));
    if points.is_empty() {
        points = vec![DVec3::NEG_ONE, DVec3::ONE];
    }
    let bounds: Bounds = points.iter().copied().collect();
    let size = resolution.drawn().as_dvec2();
    (Shot::fit(&camera, size.x / size.y, Subject { points: &extremes(bounds, points.into_iter()), bounds }), bounds)
}
