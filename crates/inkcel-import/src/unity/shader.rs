//! The shaders that inkcel knows, and the look that each makes of its properties.

use inkcel_scene::{
    Color, Length, Look, Ramp,
    look::{AlphaMode, Cull, Emission, Normals, Outline, Shade, Specular},
};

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
}

/// Shaders by their name and their GUID.
const KNOWN: [(Shader, &str, &str); 8] = [
    (Shader::Basic, "Toon/Basic", "d84268709d11078d11005b9844295342"),
    (Shader::BasicOutline, "Toon/Basic Outline", "9ce107479d11178d11005b9844295342"),
    (Shader::Lit, "Toon/Lit", "48dca5b99d113b8d11006bab44295342"),
    (Shader::LitOutline, "Toon/Lit Outline", "054a31a99d11e49d110086ba44295342"),
    (Shader::Book, "Unity Shaders Book/Chapter 14/Toon Shading", "bc10866917221450f90d19150011bad9"),
    (Shader::MToon0, "VRM/MToon", "1a97144e4ad27a04aafd70f7b915cedb"),
    (Shader::MToon1, "VRM10/MToon10", "e0edbf68d81d1f340ae8b110086b7063"),
    (Shader::MToon1, "VRM10/Universal Render Pipeline/MToon10", "0781c64b7f2a1604ea6aa7e252080372"),
];

/// Copies of shaders by the properties that mark them, the more particular first.
const MARKS: [(Shader, &[&str]); 11] = [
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
    /// The shader with this name or GUID.
    pub fn known(key: &str) -> Option<Self> {
        KNOWN.iter().find(|(_, name, guid)| key == *name || key == *guid).map(|&(shader, ..)| shader)
    }

    /// The shader that a material seems to use, given which properties it has.
    pub fn marked_by(has: impl Fn(&str) -> bool) -> Option<Self> {
        MARKS.iter().find(|(_, marks)| marks.iter().all(|mark| has(mark))).map(|&(shader, _)| shader)
    }

    /// The textures that it reads. Others linger in a material from earlier shaders.
    pub fn maps(self) -> &'static [&'static str] {
        match self {
            Self::Basic | Self::BasicOutline => &["_MainTex", "_ToonShade"],
            Self::Lit | Self::LitOutline | Self::Book => &["_MainTex", "_Ramp"],
            Self::Cartoon | Self::Steps | Self::Ambient | Self::TwoTone => &["_MainTex", "_RampTex"],
            Self::MToon0 => &MAPS_0,
            Self::MToon1 => &MAPS_1,
        }
    }

    pub fn look(self, mut properties: Properties) -> Look {
        if self == Self::MToon0 {
            properties.upgrade();
        }
        let shade = |shade: Shade| Some(shade).filter(|shade| *shade != Shade::default());
        let ramp = |name: &str| Shade { ramp: properties.map(name).map(Ramp::Picture), ..Shade::default() };
        let cube = Shade { cube: properties.map("_ToonShade"), ..Shade::default() };
        let float = |name: &str, low: f64, high: f64| properties.floats.get(name).map(|value| value.clamp(low, high));
        // None of the classic shaders blends, so the alpha of their colours means nothing.
        let opaque = |name: &str| properties.color(name).map(|color| color.with_alpha(1.0));
        let outline = |width: &str, color: &str| {
            Some(Outline {
                width: float(width, 0.0, 1e6).map(Length::Bare),
                color: opaque(color),
                ..Outline::default()
            })
        };
        let classic = |preset: &str, color: &str, stage: Shade| Look {
            color: opaque(color),
            shade: shade(stage),
            ..Look::preset(preset)
        };
        let outlined = |look: Look| Look { outline: outline("_Outline", "_OutlineColor"), ..look };
        let look = match self {
            Self::Basic => classic("classic-basic", "_Color", cube),
            Self::BasicOutline => outlined(classic("classic-basic-outline", "_Color", cube)),
            Self::Lit => classic("classic-lit", "_Color", ramp("_Ramp")),
            Self::LitOutline => outlined(classic("classic-lit-outline", "_Color", ramp("_Ramp"))),
            Self::Book => Look {
                specular: Some(Specular {
                    color: opaque("_Specular"),
                    scale: float("_SpecularScale", 0.0, 1.0),
                    ..Specular::default()
                }),
                ..outlined(classic("classic-book", "_Color", ramp("_Ramp")))
            },
            Self::Cartoon => Look {
                specular: Some(Specular { threshold: float("_SpecularThreshold", 0.0, 10.0), ..Specular::default() }),
                outline: outline("_OutLine", "_OutLineColor"),
                ..classic("classic-ramp", "", Shade { tint: opaque("_RampColor"), ..ramp("_RampTex") })
            },
            Self::Steps if !properties.maps.contains_key("_RampTex") => {
                let (width, steps) = (float("_lightwidth", 0.0, 1000.0), float("_lightStep", 0.001, 1000.0));
                classic("classic-steps", "_TintColor", Shade { width, steps, ..Shade::default() })
            }
            Self::Steps | Self::Ambient => classic("classic-ambient", "_TintColor", ramp("_RampTex")),
            Self::TwoTone => {
                classic("classic-two-tone", "_TintColor", Shade { shadow: opaque("_AmbientColor"), ..Shade::default() })
            }
            Self::MToon0 => mtoon(&properties, properties.float("_CullMode", 2.0)),
            Self::MToon1 => mtoon(&properties, 2.0 - 2.0 * properties.share("_DoubleSided", 0.0)),
        };
        Look { texture: properties.map("_MainTex"), ..look }
    }
}

/// `cull` is Unity's number for the faces to leave out.
fn mtoon(properties: &Properties, cull: f64) -> Look {
    let (emission, strength) = properties.emission();
    let alpha =
        [AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend][(properties.float("_AlphaMode", 0.0) as usize).min(2)];
    Look {
        preset: Some("none".to_owned()),
        color: properties.color("_Color"),
        cull: Some([Cull::Off, Cull::Front, Cull::Back][(cull as usize).min(2)]),
        alpha: Some(alpha),
        cutoff: (alpha == AlphaMode::Mask).then(|| properties.share("_Cutoff", 0.5)),
        emission: (emission != Color::BLACK).then(|| Emission {
            color: Some(emission),
            texture: properties.map("_EmissionMap"),
            strength: Some(strength.into()),
        }),
        normals: properties.map("_BumpMap").map(|map| Normals {
            map: Some(map),
            strength: Some(properties.float("_BumpScale", 1.0).clamp(0.0, 4.0)),
            ..Normals::default()
        }),
        ..properties.look()
    }
}
