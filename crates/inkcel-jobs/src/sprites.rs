//! The sprite sheet of one input: its clips from every direction, at one scale and about one pivot.

use std::sync::Mutex;

use glam::DVec3;
use inkcel_export::{Sheet, SheetFiles, SheetOptions, Strip};
use inkcel_render::{
    Error, Film, Loader, Moment, Pass, Picture, Precision, Result, Stage,
    workers::{self, lock},
};
use inkcel_scene::{Camera, Color, Fault, Placement, Scene, framing::Subject, pose::ClipName};

use crate::{Schedule, Timing, batch::Task, changes::placements, clips, draw, pivot};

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
        Self {
            clips: Vec::new(),
            directions: 8,
            normals: false,
            sheet: SheetOptions::default(),
        }
    }
}

/// One clip of a sheet.
struct Take {
    name: String,
    /// The model that plays, and how.
    player: usize,
    placement: Placement,
    schedule: Schedule,
}

impl Take {
    fn set_up(&self, stage: &mut Stage) -> Result<()> {
        stage.place(self.player, &self.placement)?;
        stage.fit_over(&self.schedule.fitted_times())
    }
}

impl Sprites {
    pub(crate) fn check(&self, timing: &Timing) -> Result<()> {
        if !(1..=MAX_DIRECTIONS).contains(&self.directions) {
            return Err(Error::Usage(format!(
                "directions: use 1 to {MAX_DIRECTIONS}, not {}",
                self.directions
            )));
        }
        timing.turntable.map_or(Ok(()), |_| {
            Err(Error::usage("a sheet has directions in place of a turntable"))
        })
    }

    fn passes(&self) -> &'static [Pass] {
        if self.normals {
            &[Pass::Picture, Pass::Normal]
        } else {
            &[Pass::Picture]
        }
    }

    fn film(&self) -> Film {
        Film::new(self.passes(), Precision::Bytes)
    }

    /// Draws and writes the sheet of `scene`.
    pub(crate) fn make(&self, task: &Task, mut scene: Scene, mut loader: Loader) -> Result<()> {
        let destination = task.destinations(0).remove(0);
        let first_page = SheetFiles::new(&destination, self.normals, self.sheet.godot)?;
        if first_page
            .finished()
            .is_some_and(|files| task.skips(&files, &scene, &loader))
        {
            return Ok(());
        }
        fill_defaults(&mut scene);
        let mut stage = loader.stage(&scene)?;
        task.reserve(first_page.all(), stage.sources())?;
        first_page.check()?;
        let camera = about_footing(scene.camera(), &stage);
        let footing = footing_of(&stage);
        let player = clips::players(&mut scene, &mut loader)?
            .first()
            .copied()
            .unwrap_or_default();
        let takes = self.takes(task, player, &mut stage)?;
        let frames = self.directions as usize * takes.iter().map(|take| take.schedule.wanted.len()).sum::<usize>();
        if frames.saturating_mul(self.film().pixel_bytes() * workers::area(stage.size())) > MAX_BYTES {
            let problem = format!("{frames} frames of this size take over 4 GiB: put fewer clips on each sheet");
            return Err(Fault::new(problem).into());
        }
        let whole = takes.iter().map(|take| take.schedule.length as usize).sum::<usize>();
        task.announce(&stage, self.directions as usize * whole)?;

        let pivot = aim(&mut stage, &takes, &camera, footing.y)?;
        let mut strips = Vec::new();
        for take in &takes {
            take.set_up(&mut stage)?;
            strips.extend(self.strips(task, take, &stage, frames)?);
        }
        let sheet = Sheet::new(&strips, pivot, self.sheet)?;
        let files = sheet.files(&destination)?;
        let outputs = files.all();
        task.reserve([outputs.clone(), files.stale()].concat(), stage.sources())?;
        sheet.save(&destination)?;
        outputs.into_iter().for_each(|output| task.batch.tracker.wrote(output));
        Ok(())
    }

    /// The clips that model `player` of `stage` is to play.
    fn takes(&self, task: &Task, player: usize, stage: &mut Stage) -> Result<Vec<Take>> {
        let (model, placement, motion) = stage.models().nth(player).expect("a scene has a model");
        let known = motion.map_or(&model.clips, |motion| &motion.rig.clips);
        let chosen = match &placement.clip {
            Some(own) if self.clips.is_empty() => vec![own.find(known)?],
            _ => clips::matching(&self.clips, known)?,
        };
        let playing = |index: usize| Placement {
            clip: Some(ClipName::Index(index as u32)),
            ..placement.clone()
        };
        let mut named = Vec::from_iter(
            chosen
                .into_iter()
                .map(|index| (clips::tag(known, index), playing(index))),
        );
        if named.is_empty() {
            let motion = placement.motion.as_ref().and_then(|path| path.file_stem());
            if motion.is_none() && !known.is_empty() {
                task.warn(
                    "no clip is named, so it stands still. Choose with --clip NAME, or take all with --clip '*'",
                )?;
            }
            named.push((
                motion.map_or("still".into(), |stem| stem.to_string_lossy().into()),
                placement.clone(),
            ));
        }
        let timing = Timing {
            fps: task.batch.job.timing.fps.or(Some(DEFAULT_FPS)),
            ..task.batch.job.timing
        };
        let take = |(name, placement): (String, Placement)| {
            stage.place(player, &placement)?;
            Ok(Take {
                name,
                player,
                placement,
                schedule: timing.schedule(stage.duration())?,
            })
        };
        named.into_iter().map(take).collect()
    }

    /// `take` from each direction. The whole sheet has `total` frames.
    fn strips(&self, task: &Task, take: &Take, stage: &Stage, total: usize) -> Result<Vec<Strip>> {
        let turns: Vec<f64> = (0..self.directions)
            .map(|side| f64::from(side) / f64::from(self.directions))
            .collect();
        // The directions of a frame follow one another, so that they share its pose.
        let times = take
            .schedule
            .wanted
            .clone()
            .map(|frame| take.schedule.moment(frame).time);
        let moments: Vec<Moment> = times
            .flat_map(|time| turns.iter().map(move |&turn| Moment { time, turn }))
            .collect();
        let right = stage.shot().rotation * DVec3::X;
        let yaw = f64::atan2(-right.z, right.x).to_degrees();
        let blank = vec![Picture::default(); take.schedule.wanted.len()];
        let strip = |turn: &f64| Strip {
            clip: take.name.clone(),
            direction: pivot::facing(yaw + 360.0 * turn),
            fps: take.schedule.fps,
            frames: blank.clone(),
            normals: if self.normals { blank.clone() } else { Vec::new() },
        };
        let mut strips: Vec<Strip> = turns.iter().map(strip).collect();
        let shared = Mutex::new(&mut strips);
        draw::each(task.batch.renderer, stage, &moments, &self.film(), |index, film| {
            let pictures = self.passes().iter().filter_map(|pass| film.picture(*pass));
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
    let image = scene.image.get_or_insert_default();
    let camera = scene.camera.get_or_insert_default();
    image.size.get_or_insert(DEFAULT_SIZE);
    image.time = None;
    image.background.get_or_insert(Color::TRANSPARENT);
    if camera.is_fitted() && camera.view.is_none() {
        camera.orthographic.get_or_insert(true);
        camera.yaw.get_or_insert(0.0);
        camera.pitch.get_or_insert(DEFAULT_PITCH);
    }
    placements(scene)
        .iter_mut()
        .for_each(|placement| _ = placement.in_place.get_or_insert(true));
}

fn origin_of(stage: &Stage) -> DVec3 {
    stage
        .models()
        .next()
        .map_or(DVec3::ZERO, |(_, placement, _)| placement.position().into())
}

fn footing_of(stage: &Stage) -> DVec3 {
    pivot::footing(origin_of(stage), stage.bounds())
}

/// `camera`, orbiting what the models of `stage` stand on, if that is not their origin.
fn about_footing(mut camera: Camera, stage: &Stage) -> Camera {
    if footing_of(stage) != origin_of(stage) && camera.is_fitted() {
        camera
            .target
            .get_or_insert(footing_of(stage).with_y(stage.shot().target.y).into());
    }
    camera
}

/// Fits `camera` once to all `takes` from every side, and gives the pixel of the pivot, which is at `height`.
fn aim(stage: &mut Stage, takes: &[Take], camera: &Camera, height: f64) -> Result<[f32; 2]> {
    let subjects = takes
        .iter()
        .map(|take| take.set_up(stage).map(|()| stage.subject().clone()));
    let subject = Subject::union(subjects.collect::<Result<Vec<_>>>()?);
    let fixed = camera.fixed_about(origin_of(stage), stage.resolution().aspect(), &subject);
    stage.set_camera(&fixed)?;
    let pivot = pivot::on_axis(stage, height);
    stage.set_camera(&pivot::snapped(&fixed, stage, pivot))?;
    let pixel = stage.to_pixel(Moment::default(), pivot);
    // Rounding error would otherwise turn 100 into 99.99999.
    Ok(pixel.map(|value| ((value * 1024.0).round() / 1024.0) as f32))
}
