//! A prepared scene at one moment: its camera, its lights and its frame.

use glam::{DVec2, DVec3, Vec3};
use inkcel_scene::{
    Color, ColorSpace, ResolvedLight,
    framing::{Bounds, Shot},
};
use inkcel_shading::layout::{LIGHT_DIRECTIONAL, PLANE_PICTURE, Uniforms};

use crate::{
    Frame, PreparedScene, ink, lights, posed::PosedParts, projection::Projection, shadow_maps::Casters,
    style_table::StyleSources,
};

/// Which frame of a stage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moment {
    /// Seconds into the motion.
    pub time: f64,
    /// How far the camera has orbited, as a share of the circle.
    pub turn: f64,
}

impl PreparedScene {
    /// The camera at `moment`.
    pub fn shot(&self, moment: Moment) -> Shot {
        let poses = PosedParts::poses(&self.assembly, moment.time);
        self.viewpoint
            .shot(&self.assembly, &poses, self.subject.extent)
            .turned(moment.turn)
    }

    /// Where `point` of the world falls at `moment`, in pixels of the output from its top left corner.
    pub fn to_pixel(&self, moment: Moment, point: DVec3) -> DVec2 {
        let resolution = self.resolution();
        let projection = Projection {
            shot: self.shot(moment),
            resolution,
            depths: [0.0; 2],
        };
        let seen = projection.shot.view().transform_point3(point);
        let drawn = resolution.drawn().as_dvec2() / 2.0 + DVec2::new(seen.x, -seen.y) / projection.pixel(-seen.z);
        drawn * f64::from(resolution.enlarge) / f64::from(resolution.shrink)
    }

    pub(crate) fn projection(&self, posed: &PosedParts, turn: f64) -> Projection {
        let shot = self
            .viewpoint
            .shot(&self.assembly, &posed.poses, self.subject.extent)
            .turned(turn);
        let square = Bounds {
            min: DVec3::new(-1.0, 0.0, -1.0),
            max: DVec3::new(1.0, 0.0, 1.0),
        }
        .corners();
        let floor = square.map(|corner| self.ground.transform_point3(corner));
        let floor = floor.into_iter().filter(|_| self.assembly.ground);
        let corners = posed.bounds().union(self.subject.bounds).corners();
        let view = shot.view();
        let depths = corners
            .into_iter()
            .chain(floor)
            .map(|corner| -view.transform_point3(corner).z);
        let depths = depths.fold([f64::MAX, f64::MIN], |[front, back], depth| {
            [front.min(depth), back.max(depth)]
        });
        Projection {
            shot,
            resolution: self.resolution(),
            depths,
        }
    }

    /// The lights that shine at `time`. With none, [`Light::key`](inkcel_scene::Light::key) does.
    pub fn lights(&self, time: f64) -> Vec<ResolvedLight> {
        lights::listed(
            &self.scene,
            &self.assembly,
            &self.posed(time).poses,
            self.subject.bounds.center(),
        )
    }

    /// The height of the ground, if there is one.
    pub fn ground_height(&self) -> Option<f64> {
        self.assembly.ground.then_some(self.ground.translation.y)
    }

    /// Fills in the lights and the views, and gives the number of views.
    fn light(&self, uniforms: &mut Uniforms, posed: &PosedParts, projection: &Projection) -> u32 {
        let view = projection.shot.view();
        let middle = self.subject.bounds.center();
        let listed = lights::listed(&self.scene, &self.assembly, &posed.poses, middle);
        let mut lights = lights::in_view(&listed, &view, middle, self.scene.image.color_space);
        let mut views = vec![projection.view()];
        if self.has_shadows() && !posed.corners.is_empty() {
            let corners: Vec<DVec3> = posed
                .corners
                .iter()
                .map(|corner| view.transform_point3(*corner))
                .collect();
            let pixel = projection.pixel(projection.shot.distance) * f64::from(projection.resolution.shrink);
            views.extend(
                Casters {
                    corners: &corners,
                    seen: projection.frustum(),
                    pixel,
                }
                .fit(&mut lights),
            );
        }
        uniforms.views[..views.len()].copy_from_slice(&views);
        uniforms
            .lights
            .iter_mut()
            .zip(&lights)
            .for_each(|(slot, (light, _))| *slot = *light);
        uniforms.light_count = lights.len() as u32;
        lights::balance(uniforms, view.transform_point3(middle).as_vec3());
        views.len() as u32
    }

    /// The frame at `moment`, which fills the picture alone. It depends on nothing else.
    pub fn frame(&self, moment: Moment) -> Frame {
        let posed = self.posed(moment.time);
        let projection = self.projection(&posed, moment.turn);
        let view = projection.shot.view();
        let image = &self.scene.image;
        let bounds = self.subject.bounds;
        let fog = self.scene.fog.as_ref();
        let mut uniforms = Box::new(Uniforms {
            linear: (image.color_space == ColorSpace::Linear).into(),
            background: u32::from_le_bytes(Color(image.background.premultiplied().into()).to_bytes()),
            time: moment.time as f32,
            planes: 1 << PLANE_PICTURE,
            camera: projection.camera(),
            world_from_view: view.matrix3.transpose().as_mat3().into(),
            ambient: self.ambient,
            fog: fog
                .map(|fog| projection.fog(fog, bounds.radius(), image.background, image.color_space))
                .unwrap_or_default(),
            palette: self.style_table.palette,
            ..Uniforms::default()
        });
        let view_count = self.light(&mut uniforms, &posed, &projection);
        let key = uniforms.lights[0];
        let lit_place = if key.kind == LIGHT_DIRECTIONAL {
            Vec3::ZERO
        } else {
            view.transform_point3(bounds.center()).as_vec3()
        };
        let looks = self.assembly.materials.iter().map(|used| &used.look);
        uniforms.lines = ink::settings(
            self.style_table.styles.iter().zip(looks),
            &projection,
            key.place - lit_place,
        );
        let sources = StyleSources {
            scene: &self.scene,
            assembly: &self.assembly,
            poses: &posed.poses,
        };
        Frame {
            uniforms,
            view_count,
            draws: self.draw_list.draws(&self.assembly, &posed, self.ground, &projection),
            styles: self.style_table.styles_at(sources),
            clusters: self.cache.clusters.clone(),
            geometry: self.cache.geometry.clone(),
            vertices: posed.vertices.clone(),
            texels: self.style_table.texels.clone(),
        }
    }
}
