//! The models of a scene: which parts show, what faces they make, and where they stand.

use eframe::egui::{Checkbox, RichText, ScrollArea, Ui};
use inkcel::{Hit, Model};
use inkcel_scene::names;
use serde_json::{Value, json};

use super::{
    form::Form,
    layout::{self, Section},
};
use crate::{
    app::{Action, Errand},
    document::{Document, paths},
    key::{Key, items},
    render_thread::SceneInfo,
    schema::{self, Field, Kind, Numbers},
    theme::{self, Icon},
};

/// The keys of a model that have better controls than their types would get.
const SPECIAL: [&str; 3] = ["hide", "expressions", "clip"];

/// The name by which `hide` can reach `node`, if it has one.
pub fn part_name(model: &Model, node: usize) -> Option<&str> {
    model.names_of(&model.nodes[node]).find(|name| !name.is_empty())
}

fn hides(pattern: &str, model: &Model, node: usize) -> bool {
    model
        .lineage(node)
        .flat_map(|node| model.names_of(&model.nodes[node]))
        .any(|name| names::matches(pattern, name))
}

fn parts(model: &Model) -> impl Iterator<Item = usize> {
    (0..model.nodes.len()).filter(|&node| model.nodes[node].mesh.is_some())
}

fn patterns(document: &Document, index: usize) -> Vec<String> {
    document
        .scene()
        .model
        .iter()
        .flatten()
        .nth(index)
        .map(|placement| placement.hide())
        .unwrap_or_default()
}

/// Shows or hides `node` of the model at `index`. A glob that hid it gives way to the names of the rest that it hid.
pub fn show_part(document: &mut Document, index: usize, model: &Model, node: usize, shown: bool) {
    let mut hide = patterns(document, index);
    if shown {
        let dropped: Vec<String> = hide.extract_if(.., |pattern| hides(pattern, model, node)).collect();
        let others = parts(model).filter(|&other| dropped.iter().any(|pattern| hides(pattern, model, other)));
        let names = others
            .filter_map(|other| part_name(model, other))
            .filter(|name| !hides(name, model, node));
        hide.extend(names.map(str::to_owned));
    } else {
        hide.extend(part_name(model, node).map(str::to_owned));
    }
    document.set(
        &Key::new("model").at(index).at("hide"),
        if hide.is_empty() { Value::Null } else { json!(hide) },
    );
}

fn part_list(ui: &mut Ui, document: &mut Document, index: usize, model: &Model, picked: Option<usize>) {
    let (nodes, hide): (Vec<usize>, _) = (parts(model).collect(), patterns(document, index));
    let list = ScrollArea::vertical().max_height(480.0).auto_shrink([false, true]);
    list.show_rows(ui, ui.spacing().interact_size.y, nodes.len(), |ui, rows| {
        for &node in &nodes[rows] {
            let name = part_name(model, node);
            let mut shown = !hide.iter().any(|pattern| hides(pattern, model, node));
            let color = match (picked == Some(node), shown) {
                (true, _) => theme::ACCENT,
                (false, true) => theme::TEXT,
                (false, false) => theme::WEAK,
            };
            let label = RichText::new(name.unwrap_or("(no name)")).color(color);
            ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Truncate);
            if ui
                .add_enabled(name.is_some(), Checkbox::new(&mut shown, label))
                .changed()
            {
                show_part(document, index, model, node, shown);
            }
        }
    });
}

/// The names of the expressions of `model`, then those of its morph targets, each once.
fn faces(model: &Model) -> Vec<&str> {
    let expressions = model.expressions.iter().map(|expression| expression.name.as_str());
    let mut seen = std::collections::HashSet::new();
    let all = expressions.chain(model.meshes.iter().flat_map(|mesh| mesh.morph_names()));
    all.filter(|name| !name.is_empty() && seen.insert(name.to_lowercase()))
        .collect()
}

fn face_sliders(ui: &mut Ui, form: &mut Form, key: &Key, names: &[&str]) {
    for name in names {
        let field = Field {
            name: (*name).to_owned(),
            about: "The weight of this expression or morph target.".to_owned(),
            kind: Kind::Number(Numbers {
                whole: false,
                low: 0.0,
                high: 1.0,
            }),
            default: json!(0.0),
            only_for: Vec::new(),
        };
        let weight = form.document.get(&key.at(name)).as_f64().unwrap_or_default();
        ui.push_id(name, |ui| form.row(ui, &key.at(name), &field, &json!(weight)));
    }
}

fn section(ui: &mut Ui, name: &str, title: &str, body: impl FnOnce(&mut Ui)) {
    Section {
        name: &format!("{name} {title}"),
        title,
        summary: "",
        starts_open: true,
    }
    .show(ui, body);
}

fn placement(ui: &mut Ui, form: &mut Form, index: usize, table: &Value, model: Option<&Model>, picked: Option<usize>) {
    let key = Key::new("model").at(index);
    let name = key.to_string();
    if let Some(model) = model {
        section(ui, &name, "Parts", |ui| {
            part_list(ui, form.document, index, model, picked)
        });
        let faces = faces(model);
        if !faces.is_empty() {
            section(ui, &name, "Expressions", |ui| {
                face_sliders(ui, form, &key.at("expressions"), &faces)
            });
        }
    }
    // Without the model, a name that it lacks is mended as text.
    let fields = schema::table("model")
        .iter()
        .filter(|it| model.is_none() || !SPECIAL.contains(&it.name.as_str()));
    section(ui, &name, "Placement", |ui| form.table(ui, &key, fields, table));
}

/// `info` are those of the picture on screen, unless the scene has since failed.
pub fn tab(ui: &mut Ui, form: &mut Form, tables: &Value, info: Option<&SceneInfo>, picked: Option<Hit>) {
    for (index, table) in items(tables).iter().enumerate() {
        let title = table["path"]
            .as_str()
            .map_or_else(|| "Demo".to_owned(), |path| paths::name(path.as_ref()));
        let key = Key::new("model").at(index);
        let heading = Section {
            name: &key.to_string(),
            title: &title,
            summary: "",
            starts_open: true,
        };
        let mut removed = false;
        let (_, state) = heading.bar(ui, |ui| {
            removed = items(tables).len() > 1 && Icon::Cross.button(ui, &format!("Remove {key}")).clicked();
        });
        if removed {
            return form.set(&key, Value::Null);
        }
        let model = info.and_then(|info| info.models.get(index)).map(AsRef::as_ref);
        let picked = picked.filter(|hit| hit.model == index).map(|hit| hit.node);
        layout::body(ui, state, |ui| placement(ui, form, index, table, model, picked));
    }
    if layout::adder(ui, "Add a model", "Another model…").clicked() {
        let count = items(form.document.get(&Key::new("model"))).len();
        form.actions
            .push(Action::Ask(Errand::SetPath(Key::new("model").at(count).at("path"))));
    }
}
