//! Single pictures.

use std::slice;

use crate::{
    Animation, Bitmap, Blend, Destination, Format, Layer, Options, Result, Timeline,
    error::require,
    exr, jpeg,
    picture::{check, dimensions},
    png, save_layers, webp,
};

/// Writes `picture` in the format that the destination's extension names.
pub fn save(picture: &Bitmap, destination: &Destination) -> Result<()> {
    save_with(picture, destination, &Options::default())
}

/// Like [`save`], with a choice of format, quality and matte.
pub fn save_with(picture: &Bitmap, destination: &Destination, options: &Options) -> Result<()> {
    let format = options.format_for(destination)?;
    check(picture, format)?;
    match format {
        Format::Png | Format::Apng => destination.write_with(|out| png::write(out, picture)),
        Format::Jpeg => destination.write_with(|out| jpeg::write(out, picture, options)),
        Format::WebP => {
            destination.write_with(|out| out.write_all(&webp::encode(&picture.pixels, dimensions(picture))?))
        }
        Format::Exr => destination.write_with(|out| exr::write(out, picture)),
        Format::Psd => save_layers(
            &[Layer {
                name: "picture",
                picture,
                blend: Blend::Normal,
            }],
            picture,
            destination,
        ),
        Format::Gif | Format::Mp4 | Format::WebM => {
            let timeline = Timeline { frames: 1, fps: 1.0 };
            let mut animation = Animation::create(
                destination,
                dimensions(picture),
                timeline,
                slice::from_ref(picture),
                options,
            )?;
            animation.push(picture.clone())?;
            animation.finish()
        }
    }
}

/// The bytes of `picture` as a PNG file.
pub fn encode_png(picture: &Bitmap) -> Result<Vec<u8>> {
    check(picture, Format::Png)?;
    let mut bytes = Vec::new();
    png::write(&mut bytes, picture).expect("writing to memory cannot fail");
    Ok(bytes)
}

/// Writes a 16-bit grey PNG, as for depth, whatever the destination's extension.
pub fn save_grey16(picture: &Bitmap<u16>, destination: &Destination) -> Result<()> {
    check(picture, Format::Png)?;
    destination.write_with(|out| png::write_grey(out, picture))
}

/// Writes an EXR of half floats from premultiplied linear light, whatever the destination's extension.
pub fn save_light(light: &Bitmap<[f32; 4]>, destination: &Destination) -> Result<()> {
    check(light, Format::Exr)?;
    destination.write_with(|out| exr::write_light(out, light))
}

/// Writes an EXR of 32-bit floats, unchanged, whatever the destination's extension.
///
/// `names` are those of the channels, such as `["Z"]` for depth or `["R", "G", "B"]` for normals.
pub fn save_channels<const N: usize>(
    data: &Bitmap<[f32; N]>,
    names: [&str; N],
    destination: &Destination,
) -> Result<()> {
    check(data, Format::Exr)?;
    require(N > 0, || "an EXR needs at least one channel".into())?;
    for (index, name) in names.iter().enumerate() {
        let is_plain = (1..=31).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_graphic());
        require(is_plain, || {
            format!("the channel name {name:?} must be 1 to 31 ASCII characters, with no spaces")
        })?;
        require(!names[..index].contains(name), || {
            format!("two channels are named {name:?}")
        })?;
    }
    destination.write_with(|out| exr::write_data(out, data, names))
}
