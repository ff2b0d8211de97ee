//! Reading scenes from TOML and from `KEY=VALUE`, with messages that say where a mistake is.

use std::{fmt, ops::Range, path::Path};

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

use crate::{Fault, Look, Scene, Setting, names};

/// A mistake in a scene or a look.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct SceneError {
    /// The key at fault, such as `camera.fov`. Empty where the text is not TOML at all.
    pub key: String,
    /// What is wrong, and the likely fix.
    pub problem: String,
    /// Where it is, if it came from a file.
    pub place: Option<Place>,
}

/// A stretch of a line of text.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// The line's number, from 1.
    pub line: usize,
    /// The characters at fault, counted from 0.
    pub columns: Range<usize>,
    /// The line itself.
    pub text: String,
}

impl Place {
    fn new(document: &str, span: Range<usize>) -> Option<Self> {
        let (before, after) = document.split_at_checked(span.start)?;
        let head = before.rsplit('\n').next()?;
        let tail = after.lines().next().unwrap_or_default();
        let start = head.chars().count();
        let length = tail.get(..span.len()).unwrap_or(tail).chars().count().max(1);
        let text = format!("{head}{tail}").replace(char::is_control, " ");
        Some(Self {
            line: before.matches('\n').count() + 1,
            columns: start..start + length,
            text,
        })
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(out, "line {}: ", place.line)?;
        }
        if !self.key.is_empty() {
            write!(out, "{}: ", self.key.escape_debug())?;
        }
        write!(out, "{}", self.problem)?;
        match &self.place {
            Some(Place { text, columns, .. }) if text.len() <= 300 => {
                write!(
                    out,
                    "\n    {text}\n    {}{}",
                    " ".repeat(columns.start),
                    "^".repeat(columns.len())
                )
            }
            _ => Ok(()),
        }
    }
}

impl SceneError {
    /// `fault`, at the line of the document `text` that sets its key, if one does.
    pub fn in_text(fault: &Fault, text: &str) -> Option<Self> {
        let span = span_of(DeTable::parse(text).ok()?.get_ref(), &fault.key)?;
        Some(Self {
            place: Place::new(text, span),
            ..fault.clone().into()
        })
    }
}

impl From<Fault> for SceneError {
    fn from(fault: Fault) -> Self {
        Self {
            key: fault.key.join("."),
            problem: fault.problem,
            place: None,
        }
    }
}

/// Serde's complaint in the scene file's own words, with a guess where a word is mistyped.
fn reword(message: &str) -> String {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match quoted.split_first() {
        Some((typed, known)) if message.starts_with("unknown field") => {
            crate::unity_names::advice(typed).unwrap_or_else(|| names::unknown("key", typed, known.to_vec()))
        }
        Some((typed, known)) if message.starts_with("unknown variant") => {
            names::unknown("value", typed, known.to_vec())
        }
        _ => [
            (
                "invalid type: map, expected a sequence",
                "this is a list of tables: write its header as [[name]]",
            ),
            ("invalid type: ", "found "),
            ("invalid value: ", "found "),
            ("f64", "a number"),
            ("u32", "a whole number, 0 or more"),
            ("a sequence", "a list in [brackets]"),
            ("a boolean", "true or false"),
        ]
        .iter()
        .fold(message.to_owned(), |text, (theirs, ours)| text.replace(theirs, ours)),
    }
}

/// The text of the value at `key`.
fn span_of(table: &DeTable, key: &[String]) -> Option<Range<usize>> {
    let mut value = table.get(key.first()?.as_str())?;
    for step in &key[1..] {
        value = match value.get_ref() {
            DeValue::Table(table) => table.get(step.as_str()),
            DeValue::Array(items) => step.parse().ok().and_then(|index: usize| items.get(index)),
            _ => None,
        }?;
    }
    Some(value.span())
}

fn read<'de, T: DeserializeOwned>(
    input: impl serde::Deserializer<'de, Error = toml::de::Error>,
    text: Option<&str>,
) -> Result<T, SceneError> {
    serde_path_to_error::deserialize(input).map_err(|error| SceneError {
        key: error
            .path()
            .to_string()
            .replace('[', ".")
            .replace(']', "")
            .trim_matches('.')
            .to_owned(),
        problem: reword(error.inner().message()),
        place: text
            .zip(error.inner().span())
            .and_then(|(text, span)| Place::new(text, span)),
    })
}

impl Scene {
    /// Reads a scene file's text. The paths in it are relative to `folder`.
    pub fn from_toml(text: &str, folder: &Path) -> Result<Self, SceneError> {
        let table = DeTable::parse(text).map_err(|error| {
            let place = error.span().and_then(|span| Place::new(text, span));
            let hint = match &place {
                Some(place) if place.text.contains('\\') => " (in a path, write / for \\, or use 'single quotes')",
                Some(place) if place.text.contains("= #") => " (a colour needs quotes, as in \"#ffcc00\")",
                Some(place) if place.text.contains(['“', '”', '‘', '’']) => " (use straight \"quotes\")",
                _ => "",
            };
            SceneError {
                key: String::new(),
                problem: format!("{}{hint}", error.message()),
                place,
            }
        })?;
        let mut scene: Self = read(toml::de::Deserializer::from(table.clone()), Some(text))?;
        scene
            .check()
            .map_err(|fault| SceneError::in_text(&fault, text).unwrap_or_else(|| fault.into()))?;
        scene.paths(&mut |path| *path = folder.join(path.to_string_lossy().replace('\\', "/")));
        Ok(scene)
    }

    /// The scene as a file's text. It fails only for a look that holds a picture with no path.
    pub fn to_toml(&self) -> Result<String, SceneError> {
        toml::to_string(self).map_err(|error| Fault::new(error.to_string()).into())
    }

    /// Sets one key, such as `camera.fov` to `30`.
    ///
    /// The value is TOML, though text needs no quotes and a list no brackets. `model.KEY` and `light.KEY` change every
    /// model or light; `model.0.KEY` changes the first. Ranges are checked when the scene is drawn, or by
    /// [`Setting::check`], since several keys may have to change together.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), SceneError> {
        let steps = key_steps(key);
        let under = |error: SceneError| SceneError {
            key: steps.join("."),
            ..error
        };
        match steps.split_first() {
            Some((list, rest)) if list == "model" && !rest.is_empty() => set_in(&mut self.model, rest, value),
            Some((list, rest)) if list == "light" && !rest.is_empty() => set_in(&mut self.light, rest, value),
            _ => change(&steps, value).map(|change| self.overlay(&change)),
        }
        .map_err(under)
    }
}

impl Look {
    /// Reads a look file's text: a scene file with nothing but `[look]` tables.
    pub fn from_toml(text: &str, folder: &Path) -> Result<Self, SceneError> {
        let mut scene = Scene::from_toml(text, folder)?;
        let look = scene.look.take().unwrap_or_default();
        if scene != Scene::default() {
            return Err(Fault::new("a look file holds only [look] tables: give a whole scene as the input").into());
        }
        Ok(look)
    }
}

/// Splits a key at the dots that are outside double quotes.
fn key_steps(key: &str) -> Vec<String> {
    let mut quoted = false;
    let steps = key.split(|letter| {
        quoted ^= letter == '"';
        letter == '.' && !quoted
    });
    steps.map(|step| step.trim().trim_matches('"').to_owned()).collect()
}

/// A table that sets just the key `steps`, to the first reading of `text` that suits it.
fn change<T: DeserializeOwned>(steps: &[String], text: &str) -> Result<T, SceneError> {
    let words = text.split(',').map(|word| word.trim().into()).collect();
    let readings = [
        text.parse().ok(),
        format!("[{text}]").parse().ok().filter(|_| text.contains(',')),
    ];
    let readings = readings
        .into_iter()
        .flatten()
        .chain([text.into(), toml::Value::Array(words)]);
    let mut attempts = readings.map(|value: toml::Value| {
        read(
            steps.iter().rev().fold(value, |inner, step| {
                toml::Table::from_iter([(step.clone(), inner)]).into()
            }),
            None,
        )
    });
    let first = attempts.next().expect("text is always a reading");
    first.or_else(|error| attempts.find(Result::is_ok).unwrap_or(Err(error)))
}

fn set_in<T>(list: &mut Option<Vec<T>>, steps: &[String], text: &str) -> Result<(), SceneError>
where
    T: Setting + Default + DeserializeOwned,
{
    let count = list.as_ref().map_or(0, Vec::len);
    let (chosen, steps) = match steps[0].parse::<usize>() {
        Ok(index) if index > count => {
            return Err(Fault::new(format!("the list has {count}, numbered from 0: the next is {count}")).into());
        }
        Ok(index) => (index..index + 1, &steps[1..]),
        Err(_) => (0..count.max(1), steps),
    };
    let change = change(steps, text)?;
    let list = list.get_or_insert_default();
    list.resize_with(count.max(chosen.end), T::default);
    list[chosen].iter_mut().for_each(|item| item.overlay(&change));
    Ok(())
}
