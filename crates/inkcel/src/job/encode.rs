//! How each pass is kept in each format.

use std::borrow::Cow;

use crate::{
    Pass, Picture, Result, Stage,
    export::{self, Bitmap, Blend, Destination, Format, Layer, Options},
};

/// The layers of a PSD above its background, bottom first.
const LAYERS: [(&str, Pass, Blend); 4] = [
    ("flats", Pass::Flat, Blend::Normal),
    ("shade", Pass::Shade, Blend::Multiply),
    ("highlights", Pass::Highlight, Blend::Add),
    ("lines", Pass::Lines, Blend::Normal),
];

/// Writes the passes of one stage in one format.
pub struct Encoder<'a> {
    stage: &'a Stage,
    options: &'a Options,
    format: Format,
    /// What must be drawn: the passes that are wanted, then any more that their files need.
    pub drawn: Vec<Pass>,
}

impl<'a> Encoder<'a> {
    pub fn new(stage: &'a Stage, wanted: &[Pass], format: Format, options: &'a Options) -> Result<Self> {
        format.check_size(stage.size())?;
        let is_layered = format == Format::Psd && wanted.contains(&Pass::Picture);
        let layers = LAYERS.into_iter().map(|(_, pass, _)| pass).filter(|pass| is_layered && !wanted.contains(pass));
        Ok(Self { stage, options, format, drawn: wanted.iter().copied().chain(layers).collect() })
    }

    fn find<'p>(&self, pass: Pass, pictures: &'p [Picture]) -> &'p Picture {
        &pictures[self.drawn.iter().position(|&drawn| drawn == pass).expect("it is among those drawn")]
    }

    /// `pass` in 8-bit colour, from `pictures` of [`Self::drawn`].
    pub fn visible<'p>(&self, pass: Pass, pictures: &'p [Picture]) -> Cow<'p, Picture> {
        let picture = self.find(pass, pictures);
        if pass != Pass::Depth {
            return Cow::Borrowed(picture);
        }
        Cow::Owned(self.nearness(picture, u8::MAX.into(), |level| [level as u8, level as u8, level as u8, 255]))
    }

    /// Writes `pass` as a file of its own, from `pictures` of [`Self::drawn`].
    pub fn save(&self, pass: Pass, pictures: &[Picture], destination: &Destination) -> Result<()> {
        let picture = self.find(pass, pictures);
        let unit = |byte: u8| f32::from(byte) / 255.0;
        let numbers = |convert: &dyn Fn([u8; 4]) -> [f32; 4]| {
            export::save_channels(&map(picture, convert), ["R", "G", "B", "A"], destination)
        };
        Ok(match (pass, self.format) {
            (Pass::Picture, Format::Psd) => self.save_layers(pictures, destination),
            (Pass::Depth, Format::Png) => export::save_grey16(&self.nearness(picture, u16::MAX, |it| it), destination),
            (Pass::Depth, Format::Exr) => {
                export::save_channels(&map(picture, |bytes| [f32::from_le_bytes(bytes)]), ["Z"], destination)
            }
            (Pass::Normal, Format::Exr) => numbers(&|[x, y, z, alpha]| {
                let [x, y, z] = [x, y, z].map(|byte| if alpha == 0 { 0.0 } else { 2.0 * unit(byte) - 1.0 });
                [x, y, z, unit(alpha)]
            }),
            (Pass::Id | Pass::Mask, Format::Exr) => numbers(&|pixel| pixel.map(unit)),
            _ => export::save_with(&self.visible(pass, pictures), destination, self.options),
        }?)
    }

    fn nearness<P>(&self, depth: &Picture, top: u16, pixel: impl Fn(u16) -> P) -> Bitmap<P> {
        let level = self.stage.depth_levels(top);
        map(depth, |bytes| pixel(level(bytes)))
    }

    fn save_layers(&self, pictures: &[Picture], destination: &Destination) -> export::Result<()> {
        let (merged, color) = (self.find(Pass::Picture, pictures), self.stage.prepared.background().to_bytes());
        let background = map(merged, |_| color);
        let mut layers = vec![Layer { name: "background", picture: &background, blend: Blend::Normal }];
        layers.extend(LAYERS.map(|(name, pass, blend)| Layer { name, picture: self.find(pass, pictures), blend }));
        export::save_layers(&layers, merged, destination)
    }
}

fn map<P>(picture: &Picture, convert: impl Fn([u8; 4]) -> P) -> Bitmap<P> {
    Bitmap {
        width: picture.width,
        height: picture.height,
        pixels: picture.pixels.iter().copied().map(convert).collect(),
    }
}
