//! Writes a tree of values into a TOML file's text, touching only what has changed.

use serde_json::Value;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, RawString, Table, TableLike, TomlError};

use crate::key::{entries, items};

/// Tables that lie deeper than `[look.shade]` are written on one line, unless they hold tables themselves.
const HEADER_DEPTH: usize = 2;

/// `value` as TOML on one line.
pub fn inline(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(on) => (*on).into(),
        Value::Number(number) => number
            .as_i64()
            .map_or_else(|| number.as_f64().unwrap_or(0.0).into(), Into::into),
        // Line breaks are escaped, as JSON does, since those of a file depend on its system.
        Value::String(text) if text.contains('\n') => value.to_string().parse().unwrap_or_else(|_| text.into()),
        Value::String(text) => text.into(),
        Value::Array(list) => list.iter().map(inline).collect(),
        Value::Object(_) | Value::Null => entries(value)
            .map(|(name, value)| (name.as_str(), inline(value)))
            .collect::<InlineTable>()
            .into(),
    }
}

/// `text`, which says `old`, changed to say `new`. Every comment survives.
pub fn rewrite(text: &str, old: &Value, new: &Value) -> Result<String, TomlError> {
    // The comments that open a file belong to it, not to whichever table comes first.
    let heading = text
        .split_inclusive('\n')
        .take_while(|line| line.trim().is_empty() || line.trim().starts_with('#'));
    let (heading, body) = text.split_at(heading.map(str::len).sum());
    let mut document: DocumentMut = body.parse()?;
    let mut writer = Writer::default();
    writer.table(document.as_table_mut(), old, new, Some(0));
    let gap = if heading.is_empty() || heading.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    let mut body = document.to_string().trim_start_matches('\n').to_owned();
    if !writer.orphans.is_empty() {
        body = format!("{}\n\n{}\n", body.trim_end(), writer.orphans.join("\n"));
    }
    let written = format!("{heading}{gap}{body}");
    Ok(if text.contains("\r\n") {
        written.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        written
    })
}

fn holds_tables(value: &Value) -> bool {
    items(value).first().is_some_and(Value::is_object)
}

#[derive(Default)]
struct Writer {
    /// The comments of what was removed.
    orphans: Vec<String>,
}

impl Writer {
    /// `depth` is how deep `table` lies, or nothing within a table that is written on one line.
    fn table(&mut self, table: &mut dyn TableLike, old: &Value, new: &Value, depth: Option<usize>) {
        for (name, _) in entries(old).filter(|(name, _)| new[name].is_null()) {
            self.remove(table, name);
        }
        for (name, value) in entries(new).filter(|(name, value)| old[name] != **value) {
            let depth = depth.map(|depth| depth + 1);
            match table.get_mut(name) {
                Some(item) => self.change(item, &old[name], value, depth),
                None => drop(table.insert(name, self.fresh(value, depth))),
            }
        }
    }

    fn change(&mut self, item: &mut Item, old: &Value, new: &Value, depth: Option<usize>) {
        match item {
            Item::Table(table) if new.is_object() => {
                self.table(table, old, new, depth);
                if table.is_empty() {
                    // A table with no keys still turns its stage on.
                    table.set_implicit(false);
                    table.set_dotted(false);
                }
            }
            Item::Value(toml_edit::Value::InlineTable(table)) if new.is_object() => {
                let count = table.len();
                self.table(table, old, new, None);
                table.set_dotted(table.is_dotted() && !table.is_empty());
                if table.len() != count && !table.to_string().contains('\n') {
                    table.fmt();
                }
            }
            Item::ArrayOfTables(tables) if holds_tables(new) => self.tables(tables, items(old), items(new)),
            _ => {
                let mut value = inline(new);
                if let Item::Value(own) = item {
                    *value.decor_mut() = std::mem::take(own.decor_mut());
                }
                self.rescue(item);
                *item = value.into();
            }
        }
    }

    fn tables(&mut self, tables: &mut ArrayOfTables, old: &[Value], new: &[Value]) {
        let mut old: Vec<&Value> = old.iter().collect();
        while old.len() > new.len() {
            let gone = old
                .iter()
                .zip(new)
                .position(|(old, new)| *old != new)
                .unwrap_or(new.len());
            tables.get(gone).into_iter().for_each(|table| self.rescue_table(table));
            tables.remove(gone);
            old.remove(gone);
        }
        (old.len()..new.len()).for_each(|_| tables.push(Table::new()));
        for (index, (table, new)) in tables.iter_mut().zip(new).enumerate() {
            self.table(table, old.get(index).unwrap_or(&&Value::Null), new, Some(1));
        }
    }

    fn fresh(&mut self, value: &Value, depth: Option<usize>) -> Item {
        let nested = entries(value).any(|(_, inner)| inner.is_object());
        let mut item = match depth {
            Some(depth) if value.is_object() && (depth <= HEADER_DEPTH || nested) => {
                let mut table = Table::new();
                table.set_implicit(true);
                Item::Table(table)
            }
            Some(_) if holds_tables(value) => Item::ArrayOfTables(ArrayOfTables::new()),
            _ => return inline(value).into(),
        };
        self.change(&mut item, &Value::Null, value, depth);
        item
    }

    fn remove(&mut self, table: &mut dyn TableLike, name: &str) {
        self.keep(table.key(name).and_then(|key| key.leaf_decor().prefix()));
        table.remove(name).iter().for_each(|item| self.rescue(item));
    }

    /// Keeps the comments in and around `item`.
    fn rescue(&mut self, item: &Item) {
        match item {
            Item::Table(table) => self.rescue_table(table),
            Item::ArrayOfTables(tables) => tables.iter().for_each(|table| self.rescue_table(table)),
            Item::Value(value) => self.rescue_value(value),
            Item::None => {}
        }
    }

    fn rescue_table(&mut self, table: &Table) {
        self.keep(table.decor().prefix());
        self.keep(table.decor().suffix());
        self.rescue_keys(table);
    }

    fn rescue_keys(&mut self, table: &dyn TableLike) {
        for (name, item) in table.iter() {
            self.keep(table.key(name).and_then(|key| key.leaf_decor().prefix()));
            self.rescue(item);
        }
    }

    fn rescue_value(&mut self, value: &toml_edit::Value) {
        self.keep(value.decor().prefix());
        if let Some(list) = value.as_array() {
            list.iter().for_each(|item| self.rescue_value(item));
            self.keep(Some(list.trailing()));
        } else if let Some(table) = value.as_inline_table() {
            self.rescue_keys(table);
            self.keep(Some(table.trailing()));
        }
        self.keep(value.decor().suffix());
    }

    fn keep(&mut self, space: Option<&RawString>) {
        let lines = space
            .and_then(RawString::as_str)
            .unwrap_or_default()
            .lines()
            .map(str::trim);
        self.orphans
            .extend(lines.filter(|line| line.starts_with('#')).map(str::to_owned));
    }
}
