//! The sprite sheet of one input: its clips from every direction, at one scale and about one pivot.

use std::sync::Mutex;

use glam::DVec3;
use inkcel_scene::Fault;

use super::{Schedule, Timing, batch::Task, changes::placements, clips, draw, pivot};
use crate::{
    Color, Error, Loader, Moment, Pass, Picture, Result, Scene, Stage,
    export::{Sheet, SheetFiles, SheetOptions, Strip},
    scene::pose::ClipName,
    workers::{self, lock},
};

const MAX_DIRECTIONS: u32 = 360;
/// A sheet is laid out from all its frames at once, and they may take this much.
const MAX_BYTES: usize = 4 << 30;
const DEFAULT_SIZE: [u32; 2] = [128; 2];
const DEFAULT_FPS: f64 = 12.0;
const DEFAULT_PITCH: f64 = 30.0;

/// What goes on a sprite sheet.
///
/// Where the scene does not say otherwise, frames are 128 pixels square and transparent, the camera is orthographic
/// and 30 degrees up, and clips play in place.
#[derive(Clone, Debug)]
pub struct Sprites {
    /// Names, numbers or globs of clips. With none, the scene is shown as it is.
    pub clips: Vec<String>,
    /// How many evenly spaced sides each clip is seen from.
    pub directions: u32,
    /// Whether a matching sheet of normal maps is written.
    pub normals: bool,
    /// How frames are laid out.
    pub sheet: SheetOptions,
}

impl Default for Sprites {
    fn default() -> Self {
        Self { clips: Vec::new(), directions: 8, normals: false, sheet: SheetOptions::default() }
    }
}

/// One clip of a sheet.
struct Take {
    name: String,
    scene: Scene,
    schedule: Schedule,
}

impl Sprites {
    pub(super) fn check(&self, timing: &Timing) -> Result<()> {
        if !(1..=MAX_DIRECTIONS).contains(&self.directions) {
            return Err(Error::Usage(format!("directions: use 1 to {MAX_DIRECTIONS}, not {}", self.directions)));
        }
        timing.turntable.map_or(Ok(()), |_| Err(Error::usage("a sheet has directions in place of a turntable")))
    }

    fn passes(&self) -> &'static [Pass] {
        if self.normals { &[Pass::Picture, Pass::Normal] } else { &[Pass::Picture] }
    }

    /// Draws and writes the sheet of `scene`.
    pub(super) fn make(&self, task: &Task, mut scene: Scene, mut loader: Loader) -> Result<()> {
        let destination = task.destinations(0).remove(0);
        let first_page = SheetFiles::new(&destination, self.normals, self.sheet.godot)?;
        if first_page.finished().is_some_and(|files| task.skips(&files, &scene, &loader)) {
            return Ok(());
        }
        fill_defaults(&mut scene);
        let first = loader.stage(&scene)?;
        task.reserve(first_page.all(), first.sources())?;
        first_page.check()?;
        let mut takes = self.takes(task, scene, &first, &mut loader)?;
        let frames = self.directions as usize * takes.iter().map(|take| take.schedule.wanted.len()).sum::<usize>();
        if frames.saturating_mul(self.passes().len() * workers::picture_bytes(first.size())) > MAX_BYTES {
            let problem = format!("{frames} frames of this size take over 4 GiB: put fewer clips on each sheet");
            return Err(Fault::new(problem).into());
        }
        let whole = takes.iter().map(|take| take.schedule.length as usize).sum::<usize>();
        task.announce(&first, self.directions as usize * whole)?;

        let pivot = aim(&mut takes, &first, &mut loader)?;
        let mut strips = Vec::new();
        for take in &takes {
            strips.extend(self.strips(
                task,
                take,
                &loader.stage_over(&take.scene, &take.schedule.fitted_times())?,
                frames,
            )?);
        }
        let sheet = Sheet::new(&strips, pivot, self.sheet)?;
        let files = sheet.files(&destination)?;
        let outputs = files.all();
        task.reserve([outputs.clone(), files.stale()].concat(), first.sources())?;
        sheet.save(&destination)?;
        outputs.into_iter().for_each(|output| task.batch.tracker.wrote(output));
        Ok(())
    }

    /// The clips of the first model that has any. `stage` is that of `scene`.
    fn takes(&self, task: &Task, mut scene: Scene, stage: &Stage, loader: &mut Loader) -> Result<Vec<Take>> {
        let player = clips::players(&mut scene, loader)?.first().copied().unwrap_or_default();
        let (instance, motion) = (&stage.prepared.instances()[player], &stage.motions[player]);
        let known = motion.as_ref().map_or(&instance.model.clips, |motion| &motion.rig.clips);
        let timing = Timing { fps: task.batch.job.timing.fps.or(Some(DEFAULT_FPS)), ..task.batch.job.timing };
        let mut take =
            |name: String, scene: Scene| Ok(Take { schedule: timing.schedule(loader.duration(&scene)?)?, name, scene });
        let chosen = match &instance.placement.clip {
            Some(own) if self.clips.is_empty() => vec![own.find(known).map_err(Fault::new)?],
            _ => clips::matching(&self.clips, known)?,
        };
        if chosen.is_empty() {
            let motion = instance.placement.motion.as_ref().and_then(|path| path.file_stem());
            if motion.is_none() && !known.is_empty() {
                task.warn(
                    "no clip is named, so it stands still. Choose with --clip NAME, or take all with --clip '*'",
                )?;
            }
            return Ok(vec![take(motion.map_or("still".into(), |stem| stem.to_string_lossy().into()), scene)?]);
        }
        let playing = |index: usize| {
            placements(&mut scene)[player].clip = Some(ClipName::Index(index as u32));
            take(clips::tag(known, index), scene.clone())
        };
        chosen.into_iter().map(playing).collect()
    }

    /// `take` from each direction. The whole sheet has `total` frames.
    fn strips(&self, task: &Task, take: &Take, stage: &Stage, total: usize) -> Result<Vec<Strip>> {
        let turns: Vec<f64> = (0..self.directions).map(|side| f64::from(side) / f64::from(self.directions)).collect();
        // The directions of a frame follow one another, so that they share its pose.
        let times = take.schedule.wanted.clone().map(|frame| take.schedule.moment(frame).time);
        let moments: Vec<Moment> =
            times.flat_map(|time| turns.iter().map(move |&turn| Moment { time, turn })).collect();
        let right = stage.shot().rotation * DVec3::X;
        let (yaw, blank) =
            (f64::atan2(-right.z, right.x).to_degrees(), vec![Picture::default(); take.schedule.wanted.len()]);
        let strip = |turn: &f64| Strip {
            clip: take.name.clone(),
            direction: pivot::facing(yaw + 360.0 * turn),
            fps: take.schedule.fps,
            frames: blank.clone(),
            normals: if self.normals { blank.clone() } else { Vec::new() },
        };
        let mut strips: Vec<Strip> = turns.iter().map(strip).collect();
        let shared = Mutex::new(&mut strips);
        draw::each(task.batch.renderer, stage, &moments, self.passes(), |index, pictures| {
            let Strip { frames, normals, .. } = &mut lock(&shared)[index % turns.len()];
            for (list, picture) in [frames, normals].into_iter().zip(pictures) {
                list[index / turns.len()].clone_from(picture);
            }
            task.drew(total)
        })?;
        Ok(strips)
    }
}

fn fill_defaults(scene: &mut Scene) {
    let (image, camera) = (scene.image.get_or_insert_default(), scene.camera.get_or_insert_default());
    image.size.get_or_insert(DEFAULT_SIZE);
    image.time = None;
    image.background.get_or_insert(Color::TRANSPARENT);
    if camera.is_fitted() && camera.view.is_none() {
        camera.orthographic.get_or_insert(true);
        camera.yaw.get_or_insert(0.0);
        camera.pitch.get_or_insert(DEFAULT_PITCH);
    }
    placements(scene).iter_mut().for_each(|placement| _ = placement.in_place.get_or_insert(true));
}

/// Gives all `takes` one camera, and finds the pivot in pixels. `first` shows how the models stand.
fn aim(takes: &mut [Take], first: &Stage, loader: &mut Loader) -> Result<[f32; 2]> {
    let origin = DVec3::from(first.prepared.instances()[0].placement.position());
    let footing = pivot::footing(origin, first.bounds());
    let mut scenes: Vec<_> = takes.iter().map(|take| (take.scene.clone(), take.schedule.fitted_times())).collect();
    let open = scenes[0].0.camera.get_or_insert_default();
    if footing != origin && open.is_fitted() {
        open.target.get_or_insert(footing.with_y(first.shot().target.y).into());
    }
    let mut scene = Scene { camera: Some(loader.fit_camera(&scenes)?), ..takes[0].scene.clone() };
    let stage = loader.stage(&scene)?;
    let pivot = pivot::on_axis(&stage, footing.y);
    scene.camera = Some(pivot::snapped(&scene.camera(), &stage, pivot));
    takes.iter_mut().for_each(|take| take.scene.camera.clone_from(&scene.camera));
    let pixel = loader.stage(&scene)?.to_pixel(Moment::default(), pivot);
    // Rounding error would otherwise turn 100 into 99.99999.
    Ok(pixel.map(|value| ((value * 1024.0).round() / 1024.0) as f32))
}
