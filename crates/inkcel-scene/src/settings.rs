//! What every value and table of the scene file can do.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error},
};

use crate::Map;

/// A value that cannot be used, and the key that holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The key, from the outermost table inwards. A list position is a number.
    pub key: Vec<String>,
    /// What is wrong, and what would be right.
    pub problem: String,
}

impl Fault {
    /// A fault of the value at hand.
    pub fn new(problem: impl Into<String>) -> Self {
        Self {
            key: Vec::new(),
            problem: problem.into(),
        }
    }

    /// The same fault, seen from the table that holds `key`.
    pub fn under(mut self, key: impl ToString) -> Self {
        self.key.insert(0, key.to_string());
        self
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.key.is_empty() {
            out.write_str(&self.problem)
        } else {
            write!(out, "{}: {}", self.key.join("."), self.problem)
        }
    }
}

impl std::error::Error for Fault {}

impl From<String> for Fault {
    fn from(problem: String) -> Self {
        Self::new(problem)
    }
}

impl From<&str> for Fault {
    fn from(problem: &str) -> Self {
        Self::new(problem)
    }
}

/// A value that stands for something outside the scene.
pub enum Named<'a> {
    /// A file.
    Path(&'a mut PathBuf),
    /// A picture that came inside a model.
    Embedded(&'a mut Map),
}

/// A value or a table of the scene vocabulary.
pub trait Setting: Clone + DeserializeOwned {
    /// Reads it. Unlike serde's own, an array refuses a list that is too long.
    fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::deserialize(input)
    }

    /// Takes everything that `other` sets. Tables merge key by key; any other value is replaced.
    fn overlay(&mut self, other: &Self) {
        self.clone_from(other);
    }

    /// Finds the first value that is out of range.
    fn check(&self) -> Result<(), Fault> {
        Ok(())
    }

    /// Visits all that it names.
    fn visit(&mut self, _visitor: &mut dyn FnMut(Named)) {}

    /// Visits every file path.
    fn paths(&mut self, visitor: &mut dyn FnMut(&mut PathBuf)) {
        self.visit(&mut |named| {
            if let Named::Path(path) = named {
                visitor(path);
            }
        });
    }
}

/// A value that is read by [`Setting::read`].
struct Exact<T>(T);

impl<'de, T: Setting> Deserialize<'de> for Exact<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        T::read(input).map(Self)
    }
}

impl Setting for bool {}
impl Setting for u32 {}
impl Setting for String {}

impl Setting for f64 {
    fn check(&self) -> Result<(), Fault> {
        if self.abs() <= 1e15 {
            Ok(())
        } else {
            Err(Fault::new(format!("{self} is not a usable number")))
        }
    }
}

impl Setting for PathBuf {
    fn check(&self) -> Result<(), Fault> {
        if self.as_os_str().is_empty() {
            Err(Fault::new("it is empty: name a file, or leave the key out"))
        } else {
            Ok(())
        }
    }
    fn visit(&mut self, visitor: &mut dyn FnMut(Named)) {
        visitor(Named::Path(self));
    }
}

impl<T: Setting> Setting for Option<T> {
    fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Option::<Exact<T>>::deserialize(input)?.map(|value| value.0))
    }

    fn overlay(&mut self, other: &Self) {
        match (self.as_mut(), other) {
            (Some(own), Some(other)) => own.overlay(other),
            (None, Some(_)) => self.clone_from(other),
            (_, None) => {}
        }
    }

    fn check(&self) -> Result<(), Fault> {
        self.as_ref().map_or(Ok(()), T::check)
    }

    fn visit(&mut self, visitor: &mut dyn FnMut(Named)) {
        self.iter_mut().for_each(|value| value.visit(visitor));
    }
}

fn check_all<T: Setting>(items: &[T]) -> Result<(), Fault> {
    items
        .iter()
        .enumerate()
        .try_for_each(|(index, item)| item.check().map_err(|fault| fault.under(index)))
}

impl<T: Setting, const N: usize> Setting for [T; N]
where
    Self: DeserializeOwned,
{
    fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let items: Vec<T> = Vec::<Exact<T>>::deserialize(input)?
            .into_iter()
            .map(|item| item.0)
            .collect();
        items
            .try_into()
            .map_err(|items: Vec<T>| D::Error::custom(format!("it takes {N} values, not {}", items.len())))
    }

    fn check(&self) -> Result<(), Fault> {
        check_all(self)
    }
}

impl<T: Setting> Setting for Vec<T> {
    fn check(&self) -> Result<(), Fault> {
        check_all(self)
    }

    fn visit(&mut self, visitor: &mut dyn FnMut(Named)) {
        self.iter_mut().for_each(|item| item.visit(visitor));
    }
}

impl<T: Setting> Setting for IndexMap<String, T> {
    fn overlay(&mut self, other: &Self) {
        for (name, value) in other {
            self.entry(name.clone())
                .and_modify(|own| own.overlay(value))
                .or_insert_with(|| value.clone());
        }
    }

    fn check(&self) -> Result<(), Fault> {
        self.iter()
            .try_for_each(|(name, value)| value.check().map_err(|fault| fault.under(name)))
    }

    fn visit(&mut self, visitor: &mut dyn FnMut(Named)) {
        self.values_mut().for_each(|value| value.visit(visitor));
    }
}
