//! Addresses within a scene that is held as a tree of values.

use std::fmt;

use serde_json::{Value, json};

/// The way to one value, such as `look.shade.kind`. A position in a list is a number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(Vec<String>);

impl Key {
    /// The key that `dotted` spells. A step that may itself hold a dot is added with [`Self::at`].
    pub fn new(dotted: &str) -> Self {
        Self(dotted.split('.').map(str::to_owned).collect())
    }

    /// The key one step further in.
    pub fn at(&self, step: impl ToString) -> Self {
        Self(self.0.iter().cloned().chain([step.to_string()]).collect())
    }

    pub fn steps(&self) -> &[String] {
        &self.0
    }

    /// Its value in `tree`, or null.
    pub fn get<'a>(&self, tree: &'a Value) -> &'a Value {
        self.0.iter().fold(tree, |value, step| match step.parse::<usize>() {
            Ok(index) if value.is_array() => &value[index],
            _ => &value[step],
        })
    }

    /// Gives it `value` in `tree`, making the tables on the way. Null removes it.
    pub fn set(&self, tree: &mut Value, value: Value) {
        if !value.is_null() || !self.get(tree).is_null() {
            set(tree, &self.0, value);
        }
    }
}

fn set(tree: &mut Value, steps: &[String], value: Value) {
    let Some((step, rest)) = steps.split_first() else {
        return *tree = value;
    };
    let removing = value.is_null() && rest.is_empty();
    match (&mut *tree, step.parse::<usize>()) {
        (Value::Array(items), Ok(index)) if index >= items.len() => {
            items.push(Value::Null);
            items
                .last_mut()
                .into_iter()
                .for_each(|item| set(item, rest, value.clone()));
        }
        (Value::Array(items), Ok(index)) if removing => drop(items.remove(index)),
        (Value::Array(items), Ok(index)) => set(&mut items[index], rest, value),
        (Value::Object(table), _) if removing => drop(table.shift_remove(step)),
        (Value::Object(table), _) => set(table.entry(step).or_insert(Value::Null), rest, value),
        _ => {
            *tree = json!({});
            set(tree, steps, value);
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.join("."))
    }
}

/// The keys and values of `table`, or none if it is no table.
pub fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

/// The items of `list`, or none if it is no list.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
