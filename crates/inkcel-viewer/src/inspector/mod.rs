//! The panel that edits the scene.

mod controls;
mod form;
mod layout;
mod models;
mod picker;
mod presets;
mod ramp;
mod words;

use controls::Scale;
use eframe::egui::{Button, ComboBox, RichText, ScrollArea, Ui};
use form::Form;
use inkcel::{Hit, scene::model::Material};
use layout::Section;
pub use presets::Presets;
use serde_json::{Value, json};
pub use words::title;

use crate::{
    app::Action,
    document::Document,
    in_force,
    key::Key,
    render_thread::SceneInfo,
    schema::{self, Field, Kind},
    theme,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Tab {
    #[default]
    Look,
    Models,
    Lighting,
    Picture,
}

impl Tab {
    const ALL: [Self; 4] = [Self::Look, Self::Models, Self::Lighting, Self::Picture];

    /// The tab for a table of the scene.
    fn of(table: &str) -> Self {
        match table {
            "look" => Self::Look,
            "model" => Self::Models,
            "image" | "camera" => Self::Picture,
            _ => Self::Lighting,
        }
    }
}

#[derive(Default)]
pub struct Inspector {
    tab: Tab,
    /// The name of the material whose look is edited, if it is not that of all.
    material: Option<String>,
    picked: Option<Hit>,
}

/// What the inspector shows besides the document.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// Those of the picture on screen.
    pub info: Option<&'a SceneInfo>,
    /// Whether the scene has failed since that picture.
    pub is_broken: bool,
    /// The pixels that the viewport has.
    pub space: [u32; 2],
}

fn material_label(name: &str) -> &str {
    if name.is_empty() { "(no name)" } else { name }
}

fn scale(document: &Document, info: Option<&SceneInfo>) -> Scale {
    let height = f64::from(document.scene().image().size()[1].max(1));
    Scale {
        percent: height / 100.0,
        world: height / info.map_or(2.0, |it| 2.0 * it.shot.slope * it.shot.distance),
    }
}

impl Inspector {
    /// The key of the look that is being edited.
    pub fn look_key(&self) -> Key {
        self.material
            .as_ref()
            .map_or_else(|| Key::new("look"), |name| Key::new("look.materials").at(name))
    }

    /// Turns to the surface that was clicked, or with none to the whole scene.
    pub fn select(&mut self, hit: Option<Hit>, info: &SceneInfo) {
        self.picked = hit;
        let material = hit.and_then(|hit| info.models.get(hit.model)?.materials.get(hit.material));
        // A model's only material is better edited as the look itself, which then suits other models too.
        self.material = material
            .filter(|_| info.materials().len() > 1)
            .map(|material| material.name.clone());
        if hit.is_some() && self.tab != Tab::Models {
            self.tab = Tab::Look;
        }
    }

    pub fn deselect(&mut self) {
        self.material = None;
        self.picked = None;
    }

    pub fn hide_picked(&mut self, document: &mut Document, info: &SceneInfo) {
        if let Some((hit, model)) = self.picked.and_then(|hit| Some((hit, info.models.get(hit.model)?)))
            && hit.node < model.nodes.len()
        {
            models::show_part(document, hit.model, model, hit.node, false);
            self.deselect();
        }
    }

    /// The name of the part that was clicked.
    pub fn picked_name<'a>(&self, info: &'a SceneInfo) -> Option<&'a str> {
        let (hit, model) = self.picked.and_then(|hit| Some((hit, info.models.get(hit.model)?)))?;
        model
            .nodes
            .get(hit.node)
            .and_then(|_| models::part_name(model, hit.node))
    }

    /// Every value of the look that is being edited.
    pub fn look_in_force(&self, document: &Document, info: Option<&SceneInfo>) -> Value {
        let materials = info.map(SceneInfo::materials).unwrap_or_default();
        let mut look = document.scene().look.clone();
        let wearer: Option<&&Material> = match &self.material {
            Some(name) => materials.iter().find(|material| material.name == *name),
            None => {
                // Where materials have toon shading of their own, the first speaks for them all.
                look.iter_mut().for_each(|look| look.materials = None);
                materials.iter().find(|material| material.authored.is_some())
            }
        };
        let mut tree = in_force::look(&Vec::from_iter(&look), wearer.copied());
        let named = [self.look_key(), Key::new("look")]
            .iter()
            .find_map(|key| document.get(key)["preset"].as_str());
        let is_authored = wearer.is_some_and(|material| material.authored.is_some());
        tree["preset"] = json!(named.unwrap_or(if is_authored { "authored" } else { "anime" }));
        tree
    }

    pub fn show(&mut self, ui: &mut Ui, document: &mut Document, setting: Setting, actions: &mut Vec<Action>) {
        ui.columns(Tab::ALL.len(), |columns| {
            for (ui, tab) in columns.iter_mut().zip(Tab::ALL) {
                let button = Button::selectable(self.tab == tab, format!("{tab:?}"));
                if ui
                    .add_sized([ui.available_width(), 26.0], button)
                    .accessible_name(format!("{tab:?} tab"))
                    .clicked()
                {
                    self.tab = tab;
                }
            }
        });
        ui.separator();
        let Setting { info, is_broken, space } = setting;
        let scene = in_force::scene(document.scene(), info.map(|info| info.shot));
        let form = &mut Form {
            scale: scale(document, info),
            document,
            actions,
        };
        if self.tab == Tab::Look {
            self.scope(ui, form.document, info);
        }
        ScrollArea::vertical()
            .id_salt(self.tab)
            .auto_shrink(false)
            .show(ui, |ui| match self.tab {
                Tab::Look => self.look(ui, form, info),
                Tab::Models => models::tab(ui, form, &scene["model"], info.filter(|_| !is_broken), self.picked),
                Tab::Lighting | Tab::Picture => {
                    let tables = schema::SCENE.iter().filter(|field| Tab::of(&field.name) == self.tab);
                    form.table(ui, &Key::default(), tables, &scene);
                    if self.tab == Tab::Picture && ui.button("Make the picture fill the window").clicked() {
                        form.set(&Key::new("image.size"), json!(space));
                    }
                }
            });
    }

    /// Chooses whose look is edited.
    fn scope(&mut self, ui: &mut Ui, document: &Document, info: Option<&SceneInfo>) {
        let changed = &document.tree()["look"]["materials"];
        let own = info
            .into_iter()
            .flat_map(SceneInfo::materials)
            .map(|material| material.name.as_str());
        let mut names: Vec<&str> = own
            .chain(crate::key::entries(changed).map(|(name, _)| name.as_str()))
            .collect();
        names.sort_unstable();
        names.dedup();
        let current = match &self.material {
            Some(name) => RichText::new(material_label(name)).color(theme::ACCENT),
            None => RichText::new("All materials"),
        };
        let mut left = false;
        let is_narrowed = self.material.is_some();
        let list = |ui: &mut Ui| {
            let list = ComboBox::from_id_salt("material")
                .width(ui.available_width())
                .truncate()
                .selected_text(current);
            let list = list.show_ui(ui, |ui| {
                ui.selectable_value(&mut self.material, None, "All materials");
                for name in names {
                    let color = if changed[name].is_null() {
                        theme::TEXT
                    } else {
                        theme::ACCENT
                    };
                    let label = RichText::new(material_label(name)).color(color);
                    ui.selectable_value(&mut self.material, Some(name.to_owned()), label);
                }
            });
            list.response
                .accessible_name("Material")
                .on_hover_text("Or click a surface in the picture");
        };
        layout::row(ui, "Applies to".into(), list, |ui| {
            left = is_narrowed && theme::Icon::Cross.button(ui, "Back to all materials").clicked();
        });
        if left {
            self.deselect();
        }
        ui.add_space(2.0);
    }

    fn look(&self, ui: &mut Ui, form: &mut Form, info: Option<&SceneInfo>) {
        let key = self.look_key();
        let look = self.look_in_force(form.document, info);
        let applies = |field: &&Field| {
            let is_for_picture = field.about.ends_with("For the whole picture only.");
            !["preset", "materials"].contains(&field.name.as_str()) && (self.material.is_none() || !is_for_picture)
        };
        let (stages, loose): (Vec<_>, Vec<_>) = schema::table("look")
            .iter()
            .filter(applies)
            .partition(|field| matches!(field.kind, Kind::Table(_)));
        let surface = Section {
            name: "Surface",
            title: "Surface",
            summary: "",
            starts_open: false,
        };
        surface.show(ui, |ui| form.table(ui, &key, loose, &look));
        let (off, on): (Vec<_>, Vec<_>) = stages.into_iter().partition(|field| form::is_off(field, &look));
        form.table(ui, &key, on, &look);
        ui.add_space(4.0);
        form.table(ui, &key, off, &look);
        if self.material.is_some() && !form.document.get(&key).is_null() && ui.button("Reset this material").clicked() {
            form.set(&key, Value::Null);
        }
    }
}
