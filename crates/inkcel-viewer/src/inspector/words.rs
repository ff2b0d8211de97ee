//! The scene vocabulary as labels and tooltips.

use eframe::egui::{Response, RichText};

use crate::key::Key;

/// `tone1` as "Tone 1", and `color_space` as "Color space".
pub fn title(name: &str) -> String {
    if ["fov", "sh"].contains(&name) {
        return name.to_uppercase();
    }
    let (word, number) = name.split_at(name.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
    let mut letters = word
        .chars()
        .map(|letter| if "_-".contains(letter) { ' ' } else { letter });
    let word: String = letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect();
    format!("{word} {number}").trim().to_owned()
}

/// A description without its markup.
fn plain(about: &str) -> String {
    about.replace('`', "")
}

/// `response`, with `about` as its tooltip if there is anything to say.
pub fn explained(response: Response, about: &str) -> Response {
    if about.is_empty() {
        response
    } else {
        response.on_hover_text(plain(about))
    }
}

/// `response`, with a tooltip that also names `key`, for those who go on to files and `--set`.
pub fn documented(response: Response, about: &str, key: &Key) -> Response {
    response.on_hover_ui(|ui| {
        ui.label(plain(about));
        ui.label(RichText::new(key.to_string()).monospace().weak());
    })
}
