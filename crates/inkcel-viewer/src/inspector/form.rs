//! Tables of the scene as rows of controls. Nothing here knows one setting from another: the schema tells.

use eframe::egui::{Button, RichText, Ui, vec2};
use inkcel::Color;
use serde_json::{Value, json};

use super::{
    controls::{self, Scale},
    layout::{self, Section},
    ramp,
    words::{documented, title},
};
use crate::{
    app::{Action, Errand},
    document::{Document, paths, text},
    in_force,
    key::{Key, items},
    schema::{Field, Kind},
    theme::{self, Icon},
    viewport::{camera, light},
};

pub struct Form<'a> {
    pub document: &'a mut Document,
    pub actions: &'a mut Vec<Action>,
    pub scale: Scale,
}

/// The word that says which method a table uses.
fn method(table: &Value) -> Option<&str> {
    table["kind"].as_str().or(table["mode"].as_str())
}

/// Whether `field` does anything under the method of `table`.
fn has_effect(field: &Field, table: &Value) -> bool {
    match method(table) {
        Some("none") => table[&field.name] == "none",
        Some(word) => field.only_for.is_empty() || field.only_for.iter().any(|own| own == word),
        None => true,
    }
}

/// Whether `field` is a table that `table` lacks.
pub fn is_off(field: &Field, table: &Value) -> bool {
    matches!(field.kind, Kind::Table(_)) && table[&field.name].is_null()
}

/// A value to begin with, for a key that has none in force.
fn starter(kind: &Kind) -> Value {
    match kind {
        Kind::Number(numbers) if numbers.whole => json!(numbers.low.max(1.0) as u32),
        Kind::Number(numbers) => json!(1f64.clamp(numbers.low, numbers.high)),
        Kind::Color => json!("#a9a0cc"),
        Kind::Length => json!("0.3%"),
        Kind::Vector(part, count) => vec![starter(part); *count].into(),
        Kind::List(item) => json!([starter(item)]),
        Kind::Switch => json!(true),
        Kind::Choice(choices) => choices[0].0.clone(),
        Kind::Table(_) => json!({}),
        Kind::Picture | Kind::Ramp | Kind::Path | Kind::Text => json!(""),
    }
}

impl Form<'_> {
    pub fn set(&mut self, key: &Key, value: Value) {
        // The default lighting is all or nothing, so it is written down before any part of it changes.
        match key.steps()[0].as_str() {
            "light" => light::list_default(self.document),
            "ambient" if !value.is_null() => light::list_ambient(self.document),
            "camera" if !value.is_null() => key.steps()[1..]
                .iter()
                .for_each(|name| camera::make_way(self.document, name)),
            _ => {}
        }
        self.document.set(key, value);
    }

    /// The keys `fields` of the table at `key`, whose values in force are `table`.
    pub fn table<'f>(&mut self, ui: &mut Ui, key: &Key, fields: impl IntoIterator<Item = &'f Field>, table: &Value) {
        let fields: Vec<&Field> = fields.into_iter().filter(|field| has_effect(field, table)).collect();
        for run in fields.chunk_by(|a, b| is_off(a, table) && is_off(b, table)) {
            if is_off(run[0], table) {
                ui.horizontal_wrapped(|ui| {
                    run.iter()
                        .for_each(|field| self.adder(ui, &key.at(&field.name), field, &title(&field.name)));
                });
            } else {
                ui.push_id(&run[0].name, |ui| {
                    self.field(ui, &key.at(&run[0].name), run[0], &table[&run[0].name])
                });
            }
        }
    }

    fn field(&mut self, ui: &mut Ui, key: &Key, field: &Field, value: &Value) {
        match &field.kind {
            Kind::Table(_) => self.section(ui, key, field, &title(&field.name), value),
            Kind::List(item) if matches!(**item, Kind::Table(_)) => self.sections(ui, key, field, items(value)),
            _ => self.row(ui, key, field, value),
        }
    }

    /// A button that makes the table at `key`.
    fn adder(&mut self, ui: &mut Ui, key: &Key, field: &Field, text: &str) {
        if documented(layout::adder(ui, &key.to_string(), text), &field.about, key).clicked() {
            self.set(key, json!({}));
            layout::reveal(ui, &key.to_string());
        }
    }

    fn section(&mut self, ui: &mut Ui, key: &Key, field: &Field, heading: &str, table: &Value) {
        let name = key.to_string();
        let is_own = !self.document.get(key).is_null();
        let summary = method(table).map(title).unwrap_or_default();
        let starts_open = key.steps().len() == 1 || ["shade", "tone1", "light"].contains(&field.name.as_str());
        let mut removed = false;
        let (bar, state) = Section {
            name: &name,
            title: heading,
            summary: &summary,
            starts_open,
        }
        .bar(ui, |ui| {
            let icon = if matches!(field.kind, Kind::List(_)) {
                Icon::Cross
            } else {
                Icon::Revert
            };
            removed = is_own && reset_button(ui, icon, key);
        });
        documented(bar, &field.about, key);
        layout::body(ui, state, |ui| self.table(ui, key, field.kind.fields(), table));
        if removed {
            self.set(key, Value::Null);
        }
    }

    /// A section for each table of a list, and a button that adds one.
    fn sections(&mut self, ui: &mut Ui, key: &Key, field: &Field, tables: &[Value]) {
        for (index, table) in tables.iter().enumerate() {
            let heading = format!("{} {}", title(&field.name), index + 1);
            ui.push_id(index, |ui| self.section(ui, &key.at(index), field, &heading, table));
        }
        self.adder(ui, &key.at(tables.len()), field, &format!("Another {}", field.name));
    }

    pub fn row(&mut self, ui: &mut Ui, key: &Key, field: &Field, value: &Value) {
        let is_own = !self.document.get(key).is_null();
        let mut reset = false;
        let label = RichText::new(title(&field.name)).color(if is_own { theme::ACCENT } else { theme::TEXT });
        let control = |ui: &mut Ui| self.control(ui, key, field, &field.kind, value);
        let (label, mut changed) = layout::row(ui, label, control, |ui| {
            reset = is_own && reset_button(ui, Icon::Revert, key)
        });
        documented(label, &field.about, key);
        if matches!(field.kind, Kind::Ramp) && value.is_array() {
            changed = changed.or(ramp::editor(ui, &key.to_string(), value, self.actions));
        }
        if let Some(value) = changed.or(reset.then_some(Value::Null)) {
            self.set(key, value);
        }
    }

    /// The control for a value of `kind`, which is that of `field` or of an item in it.
    fn control(&mut self, ui: &mut Ui, key: &Key, field: &Field, kind: &Kind, value: &Value) -> Option<Value> {
        let name = &key.to_string();
        let degrees = field.about.to_lowercase().contains("degrees").then_some(45.0);
        let usual = degrees.or(field.default.as_f64().filter(|it| *it > 0.0)).unwrap_or(1.0);
        match kind {
            Kind::Switch => controls::switch(ui, name, value.as_bool()),
            Kind::Choice(choices) => controls::choice(ui, name, choices, value),
            Kind::Ramp if !value.is_array() => ramp::back_to_stops(ui, name).or(self.file(ui, key, value)),
            Kind::Ramp | Kind::Picture | Kind::Path => self.file(ui, key, value),
            Kind::Text | Kind::Table(_) => self.text(ui, key, value),
            _ if value.is_null() => controls::unset(ui, name, "Auto").then(|| starter(kind)),
            Kind::Number(numbers) => controls::number(ui, name, *numbers, usual, value.as_f64()?),
            Kind::Length => controls::length(ui, name, self.scale, serde_json::from_value(value.clone()).ok()?),
            Kind::Color => {
                let color = controls::color(ui, name, value.as_str()?.parse::<Color>().ok()?)?;
                color
                    .map(|color| json!(color))
                    .map_err(|problem| self.actions.push(Action::Complain(problem.to_string())))
                    .ok()
            }
            Kind::Vector(part, _) => match **part {
                Kind::Number(numbers) => controls::vector(ui, name, numbers, usual, items(value)),
                _ => self.list(ui, key, field, part, items(value), false),
            },
            Kind::List(item) => self.list(ui, key, field, item, items(value), true),
        }
    }

    /// One control under another. Where the list `grows`, items can be added and removed.
    fn list(
        &mut self,
        ui: &mut Ui,
        key: &Key,
        field: &Field,
        kind: &Kind,
        list: &[Value],
        grows: bool,
    ) -> Option<Value> {
        let mut changed = list.to_vec();
        ui.vertical(|ui| {
            for (index, item) in list.iter().enumerate() {
                let key = key.at(index);
                ui.horizontal(|ui| {
                    if grows && Icon::Cross.button(ui, &format!("Remove {key}")).clicked() {
                        changed[index] = Value::Null;
                    }
                    if let Some(value) = self.control(ui, &key, field, kind, item) {
                        changed[index] = value;
                    }
                });
            }
            if grows && Icon::Plus.button(ui, &format!("Add to {key}")).clicked() {
                changed.push(list.last().cloned().unwrap_or_else(|| starter(kind)));
            }
        });
        changed.retain(|item| !item.is_null());
        (changed != list).then(|| changed.into())
    }

    /// A button that names a file and asks for another. The answer comes later, so there is never a new value now.
    fn file(&mut self, ui: &mut Ui, key: &Key, value: &Value) -> Option<Value> {
        let path = value.as_str().or(value["path"].as_str());
        let text = match path {
            None => RichText::new("Choose a file…").weak(),
            Some(in_force::EMBEDDED) => RichText::new(in_force::EMBEDDED).weak(),
            Some(path) => RichText::new(paths::name(path.as_ref())),
        };
        let button = Button::new(text).truncate().min_size(vec2(ui.available_width(), 0.0));
        if super::words::explained(
            ui.add(button).accessible_name(key.to_string()),
            path.unwrap_or_default(),
        )
        .clicked()
        {
            // A picture that says how it is sampled keeps that.
            let key = if self.document.get(key).is_object() {
                key.at("path")
            } else {
                key.clone()
            };
            self.actions.push(Action::Ask(Errand::SetPath(key)));
        }
        None
    }

    fn text(&mut self, ui: &mut Ui, key: &Key, value: &Value) -> Option<Value> {
        let shown = match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            _ => text::inline(value).to_string(),
        };
        let typed = controls::text(ui, &key.to_string(), &shown)?;
        if typed.trim().is_empty() {
            return Some(Value::Null);
        }
        self.actions.extend(
            self.document
                .set_text(key, &typed)
                .err()
                .map(|error| Action::Complain(error.to_string())),
        );
        None
    }
}

fn reset_button(ui: &mut Ui, icon: Icon, key: &Key) -> bool {
    let about = if matches!(icon, Icon::Cross) {
        "Remove"
    } else {
        "Take back your change"
    };
    icon.button(ui, &format!("Reset {key}")).on_hover_text(about).clicked()
}
