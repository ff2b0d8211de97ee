//! A scene that is loaded and ready to draw.

use std::{path::PathBuf, sync::Arc};

use inkcel_cpu::Cpu;
use inkcel_frame::{Aspect, Hit, Instance, Moment, Rect, part_of_color};
use inkcel_scene::{
    Camera, Fault, Placement, Setting,
    framing::{Bounds, Shot},
    model::Motion,
    pose::Player,
};

use crate::Result;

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
pub(crate) fn instance(
    model: Arc<crate::Model>,
    placement: Placement,
    motion: Option<&Motion>,
) -> Result<Instance, Fault> {
    let player = match motion {
        Some(motion) => Player::with_motion(&model, &placement, motion)?,
        None => Player::new(&model, &placement)?,
    };
    Ok(Instance { model, placement, player: Arc::new(player) })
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
        let (shot, bounds) = (self.shot(), self.bounds());
        let reach = shot.target.distance(bounds.center()) + bounds.radius();
        [(shot.distance - reach).max(shot.near) as f32, (shot.distance + reach) as f32]
    }

    /// Turns pixels of a depth pass into levels: `top` at the near end of [`Self::depth_range`], 1 at the far end, and
    /// 0 for nothing.
    pub fn depth_levels(&self, top: u16) -> impl Fn([u8; 4]) -> u16 + use<> {
        let [near, far] = self.depth_range();
        move |bytes| {
            let distance = f32::from_le_bytes(bytes);
            let share = ((far - distance) / (far - near)).clamp(0.0, 1.0);
            if distance.is_finite() { 1 + (share * f32::from(top - 1)).round() as u16 } else { 0 }
        }
    }

    /// Where `point` of the world falls at `moment`, in pixels from the picture's top left corner.
    pub fn to_pixel(&self, moment: Moment, point: impl Into<glam::DVec3>) -> [f64; 2] {
        self.prepared.to_pixel(moment, point.into()).into()
    }

    /// What `pixel` shows at `moment`.
    pub fn pick(&self, moment: Moment, pixel: [u32; 2]) -> Option<Hit> {
        let (frame, resolution) = (self.prepared.frame(moment).showing(Aspect::Id), self.prepared.resolution());
        let min = (glam::UVec2::from(pixel).min(resolution.output) * resolution.shrink / resolution.enlarge).as_ivec2();
        let window = Some(Rect { min, max: min + 1 }.intersection(frame.bounds())).filter(|it| !it.is_empty())?;
        let mut color = [0];
        Cpu::default().draw(&frame, window, &mut color);
        self.prepared.hit(part_of_color(color[0].to_le_bytes())?)
    }

    /// Whether a picture that is all one colour is so for want of a surface, and not because one fills it.
    pub(crate) fn is_empty_at(&self, moment: Moment) -> bool {
        self.pick(moment, self.size().map(|side| side / 2)).is_none()
    }

    /// Takes another camera, without staging again.
    pub fn set_camera(&mut self, camera: &Camera) -> Result<()> {
        Ok(self.prepared.set_camera(camera)?)
    }

    /// Moves model `index`, or changes its clip or expressions, without staging or uploading again. Its file, motion
    /// file, look and hidden nodes stay as they were staged.
    pub fn place(&mut self, index: usize, placement: &Placement) -> Result<()> {
        let in_model = |fault: Fault| fault.under(index).under("model");
        let old =
            self.prepared.instances().get(index).ok_or_else(|| in_model(Fault::new("the scene has no such model")))?;
        placement.check().map_err(in_model)?;
        let placement = Placement { look: old.placement.look.clone(), ..placement.clone() };
        let new = instance(old.model.clone(), placement, self.motions[index].as_deref()).map_err(in_model)?;
        self.prepared.replace_instance(index, new);
        Ok(())
    }
}
