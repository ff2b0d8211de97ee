//! MToon as a look. VRM 0.x, VRM 1.0 and Unity materials all come through here.

use std::f64::consts::TAU;

use foldhash::{HashMap, HashSet};
use inkcel_scene::{
    Color, Length, Look, Map,
    look::{Channel, Flow, LightMix, Matcap, Outline, OutlineKind, Rim, RimKind, Shade, ShadeKind, Tone},
};

/// A material's values, by the names that they have in Unity.
#[derive(Default)]
pub struct Properties {
    pub floats: HashMap<String, f64>,
    /// As stored: sRGB, except for those that the shader marks as HDR.
    pub colors: HashMap<String, [f32; 4]>,
    pub maps: HashMap<String, Map>,
    /// The texture slots that are not empty, whether or not their pictures were found.
    pub filled: HashSet<String>,
    /// The shader's name where it is known, the keywords that are on, and the passes that are off.
    pub words: HashSet<String>,
    /// Whether they were those of MToon 0.x.
    pub upgraded: bool,
}

impl Properties {
    pub fn float(&self, name: &str, default: f64) -> f64 {
        self.floats.get(name).copied().unwrap_or(default)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.float(name, 0.0) != 0.0
    }

    /// Whether any of its words has `part` in it.
    pub fn mentions(&self, part: &str) -> bool {
        self.words.iter().any(|word| word.contains(part))
    }

    /// A number from 0 to 1.
    pub fn share(&self, name: &str, default: f64) -> f64 {
        self.float(name, default).clamp(0.0, 1.0)
    }

    pub fn color(&self, name: &str) -> Option<Color> {
        self.colors
            .get(name)
            .map(|color| Color(color.map(|channel| channel.clamp(0.0, 1.0))))
    }

    /// A colour whose alpha the shader ignores.
    pub fn opaque(&self, name: &str, default: Color) -> Option<Color> {
        Some(self.color(name).unwrap_or(default).with_alpha(1.0))
    }

    pub fn map(&self, name: &str) -> Option<Map> {
        self.maps.get(name).cloned()
    }

    /// The emission, which is linear light of any brightness, as a colour and a strength.
    pub fn emission(&self) -> (Color, f32) {
        self.light("_EmissionColor")
    }

    /// The same of any colour that is marked as HDR.
    pub fn light(&self, name: &str) -> (Color, f32) {
        self.colors.get(name).map_or((Color::BLACK, 1.0), |&[r, g, b, _]| {
            let strength = r.max(g).max(b).clamp(1.0, 1000.0);
            (
                Color::from_linear([r, g, b, strength].map(|light| (light / strength).clamp(0.0, 1.0))),
                strength,
            )
        })
    }

    /// Rewrites MToon 0.x in the terms of MToon 1.0.
    pub fn upgrade(&mut self) {
        // The old terminator runs from `shift` to `shift + (1 - toony) (1 - shift)` in N.L.
        let start = self.float("_ShadeShift", 0.0);
        let toony = self.share("_ShadeToony", 0.9);
        let end = start + (1.0 - toony) * (1.0 - start);
        // Widths were centimetres, or percent of half the picture's height.
        let unit = if self.float("_OutlineWidthMode", 0.0) == 2.0 {
            0.005
        } else {
            0.01
        };
        let blend_mode = self.float("_BlendMode", 0.0);
        let upgraded = [
            ("_ShadingShiftFactor", -(start + end) / 2.0),
            ("_ShadingToonyFactor", 1.0 - (end - start) / 2.0),
            ("_GiEqualization", 1.0 - self.float("_IndirectLightIntensity", 0.1)),
            ("_OutlineWidth", self.float("_OutlineWidth", 0.5) * unit),
            (
                "_OutlineLightingMix",
                self.float("_OutlineLightingMix", 1.0) * self.share("_OutlineColorMode", 0.0),
            ),
            ("_RimFresnelPower", self.float("_RimFresnelPower", 1.0)),
            ("_RimLightingMix", self.float("_RimLightingMix", 0.0)),
            ("_UvAnimScrollXSpeed", self.float("_UvAnimScrollX", 0.0)),
            ("_UvAnimScrollYSpeed", self.float("_UvAnimScrollY", 0.0)),
            ("_UvAnimRotationSpeed", self.float("_UvAnimRotation", 0.0)),
            ("_AlphaMode", blend_mode.min(2.0)),
            ("_TransparentWithZWrite", f64::from(blend_mode == 3.0)),
        ];
        self.upgraded = true;
        self.floats
            .extend(upgraded.map(|(name, value)| (name.to_owned(), value)));
        if let Some(main) = self.map("_MainTex") {
            // UniVRM's migration does the same: many avatars leave the shade's slot empty.
            self.maps.entry("_ShadeTexture".to_owned()).or_insert(main);
        }
        self.colors
            .entry("_ShadeColor".to_owned())
            .or_insert([0.97, 0.81, 0.86, 1.0]);
        for (old, new) in OLD_MAPS {
            if let Some(map) = self.maps.remove(old) {
                self.maps.insert(new.to_owned(), map);
            }
        }
    }

    /// The stages of MToon 1.0. Colour, opacity, emission and the normal map are the caller's.
    pub fn look(&self) -> Look {
        let depth_write = self.float("_TransparentWithZWrite", 0.0) == 1.0;
        // All that write depth are drawn before all that do not, and offsets reach 9 either way.
        let queue = self.float("_RenderQueueOffset", 0.0).clamp(-9.0, 9.0) - if depth_write { 20.0 } else { 0.0 };
        Look {
            queue: Some(queue),
            depth_write: Some(depth_write),
            lights: Some(LightMix::Added),
            ambient_evenness: Some(self.share("_GiEqualization", 0.9)),
            shade: Some(self.shade()),
            rim: self.rim(),
            matcap: self.matcap(),
            outline: self.outline(),
            flow: self.flow(),
            ..Look::default()
        }
    }

    fn shade(&self) -> Shade {
        let tone = Tone {
            at: Some(((1.0 - self.float("_ShadingShiftFactor", 0.0)) / 2.0).clamp(-2.0, 3.0)),
            softness: Some(1.0 - self.share("_ShadingToonyFactor", 0.9)),
            color: self.opaque("_ShadeColor", Color::BLACK),
            texture: self.map("_ShadeTex"),
            multiply: Some(false),
            ..Tone::default()
        };
        let bias_map = self.map("_ShadingShiftTex");
        let bias = bias_map
            .is_some()
            .then(|| [0.0, self.float("_ShadingShiftTexScale", 1.0) / 2.0]);
        Shade {
            kind: Some(ShadeKind::Cel),
            tone1: Some(tone),
            bias_map,
            bias,
            ..Shade::default()
        }
    }

    /// A black rim is kept, though off, because an expression may light it.
    fn rim(&self) -> Option<Rim> {
        let color = self.opaque("_RimColor", Color::BLACK);
        Some(Rim {
            kind: Some(if color == Some(Color::BLACK) {
                RimKind::None
            } else {
                RimKind::Fresnel
            }),
            color,
            power: Some(self.float("_RimFresnelPower", 5.0).clamp(0.0, 1000.0)),
            lift: Some(self.float("_RimLift", 0.0).clamp(-10.0, 10.0)),
            mask: self.map("_RimTex"),
            lighting: Some(self.share("_RimLightingMix", 1.0)),
            ..Rim::default()
        })
    }

    /// In MToon 1.0 the matcap is part of the rim. Before, it was simply added.
    fn matcap(&self) -> Option<Matcap> {
        let Some(texture) = self.map("_MatcapTex") else {
            return self.map("_SphereAdd").map(|texture| Matcap {
                texture: Some(texture),
                ..Matcap::default()
            });
        };
        Some(Matcap {
            texture: Some(texture),
            color: self.opaque("_MatcapColor", Color::WHITE),
            multiply: Some(false),
            mask: self.map("_RimTex"),
            lighting: Some(self.share("_RimLightingMix", 1.0)),
            ..Matcap::default()
        })
    }

    fn outline(&self) -> Option<Outline> {
        let width = Some(self.float("_OutlineWidth", 0.0)).filter(|&width| width > 0.0)?;
        let width = match self.float("_OutlineWidthMode", 0.0) {
            1.0 => Length::World(width),
            2.0 => Length::Percent(100.0 * width),
            _ => return None,
        };
        Some(Outline {
            kind: Some(OutlineKind::Even),
            width: Some(width),
            color: self.opaque("_OutlineColor", Color::BLACK),
            weld: Some(false),
            width_map: self.map("_OutlineWidthTex"),
            width_channel: self.upgraded.then_some(Channel::Red),
            lighting: Some(self.share("_OutlineLightingMix", 1.0)),
            ..Outline::default()
        })
    }

    /// Unity's v runs up the picture, and its speed of rotation is in turns a second.
    fn flow(&self) -> Option<Flow> {
        let scroll = [
            self.float("_UvAnimScrollXSpeed", 0.0),
            0.0 - self.float("_UvAnimScrollYSpeed", 0.0),
        ];
        let spin = (self.float("_UvAnimRotationSpeed", 0.0) * TAU).to_degrees();
        (scroll != [0.0; 2] || spin != 0.0).then(|| Flow {
            scroll: Some(scroll),
            spin: Some(spin),
            mask: self.map("_UvAnimMaskTex"),
        })
    }
}

/// The textures of MToon 0.x that were renamed.
const OLD_MAPS: [(&str, &str); 4] = [
    ("_ShadeTexture", "_ShadeTex"),
    ("_RimTexture", "_RimTex"),
    ("_OutlineWidthTexture", "_OutlineWidthTex"),
    ("_UvAnimMaskTexture", "_UvAnimMaskTex"),
];

/// The textures that inkcel reads from MToon 0.x.
pub const MAPS_0: [&str; 8] = [
    "_MainTex",
    "_BumpMap",
    "_EmissionMap",
    "_SphereAdd",
    OLD_MAPS[0].0,
    OLD_MAPS[1].0,
    OLD_MAPS[2].0,
    OLD_MAPS[3].0,
];

/// The textures that inkcel reads from MToon 1.0.
pub const MAPS_1: [&str; 9] = [
    "_MainTex",
    "_BumpMap",
    "_EmissionMap",
    "_MatcapTex",
    "_ShadingShiftTex",
    OLD_MAPS[0].1,
    OLD_MAPS[1].1,
    OLD_MAPS[2].1,
    OLD_MAPS[3].1,
];
