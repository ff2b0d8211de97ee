//! Unity's own shaders, which are not toon shaders. They give a surface its paint, and leave the shading to the look.

use inkcel_scene::{
    Color, Look, color,
    look::{AlphaMode, Cull, Emission, Normals},
};

use crate::mtoon::Properties;

pub const STANDARD_MAPS: [&str; 3] = ["_MainTex", "_BumpMap", "_EmissionMap"];
pub const URP_MAPS: [&str; 3] = ["_BaseMap", "_BumpMap", "_EmissionMap"];

/// The faces that Unity's number for them leaves out.
pub fn cull(number: f64) -> Cull {
    [Cull::Off, Cull::Front, Cull::Back][(number as usize).min(2)]
}

/// The glow of the HDR colour `color`, times the picture in `slot`.
pub fn emission(properties: &Properties, color: &str, slot: &str) -> Option<Emission> {
    let (color, strength) = properties.light(color);
    // Without its picture, all of a surface would glow where only a part should.
    let is_lost = properties.filled.contains(slot) && properties.map(slot).is_none();
    (color != Color::BLACK && !is_lost).then(|| Emission {
        color: Some(color),
        texture: properties.map(slot),
        strength: Some(strength.into()),
    })
}

pub fn normals(properties: &Properties, slot: &str) -> Option<Normals> {
    properties.map(slot).map(|map| Normals {
        map: Some(map),
        strength: Some(properties.float("_BumpScale", 1.0).clamp(0.0, 4.0)),
        ..Normals::default()
    })
}

/// What is common to the two pipelines.
fn painted(properties: &Properties, color: &str, alpha: AlphaMode) -> Look {
    Look {
        color: properties.color(color),
        alpha: Some(alpha),
        cutoff: (alpha == AlphaMode::Mask).then(|| properties.share("_Cutoff", 0.5)),
        emission: emission(properties, "_EmissionColor", "_EmissionMap").filter(|_| properties.mentions("_EMISSION")),
        normals: normals(properties, "_BumpMap"),
        ..Look::default()
    }
}

pub fn standard(mut properties: Properties) -> Look {
    // This shader does not mark its emission as HDR, so that is stored encoded.
    if let Some(emission) = properties.colors.get_mut("_EmissionColor") {
        *emission = emission.map(|channel| color::decode(channel.max(0.0)));
    }
    let alpha =
        [AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend][(properties.float("_Mode", 0.0) as usize).min(2)];
    painted(&properties, "_Color", alpha)
}

pub fn universal(properties: &Properties) -> Look {
    let alpha = match ["_Surface", "_AlphaClip"].map(|name| properties.is_on(name)) {
        [true, _] => AlphaMode::Blend,
        [_, true] => AlphaMode::Mask,
        _ => AlphaMode::Opaque,
    };
    Look {
        cull: Some(cull(properties.float("_Cull", 2.0))),
        ..painted(properties, "_BaseColor", alpha)
    }
}
