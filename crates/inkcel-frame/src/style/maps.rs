//! From the pictures that looks and materials name to the shading's textures.

use glam::{Affine2, UVec2, Vec3};
use inkcel_scene::{
    Color, ColorSpace, Fault, Map, Ramp,
    model::{self, Filter, Image, Sampler, Wrap},
};
use inkcel_shading::layout::{
    TEXTURE_NEAREST, TEXTURE_SECOND_UV, TEXTURE_SRGB, Texture, WRAP_CLAMP, WRAP_MIRROR, WRAP_REPEAT,
};

use crate::{
    Files, Texels,
    mipmaps::AlphaUse,
    texels::{Encoding, Source},
};

/// Whether a picture holds colours, which linear shading decodes, or numbers or normals.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Colors,
    Numbers,
    Normals,
}

/// Looks textures up, and notes which were asked for. Styles are made once to learn that, and again when the texels
/// hold them all, so pictures decode in parallel and only if a look uses them.
pub struct Maps<'a> {
    pub files: &'a dyn Files,
    pub texels: &'a Texels,
    pub space: ColorSpace,
    pub wanted: Vec<Source>,
    /// Those of `wanted` that the scene itself names. It cannot be drawn without them.
    pub required: Vec<Source>,
    /// The pictures whose alpha the style at hand uses, and how. Its other slots share the texels.
    pub opacity: Vec<(Image, AlphaUse)>,
}

impl<'a> Maps<'a> {
    pub fn new(files: &'a dyn Files, texels: &'a Texels, space: ColorSpace) -> Self {
        Self {
            files,
            texels,
            space,
            wanted: Vec::new(),
            required: Vec::new(),
            opacity: Vec::new(),
        }
    }
    fn find(&mut self, source: Source, sampler: Sampler, content: Content, required: bool) -> Texture {
        let entry = self.texels.find(&source).unwrap_or_default();
        for (list, belongs) in [(&mut self.wanted, true), (&mut self.required, required)] {
            if belongs && !list.contains(&source) {
                list.push(source.clone());
            }
        }
        let wrap = sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => WRAP_REPEAT,
            Wrap::Clamp => WRAP_CLAMP,
            Wrap::Mirror => WRAP_MIRROR,
        });
        let nearest = if sampler.filter == Filter::Nearest {
            TEXTURE_NEAREST
        } else {
            0
        };
        Texture {
            across: Vec3::X,
            down: Vec3::Y,
            first: entry.first,
            levels: entry.levels,
            size: entry.size.as_ivec2(),
            wrap: UVec2::from(wrap),
            flags: nearest | if self.is_srgb(content) { TEXTURE_SRGB } else { 0 },
            ..Texture::default()
        }
    }

    fn is_srgb(&self, content: Content) -> bool {
        content == Content::Colors && self.space == ColorSpace::Linear
    }

    fn open(&self, map: &Map) -> Result<model::Texture, Fault> {
        match map {
            Map::File(path, sampler) => Ok(model::Texture {
                sampler: *sampler,
                ..self.files.image(path)?.into()
            }),
            Map::Loaded(texture) => Ok(texture.clone()),
        }
    }

    /// Says that the style at hand takes its opacity from `map`.
    pub fn use_alpha(&mut self, map: Option<&Map>, alpha: AlphaUse) -> Result<(), Fault> {
        if let Some(map) = map {
            self.opacity.push((self.open(map)?.image, alpha));
        }
        Ok(())
    }

    /// Whether `texture` has texels that are not opaque, and that count.
    pub fn has_holes(&self, texture: &Texture) -> bool {
        texture.levels > 0 && self.texels.has_holes(texture.first)
    }

    /// A texture that lies on the surface. `tiling` applies before its own transform.
    pub fn surface(&mut self, map: Option<&Map>, content: Content, tiling: Affine2) -> Result<Texture, Fault> {
        let Some(map) = map else { return Ok(Texture::default()) };
        let model::Texture {
            image,
            sampler,
            uv_set,
            transform,
        } = self.open(map)?;
        let encoding = match content {
            Content::Normals => Encoding::Normals,
            _ if self.is_srgb(content) => Encoding::Srgb,
            _ => Encoding::Plain,
        };
        let alpha = self
            .opacity
            .iter()
            .find(|(masked, _)| *masked == image)
            .map(|(_, alpha)| *alpha);
        let source = Source::Picture {
            image,
            mipmaps: sampler.mipmaps,
            encoding,
            alpha: alpha.unwrap_or_default(),
        };
        let texture = self.find(source, sampler, content, matches!(map, Map::File(..)));
        let rows = glam::Mat3::from(transform * tiling).transpose();
        let flags = texture.flags | if uv_set == 1 { TEXTURE_SECOND_UV } else { 0 };
        Ok(Texture {
            across: rows.x_axis,
            down: rows.y_axis,
            flags,
            ..texture
        })
    }

    fn lookup(&mut self, source: Source, filter: Filter) -> Texture {
        self.find(
            source,
            Sampler {
                wrap: [Wrap::Clamp; 2],
                filter,
                mipmaps: false,
            },
            Content::Colors,
            true,
        )
    }

    fn lookup_in(&mut self, map: &Map, source: fn(Image) -> Source) -> Result<Texture, Fault> {
        let texture = self.open(map)?;
        Ok(self.lookup(source(texture.image), texture.sampler.filter))
    }

    pub fn ramp(&mut self, ramp: &Ramp) -> Result<Texture, Fault> {
        match ramp {
            Ramp::Picture(map) => self.lookup_in(map, Source::Ramp),
            Ramp::Stops(stops) => Ok(self.lookup(Source::Stops(stops.clone()), Filter::Linear)),
        }
    }

    /// A stack of cube faces, or a square sphere map.
    pub fn cube(&mut self, map: Option<&Map>) -> Result<Texture, Fault> {
        let Some(map) = map else {
            return Ok(self.lookup(Source::Rings, Filter::Linear));
        };
        if let Map::File(path, sampler) = map
            && let Some(faces) = self.files.cube_faces(path)?
        {
            return Ok(self.lookup(Source::CubeFaces(faces.into()), sampler.filter));
        }
        self.lookup_in(map, Source::CubeSheet)
    }

    /// The address of a row of colours.
    pub fn colors(&mut self, colors: Vec<Color>) -> u32 {
        let texture = self.lookup(Source::Colors(colors), Filter::Nearest);
        texture.first + texture.levels
    }
}
