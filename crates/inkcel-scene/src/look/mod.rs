//! A look: a set of independent stages. A stage whose table is absent is off.

mod finish;
mod ink;
mod light;

use std::path::Path;

pub use finish::*;
use indexmap::IndexMap;
pub use ink::*;
pub use light::*;

use crate::{Color, ColorSpace, Fault, Map, Named, Setting, presets};

table! {
    /// How surfaces are drawn.
    Look checked by check_preset, visited by visit_preset {
        /// The built-in look that the other keys change, or a Unity `.mat` file. The default is `authored` for a
        /// material that has toon shading of its own, and `anime` for the rest.
        preset: String;
        /// Multiplies the surface's colour and opacity.
        color: Color = Color::WHITE;
        /// Takes the place of the material's texture.
        texture: Map;
        /// How often textures repeat, across and down.
        tiling: [f64; 2] = [1.0; 2];
        /// Slides textures, after tiling.
        offset: [f64; 2] = [0.0; 2];
        /// The colour of a surface to which its file gives none.
        bare: Color = Color::WHITE;
        /// How much of the model's own colour is kept. At 0 it is white paper.
        paint: f64 = 1.0, in 0.0 => 1.0;
        /// The saturation of the surface's colour. At 0 it is grey.
        saturation: f64 = 1.0, in 0.0 => 2.0;
        /// Which faces are left out. The default follows the material.
        @settled cull: Cull;
        /// What opacity means. The default follows the material.
        @settled alpha: AlphaMode;
        /// The opacity below which a masked surface is cut away. Setting it masks an opaque one.
        cutoff: f64 = 0.5, in 0.0 => 1.0;
        /// Blended surfaces of a higher queue are drawn over those of a lower one, whatever their distance.
        queue: f64 = 0.0, in -128.0 => 127.0;
        /// Whether a blended surface hides the blended surfaces of higher queues that lie behind it.
        depth_write: bool = false;
        /// Softens the edges of bands and highlights over one pixel.
        smooth: bool = false;
        /// A line or outline whose width is a share of the picture is at least this many pixels wide.
        least_width: f64 = 0.0, in 0.0 => 16.0;
        /// How much of the scene's ambient light the surface takes.
        ambient: f64 = 1.0, in 0.0 => 4.0;
        /// Evens out the ambient light: at 1 it is the same from every side.
        ambient_evenness: f64 = 0.0, in 0.0 => 1.0;
        /// How several lights combine.
        lights: LightMix = LightMix::Merged;
        /// The colour space, where `[image]` names none. For the whole picture only.
        color_space: ColorSpace = ColorSpace::Linear;
        /// The background, where `[image]` names none. For the whole picture only.
        background: Color = Color::hex(0xf4f1ea);
        /// Hard pixels: the picture is drawn with one sample, at most this many pixels high, and enlarged by a
        /// whole number. 0 is off. For the whole picture only.
        pixels: u32 = 0, in 0 => 16384;
        /// Moves textures over time.
        flow: Flow;
        /// Changes the normals that shading sees.
        normals: Normals = Normals::default();
        /// Light and shade.
        shade: Shade;
        /// Cast shadows.
        shadow: Shadow;
        /// Reflected light within the shade.
        bounce: Bounce;
/// The highlight.
        specular: Specular;
        /// The band of light across hair.
        sheen: Sheen;
        /// Light along the silhouette.
        rim: Rim;
        /// A picture of a lit ball, looked up by the normal.
        matcap: Matcap;
        /// Light that the surface gives off.
        emission: Emission = Emission::default();
        /// Dots or hatching.
        screen: Screen;
        /// The outline drawn by an enlarged copy of the mesh.
        outline: Outline;
        /// Lines found in the picture.
        lines: Lines;
        /// Limits the picture's colours. For the whole picture only.
        palette: Palette;
        /// Changes for the materials that a name or a glob matches, as `[look.materials."Hair*"]`.
        materials: IndexMap<String, Look>;
    }
}

impl Look {
    /// The built-in look `name`, unchanged.
    pub fn preset(name: &str) -> Self {
        Self {
            preset: Some(name.to_owned()),
            ..Self::default()
        }
    }

    /// The Unity material that it takes as its preset, if it does.
    pub fn unity_material(&self) -> Option<&Path> {
        let preset = self.preset.as_deref().map(Path::new);
        preset.filter(|path| {
            path.extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("mat"))
        })
    }

    /// This look with `other` laid over it. That takes the place of its preset, and of the keys that both set.
    pub fn under(mut self, other: &Self) -> Self {
        self.preset = None;
        self.overlay(other);
        self
    }
}

fn check_preset(look: &Look) -> Result<(), Fault> {
    let built_in = look.preset.as_deref().filter(|_| look.unity_material().is_none());
    let known = built_in.map(presets::find).transpose();
    known.map(drop).map_err(|problem| problem.under("preset"))
}

fn visit_preset(look: &mut Look, visitor: &mut dyn FnMut(Named)) {
    if let Some(mut path) = look.unity_material().map(Path::to_owned) {
        visitor(Named::Path(&mut path));
        look.preset = Some(path.to_string_lossy().into_owned());
    }
}

choice! {
    /// Which faces are left out.
    Cull {
        /// Those that face away.
        Back,
        /// Those that face the camera.
        Front,
        /// None.
        Off,
    }
}

choice! {
    /// What opacity means.
    AlphaMode {
        /// Nothing.
        Opaque,
        /// The surface is cut away below `cutoff`.
        Mask,
        /// The surface is blended over what lies behind.
        Blend,
    }
}

choice! {
    /// How several lights combine.
    LightMix {
        /// Into one light, which is banded once and is never brighter than the brightest.
        Merged,
        /// Each is banded alone and the results are added, as MToon specifies.
        Added,
    }
}

table! {
    /// Moves textures over time.
    Flow {
        /// Texture widths and heights a second.
        scroll: [f64; 2] = [0.0; 2];
        /// Degrees a second about the texture's centre, counter-clockwise in texture coordinates.
        spin: f64 = 0.0;
        /// Its blue channel scales the movement.
        mask: Map;
    }
}
