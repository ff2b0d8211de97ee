//! Finds the clusters that can be seen, and sorts them into tiles.

use fearless_simd::{Level, dispatch};
use glam::IVec2;
use inkcel_frame::{Frame, Rect};
use inkcel_shading::{
    lanes::*,
    layout::{Globals, SUBPIXEL_SHIFT},
};
use rayon::prelude::*;

use crate::{
    ViewContext, clip,
    cluster::{Projected, Setup, lanes_of},
};

/// Clusters in one task.
const TASK: usize = 32;

/// Something to rasterise: a cluster, or one piece of a clipped triangle.
pub struct Item {
    pub draw: u32,
    /// The id of its first triangle.
    pub id: u32,
    /// The pixels that it may cover.
    pub area: Rect,
    /// No part of it is nearer.
    pub nearest: f32,
    pub piece: Option<Box<[[u32; 4]; 3]>>,
}

/// Adds the pieces of a triangle that needs clipping.
#[inline(always)]
fn add_pieces<S: Simd>(s: S, g: &Globals, draw: u32, id: u32, vertices: [u32; 3], items: &mut Vec<Item>) {
    let polygon = clip::clip(s, g, draw, vertices);
    for pair in polygon.windows(2).skip(1) {
        let piece = [polygon[0], pair[0], pair[1]];
        let Setup { low, high, .. } = Setup::new(s, g, draw, clip::spread(s, &piece));
        let area = Rect {
            min: IVec2::new(low[0][0], low[1][0]),
            max: IVec2::new(high[0][0], high[1][0]),
        };
        if !area.is_empty() {
            let nearest = piece.iter().map(|corner| f32::from_bits(corner[2])).fold(0.0, f32::max);
            items.push(Item {
                draw,
                id,
                area,
                nearest,
                piece: Some(Box::new(piece)),
            });
        }
    }
}

#[inline(always)]
fn add_cluster<S: Simd>(
    s: S,
    g: &Globals,
    context: &ViewContext,
    cluster: u32,
    projected: &mut Projected,
    items: &mut Vec<Item>,
) {
    let mut low = [I::<S>::splat(s, i32::MAX); 2];
    let mut high = [I::<S>::splat(s, i32::MIN); 2];
    let mut nearest = F::<S>::splat(s, 0.0);
    let mut outside = U::<S>::splat(s, 0);
    projected.load(
        s,
        g,
        context.frame,
        cluster,
        #[inline(always)]
        |corner| {
            let inside = corner.outside.simd_eq(0);
            for (axis, at) in [corner.x, corner.y].into_iter().enumerate() {
                low[axis] = inside.select(low[axis].min(at), low[axis]);
                high[axis] = inside.select(high[axis].max(at), high[axis]);
            }
            nearest = inside.select(max(s, corner.nearness, nearest), nearest);
            outside |= corner.outside;
        },
    );
    let low = IVec2::new(low[0].reduce_min(), low[1].reduce_min()) >> SUBPIXEL_SHIFT;
    let high = IVec2::new(high[0].reduce_max(), high[1].reduce_max()) >> SUBPIXEL_SHIFT;
    let area = Rect {
        min: low,
        max: high + 1,
    }
    .intersection(context.window);
    let draw = projected.draw;
    let needs_clipping = outside.simd_ne(0).any_true();
    let mut seen = false;
    for first in (0..projected.triangle_count).step_by(U::<S>::LEN) {
        if (seen || area.is_empty()) && !needs_clipping {
            break;
        }
        let batch = projected.batch(s, g, first);
        seen |= (batch.whole() & Setup::new(s, g, draw, batch.corners).visible()).any_true();
        for lane in lanes_of::<S>(batch.cut()) {
            let vertices = [0, 1, 2].map(|corner| projected.first_vertex + batch.indices[corner][lane]);
            s.vectorize(
                #[inline(always)]
                || add_pieces(s, g, draw, projected.first_id + (first + lane) as u32, vertices, items),
            );
        }
    }
    if seen {
        items.push(Item {
            draw,
            id: projected.first_id,
            area,
            nearest: nearest.reduce_max(),
            piece: None,
        });
    }
}

/// All that may cover a sample of the pass's window, in the order of their ids.
pub fn find_items(level: Level, context: &ViewContext) -> Vec<Vec<Item>> {
    let viewport = context.viewport(IVec2::ZERO, context.window, 0);
    let g = &context.globals(&viewport);
    let task = |projected: &mut Projected, (number, clusters): (usize, &[_])| {
        let mut items = Vec::with_capacity(TASK);
        dispatch!(level, s => for cluster in number * TASK..number * TASK + clusters.len() {
            if Frame::shows(context.view, &g.draws[g.clusters[cluster].draw as usize]) {
                add_cluster(s, g, context, cluster as u32, projected, &mut items);
            }
        });
        items
    };
    g.clusters
        .par_chunks(TASK)
        .enumerate()
        .map_init(Projected::default, task)
        .collect()
}

/// How a window is cut into tiles. Each tile draws its core and an apron around it.
#[derive(Clone, Copy)]
pub struct Grid {
    pub window: Rect,
    pub step: IVec2,
    pub apron: i32,
}

impl Grid {
    pub fn count(&self) -> IVec2 {
        (self.window.size() + self.step - 1) / self.step
    }

    pub fn tiles(&self) -> impl Iterator<Item = IVec2> + use<> {
        let count = self.count();
        (0..count.y).flat_map(move |y| (0..count.x).map(move |x| IVec2::new(x, y)))
    }

    pub fn core(&self, tile: IVec2) -> Rect {
        let min = self.window.min + tile * self.step;
        Rect {
            min,
            max: min + self.step,
        }
        .intersection(self.window)
    }

    fn number(&self, tile: IVec2) -> usize {
        (tile.y * self.count().x + tile.x) as usize
    }

    /// The numbers of the tiles that draw any of `area`.
    fn touched_by(&self, area: Rect) -> impl Iterator<Item = usize> {
        let area = area.grown(self.apron).intersection(self.window);
        let [first, last] = [area.min, area.max - 1].map(|pixel| (pixel - self.window.min) / self.step);
        let columns = self.count().x;
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| (y * columns + x) as usize))
    }
}

/// The items of each tile.
pub struct Bins<'a> {
    grid: Grid,
    tiles: Vec<Vec<&'a Item>>,
}

impl<'a> Bins<'a> {
    pub fn new(grid: Grid, items: &'a [Vec<Item>]) -> Self {
        let mut tiles = vec![Vec::new(); grid.count().element_product() as usize];
        for item in items.iter().flatten() {
            grid.touched_by(item.area).for_each(|tile| tiles[tile].push(item));
        }
        Self { grid, tiles }
    }

    pub fn of(&self, tile: IVec2) -> &[&'a Item] {
        &self.tiles[self.grid.number(tile)]
    }
}
