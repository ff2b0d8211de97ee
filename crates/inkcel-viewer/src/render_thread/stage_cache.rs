//! Keeps one scene staged, doing as little as each change needs.

use std::{
    path::PathBuf,
    sync::{Arc, PoisonError, RwLock, RwLockReadGuard},
};

use inkcel::{Loader, Result, Scene, Stage, job::Timing};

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
    /// Whether its warnings may be those of another camera.
    is_hurried: bool,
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
        Self {
            loader,
            ..Self::default()
        }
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
        self.staged
            .as_ref()
            .expect("a scene is set up before it is drawn")
            .stage
            .clone()
    }

    /// Stages `scene`. The loader keeps all that a change leaves as it was.
    pub fn set_up(&mut self, scene: Scene, hurried: bool) -> Result<()> {
        let moves_only_camera = |last: &Scene| {
            Scene {
                camera: last.camera.clone(),
                ..scene.clone()
            } == *last
                && scene.camera().fit_all == last.camera().fit_all
        };
        let stage = match &self.staged {
            Some(last) if last.scene == scene && (hurried || !last.is_hurried) => return Ok(()),
            Some(last) if hurried && moves_only_camera(&last.scene) => {
                last.stage
                    .0
                    .write()
                    .unwrap_or_else(PoisonError::into_inner)
                    .set_camera(&scene.camera())?;
                last.stage.clone()
            }
            _ => {
                let (stage, schedule) = Timing::default().stage(&scene, &mut self.loader)?;
                self.frames = schedule.length;
                SharedStage(Arc::new(RwLock::new(stage)))
            }
        };
        self.staged = Some(Staged {
            scene,
            stage,
            is_hurried: hurried,
        });
        Ok(())
    }
}
