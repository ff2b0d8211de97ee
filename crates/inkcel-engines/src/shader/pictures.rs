//! The textures of an export, as files.

use indexmap::IndexMap;
use inkcel_scene::{
    Fault,
    model::{Filter, Image, Sampler, Wrap},
};
use inkcel_shading::layout::{TEXTURE_NEAREST, Texture, WRAP_CLAMP, WRAP_MIRROR};
use rayon::prelude::*;

use crate::{
    names::{self, Unique},
    source::Source,
};

/// A texture of a material.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// Its file, within `textures`. With none it is white.
    pub file: Option<String>,
    pub sampler: Sampler,
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    Colors,
    Numbers,
    Normals,
}

/// The pictures that have been asked for. Unity keeps how one is read with its file, so each way has a file.
#[derive(Default)]
pub struct Pictures {
    /// By its address among the frame's texels, its content and how it is read.
    known: IndexMap<(u32, Content, [u32; 3]), (Image, Picture)>,
    names: Unique,
}

pub fn sampler_of(texture: &Texture) -> Sampler {
    Sampler {
        wrap: texture.wrap.to_array().map(|wrap| match wrap {
            WRAP_CLAMP => Wrap::Clamp,
            WRAP_MIRROR => Wrap::Mirror,
            _ => Wrap::Repeat,
        }),
        filter: if texture.flags & TEXTURE_NEAREST != 0 {
            Filter::Nearest
        } else {
            Filter::Linear
        },
        mipmaps: texture.levels != 1,
    }
}

/// The bytes of `image` as a PNG or a JPEG.
pub fn encoded(image: &Image) -> Result<Vec<u8>, Fault> {
    match image.file() {
        Some(file) => Ok(file.bytes.to_vec()),
        None => inkcel_export::encode_png(&image.decode()?).map_err(|error| error.to_string().into()),
    }
}

pub fn is_jpeg(image: &Image) -> bool {
    image.file().is_some_and(|file| file.is_jpeg)
}

impl Pictures {
    /// `texture` of the frame's styles. Its file is called `role` if it has no name of its own.
    pub fn add(&mut self, source: &Source, texture: &Texture, content: Content, role: &str) -> Picture {
        let key = (
            texture.first,
            content,
            [texture.wrap.x, texture.wrap.y, texture.flags & TEXTURE_NEAREST],
        );
        if let Some((_, picture)) = self.known.get(&key).filter(|_| texture.levels > 0) {
            return picture.clone();
        }
        let mut picture = Picture {
            file: None,
            sampler: sampler_of(texture),
            content,
        };
        if let Some(image) = source.prepared.picture_of(texture) {
            // Its name may be a path on this machine, of which only the end is passed on.
            let own = image.name().rsplit(['/', '\\']).next().unwrap_or_default();
            let own = own.rsplit_once('.').map_or(own, |(stem, _)| stem);
            let stem = self
                .names
                .take(&names::file_stem(if own == "picture" { role } else { own }));
            picture.file = Some(format!("{stem}.{}", if is_jpeg(&image) { "jpg" } else { "png" }));
            self.known.insert(key, (image, picture.clone()));
        }
        picture
    }

    /// Each picture, with the bytes of its file.
    pub fn files(&self) -> Result<Vec<(&Picture, Vec<u8>)>, Fault> {
        let all = Vec::from_iter(self.known.values());
        all.into_par_iter()
            .map(|(image, picture)| Ok((picture, encoded(image)?)))
            .collect()
    }
}
