//! What makes a glTF file an avatar: the extensions of VRM 1.0.

use std::collections::{HashMap, HashSet};

use glam::DVec3;
use inkcel_scene::{
    ColorSpace, Fault, Model,
    model::{ConstraintKind, Expression, EyeRange, MaterialChange, SpringJoint, Transform},
};
use serde_json::{Value, json};

use super::{
    buffer::{Document, append},
    licence,
    nodes::{self, Placed},
    textures::Textures,
};
use crate::source::Source;

const MIDDLE_BONES: [&str; 3] = ["hips", "spine", "head"];
const SIDE_BONES: [&str; 6] = ["UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand"];
const PRESETS: [&str; 18] = [
    "happy",
    "angry",
    "sad",
    "relaxed",
    "surprised",
    "aa",
    "ih",
    "ou",
    "ee",
    "oh",
    "blink",
    "blinkLeft",
    "blinkRight",
    "lookUp",
    "lookDown",
    "lookLeft",
    "lookRight",
    "neutral",
];

/// Refuses what cannot be an avatar, or may not be changed.
pub fn check(source: &Source) -> Result<(), Fault> {
    let [instance] = source.prepared.instances() else {
        return Err("a VRM file is one avatar, and the scene has several models. Export them to glb".into());
    };
    if let Some(terms) = licence::forbids_changes(&instance.model) {
        return Err(format!(
            "its licence forbids changing the avatar ({terms}), so it gets no new materials. Ask its author"
        )
        .into());
    }
    let sides = ["left", "right"]
        .into_iter()
        .flat_map(|side| SIDE_BONES.map(|bone| format!("{side}{bone}")));
    let needed = MIDDLE_BONES.map(str::to_owned).into_iter().chain(sides);
    let missing = Vec::from_iter(needed.filter(|bone| !instance.model.humanoid.contains_key(bone)));
    match missing.len() {
        0 => Ok(()),
        _ if instance.model.humanoid.is_empty() => {
            Err("a VRM file is a humanoid, and this is not one. Export it to glb".into())
        }
        _ => Err(format!(
            "a VRM file needs bones that it lacks: {}. Export it to glb",
            missing.join(", ")
        )
        .into()),
    }
}

fn expression(own: &Expression, placed: &Placed, materials: &HashMap<usize, usize>) -> Value {
    let [blink, gaze, mouth] = own.overrides.map(|it| ["none", "block", "blend"][it as usize]);
    let mut json =
        json!({ "isBinary": own.binary, "overrideBlink": blink, "overrideLookAt": gaze, "overrideMouth": mouth });
    let is_there = |node: usize, morph: usize| placed.weights.get(&node).is_some_and(|weights| morph < weights.len());
    for bind in own.morphs.iter().filter(|bind| is_there(bind.node, bind.morph)) {
        let bind =
            json!({ "node": placed.node(bind.node), "index": bind.morph, "weight": bind.weight.clamp(0.0, 1.0) });
        append(&mut json["morphTargetBinds"], bind);
    }
    for (material, change) in own
        .materials
        .iter()
        .filter_map(|(number, change)| Some((materials.get(number)?, change)))
    {
        match change {
            MaterialChange::Color(slot, color) => {
                let slot = [
                    "color",
                    "emissionColor",
                    "shadeColor",
                    "matcapColor",
                    "rimColor",
                    "outlineColor",
                ][*slot as usize];
                let value = color.rgba(ColorSpace::Linear).to_array();
                append(
                    &mut json["materialColorBinds"],
                    json!({ "material": material, "type": slot, "targetValue": value }),
                )
            }
            MaterialChange::Uv { scale, offset } => {
                let bind = json!({ "material": material, "scale": scale.to_array(), "offset": offset.to_array() });
                append(&mut json["textureTransformBinds"], bind)
            }
        };
    }
    json
}

fn look_at(model: &Model) -> Option<Value> {
    let eyes = model.eyes?;
    let range = |it: EyeRange| json!({ "inputMaxValue": it.input.clamp(0.0, 180.0), "outputScale": it.output });
    Some(json!({
        "type": if eyes.bones { "bone" } else { "expression" },
        "offsetFromHeadBone": model.profile.as_ref().map_or(DVec3::ZERO, |profile| profile.eye_offset).to_array(),
        "rangeMapHorizontalInner": range(eyes.inner),
        "rangeMapHorizontalOuter": range(eyes.outer),
        "rangeMapVerticalDown": range(eyes.down),
        "rangeMapVerticalUp": range(eyes.up),
    }))
}

fn spring_joint(joint: &SpringJoint, node: usize) -> Value {
    json!({
        "node": node,
        "hitRadius": joint.radius.max(0.0),
        "stiffness": joint.stiffness.max(0.0),
        "dragForce": joint.drag,
        "gravityPower": joint.gravity.length(),
        "gravityDir": joint.gravity.normalize_or(DVec3::NEG_Y).to_array(),
    })
}

/// A spring of VRM 1.0 is a chain of nodes, of which the last only marks where the one before it ends.
fn springs(model: &Model, placed: &Placed, document: &mut Document) -> Value {
    let springs = &model.springs;
    let mut json = json!({ "specVersion": "1.0" });
    for collider in &springs.colliders {
        let [start, end] = collider.ends.map(|end| end.to_array());
        let radius = collider.radius.max(0.0);
        let shape = match start == end {
            true => json!({ "sphere": { "offset": start, "radius": radius } }),
            false => json!({ "capsule": { "offset": start, "tail": end, "radius": radius } }),
        };
        append(
            &mut json["colliders"],
            json!({ "node": placed.node(collider.node), "shape": shape }),
        );
    }
    let mut group =
        |set: &Vec<usize>| (!set.is_empty()).then(|| append(&mut json["colliderGroups"], json!({ "colliders": set })));
    let groups = Vec::from_iter(springs.collider_sets.iter().map(&mut group));
    let mut by_parent = HashMap::<Option<usize>, Vec<&SpringJoint>>::new();
    springs
        .joints
        .iter()
        .for_each(|joint| by_parent.entry(model.nodes[joint.node].parent).or_default().push(joint));
    let next = |joint: &&SpringJoint| {
        let is_at_tail = |it: &SpringJoint| model.nodes[it.node].transform.translation.abs_diff_eq(joint.tail, 1e-6);
        let is_alike = |it: &SpringJoint| (it.center, it.colliders) == (joint.center, joint.colliders);
        by_parent
            .get(&Some(joint.node))?
            .iter()
            .copied()
            .find(|it| is_at_tail(it) && is_alike(it))
    };
    let followers: HashSet<usize> = springs
        .joints
        .iter()
        .filter_map(|joint| Some(next(&joint)?.node))
        .collect();
    for first in springs.joints.iter().filter(|joint| !followers.contains(&joint.node)) {
        let chain = Vec::from_iter(std::iter::successors(Some(first), next));
        let last = chain[chain.len() - 1];
        let tail = Transform {
            translation: last.tail,
            ..Transform::default()
        };
        let end = nodes::hang(
            nodes::node(&format!("{}_end", model.nodes[last.node].name), &tail),
            placed.node(last.node),
            document,
        );
        let joints = chain.iter().map(|joint| spring_joint(joint, placed.node(joint.node)));
        let mut spring = json!({ "joints": Vec::from_iter(joints.chain([json!({ "node": end })])) });
        groups[first.colliders]
            .into_iter()
            .for_each(|group| spring["colliderGroups"] = json!([group]));
        first
            .center
            .into_iter()
            .for_each(|center| spring["center"] = placed.node(center).into());
        append(&mut json["springs"], spring);
    }
    json
}

fn constraints(model: &Model, placed: &Placed, document: &mut Document) {
    for own in &model.constraints {
        let letter = |axis: DVec3| ["X", "Y", "Z"][axis.abs().max_position()];
        let mut json = json!({ "source": placed.node(own.source), "weight": own.weight });
        let kind = match own.kind {
            ConstraintKind::Rotation => "rotation",
            ConstraintKind::Roll(axis) => {
                json["rollAxis"] = letter(axis).into();
                "roll"
            }
            ConstraintKind::Aim(axis) => {
                json["aimAxis"] = format!(
                    "{}{}",
                    if axis.element_sum() < 0.0 {
                        "Negative"
                    } else {
                        "Positive"
                    },
                    letter(axis)
                )
                .into();
                "aim"
            }
        };
        document.uses("VRMC_node_constraint");
        document.json["nodes"][placed.node(own.node)]["extensions"]["VRMC_node_constraint"] =
            json!({ "specVersion": "1.0", "constraint": { kind: json } });
    }
}

pub fn write(
    source: &Source,
    placed: &Placed,
    textures: &mut Textures,
    document: &mut Document,
    warnings: &mut Vec<String>,
) -> Result<(), Fault> {
    let model = &source.prepared.instances()[0].model;
    let (mut meta, remark) = licence::meta(model, &source.name);
    warnings.extend(remark.map(str::to_owned));
    if let Some(thumbnail) = model.profile.as_ref().and_then(|profile| profile.thumbnail.as_ref()) {
        meta["thumbnailImage"] = textures.image(thumbnail, document)?.into();
    }
    let bones = model
        .humanoid
        .iter()
        .map(|(bone, &node)| (bone.clone(), json!({ "node": placed.node(node) })));
    let mut vrm = json!({ "specVersion": "1.0", "meta": meta, "humanoid": { "humanBones": Value::from_iter(bones) } });
    for (node, seen_by) in model.profile.iter().flat_map(|profile| &profile.first_person) {
        append(
            &mut vrm["firstPerson"]["meshAnnotations"],
            json!({ "node": placed.node(*node), "type": seen_by }),
        );
    }
    look_at(model).into_iter().for_each(|json| vrm["lookAt"] = json);
    let materials = source
        .materials
        .iter()
        .enumerate()
        .map(|(index, material)| (material.number, index))
        .collect();
    for own in &model.expressions {
        let group = if PRESETS.contains(&own.name.as_str()) {
            "preset"
        } else {
            "custom"
        };
        vrm["expressions"][group][&own.name] = expression(own, placed, &materials);
    }
    document.uses("VRMC_vrm");
    document.json["extensions"]["VRMC_vrm"] = vrm;
    if !model.springs.joints.is_empty() {
        document.uses("VRMC_springBone");
        document.json["extensions"]["VRMC_springBone"] = springs(model, placed, document);
    }
    constraints(model, placed, document);
    Ok(())
}
