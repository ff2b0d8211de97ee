//! The CPU back end: a tiled rasteriser over SIMD lanes, on all cores.
//!
//! One pass over the clusters finds which can be seen, and where. Then each tile, on its own and within the cache,
//! finds the nearest triangle in every sample, shades each of those once a pixel, blends, looks for edges and resolves.
//! A last pass draws the ink. No result depends on the threads or on the instruction set.

mod bins;
mod clip;
mod cluster;
mod edges;
mod film;
mod finish;
mod fragments;
mod layers;
mod pixels;
mod raster;
mod swatch;
mod tile;
mod visibility;

use fearless_simd::{Level, dispatch};
use glam::IVec2;
use inkcel_frame::{Frame, Rect};
use inkcel_shading::layout::{Globals, INK_APRON, Viewport};
use rayon::prelude::*;

use crate::{
    bins::{Bins, Grid},
    tile::Tile,
};
pub use crate::{
    pixels::{fit_light, unpack_floats},
    swatch::{ink_swatch, swatch},
};

/// The pixels of a tile at four samples each. At one sample it has twice as many each way.
const TILE: IVec2 = IVec2::new(128, 64);

/// With fewer tiles than this to a thread, cores would idle at the end of a pass, so tiles are halved.
const TILES_A_THREAD: usize = 20;

/// Draws frames. It keeps the memory of the shadow maps from one to the next.
pub struct Cpu {
    level: Level,
    shadows: Vec<u32>,
}

impl Default for Cpu {
    fn default() -> Self {
        Self::with_level(Level::new())
    }
}

/// What every step of a pass over one view reads.
#[derive(Clone, Copy)]
struct ViewContext<'a> {
    frame: &'a Frame,
    shadows: &'a [u32],
    view: u32,
    window: Rect,
}

impl<'a> ViewContext<'a> {
    fn sample_shift(&self) -> u32 {
        self.frame.view(self.view).sample_shift
    }

    /// The viewport that holds `area`, where a row is `stride` pixels from `origin`.
    fn viewport(&self, origin: IVec2, area: Rect, stride: i32) -> Viewport {
        let area = area.intersection(self.window);
        Viewport {
            origin,
            low: area.min,
            high: area.max - 1,
            stride,
            view: self.view,
        }
    }

    /// The shading's variables, without those that a tile holds.
    fn globals(&self, viewport: &'a Viewport) -> Globals<'a> {
        let frame = self.frame;
        Globals {
            viewport,
            draws: &frame.draws,
            styles: &frame.styles,
            clusters: &frame.clusters.list,
            triangles: &frame.geometry.triangles,
            vertices: &frame.vertices.list,
            extras: &frame.vertices.extras,
            texels: &frame.texels.words,
            shadows: self.shadows,
            ..Globals::of(&frame.uniforms)
        }
    }

    /// Bins the view, and runs `draw` on every tile with its rows of each of `planes` in turn, which hold the window.
    /// The results are in no fixed order.
    fn each_tile<T: Send>(
        &self,
        level: Level,
        apron: i32,
        planes: &mut [&mut [u32]],
        draw: impl Fn(&mut Tile, &[&bins::Item], &mut [&mut [u32]]) -> T + Sync,
    ) -> Vec<T> {
        let mut held = if self.sample_shift() == 0 { 2 * TILE } else { TILE };
        if self.window.area() < TILES_A_THREAD * rayon::current_num_threads() * held.element_product() as usize {
            held.y /= 2;
        }
        let grid = Grid {
            window: self.window,
            step: held - 2 * apron,
            apron,
        };
        let items = bins::find_items(level, self);
        let bins = Bins::new(grid, &items);
        let row_count = held.y as usize * planes.len();
        let mut tiles: Vec<(IVec2, Vec<&mut [u32]>)> =
            grid.tiles().map(|at| (at, Vec::with_capacity(row_count))).collect();
        let width = self.window.size().x as usize;
        for plane in planes {
            let bands = plane.chunks_mut(width * grid.step.y as usize);
            for (band, pixels) in tiles.chunks_mut(grid.count().x as usize).zip(bands) {
                for line in pixels.chunks_mut(width) {
                    let pieces = line.chunks_mut(grid.step.x as usize);
                    band.iter_mut()
                        .zip(pieces)
                        .for_each(|((_, rows), piece)| rows.push(piece));
                }
            }
        }
        // Busy tiles go first, so that no core is left alone with one at the end.
        tiles.sort_by_key(|(at, _)| bins.of(*at).len().leading_zeros());
        let tile = |(at, mut rows): (IVec2, Vec<&mut [u32]>)| {
            Tile::with(self, grid.core(at), apron, held, bins.of(at), |tile| {
                draw(tile, bins.of(at), &mut rows)
            })
        };
        tiles.into_iter().par_bridge().map(tile).collect()
    }
}

impl Cpu {
    /// A back end that uses the instruction set `level`, and not the best that there is.
    pub fn with_level(level: Level) -> Self {
        Self {
            level,
            shadows: Vec::new(),
        }
    }

    /// Draws the shadow maps of `frame`, which its windows then share.
    pub fn prepare(&mut self, frame: &Frame) {
        let level = self.level;
        if self.shadows.len() < frame.shadow_texels() {
            // Fresh zeroed pages are first touched by the tiles, on all cores.
            self.shadows = vec![0; frame.shadow_texels() * 5 / 4];
        }
        for view in 1..frame.view_count {
            let window = Rect::sized(frame.view(view).size);
            let context = ViewContext {
                frame,
                shadows: &[],
                view,
                window,
            };
            let map = &mut self.shadows[frame.view(view).first_texel as usize..][..window.area()];
            context.each_tile(
                level,
                0,
                &mut [map],
                |tile, items, rows| dispatch!(level, s => tile.draw_shadow(s, &context, items, rows)),
            );
        }
    }

    /// Draws `window` of the frame that was last prepared. `planes` takes the rows of each of [`Frame::planes`].
    pub fn draw(&self, frame: &Frame, window: Rect, planes: &mut [&mut [u32]]) {
        let sizes = planes.iter().map(|plane| plane.len());
        assert!(
            sizes.eq(frame.planes().map(|_| window.area())),
            "each plane must fill the window"
        );
        let level = self.level;
        let context = ViewContext {
            frame,
            shadows: &self.shadows,
            view: 0,
            window,
        };
        let apron = if frame.has_lines() { INK_APRON } else { 0 };
        // Entering the pool once keeps its threads awake from one pass to the next.
        rayon::scope(|_| {
            let dabs = context.each_tile(
                level,
                apron,
                planes,
                |tile, items, rows| dispatch!(level, s => tile.draw(s, &context, items, rows)),
            );
            finish::finish(level, &context, &dabs, planes);
        });
    }
}
