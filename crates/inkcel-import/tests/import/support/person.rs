//! A stick figure with a small triangle at each joint, as plain glTF, VRM 0.x, VRM 1.0 or VRMA.

use glam::{Mat4, Quat, Vec3};
use serde_json::{Map, Value, json};

use super::document::Document;

/// Each bone's name, its parent, and its place in a T that faces +Z.
const BONES: [(&str, usize, [f32; 3]); 15] = [
    ("hips", 0, [0.0, 1.0, 0.0]),
    ("spine", 0, [0.0, 1.2, 0.0]),
    ("neck", 1, [0.0, 1.5, 0.0]),
    ("head", 2, [0.0, 1.6, 0.0]),
    ("leftEye", 3, [0.03, 1.7, 0.1]),
    ("leftUpperArm", 1, [0.2, 1.4, 0.0]),
    ("leftLowerArm", 5, [0.5, 1.4, 0.0]),
    ("leftHand", 6, [0.8, 1.4, 0.0]),
    ("rightUpperArm", 1, [-0.2, 1.4, 0.0]),
    ("rightLowerArm", 8, [-0.5, 1.4, 0.0]),
    ("leftUpperLeg", 0, [0.1, 0.9, 0.0]),
    ("rightUpperLeg", 0, [-0.1, 0.9, 0.0]),
    ("hair", 3, [0.0, 1.7, -0.1]),
    ("hairEnd", 12, [0.0, 1.7, -0.4]),
    ("sleeve", 6, [0.6, 1.4, 0.0]),
];

pub fn bone(name: &str) -> usize {
    BONES.iter().position(|bone| bone.0 == name).unwrap()
}

/// The figure at a size and facing a way, with every bone's own axes turned by `axes`. Its mesh is the last node.
pub fn figure(size: f32, facing: Quat, axes: Quat) -> Document {
    let mut document = Document::new();
    let places = BONES.map(|(.., place)| facing * Vec3::from(place) * size);
    for (index, (name, parent, _)) in BONES.into_iter().enumerate() {
        let (translation, rotation) = if index == 0 {
            (places[0], axes)
        } else {
            (axes.inverse() * (places[index] - places[parent]), Quat::IDENTITY)
        };
        let children: Vec<_> = (1..BONES.len()).filter(|&child| BONES[child].1 == index).collect();
        let translation = translation.to_array();
        let rotation = rotation.to_array();
        let node = json!({ "name": name, "children": children, "translation": translation, "rotation": rotation });
        document.push("nodes", node);
    }
    let corners = places.map(|place| [Vec3::ZERO, Vec3::X, Vec3::Y].map(|corner| place + corner * 0.01 * size));
    let joints: Vec<u8> = (0..BONES.len() as u8)
        .flat_map(|joint| [joint, 0, 0, 0].repeat(3))
        .collect();
    let attributes = json!({
        "POSITION": document.floats("VEC3", bytemuck::cast_slice(&corners)),
        "JOINTS_0": document.accessor("VEC4", 5121, &joints),
        "WEIGHTS_0": document.floats("VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(3 * BONES.len())),
    });
    let targets = [0.01, 0.02]
        .map(|rise| json!({ "POSITION": document.floats("VEC3", &[0.0, rise, 0.0].repeat(3 * BONES.len())) }));
    let binds = places.map(|place| Mat4::from_rotation_translation(axes, place).inverse().to_cols_array());
    let binds = document.floats("MAT4", binds.as_flattened());
    document.push(
        "skins",
        json!({ "joints": (0..BONES.len()).collect::<Vec<_>>(), "inverseBindMatrices": binds }),
    );
    document.push("materials", json!({ "name": "skin" }));
    let primitive = json!({ "attributes": attributes, "targets": targets, "material": 0 });
    document.push(
        "meshes",
        json!({ "primitives": [primitive], "extras": { "targetNames": ["Smile", "Lids"] } }),
    );
    document.push("nodes", json!({ "name": "body", "mesh": 0, "skin": 0 }));
    document
}

pub const BODY: usize = BONES.len();

fn human_bones() -> impl Iterator<Item = (&'static str, usize)> {
    BONES[..bone("hair")].iter().map(|bone| bone.0).zip(0..)
}

fn humanoid() -> Value {
    let bones: Map<_, _> = human_bones()
        .map(|(name, node)| (name.to_owned(), json!({ "node": node })))
        .collect();
    json!({ "humanBones": bones })
}

pub fn vrm1(size: f32, axes: Quat) -> Document {
    let mut document = figure(size, Quat::IDENTITY, axes);
    let texture = json!({ "index": document.texture(&super::red_png()) });
    document.json["materials"][0]["pbrMetallicRoughness"] = json!({ "baseColorTexture": texture });
    document.json["materials"][0]["extensions"]["VRMC_materials_mtoon"] = json!({
        "shadeColorFactor": [0.214_041_14, 0, 0], "shadingShiftFactor": -0.2, "shadingToonyFactor": 0.75,
        "shadingShiftTexture": { "index": 0, "scale": 0.5 }, "matcapTexture": texture, "transparentWithZWrite": true,
        "renderQueueOffsetNumber": 2, "outlineWidthMode": "screenCoordinates", "outlineWidthFactor": 0.005,
        "uvAnimationScrollYSpeedFactor": 0.25, "uvAnimationRotationSpeedFactor": std::f64::consts::PI,
    });
    let morph = |index: usize| json!([{ "node": BODY, "index": index, "weight": 1 }]);
    let blush = json!({
        "materialColorBinds": [{ "material": 0, "type": "color", "targetValue": [1, 0, 0, 1] }],
        "textureTransformBinds": [{ "material": 0, "offset": [0.5, 0] }],
    });
    document.json["extensions"]["VRMC_vrm"] = json!({
        "meta": { "name": "Stick", "authors": ["A", "B"], "licenseUrl": "https://vrm.dev/licenses/1.0/" },
        "humanoid": humanoid(),
        "lookAt": { "type": "bone", "rangeMapHorizontalOuter": { "inputMaxValue": 90, "outputScale": 30 } },
        "expressions": {
            "preset": {
                "happy": { "morphTargetBinds": morph(0), "overrideBlink": "blend" },
                "blink": { "morphTargetBinds": morph(1) },
            },
            "custom": { "blush": blush, "wink": { "morphTargetBinds": morph(1), "isBinary": true } },
        },
    });
    let joints = [
        json!({ "node": bone("hair"), "stiffness": 1, "gravityPower": 1, "dragForce": 0.3 }),
        json!({ "node": bone("hairEnd") }),
    ];
    document.json["extensions"]["VRMC_springBone"] = json!({
        "colliders": [{ "node": bone("hips"), "shape": { "capsule": { "radius": 0.01, "tail": [0, 0.1, 0] } } }],
        "colliderGroups": [{ "colliders": [0] }],
        "springs": [{ "joints": joints, "colliderGroups": [0] }],
    });
    let roll = json!({ "roll": { "source": bone("leftHand"), "rollAxis": "X", "weight": 0.5 } });
    document.json["nodes"][bone("sleeve")]["extensions"]["VRMC_node_constraint"]["constraint"] = roll;
    document
}

pub fn vrm0() -> Document {
    let mut document = figure(1.0, Quat::from_xyzw(0.0, 1.0, 0.0, 0.0), Quat::IDENTITY);
    let texture = document.texture(&super::red_png());
    let bones: Vec<_> = human_bones()
        .map(|(name, node)| json!({ "bone": name, "node": node }))
        .collect();
    let joy = json!({ "name": "Joy", "presetName": "joy", "binds": [{ "mesh": 0, "index": 0, "weight": 50 }] });
    document.json["extensions"]["VRM"] = json!({
        "meta": { "title": "Stick", "licenseName": "CC0" },
        "humanoid": { "humanBones": bones },
        "blendShapeMaster": { "blendShapeGroups": [joy] },
        "secondaryAnimation": {
            "boneGroups": [{ "bones": [bone("hair")], "stiffiness": 1, "center": -1, "colliderGroups": [0] }],
            "colliderGroups": [{ "node": bone("head"), "colliders": [{ "offset": { "z": 0.05 }, "radius": 0.05 }] }],
        },
        "materialProperties": [{
            "shader": "VRM/MToon", "renderQueue": 2990, "keywordMap": { "_ALPHABLEND_ON": true },
            "floatProperties": {
                "_ShadeShift": 0, "_ShadeToony": 0.5, "_OutlineWidthMode": 1, "_OutlineWidth": 0.5, "_CullMode": 0,
            },
            "vectorProperties": { "_Color": [0.5, 0.5, 0.5, 1], "_MainTex": [0, 0, 2, 2] },
            "textureProperties": { "_MainTex": texture },
        }],
    });
    document
}

/// Over two seconds: walks a metre forward, raises the left arm to the vertical, looks 45 degrees left and smiles.
pub fn vrma() -> Document {
    let mut document = figure(1.0, Quat::IDENTITY, Quat::IDENTITY);
    let [happy, gaze] = ["happy", "gaze"].map(|name| document.push("nodes", json!({ "name": name })));
    document.animate(bone("hips"), "translation", "LINEAR", &[0.0, 1.0, 0.0, 0.0, 1.0, 1.0]);
    document.turn(
        bone("leftUpperArm"),
        Quat::IDENTITY,
        Quat::from_rotation_z(90f32.to_radians()),
    );
    document.turn(gaze, Quat::IDENTITY, Quat::from_rotation_y(45f32.to_radians()));
    document.animate(happy, "translation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    document.json["extensions"]["VRMC_vrm_animation"] = json!({
        "humanoid": humanoid(),
        "lookAt": { "node": gaze },
        "expressions": { "preset": { "happy": { "node": happy } } },
    });
    document
}
