//! How each pass is kept in each format.

use std::borrow::Cow;

use inkcel_export::{self as export, Blend, Destination, Format, Layer, Options};
use inkcel_render::{Film, Pass, Picture, Precision, Result, Stage};
use inkcel_scene::Color;

/// The layers of a PSD above its background, bottom first.
const LAYERS: [(&str, Pass, Blend); 4] = [
    ("flats", Pass::Flat, Blend::Normal),
    ("shade", Pass::Shade, Blend::Multiply),
    ("highlights", Pass::Highlight, Blend::Add),
    ("lines", Pass::Lines, Blend::Normal),
];

const TAKEN: &str = "the film is made for these passes";

/// The film that has all that the files of `wanted` need.
pub fn film_for(wanted: &[Pass], format: Format) -> Film {
    let is_layered = format == Format::Psd && wanted.contains(&Pass::Picture);
    let layers = LAYERS.into_iter().map(|(_, pass, _)| pass).filter(|_| is_layered);
    let precision = if format == Format::Exr {
        Precision::Floats
    } else {
        Precision::Bytes
    };
    Film::new(&Vec::from_iter(wanted.iter().copied().chain(layers)), precision)
}

/// Writes the passes of one stage in one format, from the films of [`film_for`].
pub struct Encoder<'a> {
    stage: &'a Stage,
    options: &'a Options,
    format: Format,
}

impl<'a> Encoder<'a> {
    pub fn new(stage: &'a Stage, format: Format, options: &'a Options) -> Result<Self> {
        format.check_size(stage.size())?;
        Ok(Self { stage, options, format })
    }

    /// `pass` in 8-bit colour.
    pub fn visible<'f>(&self, pass: Pass, film: &'f Film) -> Cow<'f, Picture> {
        self.stage.visible(film, pass).expect(TAKEN)
    }

    /// Writes `pass` as a file of its own.
    pub fn save(&self, pass: Pass, film: &Film, destination: &Destination) -> export::Result<()> {
        const RGBA: [&str; 4] = ["R", "G", "B", "A"];
        let depth = || film.depth().expect(TAKEN);
        match (pass, self.format, film.floats(pass)) {
            (Pass::Picture, Format::Psd, _) => self.save_layers(film, destination),
            (Pass::Depth, Format::Png, _) => {
                export::save_grey16(&depth().map(self.stage.depth_levels(u16::MAX)), destination)
            }
            (Pass::Depth, Format::Exr, _) => {
                export::save_channels(&depth().map(|distance| [distance]), ["Z"], destination)
            }
            (Pass::Id | Pass::Mask, Format::Exr, _) => {
                let numbers = self.visible(pass, film).map(|pixel| Color::from_bytes(pixel).0);
                export::save_channels(&numbers, RGBA, destination)
            }
            (Pass::Normal, _, Some(normals)) => export::save_channels(normals, RGBA, destination),
            (_, _, Some(light)) => export::save_light(light, destination),
            _ => export::save_with(&self.visible(pass, film), destination, self.options),
        }
    }

    fn save_layers(&self, film: &Film, destination: &Destination) -> export::Result<()> {
        let picture = |pass: Pass| film.picture(pass).expect(TAKEN);
        let color = self.stage.background().to_bytes();
        let background = picture(Pass::Picture).map(|_| color);
        let mut layers = vec![Layer {
            name: "background",
            picture: &background,
            blend: Blend::Normal,
        }];
        layers.extend(LAYERS.map(|(name, pass, blend)| Layer {
            name,
            picture: picture(pass),
            blend,
        }));
        export::save_layers(&layers, picture(Pass::Picture), destination)
    }
}
