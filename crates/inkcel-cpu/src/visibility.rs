//! Finds the nearest triangle in each sample of a tile.

use inkcel_frame::Frame;
use inkcel_shading::{
    lanes::*,
    layout::{CLUSTER_SHIFT, DRAW_BLEND, DRAW_CUTOUT, Globals},
    shader,
};

use crate::{
    bins::Item,
    clip,
    cluster::{Projected, Setup, lanes_of},
    fragments::place_of,
    raster::{self, Footprint, Sink},
    tile::{Extent, Planes, Tile},
};

/// Keeps what is nearest. Of two that are equally near, the higher id wins, which is the later in its file.
struct Nearest<'a>(&'a mut [f32], &'a mut [u32]);

impl<S: Simd> Sink<S> for Nearest<'_> {
    #[inline(always)]
    fn cover(&mut self, s: S, at: usize, inside: Mask<S>, nearness: F<S>, id: u32) {
        let (old, old_id): (F<S>, U<S>) = (load(s, self.0, at), load(s, self.1, at));
        // Between positive floats, the next smaller is one less in its bits. As a signed number, no triangle is -1.
        let is_later = old_id.bitcast::<I<S>>().simd_lt(id as i32);
        let bar = is_later.select(old.bitcast::<I<S>>() - 1, old.bitcast());
        let wins = inside & nearness.bitcast::<I<S>>().simd_gt(bar);
        store(wins.select(nearness, old), self.0, at);
        store(wins.select(U::<S>::splat(s, id), old_id), self.1, at);
    }
}

/// Keeps the nearest shadow texel, for a style with this `caster`.
struct Shadow<'a>(&'a mut [f32], &'a Globals<'a>, u32);

impl<S: Simd> Sink<S> for Shadow<'_> {
    #[inline(always)]
    fn cover(&mut self, s: S, at: usize, inside: Mask<S>, nearness: F<S>, _: u32) {
        let old: I<S> = load::<S, F<S>>(s, self.0, at).bitcast();
        let texel = shader::shadow_texel(s, self.1, nearness, U::<S>::splat(s, self.2));
        store(
            inside.select(old.max(texel.bitcast::<I<S>>()), old).bitcast::<F<S>>(),
            self.0,
            at,
        );
    }
}

/// Samples of a cut-out surface that would be nearest, if it turns out to be there.
#[derive(Default)]
pub struct Candidates {
    samples: Vec<u32>,
    nearnesses: Vec<f32>,
    ids: Vec<u32>,
}

struct Collect<'a>(&'a [f32], &'a mut Candidates);

impl<S: Simd> Sink<S> for Collect<'_> {
    #[inline(always)]
    fn cover(&mut self, s: S, at: usize, inside: Mask<S>, nearness: F<S>, id: u32) {
        let wins = inside & nearness.simd_ge(load::<S, F<S>>(s, self.0, at));
        if wins.any_true() {
            let count = wins.to_bitmask().count_ones() as usize;
            self.1
                .samples
                .extend_from_slice(&(lane_numbers(s) + at as u32).compress(wins).as_slice()[..count]);
            self.1
                .nearnesses
                .extend_from_slice(&nearness.compress(wins).as_slice()[..count]);
            self.1.ids.resize(self.1.samples.len(), id);
        }
    }
}

impl Candidates {
    /// Passes the candidates where `draw` is solid on to `sink`, and forgets them all.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, s: S, g: &Globals, draw: u32, sample_shift: u32, sink: &mut impl Sink<S>) {
        let count = self.samples.len();
        self.samples.resize(count + MAX_LANES, 0);
        self.ids
            .resize(count + MAX_LANES, self.ids.last().copied().unwrap_or_default());
        for first in (0..count).step_by(U::<S>::LEN) {
            let sample: U<S> = load(s, &self.samples, first);
            let place: I<S> = place_of::<S>(g, sample >> sample_shift).bitcast();
            let (x, y) = shader::sample_eighths(s, g, sample & ((1 << sample_shift) - 1), sample_shift);
            let x = ((place & 255) + g.viewport.origin.x).to_float::<F<S>>() + x.to_float::<F<S>>() / 8.0;
            let y = ((place >> 8) + g.viewport.origin.y).to_float::<F<S>>() + y.to_float::<F<S>>() / 8.0;
            let solid = shader::is_solid(s, g, g.viewport.view, draw, load(s, &self.ids, first), x, y);
            for index in lanes_of::<S>(solid)
                .map(|lane| first + lane)
                .filter(|&index| index < count)
            {
                let at = self.samples[index] as usize;
                let lane = self.samples[index] % U::<S>::LEN as u32;
                let nearness = F::<S>::splat(s, self.nearnesses[index]);
                sink.cover(
                    s,
                    at - lane as usize,
                    lane_numbers(s).simd_eq(lane),
                    nearness,
                    self.ids[index],
                );
            }
        }
        self.samples.clear();
        self.nearnesses.clear();
        self.ids.clear();
    }
}

/// Whether every sample that `item` could cover already holds something nearer.
#[inline(always)]
pub fn is_hidden<S: Simd>(s: S, extent: &Extent, planes: &Planes, item: &Item) -> bool {
    // Interpolating may overshoot the nearest corner by a rounding error, and a shadow texel's low byte is not depth.
    let nearest = item.nearest * 1.0001;
    for (_, row) in extent.rows(item.area.intersection(extent.active)) {
        let mut farthest = F::<S>::splat(s, f32::MAX);
        for at in (row.start & !(U::<S>::LEN - 1)..row.end).step_by(U::<S>::LEN) {
            farthest = farthest.min(load::<S, F<S>>(s, &planes.nearnesses.0, at));
        }
        if farthest.simd_le(nearest).any_true() {
            return false;
        }
    }
    true
}

/// Gives `sink` every sample of the tile that `item` covers.
#[inline(always)]
pub fn rasterise<S: Simd>(
    s: S,
    g: &Globals,
    frame: &Frame,
    item: &Item,
    projected: &mut Projected,
    sink: &mut impl Sink<S>,
) {
    let lanes = Footprint::new(s, g);
    let count = match item.piece {
        Some(_) => 1,
        None => {
            s.vectorize(
                #[inline(always)]
                || projected.load(s, g, frame, item.id >> CLUSTER_SHIFT, drop),
            );
            projected.triangle_count
        }
    };
    for first in (0..count).step_by(U::<S>::LEN) {
        let (corners, drawn) = match &item.piece {
            Some(piece) => (clip::spread(s, piece), lane_numbers(s).simd_eq(0)),
            None => {
                let batch = projected.batch(s, g, first);
                (batch.corners, batch.whole())
            }
        };
        raster::draw(
            s,
            g,
            lanes,
            &Setup::new(s, g, item.draw, corners),
            drawn,
            item.id + first as u32,
            sink,
        );
    }
}

fn nearest_first(mut items: Vec<&Item>) -> Vec<&Item> {
    items.sort_unstable_by_key(|item| !item.nearest.to_bits());
    items
}

impl Tile {
    #[inline(always)]
    fn collect<S: Simd>(&mut self, s: S, g: &Globals, frame: &Frame, item: &Item) {
        let mut sink = Collect(&self.planes.nearnesses.0, &mut self.candidates);
        s.vectorize(
            #[inline(always)]
            || rasterise(s, g, frame, item, &mut self.projected, &mut sink),
        );
    }

    /// Draws `items` into the nearness and id planes.
    #[inline(always)]
    pub fn find_nearest<S: Simd>(&mut self, s: S, g: &Globals, frame: &Frame, items: Vec<&Item>) {
        for item in nearest_first(items) {
            if is_hidden(s, &self.extent, &self.planes, item) {
                continue;
            }
            if g.draws[item.draw as usize].flags & DRAW_CUTOUT != 0 {
                self.collect(s, g, frame, item);
                let mut sink = Nearest(&mut self.planes.nearnesses.0, &mut self.planes.ids.0);
                self.candidates
                    .settle(s, g, item.draw, self.extent.sample_shift, &mut sink);
            } else {
                let mut sink = Nearest(&mut self.planes.nearnesses.0, &mut self.planes.ids.0);
                s.vectorize(
                    #[inline(always)]
                    || rasterise(s, g, frame, item, &mut self.projected, &mut sink),
                );
            }
        }
    }

    /// Fills the nearness plane with shadow texels.
    #[inline(always)]
    pub fn find_shadow<S: Simd>(&mut self, s: S, g: &Globals, frame: &Frame, items: &[&Item]) {
        for item in nearest_first(items.to_vec()) {
            if is_hidden(s, &self.extent, &self.planes, item) {
                continue;
            }
            let draw = &g.draws[item.draw as usize];
            let caster = g.styles[draw.style as usize].caster;
            if draw.flags & (DRAW_CUTOUT | DRAW_BLEND) != 0 {
                self.collect(s, g, frame, item);
                self.candidates.settle(
                    s,
                    g,
                    item.draw,
                    0,
                    &mut Shadow(&mut self.planes.nearnesses.0, g, caster),
                );
            } else {
                rasterise(
                    s,
                    g,
                    frame,
                    item,
                    &mut self.projected,
                    &mut Shadow(&mut self.planes.nearnesses.0, g, caster),
                );
            }
        }
    }
}
