//! The machinery behind every table of the scene file.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error},
};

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
        Self { key: Vec::new(), problem: problem.into() }
    }

    /// The same fault, seen from the table that holds `key`.
    pub fn under(mut self, key: impl ToString) -> Self {
        self.key.insert(0, key.to_string());
        self
    }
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

    /// Visits every file path.
    fn paths(&mut self, _visit: &mut dyn FnMut(&mut PathBuf)) {}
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
        if self.abs() <= 1e15 { Ok(()) } else { Err(Fault::new(format!("{self} is not a usable number"))) }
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
    fn paths(&mut self, visit: &mut dyn FnMut(&mut PathBuf)) {
        visit(self);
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

    fn paths(&mut self, visit: &mut dyn FnMut(&mut PathBuf)) {
        self.iter_mut().for_each(|value| value.paths(visit));
    }
}

fn check_all<T: Setting>(items: &[T]) -> Result<(), Fault> {
    items.iter().enumerate().try_for_each(|(index, item)| item.check().map_err(|fault| fault.under(index)))
}

impl<T: Setting, const N: usize> Setting for [T; N]
where
    Self: DeserializeOwned,
{
    fn read<'de, D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let items: Vec<T> = Vec::<Exact<T>>::deserialize(input)?.into_iter().map(|item| item.0).collect();
        items.try_into().map_err(|items: Vec<T>| D::Error::custom(format!("it takes {N} values, not {}", items.len())))
    }

    fn check(&self) -> Result<(), Fault> {
        check_all(self)
    }
}

impl<T: Setting> Setting for Vec<T> {
    fn check(&self) -> Result<(), Fault> {
        check_all(self)
    }

    fn paths(&mut self, visit: &mut dyn FnMut(&mut PathBuf)) {
        self.iter_mut().for_each(|item| item.paths(visit));
    }
}

impl<T: Setting> Setting for IndexMap<String, T> {
    fn overlay(&mut self, other: &Self) {
        for (name, value) in other {
            self.entry(name.clone()).and_modify(|own| own.overlay(value)).or_insert_with(|| value.clone());
        }
    }

    fn check(&self) -> Result<(), Fault> {
        self.iter().try_for_each(|(name, value)| value.check().map_err(|fault| fault.under(name)))
    }

    fn paths(&mut self, visit: &mut dyn FnMut(&mut PathBuf)) {
        self.values_mut().for_each(|value| value.paths(visit));
    }
}

/// Declares a table. Each key is written `name: Type [= default] [, in low => high];` and becomes an optional field.
/// A key with a default also gets a method of its name, which gives the value in force. `checked by` names a
/// function for rules that span several keys.
macro_rules! table {
    (
        $(#[doc = $about:literal])*
        $name:ident $(checked by $rules:path)? {
            $(
                $(#[doc = $doc:literal])*
                $key:ident: $type:ty $(= $default:expr)? $(, in $low:expr => $high:expr)?;
            )*
        }
    ) => {
        $(#[doc = $about])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields, expecting = "a table of keys")]
        pub struct $name {
            $(
                $(#[doc = $doc])*
                #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "crate::Setting::read")]
                $(#[schemars(extend("default" = <$type as Clone>::clone(&$default)))])?
                $(#[schemars(range(min = $low, max = $high))])?
                pub $key: Option<$type>,
            )*
        }

        impl $name {
            $($(
                #[doc = concat!("`", stringify!($key), "`, or its default.")]
                pub fn $key(&self) -> $type {
                    Option::clone(&self.$key).unwrap_or_else(|| $default)
                }
            )?)*
        }

        impl $crate::Setting for $name {
            fn overlay(&mut self, other: &Self) {
                $($crate::Setting::overlay(&mut self.$key, &other.$key);)*
            }

            fn check(&self) -> Result<(), $crate::Fault> {
                $(
                    $(if let Some(value) = self.$key.filter(|value| !($low..=$high).contains(value)) {
                        let problem = format!("{value} is out of range: use {} to {}", $low, $high);
                        return Err($crate::Fault::new(problem).under(stringify!($key)));
                    })?
                    $crate::Setting::check(&self.$key).map_err(|fault| fault.under(stringify!($key)))?;
                )*
                $($rules(self)?;)?
                Ok(())
            }

            fn paths(&mut self, visit: &mut dyn FnMut(&mut std::path::PathBuf)) {
                $($crate::Setting::paths(&mut self.$key, visit);)*
            }
        }
    };
}

/// Declares the words that a key takes.
macro_rules! choice {
    ($(#[doc = $about:literal])* $name:ident { $($(#[doc = $doc:literal])* $variant:ident,)* }) => {
        $(#[doc = $about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "kebab-case")]
        pub enum $name {
            $($(#[doc = $doc])* $variant,)*
        }

        impl $crate::Setting for $name {}
    };
}

/// Gives a type with a hand-written serial form its JSON Schema.
macro_rules! schema {
    ($name:ident, $($schema:tt)*) => {
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($($schema)*)
            }
        }
    };
}
