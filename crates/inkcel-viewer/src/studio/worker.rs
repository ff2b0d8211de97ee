//! Carries out orders.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::mpsc::{Receiver, Sender},
    time::{Duration, Instant},
};

use eframe::egui::Context;
use inkcel::{Backend, Renderer, Result, Scene};

use super::{
    Cel, Facts, Order, PATIENCE, Request, Thumbnail, Work, draft::Coarseness, easel::Easel, fits_screen, print,
    thumbnails::Gallery,
};

pub struct Worker {
    window: Context,
    on_gpu: bool,
    renderer: Option<Renderer>,
    easel: Easel,
    /// For the look that is compared. With a cache of its own, neither look evicts what the other needs.
    other_easel: Option<Easel>,
    coarseness: Coarseness,
    gallery: Gallery,
}

impl Worker {
    pub fn new(window: Context, on_gpu: bool, thumbnails: Sender<Thumbnail>) -> Self {
        Self {
            gallery: Gallery::new(window.clone(), thumbnails),
            window,
            on_gpu,
            renderer: None,
            easel: Easel::default(),
            other_easel: None,
            coarseness: Coarseness::default(),
        }
    }

    /// Works until the window has gone.
    pub fn serve(mut self, requests: &Receiver<Request>, finished: &Sender<Result<Work, String>>) {
        for request in requests {
            match request {
                Request::Forget(files) => self.forget(&files),
                Request::Draw(order) => {
                    // A fault in the renderer must not take unsaved edits with it.
                    let work = match catch_unwind(AssertUnwindSafe(|| self.fulfil(*order))) {
                        Ok(work) => work.map_err(|error| error.to_string()),
                        Err(_) => Err("inkcel failed to draw this scene, which is a bug".to_owned()),
                    };
                    _ = finished.send(work);
                    // A frame that is still waiting shows the work by itself.
                    self.window.request_repaint_after(PATIENCE / 3);
                }
            }
        }
    }

    fn forget(&mut self, files: &[PathBuf]) {
        self.easel.forget(files);
        self.other_easel = None;
        self.gallery.forget();
    }

    fn fulfil(&mut self, order: Order) -> Result<Work> {
        let start = Instant::now();
        let mut scenes = vec![order.scene.clone()];
        scenes.extend(order.other_look.clone().map(|look| Scene { look: Some(look), ..order.scene.clone() }));
        let (mut cels, mut is_draft, mut drawing) = (Vec::new(), false, Duration::ZERO);
        for (side, scene) in scenes.into_iter().enumerate() {
            let draft = order.hurried.then(|| self.coarseness.draft(&scene, order.room)).flatten();
            let easel = match side {
                0 => &mut self.easel,
                _ => self.other_easel.get_or_insert_with(|| Easel::new(self.easel.loader.clone())),
            };
            is_draft |= draft.is_some();
            is_draft |= easel.set_up(draft.unwrap_or(scene), order.hurried)?;
            let (stage, staged) = (easel.stage(), Instant::now());
            cels.push(self.cel(stage, &order)?);
            drawing += staged.elapsed();
        }
        if order.hurried {
            self.coarseness.learn(drawing);
        } else {
            self.gallery.show(&order.scene, &self.easel.loader);
        }
        Ok(Work { facts: self.facts(&order.scene)?, order, cels, is_draft, took: start.elapsed() })
    }

    fn cel(&mut self, stage: super::SharedStage, order: &Order) -> Result<Cel> {
        if self.on_gpu && fits_screen(stage.read().size(), order.room) {
            return Ok(Cel { stage, image: None });
        }
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            none => none.insert(Renderer::new(Backend::Auto)?),
        };
        let image = print(renderer, &stage.read(), order)?;
        Ok(Cel { stage, image: Some(image) })
    }

    fn facts(&mut self, scene: &Scene) -> Result<Facts> {
        let (mut models, mut clips) = (Vec::new(), Vec::new());
        for placement in scene.placements() {
            let model = self.easel.loader.model(&placement)?;
            let motion = placement.motion.map(|path| self.easel.loader.motion(&path)).transpose()?;
            let rig = motion.as_ref().map_or(&*model, |motion| &motion.rig);
            clips.push(rig.clips.iter().map(|clip| clip.name.clone()).collect());
            models.push(model);
        }
        let stage = self.easel.stage();
        let stage = stage.read();
        let (sources, warnings) = (stage.sources().to_vec(), stage.warnings().to_vec());
        let (frames, size) = (self.easel.frames, scene.image().size());
        Ok(Facts { models, clips, frames, shot: stage.shot(), size, sources, warnings })
    }
}
