//! Makes docs/reference.md from the types.

use std::{collections::HashMap, fmt::Write, path::Path};

use serde_json::Value;

const HEAD: &str = "# Scene keys

Every key of a scene file. [Scenes](scenes.md) explains how they fit together. This page is made from the Rust types by
`UPDATE_DOCS=1 cargo test --release -p inkcel-scene`.
";

struct Page<'a> {
    definitions: &'a Value,
    /// The header under which each kind of table was first described.
    described: HashMap<&'a str, String>,
    text: String,
}

fn words(value: &Value) -> String {
    value["description"]
        .as_str()
        .unwrap_or_default()
        .replace('\n', " ")
        .replace('|', "\\|")
}

/// The name of the definition that a key's value, or each item of its list, follows.
fn definition(key: &Value) -> Option<&str> {
    let inner = [key, &key["anyOf"][0], &key["items"], &key["additionalProperties"]];
    inner.into_iter().find_map(|it| it["$ref"].as_str())?.rsplit('/').next()
}

impl<'a> Page<'a> {
    fn values(&self, key: &Value) -> String {
        let name = definition(key).unwrap_or_default();
        if let Some(choices) = self.definitions[name]["oneOf"]
            .as_array()
            .filter(|all| all[0]["const"].is_string())
        {
            let choice = |it: &Value| format!("<br>`{}`: {}", it["const"].as_str().unwrap(), words(it));
            return choices.iter().map(choice).collect();
        }
        match (key["minimum"].as_f64(), key["maximum"].as_f64()) {
            (Some(low), Some(high)) if high < 1e6 => format!(" From {low} to {high}."),
            _ => String::new(),
        }
    }

    fn table(&mut self, path: &str, table: &'a Value) {
        let mut rows = String::new();
        let mut inner = Vec::new();
        for (name, key) in table["properties"].as_object().unwrap() {
            let path = [path, name].join(".").trim_start_matches('.').to_owned();
            let header = if key["items"].is_object() {
                format!("[[{path}]]")
            } else {
                format!("[{path}]")
            };
            match definition(key).filter(|name| self.definitions[name]["properties"].is_object()) {
                Some(kind) if self.described.contains_key(kind) => {
                    writeln!(
                        rows,
                        "| `{name}` | | {} Its keys are those of `{}`. |",
                        words(key),
                        self.described[kind]
                    )
                    .unwrap();
                }
                Some(kind) => {
                    self.described.insert(kind, header.clone());
                    inner.push((header, path, words(key), kind));
                }
                None => {
                    let default = key
                        .get("default")
                        .filter(|it| !it.is_null())
                        .map(|it| format!("`{}`", it.to_string().replace(',', ", ")));
                    writeln!(
                        rows,
                        "| `{name}` | {} | {}{} |",
                        default.unwrap_or_default(),
                        words(key),
                        self.values(key)
                    )
                    .unwrap();
                }
            }
        }
        if !rows.is_empty() {
            write!(self.text, "\n| Key | Default | Meaning |\n|---|---|---|\n{rows}").unwrap();
        }
        for (header, path, about, kind) in inner {
            let own = words(&self.definitions[kind]);
            write!(
                self.text,
                "\n## `{header}`\n\n{}\n",
                if own.len() > about.len() { own } else { about }
            )
            .unwrap();
            self.table(&path, &self.definitions[kind]);
        }
    }
}

#[test]
fn the_reference_page_matches_the_types() {
    let schema = schemars::schema_for!(inkcel_scene::Scene).to_value();
    let mut page = Page {
        definitions: &schema["$defs"],
        described: HashMap::new(),
        text: HEAD.into(),
    };
    page.table("", &schema);
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/reference.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page.text).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().lines().eq(page.text.lines()),
        "run this test with UPDATE_DOCS=1"
    );
}
