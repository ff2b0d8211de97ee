//! Knows a person's skeleton by the names of its bones, in formats that do not say which is which.

use inkcel_scene::{Model, model::Humanoid};

/// Names in lower case, with no side, prefix or punctuation. They cover Mixamo, Unity, Unreal, Rigify, Biped and MMD.
/// A rig that has several of a bone's names means the first.
const MIDDLE: [(&str, &[&str]); 6] = [
    ("hips", &["hips", "hip", "pelvis", "腰", "グルーブ", "センター"]),
    ("spine", &["spine", "spine01", "上半身"]),
    ("chest", &["chest", "spine1", "spine02", "上半身2"]),
    ("upperChest", &["upperchest", "spine2", "spine03"]),
    ("neck", &["neck", "neck01", "首"]),
    ("head", &["head", "頭"]),
];

/// Rigify numbers the bones from the hips to the head, as parts of one spine.
const RIGIFY_SPINE: [(&str, &str); 6] = [
    ("spine", "hips"),
    ("spine001", "spine"),
    ("spine002", "chest"),
    ("spine003", "upperChest"),
    ("spine004", "neck"),
    ("spine006", "head"),
];

const PAIRED: [(&str, &[&str]); 8] = [
    ("Shoulder", &["shoulder", "clavicle", "肩"]),
    ("UpperArm", &["upperarm", "arm", "腕"]),
    ("LowerArm", &["lowerarm", "forearm", "ひじ"]),
    ("Hand", &["wrist", "hand", "手首"]),
    ("UpperLeg", &["upperleg", "upleg", "thigh", "足"]),
    ("LowerLeg", &["lowerleg", "shin", "calf", "leg", "ひざ"]),
    ("Foot", &["foot", "足首"]),
    ("Toes", &["toes", "toebase", "toe", "ball"]),
];

const NEEDED: [&str; 8] = [
    "hips",
    "head",
    "leftUpperArm",
    "leftLowerArm",
    "rightUpperArm",
    "rightLowerArm",
    "leftUpperLeg",
    "rightUpperLeg",
];

/// Fills in the humanoid of a model that has none, if it has the bones and they stand as a person's do.
pub fn recognise(model: &mut Model) {
    if !model.humanoid.is_empty() {
        return;
    }
    let bones = model.nodes.iter().enumerate().filter(|(_, node)| node.mesh.is_none());
    // A whole Rigify rig has controls that are named like bones, but only those named DEF- bend the mesh.
    let is_deforming = |name: &str| name.starts_with("DEF-");
    let has_deforming = bones.clone().filter(|(_, node)| is_deforming(&node.name)).count() >= NEEDED.len();
    let bones = bones.filter(|(_, node)| !has_deforming || is_deforming(&node.name));
    let mut found: Vec<_> = bones
        .clone()
        .filter_map(|(index, node)| Some((bone(&node.name)?, index)))
        .collect();
    // Of two entries for a bone, collecting keeps the later.
    found.sort_by(|a, b| b.cmp(a));
    let mut humanoid: Humanoid = found.into_iter().map(|((bone, _), node)| (bone, node)).collect();
    if !humanoid.contains_key("hips") || !humanoid.contains_key("head") {
        for (index, node) in bones {
            let name = words(&node.name).concat();
            humanoid.extend(
                RIGIFY_SPINE
                    .iter()
                    .find(|(own, _)| *own == name)
                    .map(|(_, bone)| (bone.to_string(), index)),
            );
        }
    }
    if NEEDED.iter().all(|&bone| humanoid.contains_key(bone)) && stands(model, &humanoid) {
        model.humanoid = humanoid;
    }
}

/// Whether the head is over the legs and the left arm is towards +X. A quadruped has the same names.
fn stands(model: &Model, humanoid: &Humanoid) -> bool {
    let rest = model.rest_matrices();
    let at = |bone: &str| rest[humanoid[bone]].translation;
    let up = at("head") - at("leftUpperLeg").midpoint(at("rightUpperLeg"));
    let left = at("leftUpperArm") - at("rightUpperArm");
    up.normalize_or_zero().y > 0.85 && left.normalize_or_zero().x > 0.85
}

/// The words of `name` in lower case, without the prefixes of rigs.
fn words(name: &str) -> Vec<String> {
    let name = name.rsplit(':').next().unwrap_or(name).to_lowercase();
    let is_noise = |word: &&str| {
        matches!(
            *word,
            "def" | "j" | "bip" | "bip01" | "bip001" | "c" | "b" | "mixamorig"
        )
    };
    name.split(['_', '.', '-', ' '])
        .filter(|word| !is_noise(word))
        .map(str::to_owned)
        .collect()
}

/// The bone that `name` means, and how far down that bone's list the name is.
fn bone(name: &str) -> Option<(String, usize)> {
    let words = words(name);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let find = |table: &[(&'static str, &[&str])], name: &str| {
        table
            .iter()
            .find_map(|(bone, names)| Some((*bone, names.iter().position(|known| *known == name)?)))
    };
    let whole = words.concat();
    let whole = whole.trim_start_matches("mixamorig");
    let paired = [("left", "l", "左"), ("right", "r", "右")]
        .into_iter()
        .find_map(|(side, letter, sign)| {
            let lettered = words
                .iter()
                .filter(|word| **word != letter)
                .copied()
                .collect::<String>();
            let rest = whole
                .strip_prefix(side)
                .or(whole.strip_suffix(side))
                .or(whole.strip_prefix(sign));
            let (bone, rank) = find(&PAIRED, rest.or(words.contains(&letter).then_some(&lettered))?)?;
            Some((format!("{side}{bone}"), rank))
        });
    paired.or_else(|| find(&MIDDLE, whole).map(|(bone, rank)| (bone.to_owned(), rank)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn common_rigs_are_known() {
        for name in [
            "mixamorig:LeftArm",
            "upperarm_l",
            "DEF-upper_arm.L",
            "J_Bip_L_UpperArm",
            "Bip01 L UpperArm",
            "左腕",
        ] {
            assert_eq!(super::bone(name).unwrap().0, "leftUpperArm", "{name}");
        }
        for name in ["arm", "handIK.l", "左腕捩", "HeadTop_End"] {
            assert_eq!(super::bone(name), None, "{name}");
        }
    }
}
