//! The current models in each built-in look.

use std::sync::{Arc, Weak, mpsc::Sender};

use eframe::egui::{ColorImage, Context};
use inkcel::{
    Backend, Loader, Look, Moment, Placement, Renderer, Result, Scene, presets,
    scene::{Camera, Fit, ImageSettings},
};

use super::to_image;

const SIDE: u32 = 160;

/// A picture of the preset at this position.
pub type Thumbnail = (usize, ColorImage);

pub struct Thumbnails {
    window: Context,
    finished: Sender<Thumbnail>,
    /// The scene that is shown. The thread that draws it stops when this is dropped.
    subject: Option<Arc<Scene>>,
}

impl Thumbnails {
    pub fn new(window: Context, finished: Sender<Thumbnail>) -> Self {
        Self {
            window,
            finished,
            subject: None,
        }
    }

    pub fn forget(&mut self) {
        self.subject = None;
    }

    /// Draws the thumbnails in the background, unless they show the models of `scene` already.
    pub fn show(&mut self, scene: &Scene, loader: &Loader) {
        let plain = |it: &Placement| Placement {
            look: None,
            expressions: None,
            clip: None,
            motion: None,
            ..it.clone()
        };
        let subject = Scene {
            model: scene
                .model
                .as_ref()
                .map(|placements| placements.iter().map(plain).collect()),
            image: Some(ImageSettings {
                size: Some([SIDE; 2]),
                ..ImageSettings::default()
            }),
            camera: Some(Camera {
                fit: Some(Fit::View),
                ..Camera::default()
            }),
            ..Scene::default()
        };
        if self.subject.as_deref() != Some(&subject) {
            let subject = Arc::downgrade(self.subject.insert(Arc::new(subject)));
            let loader = loader.clone();
            let finished = self.finished.clone();
            let window = self.window.clone();
            // What stops a thumbnail stops the main picture too, which reports it.
            std::thread::spawn(move || draw_all(&subject, loader, &finished, &window).ok());
        }
    }
}

fn draw_all(subject: &Weak<Scene>, mut loader: Loader, finished: &Sender<Thumbnail>, window: &Context) -> Result<()> {
    let renderer = Renderer::new(Backend::Cpu)?;
    for (index, preset) in presets::ALL.iter().enumerate() {
        let Some(scene) = subject.upgrade().map(Arc::unwrap_or_clone) else {
            break;
        };
        let stage = loader.stage(&Scene {
            look: Some(Look::preset(preset.name)),
            ..scene
        })?;
        let image = to_image::image(&renderer.render(&stage, Moment::default())?);
        if subject.strong_count() > 0 && finished.send((index, image)).is_ok() {
            window.request_repaint_after_secs(0.1);
        }
    }
    Ok(())
}
