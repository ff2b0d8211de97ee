//! The text of a look for one style, without the stages that the style does not use.
//!
//! It works on the source, and not on naga's module, so that names and comments stay for whoever edits the result. The
//! style's whole numbers choose between branches, which are folded. Its other numbers stay as fields of `Style`.

mod fold;
mod prune;
mod syntax;

use std::collections::HashMap;

use fold::Known;
use syntax::{Item, ItemKind};

use crate::{LOOK, layout::Style};

/// What a host calls.
const ENTRIES: [&str; 2] = ["surface_color", "shading_normals"];
const HULL_ENTRIES: [&str; 3] = ["hull_share", "hull_offset", "hull_color"];
const FLOW_ENTRY: &str = "flowed";
/// The types that the hooks take and give.
const HOOK_TYPES: [&str; 4] = ["Coords", "Light", "LightBalance", "Surface"];

/// A look for one style.
#[derive(Clone, Debug)]
pub struct Specialised {
    /// WGSL, which is whole once a host adds its hooks.
    pub text: String,
    /// The numbers that are left in its `Style`. Each texture there has only `levels`, which is 0 for no picture.
    pub parameters: Vec<Parameter>,
}

/// One number of a style.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// How WGSL reaches it from the style, as `rim.color.x`.
    pub path: &'static str,
    /// Its value, as WGSL.
    pub value: String,
}

fn word_at(style: &Style, offset: usize) -> u32 {
    bytemuck::pod_read_unaligned(&bytemuck::bytes_of(style)[offset..offset + 4])
}

/// The whole numbers of `style` by their paths, and the look's constants by their names.
fn known(style: &Style, items: &[Item]) -> Known {
    let whole = Style::SCALARS.iter().filter(|(.., kind)| *kind == "u32");
    let mut numbers: HashMap<_, _> = whole
        .map(|&(path, at, _)| (format!("style.{path}"), word_at(style, at)))
        .collect();
    for item in items.iter().filter(|item| item.kind == ItemKind::Constant) {
        let number = item
            .text()
            .rsplit_once(": u32 = ")
            .and_then(|(_, value)| fold::literal(value.trim_end_matches(';')));
        numbers.extend(number.map(|number| (item.name.clone(), number)));
    }
    Known {
        features: style.features,
        numbers,
    }
}

fn parameters(style: &Style) -> impl Iterator<Item = Parameter> {
    Style::SCALARS.iter().map(|&(path, offset, kind)| {
        let word = word_at(style, offset);
        let value = match kind {
            "f32" => format!("{:?}", f32::from_bits(word)),
            "i32" => word.cast_signed().to_string(),
            _ => word.to_string(),
        };
        Parameter { path, value }
    })
}

impl Specialised {
    /// The look with every stage, and every number of `style`.
    pub fn whole(style: &Style) -> Self {
        Self {
            text: LOOK.into(),
            parameters: parameters(style).collect(),
        }
    }
}

/// The look as `style` uses it.
pub fn specialise(style: &Style) -> Specialised {
    let mut items = syntax::parse(LOOK);
    let known = known(style, &items);
    for item in items.iter_mut().filter(|item| item.kind == ItemKind::Function) {
        fold::function(item, &known);
    }
    let mut entries = [&ENTRIES[..], &HOOK_TYPES].concat();
    if style.features & crate::layout::FEATURE_HULL != 0 {
        entries.extend(HULL_ENTRIES);
    }
    if style.features & crate::layout::FEATURE_FLOW != 0 {
        entries.push(FLOW_ENTRY);
    }
    let items = prune::reachable(items, &entries);
    Specialised {
        parameters: parameters(style)
            .filter(|parameter| prune::has_field(&items, parameter.path))
            .collect(),
        text: Vec::from_iter(items.iter().map(Item::text)).join("\n\n") + "\n",
    }
}
