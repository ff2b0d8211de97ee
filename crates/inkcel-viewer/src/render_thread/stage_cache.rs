//! Keeps one scene staged, doing as little as each change needs.

use std::{
    path::PathBuf,
    sync::{Arc, PoisonError, RwLock, RwLockReadGuard},
};

use inkcel::{Loader, Result, Scene, Stage, job::Timing, scene::Camera};

/// A stage that the render thread moves, and that the window draws and picks from.
#[derive(Clone)]
pub struct SharedStage(Arc<RwLock<Stage>>);

impl SharedStage {
    pub fn read(&self) -> RwLockReadGuard<'_, Stage> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Staged {
    scene: Scene,
    stage: SharedStage,
    /// Whether a short cut was taken, so that it may be framed a little differently from what `render` writes.
    rough: bool,
}

#[derive(Default)]
pub struct StageCache {
    pub loader: Loader,
    /// The frames in one loop of the staged motion.
    pub frames: u32,
    staged: Option<Staged>,
}

impl StageCache {
    pub fn new(loader: Loader) -> Self {
        Self { loader, ..Self::default() }
    }

    /// Forgets `files` or, with none, all.
    pub fn forget(&mut self, files: &[PathBuf]) {
        if files.is_empty() {
            self.loader = Loader::default();
        }
        files.iter().for_each(|file| self.loader.forget(file));
        self.staged = None;
    }

    /// The stage that was last set up.
    pub fn stage(&self) -> SharedStage {
        self.staged.as_ref().expect("a scene is set up before it is drawn").stage.clone()
    }

    /// Stages `scene`, and says whether a short cut was taken, which only a `hurried` one may.
    pub fn set_up(&mut self, scene: Scene, hurried: bool) -> Result<bool> {
        let moves_only_camera = |last: &Scene| Scene { camera: last.camera.clone(), ..scene.clone() } == *last;
        let (stage, rough) = match &self.staged {
            Some(last) if last.scene == scene && (hurried || !last.rough) => return Ok(last.rough),
            Some(last) if hurried && moves_only_camera(&last.scene) => {
                last.stage.0.write().unwrap_or_else(PoisonError::into_inner).set_camera(&scene.camera())?;
                (last.stage.clone(), true)
            }
            // Fitting a camera poses every frame of the motion, which is too slow to repeat for each move of a slider.
            Some(last) if hurried && self.frames > 1 && is_framed_alike(&last.scene, &scene) => {
                let shot = last.stage.read().shot();
                let (position, target) = (Some(shot.position().into()), Some(shot.target.into()));
                let orthographic = Some(shot.orthographic);
                let camera =
                    Camera { position, target, orthographic, yaw: None, pitch: None, view: None, ..scene.camera() };
                (share(self.loader.stage(&Scene { camera: Some(camera), ..scene.clone() })?), true)
            }
            _ => {
                let (stage, schedule) = Timing::default().stage(&scene, &mut self.loader)?;
                self.frames = schedule.length;
                (share(stage), false)
            }
        };
        self.staged = Some(Staged { scene, stage, rough });
        Ok(rough)
    }
}

fn share(stage: Stage) -> SharedStage {
    SharedStage(Arc::new(RwLock::new(stage)))
}

fn is_framed_alike(a: &Scene, b: &Scene) -> bool {
    let aspect = |scene: &Scene| f64::from(scene.image().size()[0]) / f64::from(scene.image().size()[1]);
    a.camera == b.camera && a.model == b.model && (aspect(a) / aspect(b) - 1.0).abs() < 0.01
}
