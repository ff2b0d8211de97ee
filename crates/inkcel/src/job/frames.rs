//! Stills, numbered frames and animations of one input.

use std::sync::Mutex;

use super::{Schedule, batch::Task, progress::lock, reel::Reel};
use crate::{
    Loader, Picture, Result, Scene, Stage,
    export::{self, Animation, Timeline},
};

pub fn make(task: &Task, scene: Scene, mut loader: Loader) -> Result<()> {
    let (job, naming) = (task.batch.job, &task.batch.naming);
    let mut schedule = job.timing.schedule(0.0)?;
    if !(naming.takes_motion() || job.timing.wants_several()) {
        schedule.wanted.end = schedule.wanted.start + 1;
    }
    let destination = |frame| naming.destination(task.input, frame);
    if !naming.is_numbered() && task.skips(&[destination(0)]) {
        return Ok(());
    }
    let stage = loader.stage_over(&scene, &schedule.fitted_times())?;
    task.announce(&stage, schedule.length as usize)?;
    let mut frames: Vec<u32> = schedule.wanted.clone().collect();
    frames.retain(|&frame| !(naming.is_numbered() && task.skips(&[destination(frame)])));
    task.reserve(frames.iter().map(|&frame| destination(frame)), stage.sources())?;
    let moments: Vec<_> = frames.iter().map(|&frame| schedule.moment(frame)).collect();
    if !naming.is_numbered() && frames.len() > 1 {
        return animate(task, &stage, &schedule);
    }
    task.batch.renderer.render_each(&stage, &moments, |index, picture| {
        export::save_with(picture, &destination(frames[index]), &job.encoding)?;
        task.batch.tracker.wrote(destination(frames[index]));
        task.drew(1, frames.len())
    })
}

fn animate(task: &Task, stage: &Stage, schedule: &Schedule) -> Result<()> {
    let (renderer, destination) = (task.batch.renderer, task.batch.naming.destination(task.input, 0));
    let samples = Animation::sample_frames(task.batch.naming.format, schedule.length).into_iter();
    let samples: Vec<Picture> =
        samples.map(|frame| renderer.render(stage, schedule.moment(frame))).collect::<Result<_>>()?;
    let moments: Vec<_> = schedule.wanted.clone().map(|frame| schedule.moment(frame)).collect();
    let timeline = Timeline { frames: moments.len() as u32, fps: schedule.fps };
    let mut animation = Animation::create(&destination, stage.size(), timeline, &samples, &task.batch.job.encoding)?;
    let shared = Mutex::new((Reel::new(), &mut animation));
    renderer.render_each(stage, &moments, |index, picture| {
        let (reel, animation) = &mut *lock(&shared);
        reel.add(index, picture.clone()).try_for_each(|picture| animation.push(picture))?;
        task.drew(1, moments.len())
    })?;
    animation.finish()?;
    task.batch.tracker.wrote(destination);
    Ok(())
}
