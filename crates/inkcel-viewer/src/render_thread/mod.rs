//! The thread that loads and draws, so that the window never waits for a file or a large picture.

mod draft;
mod stage_cache;
mod thumbnails;
mod to_image;
mod worker;

use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use eframe::egui::{ColorImage, Context};
use inkcel::{Look, Model, Moment, Pass, Scene, scene::model::Material};
use inkcel_scene::framing::Shot;
pub use stage_cache::SharedStage;
pub use thumbnails::Thumbnail;
pub use to_image::{fits_screen, to_image};

/// How long a frame of the window waits for its picture. Most arrive in time, and the window is then drawn only once.
const PATIENCE: Duration = Duration::from_millis(30);

const SLOW: Duration = Duration::from_millis(400);

/// A picture that the window wants.
#[derive(Clone, PartialEq)]
pub struct DrawRequest {
    pub scene: Scene,
    /// A look to draw the scene in as well.
    pub other_look: Option<Look>,
    pub pass: Pass,
    pub moment: Moment,
    /// The pixels that the picture covers on screen.
    pub area_size: [u32; 2],
    /// Whether another will follow at once, so that speed counts for more than detail.
    pub hurried: bool,
}

impl DrawRequest {
    /// Whether its picture will do for `other`. A fine picture does for a hurried request too.
    fn serves(&self, other: &Self) -> bool {
        *self
            == Self {
                hurried: self.hurried && other.hurried,
                ..other.clone()
            }
    }
}

/// What staging a scene has shown about it.
#[derive(Clone)]
pub struct SceneInfo {
    /// The model of each placement.
    pub models: Vec<Arc<Model>>,
    /// The names of the clips that each placement can play.
    pub clips: Vec<Vec<String>>,
    /// The frames in one loop of the motion.
    pub frames: u32,
    pub shot: Shot,
    pub size: [u32; 2],
    pub sources: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl SceneInfo {
    pub fn materials(&self) -> Vec<&Material> {
        self.models.iter().flat_map(|model| &model.materials).collect()
    }
}

/// One look of a request.
pub struct Drawn {
    pub stage: SharedStage,
    /// Nothing where the window's own GPU is to draw it.
    pub image: Option<ColorImage>,
}

/// A finished request.
pub struct DrawResult {
    pub request: DrawRequest,
    pub info: SceneInfo,
    /// The scene's own look, then the other.
    pub pictures: Vec<Drawn>,
    /// Whether it is coarser than the picture that `render` writes.
    pub is_draft: bool,
    pub took: Duration,
}

enum Request {
    Draw(Box<DrawRequest>),
    /// These files have changed or, with none, any may have.
    Forget(Vec<PathBuf>),
}

/// The window's end of the thread. It has one request in hand at most, so requests that are overtaken are never drawn.
pub struct RenderThread {
    requests: mpsc::Sender<Request>,
    finished: mpsc::Receiver<Result<DrawResult, String>>,
    thumbnails: mpsc::Receiver<Thumbnail>,
    last: Option<DrawRequest>,
    /// When the request in hand was given.
    busy_since: Option<Instant>,
}

impl RenderThread {
    /// `on_gpu` says that the window draws stages itself.
    pub fn start(window: &Context, on_gpu: bool) -> Self {
        let (requests, inbox) = mpsc::channel();
        let (outbox, finished) = mpsc::channel();
        let (gallery, thumbnails) = mpsc::channel();
        let window = window.clone();
        std::thread::spawn(move || worker::Worker::new(window, on_gpu, gallery).serve(&inbox, &outbox));
        Self {
            requests,
            finished,
            thumbnails,
            last: None,
            busy_since: None,
        }
    }

    /// Asks for `request` unless it is the last one again, and gives the newest work that is finished.
    pub fn exchange(&mut self, request: DrawRequest) -> Option<Result<DrawResult, String>> {
        let earlier = self.receive(Duration::ZERO);
        if self.is_busy() || self.last.as_ref().is_some_and(|last| last.serves(&request)) {
            return earlier;
        }
        self.busy_since = self
            .requests
            .send(Request::Draw(Box::new(request.clone())))
            .ok()
            .map(|()| Instant::now());
        self.last = Some(request);
        // Late work shows that this request will not be in time either.
        earlier.or_else(|| self.receive(PATIENCE))
    }

    fn receive(&mut self, patience: Duration) -> Option<Result<DrawResult, String>> {
        let result = self.finished.recv_timeout(patience).ok()?;
        self.busy_since = None;
        Some(result)
    }

    /// Makes the next request read `files` again or, with none, everything.
    pub fn forget(&mut self, files: Vec<PathBuf>) {
        _ = self.requests.send(Request::Forget(files));
        self.last = None;
    }

    pub fn is_busy(&self) -> bool {
        self.busy_since.is_some()
    }

    /// Whether the request in hand is taking long enough to say so. `window` wakes when it will be.
    pub fn is_slow(&self, window: &Context) -> bool {
        let Some(since) = self.busy_since else { return false };
        SLOW.checked_sub(since.elapsed())
            .inspect(|left| window.request_repaint_after(*left))
            .is_none()
    }

    /// The thumbnails that were finished since the last call.
    pub fn thumbnails(&self) -> impl Iterator<Item = Thumbnail> {
        self.thumbnails.try_iter()
    }
}
