//! What an engine's inspector shows of a material.

use std::sync::LazyLock;

use inkcel_scene::{Color, Look};
use serde_json::Value as Json;

#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    /// As `rim_width`.
    pub name: String,
    /// What it does, in a line.
    pub about: String,
    pub value: Value,
    /// The least and the most of a number.
    pub range: [f64; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f32),
    Vector(Vec<f32>),
    Color(Color),
    /// Among the export's pictures. With none it is white.
    Picture(super::Picture),
}

impl Value {
    /// Its type in WGSL.
    pub fn type_name(&self) -> String {
        match self {
            Self::Number(_) => "f32".into(),
            Self::Vector(values) => format!("vec{}f", values.len()),
            Self::Color(_) => "vec4f".into(),
            Self::Picture(_) => "texture_2d<f32>".into(),
        }
    }
}

static SCHEMA: LazyLock<Json> = LazyLock::new(|| schemars::schema_for!(Look).to_value());

/// The schema of a key of a look, such as `rim.width`.
fn schema_of(key: &str) -> &'static Json {
    let table_of = |schema: &'static Json| {
        let choices = schema["anyOf"].as_array().into_iter().flatten().chain([schema]);
        let mut names = choices.filter_map(|choice| choice["$ref"].as_str()?.rsplit('/').next());
        names.next().map_or(schema, |name| &SCHEMA["$defs"][name])
    };
    key.split('.')
        .fold(&SCHEMA, |schema, step| &table_of(schema)["properties"][step])
}

impl Property {
    /// The property that stands for `key` of a look, with that key's name, range and first sentence. A name that is no
    /// key is that of something in the model's own material.
    pub fn of_key(key: &str, value: Value) -> Self {
        let schema = schema_of(key);
        let about = schema["description"].as_str().unwrap_or_default().replace('\n', " ");
        // A key that only some kinds read starts by naming those.
        let about = about.split_once("`: ").map_or(&about[..], |(_, rest)| rest);
        let sentence = about.split(". ").next().unwrap_or_default().trim_end_matches('.');
        let (first, rest) = sentence.split_at(sentence.len().min(1));
        Self {
            name: match key {
                "color" | "texture" | "tiling" | "offset" | "paint" | "saturation" | "ambient" => format!("base_{key}"),
                _ => key.replace('.', "_"),
            },
            about: match schema.is_null() {
                true => format!("The material's {}.", key.replace('_', " ")),
                false => format!("look.{key}: {}{rest}.", first.to_lowercase()),
            },
            range: [
                schema["minimum"].as_f64().unwrap_or(0.0),
                schema["maximum"].as_f64().unwrap_or(1.0),
            ],
            value,
        }
    }
}
