//! The scene that is being edited, with its history and the files that it is tied to.

mod command;
mod error;
mod files;
mod history;
mod merge;
pub mod paths;
mod prune;
pub mod text;

use std::path::PathBuf;

pub use command::command_line;
pub use files::{Opened, Worn};
use history::History;
use inkcel::Scene;
use serde_json::{Value, json};

use crate::key::Key;

/// A file that a part of the scene came from, or was saved to.
struct Link {
    path: PathBuf,
    /// Which part.
    key: Key,
    /// What the file said when it was last read or written.
    content: Value,
}

/// A scene, both as its types and as a tree of values that any key can reach. Its paths are absolute.
pub struct Document {
    scene: Scene,
    tree: Value,
    history: History,
    /// The tree as it can be had again from files.
    safe: Value,
    scene_link: Option<Link>,
    look_link: Option<Link>,
}

/// `tree` without the tables and lists that say nothing, so that equal scenes have equal trees.
fn tidy(mut tree: Value) -> Value {
    if let Some(tables) = tree.as_object_mut() {
        tables.retain(|name, value| match value {
            Value::Array(list) => !list.is_empty() && (name != "model" || *list != [json!({})]),
            // Any other table turns something on by being there.
            Value::Object(table) => !table.is_empty() || !["look", "camera", "image"].contains(&name.as_str()),
            _ => true,
        });
    }
    tree
}

impl Default for Document {
    /// The demo.
    fn default() -> Self {
        Self::new(json!({}))
    }
}

impl Document {
    fn new(tree: Value) -> Self {
        let mut document = Self {
            scene: Scene::default(),
            history: History::new(&tree),
            tree: json!({}),
            safe: tree.clone(),
            scene_link: None,
            look_link: None,
        };
        document.replace(tree);
        document
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn tree(&self) -> &Value {
        &self.tree
    }

    /// The value that the scene itself gives `key`, or null.
    pub fn get(&self, key: &Key) -> &Value {
        key.get(&self.tree)
    }

    /// Gives `key` a value, or with null removes it. Ranges are not checked, since keys may have to change together.
    pub fn set(&mut self, key: &Key, value: impl Into<Value>) {
        let mut tree = self.tree.clone();
        if let [list, ..] = key.steps()
            && ["model", "light"].contains(&list.as_str())
            && tree[list].is_null()
        {
            tree[list] = Value::Array(Vec::new());
        }
        key.set(&mut tree, value.into());
        self.replace(tree);
    }

    /// Sets `key` to what `text` says, as `--set` does, but in place of the old value.
    pub fn set_text(&mut self, key: &Key, text: &str) -> error::Result<()> {
        let mut scene = Scene::default();
        // The list position does not matter to the reading, and an empty scene has only the first.
        let steps = key
            .steps()
            .iter()
            .map(|step| if step.parse::<usize>().is_ok() { "0" } else { step });
        let first = steps.fold(Key::default(), |key, step| key.at(step));
        let spelled: Vec<String> = first.steps().iter().map(|step| format!("\"{step}\"")).collect();
        scene.set(&spelled.join("."), text).map_err(inkcel::Error::from)?;
        self.set(key, first.get(&files::tree_of(&scene)?).clone());
        Ok(())
    }

    /// Takes `tree`, in the form that the scene's types write, unless it is no scene.
    fn replace(&mut self, tree: Value) {
        if let Ok(scene) = serde_json::from_value(tidy(tree))
            && let Ok(tree) = files::tree_of(&scene)
        {
            self.scene = scene;
            self.tree = tree;
        }
    }

    /// Whether closing it would lose something.
    pub fn is_unsaved(&self) -> bool {
        self.tree != self.safe
    }

    /// Ends a step of the history.
    pub fn mark(&mut self) {
        self.history.mark(&self.tree);
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo(&self.tree)
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn undo(&mut self) {
        let tree = self.history.undo(&self.tree);
        self.replace(tree);
    }

    pub fn redo(&mut self) {
        let tree = self.history.redo(&self.tree);
        self.replace(tree);
    }
}
