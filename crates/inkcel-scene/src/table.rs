//! The macros that declare the vocabulary. Each key is written once, with its default, its range and its kinds.

use schemars::Schema;
use serde::Serialize;

/// The word that a file has for a choice.
pub fn word(choice: impl Serialize) -> String {
    toml::Value::try_from(choice)
        .ok()
        .and_then(|word| Some(word.as_str()?.to_owned()))
        .unwrap_or_default()
}

/// Records in the schema of a key that only `kinds` read it, and says so in its description.
pub fn only_for(kinds: Vec<String>) -> impl FnMut(&mut Schema) {
    move |schema| {
        let about = schema
            .get("description")
            .and_then(|about| about.as_str())
            .unwrap_or_default();
        let (first, rest) = about.split_at(about.len().min(1));
        let about = format!("`{}`: {}{rest}", kinds.join("` and `"), first.to_lowercase());
        schema.insert("description".into(), about.into());
        schema.insert("x-kinds".into(), kinds.clone().into());
    }
}

/// Declares a table, whose keys become optional fields, and its resolved twin, which has plain ones. A key is written
///
/// ```text
/// [@settled] name: Type [= default] [, in low => high] [, for Kind::A | Kind::B];
/// ```
///
/// - A default gives it a method of its name, for the value in force.
/// - `@settled` says that its default depends on other keys, and is given by the function that `settled by` names, or by
///   whatever holds the table. With neither, it stays optional when resolved: its absence means something.
/// - `for` lists the kinds of the table that read it.
///
/// `checked by` names a function for rules that span several keys, and `visited by` one for files that a plain key may
/// name.
macro_rules! table {
    (
        $(#[doc = $about:literal])*
        $name:ident $(checked by $rules:ident)? $(, settled by $settle:ident)? $(, visited by $visit:ident)? {
            $(
                $(#[doc = $doc:literal])*
                $(@$settled:ident)? $key:ident: $type:ty $(= $default:expr)? $(, in $low:expr => $high:expr)?
                    $(, for $($kind:path)|+)?;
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
                $(#[schemars(transform = crate::table::only_for(vec![$(crate::table::word($kind)),+]))])?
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

            /// The keys that it sets and that only some kinds read, each with the words of those kinds.
            pub fn keys_of_kinds(&self) -> Vec<(&'static str, Vec<String>)> {
                let keys = [$($(self.$key.is_some().then(|| (stringify!($key), vec![$(crate::table::word($kind)),+])),)?)*];
                <[Option<_>]>::iter(&keys).flatten().cloned().collect()
            }
        }

        pastey::paste! {
            #[doc = "[`" $name "`], with its defaults settled."]
            #[derive(Clone, Debug, PartialEq)]
            pub struct [<Resolved $name>] {
                $($(#[doc = $doc])* pub $key: resolved!(type $type $(, $default)? $(, $settled)?),)*
            }

            impl $crate::Resolve for $name {
                type Resolved = [<Resolved $name>];

                fn settle(&mut self) {
                    $($settle(self);)?
                    $(
                        $(self.$key.get_or_insert_with(|| $default);)?
                        $crate::Resolve::settle(&mut self.$key);
                    )*
                }

                fn into_plain(self) -> Self::Resolved {
                    Self::Resolved { $($key: resolved!(value self.$key $(, $default)? $(, $settled)?),)* }
                }
            }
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

            fn visit(&mut self, visitor: &mut dyn FnMut($crate::Named)) {
                $($crate::Setting::visit(&mut self.$key, visitor);)*
                $($visit(self, visitor);)?
            }
        }
    };
}

/// The type or the value of a key in a resolved table. One that always has a value is not optional.
macro_rules! resolved {
    (type $type:ty) => { Option<<$type as $crate::Resolve>::Resolved> };
    (type $type:ty, $always:expr) => { <$type as $crate::Resolve>::Resolved };
    (value $value:expr) => { $crate::Resolve::into_plain($value) };
    (value $value:expr, $always:expr) => { $crate::Resolve::into_plain($value).expect("the table has been settled") };
}

/// Says of each type that it has no keys of its own, so that resolving leaves it as it is.
macro_rules! plain_values {
    ($($type:ty),*) => {$(
        impl $crate::Resolve for $type {
            type Resolved = Self;

            fn into_plain(self) -> Self {
                self
            }
        }
    )*};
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
        plain_values!($name);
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
