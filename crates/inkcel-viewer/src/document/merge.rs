//! Joins the changes made in the window with those made to the file.

use serde_json::Value;

use crate::key::{entries, items};

/// What `ours` and `theirs` each did to `base`. Where both changed one value, ours stays, since theirs is on disk.
pub fn merge(base: &Value, ours: &Value, theirs: &Value) -> Value {
    match (ours, theirs) {
        _ if ours == base => theirs.clone(),
        _ if theirs == base => ours.clone(),
        (Value::Object(_), Value::Object(_)) => {
            let names = entries(theirs).chain(entries(ours)).map(|(name, _)| name);
            let merged = names.map(|name| (name.clone(), merge(&base[name], &ours[name], &theirs[name])));
            Value::Object(merged.filter(|(_, value)| !value.is_null()).collect())
        }
        (Value::Array(own), Value::Array(other)) if only_grew(base, own) && only_grew(base, other) => {
            let shared = items(base)
                .iter()
                .zip(own)
                .zip(other)
                .map(|((base, own), other)| merge(base, own, other));
            let added = [other, own].into_iter().flat_map(|tables| &tables[items(base).len()..]);
            shared.chain(added.cloned()).collect()
        }
        _ => ours.clone(),
    }
}

/// Whether `tables` can be matched with those of `base` by position. A list of plain values changes as a whole.
fn only_grew(base: &Value, tables: &[Value]) -> bool {
    tables.len() >= items(base).len() && !tables.is_empty() && tables.iter().all(Value::is_object)
}
