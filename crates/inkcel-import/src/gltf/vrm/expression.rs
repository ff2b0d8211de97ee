//! Expressions. Those of VRM 0.x take the names that they have in 1.0.

use foldhash::HashMap;
use glam::Vec2;
use inkcel_scene::{
    Color,
    model::{ColorSlot, Expression, MaterialChange, MorphBind, Override},
};
use serde_json::Value;

use super::{Loose, Reader, material::unity_transform, named_expressions};
use crate::{
    error::{Result, item},
    gltf::material::linear_color,
};

const PRESETS_0: [(&str, &str); 17] = [
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("joy", "happy"),
    ("angry", "angry"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("neutral", "neutral"),
    ("blink", "blink"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];

/// Each colour's name in VRM 0.x and in 1.0.
const SLOTS: [(ColorSlot, [&str; 2]); 6] = [
    (ColorSlot::Base, ["_Color", "color"]),
    (ColorSlot::Emission, ["_EmissionColor", "emissionColor"]),
    (ColorSlot::Shade, ["_ShadeColor", "shadeColor"]),
    (ColorSlot::Matcap, ["_MatcapColor", "matcapColor"]),
    (ColorSlot::Rim, ["_RimColor", "rimColor"]),
    (ColorSlot::Outline, ["_OutlineColor", "outlineColor"]),
];

fn slot(name: &str) -> Option<ColorSlot> {
    SLOTS
        .iter()
        .find(|(_, names)| names.contains(&name))
        .map(|&(slot, _)| slot)
}

fn overriding(json: &Value) -> Override {
    match json.text() {
        "block" => Override::Block,
        "blend" => Override::Blend,
        _ => Override::None,
    }
}

impl Reader<'_> {
    pub(super) fn expressions(&mut self, json: &Value) -> Result<()> {
        for (name, json) in named_expressions(json) {
            let mut expression = Expression {
                name: name.clone(),
                binary: json["isBinary"] == true,
                overrides: ["overrideBlink", "overrideLookAt", "overrideMouth"].map(|key| overriding(&json[key])),
                ..Expression::default()
            };
            for bind in json["morphTargetBinds"].list() {
                let (Some(node), Some(morph)) = (self.named_node(&bind["node"])?, bind["index"].index()) else {
                    continue;
                };
                expression.morphs.push(MorphBind {
                    node,
                    morph,
                    weight: bind["weight"].number(1.0) as f32,
                });
            }
            let colors = json["materialColorBinds"].list().iter().filter_map(|bind| {
                Some((
                    bind,
                    MaterialChange::Color(slot(bind["type"].text())?, linear_color(&bind["targetValue"], 0.0)),
                ))
            });
            let moves = json["textureTransformBinds"].list().iter().map(|bind| {
                let [scale, offset] = [bind["scale"].floats([1.0; 2]), bind["offset"].floats([0.0; 2])].map(Vec2::from);
                (bind, MaterialChange::Uv { scale, offset })
            });
            for (bind, change) in colors.chain(moves).filter(|_| !self.context.skeleton_only) {
                let Some(material) = bind["material"].index() else {
                    continue;
                };
                item(&self.document.materials, material, "material")?;
                expression.materials.push((material, change));
            }
            self.model.expressions.push(expression);
        }
        Ok(())
    }

    pub(super) fn expressions_0(&mut self, json: &Value) -> Result<()> {
        let mut showing = HashMap::<usize, Vec<usize>>::default();
        for (json, &node) in self.document.nodes.iter().zip(&self.nodes) {
            json.mesh
                .into_iter()
                .for_each(|mesh| showing.entry(mesh).or_default().push(node));
        }
        let names = self.model.materials.iter().map(|material| material.name.as_str());
        let materials: HashMap<&str, usize> = names.zip(0..).collect();
        for json in json["blendShapeGroups"].list() {
            let preset = PRESETS_0.iter().find(|(old, _)| json["presetName"] == *old);
            let name = preset.map_or(json["name"].text(), |(_, new)| new).to_owned();
            let mut expression = Expression {
                name,
                binary: json["isBinary"] == true,
                ..Expression::default()
            };
            for bind in json["binds"].list() {
                let nodes = bind["mesh"].index().and_then(|mesh| showing.get(&mesh));
                let (Some(nodes), Some(morph)) = (nodes, bind["index"].index()) else {
                    continue;
                };
                let weight = bind["weight"].number(100.0) as f32 / 100.0;
                self.context.budget.spend::<MorphBind>(nodes.len())?;
                expression
                    .morphs
                    .extend(nodes.iter().map(|&node| MorphBind { node, morph, weight }));
            }
            let binds = json["materialValues"].list().iter();
            expression
                .materials
                .extend(binds.filter_map(|bind| Some((*materials.get(bind["materialName"].text())?, change_0(bind)?))));
            self.model.expressions.push(expression);
        }
        Ok(())
    }
}

fn change_0(bind: &Value) -> Option<MaterialChange> {
    let target = &bind["targetValue"];
    if bind["propertyName"].text().starts_with("_MainTex_ST") {
        let [across, up, x, y] = target.floats([1.0, 1.0, 0.0, 0.0]);
        let offset = unity_transform([x, y], [across, up]).translation;
        return Some(MaterialChange::Uv {
            scale: Vec2::new(across, up),
            offset,
        });
    }
    Some(match slot(bind["propertyName"].text())? {
        ColorSlot::Emission => MaterialChange::Color(ColorSlot::Emission, linear_color(target, 0.0)),
        slot => MaterialChange::Color(
            slot,
            Color(target.floats([1.0; 4]).map(|channel| channel.clamp(0.0, 1.0))),
        ),
    })
}
