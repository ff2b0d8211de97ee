//! The shaders that inkcel knows, and the look that each makes of its properties.

use inkcel_scene::{
    Color, ColorSpace, Length, Look, Ramp,
    look::{AlphaMode, Cull, Outline, OutlineKind, Shade, ShadeKind, Specular, SpecularKind},
    presets,
};

use super::{lit, toon};
use crate::mtoon::{MAPS_0, MAPS_1, Properties};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shader {
    Basic,
    BasicOutline,
    Lit,
    LitOutline,
    Book,
    Cartoon,
    /// The tutorial for the Universal Render Pipeline, in its three stages.
    Steps,
    Ambient,
    TwoTone,
    MToon0,
    MToon1,
    Standard,
    /// Lit, Simple Lit and Complex Lit of the Universal Render Pipeline.
    Universal,
    UnityToon,
    LilToon,
}

/// Shaders by their name and their GUID.
const KNOWN: [(Shader, &str, &str); 12] = [
    (
        Shader::Universal,
        "Universal Render Pipeline/Lit",
        "933532a4fcc9baf4fa0491de14d08ed7",
    ),
    (
        Shader::Universal,
        "Universal Render Pipeline/Simple Lit",
        "8d2bb70cbf9db8d4da26e15b26e74248",
    ),
    (
        Shader::Universal,
        "Universal Render Pipeline/Complex Lit",
        "ee7e4c9a5f6364b688a332c67fc32cca",
    ),
    (Shader::UnityToon, "Toon", "7417ce4115feeee44b97f33cc3c997c8"),
    (Shader::Basic, "Toon/Basic", "d84268709d11078d11005b9844295342"),
    (
        Shader::BasicOutline,
        "Toon/Basic Outline",
        "9ce107479d11178d11005b9844295342",
    ),
    (Shader::Lit, "Toon/Lit", "48dca5b99d113b8d11006bab44295342"),
    (
        Shader::LitOutline,
        "Toon/Lit Outline",
        "054a31a99d11e49d110086ba44295342",
    ),
    (
        Shader::Book,
        "Unity Shaders Book/Chapter 14/Toon Shading",
        "bc10866917221450f90d19150011bad9",
    ),
    (Shader::MToon0, "VRM/MToon", "1a97144e4ad27a04aafd70f7b915cedb"),
    (Shader::MToon1, "VRM10/MToon10", "e0edbf68d81d1f340ae8b110086b7063"),
    (
        Shader::MToon1,
        "VRM10/Universal Render Pipeline/MToon10",
        "0781c64b7f2a1604ea6aa7e252080372",
    ),
];

/// Copies of shaders by the properties that mark them, the more particular first.
const MARKS: [(Shader, &[&str]); 13] = [
    (Shader::LilToon, &["_UseShadow", "_ShadowBorder"]),
    (Shader::UnityToon, &["_BaseColor_Step", "_1st_ShadeColor"]),
    (Shader::MToon1, &["_ShadingToonyFactor", "_ShadeColor"]),
    (Shader::MToon0, &["_ShadeToony", "_ShadeColor"]),
    (Shader::Cartoon, &["_RampTex", "_RampColor"]),
    (Shader::Book, &["_Ramp", "_SpecularScale"]),
    (Shader::Steps, &["_lightwidth", "_lightStep"]),
    (Shader::Ambient, &["_RampTex", "_TintColor"]),
    (Shader::TwoTone, &["_AmbientColor", "_TintColor"]),
    (Shader::LitOutline, &["_Ramp", "_Outline"]),
    (Shader::Lit, &["_Ramp", "_Color"]),
    (Shader::BasicOutline, &["_ToonShade", "_Outline"]),
    (Shader::Basic, &["_ToonShade"]),
];

impl Shader {
    /// The shader with this name or GUID, and its name.
    pub fn known(key: &str) -> Option<(Self, &'static str)> {
        let lil_toons = toon::LIL_TOON_SHADERS.map(|(name, guid)| (Self::LilToon, name, guid));
        let found = KNOWN
            .into_iter()
            .chain(lil_toons)
            .find(|&(_, name, guid)| key == name || key == guid);
        found.map(|(shader, name, _)| (shader, name))
    }

    /// The shader that a material seems to use, given which properties it has.
    pub fn marked_by(has: impl Fn(&str) -> bool) -> Option<Self> {
        MARKS
            .iter()
            .find(|(_, marks)| marks.iter().all(|mark| has(mark)))
            .map(|&(shader, _)| shader)
    }

    /// The textures that it reads. Others linger in a material from earlier shaders.
    pub fn maps(self) -> &'static [&'static str] {
        match self {
            Self::Basic | Self::BasicOutline => &["_MainTex", "_ToonShade"],
            Self::Lit | Self::LitOutline | Self::Book => &["_MainTex", "_Ramp"],
            Self::Cartoon => &["_MainTex", "_RampTex"],
            Self::Steps | Self::Ambient | Self::TwoTone => &["_RampTex"],
            Self::MToon0 => &MAPS_0,
            Self::MToon1 => &MAPS_1,
            Self::Standard => &lit::STANDARD_MAPS,
            Self::Universal => &lit::URP_MAPS,
            Self::UnityToon => &toon::UNITY_TOON_MAPS,
            Self::LilToon => &toon::LIL_TOON_MAPS,
        }
    }

    /// The texture of its colour, if it has one.
    pub fn main_map(self) -> Option<&'static str> {
        self.maps()
            .iter()
            .copied()
            .find(|name| ["_MainTex", "_BaseMap"].contains(name))
    }

    /// How metallic a surface is, and how rough.
    pub fn metal_and_roughness(self, properties: &Properties) -> [f32; 2] {
        let smoothness = match self {
            Self::Standard => "_Glossiness",
            Self::Universal => "_Smoothness",
            _ => return [0.0, 1.0],
        };
        [
            properties.share("_Metallic", 0.0),
            1.0 - properties.share(smoothness, 0.5),
        ]
        .map(|share| share as f32)
    }

    /// The shader's own picture. A value that the material lacks is the shader's default, and none is a preset's.
    pub fn look(self, mut properties: Properties) -> Look {
        if self == Self::MToon0 {
            properties.upgrade();
        }
        let texture = self.main_map().and_then(|slot| properties.map(slot));
        if self == Self::Standard {
            return Look {
                texture,
                ..lit::standard(properties)
            };
        }
        let properties = &properties;
        let clip_outline = || outline(properties, OutlineKind::Clip, ("_Outline", 0.005), "_OutlineColor");
        let look = match self {
            Self::Basic => basic(properties),
            Self::BasicOutline => Look {
                outline: clip_outline(),
                ..basic(properties)
            },
            Self::Lit => lit(properties),
            Self::LitOutline => Look {
                outline: clip_outline(),
                ..lit(properties)
            },
            Self::Book => book(properties),
            Self::Cartoon => cartoon(properties),
            Self::Steps if !properties.filled.contains("_RampTex") => steps(properties),
            Self::Steps | Self::Ambient => shaded(ColorSpace::Linear, ramp(properties, "_RampTex", "classic-ambient")),
            Self::TwoTone => two_tone(properties),
            Self::MToon0 => mtoon(properties, properties.float("_CullMode", 2.0)),
            Self::MToon1 => mtoon(properties, 2.0 - 2.0 * properties.share("_DoubleSided", 0.0)),
            Self::Standard | Self::Universal => lit::universal(properties),
            Self::UnityToon => toon::unity_toon(properties),
            Self::LilToon => toon::lil_toon(properties),
        };
        Look { texture, ..look }
    }
}

const GREY: Color = Color([0.5, 0.5, 0.5, 1.0]);

fn shaded(space: ColorSpace, shade: Shade) -> Look {
    Look {
        color_space: Some(space),
        shade: Some(shade),
        ..Look::preset("none")
    }
}

/// The ramp in `slot`. An empty slot is white, and the ramp of the preset `stand_in` replaces a lost picture.
fn ramp(properties: &Properties, slot: &str, stand_in: &str) -> Shade {
    let ramp = match properties.map(slot) {
        Some(map) => Some(Ramp::Picture(map)),
        None if properties.filled.contains(slot) => presets::find(stand_in)
            .ok()
            .and_then(|preset| preset.look().shade.as_ref()?.ramp.clone()),
        None => Some(Ramp::Stops(vec![(0.0, Color::WHITE)])),
    };
    Shade {
        kind: Some(ShadeKind::Ramp),
        ramp,
        ..Shade::default()
    }
}

fn outline(properties: &Properties, kind: OutlineKind, width: (&str, f64), color: &str) -> Option<Outline> {
    Some(Outline {
        kind: Some(kind),
        width: Some(Length::Bare(properties.float(width.0, width.1).clamp(0.0, 1e6))),
        color: properties.opaque(color, Color::BLACK),
        weld: Some(false),
        ..Outline::default()
    })
}

fn basic(properties: &Properties) -> Look {
    let shade = Shade {
        kind: Some(ShadeKind::Cube),
        cube: properties.map("_ToonShade"),
        ..Shade::default()
    };
    Look {
        color: properties.opaque("_Color", GREY),
        cull: Some(Cull::Off),
        ambient: Some(0.0),
        ..shaded(ColorSpace::Gamma, shade)
    }
}

fn lit(properties: &Properties) -> Look {
    // This shader's empty slot is grey, which the doubling makes white.
    let gain = if properties.filled.contains("_Ramp") { 2.0 } else { 1.0 };
    let shade = Shade {
        gain: Some(gain),
        ..ramp(properties, "_Ramp", "classic-lit")
    };
    Look {
        color: properties.opaque("_Color", GREY),
        ..shaded(ColorSpace::Gamma, shade)
    }
}

fn book(properties: &Properties) -> Look {
    let outline = outline(properties, OutlineKind::View, ("_Outline", 0.1), "_OutlineColor");
    Look {
        color: properties.opaque("_Color", Color::WHITE),
        specular: Some(Specular {
            kind: Some(SpecularKind::Blinn),
            color: properties.opaque("_Specular", Color::WHITE),
            scale: Some(properties.share("_SpecularScale", 0.01)),
            ..Specular::default()
        }),
        outline: outline.map(|outline| Outline {
            normal_z: Some(-0.5),
            ..outline
        }),
        ..shaded(ColorSpace::Gamma, ramp(properties, "_Ramp", "classic-book"))
    }
}

fn cartoon(properties: &Properties) -> Look {
    let tint = properties.opaque("_RampColor", Color([0.6, 0.6, 0.6, 1.0]));
    Look {
        ambient: Some(0.0),
        specular: Some(Specular {
            kind: Some(SpecularKind::Phong),
            color: Some(Color::WHITE),
            power: Some(8.0),
            threshold: Some(properties.float("_SpecularThreshold", 0.5).clamp(0.0, 10.0)),
            ..Specular::default()
        }),
        outline: outline(properties, OutlineKind::Object, ("_OutLine", 1.0), "_OutLineColor"),
        ..shaded(
            ColorSpace::Gamma,
            Shade {
                tint,
                ..ramp(properties, "_RampTex", "classic-ramp")
            },
        )
    }
}

fn steps(properties: &Properties) -> Look {
    let shade = Shade {
        kind: Some(ShadeKind::Steps),
        width: Some(properties.float("_lightwidth", 0.5).clamp(0.0, 1000.0)),
        steps: Some(properties.float("_lightStep", 0.5).clamp(0.001, 1000.0)),
        ..Shade::default()
    };
    Look {
        ambient: Some(0.0),
        ..shaded(ColorSpace::Linear, shade)
    }
}

fn two_tone(properties: &Properties) -> Look {
    let shadow = properties.opaque("_AmbientColor", Color::WHITE);
    let shade = Shade {
        kind: Some(ShadeKind::TwoTone),
        shadow,
        ..Shade::default()
    };
    Look {
        ambient: Some(0.0),
        ..shaded(ColorSpace::Linear, shade)
    }
}

/// `cull` is Unity's number for the faces to leave out.
fn mtoon(properties: &Properties, cull: f64) -> Look {
    let alpha =
        [AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend][(properties.float("_AlphaMode", 0.0) as usize).min(2)];
    Look {
        preset: Some("none".to_owned()),
        color: properties.color("_Color"),
        cull: Some(lit::cull(cull)),
        alpha: Some(alpha),
        cutoff: (alpha == AlphaMode::Mask).then(|| properties.share("_Cutoff", 0.5)),
        emission: lit::emission(properties, "_EmissionColor", "_EmissionMap"),
        normals: lit::normals(properties, "_BumpMap"),
        ..properties.look()
    }
}
