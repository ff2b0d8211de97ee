//! The stages that light a surface.

use crate::{Color, Fault, Length, Map, Ramp};

table! {
    /// Changes the normals that shading sees.
    Normals {
        /// Takes the place of the material's normal map: tangent space, green up.
        map: Map;
        /// Scales the normal map's tilt.
        strength: f64 = 1.0, in 0.0 => 4.0;
        /// Blends the normals towards those of a sphere, which clears the blotches from a face.
        sphere: f64 = 0.0, in 0.0 => 1.0;
        /// The sphere's centre in the world. The default is the middle of each mesh.
        center: [f64; 3];
    }
}

/// Where each of the four tones begins by default, and how dark it is.
const TONE_DEFAULTS: [(f64, f64); 4] = [(0.5, 0.5), (0.3, 0.75), (0.18, 0.9), (0.08, 1.0)];

/// The most thresholds that `bands` takes.
pub const MAX_BANDS: usize = 8;

table! {
    /// Light and shade. Below, h is (N.L + 1) / 2: 0 facing away from the light, 1 facing it.
    Shade checked by check_bands, settled by settle_shade {
        /// The method.
        kind: ShadeKind = ShadeKind::Cel;
        /// The first tone of shade.
        tone1: Tone, for ShadeKind::Cel;
        /// A second tone.
        tone2: Tone, for ShadeKind::Cel;
        /// A third tone.
        tone3: Tone, for ShadeKind::Cel;
        /// A fourth tone.
        tone4: Tone, for ShadeKind::Cel;
        /// The light for each h.
        ramp: Ramp = Ramp::Stops(vec![(0.5, Color::hex(0x808080)), (0.5, Color::WHITE)]), for ShadeKind::Ramp;
        /// Multiplies the ramp.
        tint: Color = Color::WHITE, for ShadeKind::Ramp;
        /// Multiplies the ramp.
        gain: f64 = 1.0, in 0.0 => 100.0, for ShadeKind::Ramp;
        /// The values of h at which the light changes, in rising order.
        thresholds: Vec<f64> = vec![0.5, 0.75], for ShadeKind::Bands;
        /// The light in each band, darkest first. The default rises evenly to 1.
        @settled levels: Vec<f64>, for ShadeKind::Bands;
        /// How many steps N.L is cut into.
        width: f64 = 3.0, in 0.0 => 1000.0, for ShadeKind::Steps;
        /// How many steps make full light.
        steps: f64 = 3.0, in 0.001 => 1000.0, for ShadeKind::Steps;
        /// The light on the far side.
        shadow: Color = Color::hex(0x8c86b0), for ShadeKind::TwoTone;
        /// A folder with `px`, `nx`, `py`, `ny`, `pz` and `nz` pictures, a cross, a strip or a square sphere
        /// map. The default is four grey rings.
        cube: Map, for ShadeKind::Cube;
        /// Its red channel moves h: light paint keeps a place lit, dark paint keeps it in shade.
        bias_map: Map;
        /// What is added to h where the bias map is black, and where it is white.
        bias: [f64; 2] = [-0.5, 0.5];
        /// A face shadow map. Its red channel is how far round the light may go, towards the model's left (+X),
        /// before the place falls into shade: 0 in front, 1 behind. It is mirrored for the other side.
        face_map: Map;
    }
}

fn settle_shade(shade: &mut Shade) {
    shade.tone1.get_or_insert_default();
    let tones = [&mut shade.tone1, &mut shade.tone2, &mut shade.tone3, &mut shade.tone4];
    for (tone, (at, depth)) in tones.into_iter().zip(TONE_DEFAULTS) {
        if let Some(tone) = tone {
            tone.at.get_or_insert(at);
            tone.depth.get_or_insert(depth);
        }
    }
    let count = shade
        .levels
        .as_ref()
        .map_or(shade.thresholds().len() + 1, Vec::len)
        .clamp(1, MAX_BANDS + 1);
    let evenly = |last: usize| (1..=last).map(|band| band as f64 / count as f64).collect();
    if shade.levels.is_some() {
        shade.thresholds.get_or_insert_with(|| evenly(count - 1));
    }
    shade.levels = shade
        .levels
        .take()
        .filter(|levels| !levels.is_empty())
        .or_else(|| Some(evenly(count)));
}

fn check_bands(shade: &Shade) -> Result<(), Fault> {
    let thresholds = shade.thresholds();
    if thresholds.len() > MAX_BANDS || !thresholds.is_sorted() {
        return Err(Fault::new(format!("give at most {MAX_BANDS} thresholds, in rising order")).under("thresholds"));
    }
    match &shade.levels {
        Some(levels) if shade.thresholds.is_some() && levels.len() != thresholds.len() + 1 => {
            let problem = format!("{} thresholds need {} levels", thresholds.len(), thresholds.len() + 1);
            Err(Fault::new(problem).under("levels"))
        }
        _ => Ok(()),
    }
}

choice! {
    /// A way to turn light into shade.
    ShadeKind {
        /// The surface shows its own colour.
        None,
        /// The painted colour in the light, and up to four tones of shade.
        Cel,
        /// A gradient gives the light for each h.
        Ramp,
        /// A level of light between each two thresholds.
        Bands,
        /// N.L rounded up to a step.
        Steps,
        /// The light's colour on one side, the shadow colour on the other.
        TwoTone,
        /// A cubemap gives the light for each view-space normal.
        Cube,
        /// Not toon shading: glTF's own, from the material's metalness and roughness.
        Physical,
    }
}

table! {
    /// A tone of shade.
    Tone {
        /// The tone covers the surface where h is below this. At 0 it is off. The four default to 0.5, 0.3, 0.18
        /// and 0.08.
        @settled at: f64, in -2.0 => 3.0;
        /// The width of its edge, in h.
        softness: f64 = 0.0, in 0.0 => 1.0;
        /// How dark it is, where it has neither colour nor texture and is mixed as a painter would. The four default to
        /// 0.5, 0.75, 0.9 and 1.
        @settled depth: f64, in 0.0 => 1.0;
        /// Its colour.
        color: Color;
        /// Multiplies its colour.
        texture: Map;
        /// Whether colour and texture multiply the surface's colour, or take its place.
        multiply: bool = true;
    }
}

table! {
    /// Cast shadows. They take the tone of the shade, which for `cel` is the tone that begins nearest to h = 0.5.
    Shadow {
        /// Whether the surface throws a shadow.
        cast: bool = true;
        /// Whether shadows fall on the surface.
        receive: bool = true;
        /// Whether the material's own shadow falls on it.
        self_shadow: bool = true;
    }
}

table! {
    /// Reflected light: a lighter band within the shade, on the side that is turned furthest from the light.
    Bounce {
        /// The colour of that light. Alpha is its strength, and `transparent` turns it off.
        color: Color = Color::hex(0xd0e0ff).with_alpha(0.6);
        /// The band covers the surface where h, as in `shade`, is below this.
        at: f64 = 0.25, in 0.0 => 1.0;
        /// The width of its edge, in h.
        softness: f64 = 0.0, in 0.0 => 1.0;
    }
}

table! {
    /// The highlight.
    Specular {
        /// The method.
        kind: SpecularKind = SpecularKind::Cel;
        /// Its colour.
        color: Color = Color::WHITE;
        /// The exponent.
        power: f64 = 8.0, in 0.0 => 10000.0, for SpecularKind::Phong | SpecularKind::Ramp;
        /// A channel lights up where the highlight times the surface's colour reaches this.
        threshold: f64 = 0.5, in 0.0 => 10.0, for SpecularKind::Phong;
        /// Its size, as 1 - N.H at its edge.
        scale: f64 = 0.01, in 0.0 => 1.0, for SpecularKind::Blinn | SpecularKind::Cel;
        /// The light for each value of the Phong highlight.
        ramp: Ramp = Ramp::Stops(vec![(0.5, Color::BLACK), (0.5, Color::WHITE)]), for SpecularKind::Ramp;
        /// Its red channel scales the highlight.
        mask: Map;
    }
}

choice! {
    /// A kind of highlight.
    SpecularKind {
        /// No highlight.
        None,
        /// A crisp spot of lighter paint, on curved surfaces in the light. The colour's alpha is its strength.
        Cel,
        /// A Phong highlight, stepped in each channel.
        Phong,
        /// A Blinn highlight with a smoothed edge.
        Blinn,
        /// A Phong highlight through a ramp.
        Ramp,
    }
}

table! {
    /// The band of light across hair. It circles the model's vertical and slides with the camera.
    Sheen {
        /// Its colour. Alpha is its strength, and `transparent` turns it off.
        color: Color = Color::WHITE.with_alpha(0.4);
        /// Its height, from -1 (underside) to 1 (crown).
        position: f64 = 0.45, in -1.0 => 1.0;
        /// Its thickness, on the same scale.
        width: f64 = 0.14, in 0.0 => 1.0;
        /// How deeply strands cut into its edges.
        jag: f64 = 0.6, in 0.0 => 1.0;
        /// Strands around the head.
        strands: f64 = 36.0, in 1.0 => 500.0;
    }
}

table! {
    /// Light along the silhouette.
    Rim {
        /// The method.
        kind: RimKind = RimKind::Cel;
        /// Its colour. Alpha is its strength.
        color: Color = Color::WHITE.with_alpha(0.4);
        /// Its width, as N.V at its inner edge.
        width: f64 = 0.3, in 0.0 => 1.0, for RimKind::Cel;
        /// The exponent.
        power: f64 = 5.0, in 0.0 => 1000.0, for RimKind::Fresnel;
        /// Added to 1 - N.V.
        lift: f64 = 0.0, in -10.0 => 10.0, for RimKind::Fresnel;
        /// Multiplies it.
        mask: Map;
        /// How much the light's colour multiplies it.
        lighting: f64 = 1.0, in 0.0 => 1.0;
    }
}

choice! {
    /// A kind of rim light.
    RimKind {
        /// No rim light.
        None,
        /// A crisp band of lighter paint on curved surfaces.
        Cel,
        /// A glow that is added, as in MToon.
        Fresnel,
    }
}

table! {
    /// A picture of a lit ball, looked up by the normal.
    Matcap {
        /// The picture.
        texture: Map;
        /// Multiplies it.
        color: Color = Color::WHITE;
        /// Whether it multiplies the surface's colour, or is added.
        multiply: bool = false;
        /// Scales its effect.
        mask: Map;
        /// Whether it changes the surface's stored colour before any shading, as in MikuMikuDance.
        before_shade: bool = false;
        /// How much the light's colour multiplies an added matcap.
        lighting: f64 = 0.0, in 0.0 => 1.0;
    }
}

table! {
    /// Light that the surface gives off. What is left out comes from the material.
    Emission {
        /// Its colour.
        color: Color;
        /// Multiplies it.
        texture: Map;
        /// Multiplies it.
        strength: f64 = 1.0, in 0.0 => 1000.0;
    }
}

table! {
    /// Dots or hatching, fixed to the picture.
    Screen {
        /// The pattern.
        kind: ScreenKind = ScreenKind::Dots;
        /// The distance from one dot or stroke to the next.
        size: Length = Length::Percent(0.7);
        /// Its slant, in degrees.
        angle: f64 = 45.0, in -360.0 => 360.0;
        /// Its colour. Alpha is its strength.
        color: Color = Color::BLACK;
        /// The share of the shade that it covers.
        density: f64 = 0.3, in 0.0 => 1.0;
        /// How far it also stands in for the darkness of the surface's own colour.
        tone: f64 = 0.0, in 0.0 => 1.0;
        /// How much of its colour it takes from the surface.
        tint: f64 = 0.0, in 0.0 => 1.0;
    }
}

choice! {
    /// A printed pattern.
    ScreenKind {
        /// No pattern.
        None,
        /// Halftone dots.
        Dots,
        /// Pencil strokes, crossed where it is darkest.
        Hatch,
    }
}
