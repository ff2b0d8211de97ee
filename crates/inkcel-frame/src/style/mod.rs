//! From a look and a material to the style that the shading reads.

mod maps;
mod shade;

use glam::{Affine2, DVec2, Vec2, Vec3, Vec4};
use inkcel_scene::{
    Color, ColorSpace, Fault, Map,
    look::{AlphaMode, LightMix, OutlineKind, ResolvedLook, RimKind, ScreenKind, SpecularKind},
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

    fn textures(&mut self, alpha_use: AlphaUse) -> Result<(), Fault> {
        let color = self
            .look
            .texture
            .clone()
            .or(self.material.texture.clone().map(Map::Loaded));
        let opacity = self
            .material
            .opacity_texture
            .clone()
            .filter(|_| alpha_use != AlphaUse::Ignored)
            .map(Map::Loaded);
        self.maps.opacity.clear();
        self.maps.use_alpha(color.as_ref(), alpha_use)?;
        self.maps.use_alpha(opacity.as_ref(), alpha_use)?;
        self.style.texture = self.map(color.as_ref(), Colors)?;
        self.style.opacity_map = if opacity.is_some() {
            self.map(opacity.as_ref(), Numbers)?
        } else {
            self.style.texture
        };
        self.feature(FEATURE_OPACITY_MAP, opacity.is_some());
        let is_cut = matches!(alpha_use, AlphaUse::CutBelow(_)) && self.maps.has_holes(&self.style.opacity_map);
        self.feature(FEATURE_COVERAGE, is_cut);
        Ok(())
    }

    fn surface(&mut self, vertex_colors: bool) -> Result<(), Fault> {
        let look = self.look;
        let material = self.material;
        let vertex_colors = vertex_colors && !ink::outline(look).is_some_and(|outline| outline.vertex_width);
        self.style.color = base_color(look, material, vertex_colors, self.picture.space);
        match alpha(look) {
            Alpha::Opaque => {}
            Alpha::Mask(cutoff) => self.style.cutoff = cutoff,
            // A blended surface throws a shadow where it is more there than not.
            Alpha::Blend => {
                self.style.translucent = 1;
                self.style.cutoff = 0.5;
            }
        }
        self.style.queue = (look.queue + 128.0) as u32;
        self.style.depth_write = look.depth_write.into();
        self.style.paint = look.paint as f32;
        self.style.saturation = look.saturation as f32;
        self.feature(FEATURE_RECOLOR, look.paint != 1.0 || look.saturation != 1.0);
        self.feature(FEATURE_VERTEX_COLOR, vertex_colors);
        self.feature(FEATURE_SMOOTH, look.smooth);
        self.feature(FEATURE_TWO_SIDED, material.double_sided);
        if let Some(flow) = look
            .flow
            .as_ref()
            .filter(|flow| flow.scroll != [0.0; 2] || flow.spin != 0.0)
        {
            let scroll = DVec2::from(flow.scroll).as_vec2();
            let spin = flow.spin.to_radians() as f32;
            self.style.flow = Flow {
                mask: self.map(flow.mask.as_ref(), Numbers)?,
                scroll,
                spin,
                ..Flow::default()
            };
            self.feature(FEATURE_FLOW, true);
        }
        Ok(())
    }

    fn normals(&mut self) -> Result<(), Fault> {
        let normals = &self.look.normals;
        let strength = normals.strength as f32
            * if normals.map.is_some() {
                1.0
            } else {
                self.material.normal_scale
            };
        if strength != 0.0 {
            self.style.normals.map =
                self.map_or(normals.map.as_ref(), &self.material.normal_texture, Content::Normals)?;
        }
        self.style.normals.strength = strength;
        self.style.normals.sphere = normals.sphere as f32;
        self.feature(FEATURE_NORMAL_MAP, self.style.normals.map.levels > 0);
        self.feature(FEATURE_SPHERE, normals.sphere > 0.0);
        Ok(())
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

    fn specular(&mut self) -> Result<(), Fault> {
        let Some(specular) = &self.look.specular else {
            return Ok(());
        };
        let kind = match specular.kind {
            SpecularKind::None => return Ok(()),
            SpecularKind::Cel => SPECULAR_CEL,
            SpecularKind::Phong => SPECULAR_PHONG,
            SpecularKind::Blinn => SPECULAR_BLINN,
            SpecularKind::Ramp => SPECULAR_RAMP,
        };
        self.style.specular = Specular {
            color: self.rgba(specular.color),
            ramp: if kind == SPECULAR_RAMP {
                self.maps.ramp(&specular.ramp)?
            } else {
                Texture::default()
            },
            mask: self.map(specular.mask.as_ref(), Numbers)?,
            kind,
            power: specular.power as f32,
            threshold: specular.threshold as f32,
            scale: specular.scale as f32,
        };
        self.feature(FEATURE_SPECULAR, true);
        self.feature(FEATURE_SLOPES, kind == SPECULAR_CEL || kind == SPECULAR_BLINN);
        Ok(())
    }

    fn accents(&mut self) -> Result<(), Fault> {
        let look = self.look;
        if let Some(sheen) = look.sheen.as_ref().filter(|sheen| sheen.color.alpha() > 0.0) {
            let [position, width, jag, strands] =
                [sheen.position, sheen.width, sheen.jag, sheen.strands.round()].map(|value| value as f32);
            self.style.sheen = Sheen {
                color: self.rgba(sheen.color),
                position,
                width,
                jag,
                strands,
            };
            self.feature(FEATURE_SHEEN, true);
        }
        if let Some(rim) = look.rim.as_ref().filter(|rim| rim.kind != RimKind::None) {
            let [width, power, lift, lighting] =
                [rim.width, rim.power, rim.lift, rim.lighting].map(|value| value as f32);
            let kind = if rim.kind == RimKind::Cel { RIM_CEL } else { RIM_FRESNEL };
            let color = self.rgba(rim.color);
            let mask = self.map(rim.mask.as_ref(), Colors)?;
            self.style.rim = Rim {
                color,
                mask,
                kind,
                width,
                power,
                lift,
                lighting,
                ..Rim::default()
            };
            self.feature(FEATURE_RIM, true);
        }
        if let Some(matcap) = &look.matcap {
            self.style.matcap = Matcap {
                texture: self.maps.surface(matcap.texture.as_ref(), Colors, Affine2::IDENTITY)?,
                mask: self.map(matcap.mask.as_ref(), Colors)?,
                color: self.rgb(matcap.color),
                multiply: matcap.multiply.into(),
                lighting: matcap.lighting as f32,
                before_shade: matcap.before_shade.into(),
                ..Matcap::default()
            };
            self.feature(FEATURE_MATCAP, self.style.matcap.texture.levels > 0);
        }
        Ok(())
    }

    fn emission(&mut self) -> Result<(), Fault> {
        let emission = &self.look.emission;
        let material = self.material;
        let color = match (emission.color, &emission.texture) {
            (Some(color), _) => self.rgb(color),
            (None, Some(_)) => Vec3::ONE,
            (None, None) => self.rgb(material.emission) * material.emission_strength,
        };
        self.style.emission.color = color * emission.strength as f32;
        // A clip may light it later, and its texture must be there by then.
        if self.style.emission.color != Vec3::ZERO || self.is_animated {
            self.style.emission.texture = self.map_or(emission.texture.as_ref(), &material.emission_texture, Colors)?;
            let lost = self.style.emission.texture.levels == 0 && material.emission_texture.is_some();
            self.feature(FEATURE_EMISSION, !lost && self.style.emission.color != Vec3::ZERO);
        }
        Ok(())
    }

    fn screen(&mut self) {
        let Some(screen) = self
            .look
            .screen
            .as_ref()
            .filter(|screen| screen.kind != ScreenKind::None)
        else {
            return;
        };
        let resolution = self.picture.resolution;
        let size = resolution.measure(screen.size).x;
        self.style.screen = Screen {
            color: self.rgba(screen.color),
            slant: DVec2::from_angle(screen.angle.to_radians()).as_vec2(),
            kind: match screen.kind {
                _ if size < 1.25 * resolution.shrink as f32 => SCREEN_WASH,
                ScreenKind::Dots => SCREEN_DOTS,
                _ => SCREEN_HATCH,
            },
            // A finer pattern would beat against the pixels.
            size: size.max(3.0 * resolution.shrink as f32),
            density: screen.density as f32,
            tone: screen.tone as f32,
            tint: screen.tint as f32,
            ..Screen::default()
        };
        self.feature(FEATURE_SCREEN, true);
    }

    fn hull(&mut self) -> Result<(), Fault> {
        let Some(outline) = ink::outline(self.look) else {
            return Ok(());
        };
        self.style.hull = Hull {
            color: self.rgba(outline.color),
            width_map: self.map(outline.width_map.as_ref(), Numbers)?,
            width_channel: Vec4::AXES[outline.width_channel as usize],
            kind: match outline.kind {
                OutlineKind::Object => HULL_OBJECT,
                OutlineKind::View => HULL_VIEW,
                OutlineKind::Clip => HULL_CLIP,
                OutlineKind::Even | OutlineKind::None => HULL_EVEN,
            },
            normal_z: outline.normal_z as f32,
            perspective: outline.perspective as f32,
            vertex_width: outline.vertex_width.into(),
            tint: outline.tint as f32,
            lighting: outline.lighting as f32,
            solids_only: ink::is_for_solids(outline).into(),
            ..Hull::default()
        };
        let follows_surface = outline.tint > 0.0 || outline.lighting > 0.0 || self.style.cutoff > 0.0;
        self.feature(FEATURE_HULL, true);
        self.feature(FEATURE_WELD, outline.weld);
        self.feature(FEATURE_HULL_WIDTH, outline.width_map.is_some() || outline.vertex_width);
        self.feature(FEATURE_HULL_SHADED, follows_surface || self.picture.fog);
        Ok(())
    }
}
