//! From a stage to pixels that the window can show.

use eframe::egui::{Color32, ColorImage};
use inkcel::{Pass, Picture, Renderer, Result, Stage};

use super::DrawRequest;

/// How many pixels of a picture of `size` to average along each side, so that a texture filter can do the rest.
fn shrinkage(size: [u32; 2], area_size: [u32; 2]) -> usize {
    size[0].div_ceil(2 * area_size[0].max(1)).max(size[1].div_ceil(2 * area_size[1].max(1))) as usize
}

/// Whether a picture of `size` can be shown in `area_size` pixels without dropping any of its own.
pub fn fits_screen(size: [u32; 2], area_size: [u32; 2]) -> bool {
    shrinkage(size, area_size) == 1
}

/// Draws `stage` as `request` asks.
pub fn to_image(renderer: &Renderer, stage: &Stage, request: &DrawRequest) -> Result<ColorImage> {
    let picture = renderer.render_passes(stage, request.moment, &[request.pass])?.swap_remove(0);
    let image = if request.pass == Pass::Depth { depth_image(&picture, stage) } else { image(&picture) };
    Ok(match shrinkage(stage.size(), request.area_size) {
        1 => image,
        factor => shrunk(&image, factor),
    })
}

fn size(picture: &Picture) -> [usize; 2] {
    [picture.width as usize, picture.height as usize]
}

pub fn image(picture: &Picture) -> ColorImage {
    ColorImage::from_rgba_unmultiplied(size(picture), picture.pixels.as_flattened())
}

fn depth_image(picture: &Picture, stage: &Stage) -> ColorImage {
    let level = stage.depth_levels(255);
    ColorImage::new(size(picture), picture.pixels.iter().map(|bytes| Color32::from_gray(level(*bytes) as u8)).collect())
}

/// The average of each square of `factor` pixels a side.
fn shrunk(image: &ColorImage, factor: usize) -> ColorImage {
    let [width, height] = image.resolution().map(|side| side.div_ceil(factor));
    let average = |index: usize| {
        let span = |at: usize, side: usize| at * factor..((at + 1) * factor).min(side);
        let (columns, rows) = (span(index % width, image.width()), span(index / width, image.height()));
        let pixels = rows.clone().flat_map(|y| &image.pixels()[y * image.width()..][columns.clone()]);
        let sums = pixels.fold([0; 4], |sums, pixel| std::array::from_fn(|i| sums[i] + usize::from(pixel[i])));
        let [r, g, b, a] = sums.map(|sum: usize| (sum / (columns.len() * rows.len())) as u8);
        Color32::from_rgba_premultiplied(r, g, b, a)
    };
    ColorImage::new([width, height], (0..width * height).map(average).collect())
}
