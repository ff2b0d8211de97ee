use std::{
    ffi::{OsStr, OsString},
    path::{self, Component, Path, PathBuf},
};

use crate::Destination;

/// An output path with blanks: `####` for the frame number, `{model}` for the input's stem and `{pass}`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    path: PathBuf,
}

/// What fills a [`Pattern`]'s blanks.
#[derive(Clone, Copy, Debug)]
pub struct Fields<'a> {
    /// The frame's number, from 1.
    pub frame: u32,
    /// The input's file name without its extension.
    pub model: &'a OsStr,
    /// The render pass.
    pub pass: &'a str,
}

const MODEL: &str = "{model}";
const PASS: &str = "{pass}";

impl Pattern {
    /// The pattern that `path` spells; `-` is standard output.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// Whether each frame gets a file of its own.
    pub fn has_frame(&self) -> bool {
        self.contains("#")
    }

    /// Whether each input gets a file of its own.
    pub fn has_model(&self) -> bool {
        self.contains(MODEL)
    }

    /// Whether each pass gets a file of its own.
    pub fn has_pass(&self) -> bool {
        self.contains(PASS)
    }

    /// Fills the blanks. What goes in is only ever text within one name: it is not searched for blanks, its path
    /// separators become `_`, and it cannot make a name `.` or `..`, or the path `-`.
    pub fn fill(&self, fields: Fields) -> Destination {
        let fill = |component| match component {
            Component::Normal(name) => name.to_str().map_or_else(|| name.into(), |name| fill_name(name, fields)),
            other => other.as_os_str().into(),
        };
        match Destination::new(&self.path) {
            Destination::File(path) if self.has_frame() || self.has_model() || self.has_pass() => {
                let mut filled = PathBuf::new();
                filled.extend(self.path.components().map(fill));
                filled.extend(super::sink::names_folder(&path).then_some(""));
                Destination::File(filled)
            }
            literal => literal,
        }
    }

    /// Names that are not Unicode have no blanks.
    fn contains(&self, blank: &str) -> bool {
        self.path.iter().filter_map(OsStr::to_str).any(|name| name.contains(blank))
    }
}

fn fill_name(mut rest: &str, fields: Fields) -> OsString {
    let mut name = OsString::new();
    while let Some(first) = rest.chars().next() {
        let (text, length) = match first {
            '#' => {
                let digits = rest.len() - rest.trim_start_matches('#').len();
                let number = fields.frame.to_string();
                (("0".repeat(digits.saturating_sub(number.len())) + &number).into(), digits)
            }
            _ if rest.starts_with(MODEL) => (as_text(fields.model), MODEL.len()),
            _ if rest.starts_with(PASS) => (as_text(fields.pass.as_ref()), PASS.len()),
            _ => (first.to_string().into(), first.len_utf8()),
        };
        name.push(text);
        rest = &rest[length..];
    }
    let is_plain = matches!(Path::new(&name).components().next(), Some(Component::Normal(_)));
    if is_plain { name } else { "_".repeat(name.len().max(1)).into() }
}

/// `value` without the characters that give a path its structure.
fn as_text(value: &OsStr) -> OsString {
    let steers = |c: char| path::is_separator(c) || c == '\0' || (cfg!(windows) && c == ':');
    let text = value.to_string_lossy();
    if text.contains(steers) { text.replace(steers, "_").into() } else { value.into() }
}
