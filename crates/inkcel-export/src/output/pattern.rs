use std::{
    ffi::{OsStr, OsString},
    path::{self, Component, Path, PathBuf},
};

use crate::Destination;

/// An output path with blanks: `####` for the frame number, `{model}` for the input's stem and `{pass}`.
///
/// A folder that exists has no blanks. Nor is one `#` before a digit or a space a blank, as in `Shot #3` and `C# Game`.
/// Elsewhere `{#}` stands for `#`, and `{{}` for `{`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// The folder that exists, or else the whole path.
    start: PathBuf,
    /// Each further name, in pieces.
    names: Vec<Vec<Piece>>,
    names_folder: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Text(OsString),
    Frame { digits: usize },
    Model,
    Pass,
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

impl Piece {
    fn is_blank(&self) -> bool {
        !matches!(self, Self::Text(_))
    }

    /// The piece that `text` starts with, and its length.
    fn first(text: &str) -> Option<(Self, usize)> {
        let spelled = [
            ("{model}", Self::Model),
            ("{pass}", Self::Pass),
            ("{#}", Self::Text("#".into())),
            ("{{}", Self::Text("{".into())),
        ];
        if let Some((spelling, piece)) = spelled.into_iter().find(|(spelling, _)| text.starts_with(spelling)) {
            return Some((piece, spelling.len()));
        }
        let after = text.trim_start_matches('#');
        let digits = text.len() - after.len();
        let is_prose = digits == 1 && after.starts_with(|next: char| next == ' ' || next.is_ascii_digit());
        if digits > 0 && !is_prose {
            return Some((Self::Frame { digits }, digits));
        }
        text.chars()
            .next()
            .map(|letter| (Self::Text(letter.to_string().into()), letter.len_utf8()))
    }
}

/// Names that are not Unicode have no blanks.
fn pieces(name: &OsStr) -> Vec<Piece> {
    let Some(mut rest) = name.to_str() else {
        return vec![Piece::Text(name.into())];
    };
    let mut pieces = Vec::new();
    while let Some((piece, length)) = Piece::first(rest) {
        pieces.push(piece);
        rest = &rest[length..];
    }
    pieces
}

impl Pattern {
    /// The pattern that `path` spells; `-` is standard output.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let names_folder = super::sink::names_folder(&path);
        if !path.to_string_lossy().contains(['#', '{']) {
            return Self {
                start: path,
                names: Vec::new(),
                names_folder: false,
            };
        }
        let start = path.ancestors().find(|folder| folder.is_dir()).unwrap_or("".as_ref());
        let names = path.strip_prefix(start).unwrap_or(&path).iter().map(pieces).collect();
        Self {
            start: start.to_owned(),
            names,
            names_folder,
        }
    }

    /// Whether each frame gets a file of its own.
    pub fn has_frame(&self) -> bool {
        self.names
            .iter()
            .flatten()
            .any(|piece| matches!(piece, Piece::Frame { .. }))
    }

    /// Whether each input gets a file of its own.
    pub fn has_model(&self) -> bool {
        self.names.iter().flatten().any(|piece| *piece == Piece::Model)
    }

    /// Whether each pass gets a file of its own.
    pub fn has_pass(&self) -> bool {
        self.names.iter().flatten().any(|piece| *piece == Piece::Pass)
    }

    /// Whether a `..` follows a blank, and so may undo it.
    pub fn undoes_a_blank(&self) -> bool {
        let mut from_blank = self.names.iter().skip_while(|name| !name.iter().any(Piece::is_blank));
        from_blank.any(|name| *name == pieces("..".as_ref()))
    }

    /// Fills the blanks. What goes in is only ever text within one name: it is not searched for blanks, its path
    /// separators become `_`, and it cannot make a name `.` or `..`, or the path `-`.
    pub fn fill(&self, fields: Fields) -> Destination {
        if self.names.is_empty() {
            return Destination::new(&self.start);
        }
        let mut path = self.start.clone();
        path.extend(self.names.iter().map(|name| fill_name(name, fields)));
        path.extend(self.names_folder.then_some(""));
        Destination::File(path)
    }
}

fn fill_name(pieces: &[Piece], fields: Fields) -> OsString {
    let fill = |piece: &Piece| match piece {
        Piece::Text(text) => text.clone(),
        Piece::Frame { digits } => {
            let number = fields.frame.to_string();
            ("0".repeat(digits.saturating_sub(number.len())) + &number).into()
        }
        Piece::Model => as_text(fields.model),
        Piece::Pass => as_text(fields.pass.as_ref()),
    };
    let name: OsString = pieces.iter().map(fill).collect();
    let is_plain = matches!(Path::new(&name).components().next(), Some(Component::Normal(_)));
    if is_plain || !pieces.iter().any(Piece::is_blank) {
        name
    } else {
        "_".repeat(name.len().max(1)).into()
    }
}

/// `value` without the characters that give a path its structure.
fn as_text(value: &OsStr) -> OsString {
    let steers = |c: char| path::is_separator(c) || c == '\0' || (cfg!(windows) && c == ':');
    let text = value.to_string_lossy();
    if text.contains(steers) {
        text.replace(steers, "_").into()
    } else {
        value.into()
    }
}
