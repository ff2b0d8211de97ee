//! The thread that loads and draws, so that the window never waits for a file or a large picture.

mod draft;
mod easel;
mod print;
mod thumbnails;
mod worker;

use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

pub use easel::SharedStage;
use eframe::egui::{ColorImage, Context};
use inkcel::{
    Look, Model, Moment, Pass, Scene,
    scene::{framing::Shot, model::Material},
};
pub use print::{fits_screen, print};
pub use thumbnails::Thumbnail;

/// How long a frame of the window waits for its picture. Most arrive in time, and the window is then drawn only once.
const PATIENCE: Duration = Duration::from_millis(30);

const SLOW: Duration = Duration::from_millis(400);

/// A picture that the window wants.
#[derive(Clone, PartialEq)]
pub struct Order {
    pub scene: Scene,
    /// A look to draw the scene in as well.
    pub other_look: Option<Look>,
    pub pass: Pass,
    pub moment: Moment,
    /// The pixels that the picture covers on screen.
    pub room: [u32; 2],
    /// Whether another will follow at once, so that speed counts for more than detail.
    pub hurried: bool,
}

impl Order {
    /// Whether its picture will do for `other`. A fine picture does for a hurried order too.
    fn serves(&self, other: &Self) -> bool {
        *self == Self { hurried: self.hurried && other.hurried, ..other.clone() }
    }
}

/// What staging a scene has shown about it.
#[derive(Clone)]
pub struct Facts {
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

impl Facts {
    pub fn materials(&self) -> Vec<&Material> {
        self.models.iter().flat_map(|model| &model.materials).collect()
    }
}

/// One look of an order.
pub struct Cel {
    pub stage: SharedStage,
    /// Nothing where the window's own GPU is to draw it.
    pub image: Option<ColorImage>,
}

/// A finished order.
pub struct Work {
    pub order: Order,
    pub facts: Facts,
    /// The scene's own look, then the other.
    pub cels: Vec<Cel>,
    /// Whether it is coarser than the picture that `render` writes.
    pub is_draft: bool,
    pub took: Duration,
}

enum Request {
    Draw(Box<Order>),
    /// These files have changed or, with none, any may have.
    Forget(Vec<PathBuf>),
}

/// The window's end of the thread. It has one order in hand at most, so orders that are overtaken are never drawn.
pub struct Studio {
    requests: mpsc::Sender<Request>,
    finished: mpsc::Receiver<Result<Work, String>>,
    thumbnails: mpsc::Receiver<Thumbnail>,
    last: Option<Order>,
    /// When the order in hand was given.
    busy_since: Option<Instant>,
}

impl Studio {
    /// `on_gpu` says that the window draws stages itself.
    pub fn start(window: &Context, on_gpu: bool) -> Self {
        let ((requests, inbox), (outbox, finished)) = (mpsc::channel(), mpsc::channel());
        let (gallery, thumbnails) = mpsc::channel();
        let window = window.clone();
        std::thread::spawn(move || worker::Worker::new(window, on_gpu, gallery).serve(&inbox, &outbox));
        Self { requests, finished, thumbnails, last: None, busy_since: None }
    }

    /// Asks for `order` unless it is the last one again, and gives the newest work that is finished.
    pub fn exchange(&mut self, order: Order) -> Option<Result<Work, String>> {
        let earlier = self.receive(Duration::ZERO);
        if self.is_busy() || self.last.as_ref().is_some_and(|last| last.serves(&order)) {
            return earlier;
        }
        self.busy_since = self.requests.send(Request::Draw(Box::new(order.clone()))).ok().map(|()| Instant::now());
        self.last = Some(order);
        // Late work shows that this order will not be in time either.
        earlier.or_else(|| self.receive(PATIENCE))
    }

    fn receive(&mut self, patience: Duration) -> Option<Result<Work, String>> {
        let work = self.finished.recv_timeout(patience).ok()?;
        self.busy_since = None;
        Some(work)
    }

    /// Makes the next order read `files` again or, with none, everything.
    pub fn forget(&mut self, files: Vec<PathBuf>) {
        _ = self.requests.send(Request::Forget(files));
        self.last = None;
    }

    pub fn is_busy(&self) -> bool {
        self.busy_since.is_some()
    }

    /// Whether the order in hand is taking long enough to say so. `window` wakes when it will be.
    pub fn is_slow(&self, window: &Context) -> bool {
        let Some(since) = self.busy_since else { return false };
        SLOW.checked_sub(since.elapsed()).inspect(|left| window.request_repaint_after(*left)).is_none()
    }

    /// The thumbnails that were finished since the last call.
    pub fn thumbnails(&self) -> impl Iterator<Item = Thumbnail> {
        self.thumbnails.try_iter()
    }
}
