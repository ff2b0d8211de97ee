//! The files of one input for a game engine, or as glTF or VRM.

use inkcel_engines::Target;
use inkcel_export::{FolderUpdate, save_sealed};
use inkcel_render::{Error, Loader, Result};
use inkcel_scene::Scene;

use crate::{batch::Task, clips};

pub fn make(task: &Task, target: Target, mut scene: Scene, mut loader: Loader) -> Result<()> {
    let job = task.batch.job;
    let timing = job.timing.holding(&scene, false);
    clips::spare_props(&job.changes, &mut scene, &mut loader)?;
    if timing.time.is_some() {
        clips::play_something(&mut scene, &mut loader)?.map_or(Ok(()), |remark| task.warn(&remark))?;
    }
    let (stage, _) = timing.stage(&scene, &mut loader)?;
    let bundle = inkcel_engines::bundle(stage.prepared(), target, &task.name(), timing.time)?;
    stage
        .warnings()
        .iter()
        .chain(&bundle.warnings)
        .try_for_each(|warning| task.warn(warning))?;
    let tracker = &task.batch.tracker;
    let output = task.destinations(0).remove(0);
    if let ([(_, bytes)], true) = (&bundle.files[..], target.is_file()) {
        task.reserve([output.clone()], stage.sources())?;
        tracker.advance(0, 0.0)?;
        save_sealed(bytes, &output)?;
        tracker.wrote(output);
        return Ok(());
    }
    let folder = output
        .path()
        .ok_or_else(|| Error::usage("a folder of files cannot go to standard output"))?;
    let update = FolderUpdate::new(folder, &bundle.files);
    let changed = update.written.iter().map(|(file, _)| file).chain(&update.stale);
    task.reserve(changed.cloned(), stage.sources())?;
    for file in &update.kept {
        task.warn(&format!(
            "{file} is left as it is, since inkcel did not write it or it has been changed. Delete it to get a new one"
        ))?;
    }
    tracker.advance(0, 0.0)?;
    update.commit()?;
    tracker.skipped(bundle.files.len() - update.written.len());
    update.written.into_iter().for_each(|(file, _)| tracker.wrote(file));
    Ok(())
}
