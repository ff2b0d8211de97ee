//! From a stage to pixels that the window can show.

use eframe::egui::ColorImage;
use inkcel::{Film, Picture, Precision, Renderer, Result, Stage};

use super::DrawRequest;

/// How many pixels of a picture of `size` to average along each side, so that a texture filter can do the rest.
fn shrinkage(size: [u32; 2], area_size: [u32; 2]) -> u32 {
    size[0]
        .div_ceil(2 * area_size[0].max(1))
        .max(size[1].div_ceil(2 * area_size[1].max(1)))
}

/// Whether a picture of `size` can be shown in `area_size` pixels without dropping any of its own.
pub fn fits_screen(size: [u32; 2], area_size: [u32; 2]) -> bool {
    shrinkage(size, area_size) == 1
}

/// Draws `stage` as `request` asks.
pub fn to_image(renderer: &Renderer, stage: &Stage, request: &DrawRequest) -> Result<ColorImage> {
    let mut film = Film::new(&[request.pass], Precision::Bytes);
    renderer.expose(stage, request.moment, &mut film)?;
    let picture = stage.visible(&film, request.pass).expect("the film takes this pass");
    Ok(match shrinkage(stage.size(), request.area_size) {
        1 => image(&picture),
        factor => image(&inkcel::shrunk(&picture, factor)),
    })
}

pub fn image(picture: &Picture) -> ColorImage {
    ColorImage::from_rgba_unmultiplied(
        [picture.width as usize, picture.height as usize],
        picture.pixels.as_flattened(),
    )
}
