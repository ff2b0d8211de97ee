//! The questions that the window asks.

use std::path::PathBuf;

use eframe::egui::{Ui, ViewportCommand};

use super::{Action, Errand, Viewer};
use crate::{document::Opened, theme};

/// Leaving the document.
pub enum Departure {
    Close,
    Open(PathBuf),
}

#[derive(Clone, Copy)]
enum Reply {
    Save,
    Leave,
    Stay,
}

/// The body of the dialog that asks before leaving.
fn ask_to_leave(ui: &mut Ui, is_unsaved: bool, stops_export: bool) -> Option<Reply> {
    if is_unsaved {
        ui.label("Your changes will be lost unless you save them as a scene.");
    }
    if stops_export {
        ui.label("An export is still running, and closing the window stops it.");
    }
    theme::buttons(ui, |ui| {
        let save = is_unsaved && ui.add(theme::main_button("Save scene")).clicked();
        let stay = ui.button("Cancel").clicked();
        let leave = ui
            .button(if is_unsaved { "Discard changes" } else { "Close anyway" })
            .clicked();
        [(save, Reply::Save), (stay, Reply::Stay), (leave, Reply::Leave)]
            .into_iter()
            .find(|it| it.0)
            .map(|it| it.1)
    })
}

impl Viewer {
    pub(super) fn has_dialog(&self) -> bool {
        self.chooser.is_open() || self.is_choosing_export || self.departure.is_some()
    }

    pub(super) fn dialogs(&mut self) {
        if self.chooser.is_open() {
            match self.chooser.show(&self.window) {
                Some((errand, Some(path))) => self.run_errand(errand, path),
                Some((_, None)) => self.departure = None,
                None => {}
            }
        } else if self.departure.is_some() {
            self.leaving_dialog();
        } else if self.is_choosing_export {
            self.export_dialog();
        }
    }

    fn export_dialog(&mut self) {
        let size = self.document.scene().image().size();
        let has_motion = self.viewport.info().is_some_and(|info| info.frames > 1);
        let body = |ui: &mut Ui| self.export_choices.show(ui, size, has_motion);
        if let Some(go) = theme::dialog(&self.window, "Export", 470.0, body).or_cancel(false) {
            self.is_choosing_export = false;
            self.actions.extend(go.then_some(Action::Ask(Errand::Export)));
        }
    }

    fn leaving_dialog(&mut self) {
        let stops_export = self.export.is_some() && matches!(self.departure, Some(Departure::Close));
        let is_unsaved = self.document.is_unsaved();
        let title = if is_unsaved {
            format!("Save the changes to {}?", self.name())
        } else {
            "Close?".to_owned()
        };
        let body = |ui: &mut Ui| ask_to_leave(ui, is_unsaved, stops_export);
        match theme::dialog(&self.window, &title, 400.0, body).or_cancel(Reply::Stay) {
            Some(Reply::Save) => self.actions.push(Action::SaveScene),
            Some(Reply::Leave) => self
                .departure
                .take()
                .into_iter()
                .for_each(|departure| self.depart(departure)),
            Some(Reply::Stay) => self.departure = None,
            None => {}
        }
    }

    pub(super) fn depart_or_ask(&mut self, departure: Departure) {
        let costs = if matches!(departure, Departure::Close) {
            self.has_unfinished()
        } else {
            self.document.is_unsaved()
        };
        if costs {
            self.departure = Some(departure);
        } else {
            self.depart(departure);
        }
    }

    fn depart(&mut self, departure: Departure) {
        match departure {
            Departure::Close => {
                self.may_close = true;
                self.window.send_viewport_cmd(ViewportCommand::Close);
            }
            // It is read only now, since saving may just have changed it.
            Departure::Open(path) => match Opened::read(&path) {
                Ok(opened) => self.take(opened),
                Err(problem) => self.report(Err(problem.to_string())),
            },
        }
    }
}
