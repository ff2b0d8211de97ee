//! The menus, the tools over the picture, the status line, and messages that lie on the picture.

use eframe::egui::{
    Align, Align2, Button, ComboBox, Frame, Label, Layout, MenuBar, ProgressBar, Rect, RichText, Ui, UiBuilder, vec2,
};
use inkcel::{Look, Pass, presets};

use super::{Action, Errand, Viewer};
use crate::{
    inspector::title,
    theme::{self, Icon},
    viewport,
};

const HINT: &str = "Drag to orbit  ·  Shift-drag to pan  ·  Scroll to zoom  ·  Right-drag to move the light  ·  \
                    Click a surface to select it";

impl Viewer {
    fn item(&mut self, ui: &mut Ui, text: &str, is_enabled: bool, action: Action) {
        let keys = action
            .shortcut()
            .map(|keys| ui.ctx().format_shortcut(&keys))
            .unwrap_or_default();
        if ui
            .add_enabled(is_enabled, Button::new(text).shortcut_text(keys))
            .accessible_name(text)
            .clicked()
        {
            self.actions.push(action);
        }
    }

    fn button(&mut self, ui: &mut Ui, button: Button, about: &str, action: Action) {
        let keys = action
            .shortcut()
            .map(|keys| format!(" ({})", ui.ctx().format_shortcut(&keys)))
            .unwrap_or_default();
        if ui.add(button).on_hover_text(format!("{about}{keys}")).clicked() {
            self.actions.push(action);
        }
    }

    pub(super) fn menu_bar(&mut self, ui: &mut Ui) {
        let padding = ui.spacing().button_padding;
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding = padding;
            ui.menu_button("File", |ui| self.file_menu(ui));
            ui.menu_button("Edit", |ui| {
                self.item(ui, "Undo", self.document.can_undo(), Action::Undo);
                self.item(ui, "Redo", self.document.can_redo(), Action::Redo);
                ui.separator();
                self.item(ui, "Copy command line", true, Action::CopyCommandLine);
            });
            let name = self.name()
                + if self.document.is_unsaved() {
                    "  ·  not saved"
                } else {
                    ""
                };
            let font = eframe::egui::TextStyle::Body.resolve(ui.style());
            ui.painter()
                .text(ui.max_rect().center(), Align2::CENTER_CENTER, name, font, theme::WEAK);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let plain = |text| Button::new(text).fill(theme::CONTROL);
                ui.add_enabled_ui(self.export.is_none(), |ui| {
                    let about = "Write a picture, an animation or a sprite sheet";
                    self.button(ui, theme::main_button("Export…"), about, Action::ChooseExport);
                });
                self.button(
                    ui,
                    plain("Save scene"),
                    "Save models, lights, camera and look",
                    Action::SaveScene,
                );
                self.button(
                    ui,
                    plain("Save look"),
                    "Save the look alone, to use on any model",
                    Action::SaveLook,
                );
            });
        });
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        ui.set_min_width(230.0);
        self.item(ui, "Open…", true, Action::Ask(Errand::Open));
        self.item(ui, "Reload", true, Action::Reload);
        ui.separator();
        self.item(ui, "Save the scene", true, Action::SaveScene);
        self.item(ui, "Save the scene as…", true, Action::Ask(Errand::SaveScene));
        self.item(ui, "Save the look", true, Action::SaveLook);
        self.item(ui, "Save the look as…", true, Action::Ask(Errand::SaveLook));
        ui.separator();
        self.item(ui, "Export files…", self.export.is_none(), Action::ChooseExport);
        ui.separator();
        self.item(ui, "Quit", true, Action::Quit);
    }

    pub(super) fn tool_bar(&mut self, ui: &mut Ui) {
        self.button(
            ui,
            Button::new("Frame all"),
            "Fit the camera to the models",
            Action::FrameAll,
        );
        let name = |pass: Pass| {
            if pass == Pass::Picture {
                "All passes".to_owned()
            } else {
                title(&pass.to_string())
            }
        };
        let passes = ComboBox::from_id_salt("pass")
            .selected_text(name(self.pass))
            .show_ui(ui, |ui| {
                Pass::ALL
                    .into_iter()
                    .for_each(|pass| drop(ui.selectable_value(&mut self.pass, pass, name(pass))));
            });
        passes
            .response
            .accessible_name("Pass")
            .on_hover_text("Show one layer of the picture");
        self.comparison(ui);
        if let Some(part) = self.viewport.info().and_then(|info| self.inspector.picked_name(info)) {
            let hide = Button::new(format!("Hide {part}")).truncate();
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.button(
                    ui,
                    hide,
                    "Leave out this part. The Models tab brings it back",
                    Action::HidePicked,
                );
            });
        }
    }

    fn comparison(&mut self, ui: &mut Ui) {
        let snapshot = || {
            (
                "Before".to_owned(),
                self.document.scene().look.clone().unwrap_or_default(),
            )
        };
        let toggle = ui.add(Button::new("Compare").selected(self.compared.is_some()));
        if toggle
            .on_hover_text("Keep the look as it is now on the left, and go on editing on the right")
            .clicked()
        {
            self.compared = self.compared.is_none().then(snapshot);
        }
        let Some(compared) = &mut self.compared else { return };
        let list = ComboBox::from_id_salt("compared")
            .selected_text(format!("with {}", compared.0))
            .show_ui(ui, |ui| {
                if ui.selectable_label(false, "The look as it is now").clicked() {
                    *compared = snapshot();
                }
                for preset in &presets::ALL {
                    let name = title(preset.name);
                    if ui.selectable_label(compared.0 == name, &name).clicked() {
                        *compared = (name, Look::preset(preset.name));
                    }
                }
            });
        list.response.accessible_name("Compared look");
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.figures(ui);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.news(ui));
            });
        });
    }

    /// The size of the picture, what it cost, and what it had to do without.
    fn figures(&self, ui: &mut Ui) {
        let Some(shown) = &self.viewport.shown else { return };
        let [width, height] = shown.info.size;
        let percent = 100 * viewport::area_size(shown.info.size, self.viewport.space)[1] / height;
        let device = if shown.on_gpu { "GPU" } else { "CPU" };
        let draft = if shown.is_draft { "Draft  ·  " } else { "" };
        let time = 1000.0 * shown.took.as_secs_f64();
        let figures = format!("{draft}{width} × {height} at {percent}%  ·  {device} {time:.1} ms");
        ui.label(RichText::new(figures).weak())
            .on_hover_text("The time that this picture took to prepare and draw");
        if let [first, rest @ ..] = shown.info.warnings.as_slice() {
            let text = if rest.is_empty() {
                "1 warning".to_owned()
            } else {
                format!("{} warnings", rest.len() + 1)
            };
            let listed: Vec<&str> = [first]
                .into_iter()
                .chain(rest.iter().take(11))
                .map(String::as_str)
                .collect();
            ui.label(RichText::new(text).color(theme::ACCENT))
                .on_hover_text(listed.join("\n\n"));
        }
    }

    fn news(&self, ui: &mut Ui) {
        if let Some(export) = &self.export {
            ui.label("Exporting");
            ui.add(
                ProgressBar::new(export.share())
                    .desired_width(220.0)
                    .desired_height(8.0)
                    .fill(theme::ACCENT),
            );
            if ui.button("Cancel").accessible_name("Cancel the export").clicked() {
                export.cancel();
            }
        } else {
            let text = if self.notice.is_empty() {
                RichText::new(HINT).weak()
            } else {
                RichText::new(&self.notice)
            };
            ui.add(Label::new(text).truncate());
        }
    }

    /// What is wrong, and what is under way, over the picture in `area`.
    pub(super) fn overlays(&mut self, ui: &mut Ui, area: Rect) {
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            theme::tag(
                ui,
                area.center(),
                Align2::CENTER_CENTER,
                "Drop a model, a scene, a look or a Unity material",
            );
        } else if self.render_thread.is_slow(ui.ctx()) {
            theme::tag(
                ui,
                area.left_bottom() + vec2(12.0, -12.0),
                Align2::LEFT_BOTTOM,
                "Working…",
            );
        }
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(area.shrink(12.0)));
        for problem in self.problems.file.iter().chain(&self.problems.picture) {
            banner(ui, problem, false);
        }
        self.problems.request.take_if(|problem| banner(ui, problem, true));
    }
}

/// Shows `problem`, and says whether the user dismissed it.
fn banner(ui: &mut Ui, problem: &str, is_dismissable: bool) -> bool {
    let frame = Frame::NONE
        .fill(theme::PANEL)
        .stroke((1.0, theme::ERROR))
        .corner_radius(6)
        .inner_margin(10);
    let content = |ui: &mut Ui| {
        let dismissed = is_dismissable && Icon::Cross.button(ui, "Dismiss").clicked();
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            // The lines after the first quote a file, with marks that must line up under it.
            let (message, quotation) = problem.split_once('\n').unwrap_or((problem, ""));
            ui.add(Label::new(RichText::new(message).color(theme::ERROR)).selectable(true));
            if !quotation.is_empty() {
                ui.monospace(quotation);
            }
        });
        dismissed
    };
    frame
        .show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), content).inner
        })
        .inner
}
