//! The scene vocabulary as the inspector needs it, read from the JSON Schema of the scene types.

use std::sync::LazyLock;

use inkcel::{Scene, scene::Setting};
use serde_json::{Value, json};

use crate::key::{Key, entries, items};

/// One key of a table.
pub struct Field {
    pub name: String,
    pub about: String,
    pub kind: Kind,
    /// Null where it has none, or none that is fixed.
    pub default: Value,
    /// The words of its table's `kind` under which it has an effect. Empty if it always has one.
    pub only_for: Vec<String>,
}

/// What a key holds.
pub enum Kind {
    Switch,
    Number(Numbers),
    /// Values, each with its description.
    Choice(Vec<(Value, String)>),
    Color,
    Length,
    /// The path of a picture, which may come with a way to sample it.
    Picture,
    Ramp,
    Path,
    /// A fixed number of values.
    Vector(Box<Kind>, usize),
    List(Box<Kind>),
    Table(Vec<Field>),
    /// Anything else, which is edited as text.
    Text,
}

#[derive(Clone, Copy)]
pub struct Numbers {
    pub whole: bool,
    pub low: f64,
    pub high: f64,
}

/// The keys of a scene.
pub static SCENE: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let root = schemars::schema_for!(Scene).to_value();
    Reader { root: &root }.fields(&root, &Key::default(), &json!({}))
});

/// The keys of the table `name` of a scene, or of each table in that list.
pub fn table(name: &str) -> &'static [Field] {
    SCENE
        .iter()
        .find(|field| field.name == name)
        .map_or(&[], |field| field.kind.fields())
}

impl Kind {
    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Table(fields) => fields,
            Self::List(item) => item.fields(),
            _ => &[],
        }
    }
}

fn description(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

fn has_type(schema: &Value, name: &str) -> bool {
    schema["type"] == name || items(&schema["type"]).iter().any(|own| own == name)
}

/// The scene that is `around` with `value` at `key`.
fn probe(around: &Value, key: &Key, value: Value) -> Option<Scene> {
    let mut tree = around.clone();
    key.set(&mut tree, value);
    serde_json::from_value(tree).ok()
}

/// The schema has one type for text and for paths, but a scene can tell them apart.
fn is_path(around: &Value, key: &Key) -> bool {
    let mut found = false;
    probe(around, key, json!("file"))
        .iter_mut()
        .for_each(|scene| scene.paths(&mut |_| found = true));
    found
}

/// The values of a whole number that takes only a few, as the count of samples does.
fn few_values(around: &Value, key: &Key) -> Option<Kind> {
    let usable = |number: &u32| probe(around, key, json!(number)).is_some_and(|scene| scene.check().is_ok());
    let values: Vec<_> = (0..=64)
        .filter(usable)
        .map(|number| (json!(number), String::new()))
        .collect();
    (2..=8).contains(&values.len()).then_some(Kind::Choice(values))
}

struct Reader<'a> {
    root: &'a Value,
}

impl Reader<'_> {
    /// `schema` without the wrapping of an option or of a reference.
    fn unwrapped<'a>(&'a self, schema: &'a Value) -> &'a Value {
        let referred = schema["$ref"]
            .as_str()
            .and_then(|pointer| self.root.pointer(pointer.trim_start_matches('#')));
        referred
            .or(items(&schema["anyOf"]).first())
            .map_or(schema, |inner| self.unwrapped(inner))
    }

    /// The keys of the table at `key`. `around` is a scene that has the lists on the way there.
    fn fields(&self, table: &Value, key: &Key, around: &Value) -> Vec<Field> {
        let field = |(name, schema): (&String, &Value)| {
            let only_for = items(&schema["x-kinds"])
                .iter()
                .filter_map(Value::as_str)
                .map(String::from)
                .collect();
            let kind = self.kind(self.unwrapped(schema), &key.at(name), around);
            Field {
                name: name.clone(),
                only_for,
                about: description(schema),
                kind,
                default: schema["default"].clone(),
            }
        };
        entries(&table["properties"]).map(field).collect()
    }

    fn kind(&self, schema: &Value, key: &Key, around: &Value) -> Kind {
        let numbers = Kind::Number(Numbers {
            whole: has_type(schema, "integer"),
            low: schema["minimum"].as_f64().unwrap_or(f64::NEG_INFINITY),
            high: schema["maximum"].as_f64().unwrap_or(f64::INFINITY),
        });
        match schema["format"].as_str() {
            Some("color") => Kind::Color,
            Some("length") => Kind::Length,
            Some("picture") => Kind::Picture,
            Some("ramp") => Kind::Ramp,
            _ if schema["oneOf"].is_array() => Kind::Choice(
                items(&schema["oneOf"])
                    .iter()
                    .map(|it| (it["const"].clone(), description(it)))
                    .collect(),
            ),
            _ if schema["properties"].is_object() => Kind::Table(self.fields(schema, key, around)),
            _ if has_type(schema, "array") => self.sequence(schema, key, around),
            _ if has_type(schema, "boolean") => Kind::Switch,
            _ if has_type(schema, "string") && is_path(around, key) => Kind::Path,
            _ if has_type(schema, "string") => Kind::Text,
            _ if has_type(schema, "integer") => few_values(around, key).unwrap_or(numbers),
            _ if has_type(schema, "number") => numbers,
            _ => Kind::Text,
        }
    }

    fn sequence(&self, schema: &Value, key: &Key, around: &Value) -> Kind {
        let mut around = around.clone();
        key.set(&mut around, json!([]));
        let item = Box::new(self.kind(self.unwrapped(&schema["items"]), &key.at(0), &around));
        match schema["maxItems"].as_u64() {
            Some(count) => Kind::Vector(item, count as usize),
            None => Kind::List(item),
        }
    }
}
