//! Asks for a file: with the system's dialog or, on a desktop that has none, with a plain one of its own.

use std::{
    path::{MAIN_SEPARATOR, Path, PathBuf},
    sync::mpsc::{Receiver, TryRecvError, channel},
    time::{Duration, Instant},
};

use eframe::egui::{self, Button, Context, RichText, ScrollArea, TextEdit, Ui};

use crate::{document::paths, theme};

/// A system dialog that ends sooner than this with no answer was never shown.
const BLINK: Duration = Duration::from_millis(400);

/// What is asked for.
#[derive(Clone)]
pub struct Question {
    pub title: &'static str,
    pub folder: PathBuf,
    /// The name that is offered for a new file, or nothing to choose one that exists.
    pub new_name: Option<String>,
}

enum State {
    /// The system's dialog is open. It sends its answer, and how long that took.
    Native(Receiver<(Option<PathBuf>, Duration)>),
    Typed {
        path: String,
        listing: Listing,
    },
}

/// The names in a folder, those of folders first and each with a separator at its end.
#[derive(Default)]
struct Listing {
    folder: PathBuf,
    names: Vec<String>,
}

impl Listing {
    fn of(folder: &Path) -> Self {
        let entries = folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let name = |path: PathBuf| {
            paths::name(&path)
                + if path.is_dir() {
                    std::path::MAIN_SEPARATOR_STR
                } else {
                    ""
                }
        };
        let mut names: Vec<String> = entries.map(name).filter(|name| !name.starts_with('.')).collect();
        names.sort_by_cached_key(|name| (!name.ends_with(MAIN_SEPARATOR), name.to_lowercase()));
        Self {
            folder: folder.to_owned(),
            names,
        }
    }
}

/// Asks one question at a time, on behalf of an errand of type `T`.
pub struct Chooser<T> {
    has_native: bool,
    open: Option<(T, Question, State)>,
}

impl<T> Chooser<T> {
    pub fn native() -> Self {
        Self {
            has_native: true,
            open: None,
        }
    }

    #[cfg(test)]
    pub fn typed() -> Self {
        Self {
            has_native: false,
            open: None,
        }
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn ask(&mut self, window: &Context, errand: T, question: Question) {
        if self.open.is_none() {
            let state = if self.has_native {
                native(window, question.clone())
            } else {
                typed(&question)
            };
            self.open = Some((errand, question, state));
        }
    }

    /// Gives the errand with its absolute path once the user has chosen one, or with none if they cancel.
    pub fn show(&mut self, window: &Context) -> Option<(T, Option<PathBuf>)> {
        let (_, question, state) = self.open.as_mut()?;
        let answer = match state {
            State::Native(answers) => match answers.try_recv() {
                Err(TryRecvError::Empty) => return None,
                Ok((path, took)) if path.is_some() || took > BLINK => path,
                _ => {
                    *state = typed(question);
                    window.request_repaint();
                    return None;
                }
            },
            State::Typed { path, listing } => {
                theme::dialog(window, question.title, 520.0, |ui| dialog(ui, question, path, listing))
                    .or_cancel(None)?
            }
        };
        let (errand, question, _) = self.open.take()?;
        Some((errand, answer.map(|path| question.complete(&path))))
    }
}

impl Question {
    /// `path` made absolute, and given the offered extension if it has none.
    fn complete(&self, path: &Path) -> PathBuf {
        let offered = self.new_name.as_ref().and_then(|name| Path::new(name).extension());
        let path = self.folder.join(path);
        // A name that was not shown must not replace a file, since nobody was asked about that one.
        let extended = offered
            .filter(|_| path.extension().is_none())
            .map(|extension| path.with_extension(extension));
        extended.filter(|extended| !extended.exists()).unwrap_or(path)
    }
}

fn native(window: &Context, question: Question) -> State {
    let (answer, answers) = channel();
    let window = window.clone();
    std::thread::spawn(move || {
        let dialog = rfd::FileDialog::new().set_title(question.title);
        let start = Instant::now();
        let path = match question.new_name {
            Some(name) => dialog.set_directory(&question.folder).set_file_name(name).save_file(),
            None => dialog.set_directory(&question.folder).pick_file(),
        };
        _ = answer.send((path, start.elapsed()));
        window.request_repaint();
    });
    State::Native(answers)
}

fn typed(question: &Question) -> State {
    let path = question.folder.join(question.new_name.as_deref().unwrap_or_default());
    State::Typed {
        path: path.to_string_lossy().into_owned(),
        listing: Listing::default(),
    }
}

/// Lets the user walk the folders. Gives the path that a click leads to.
fn browser(ui: &mut Ui, listing: &Listing, file: &str) -> Option<PathBuf> {
    let up = listing
        .folder
        .parent()
        .map(|parent| ("Up one folder", parent.join(file)));
    let entries = listing.names.iter().map(|name| {
        let kept = if name.ends_with(MAIN_SEPARATOR) { file } else { "" };
        (name.as_str(), listing.folder.join(format!("{name}{kept}")))
    });
    let rows: Vec<_> = up.into_iter().chain(entries).collect();
    let list = ScrollArea::vertical()
        .max_height(260.0)
        .min_scrolled_height(260.0)
        .auto_shrink(false);
    let clicked = list.show_rows(ui, ui.spacing().interact_size.y, rows.len(), |ui, range| {
        let clicks = rows[range]
            .iter()
            .filter(|(name, _)| ui.selectable_label(*name == file, *name).clicked());
        clicks.fold(None, |_, (_, path)| Some(path.clone()))
    });
    clicked.inner
}

/// Gives the answer once there is one.
fn dialog(ui: &mut Ui, question: &Question, typed: &mut String, listing: &mut Listing) -> Option<Option<PathBuf>> {
    let (folder, file) = typed.split_at(typed.rfind(std::path::is_separator).map_or(0, |at| at + 1));
    if listing.folder != question.folder.join(folder) {
        *listing = Listing::of(&question.folder.join(folder));
    }
    let well = egui::Frame::NONE.fill(theme::PANEL).corner_radius(4).inner_margin(4);
    let kept = if question.new_name.is_some() { file } else { "" };
    if let Some(path) = well.show(ui, |ui| browser(ui, listing, kept)).inner {
        *typed = path.to_string_lossy().into_owned();
    }
    let field = ui
        .add(TextEdit::singleline(typed).desired_width(f32::INFINITY).margin(6))
        .accessible_name("Path");
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    let path = question.complete(Path::new(typed));
    let (verb, is_usable) = match question.new_name {
        Some(_) if path.is_file() => ("Replace", true),
        Some(_) => ("Save", !path.is_dir() && !typed.ends_with(std::path::is_separator)),
        None => ("Open", path.exists()),
    };
    theme::buttons(ui, |ui| {
        // Replacing a file takes a click, so that a habit of pressing Enter cannot.
        let is_sure = ui.add_enabled(is_usable, theme::main_button(verb)).clicked();
        let cancelled = ui.add(Button::new("Cancel")).clicked();
        if verb == "Replace" {
            ui.label(RichText::new("This file exists already.").color(theme::ACCENT));
        }
        if is_sure || entered && is_usable && verb != "Replace" {
            Some(Some(path))
        } else {
            cancelled.then_some(None)
        }
    })
}
