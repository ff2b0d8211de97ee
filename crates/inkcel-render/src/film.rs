//! The passes of one drawing, each in its own type.

use glam::Vec4;
use inkcel_frame::Frame;
use inkcel_scene::{Color, color, model::Bitmap};
use inkcel_shading::layout::SLOPE_AT_WHITE;
use rayon::prelude::*;

use crate::{Pass, Picture, painter::Pixels};

/// How finely a film holds colours and normals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// In 8 bits a channel.
    #[default]
    Bytes,
    /// As floats too, which are not rounded to 8 bits, nor cut off at white.
    Floats,
}

/// What one drawing fills: see [`Renderer::expose`](crate::Renderer::expose). Its memory is used again by the next.
#[derive(Clone, Debug, Default)]
pub struct Film {
    passes: Vec<Pass>,
    precision: Precision,
    /// By pass. Those that are not drawn are empty.
    pictures: [Picture; Pass::ALL.len()],
    floats: [Bitmap<[f32; 4]>; Pass::ALL.len()],
    depth: Bitmap<f32>,
}

fn resize<P: bytemuck::Zeroable>(bitmap: &mut Bitmap<P>, [width, height]: [u32; 2]) -> &mut [P] {
    let count = width as usize * height as usize;
    if bitmap.pixels.len() != count {
        bitmap.pixels = bytemuck::zeroed_vec(count);
    }
    bitmap.width = width;
    bitmap.height = height;
    &mut bitmap.pixels
}

/// The memory of `picture`, at `size`.
pub(crate) fn pixels_of(picture: &mut Picture, size: [u32; 2]) -> Pixels<'_> {
    Pixels::Words(resize(picture, size))
}

/// From encoded to linear light, both premultiplied. Above white the curve goes on straight, as in the shading.
fn linear(pixel: Vec4) -> [f32; 4] {
    if pixel.w <= 0.0 {
        return [0.0; 4];
    }
    let decode = |value: f32| color::decode(value.min(1.0)) + (value - 1.0).max(0.0) / SLOPE_AT_WHITE;
    ((pixel.truncate() / pixel.w).map(decode) * pixel.w)
        .extend(pixel.w)
        .into()
}

impl Film {
    /// A film that takes `passes`.
    pub fn new(passes: &[Pass], precision: Precision) -> Self {
        Self {
            passes: passes.to_vec(),
            precision,
            ..Self::default()
        }
    }

    /// A pass in 8-bit colour, if the film takes it. Depth is no colour: see [`Self::depth`].
    pub fn picture(&self, pass: Pass) -> Option<&Picture> {
        (self.passes.contains(&pass) && pass != Pass::Depth).then(|| &self.pictures[pass as usize])
    }

    /// The depth pass, if the film takes it.
    pub fn depth(&self) -> Option<&Bitmap<f32>> {
        self.passes.contains(&Pass::Depth).then_some(&self.depth)
    }

    /// A pass as floats, if the film takes it at [`Precision::Floats`]. The picture, flats, shade and highlight are
    /// premultiplied linear light. A normal is its x, y and z, then the share of the pixel that has it.
    pub fn floats(&self, pass: Pass) -> Option<&Bitmap<[f32; 4]>> {
        self.takes_floats(pass).then(|| &self.floats[pass as usize])
    }

    /// Each pass that it takes, in the order in which they were given.
    pub fn into_pictures(mut self) -> Vec<Picture> {
        let Bitmap { width, height, pixels } = self.depth;
        let pixels = pixels.into_iter().map(f32::to_le_bytes).collect();
        self.pictures[Pass::Depth as usize] = Picture { width, height, pixels };
        let take = |(index, pass): (usize, &Pass)| {
            let picture = &mut self.pictures[*pass as usize];
            if self.passes[index + 1..].contains(pass) {
                picture.clone()
            } else {
                std::mem::take(picture)
            }
        };
        self.passes.iter().enumerate().map(take).collect()
    }

    /// The bytes that it holds for each pixel, once it is exposed.
    pub fn pixel_bytes(&self) -> usize {
        let words = Pass::ALL
            .iter()
            .filter(|pass| self.planes() >> pass.plane() & 1 != 0)
            .count();
        let floats = Pass::ALL.into_iter().filter(|pass| self.takes_floats(*pass)).count();
        words * size_of::<u32>() + floats * size_of::<[f32; 4]>()
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.depth.pixels.is_empty() && self.pictures.iter().all(|picture| picture.pixels.is_empty())
    }

    fn takes_floats(&self, pass: Pass) -> bool {
        self.precision == Precision::Floats && self.passes.contains(&pass) && pass.wide_plane().is_some()
    }

    /// A bit for each plane that it needs.
    pub(crate) fn planes(&self) -> u32 {
        let wide = self
            .passes
            .iter()
            .filter(|pass| self.takes_floats(**pass))
            .filter_map(|pass| pass.wide_plane());
        let lines = self.takes_floats(Pass::Picture).then_some(Pass::Lines.planes());
        let planes = self
            .passes
            .iter()
            .map(|pass| pass.planes())
            .chain(wide.map(|first| 3 << first))
            .chain(lines);
        planes.fold(0, |all, planes| all | planes)
    }

    /// The memory for each plane at `size`, in the order of the planes.
    pub(crate) fn outputs(&mut self, size: [u32; 2]) -> Vec<(u32, Pixels<'_>)> {
        let planes = self.planes();
        let is_drawn = |plane: &u32| planes >> plane & 1 != 0;
        let mut outputs = Vec::new();
        for ((pass, picture), floats) in Pass::ALL.into_iter().zip(&mut self.pictures).zip(&mut self.floats) {
            if pass != Pass::Depth && is_drawn(&pass.plane()) {
                outputs.push((pass.plane(), pixels_of(picture, size)));
            }
            if let Some(plane) = pass.wide_plane().filter(is_drawn) {
                outputs.push((plane, Pixels::Floats(resize(floats, size))));
            }
        }
        if is_drawn(&Pass::Depth.plane()) {
            outputs.push((
                Pass::Depth.plane(),
                Pixels::Words(bytemuck::cast_slice_mut(resize(&mut self.depth, size))),
            ));
        }
        outputs.sort_by_key(|(plane, _)| *plane);
        outputs
    }

    /// Puts the float picture between its lines and its background, and makes the colours linear.
    pub(crate) fn finish_floats(&mut self, frame: &Frame) {
        let background = Vec4::from(Color::from_bytes(frame.uniforms.background.to_le_bytes()).0);
        let over = |top: Vec4, bottom: Vec4| top + bottom * (1.0 - top.w);
        let has_palette = frame.uniforms.palette.count > 0;
        let [picture, lines] = [Pass::Picture, Pass::Lines].map(|pass| &self.pictures[pass as usize].pixels);
        for (pass, floats) in Pass::ALL
            .into_iter()
            .zip(&mut self.floats)
            .filter(|(pass, _)| *pass != Pass::Normal)
        {
            floats
                .pixels
                .par_iter_mut()
                .enumerate()
                .with_min_len(4096)
                .for_each(|(index, pixel)| {
                    let own = Vec4::from(*pixel);
                    *pixel = linear(match pass {
                        Pass::Picture if has_palette => Color::from_bytes(picture[index]).premultiplied(),
                        Pass::Picture => over(Color::from_bytes(lines[index]).premultiplied(), over(own, background)),
                        _ => own,
                    });
                });
        }
    }
}
