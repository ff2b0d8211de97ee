//! MToon and the unlit shaders, in both versions of VRM.

use std::f64::consts::TAU;

use glam::{Affine2, Vec2};
use inkcel_scene::{
    Color, Look, Map,
    look::Cull,
    model::{Alpha, Material},
};
use serde_json::Value;

use super::{Loose, Reader};
use crate::{
    error::Result,
    geometry::flip_v,
    gltf::material::linear_color,
    mtoon::{MAPS_0, Properties},
};

/// Unity's name for each number of `VRMC_materials_mtoon`, and the factor that gives its value there.
const FLOATS: [(&str, &str, f64); 12] = [
    ("renderQueueOffsetNumber", "_RenderQueueOffset", 1.0),
    ("shadingShiftFactor", "_ShadingShiftFactor", 1.0),
    ("shadingToonyFactor", "_ShadingToonyFactor", 1.0),
    ("giEqualizationFactor", "_GiEqualization", 1.0),
    ("rimLightingMixFactor", "_RimLightingMix", 1.0),
    ("parametricRimFresnelPowerFactor", "_RimFresnelPower", 1.0),
    ("parametricRimLiftFactor", "_RimLift", 1.0),
    ("outlineWidthFactor", "_OutlineWidth", 1.0),
    ("outlineLightingMixFactor", "_OutlineLightingMix", 1.0),
    ("uvAnimationScrollXSpeedFactor", "_UvAnimScrollXSpeed", 1.0),
    ("uvAnimationScrollYSpeedFactor", "_UvAnimScrollYSpeed", -1.0),
    ("uvAnimationRotationSpeedFactor", "_UvAnimRotationSpeed", 1.0 / TAU),
];

const COLORS: [(&str, &str); 4] = [
    ("shadeColorFactor", "_ShadeColor"),
    ("matcapFactor", "_MatcapColor"),
    ("parametricRimColorFactor", "_RimColor"),
    ("outlineColorFactor", "_OutlineColor"),
];

const MAPS: [(&str, &str); 6] = [
    ("shadeMultiplyTexture", "_ShadeTex"),
    ("shadingShiftTexture", "_ShadingShiftTex"),
    ("matcapTexture", "_MatcapTex"),
    ("rimMultiplyTexture", "_RimTex"),
    ("outlineWidthMultiplyTexture", "_OutlineWidthTex"),
    ("uvAnimationMaskTexture", "_UvAnimMaskTex"),
];

/// The transform of an offset and a tiling from Unity.
pub fn unity_transform(offset: [f32; 2], tiling: [f32; 2]) -> Affine2 {
    flip_v(Affine2::from_scale_angle_translation(
        Vec2::from(tiling),
        0.0,
        Vec2::from(offset),
    ))
}

impl Reader<'_> {
    /// Material `index` with its toon shading, if it has any. `plain` is what glTF alone says of it.
    pub fn toon_material(&mut self, index: usize, plain: Material) -> Result<Material> {
        if let Some(json) = self.document.materials[index]["extensions"].get("VRMC_materials_mtoon") {
            let authored = Some(self.properties(json)?.look());
            return Ok(Material {
                color: plain.color.or(Some(Color::WHITE)),
                unlit: false,
                authored,
                ..plain
            });
        }
        let Some(json) = self.vrm0().map(|vrm| &vrm["materialProperties"][index]) else {
            return Ok(plain);
        };
        match json["shader"].text() {
            "VRM/MToon" => Ok(mtoon_0(self.properties_0(json)?, json, plain)),
            shader if shader.starts_with("VRM/Unlit") => Ok(unlit_0(&self.properties_0(json)?, shader, plain)),
            _ => Ok(plain),
        }
    }

    fn properties(&mut self, json: &Value) -> Result<Properties> {
        let mut properties = Properties::default();
        let outline = ["worldCoordinates", "screenCoordinates"]
            .iter()
            .position(|mode| json["outlineWidthMode"] == *mode);
        let others = [
            ("_OutlineWidthMode", outline.map_or(0.0, |mode| mode as f64 + 1.0)),
            (
                "_ShadingShiftTexScale",
                json["shadingShiftTexture"]["scale"].number(1.0),
            ),
            (
                "_TransparentWithZWrite",
                f64::from(json["transparentWithZWrite"] == true),
            ),
        ];
        let floats = FLOATS.iter().filter(|(key, ..)| json[key].is_number());
        let floats = floats
            .map(|&(key, name, factor)| (name, json[key].number(0.0) * factor))
            .chain(others);
        properties
            .floats
            .extend(floats.map(|(name, value)| (name.to_owned(), value)));
        let colors = COLORS.iter().filter(|(key, _)| json[key].is_array());
        properties
            .colors
            .extend(colors.map(|&(key, name)| (name.to_owned(), linear_color(&json[key], 0.0).0)));
        for (key, name) in MAPS {
            properties.maps.extend(
                self.texture(&json[key])?
                    .map(|texture| (name.to_owned(), Map::Loaded(texture))),
            );
        }
        Ok(properties)
    }

    fn properties_0(&mut self, json: &Value) -> Result<Properties> {
        let entries = |key: &str| {
            json[key]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(name, value)| (name.clone(), value))
        };
        let mut properties = Properties {
            floats: entries("floatProperties")
                .map(|(name, value)| (name, value.number(0.0)))
                .collect(),
            colors: entries("vectorProperties")
                .map(|(name, value)| (name, value.floats([1.0; 4])))
                .collect(),
            ..Properties::default()
        };
        // Every texture but the matcap follows the main one's offset and tiling.
        let [x, y, across, up] = json["vectorProperties"]["_MainTex"].floats([0.0, 0.0, 1.0, 1.0]);
        for name in MAPS_0 {
            let Some(index) = json["textureProperties"][name].index() else {
                continue;
            };
            let transform = if name == "_SphereAdd" {
                Affine2::IDENTITY
            } else {
                unity_transform([x, y], [across, up])
            };
            let texture = self.texture_at(index, 0, transform)?;
            properties
                .maps
                .extend(texture.map(|texture| (name.to_owned(), Map::Loaded(texture))));
        }
        Ok(properties)
    }

    /// VRM 0.x keeps Unity's queue numbers, of which only the order matters.
    pub fn order_queues_0(&mut self) {
        const WITH_DEPTH: usize = 2501;
        const TRANSPARENT: usize = 3000;
        let Some(vrm) = self.vrm0() else { return };
        let listed = self.model.materials.iter_mut().zip(vrm["materialProperties"].list());
        let mut looks: Vec<(usize, &mut Look)> = Vec::new();
        for (material, json) in listed.filter(|(material, _)| material.alpha == Alpha::Blend) {
            looks.extend(material.authored.as_mut().map(|look| {
                let usual = if look.depth_write() { WITH_DEPTH } else { TRANSPARENT };
                (json["renderQueue"].index().unwrap_or(usual), look)
            }));
        }
        let mut queues: Vec<usize> = looks.iter().map(|(queue, _)| *queue).chain([TRANSPARENT]).collect();
        queues.sort_unstable();
        queues.dedup();
        let rank = |queue: usize| queues.partition_point(|&lower| lower < queue) as f64;
        for (queue, look) in looks {
            look.queue = Some((rank(queue) - rank(TRANSPARENT)).clamp(-128.0, 127.0));
        }
    }
}

/// What all shaders of VRM 0.x share.
fn painted_0(properties: &Properties, plain: Material) -> Material {
    let texture = |name: &str| match properties.map(name)? {
        Map::Loaded(texture) => Some(texture),
        Map::File(..) => None,
    };
    let (emission, emission_strength) = properties.emission();
    Material {
        color: Some(properties.color("_Color").unwrap_or(Color::WHITE)),
        texture: texture("_MainTex"),
        emission,
        emission_strength,
        emission_texture: texture("_EmissionMap"),
        normal_texture: texture("_BumpMap"),
        normal_scale: properties.float("_BumpScale", 1.0) as f32,
        ..plain
    }
}

fn mtoon_0(mut properties: Properties, json: &Value, plain: Material) -> Material {
    properties.upgrade();
    // The keywords are what the shader obeys. `_BlendMode` is only what its inspector shows.
    let alpha = match ["_ALPHABLEND_ON", "_ALPHATEST_ON"].map(|keyword| json["keywordMap"][keyword] == true) {
        [true, _] => Alpha::Blend,
        [_, true] => Alpha::Mask(properties.share("_Cutoff", 0.5) as f32),
        _ => Alpha::Opaque,
    };
    let cull = properties.float("_CullMode", 2.0);
    let depth_write = Some(alpha == Alpha::Blend && properties.float("_ZWrite", 0.0) == 1.0);
    let look = Look {
        cull: (cull == 1.0).then_some(Cull::Front),
        depth_write,
        ..properties.look()
    };
    Material {
        alpha,
        double_sided: cull == 0.0,
        unlit: false,
        authored: Some(look),
        ..painted_0(&properties, plain)
    }
}

fn unlit_0(properties: &Properties, shader: &str, plain: Material) -> Material {
    let alpha = match shader {
        "VRM/UnlitCutout" => Alpha::Mask(properties.share("_Cutoff", 0.5) as f32),
        "VRM/UnlitTransparent" | "VRM/UnlitTransparentZWrite" => Alpha::Blend,
        _ => Alpha::Opaque,
    };
    let look = Look {
        depth_write: Some(shader.ends_with("ZWrite")),
        ambient: Some(0.0),
        ..Look::default()
    };
    Material {
        alpha,
        unlit: true,
        authored: Some(look),
        ..painted_0(properties, plain)
    }
}
