//! Unity's YAML, which repeats keys, and whose tags strict parsers reject.

use foldhash::HashSet;
use saphyr_parser::{Event, Parser};

use crate::{error::Result, text};

const MAX_DEPTH: usize = 32;

/// A value. A list is a table whose keys are empty.
#[derive(Default)]
pub struct Yaml {
    pub text: String,
    pub entries: Vec<(String, Yaml)>,
}

impl std::ops::Index<&str> for Yaml {
    type Output = Self;

    /// The first value of a key, or an empty one.
    fn index(&self, key: &str) -> &Self {
        static EMPTY: Yaml = Yaml {
            text: String::new(),
            entries: Vec::new(),
        };
        self.entries
            .iter()
            .find(|(own, _)| own == key)
            .map_or(&EMPTY, |(_, value)| value)
    }
}

impl Yaml {
    pub fn number(&self) -> Option<f64> {
        text::number(self.text.as_bytes())
            .ok()
            .map(|number| number.clamp(-1e9, 1e9))
    }

    /// The first document of `file` that holds an object of this class, such as 21 for a material.
    pub fn object(file: &str, class: u32) -> Result<Option<Self>> {
        let tag = format!("--- !u!{class} ");
        let mut lines = text::text_lines(file).skip_while(|(_, line)| !line.starts_with(&tag));
        let Some((start, _)) = lines.next() else {
            return Ok(None);
        };
        // Empty lines stand in for what came before, so that the parser's line numbers are the file's.
        let mut body = "\n".repeat(start);
        lines
            .take_while(|(_, line)| !line.starts_with("---"))
            .for_each(|(_, line)| body.extend([line, "\n"]));
        Self::parse(&body).map(Some)
    }

    pub fn parse(document: &str) -> Result<Self> {
        // The tables that are open, each with whether it is a list, and the key that awaits its value.
        let mut open: Vec<(Self, bool, Option<String>)> = Vec::new();
        for event in Parser::new_from_str(document) {
            let value = match event
                .map_err(|error| error!(Damaged, "it is not valid YAML: {error}"))?
                .0
            {
                event @ (Event::MappingStart(..) | Event::SequenceStart(..)) => {
                    ensure!(open.len() < MAX_DEPTH, "its YAML is nested more than {MAX_DEPTH} deep");
                    open.push((Self::default(), matches!(event, Event::SequenceStart(..)), None));
                    continue;
                }
                Event::MappingEnd | Event::SequenceEnd => open.pop().unwrap_or_default().0,
                Event::Scalar(text, ..) => Self {
                    text: text.into_owned(),
                    entries: Vec::new(),
                },
                Event::Alias(_) => Self::default(),
                _ => continue,
            };
            match open.last_mut() {
                None => return Ok(value),
                Some((_, false, key @ None)) => *key = Some(value.text),
                Some((table, _, key)) => table.entries.push((key.take().unwrap_or_default(), value)),
            }
        }
        Ok(Self::default())
    }

    /// Adds the saved properties of a parent material that these do not have.
    pub fn inherit(&mut self, parent: Self) {
        for (group_name, group) in parent.entries {
            let Some((_, own)) = self.entries.iter_mut().find(|(name, _)| *name == group_name) else {
                self.entries.push((group_name, group));
                continue;
            };
            let overridden: HashSet<String> = own.properties().map(|(name, _)| name.to_owned()).collect();
            let is_new = |(_, entry): &(String, Self)| entry.property().is_some_and(|it| !overridden.contains(it.0));
            own.entries.extend(group.entries.into_iter().filter(is_new));
        }
    }

    /// Takes out the first value of a key.
    pub fn take(&mut self, key: &str) -> Self {
        self.entries
            .iter_mut()
            .find(|(own, _)| own == key)
            .map(|(_, value)| std::mem::take(value))
            .unwrap_or_default()
    }

    /// The names and values of a group of saved properties, in any of its three layouts.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.entries.iter().filter_map(|(_, entry)| entry.property())
    }

    fn property(&self) -> Option<(&str, &Self)> {
        match self["first"]["name"].text.as_str() {
            "" => self.entries.first().map(|(name, value)| (name.as_str(), value)),
            name => Some((name, &self["second"])),
        }
    }
}
