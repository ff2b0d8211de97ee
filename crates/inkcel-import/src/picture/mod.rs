//! Pictures: their size from the header at once, their pixels when asked.

mod bmp;
mod dds;
mod derived;
mod psd;

use std::{io::Cursor, sync::Arc};

pub use derived::{Channel, Derived, Opacity};
use image::{DynamicImage, ImageFormat, ImageReader};
use inkcel_scene::{
    color,
    model::{Bitmap, Image, ImageFile},
};

use crate::{
    Error,
    error::{Result, contained},
    format::reject_impostor,
    limits::{DECODED_BYTES, PICTURE_SIDE},
    text::printable,
};

#[derive(Clone, Copy)]
enum Codec {
    Common(ImageFormat),
    Dds,
    Psd,
    Ktx2,
}

/// A picture that is not yet decoded, of a size within the limits.
pub struct EncodedImage {
    bytes: Arc<Vec<u8>>,
    codec: Codec,
    size: (u32, u32),
}

fn unreadable(reason: impl std::fmt::Display) -> Error {
    error!(Damaged, "the picture cannot be read: {reason}")
}

impl EncodedImage {
    /// The content tells the format, since names often lie about it.
    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        reject_impostor(&bytes)?;
        let codec = match bytes.as_slice() {
            [b'D', b'D', b'S', b' ', ..] => Codec::Dds,
            [b'8', b'B', b'P', b'S', ..] => Codec::Psd,
            [0xab, b'K', b'T', b'X', ..] => Codec::Ktx2,
            // TGA has no signature, only a palette flag and an image type.
            [_, 0 | 1, 1..=3 | 9..=11, ..] if !bytes.starts_with(&[0, 0, 1, 0]) => Codec::Common(ImageFormat::Tga),
            _ => Codec::Common(image::guess_format(&bytes).map_err(|_| {
                error!(
                    Unsupported,
                    "it is not a kind of picture that inkcel reads. Save it as PNG"
                )
            })?),
        };
        let mut picture = Self {
            bytes: Arc::new(bytes),
            codec,
            size: (0, 0),
        };
        picture.size = contained(|| picture.read_size())?;
        ensure!(picture.texels() > 0, "the picture has no pixels");
        PICTURE_SIDE.check(picture.size.0.max(picture.size.1) as usize)?;
        Ok(picture)
    }

    pub fn texels(&self) -> usize {
        self.size.0 as usize * self.size.1 as usize
    }

    pub fn into_image(self, name: &str) -> Image {
        let shown = printable(name);
        let name = shown.clone();
        let explain = move |error: Error| format!("texture \"{name}\": {}", printable(error.problem()));
        let file = match self.codec {
            Codec::Common(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => Some(ImageFile {
                bytes: self.bytes.clone(),
                is_jpeg: format == ImageFormat::Jpeg,
            }),
            _ => None,
        };
        let image = Image::new(&shown, move || Ok(contained(|| self.decode()).map_err(&explain)?));
        file.into_iter().fold(image, Image::from_file)
    }

    /// Its pixels as linear light.
    pub fn decode_light(&self) -> Result<Bitmap<[f32; 3]>> {
        let pixels = contained(|| match self.codec {
            Codec::Common(format @ (ImageFormat::Hdr | ImageFormat::OpenExr)) => {
                let light = self.reader(format).decode().map_err(unreadable)?.into_rgb32f();
                let usable = |value: f32| if value.is_finite() { value.max(0.0) } else { 0.0 };
                Ok(light.pixels().map(|pixel| pixel.0.map(usable)).collect())
            }
            _ => {
                let light: [f32; 256] = std::array::from_fn(|byte| color::decode(byte as f32 / 255.0));
                Ok(self
                    .decode()?
                    .pixels
                    .iter()
                    .map(|&[r, g, b, _]| [r, g, b].map(|byte| light[usize::from(byte)]))
                    .collect())
            }
        })?;
        Ok(Bitmap {
            width: self.size.0,
            height: self.size.1,
            pixels,
        })
    }

    fn reader(&self, format: ImageFormat) -> ImageReader<Cursor<&[u8]>> {
        let mut limits = image::Limits::no_limits();
        limits.max_alloc = Some(DECODED_BYTES.max as u64);
        let mut reader = ImageReader::with_format(Cursor::new(self.bytes.as_slice()), format);
        reader.limits(limits);
        reader
    }

    fn read_size(&self) -> Result<(u32, u32)> {
        let word = |at: usize| {
            let mut header = crate::cursor::Cursor::new(&self.bytes);
            header.take(at)?;
            header.array()
        };
        Ok(match self.codec {
            Codec::Common(format) => self.reader(format).into_dimensions().map_err(unreadable)?,
            Codec::Dds => (u32::from_le_bytes(word(16)?), u32::from_le_bytes(word(12)?)),
            Codec::Psd => (u32::from_be_bytes(word(18)?), u32::from_be_bytes(word(14)?)),
            Codec::Ktx2 => (u32::from_le_bytes(word(20)?), u32::from_le_bytes(word(24)?)),
        })
    }

    fn decode(&self) -> Result<Bitmap> {
        let bytes = match self.codec {
            Codec::Common(ImageFormat::Bmp) => {
                let colors = srgb_bytes(self.reader(ImageFormat::Bmp).decode().map_err(unreadable)?);
                bmp::with_alpha(&self.bytes, colors)
            }
            Codec::Common(format) => srgb_bytes(self.reader(format).decode().map_err(unreadable)?),
            Codec::Dds => dds::decode(&self.bytes)?,
            Codec::Psd => psd::decode(&self.bytes)?,
            Codec::Ktx2 => decode_ktx2(&self.bytes)?,
        };
        ensure!(
            bytes.len() == self.texels() * 4,
            "the picture is not of the size that its header gives"
        );
        let pixels = bytemuck::try_cast_vec(bytes).unwrap_or_else(|(_, bytes)| bytes.as_chunks().0.to_vec());
        Ok(Bitmap {
            width: self.size.0,
            height: self.size.1,
            pixels,
        })
    }
}

fn srgb_bytes(mut image: DynamicImage) -> Vec<u8> {
    match &mut image {
        DynamicImage::ImageRgb32F(light) => light.iter_mut().for_each(|value| *value = color::encode(*value)),
        DynamicImage::ImageRgba32F(light) => {
            light
                .pixels_mut()
                .flat_map(|pixel| &mut pixel.0[..3])
                .for_each(|value| *value = color::encode(*value));
        }
        _ => {}
    }
    image.into_rgba8().into_raw()
}

#[cfg(feature = "ktx2")]
fn decode_ktx2(bytes: &[u8]) -> Result<Vec<u8>> {
    use basisu::{DecodeFlags, TargetFormat, Transcoder};
    let pixels = Transcoder::new(bytes).and_then(|file| file.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE));
    pixels.map_err(|reason| unreadable(format_args!("it is not Basis Universal data ({reason:?})")))
}

#[cfg(not(feature = "ktx2"))]
fn decode_ktx2(_: &[u8]) -> Result<Vec<u8>> {
    Err(crate::error::needs_feature("ktx2"))
}
