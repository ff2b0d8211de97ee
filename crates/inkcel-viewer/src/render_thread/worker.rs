//! Carries out requests.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::mpsc::{Receiver, Sender},
    time::{Duration, Instant},
};

use eframe::egui::Context;
use inkcel::{Backend, Renderer, Result, Scene};

use super::{
    DrawRequest, DrawResult, Drawn, PATIENCE, Request, SceneInfo, Thumbnail, draft::Coarseness, fits_screen,
    stage_cache::StageCache, thumbnails::Thumbnails, to_image,
};

pub struct Worker {
    window: Context,
    on_gpu: bool,
    renderer: Option<Renderer>,
    stage_cache: StageCache,
    /// For the look that is compared. With a cache of its own, neither look evicts what the other needs.
    other_cache: Option<StageCache>,
    coarseness: Coarseness,
    gallery: Thumbnails,
}

impl Worker {
    pub fn new(window: Context, on_gpu: bool, thumbnails: Sender<Thumbnail>) -> Self {
        Self {
            gallery: Thumbnails::new(window.clone(), thumbnails),
            window,
            on_gpu,
            renderer: None,
            stage_cache: StageCache::default(),
            other_cache: None,
            coarseness: Coarseness::default(),
        }
    }

    /// Works until the window has gone.
    pub fn serve(mut self, requests: &Receiver<Request>, finished: &Sender<Result<DrawResult, String>>) {
        for request in requests {
            match request {
                Request::Forget(files) => self.forget(&files),
                Request::Draw(request) => {
                    // A fault in the renderer must not take unsaved edits with it.
                    let result = match catch_unwind(AssertUnwindSafe(|| self.draw(*request))) {
                        Ok(result) => result.map_err(|error| error.to_string()),
                        Err(_) => Err("inkcel failed to draw this scene, which is a bug".to_owned()),
                    };
                    _ = finished.send(result);
                    // A frame that is still waiting shows the work by itself.
                    self.window.request_repaint_after(PATIENCE / 3);
                }
            }
        }
    }

    fn forget(&mut self, files: &[PathBuf]) {
        self.stage_cache.forget(files);
        self.other_cache = None;
        self.gallery.forget();
    }

    fn draw(&mut self, request: DrawRequest) -> Result<DrawResult> {
        let start = Instant::now();
        let mut scenes = vec![request.scene.clone()];
        scenes.extend(request.other_look.clone().map(|look| Scene {
            look: Some(look),
            ..request.scene.clone()
        }));
        let mut pictures = Vec::new();
        let mut is_draft = false;
        let mut drawing = Duration::ZERO;
        for (side, scene) in scenes.into_iter().enumerate() {
            let draft = request
                .hurried
                .then(|| self.coarseness.draft(&scene, request.area_size))
                .flatten();
            let stage_cache = match side {
                0 => &mut self.stage_cache,
                _ => self
                    .other_cache
                    .get_or_insert_with(|| StageCache::new(self.stage_cache.loader.clone())),
            };
            is_draft |= draft.is_some();
            stage_cache.set_up(draft.unwrap_or(scene), request.hurried)?;
            let stage = stage_cache.stage();
            let staged = Instant::now();
            pictures.push(self.drawn(stage, &request)?);
            drawing += staged.elapsed();
        }
        if request.hurried {
            self.coarseness.learn(drawing);
        } else {
            self.gallery.show(&request.scene, &self.stage_cache.loader);
        }
        Ok(DrawResult {
            info: self.info(&request.scene)?,
            request,
            pictures,
            is_draft,
            took: start.elapsed(),
        })
    }

    fn drawn(&mut self, stage: super::SharedStage, request: &DrawRequest) -> Result<Drawn> {
        if self.on_gpu && request.pass != inkcel::Pass::Depth && fits_screen(stage.read().size(), request.area_size) {
            return Ok(Drawn { stage, image: None });
        }
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            none => none.insert(Renderer::new(Backend::Auto)?),
        };
        let image = to_image(renderer, &stage.read(), request)?;
        Ok(Drawn {
            stage,
            image: Some(image),
        })
    }

    fn info(&mut self, scene: &Scene) -> Result<SceneInfo> {
        let mut models = Vec::new();
        let mut clips = Vec::new();
        for placement in scene.placements() {
            let model = self.stage_cache.loader.model(&placement)?;
            let motion = placement
                .motion
                .map(|path| self.stage_cache.loader.motion(&path))
                .transpose()?;
            let rig = motion.as_ref().map_or(&*model, |motion| &motion.rig);
            clips.push(rig.clips.iter().map(|clip| clip.name.clone()).collect());
            models.push(model);
        }
        let stage = self.stage_cache.stage();
        let stage = stage.read();
        let sources = stage.sources().to_vec();
        let warnings = stage.warnings().to_vec();
        let frames = self.stage_cache.frames;
        let size = scene.image().size();
        Ok(SceneInfo {
            models,
            clips,
            frames,
            shot: stage.shot(),
            size,
            sources,
            warnings,
        })
    }
}
