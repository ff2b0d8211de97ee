//! A tile's samples, and the steps that it goes through.

use std::{cell::RefCell, ops::Range};

use glam::{IVec2, UVec4};
use inkcel_frame::{Frame, Rect};
use inkcel_shading::{
    lanes::*,
    layout::{DRAW_BLEND, DRAW_HULL, Globals, NO_TRIANGLE, PLANE_PICTURE, Viewport},
    shader,
};

use crate::{
    TILE, ViewContext, bins::Item, cluster::Projected, edges::Dab, film::Film, fragments::Fragments, layers::Layers,
    visibility::Candidates,
};

/// Rows start and end on multiples of this many pixels, which is a whole number of vectors at any width.
const ALIGN: i32 = MAX_LANES as i32;
/// Samples from one row to the next. The odd length keeps rows out of each other's cache sets.
const fn row_samples(width: i32, sample_shift: u32) -> i32 {
    (width << sample_shift) + ALIGN
}
pub const SAMPLES: usize = ((TILE.x * 4 + 2 * ALIGN) * TILE.y + 4 * ALIGN) as usize;

/// One value for each sample of a tile, starting on a cache line.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(align(64))]
pub struct Plane<T>(pub [T; SAMPLES]);

/// The samples of a tile.
pub struct Planes {
    pub nearnesses: Box<Plane<f32>>,
    pub ids: Box<Plane<u32>>,
    pub colors: Box<Plane<u32>>,
    /// These two are filled only for a frame with lines.
    pub normals: Box<Plane<u32>>,
    pub tags: Box<Plane<u32>>,
}

impl Planes {
    /// `g`, with the samples to compare.
    pub fn lend<'a>(&'a self, g: &Globals<'a>) -> Globals<'a> {
        Globals {
            colors: &self.colors.0,
            nearnesses: &self.nearnesses.0,
            normals: &self.normals.0,
            tags: &self.tags.0,
            ..*g
        }
    }
}

/// Where a tile is.
#[derive(Clone, Copy)]
pub struct Extent {
    pub viewport: Viewport,
    /// The pixels that it writes to the picture.
    pub core: Rect,
    /// The pixels whose samples are in use: those near anything drawn.
    pub active: Rect,
    pub sample_shift: u32,
}

impl Extent {
    /// The first sample of `pixel`.
    #[inline(always)]
    pub fn sample(&self, pixel: IVec2) -> usize {
        let inside = pixel - self.viewport.origin;
        ((inside.y * self.viewport.stride + inside.x) << self.sample_shift) as usize
    }

    /// `area`, widened to whole vectors.
    #[inline(always)]
    pub fn aligned(&self, area: Rect) -> Rect {
        let down = |x: i32| ((x - self.viewport.origin.x) & -ALIGN) + self.viewport.origin.x;
        Rect {
            min: area.min.with_x(down(area.min.x)),
            max: area.max.with_x(down(area.max.x + ALIGN - 1)),
        }
    }

    /// The samples of each row of `area`.
    #[inline(always)]
    pub fn rows(&self, area: Rect) -> impl Iterator<Item = (i32, Range<usize>)> + use<> {
        let extent = *self;
        (area.min.y..area.max.y).map(move |y| (y, extent.sample(area.min.with_y(y))..extent.sample(area.max.with_y(y))))
    }
}

/// All the memory that drawing a tile takes. Each thread has one.
pub struct Tile {
    pub extent: Extent,
    pub planes: Planes,
    pub projected: Projected,
    pub candidates: Candidates,
    pub fragments: Fragments,
    pub layers: Layers,
    pub seeds: Vec<UVec4>,
    pub film: Film,
}

thread_local! {
    static TILE_OF_THREAD: RefCell<Tile> = RefCell::new(Tile {
        extent: Extent { viewport: Viewport::default(), core: Rect::EMPTY, active: Rect::EMPTY, sample_shift: 0 },
        planes: Planes {
            nearnesses: bytemuck::zeroed_box(),
            ids: bytemuck::zeroed_box(),
            colors: bytemuck::zeroed_box(),
            normals: bytemuck::zeroed_box(),
            tags: bytemuck::zeroed_box(),
        },
        projected: Projected::default(),
        candidates: Candidates::default(),
        fragments: Fragments::new(SAMPLES),
        layers: Layers::default(),
        seeds: vec![UVec4::ZERO; SAMPLES],
        film: Film::default(),
    });
}

impl Tile {
    /// Runs `draw` on this thread's tile, placed to hold `core` with its apron, which make at most `held` pixels.
    pub fn with<T>(
        context: &ViewContext,
        core: Rect,
        apron: i32,
        held: IVec2,
        items: &[&Item],
        draw: impl FnOnce(&mut Self) -> T,
    ) -> T {
        TILE_OF_THREAD.with_borrow_mut(|tile| {
            let whole = core.grown(apron);
            let sample_shift = context.sample_shift();
            let drawn = items.iter().fold(Rect::EMPTY, |area, item| area.union(item.area));
            let drawn = drawn.grown(apron).intersection(whole).intersection(context.window);
            let viewport = context.viewport(whole.min, drawn, row_samples(held.x, sample_shift) >> sample_shift);
            tile.extent = Extent {
                viewport,
                core,
                active: Rect::EMPTY,
                sample_shift,
            };
            if !drawn.is_empty() {
                tile.extent.active = tile.extent.aligned(drawn);
            }
            draw(tile)
        })
    }

    #[inline(always)]
    fn clear(&mut self, nearness: f32, with_ids: bool) {
        for (_, row) in self.extent.rows(self.extent.active) {
            self.planes.nearnesses.0[row.clone()].fill(nearness);
            if with_ids {
                self.planes.ids.0[row].fill(NO_TRIANGLE);
            }
        }
    }

    /// Fills `rows`, which are the core's. `draw` gives the active part of a row, and the rest is `empty`.
    #[inline(always)]
    pub fn write(&self, rows: &mut [&mut [u32]], empty: u32, mut draw: impl FnMut(Range<usize>, &mut [u32])) {
        let Extent { core, active, .. } = self.extent;
        let shown = active.intersection(core);
        let mut line = [0; 2 * TILE.x as usize];
        for (y, row) in (core.min.y..).zip(rows) {
            if shown.is_empty() || !(shown.min.y..shown.max.y).contains(&y) {
                row.fill(empty);
                continue;
            }
            draw(
                self.extent.sample(active.min.with_y(y))..self.extent.sample(active.max.with_y(y)),
                &mut line,
            );
            let (before, rest) = row.split_at_mut((shown.min.x - core.min.x) as usize);
            let (middle, after) = rest.split_at_mut(shown.size().x as usize);
            before.fill(empty);
            middle.copy_from_slice(&line[(shown.min.x - active.min.x) as usize..][..middle.len()]);
            after.fill(empty);
        }
    }

    /// Draws a piece of a shadow map.
    #[inline(always)]
    pub fn draw_shadow<S: Simd>(&mut self, s: S, context: &ViewContext, items: &[&Item], rows: &mut [&mut [u32]]) {
        let viewport = self.extent.viewport;
        self.clear(0.0, false);
        self.find_shadow(s, &context.globals(&viewport), context.frame, items);
        let texels: &[u32] = bytemuck::cast_slice(&self.planes.nearnesses.0);
        self.write(rows, 0, |samples, line| {
            line[..samples.len()].copy_from_slice(&texels[samples])
        });
    }

    /// Finds and shades the nearest surface that is not blended, in each sample.
    #[inline(always)]
    fn draw_opaque<S: Simd>(&mut self, s: S, g: &Globals, frame: &Frame, items: &[&Item]) {
        let flags = |item: &Item| g.draws[item.draw as usize].flags;
        // A film shows what lies under the hulls, so there they are drawn last.
        let is_late = |item: &&Item| frame.has_film() && flags(item) & DRAW_HULL != 0;
        let opaque = items.iter().copied().filter(|item| flags(item) & DRAW_BLEND == 0);
        let (hulls, surfaces): (Vec<&Item>, Vec<&Item>) = opaque.partition(is_late);
        let has_hulls = !hulls.is_empty();
        self.clear(frame.view(0).far, true);
        if frame.has_film() {
            self.film.clear();
        }
        for (round, items) in [surfaces, hulls].into_iter().enumerate() {
            if round == 1 && has_hulls {
                self.film.keep_surfaces(&self.extent, &self.planes);
            }
            self.find_nearest(s, g, frame, items);
        }
        self.shade(s, g, frame, items, has_hulls);
    }

    /// Draws a piece of each plane, and gives the dabs of ink that start in it.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, s: S, context: &ViewContext, items: &[&Item], rows: &mut [&mut [u32]]) -> Vec<Dab> {
        let frame = context.frame;
        let viewport = self.extent.viewport;
        let g = &context.globals(&viewport);
        let mut dabs = Vec::new();
        if !self.extent.active.is_empty() {
            self.draw_opaque(s, g, frame, items);
            self.blend(s, g, frame, items);
            if frame.uniforms.lines.ink != 0 {
                dabs = self.find_dabs(s, g);
            }
            if frame.replaces_samples() {
                self.draw_hard_lines(s, g);
            }
        }
        if frame.has_film() {
            self.develop(s, g, frame);
        }
        for (plane, rows) in frame.planes().zip(rows.chunks_mut(self.extent.core.size().y as usize)) {
            if plane == PLANE_PICTURE {
                self.write_picture(s, g, rows);
            } else {
                self.write_developed(plane, rows);
            }
        }
        dabs
    }

    #[inline(always)]
    fn write_picture<S: Simd>(&self, s: S, g: &Globals, rows: &mut [&mut [u32]]) {
        let background = U::<S>::splat(s, g.frame.background);
        let colors = &self.planes.colors.0;
        let sample_shift = self.extent.sample_shift;
        self.write(
            rows,
            shader::resolve(s, g, background, background, background, background)[0],
            #[inline(always)]
            |samples, line| {
                for (vector, at) in samples.step_by(U::<S>::LEN << sample_shift).enumerate() {
                    let [a, b, c, d] = samples_of_pixels(s, colors, at, sample_shift);
                    store(shader::resolve(s, g, a, b, c, d), line, vector * U::<S>::LEN);
                }
            },
        );
    }
}

/// Each of the four samples of a vector of pixels, from sample `at` on. With one sample, all four are that one.
#[inline(always)]
pub fn samples_of_pixels<S: Simd>(s: S, plane: &[u32], at: usize, sample_shift: u32) -> [U<S>; 4] {
    if sample_shift == 0 {
        [load(s, plane, at); 4]
    } else {
        transpose(s, &plane[at..])
    }
}
