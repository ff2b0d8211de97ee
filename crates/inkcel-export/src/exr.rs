//! OpenEXR.

use std::io::{self, Cursor, Write};

use exr::prelude::{
    AnyChannel, AnyChannels, Blocks, Compression, Encoding, FlatSamples, Image, LineOrder, WritableImage, f16,
};
use inkcel_scene::color;
use rayon::prelude::*;

use crate::{Bitmap, picture::Pixel};

const ENCODING: Encoding = Encoding {
    compression: Compression::ZIP16,
    blocks: Blocks::ScanLines,
    line_order: LineOrder::Increasing,
};

const RGBA: [&str; 4] = ["R", "G", "B", "A"];

/// Writes 8-bit colours as half floats of linear light, premultiplied by alpha.
pub fn write(out: &mut dyn Write, picture: &Bitmap) -> io::Result<()> {
    let light: [f32; 256] = std::array::from_fn(|value| color::decode(value as f32 / 255.0));
    let channels = RGBA.into_iter().enumerate().map(|(index, name)| {
        let sample = |pixel: &Pixel| {
            let straight = if index == 3 {
                1.0
            } else {
                light[usize::from(pixel[index])]
            };
            f16::from_f32(straight * f32::from(pixel[3]) / 255.0)
        };
        AnyChannel::new(name, FlatSamples::F16(picture.pixels.par_iter().map(sample).collect()))
    });
    write_channels(out, picture, channels)
}

/// Writes premultiplied linear light as half floats.
pub fn write_light(out: &mut dyn Write, light: &Bitmap<[f32; 4]>) -> io::Result<()> {
    let channels = RGBA.into_iter().enumerate().map(|(index, name)| {
        let sample = |pixel: &[f32; 4]| f16::from_f32(pixel[index].min(f16::MAX.into()));
        AnyChannel::new(name, FlatSamples::F16(light.pixels.par_iter().map(sample).collect()))
    });
    write_channels(out, light, channels)
}

/// Writes full floats as they are. The names must be ASCII.
pub fn write_data<const N: usize>(out: &mut dyn Write, data: &Bitmap<[f32; N]>, names: [&str; N]) -> io::Result<()> {
    let channels = names.into_iter().enumerate().map(|(index, name)| {
        AnyChannel::new(
            name,
            FlatSamples::F32(data.pixels.par_iter().map(|pixel| pixel[index]).collect()),
        )
    });
    write_channels(out, data, channels)
}

fn write_channels<P>(
    out: &mut dyn Write,
    picture: &Bitmap<P>,
    channels: impl Iterator<Item = AnyChannel<FlatSamples>>,
) -> io::Result<()> {
    let size = (picture.width as usize, picture.height as usize);
    let image = Image::from_encoded_channels(size, ENCODING, AnyChannels::sort(channels.collect()));
    let mut bytes = Cursor::new(Vec::new());
    image.write().to_unbuffered(&mut bytes).map_err(io::Error::other)?;
    out.write_all(bytes.get_ref())
}
