//! Exporting pictures, animations, sprite sheets and looks for engines, in the background.

use std::{
    ops::ControlFlow,
    path::PathBuf,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{Receiver, TryRecvError, channel},
    },
};

use eframe::egui::{Button, Context, DragValue, Grid, RichText, Ui};
use inkcel::{
    Backend, Error, Loader, Pass, Renderer, Scene,
    engine::Target,
    job::{Event, Input, Job, Product, Sprites, Timing},
};

use crate::theme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Picture,
    Turntable,
    Clip,
    Sprites,
    Engine,
}

/// What goes at the end of a file's name, and what to call that.
type Format = (&'static str, &'static str);

const STILLS: &[Format] = &[
    ("png", "PNG"),
    ("jpg", "JPEG"),
    ("webp", "WebP"),
    ("exr", "EXR"),
    ("psd", "Layered PSD"),
];
const MOTIONS: &[Format] = &[
    ("gif", "GIF"),
    ("webp", "WebP"),
    ("apng", "APNG"),
    ("mp4", "MP4"),
    ("webm", "WebM"),
    ("####.png", "Frames"),
];

/// Each by the name of its [`Target`].
const ENGINES: &[Format] = &[
    ("godot", "Godot"),
    ("three", "three.js"),
    ("unity-urp", "Unity URP"),
    ("unity", "Unity"),
    ("glb", "GLB"),
    ("vrm", "VRM"),
];

impl Kind {
    fn about(self) -> &'static str {
        match self {
            Self::Picture => "The picture as it is on screen.",
            Self::Turntable => "The camera goes once around. MP4 and WebM need ffmpeg.",
            Self::Clip => "One loop of the clip. MP4 and WebM need ffmpeg.",
            Self::Sprites => "The clip from several sides, on a transparent sheet with a JSON file beside it.",
            Self::Engine => "Shaders and materials for an engine, as a folder, or the model with MToon materials.",
        }
    }

    fn formats(self) -> &'static [Format] {
        match self {
            Self::Picture => STILLS,
            Self::Turntable | Self::Clip => MOTIONS,
            Self::Sprites => &STILLS[..1],
            Self::Engine => ENGINES,
        }
    }
}

/// The choices in the export dialog.
#[derive(Clone)]
pub struct Choices {
    kind: Kind,
    format: Format,
    frames: u32,
    fps: u32,
    directions: u32,
    sprite_side: u32,
    sprite_fps: u32,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            kind: Kind::Picture,
            format: STILLS[0],
            frames: 48,
            fps: 24,
            directions: 8,
            sprite_side: 128,
            sprite_fps: 12,
        }
    }
}

fn number(ui: &mut Ui, label: &str, value: &mut u32, most: u32) {
    let label = ui.label(label);
    ui.add_sized(
        [64.0, ui.spacing().interact_size.y],
        DragValue::new(value).range(1..=most),
    )
    .labelled_by(label.id);
    ui.end_row();
}

impl Choices {
    /// The body of the dialog. Gives whether to go ahead, once the user has said.
    pub fn show(&mut self, ui: &mut Ui, size: [u32; 2], has_motion: bool) -> Option<bool> {
        if self.kind == Kind::Clip && !has_motion {
            self.kind = Kind::Picture;
        }
        ui.horizontal(|ui| {
            for kind in [Kind::Picture, Kind::Turntable, Kind::Clip, Kind::Sprites, Kind::Engine] {
                let button = Button::new(format!("{kind:?}"))
                    .selected(self.kind == kind)
                    .min_size([84.0, 28.0].into());
                let response = ui.add_enabled(has_motion || kind != Kind::Clip, button);
                if response
                    .on_disabled_hover_text("Choose a clip first, under the picture")
                    .clicked()
                {
                    self.kind = kind;
                    self.format = kind.formats()[0];
                }
            }
        });
        ui.label(RichText::new(self.kind.about()).weak());
        ui.add_space(6.0);
        ui.scope(|ui| {
            ui.set_min_height(116.0);
            Grid::new("export")
                .num_columns(2)
                .min_col_width(110.0)
                .show(ui, |ui| self.settings(ui, size));
        });
        theme::buttons(ui, |ui| {
            let go = ui.add(theme::main_button("Export as…")).clicked();
            (ui.button("Cancel").clicked() || go).then_some(go)
        })
    }

    fn settings(&mut self, ui: &mut Ui, [width, height]: [u32; 2]) {
        if self.kind == Kind::Sprites {
            number(ui, "Directions", &mut self.directions, 360);
            number(ui, "Pixels a side", &mut self.sprite_side, 4096);
            return number(ui, "Frames a second", &mut self.sprite_fps, 120);
        }
        ui.label("Format");
        ui.horizontal(|ui| {
            self.kind
                .formats()
                .iter()
                .for_each(|it| drop(ui.selectable_value(&mut self.format, *it, it.1)))
        });
        ui.end_row();
        if self.kind == Kind::Engine {
            return;
        }
        ui.label("Size");
        ui.label(RichText::new(format!("{width} × {height}, from the Picture tab")).weak());
        ui.end_row();
        if self.kind == Kind::Turntable {
            number(ui, "Frames in a turn", &mut self.frames, 3600);
        }
        if self.kind != Kind::Picture {
            number(ui, "Frames a second", &mut self.fps, 120);
        }
    }

    fn target(&self) -> Option<Target> {
        self.format.0.parse().ok()
    }

    /// The name to offer for a file of the model `stem`.
    pub fn file_name(&self, stem: &str) -> String {
        if let Some(target) = self.target() {
            return target.default_name(stem);
        }
        format!(
            "{stem}.{}.{}",
            if self.kind == Kind::Sprites { "sheet" } else { "toon" },
            self.format.0
        )
    }

    /// The job that writes `pass` of `scene`, which is called `name`, to `path`. `held` is the second at which a motion
    /// stands, if it has one.
    pub fn job(&self, name: String, mut scene: Scene, pass: Pass, held: Option<f64>, path: PathBuf) -> Job {
        let at = |fps: u32| Timing {
            fps: Some(fps.into()),
            ..Timing::default()
        };
        let mut product = Product::Passes(vec![pass]);
        let timing = match self.kind {
            Kind::Picture => Timing {
                time: held,
                ..Timing::default()
            },
            Kind::Turntable => Timing {
                turntable: Some(self.frames),
                ..at(self.fps)
            },
            Kind::Clip => at(self.fps),
            Kind::Engine => {
                product = self.target().map_or(product, Product::Engine);
                Timing::default()
            }
            Kind::Sprites => {
                product = Product::Sprites(Sprites {
                    directions: self.directions,
                    ..Sprites::default()
                });
                scene.image.get_or_insert_default().size = Some([self.sprite_side; 2]);
                // A sheet has a camera of its own, unless the scene names a view for it.
                scene.camera = Some(inkcel::Camera {
                    view: scene.camera().view,
                    ..Default::default()
                });
                at(self.sprite_fps)
            }
        };
        Job {
            inputs: vec![Input::Scene(name, Box::new(scene))],
            product,
            timing,
            output: Some(path),
            ..Job::default()
        }
    }
}

#[derive(Default)]
struct Shared {
    share: Mutex<f64>,
    cancelled: AtomicBool,
}

/// A job that is running.
pub struct Export {
    shared: Arc<Shared>,
    ended: Receiver<Result<String, String>>,
}

/// Runs `job`, and says what came of it.
fn run(job: &Job, shared: &Shared, window: &Context) -> Result<String, String> {
    // The window shows the scene's own warnings. What an engine cannot do is known only now.
    let limits = Mutex::new(String::new());
    let watch = |event: Event| {
        if let (Event::Warning(warning), Product::Engine(_)) = (&event, &job.product) {
            *limits.lock().unwrap_or_else(PoisonError::into_inner) += &format!(". {warning}");
        }
        if let Event::Progress(progress) = event {
            *shared.share.lock().unwrap_or_else(PoisonError::into_inner) = progress.share;
            window.request_repaint_after_secs(0.15);
        }
        if shared.cancelled.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let report = Renderer::new(Backend::Auto).and_then(|renderer| job.run(&Loader::default(), &renderer, watch));
    let limits = limits.into_inner().unwrap_or_else(PoisonError::into_inner);
    match report {
        Ok(report) => match (report.failures.first(), report.written.as_slice()) {
            (Some(failure), _) => Err(failure.error.to_string()),
            (None, []) => Ok(format!("No file had to change{limits}")),
            (None, [only]) => Ok(format!("Exported {only}{limits}")),
            (None, all @ [first, ..]) => Ok(format!("Exported {} files, from {first}{limits}", all.len())),
        },
        Err(Error::Cancelled) => Ok("The export was cancelled".to_owned()),
        Err(error) => Err(error.to_string()),
    }
}

impl Export {
    pub fn start(window: &Context, job: Job) -> Self {
        let shared = Arc::<Shared>::default();
        let (end, ended) = channel();
        let window = window.clone();
        let export = Self {
            shared: shared.clone(),
            ended,
        };
        std::thread::spawn(move || {
            _ = end.send(run(&job, &shared, &window));
            window.request_repaint();
        });
        export
    }

    /// How much is done, from 0 to 1.
    pub fn share(&self) -> f32 {
        *self.shared.share.lock().unwrap_or_else(PoisonError::into_inner) as f32
    }

    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Relaxed);
    }

    /// What to tell the user, once it has ended.
    pub fn outcome(&self) -> Option<Result<String, String>> {
        match self.ended.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err("the export stopped, which is a bug".to_owned())),
        }
    }
}
