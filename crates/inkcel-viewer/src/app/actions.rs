//! What menus, keys and buttons ask for, and doing it.

use std::path::{Path, PathBuf};

use eframe::egui::{self, KeyboardShortcut, Modifiers, Ui};
use inkcel::Picture;
use serde_json::json;

use super::{Departure, Viewer};
use crate::{
    chooser::Question,
    document::{Opened, Worn, command_line, paths},
    export::Export,
    key::{Key, entries},
    render_thread::SceneInfo,
    timeline::{Timeline, timeless},
    viewport::camera,
};

#[derive(Clone, PartialEq)]
pub enum Action {
    Ask(Errand),
    SaveScene,
    SaveLook,
    ChooseExport,
    CopyCommandLine,
    Reload,
    Quit,
    Undo,
    Redo,
    FrameAll,
    PlayOrPause,
    HidePicked,
    /// Starts the look afresh from this preset.
    Wear(&'static str),
    Complain(String),
}

/// What a file is asked for.
#[derive(Clone, PartialEq)]
pub enum Errand {
    Open,
    SetPath(Key),
    SaveScene,
    SaveLook,
    SaveRamp(Picture),
    Export,
}

const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// A shortcut with Shift comes before the same one without, which would match it too.
const SHORTCUTS: [(Modifiers, egui::Key, Action); 13] = [
    (Modifiers::COMMAND, egui::Key::O, Action::Ask(Errand::Open)),
    (COMMAND_SHIFT, egui::Key::S, Action::Ask(Errand::SaveScene)),
    (Modifiers::COMMAND, egui::Key::S, Action::SaveScene),
    (Modifiers::COMMAND, egui::Key::L, Action::SaveLook),
    (Modifiers::COMMAND, egui::Key::E, Action::ChooseExport),
    (Modifiers::COMMAND, egui::Key::R, Action::Reload),
    (Modifiers::COMMAND, egui::Key::Q, Action::Quit),
    (COMMAND_SHIFT, egui::Key::Z, Action::Redo),
    (Modifiers::COMMAND, egui::Key::Y, Action::Redo),
    (Modifiers::COMMAND, egui::Key::Z, Action::Undo),
    (Modifiers::NONE, egui::Key::F, Action::FrameAll),
    (Modifiers::NONE, egui::Key::Space, Action::PlayOrPause),
    (Modifiers::NONE, egui::Key::H, Action::HidePicked),
];

impl Action {
    pub fn shortcut(&self) -> Option<KeyboardShortcut> {
        let (modifiers, key, _) = SHORTCUTS.into_iter().find(|(.., action)| action == self)?;
        Some(KeyboardShortcut::new(modifiers, key))
    }
}

impl Viewer {
    pub(super) fn take_keys_and_drops(&mut self, ui: &Ui) {
        if self.has_dialog() {
            return;
        }
        if !ui.ctx().text_edit_focused() {
            let pressed =
                |(modifiers, key, _): &(_, _, Action)| ui.input_mut(|input| input.consume_key(*modifiers, *key));
            self.actions
                .extend(SHORTCUTS.into_iter().filter(pressed).map(|(.., action)| action));
        }
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            self.open(file.path());
        }
    }

    pub(super) fn act(&mut self, action: Action) {
        let is_savable = |path: &&Path| paths::has_extension(path, "toml");
        match action {
            Action::Ask(errand) => self.ask(errand),
            Action::SaveScene => self.save_again(Errand::SaveScene, self.document.scene_file().map(Path::to_owned)),
            Action::SaveLook => {
                self.save_again(
                    Errand::SaveLook,
                    self.document.look_file().filter(is_savable).map(Path::to_owned),
                );
            }
            Action::ChooseExport => self.is_choosing_export = self.export.is_none(),
            Action::CopyCommandLine => {
                self.window
                    .copy_text(command_line(&self.document, self.pass, self.timeline.moment().time));
                self.report(Ok("Copied the command that renders this picture".to_owned()));
            }
            Action::Reload => self.reload(Vec::new()),
            Action::Quit => self.window.send_viewport_cmd(egui::ViewportCommand::Close),
            Action::Undo => self.document.undo(),
            Action::Redo => self.document.redo(),
            Action::FrameAll => self
                .viewport
                .info()
                .iter()
                .for_each(|it| camera::frame_all(&mut self.document, &it.shot)),
            Action::PlayOrPause => self.timeline.toggle(self.window.input(|input| input.time)),
            Action::HidePicked => self
                .viewport
                .info()
                .iter()
                .for_each(|it| self.inspector.hide_picked(&mut self.document, it)),
            Action::Wear(preset) => self.wear(preset),
            Action::Complain(problem) => self.report(Err(problem)),
        }
    }

    pub(super) fn report(&mut self, outcome: Result<String, String>) {
        self.problems.request = outcome.as_ref().err().cloned();
        self.notice = outcome.unwrap_or_default();
        self.window.request_repaint();
    }

    fn wear(&mut self, preset: &str) {
        let key = self.inspector.look_key();
        if entries(self.document.get(&key)).any(|(name, _)| name != "preset") {
            self.report(Ok(format!(
                "Started afresh from {preset}. Undo brings your changes back"
            )));
        }
        self.document.set(&key, json!({ "preset": preset }));
        if key == Key::new("look") {
            self.document.forget_look_file();
        }
    }

    /// The name of the open file, without its extension.
    fn stem(&self) -> String {
        let stem = self.document.file().and_then(Path::file_stem);
        stem.map_or("demo".into(), |stem| stem.to_string_lossy().into_owned())
    }

    fn ask(&mut self, errand: Errand) {
        let file = self.document.file();
        let stem = self.stem();
        let (title, new_name) = match &errand {
            Errand::Open => ("Open a model, a scene, a look or a Unity material", None),
            Errand::SetPath(_) => ("Choose a file", None),
            Errand::SaveScene => ("Save the scene", Some(format!("{stem}.toml"))),
            Errand::SaveLook => ("Save the look", Some(format!("{stem}.look.toml"))),
            Errand::SaveRamp(_) => ("Export the ramp", Some("ramp.png".to_owned())),
            Errand::Export => ("Export", Some(self.export_choices.file_name(&stem))),
        };
        let folder = self.folder.clone().or_else(|| Some(file?.parent()?.to_owned()));
        let folder = folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        self.chooser.ask(
            &self.window,
            errand,
            Question {
                title,
                folder,
                new_name,
            },
        );
    }

    fn save_again(&mut self, errand: Errand, path: Option<PathBuf>) {
        match path {
            Some(path) => self.run_errand(errand, path),
            None => self.ask(errand),
        }
    }

    /// Does `errand`, now that its file is known.
    pub(super) fn run_errand(&mut self, errand: Errand, path: PathBuf) {
        self.folder = path.parent().map(Path::to_owned);
        if errand == Errand::SaveScene {
            self.timeline.record(&mut self.document);
        }
        let info = self.viewport.info().filter(|_| self.problems.picture.is_none());
        let materials = info.map(SceneInfo::materials).unwrap_or_default();
        let saved = match errand {
            Errand::Open => return self.open(&path),
            Errand::SetPath(key) => return self.set_path(&key, &path),
            Errand::Export => return self.start_export(path),
            Errand::SaveScene => self
                .document
                .save_scene(&path, &materials)
                .inspect(|()| self.watcher.accept(&path)),
            Errand::SaveLook => self
                .document
                .save_look(&path, &materials)
                .inspect(|()| self.watcher.accept(&path)),
            Errand::SaveRamp(ramp) => inkcel::save(&ramp, &path).map_err(Into::into),
        };
        let saved = saved.map_err(|error| error.to_string());
        // Leaving goes on only once the edits are safe.
        let departure = self.departure.take().filter(|_| saved.is_ok());
        self.report(saved.map(|()| format!("Saved {}", path.display())));
        departure
            .into_iter()
            .for_each(|departure| self.depart_or_ask(departure));
    }

    fn set_path(&mut self, key: &Key, path: &Path) {
        match path.to_str() {
            Some(text) => self.document.set(key, text),
            None => self.report(Err(format!(
                "{}: a scene needs paths that are valid Unicode",
                path.display()
            ))),
        }
    }

    fn start_export(&mut self, path: PathBuf) {
        let held = self
            .viewport
            .info()
            .filter(|info| info.frames > 1)
            .map(|_| self.timeline.moment().time);
        let job = self
            .export_choices
            .job(self.stem(), timeless(self.document.scene()), self.pass, held, path);
        self.export = Some(Export::start(&self.window, job));
        self.report(Ok(String::new()));
    }

    /// Opens any file that was chosen or dropped.
    pub fn open(&mut self, path: &Path) {
        if paths::has_extension(path, "vrma") {
            self.document.set(&Key::new("model.0.clip"), serde_json::Value::Null);
            return self.set_path(&Key::new("model.0.motion"), path);
        }
        if !inkcel_import::is_model(path) && !["toml", "mat"].iter().any(|it| paths::has_extension(path, it)) {
            return self.report(Err(format!(
                "{} is not a model, a scene, a look or a Unity material",
                path.display()
            )));
        }
        match Opened::read(path) {
            Ok(opened @ Opened::Look(..)) => self.take(opened),
            Ok(_) => self.depart_or_ask(Departure::Open(path.to_owned())),
            Err(problem) => self.report(Err(problem.to_string())),
        }
    }

    /// Shows `opened`, whatever edits that replaces.
    pub fn take(&mut self, opened: Opened) {
        self.report(Ok(String::new()));
        match opened {
            Opened::Look(path, look) => self.document.wear(self.inspector.look_key(), path, look),
            Opened::Document(document, problem) => {
                self.document = *document;
                self.problems.file = problem;
                self.timeline = Timeline::default();
                self.compared = None;
                self.inspector.deselect();
                self.watcher.clear();
                self.render_thread.forget(Vec::new());
            }
        }
        self.document
            .scene_file()
            .into_iter()
            .chain(self.document.look_file())
            .for_each(|it| self.watcher.watch(it));
    }

    pub fn lay_over(&mut self, look: Worn) {
        self.document.lay_over(look);
        self.document
            .look_file()
            .into_iter()
            .for_each(|file| self.watcher.watch(file));
    }

    /// Reads `files` again or, with none, everything.
    pub(super) fn reload(&mut self, files: Vec<PathBuf>) {
        self.problems.file = self.document.reload().err().map(|error| error.to_string());
        let name = files
            .first()
            .map_or_else(|| "all files".to_owned(), |file| paths::name(file));
        self.notice = if self.problems.file.is_none() {
            format!("Reloaded {name}")
        } else {
            String::new()
        };
        self.render_thread.forget(files);
    }
}
