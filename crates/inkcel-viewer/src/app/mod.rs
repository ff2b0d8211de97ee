//! The window: it lays out the panels, and each frame requests the picture that they now describe.

mod actions;
mod bars;
mod dialogs;

use std::path::PathBuf;

pub use actions::{Action, Errand};
use dialogs::Departure;
use eframe::egui::{CentralPanel, Context, Frame, Margin, Panel, Ui, ViewportCommand};
use inkcel::{Look, Pass, scene::Setting as _};

use crate::{
    chooser::Chooser,
    document::{Document, paths},
    export::{Choices, Export},
    inspector::{Inspector, Presets, Setting},
    render_thread::{DrawRequest, RenderThread},
    theme,
    timeline::{Timeline, timeless},
    viewport::{self, GpuPresenter, Viewport},
    watch::Watcher,
};

/// For this many seconds after a turn of the wheel, another is expected.
const WHEEL_PAUSE: f32 = 0.3;

/// What is wrong at the moment.
#[derive(Default)]
pub struct Problems {
    /// Why the scene's or the look's file cannot be read.
    pub file: Option<String>,
    /// Why the scene cannot be drawn.
    pub picture: Option<String>,
    /// Why the last thing that the user asked for was not done.
    pub request: Option<String>,
}

pub struct Viewer {
    pub document: Document,
    pub viewport: Viewport,
    pub render_thread: RenderThread,
    pub problems: Problems,
    pub export: Option<Export>,
    window: Context,
    inspector: Inspector,
    pub presets: Presets,
    timeline: Timeline,
    watcher: Watcher,
    pass: Pass,
    /// The look on the left of a split view, and what it is called.
    compared: Option<(String, Look)>,
    /// The last thing that went well.
    notice: String,
    title: String,
    actions: Vec<Action>,
    chooser: Chooser<Errand>,
    /// Where the last file was chosen.
    folder: Option<PathBuf>,
    export_choices: Choices,
    is_choosing_export: bool,
    /// What the user wants to do that would lose their edits.
    departure: Option<Departure>,
    may_close: bool,
}

fn panel_frame(vertical: i8) -> Frame {
    Frame::NONE.inner_margin(Margin::symmetric(10, vertical))
}

impl Viewer {
    /// A viewer that shows the demo.
    pub fn new(window: &Context, presenter: Option<GpuPresenter>, chooser: Chooser<Errand>) -> Self {
        theme::apply(window);
        Self {
            document: Document::default(),
            render_thread: RenderThread::start(window, presenter.is_some()),
            viewport: Viewport::new(window, presenter),
            problems: Problems::default(),
            export: None,
            window: window.clone(),
            inspector: Inspector::default(),
            presets: Presets::default(),
            timeline: Timeline::default(),
            watcher: Watcher::start(window),
            pass: Pass::Picture,
            compared: None,
            notice: String::new(),
            title: String::new(),
            actions: Vec::new(),
            chooser,
            folder: None,
            export_choices: Choices::default(),
            is_choosing_export: false,
            departure: None,
            may_close: false,
        }
    }

    /// Takes in what has happened outside the window. This also runs while the window is hidden.
    pub fn attend(&mut self) {
        let changed = self.watcher.changes();
        if !changed.is_empty() {
            self.reload(changed);
        }
        if let Some(outcome) = self.export.as_ref().and_then(Export::outcome) {
            self.export = None;
            self.report(outcome);
        }
        self.render_thread
            .thumbnails()
            .for_each(|thumbnail| self.presets.take(&self.window, thumbnail));
        if self.window.input(|input| input.viewport().close_requested()) && !self.may_close && self.has_unfinished() {
            self.window.send_viewport_cmd(ViewportCommand::CancelClose);
            self.window.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.departure = Some(Departure::Close);
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let before = self.document.tree().clone();
        let notice = self.notice.clone();
        self.take_keys_and_drops(ui);
        Panel::top("menus")
            .frame(panel_frame(5))
            .show(ui, |ui| self.menu_bar(ui));
        Panel::bottom("status")
            .frame(panel_frame(3))
            .show(ui, |ui| self.status_bar(ui));
        Panel::left("presets")
            .frame(panel_frame(8))
            .resizable(false)
            .exact_size(196.0)
            .show(ui, |ui| {
                let look = self.inspector.look_in_force(&self.document, self.viewport.info());
                let chosen = self.presets.show(ui, look["preset"].as_str().unwrap_or_default());
                self.actions.extend(chosen.map(|preset| Action::Wear(preset.name)));
            });
        Panel::right("inspector")
            .frame(panel_frame(8))
            .default_size(380.0)
            .size_range(350.0..=620.0)
            .show(ui, |ui| {
                let info = self.viewport.info();
                let space = self.viewport.space;
                let setting = Setting {
                    info,
                    is_broken: self.problems.picture.is_some(),
                    space,
                };
                self.inspector.show(ui, &mut self.document, setting, &mut self.actions);
            });
        Panel::top("tools")
            .frame(panel_frame(5))
            .show(ui, |ui| ui.horizontal(|ui| self.tool_bar(ui)));
        if let Some(info) = self
            .viewport
            .info()
            .filter(|info| info.clips.iter().any(|clips| !clips.is_empty()))
        {
            Panel::bottom("timeline").frame(panel_frame(6)).show(ui, |ui| {
                ui.horizontal(|ui| self.timeline.show(ui, &mut self.document, info));
            });
        }
        self.dialogs();
        std::mem::take(&mut self.actions)
            .into_iter()
            .for_each(|action| self.act(action));
        CentralPanel::no_frame().show(ui, |ui| self.picture(ui));
        if !is_gesturing(ui) {
            self.document.mark();
        }
        if *self.document.tree() != before {
            // The panels that came before the edit still show the old values. In a gesture, its next move does as well.
            self.window
                .request_repaint_after_secs(if is_gesturing(ui) { 0.1 } else { 0.0 });
            if self.notice == notice {
                self.notice.clear();
            }
        }
        self.retitle();
    }

    fn picture(&mut self, ui: &mut Ui) {
        let (area, click) = self.viewport.interact(ui, &mut self.document);
        if let (Some(hit), Some(info)) = (click, self.viewport.info()) {
            self.inspector.select(hit, info);
        }
        self.timeline.keep_in_step(&mut self.document);
        self.timeline
            .advance(ui, self.viewport.info().map_or(1, |info| info.frames));
        self.request_picture(ui);
        let other_name = self.compared.as_ref().map_or("", |(name, _)| name);
        self.viewport.paint(ui, area, &mut self.document, other_name);
        self.overlays(ui, area);
    }

    fn request_picture(&mut self, ui: &Ui) {
        let mut scene = timeless(self.document.scene());
        scene.paths(&mut |path| self.watcher.watch(path));
        let moves = self.viewport.info().is_some_and(|info| info.frames > 1);
        let request = DrawRequest {
            area_size: viewport::area_size(scene.image().size(), self.viewport.space),
            scene,
            other_look: self.compared.as_ref().map(|(_, look)| look.clone()),
            pass: self.pass,
            moment: self.timeline.moment(),
            hurried: is_gesturing(ui) || moves && self.timeline.is_playing(),
        };
        if let Some(result) = self.render_thread.exchange(request) {
            result
                .iter()
                .flat_map(|result| &result.info.sources)
                .for_each(|source| self.watcher.watch(source));
            let was_hurried = result.as_ref().is_ok_and(|result| result.request.hurried);
            let shown = result.and_then(|result| {
                self.viewport
                    .take(&self.window, result)
                    .map_err(|error| error.to_string())
            });
            self.problems.picture = shown.err();
            if !was_hurried {
                // The panels depend on what the work has shown about the scene.
                self.window.request_repaint();
            }
        }
    }

    fn has_unfinished(&self) -> bool {
        self.document.is_unsaved() || self.export.is_some()
    }

    fn name(&self) -> String {
        self.document.file().map_or_else(|| "Demo".to_owned(), paths::name)
    }

    fn retitle(&mut self) {
        let title = format!(
            "{}{} - inkcel",
            self.name(),
            if self.document.is_unsaved() { " *" } else { "" }
        );
        if title != self.title {
            self.window.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

/// Whether a drag or a turn of the wheel is under way. The window wakes again when the wheel's pause is over.
fn is_gesturing(ui: &Ui) -> bool {
    let since_wheel = ui.input(|input| input.time_since_last_scroll());
    if since_wheel < WHEEL_PAUSE {
        ui.ctx().request_repaint_after_secs(WHEEL_PAUSE - since_wheel);
    }
    since_wheel < WHEEL_PAUSE || ui.ctx().dragged_id().is_some()
}
