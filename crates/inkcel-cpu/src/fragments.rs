//! Shades each visible triangle once in each pixel that it shows in.
//!
//! The first sample of a pixel to show a triangle *leads* the others that do. Leaders are packed into full vectors of
//! one draw, so that the draw's style is uniform, and their results are then spread to the samples that they lead.

use std::ops::Range;

use inkcel_shading::{
    lanes::*,
    layout::{Globals, NO_TRIANGLE, TAG_BACKGROUND},
    shader,
};

use crate::{bins::Item, tile::Tile};

/// Triangles to shade. A place holds x and y within the tile, the samples covered, and the leader: a byte each.
pub struct Fragments {
    ids: Vec<u32>,
    places: Vec<u32>,
    spare_ids: Vec<u32>,
    spare_places: Vec<u32>,
}

/// The colour, normal and tag of the fragments at `place` of a tile.
#[inline(always)]
pub fn shade_at<S: Simd>(s: S, g: &Globals, draw: u32, id: U<S>, place: U<S>) -> (U<S>, U<S>, U<S>) {
    let (x, y): (I<S>, I<S>) = ((place & 255).bitcast(), ((place >> 8) & 255).bitcast());
    shader::shade_fragment(s, g, draw, id, x + g.viewport.origin.x, y + g.viewport.origin.y, (place >> 16) & 15)
}

/// Appends the lanes `kept` to `list`, which holds `count` values.
#[inline(always)]
pub fn append<S: Simd>(list: &mut [u32], count: usize, values: U<S>, kept: Mask<S>) -> usize {
    store(values.compress(kept), list, count);
    count + kept.to_bitmask().count_ones() as usize
}

/// The values of the samples 1, 2 and 3 before each in its pixel, or `none`.
#[inline(always)]
fn earlier<S: Simd>(values: U<S>, none: U<S>) -> [U<S>; 3] {
    [
        none.slide_within_blocks::<3>(values),
        none.slide_within_blocks::<2>(values),
        none.slide_within_blocks::<1>(values),
    ]
}

impl Fragments {
    pub fn new(capacity: usize) -> Self {
        let [ids, places, spare_ids, spare_places] = [(); 4].map(|()| vec![0; capacity]);
        Self { ids, places, spare_ids, spare_places }
    }

    /// Moves the fragments of `range` whose id is below `limit` to its front, and gives where they end.
    #[inline(always)]
    fn split<S: Simd>(&mut self, s: S, range: Range<usize>, limit: u32) -> usize {
        let (mut low, mut high) = (range.start, 0);
        // A whole vector is written each time, so what follows the range is put back afterwards.
        let after: [U<S>; 2] = [load(s, &self.ids, range.end), load(s, &self.places, range.end)];
        for at in range.clone().step_by(U::<S>::LEN) {
            let (id, place): (U<S>, U<S>) = (load(s, &self.ids, at), load(s, &self.places, at));
            let valid = (lane_numbers(s) + at as u32).simd_lt(range.end as u32);
            let (below, above) = (valid & id.simd_lt(limit), valid & id.simd_ge(limit));
            append::<S>(&mut self.ids, low, id, below);
            low = append::<S>(&mut self.places, low, place, below);
            append::<S>(&mut self.spare_ids, high, id, above);
            high = append::<S>(&mut self.spare_places, high, place, above);
        }
        self.ids[low..range.end].copy_from_slice(&self.spare_ids[..high]);
        self.places[low..range.end].copy_from_slice(&self.spare_places[..high]);
        store(after[0], &mut self.ids, range.end);
        store(after[1], &mut self.places, range.end);
        low
    }
}

impl Tile {
    /// Lists the leaders, and gives how many there are.
    #[inline(always)]
    fn find_leaders<S: Simd>(&mut self, s: S) -> usize {
        let (extent, none) = (self.extent, U::<S>::splat(s, NO_TRIANGLE));
        let sample = lane_numbers(s) & ((1 << extent.sample_shift) - 1);
        let own_bit = U::<S>::splat(s, 1 << 16) << sample;
        let mut count = 0;
        for (y, row) in extent.rows(extent.active) {
            let start = (extent.active.min.x - extent.viewport.origin.x) | (y - extent.viewport.origin.y) << 8;
            let mut place = ((lane_numbers(s) >> extent.sample_shift) + start as u32) | sample << 24 | own_bit;
            for at in row.step_by(U::<S>::LEN) {
                let id: U<S> = load(s, &self.planes.ids.0, at);
                let (mut leads, mut covered) = (id.simd_ne(none), place);
                if extent.sample_shift != 0 {
                    let [one, two, three] = earlier::<S>(id, none);
                    leads &= id.simd_ne(one) & id.simd_ne(two) & id.simd_ne(three);
                    covered = id.simd_eq(id.slide_within_blocks::<1>(none)).select(covered | own_bit << 1, covered);
                    covered = id.simd_eq(id.slide_within_blocks::<2>(none)).select(covered | own_bit << 2, covered);
                    covered = id.simd_eq(id.slide_within_blocks::<3>(none)).select(covered | own_bit << 3, covered);
                }
                append::<S>(&mut self.fragments.ids, count, id, leads);
                count = append::<S>(&mut self.fragments.places, count, covered, leads);
                place += U::<S>::LEN as u32 >> extent.sample_shift;
            }
        }
        count
    }

    #[inline(always)]
    fn shade_leaders<S: Simd>(&mut self, s: S, g: &Globals, draw: u32, range: Range<usize>, with_lines: bool) {
        for at in range.clone().step_by(U::<S>::LEN) {
            let place: U<S> = load(s, &self.fragments.places, at);
            let (color, normal, tag) = shade_at(s, g, draw, load(s, &self.fragments.ids, at), place);
            let pixel = ((place >> 8) & 255) * g.viewport.stride as u32 + (place & 255);
            let leader = (pixel << self.extent.sample_shift) | place >> 24;
            for lane in 0..U::<S>::LEN.min(range.end - at) {
                self.planes.colors.0[leader[lane] as usize] = color[lane];
                if with_lines {
                    self.planes.normals.0[leader[lane] as usize] = normal[lane];
                    self.planes.tags.0[leader[lane] as usize] = tag[lane];
                }
            }
        }
    }

    /// Gives each sample its leader's values, or the background's.
    #[inline(always)]
    fn spread<S: Simd>(&mut self, s: S, background: u32, with_lines: bool) {
        let (extent, none, planes) = (self.extent, U::<S>::splat(s, NO_TRIANGLE), &mut self.planes);
        let all =
            [(&mut planes.colors.0, background), (&mut planes.normals.0, 0), (&mut planes.tags.0, TAG_BACKGROUND)];
        for (plane, empty) in all.into_iter().take(if with_lines { 3 } else { 1 }) {
            for (_, row) in extent.rows(extent.active) {
                for at in row.step_by(U::<S>::LEN) {
                    let (id, mut value): (U<S>, U<S>) = (load(s, &planes.ids.0, at), load(s, plane, at));
                    if extent.sample_shift != 0 {
                        for (other_id, other) in earlier::<S>(id, none).into_iter().zip(earlier::<S>(value, none)) {
                            value = id.simd_eq(other_id).select(other, value);
                        }
                    }
                    store(id.simd_eq(none).select(U::<S>::splat(s, empty), value), plane, at);
                }
            }
        }
    }

    /// Fills the colour plane from the id plane, and with lines the normal and tag planes.
    #[inline(always)]
    pub fn shade<S: Simd>(&mut self, s: S, g: &Globals, items: &[&Item], with_lines: bool) {
        let mut draws: Vec<u32> = items.iter().map(|item| item.draw).collect();
        draws.dedup();
        let mut pending = vec![(0..self.find_leaders(s), &draws[..])];
        while let Some((range, draws)) = pending.pop() {
            match draws.split_at(draws.len() / 2) {
                _ if range.is_empty() => {}
                ([], only) => self.shade_leaders(s, g, only[0], range, with_lines),
                (low, high) => {
                    let middle = self.fragments.split(s, range.clone(), g.draws[high[0] as usize].first_id);
                    pending.extend([(range.start..middle, low), (middle..range.end, high)]);
                }
            }
        }
        self.spread(s, g.frame.background, with_lines);
    }
}
