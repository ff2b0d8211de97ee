//! A scene that is loaded and ready to draw.

use std::{borrow::Cow, path::PathBuf, sync::Arc};

use inkcel_cpu::Cpu;
use inkcel_frame::{Hit, Instance, Moment, Rect, Resolution, part_of_color};
use inkcel_scene::{
    Camera, Color, Fault, Model, Placement, Scene, Setting,
    framing::{Bounds, Shot, Subject},
    model::Motion,
    pose::Player,
};

use crate::{Film, Pass, Picture, Result, palette};

/// A scene that is loaded and ready to draw, from any side and at any time. A [`Loader`](crate::Loader) makes one.
pub struct Stage {
    pub(crate) prepared: inkcel_frame::PreparedScene,
    /// The motion file of each model that has one.
    pub(crate) motions: Vec<Option<Arc<Motion>>>,
    pub(crate) sources: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
    pub(crate) still: Moment,
}

/// The instance that plays `model`, with `motion` if its placement names one.
pub(crate) fn instance(model: Arc<Model>, placement: Placement, motion: Option<&Motion>) -> Result<Instance, Fault> {
    let player = match motion {
        Some(motion) => Player::with_motion(&model, &placement, motion)?,
        None => Player::new(&model, &placement)?,
    };
    Ok(Instance {
        model,
        placement,
        player: Arc::new(player),
        version: Default::default(),
    })
}

/// `old` under `placement`, if that leaves it where it is and doing what it does.
pub(crate) fn same_instance(old: &Instance, placement: &Placement) -> Option<Instance> {
    let alike = Placement {
        look: placement.look.clone(),
        lights: placement.lights,
        ..old.placement.clone()
    };
    (alike == *placement).then(|| Instance {
        placement: alike,
        ..old.clone()
    })
}

impl Stage {
    /// The width and height of its pictures.
    pub fn size(&self) -> [u32; 2] {
        self.prepared.resolution().output.into()
    }

    /// Every file that went into it. No output should replace one.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// What it had to do without, such as a missing texture, and keys that had no effect.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The moment that a still of its scene shows.
    pub fn still(&self) -> Moment {
        self.still
    }

    /// The colour behind everything.
    pub fn background(&self) -> Color {
        self.prepared.scene().image.background
    }

    /// The sizes at which it is drawn and wanted.
    pub fn resolution(&self) -> Resolution {
        self.prepared.resolution()
    }

    /// Each of its models, with its placement and its motion file.
    pub fn models(&self) -> impl Iterator<Item = (&Model, &Placement, Option<&Motion>)> {
        let instances = self.prepared.instances().iter().zip(&self.motions);
        instances.map(|(instance, motion)| (&*instance.model, &instance.placement, motion.as_deref()))
    }

    /// The seconds that its longest clip lasts, or 0 where none plays.
    pub fn duration(&self) -> f64 {
        self.prepared
            .instances()
            .iter()
            .map(|instance| instance.player.duration())
            .fold(0.0, f64::max)
    }

    /// All that a back end or an exporter draws on.
    #[doc(hidden)]
    pub fn prepared(&self) -> &inkcel_frame::PreparedScene {
        &self.prepared
    }

    /// What its camera is fitted to.
    pub fn subject(&self) -> &Subject {
        self.prepared.subject()
    }

    /// The camera, with nothing left open, before it turns.
    pub fn shot(&self) -> Shot {
        self.prepared.shot(Moment::default())
    }

    /// A box that holds the models throughout their motion.
    pub fn bounds(&self) -> Bounds {
        self.prepared.subject().bounds
    }

    /// Distances from the camera between which the models lie, from any side and at any time.
    pub fn depth_range(&self) -> [f32; 2] {
        let shot = self.shot();
        let bounds = self.bounds();
        let reach = shot.target.distance(bounds.center()) + bounds.radius();
        [
            (shot.distance - reach).max(shot.near) as f32,
            (shot.distance + reach) as f32,
        ]
    }

    /// Turns the distances of a depth pass into levels: `top` at the near end of [`Self::depth_range`], 1 at the far
    /// end, and 0 for nothing.
    pub fn depth_levels(&self, top: u16) -> impl Fn(f32) -> u16 + use<> {
        let [near, far] = self.depth_range();
        move |distance| {
            let share = ((far - distance) / (far - near)).clamp(0.0, 1.0);
            if distance.is_finite() {
                1 + (share * f32::from(top - 1) + 0.5) as u16
            } else {
                0
            }
        }
    }

    /// `pass` of a film of this stage as something to look at, if the film takes it. Depth is grey, and white is near.
    pub fn visible<'a>(&self, film: &'a Film, pass: Pass) -> Option<Cow<'a, Picture>> {
        if pass != Pass::Depth {
            return film.picture(pass).map(Cow::Borrowed);
        }
        let level = self.depth_levels(u8::MAX.into());
        let grey = |level: u16| [level as u8, level as u8, level as u8, u8::MAX];
        Some(Cow::Owned(film.depth()?.map(|distance| grey(level(distance)))))
    }

    /// Where `point` of the world falls at `moment`, in pixels from the picture's top left corner.
    pub fn to_pixel(&self, moment: Moment, point: impl Into<glam::DVec3>) -> [f64; 2] {
        self.prepared.to_pixel(moment, point.into()).into()
    }

    /// What `pixel` shows at `moment`.
    pub fn pick(&self, moment: Moment, pixel: [u32; 2]) -> Option<Hit> {
        let frame = self.prepared.frame(moment).with_planes(Pass::Id.planes());
        let resolution = self.prepared.resolution();
        let min = (glam::UVec2::from(pixel).min(resolution.output) * resolution.shrink / resolution.enlarge).as_ivec2();
        let window = Some(Rect { min, max: min + 1 }.intersection(frame.bounds())).filter(|it| !it.is_empty())?;
        let mut color = [0];
        Cpu::default().draw(&frame, window, &mut [&mut color]);
        self.prepared.hit(part_of_color(color[0])?)
    }

    /// Whether a picture that is all one colour is so for want of a surface, and not because one fills it.
    pub fn is_empty_at(&self, moment: Moment) -> bool {
        self.pick(moment, self.size().map(|side| side / 2)).is_none()
    }

    /// Takes the picture, camera, lights, fog, ground and look of `scene`, without staging again. Its models stay as they
    /// are placed, and a palette that was picked keeps its colours. After an error nothing has changed.
    pub fn set_scene(&mut self, scene: &Scene) -> Result<()> {
        scene.check()?;
        if crate::loader::names_unity_material(scene) {
            return Err(
                Fault::new("a stage reads no Unity material: use `Loader::with_materials`")
                    .under("look")
                    .into(),
            );
        }
        let old = self.prepared.scene().look.palette.as_ref();
        let count = palette::open_count(&scene.at(0.0));
        let picked = old
            .filter(|old| Some(old.count) == count)
            .and_then(|old| old.colors.clone());
        let scene = match picked {
            Some(colors) => Cow::Owned(palette::with_colors(scene, colors)),
            None => palette::chosen_for(scene, |preview| self.prepared.with_scene(preview))?,
        };
        self.prepared = self.prepared.with_scene(&scene)?;
        self.still.time = scene.image().time.unwrap_or_default();
        Ok(())
    }

    /// Fits the camera and the ground again, to the poses at all of `times`, in seconds.
    pub fn fit_over(&mut self, times: &[f64]) -> Result<()> {
        Ok(self.prepared.fit_over(times)?)
    }

    /// Takes another camera, without staging again.
    pub fn set_camera(&mut self, camera: &Camera) -> Result<()> {
        Ok(self.prepared.set_camera(camera)?)
    }

    /// Moves model `index`, or changes its clip or expressions, without staging or uploading again. Its file, motion
    /// file, look and hidden nodes stay as they were staged.
    pub fn place(&mut self, index: usize, placement: &Placement) -> Result<()> {
        let in_model = |fault: Fault| fault.under(index).under("model");
        let old = self
            .prepared
            .instances()
            .get(index)
            .ok_or_else(|| in_model(Fault::new("the scene has no such model")))?;
        placement.check().map_err(in_model)?;
        let placement = Placement {
            look: old.placement.look.clone(),
            hide: old.placement.hide.clone(),
            ..placement.clone()
        };
        if placement == old.placement {
            return Ok(());
        }
        let new = instance(old.model.clone(), placement, self.motions[index].as_deref()).map_err(in_model)?;
        self.prepared.replace_instance(index, new);
        Ok(())
    }
}
