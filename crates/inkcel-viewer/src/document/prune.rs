//! Drops the keys of a look that repeat what its preset says.

use inkcel::{Look, scene::model::Material};
use serde_json::Value;

use crate::{
    in_force,
    key::{Key, entries},
};

/// The keys of `table`, each after those inside it.
fn keys(table: &Value, key: &Key, found: &mut Vec<Key>) {
    for (name, value) in entries(table) {
        keys(value, &key.at(name), found);
        found.push(key.at(name));
    }
}

/// `look` without the keys that change nothing, for the picture or for any of `materials`. Those that `written`, the
/// look in the file, has too were put there on purpose and stay.
pub fn prune(look: &Value, written: &Value, materials: &[&Material]) -> Value {
    let outcome = |tree: &Value| {
        let look: Look = serde_json::from_value(tree.clone()).unwrap_or_default();
        let wearers = materials.iter().map(|material| Some(*material)).chain([None]);
        wearers
            .map(|material| in_force::look(&[&look], material))
            .collect::<Vec<_>>()
    };
    let wanted = outcome(look);
    let mut kept = look.clone();
    let mut candidates = Vec::new();
    keys(look, &Key::default(), &mut candidates);
    // With no material to try them on, changes for materials cannot be judged.
    candidates.retain(|key| !materials.is_empty() || key.steps()[0] != "materials");
    for key in candidates {
        let value = key.get(&kept);
        if value != key.get(written) && entries(value).next().is_none() {
            let mut without = kept.clone();
            key.set(&mut without, Value::Null);
            if outcome(&without) == wanted {
                kept = without;
            }
        }
    }
    kept
}
