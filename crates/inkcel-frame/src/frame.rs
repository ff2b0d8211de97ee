//! What a back end is given.

use std::sync::Arc;

use glam::IVec2;
use inkcel_shading::layout::{self, Cluster, DRAW_CASTS_SHADOW, Draw, LINES_NONE, Style, View};

use crate::{Geometry, Texels, Version, Vertices};

/// Everything needed to draw one picture. `wgsl/raster/frame.wgsl` in `inkcel-shading` explains the fields.
#[derive(Clone)]
pub struct Frame {
    /// The camera, the lights and the settings of the whole picture.
    pub uniforms: Box<layout::Uniforms>,
    /// How many of its views are in use: the camera's, and one for each shadow map.
    pub view_count: u32,
    /// The draws, in the order of their triangle ids.
    pub draws: Vec<Draw>,
    /// The styles of the draws.
    pub styles: Vec<Style>,
    /// The clusters of all draws.
    pub clusters: Arc<Clusters>,
    /// The triangles.
    pub geometry: Arc<Geometry>,
    /// Those of the geometry, followed by the ones that this frame's pose bends.
    pub vertices: Arc<Vertices>,
    /// All textures.
    pub texels: Arc<Texels>,
}

/// The clusters of all draws, in the order of their triangle ids.
#[derive(Debug, Default)]
pub struct Clusters {
    /// Their version.
    pub version: Version,
    /// The clusters.
    pub list: Vec<Cluster>,
    /// How many vertices each has.
    pub vertex_counts: Vec<u16>,
}

impl Frame {
    /// A view, where 0 is the camera's.
    pub fn view(&self, view: u32) -> &View {
        &self.uniforms.views[view as usize]
    }

    /// The whole picture.
    pub fn bounds(&self) -> Rect {
        Rect::sized(self.view(0).size)
    }

    /// The texels of all shadow maps together.
    pub fn shadow_texels(&self) -> usize {
        (1..self.view_count)
            .map(|view| Rect::sized(self.view(view).size).area())
            .sum()
    }

    /// Whether `draw` appears in `view`.
    pub fn shows(view: u32, draw: &Draw) -> bool {
        view == 0 || draw.flags & DRAW_CASTS_SHADOW != 0
    }

    /// Whether anything compares neighbouring samples.
    pub fn has_lines(&self) -> bool {
        self.uniforms.lines.ink != 0 || self.replaces_samples()
    }

    /// Whether samples take the shading's `hard_line` before they are resolved.
    pub fn replaces_samples(&self) -> bool {
        self.uniforms.lines.hard != LINES_NONE
    }

    /// How far beyond a window the picture must be drawn for that window to come out as part of the whole.
    pub fn margin(&self) -> i32 {
        if self.has_lines() {
            self.uniforms.lines.reach.ceil() as i32 + layout::INK_APRON
        } else {
            0
        }
    }
}

impl Clusters {
    pub(crate) fn has_same_list(&self, other: &Self) -> bool {
        self.list == other.list && self.vertex_counts == other.vertex_counts
    }
}

/// The pixels from `min` up to, and not including, `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The top left pixel.
    pub min: IVec2,
    /// One past the bottom right pixel.
    pub max: IVec2,
}

impl Rect {
    /// Holds nothing, and changes nothing in a union.
    pub const EMPTY: Self = Self {
        min: IVec2::splat(i32::MAX / 2),
        max: IVec2::splat(i32::MIN / 2),
    };

    /// The rectangle of `size` at the origin.
    pub fn sized(size: IVec2) -> Self {
        Self {
            min: IVec2::ZERO,
            max: size,
        }
    }

    /// Its width and height.
    pub fn size(self) -> IVec2 {
        self.max - self.min
    }

    /// Whether it holds no pixel.
    pub fn is_empty(self) -> bool {
        self.max.x <= self.min.x || self.max.y <= self.min.y
    }

    /// How many pixels it holds.
    pub fn area(self) -> usize {
        if self.is_empty() {
            0
        } else {
            self.size().x as usize * self.size().y as usize
        }
    }

    /// The pixels in both.
    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        }
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// The rectangle with `margin` more pixels on every side.
    pub fn grown(self, margin: i32) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    /// The rectangle cut into bands of `rows` rows, from the top.
    pub fn bands(self, rows: i32) -> impl Iterator<Item = Self> {
        let tops = (self.min.y..self.max.y).step_by(rows.max(1) as usize);
        tops.map(move |top| Self {
            min: self.min.with_y(top),
            max: self.max.with_y(self.max.y.min(top + rows.max(1))),
        })
    }
}
