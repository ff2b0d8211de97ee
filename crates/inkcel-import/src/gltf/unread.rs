//! What a file has that is not drawn.

use serde_json::Value;

use super::{
    buffer,
    schema::{Document, Loose},
};
use crate::context::Context;

/// The extensions of materials that are read, or that only shape what is not.
const MATERIAL_EXTENSIONS: [&str; 8] = [
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "VRMC_materials_hdr_emissiveMultiplier",
    "VRMC_materials_mtoon",
];

/// The textures of MToon 0.x that 1.0 dropped.
const DROPPED_MAPS: [(&str, &str); 2] = [
    ("_ReceiveShadowTexture", "MToon's receive-shadow textures"),
    ("_ShadingGradeTexture", "MToon's shading-grade textures"),
];

pub fn mention_files(document: &Document, context: &mut Context) {
    let images = document.images.iter().map(|image| &image.uri);
    let uris = images
        .chain(document.buffers.iter().map(|buffer| &buffer.uri))
        .flatten();
    for uri in uris.filter(|uri| !uri.starts_with("data:")) {
        let path = buffer::path(uri, context);
        context.mention(&*path, None);
    }
}

pub fn name_features(document: &Document, context: &mut Context) {
    let filled_scenes = document.scenes.iter().filter(|scene| !scene.nodes.is_empty());
    context.pass_over("the scenes other than the default one", filled_scenes.count() > 1);
    context.pass_over(
        "material variants",
        document.extensions.get("KHR_materials_variants").is_some(),
    );
    for material in &document.materials {
        context.pass_over("occlusion maps", material["occlusionTexture"].is_object());
        let extensions = material["extensions"].as_object().into_iter().flatten();
        for (name, _) in extensions.filter(|(name, _)| name.starts_with("KHR_") || name.starts_with("EXT_")) {
            context.pass_over(name, !MATERIAL_EXTENSIONS.contains(&name.as_str()));
        }
    }
    for target in document
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.primitives)
        .flat_map(|primitive| &primitive.targets)
    {
        context.pass_over("morphs of colours", target.contains_key("COLOR_0"));
        context.pass_over(
            "morphs of a second set of coordinates",
            target.contains_key("TEXCOORD_1"),
        );
    }
    name_vrm_features(&document.extensions, context);
}

fn name_vrm_features(extensions: &Value, context: &mut Context) {
    for material in extensions["VRM"]["materialProperties"].list() {
        for (property, feature) in DROPPED_MAPS {
            context.pass_over(feature, material["textureProperties"][property].index().is_some());
        }
        let floats = &material["floatProperties"];
        context.pass_over(
            "MToon's light colour attenuation",
            floats["_LightColorAttenuation"].number(0.0) > 0.0,
        );
    }
    for collider in extensions["VRMC_springBone"]["colliders"].list() {
        let is_extended = collider["extensions"]
            .get("VRMC_springBone_extended_collider")
            .is_some();
        context.pass_over("extended spring colliders", is_extended);
    }
    for (_, range) in extensions["VRM"]["firstPerson"].as_object().into_iter().flatten() {
        const STRAIGHT: [f64; 8] = [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0];
        let is_curved = range["curve"].list().len() > STRAIGHT.len() || range["curve"].numbers(STRAIGHT) != STRAIGHT;
        context.pass_over("the curves of look-at ranges", is_curved);
    }
}
