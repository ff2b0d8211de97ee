//! The built-in looks, and how a scene's changes are laid over them.

use std::sync::OnceLock;

use crate::{Fault, Look, Setting, model::Material, names};

/// A built-in look.
pub struct Preset {
    /// Its name.
    pub name: &'static str,
    /// Its look file, whose first line is a comment that describes it.
    pub text: &'static str,
    look: OnceLock<Look>,
}

macro_rules! presets {
    ($($name:literal)*) => {
        [$(Preset { name: $name, text: include_str!(concat!("../presets/", $name, ".toml")), look: OnceLock::new() }),*]
    };
}

/// Every built-in look.
pub static ALL: [Preset; 18] = presets! {
    "anime" "comic" "manga" "sketch" "lineart" "flat" "pixel" "authored" "none"
    "classic-ramp" "classic-book" "classic-basic" "classic-basic-outline" "classic-lit" "classic-lit-outline"
    "classic-steps" "classic-two-tone" "classic-ambient"
};

impl Preset {
    /// What it looks like, in a line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    /// Its stages.
    pub fn look(&self) -> &Look {
        self.look.get_or_init(|| {
            let file: crate::Scene = toml::from_str(self.text).expect("a test reads every preset");
            file.look.unwrap_or_default()
        })
    }
}

/// The built-in look `name`, or a message that lists them.
pub fn find(name: &str) -> Result<&'static Preset, Fault> {
    let found = ALL.iter().find(|preset| preset.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| names::unknown("look", name, ALL.iter().map(|preset| preset.name)).into())
}

/// All that is said of the look of `material`, or with none of the picture as a whole. Defaults are still open.
///
/// `layers` are the scene's look, then the model's. Each is followed by those of its `materials` that match. A layer
/// that names a preset starts afresh from it.
pub fn layered(layers: &[&Look], material: Option<&Material>) -> Look {
    let mut changes = Vec::new();
    for layer in layers {
        changes.push(*layer);
        let by_name = layer.materials.iter().flatten();
        let matching = by_name.filter(|(pattern, _)| material.is_some_and(|m| names::matches(pattern, &m.name)));
        changes.extend(matching.map(|(_, look)| look));
    }
    let changes = &changes[changes.iter().rposition(|look| look.preset.is_some()).unwrap_or(0)..];
    let named = changes.first().and_then(|look| find(look.preset.as_deref()?).ok());
    let mut look = match (named, material.and_then(|material| material.authored.as_ref())) {
        (None | Some(Preset { name: "authored", .. }), Some(authored)) => authored.clone(),
        (named, _) => named.unwrap_or(&ALL[0]).look().clone(),
    };
    changes.iter().for_each(|change| look.overlay(change));
    Look {
        materials: None,
        ..look
    }
}
