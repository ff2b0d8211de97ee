//! Unity Toon Shader and lilToon, as looks.

use inkcel_scene::{
    Color, Length, Look, Map,
    look::{
        AlphaMode, Channel, Matcap, Outline, OutlineKind, Rim, RimKind, Shade, ShadeKind, Shadow, Specular,
        SpecularKind, Tone,
    },
};

use super::lit::{cull, emission, normals};
use crate::mtoon::Properties;

pub const UNITY_TOON_MAPS: [&str; 12] = [
    "_MainTex",
    "_1st_ShadeMap",
    "_2nd_ShadeMap",
    "_Set_1st_ShadePosition",
    "_ShadingGradeMap",
    "_NormalMap",
    "_Emissive_Tex",
    "_Set_HighColorMask",
    "_Set_RimLightMask",
    "_MatCap_Sampler",
    "_Set_MatcapMask",
    "_Outline_Sampler",
];

pub const LIL_TOON_MAPS: [&str; 9] = [
    "_MainTex",
    "_ShadowColorTex",
    "_Shadow2ndColorTex",
    "_Shadow3rdColorTex",
    "_BumpMap",
    "_EmissionMap",
    "_MatCapTex",
    "_MatCapBlendMask",
    "_OutlineWidthMask",
];

/// lilToon has a shader for each way to blend, with and without an outline. Only the name tells which.
pub const LIL_TOON_SHADERS: [(&str, &str); 18] = [
    ("lilToon", "df12117ecd77c31469c224178886498e"),
    ("lilToonOutline", "efa77a80ca0344749b4f19fdd5891cbe"),
    ("lilToonCutout", "85d6126cae43b6847aff4b13f4adb8ec"),
    ("lilToonCutoutOutline", "3b4aa19949601f046a20ca8bdaee929f"),
    ("lilToonTransparent", "165365ab7100a044ca85fc8c33548a62"),
    ("lilToonTransparentOutline", "3c79b10c7e0b2784aaa4c2f8dd17d55e"),
    ("lilToonOnePassTransparent", "b269573b9937b8340b3e9e191a3ba5a8"),
    ("lilToonOnePassTransparentOutline", "7171688840c632447b22ec14e2bdef7e"),
    ("lilToonTwoPassTransparent", "6a77405f7dfdc1447af58854c7f43f39"),
    ("lilToonTwoPassTransparentOutline", "9cf054060007d784394b8b0bb703e441"),
    ("lilToonLite", "381af8ba8e1740a41b9768ccfb0416c2"),
    ("lilToonLiteOutline", "583a88005abb81a4ebbce757b4851a0d"),
    ("lilToonLiteCutout", "b957dce3d03ff5445ac989f8de643c7f"),
    ("lilToonLiteCutoutOutline", "8cf5267d397b04846856f6d3d9561da0"),
    ("lilToonLiteTransparent", "0e3ece1bd59542743bccadb21f68318e"),
    ("lilToonLiteTransparentOutline", "1c12a37046f07ac4486881deaf0187ea"),
    ("lilToonMulti", "9294844b15dca184d914a632279b24e1"),
    ("lilToonMultiOutline", "51b2dee0ab07bd84d8147601ff89e511"),
];

/// A hull of `width` metres, if that is any.
fn outline(width: f64, color: Option<Color>, width_map: Option<Map>) -> Option<Outline> {
    (width > 0.0).then(|| Outline {
        kind: Some(OutlineKind::Even),
        width: Some(Length::World(width)),
        color,
        weld: Some(false),
        width_channel: width_map.is_some().then_some(Channel::Red),
        width_map,
        ..Outline::default()
    })
}

fn fresnel_rim(color: Option<Color>, power: f64, mask: Option<Map>) -> Rim {
    Rim {
        kind: Some(RimKind::Fresnel),
        color,
        power: Some(power.clamp(0.0, 1000.0)),
        mask,
        ..Rim::default()
    }
}

/// Its two ways to place the shade differ in their names: DoubleShadeWithFeather, and ShadingGradeMap.
fn unity_toon_shade(properties: &Properties) -> Shade {
    let (edges, bias_slot, bias) = if properties.is_on("_utsTechnique") || properties.mentions("ShadingGradeMap") {
        let edges = [
            ["_1st_ShadeColor_Step", "_1st_ShadeColor_Feather"],
            ["_2nd_ShadeColor_Step", "_2nd_ShadeColor_Feather"],
        ];
        (edges, "_ShadingGradeMap", [-0.5, 0.0])
    } else {
        let edges = [
            ["_BaseColor_Step", "_BaseShade_Feather"],
            ["_ShadeColor_Step", "_1st2nd_Shades_Feather"],
        ];
        (edges, "_Set_1st_ShadePosition", [-1.0, 0.0])
    };
    // The feather lies below the step.
    let tone = |[step, feather]: [&str; 2], usual: f64, color: &str, texture: Option<Map>| Tone {
        at: Some(properties.share(step, usual) - properties.share(feather, 0.0) / 2.0),
        softness: Some(properties.share(feather, 0.0)),
        color: properties.opaque(color, Color::WHITE),
        texture,
        multiply: Some(false),
        ..Tone::default()
    };
    let first = properties.map(if properties.is_on("_Use_BaseAs1st") {
        "_MainTex"
    } else {
        "_1st_ShadeMap"
    });
    let second = if properties.is_on("_Use_1stAs2nd") {
        first.clone()
    } else {
        properties.map("_2nd_ShadeMap")
    };
    let has_second = properties.share(edges[1][0], 0.0) > 0.0;
    let bias_map = properties.map(bias_slot);
    Shade {
        kind: Some(ShadeKind::Cel),
        tone1: Some(tone(edges[0], 0.5, "_1st_ShadeColor", first)),
        tone2: has_second.then(|| tone(edges[1], 0.0, "_2nd_ShadeColor", second)),
        bias: bias_map.is_some().then_some(bias),
        bias_map,
        ..Shade::default()
    }
}

pub fn unity_toon(properties: &Properties) -> Look {
    let is_clipped = properties.is_on("_ClippingMode") || properties.mentions("Clipping");
    let alpha = match properties.is_on("_TransparentEnabled") || properties.mentions("_Transparent") {
        true => AlphaMode::Blend,
        false if is_clipped => AlphaMode::Mask,
        false => AlphaMode::Opaque,
    };
    let has_outline = ![
        "NoOutline",
        "_DISABLE_OUTLINE",
        "off:Outline",
        "off:SRPDEFAULTUNLIT",
        "off:SRPDefaultUnlit",
    ]
    .iter()
    .any(|word| properties.mentions(word));
    let outline = outline(
        0.001 * properties.float("_Outline_Width", 0.0),
        properties.opaque("_Outline_Color", Color::hex(0x808080)),
        properties.map("_Outline_Sampler"),
    );
    let highlight = properties
        .opaque("_HighColor", Color::BLACK)
        .filter(|color| *color != Color::BLACK);
    Look {
        color: properties.opaque("_BaseColor", Color::WHITE),
        cull: Some(cull(properties.float("_CullMode", 2.0))),
        alpha: Some(alpha),
        cutoff: (alpha == AlphaMode::Mask).then(|| (0.5 - properties.float("_Clipping_Level", 0.0)).clamp(0.0, 1.0)),
        smooth: Some(true),
        ambient: Some(properties.share("_GI_Intensity", 0.0)),
        normals: normals(properties, "_NormalMap").filter(|_| properties.is_on("_Is_NormalMapToBase")),
        shade: Some(unity_toon_shade(properties)),
        shadow: (properties.float("_Set_SystemShadowsToBase", 1.0) != 0.0).then(Shadow::default),
        // It shows where (N.H + 1) / 2 is above 1 less the fifth power of its size.
        specular: highlight.map(|color| Specular {
            kind: Some(SpecularKind::Blinn),
            color: Some(color),
            scale: Some((2.0 * properties.share("_HighColor_Power", 0.0).powi(5)).min(1.0)),
            mask: properties.map("_Set_HighColorMask"),
            ..Specular::default()
        }),
        rim: properties.is_on("_RimLight").then(|| {
            let power = (3.0 - 3.0 * properties.share("_RimLight_Power", 0.1)).exp2();
            fresnel_rim(
                properties.opaque("_RimLightColor", Color::WHITE),
                power,
                properties.map("_Set_RimLightMask"),
            )
        }),
        matcap: properties
            .map("_MatCap_Sampler")
            .filter(|_| properties.is_on("_MatCap"))
            .map(|texture| Matcap {
                texture: Some(texture),
                color: properties.opaque("_MatCapColor", Color::WHITE),
                multiply: Some(properties.float("_Is_BlendAddToMatCap", 1.0) == 0.0),
                mask: properties.map("_Set_MatcapMask"),
                ..Matcap::default()
            }),
        emission: emission(properties, "_Emissive_Color", "_Emissive_Tex"),
        outline: outline.filter(|_| has_outline).map(|outline| Outline {
            lighting: Some(properties.share("_Is_BlendBaseColor", 0.0)),
            ..outline
        }),
        ..Look::preset("none")
    }
}

/// From `from` towards `to`, in linear light.
fn mixed(from: Color, to: Color, share: f64) -> Color {
    let [from, to] = [from, to].map(|color| color.rgba(inkcel_scene::ColorSpace::Linear));
    Color::from_linear(from.lerp(to, share as f32).into()).with_alpha(1.0)
}

/// Each of its shades lies over the one before by its alpha, and `_ShadowStrength` fades them all.
fn lil_toon_shade(properties: &Properties) -> Shade {
    let strength = properties.share("_ShadowStrength", 1.0);
    let mut so_far = Color::WHITE;
    let mut tone = |name: &str, usual: Color, border: f64| {
        let own = properties.color(&format!("{name}Color")).unwrap_or(usual);
        let share = if name == "_Shadow" { 1.0 } else { f64::from(own.alpha()) };
        so_far = mixed(so_far, own, share);
        let texture = properties.map(&format!("{name}ColorTex"));
        (share > 0.0).then(|| Tone {
            at: Some(properties.share(&format!("{name}Border"), border)),
            softness: Some(properties.share(&format!("{name}Blur"), 0.1)),
            color: Some(mixed(Color::WHITE, so_far, strength)),
            multiply: Some(texture.is_none()),
            texture,
            ..Tone::default()
        })
    };
    Shade {
        kind: Some(ShadeKind::Cel),
        tone1: tone("_Shadow", Color([0.82, 0.76, 0.85, 1.0]), 0.5),
        tone2: tone("_Shadow2nd", Color::TRANSPARENT, 0.15),
        tone3: tone("_Shadow3rd", Color::TRANSPARENT, 0.25),
        ..Shade::default()
    }
}

pub fn lil_toon(properties: &Properties) -> Look {
    const ADDED: f64 = 1.0;
    const MULTIPLIED: f64 = 3.0;
    // The shader that has every mode is told by a number. In the others that may be left over.
    let is_named = properties.mentions("lilToon") && !properties.mentions("lilToonMulti");
    let mode = if is_named {
        0.0
    } else {
        properties.float("_TransparentMode", 0.0)
    };
    let alpha = match mode as u32 {
        _ if properties.mentions("Transparent") => AlphaMode::Blend,
        _ if properties.mentions("Cutout") => AlphaMode::Mask,
        0 => AlphaMode::Opaque,
        1 | 5 => AlphaMode::Mask,
        _ => AlphaMode::Blend,
    };
    let is_outline = |word: &String| word.contains("lilToon") && word.ends_with("Outline");
    let has_outline = properties.words.iter().any(is_outline) || !is_named && properties.is_on("_UseOutline");
    let outline = outline(
        0.01 * properties.float("_OutlineWidth", 0.08),
        properties.opaque("_OutlineColor", Color([0.6, 0.56, 0.73, 1.0])),
        properties.map("_OutlineWidthMask"),
    );
    let is_shaded = properties.is_on("_UseShadow");
    let mode = properties.float("_MatCapBlendMode", ADDED);
    let matcap = properties
        .map("_MatCapTex")
        .filter(|_| properties.is_on("_UseMatCap") && mode >= ADDED);
    let tint = properties.color("_MatCapColor").unwrap_or(Color::WHITE);
    let blend = properties.share("_MatCapBlend", 1.0) * f64::from(tint.alpha());
    Look {
        color: properties.color("_Color"),
        cull: Some(cull(properties.float("_Cull", 2.0))),
        alpha: Some(alpha),
        cutoff: (alpha == AlphaMode::Mask).then(|| properties.share("_Cutoff", 0.5)),
        smooth: Some(true),
        ambient_evenness: Some(1.0),
        normals: normals(properties, "_BumpMap").filter(|_| properties.is_on("_UseBumpMap")),
        shade: is_shaded.then(|| lil_toon_shade(properties)),
        shadow: (is_shaded && properties.is_on("_ShadowReceive")).then(Shadow::default),
        rim: properties.is_on("_UseRim").then(|| {
            fresnel_rim(
                properties.color("_RimColor"),
                properties.float("_RimFresnelPower", 3.5),
                None,
            )
        }),
        matcap: matcap.map(|texture| Matcap {
            texture: Some(texture),
            color: Some(if mode == MULTIPLIED {
                tint.with_alpha(1.0)
            } else {
                mixed(Color::BLACK, tint, blend)
            }),
            multiply: Some(mode == MULTIPLIED),
            mask: properties.map("_MatCapBlendMask"),
            ..Matcap::default()
        }),
        emission: emission(properties, "_EmissionColor", "_EmissionMap").filter(|_| properties.is_on("_UseEmission")),
        outline: outline.filter(|_| has_outline).map(|outline| Outline {
            vertex_width: (properties.float("_OutlineVertexR2Width", 0.0) == 1.0).then_some(true),
            ..outline
        }),
        ..Look::preset("none")
    }
}
