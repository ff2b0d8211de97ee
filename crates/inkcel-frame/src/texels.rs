//! Every texture of a stage, in one array of words.

use glam::{UVec2, Vec2};
use inkcel_scene::{
    Color, Fault, Ramp,
    model::{Bitmap, Image},
};
use rayon::prelude::*;

use crate::{
    Version, cube,
    mipmaps::{self, AlphaUse},
};

/// The texels of a ramp made from stops.
const RAMP_TEXELS: u32 = 1024;

/// All textures: pictures, then the small tables that a look makes up.
#[derive(Clone, Default)]
pub struct Texels {
    /// RGBA bytes, and the addresses of mipmap levels.
    pub words: Vec<u32>,
    /// How many of the words belong to pictures.
    pub picture_words: usize,
    /// The version of those, and of all of the words.
    pub versions: [Version; 2],
    entries: Vec<(Source, Entry)>,
    /// The sources that could not be decoded, and why.
    pub(crate) failures: Vec<(Source, String)>,
}

/// Where a texture's texels come from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    Picture {
        image: Image,
        mipmaps: bool,
        encoding: Encoding,
        alpha: AlphaUse,
    },
    Ramp(Image),
    CubeSheet(Image),
    CubeFaces(Box<[Image; 6]>),
    Rings,
    Stops(Vec<(f64, Color)>),
    Colors(Vec<Color>),
}

/// What the bytes of a picture stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Encoding {
    Plain,
    Srgb,
    Normals,
}

/// Where a texture is. One that could not be decoded has no levels.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    pub first: u32,
    pub levels: u32,
    pub size: UVec2,
    /// Whether its alpha is used, and is anywhere less than full.
    pub has_holes: bool,
}

/// A ramp whose rows are all alike is one row, which is quicker to read.
fn flatten(mut ramp: Bitmap) -> Bitmap {
    let width = ramp.width as usize;
    if ramp.pixels.chunks(width).all(|row| *row == ramp.pixels[..width]) {
        ramp.pixels.truncate(width);
        ramp.height = 1;
    }
    ramp
}

/// Compressed normal maps keep only x and y: in red and green (BC5), or in alpha and green (DXT5nm).
fn with_z(normals: Bitmap) -> Bitmap {
    let x_channel = if normals.pixels.iter().all(|pixel| pixel[2] == 0) {
        0
    } else if normals.pixels.iter().all(|pixel| pixel[0] == 255) && normals.pixels.iter().any(|pixel| pixel[3] < 255) {
        3
    } else {
        return normals;
    };
    normals.map(|pixel| {
        let lean = Vec2::new(pixel[x_channel].into(), pixel[1].into()) / 127.5 - 1.0;
        let z = (1.0 - lean.length_squared()).max(0.0).sqrt();
        [pixel[x_channel], pixel[1], (z * 127.5 + 128.0) as u8, 255]
    })
}

impl Source {
    fn is_table(&self) -> bool {
        matches!(self, Self::Stops(_) | Self::Colors(_))
    }

    fn bitmap(&self) -> Result<Bitmap, Fault> {
        let decode = |image: &Image| match image.decode() {
            Ok(bitmap) if bitmap.pixels.is_empty() => {
                Err(format!("{}: the picture has no pixels", image.name()).into())
            }
            decoded => decoded,
        };
        let about = |image: &Image, fault: Fault| Fault::new(format!("{}: {fault}", image.name()));
        match self {
            Self::Picture {
                image,
                encoding: Encoding::Normals,
                ..
            } => decode(image).map(with_z),
            Self::Picture { image, .. } => decode(image),
            Self::Ramp(image) => decode(image).map(flatten),
            Self::CubeSheet(image) => cube::from_sheet(decode(image)?).map_err(|problem| about(image, problem)),
            Self::CubeFaces(images) => {
                let faces = images.iter().map(decode).collect::<Result<Vec<_>, _>>()?;
                cube::from_faces(&faces).map_err(|problem| about(&images[0], problem))
            }
            Self::Rings => Ok(cube::rings()),
            Self::Stops(stops) => Ok(Ramp::picture(stops, [RAMP_TEXELS, 1])),
            Self::Colors(colors) => Ok(Bitmap::from_fn(colors.len() as u32, 1, |x, _| {
                colors[x as usize].to_bytes()
            })),
        }
    }
}

impl Texels {
    /// Where `source` is, if it is here.
    pub(crate) fn find(&self, source: &Source) -> Option<Entry> {
        self.entries
            .iter()
            .find(|(known, _)| known == source)
            .map(|(_, entry)| *entry)
    }

    /// The picture that the texture at address `first` was made from or, where it was changed or made up, its texels.
    pub(crate) fn picture_at(&self, first: u32) -> Option<Image> {
        let (source, entry) = self.entries.iter().find(|(_, entry)| entry.first == first)?;
        if let Source::Picture { image, encoding, .. } = source
            && (*encoding != Encoding::Normals || image.file().is_some_and(|file| file.is_jpeg))
        {
            return Some(image.clone());
        }
        let texels = &self.words[(first + entry.levels) as usize..];
        let UVec2 { x: width, y: height } = entry.size;
        Some(Bitmap::from_fn(width, height, |x, y| texels[(y * width + x) as usize].to_le_bytes()).into())
    }

    /// Whether the texture at address `first` has texels that are not opaque, and that count.
    pub(crate) fn has_holes(&self, first: u32) -> bool {
        self.entries
            .iter()
            .any(|(_, entry)| entry.first == first && entry.has_holes)
    }

    /// Whether it holds, or has failed to decode, each of `sources`.
    pub(crate) fn serves(&self, sources: &[Source]) -> bool {
        sources
            .iter()
            .all(|source| self.find(source).is_some() || self.failures.iter().any(|(failed, _)| failed == source))
    }

    /// Makes it hold `sources`, keeping the pictures if it has them all.
    pub(crate) fn fill(&mut self, sources: Vec<Source>) {
        let (tables, pictures): (Vec<_>, Vec<_>) = sources.into_iter().partition(Source::is_table);

        if !self.serves(&pictures) {
            *self = Self::default();
            // A few at a time: a decoded picture is held twice until it has been copied in.
            for batch in pictures.chunks(2 * rayon::current_num_threads()) {
                let bitmaps: Vec<_> = batch.par_iter().map(Source::bitmap).collect();
                batch
                    .iter()
                    .zip(bitmaps)
                    .for_each(|(source, bitmap)| self.add(source, bitmap));
            }
            self.picture_words = self.words.len();
        }
        self.words.truncate(self.picture_words);
        self.entries.retain(|(source, _)| !source.is_table());
        tables.iter().for_each(|source| self.add(source, source.bitmap()));
        self.versions[1] = Version::default();
    }

    fn add(&mut self, source: &Source, bitmap: Result<Bitmap, Fault>) {
        let fits = |bitmap: &Bitmap| self.words.len() + 2 * bitmap.pixels.len() + 32 < i32::MAX as usize;
        match bitmap {
            Ok(bitmap) if fits(&bitmap) => self.append(source, bitmap),
            Ok(_) => self.failures.push((
                source.clone(),
                "the textures are too large: together they may take 8 GiB".into(),
            )),
            Err(problem) => self.failures.push((source.clone(), problem.to_string())),
        }
    }

    fn append(&mut self, source: &Source, bitmap: Bitmap) {
        let size = UVec2::new(bitmap.width, bitmap.height);
        let (has_mipmaps, srgb, alpha) = match *source {
            Source::Picture {
                mipmaps,
                encoding,
                alpha,
                ..
            } => (mipmaps, encoding == Encoding::Srgb, alpha),
            _ => (false, false, AlphaUse::Ignored),
        };
        let levels = if has_mipmaps { size.max_element().ilog2() + 1 } else { 1 };
        let is_opaque = alpha == AlphaUse::Ignored || bitmap.pixels.iter().all(|pixel| pixel[3] == 255);
        let alpha = if is_opaque { AlphaUse::Ignored } else { alpha };
        let first = self.words.len();
        self.words
            .resize(first + levels as usize, (first + levels as usize) as u32);
        self.words.extend(bitmap.pixels.into_iter().map(u32::from_le_bytes));
        for level in 1..levels {
            let large = self.words[first + level as usize - 1] as usize;
            let small = self.words.len();
            self.words[first + level as usize] = small as u32;
            self.words
                .resize(small + mipmaps::level_size(size, level).element_product() as usize, 0);
            let (before, after) = self.words.split_at_mut(small);
            let alpha = if level > 1 && !is_opaque {
                AlphaUse::Blended
            } else {
                alpha
            };
            mipmaps::halve(
                &before[large..],
                mipmaps::level_size(size, level - 1),
                after,
                srgb,
                alpha,
            );
        }
        for level in (0..levels).rev().filter(|_| !is_opaque) {
            let start = self.words[first + level as usize] as usize;
            let size = mipmaps::level_size(size, level);
            let (texels, next) = self.words[start..].split_at_mut(size.element_product() as usize);
            mipmaps::hide_clear_colors(texels, size, next);
        }
        self.entries.push((
            source.clone(),
            Entry {
                first: first as u32,
                levels,
                size,
                has_holes: !is_opaque,
            },
        ));
    }
}
