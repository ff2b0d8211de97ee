//! From a look and a material to the style that the shading reads.

mod accents;
mod drawn;
mod maps;
mod shade;
mod surface;

use glam::{Affine2, DVec2, Vec2, Vec3, Vec4};
use inkcel_scene::{
    Color, ColorSpace, Fault, Map,
    look::{AlphaMode, LightMix, ResolvedLook},
    model::{Alpha, Material},
};
use inkcel_shading::layout::*;
use maps::Content::{self, Colors, Numbers};
pub use maps::Maps;

use crate::{Resolution, assembly::MaterialInstance, geometry::Needs, ink, mipmaps::AlphaUse};

/// What styles depend on in the scene as a whole.
#[derive(Clone, Copy)]
pub struct PictureSettings {
    pub resolution: Resolution,
    pub space: ColorSpace,
    pub ambient: bool,
    pub fog: bool,
    /// Whether the light is the default key light, which must leave a lit surface its painted colour.
    pub default_light: bool,
}

/// A style being made.
struct StyleBuilder<'a, 'm> {
    look: &'a ResolvedLook,
    material: &'a Material,
    is_animated: bool,
    picture: PictureSettings,
    maps: &'a mut Maps<'m>,
    style: Style,
}

/// What opacity means under `look`.
pub fn alpha(look: &ResolvedLook) -> Alpha {
    match look.alpha {
        AlphaMode::Opaque => Alpha::Opaque,
        AlphaMode::Blend => Alpha::Blend,
        AlphaMode::Mask => Alpha::Mask(look.cutoff as f32),
    }
}

/// What `style` needs of the geometry.
pub fn needs(style: &Style) -> Needs {
    let uses = |features: u32| style.features & features != 0;
    Needs {
        pieces: ink::widest(&style.ink) != Vec2::ZERO,
        welded_normals: uses(FEATURE_WELD),
        tangents: uses(FEATURE_NORMAL_MAP),
        extras: uses(FEATURES_WITH_EXTRAS),
    }
}

/// The style of the ground, whose shadow is `color`. It is as colourful as `look` lets the models be.
pub fn ground(color: Color, look: &ResolvedLook, space: ColorSpace) -> Style {
    Style {
        color: color.rgba(space),
        features: FEATURE_GROUND | FEATURE_SHADOWS | FEATURE_SMOOTH | FEATURE_SLOPES | FEATURE_RECOLOR,
        paint: 1.0,
        saturation: (look.paint * look.saturation).min(1.0) as f32,
        shade: Shade {
            terminator: 0.5,
            ..Shade::default()
        },
        ..Style::default()
    }
}

/// The colour that `material` has before its texture.
pub fn base_color(look: &ResolvedLook, material: &Material, vertex_colors: bool, space: ColorSpace) -> Vec4 {
    let painted = vertex_colors || material.texture.is_some() || look.texture.is_some();
    material
        .color
        .unwrap_or(if painted { Color::WHITE } else { look.bare })
        .rgba(space)
        * look.color.rgba(space)
}

/// What the alpha of the textures of `material` does under `look`.
pub fn alpha_use(look: &ResolvedLook, material: &Material) -> AlphaUse {
    let opacity = material.color.map_or(1.0, Color::alpha) * look.color.alpha();
    match alpha(look) {
        Alpha::Opaque => AlphaUse::Ignored,
        Alpha::Blend => AlphaUse::Blended,
        // A material that is cut away whole is waiting to be shown whole.
        Alpha::Mask(cutoff) if opacity < cutoff => AlphaUse::CutBelow((255.0 * cutoff).ceil() as u8),
        Alpha::Mask(cutoff) => AlphaUse::CutBelow((255.0 * cutoff / opacity).ceil() as u8),
    }
}

/// The style of `material` under `look`. Both may have changed since `material_instance` was made.
pub fn make(
    look: &ResolvedLook,
    material: &Material,
    material_instance: &MaterialInstance,
    picture: PictureSettings,
    maps: &mut Maps,
) -> Result<Style, Fault> {
    let mut builder = StyleBuilder {
        look,
        material,
        is_animated: material_instance.is_animated,
        picture,
        maps,
        style: Style::default(),
    };
    builder.textures(material_instance.alpha_use)?;
    builder.surface(material_instance.vertex_colors)?;
    // Toon materials name the unlit extension only as a fallback for viewers that lack them.
    if !material.unlit || material.authored.is_some() {
        builder.normals()?;
        builder.shade()?;
        builder.lights();
        builder.specular()?;
        builder.accents()?;
        builder.emission()?;
    }
    builder.screen();
    builder.hull()?;
    builder.feature(FEATURE_SLOPES, builder.style.features & FEATURES_WITH_SLOPES != 0);
    Ok(Style {
        ink: ink::strokes(look, &picture.resolution),
        ..builder.style
    })
}

impl StyleBuilder<'_, '_> {
    fn feature(&mut self, feature: u32, on: bool) {
        self.style.features |= if on { feature } else { 0 };
    }

    fn rgb(&self, color: Color) -> Vec3 {
        color.rgb(self.picture.space)
    }

    fn rgba(&self, color: Color) -> Vec4 {
        color.rgba(self.picture.space)
    }

    /// A texture that lies on the surface.
    fn map(&mut self, map: Option<&Map>, content: Content) -> Result<Texture, Fault> {
        let [scale, offset] = [self.look.tiling, self.look.offset].map(|pair| DVec2::from(pair).as_vec2());
        let texture = self
            .maps
            .surface(map, content, Affine2::from_scale_angle_translation(scale, 0.0, offset))?;
        self.feature(FEATURE_TEXTURES, map.is_some());
        self.feature(FEATURE_SECOND_UV, texture.flags & TEXTURE_SECOND_UV != 0);
        Ok(texture)
    }

    /// The look's texture, or else the material's.
    fn map_or(
        &mut self,
        map: Option<&Map>,
        own: &Option<inkcel_scene::model::Texture>,
        content: Content,
    ) -> Result<Texture, Fault> {
        self.map(map.or(own.clone().map(Map::Loaded).as_ref()), content)
    }

    fn lights(&mut self) {
        let look = self.look;
        let shaded = self.style.features & FEATURES_OF_SHADE != 0;
        self.style.ambient = look.ambient as f32;
        self.style.ambient_evenness = look.ambient_evenness as f32;
        self.feature(FEATURE_AMBIENT, shaded && self.picture.ambient && look.ambient > 0.0);
        self.feature(
            FEATURE_ADDED_LIGHTS,
            look.lights == LightMix::Added && !self.picture.default_light,
        );
        self.feature(
            FEATURE_SHADOWS,
            look.shadow.as_ref().is_some_and(|shadow| shadow.receive),
        );
    }
}
