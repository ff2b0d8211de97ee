//! Shades each visible triangle once in each pixel that it shows in.
//!
//! The first sample of a pixel to show a triangle *leads* the others that do. Leaders are packed into full vectors of
//! one draw, so that the draw's style is uniform, and their results are then spread to the samples that they lead.

use std::ops::Range;

use inkcel_frame::Frame;
use inkcel_shading::{
    lanes::*,
    layout::{FILM_WORDS, Globals, NO_TRIANGLE, TAG_BACKGROUND},
    shader,
};

use crate::{
    bins::Item,
    tile::{Extent, Planes, Tile},
};

/// A vector of the shading's `Fragment`: its colour, normal and tag, then its film sample.
pub type Shaded<S> = [U<S>; 3 + FILM_WORDS as usize];

/// What is kept of the fragments that are shaded.
#[derive(Clone, Copy)]
struct Kept {
    color: bool,
    /// The normal and the tag.
    lines: bool,
    film: bool,
}

/// Triangles to shade. A place holds x and y within the tile, the samples covered, and the leader: a byte each.
pub struct Fragments {
    ids: Vec<u32>,
    places: Vec<u32>,
    spare_ids: Vec<u32>,
    spare_places: Vec<u32>,
}

/// The x and y of a place, for pixels that are counted through the tile's rows.
#[inline(always)]
pub fn place_of<S: Simd>(g: &Globals, pixel: U<S>) -> U<S> {
    let number: F<S> = pixel.bitcast::<I<S>>().to_float();
    let row: U<S> = ((number + 0.5) / g.viewport.stride as f32).to_int::<I<S>>().bitcast();
    (pixel - row * g.viewport.stride as u32) | row << 8
}

/// The fragments at `place` of a tile.
#[inline(always)]
pub fn shade_at<S: Simd>(s: S, g: &Globals, draw: u32, id: U<S>, place: U<S>) -> Shaded<S> {
    let x = (place & 255).bitcast::<I<S>>() + g.viewport.origin.x;
    let y = ((place >> 8) & 255).bitcast::<I<S>>() + g.viewport.origin.y;
    shader::shade_fragment(s, g, draw, id, x, y, (place >> 16) & 15)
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

/// Gives each sample of `planes` its leader's value. One with no triangle takes the word that comes with its plane, or
/// else keeps its own.
#[inline(always)]
fn spread<S: Simd, const N: usize>(s: S, extent: &Extent, ids: &[u32], mut planes: [(&mut [u32], Option<u32>); N]) {
    let none = U::<S>::splat(s, NO_TRIANGLE);
    for (_, row) in extent.rows(extent.active) {
        for at in row.step_by(U::<S>::LEN) {
            let id: U<S> = load(s, ids, at);
            let is_empty = id.simd_eq(none);
            let [one, two, three] = earlier::<S>(id, none);
            let is_led = [id.simd_eq(one), id.simd_eq(two), id.simd_eq(three)];
            for (plane, empty) in &mut planes {
                let own: U<S> = load(s, plane, at);
                let mut value = own;
                if extent.sample_shift != 0 {
                    for (is_led, other) in is_led.into_iter().zip(earlier::<S>(own, none)) {
                        value = is_led.select(other, value);
                    }
                }
                let empty = if let Some(empty) = *empty {
                    U::<S>::splat(s, empty)
                } else {
                    own
                };
                store(is_empty.select(empty, value), plane, at);
            }
        }
    }
}

impl Fragments {
    pub fn new(capacity: usize) -> Self {
        let [ids, places, spare_ids, spare_places] = [(); 4].map(|()| vec![0; capacity]);
        Self {
            ids,
            places,
            spare_ids,
            spare_places,
        }
    }

    /// Moves the fragments of `range` whose id is below `limit` to its front, and gives where they end.
    #[inline(always)]
    fn split<S: Simd>(&mut self, s: S, range: Range<usize>, limit: u32) -> usize {
        let mut low = range.start;
        let mut high = 0;
        // A whole vector is written each time, so what follows the range is put back afterwards.
        let after: [U<S>; 2] = [load(s, &self.ids, range.end), load(s, &self.places, range.end)];
        for at in range.clone().step_by(U::<S>::LEN) {
            let (id, place): (U<S>, U<S>) = (load(s, &self.ids, at), load(s, &self.places, at));
            let valid = (lane_numbers(s) + at as u32).simd_lt(range.end as u32);
            let below = valid & id.simd_lt(limit);
            let above = valid & id.simd_ge(limit);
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
        let extent = self.extent;
        let none = U::<S>::splat(s, NO_TRIANGLE);
        let sample = lane_numbers(s) & ((1 << extent.sample_shift) - 1);
        let own_bit = U::<S>::splat(s, 1 << 16) << sample;
        let mut count = 0;
        for (y, row) in extent.rows(extent.active) {
            let start = (extent.active.min.x - extent.viewport.origin.x) | (y - extent.viewport.origin.y) << 8;
            let mut place = ((lane_numbers(s) >> extent.sample_shift) + start as u32) | sample << 24 | own_bit;
            for at in row.step_by(U::<S>::LEN) {
                let id: U<S> = load(s, &self.planes.ids.0, at);
                let mut leads = id.simd_ne(none);
                let mut covered = place;
                if extent.sample_shift != 0 {
                    let [one, two, three] = earlier::<S>(id, none);
                    leads &= id.simd_ne(one) & id.simd_ne(two) & id.simd_ne(three);
                    covered = id
                        .simd_eq(id.slide_within_blocks::<1>(none))
                        .select(covered | own_bit << 1, covered);
                    covered = id
                        .simd_eq(id.slide_within_blocks::<2>(none))
                        .select(covered | own_bit << 2, covered);
                    covered = id
                        .simd_eq(id.slide_within_blocks::<3>(none))
                        .select(covered | own_bit << 3, covered);
                }
                append::<S>(&mut self.fragments.ids, count, id, leads);
                count = append::<S>(&mut self.fragments.places, count, covered, leads);
                place += U::<S>::LEN as u32 >> extent.sample_shift;
            }
        }
        count
    }

    #[inline(always)]
    fn shade_leaders<S: Simd>(&mut self, s: S, g: &Globals, draw: u32, range: Range<usize>, kept: Kept) {
        for at in range.clone().step_by(U::<S>::LEN) {
            let place: U<S> = load(s, &self.fragments.places, at);
            let [color, normal, tag, film @ ..] = &shade_at(s, g, draw, load(s, &self.fragments.ids, at), place);
            let pixel = ((place >> 8) & 255) * g.viewport.stride as u32 + (place & 255);
            let leader = (pixel << self.extent.sample_shift) | place >> 24;
            let leaders = &leader.as_slice()[..U::<S>::LEN.min(range.end - at)];
            let scatter = |plane: &mut [u32], values: U<S>| {
                leaders
                    .iter()
                    .zip(values.as_slice())
                    .for_each(|(&leader, &value)| plane[leader as usize] = value);
            };
            if kept.color {
                scatter(&mut self.planes.colors.0, *color);
            }
            if kept.lines {
                scatter(&mut self.planes.normals.0, *normal);
                scatter(&mut self.planes.tags.0, *tag);
            }
            if kept.film {
                let numbers = self.film.add(s, film);
                scatter(&mut self.film.numbers, numbers);
            }
            if kept.film && kept.color {
                scatter(&mut self.film.hulls, film[0]);
            }
        }
    }

    /// Shades the triangles in the id plane, each of which belongs to one of `draws`.
    #[inline(always)]
    fn shade_ids<S: Simd>(&mut self, s: S, g: &Globals, draws: &[u32], kept: Kept) {
        let mut pending = vec![(0..self.find_leaders(s), draws)];
        while let Some((range, draws)) = pending.pop() {
            match draws.split_at(draws.len() / 2) {
                _ if range.is_empty() => {}
                ([], only) => self.shade_leaders(s, g, only[0], range, kept),
                (low, high) => {
                    let middle = self
                        .fragments
                        .split(s, range.clone(), g.draws[high[0] as usize].first_id);
                    pending.extend([(range.start..middle, low), (middle..range.end, high)]);
                }
            }
        }
        let Planes {
            ids,
            colors,
            normals,
            tags,
            ..
        } = &mut self.planes;
        let colors = (&mut colors.0[..], Some(g.frame.background));
        if kept.lines {
            spread(
                s,
                &self.extent,
                &ids.0,
                [colors, (&mut normals.0, Some(0)), (&mut tags.0, Some(TAG_BACKGROUND))],
            );
        } else if kept.color {
            spread(s, &self.extent, &ids.0, [colors]);
        }
        if kept.film {
            let empty = kept.color.then_some(0);
            let numbers = (&mut self.film.numbers[..], empty);
            match kept.color {
                true => spread(s, &self.extent, &ids.0, [numbers, (&mut self.film.hulls, empty)]),
                false => spread(s, &self.extent, &ids.0, [numbers]),
            }
        }
    }

    /// Fills the samples from the id plane. With `under_hulls`, the film then gets the surfaces that hulls hide.
    #[inline(always)]
    pub fn shade<S: Simd>(&mut self, s: S, g: &Globals, frame: &Frame, items: &[&Item], under_hulls: bool) {
        let mut draws: Vec<u32> = items.iter().map(|item| item.draw).collect();
        draws.dedup();
        let mut kept = Kept {
            color: true,
            lines: frame.has_lines(),
            film: frame.has_film(),
        };
        loop {
            self.shade_ids(s, g, &draws, kept);
            if !(under_hulls && kept.color) {
                return;
            }
            self.film.uncover_surfaces(s, &self.extent, &mut self.planes);
            kept = Kept {
                color: false,
                lines: false,
                film: true,
            };
        }
    }
}
