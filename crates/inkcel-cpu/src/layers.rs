//! Blended surfaces: every fragment in front of the opaque ones is shaded, then each pixel's are blended in order.

use inkcel_frame::Frame;
use inkcel_shading::{
    lanes::*,
    layout::{DRAW_BLEND, Globals, MOST_LAYERS},
    shader,
};

use crate::{
    bins::Item,
    fragments::shade_at,
    raster::Sink,
    tile::{Planes, Tile},
    visibility::{is_hidden, rasterise},
};

const NO_LAYER: u32 = u32::MAX;

/// A triangle in one pixel.
#[derive(Clone, Copy, Default)]
struct BlendedFragment {
    /// At each sample, or 0 where it is absent or hidden.
    nearness: [f32; 4],
    id: u32,
    /// Its pixel, counted through the tile's rows.
    pixel: u32,
    order: u32,
    color: u32,
    normal: u32,
    tag: u32,
    depth_write: bool,
    /// The pixel's next layer.
    next: u32,
}

#[derive(Default)]
pub struct Layers {
    /// Those that are still to be shaded.
    pending: Vec<BlendedFragment>,
    list: Vec<BlendedFragment>,
    /// Each pixel's first layer, and how many it has. They are in no order until they are sorted.
    heads: Vec<u32>,
    counts: Vec<u32>,
    /// The places in `list` of layers that have been dropped.
    free: Vec<u32>,
    /// The order and id of one pixel's layers, each with its place.
    keys: Vec<(u64, u32)>,
}

struct Collect<'a> {
    opaque: &'a [f32],
    layers: &'a mut Vec<BlendedFragment>,
    sample_shift: u32,
}

impl<S: Simd> Sink<S> for Collect<'_> {
    #[inline(always)]
    fn cover(&mut self, s: S, at: usize, inside: Mask<S>, nearness: F<S>, id: u32) {
        // Equal nearness passes, so that a decal shows on the surface that it was copied from.
        let shown = inside & nearness.simd_ge(load::<S, F<S>>(s, self.opaque, at));
        let (mut bits, values) = (shown.to_bitmask(), shown.select(nearness, F::<S>::splat(s, 0.0)));
        while bits != 0 {
            let first = (bits.trailing_zeros() >> self.sample_shift << self.sample_shift) as usize;
            let nearness = match self.sample_shift {
                0 => [values[first], 0.0, 0.0, 0.0],
                _ => [values[first], values[first + 1], values[first + 2], values[first + 3]],
            };
            self.layers.push(BlendedFragment {
                nearness,
                id,
                pixel: ((at + first) >> self.sample_shift) as u32,
                ..BlendedFragment::default()
            });
            bits &= u64::MAX << (first + (1 << self.sample_shift));
        }
    }
}

impl Layers {
    /// Shades the pending layers, which are all of `draw`, and adds each to its pixel's.
    #[inline(always)]
    fn shade<S: Simd>(&mut self, s: S, g: &Globals, draw: u32) {
        let depth_write = g.styles[g.draws[draw as usize].style as usize].depth_write != 0;
        let mut pending = std::mem::take(&mut self.pending);
        for batch in pending.chunks(U::<S>::LEN) {
            let (mut ids, mut places, mut nearest) = ([batch[0].id; MAX_LANES], [1 << 16; MAX_LANES], [0.0; MAX_LANES]);
            for (lane, layer) in batch.iter().enumerate() {
                let covered: u32 = (0..4).map(|sample| u32::from(layer.nearness[sample] > 0.0) << sample).sum();
                let stride = g.viewport.stride as u32;
                (ids[lane], places[lane]) =
                    (layer.id, (layer.pixel % stride) | (layer.pixel / stride) << 8 | covered << 16);
                nearest[lane] = layer.nearness.into_iter().fold(0.0, f32::max);
            }
            let (color, normal, tag) = shade_at(s, g, draw, load(s, &ids, 0), load(s, &places, 0));
            let order = shader::layer_order(s, g, draw, load(s, &nearest, 0));
            for (lane, layer) in batch.iter().enumerate().filter(|(lane, _)| color[*lane] >> 24 != 0) {
                self.link(BlendedFragment {
                    color: color[lane],
                    normal: normal[lane],
                    tag: tag[lane],
                    order: order[lane],
                    depth_write,
                    ..*layer
                });
            }
        }
        pending.clear();
        self.pending = pending;
    }

    #[inline(always)]
    fn link(&mut self, layer: BlendedFragment) {
        let pixel = layer.pixel as usize;
        let layer = BlendedFragment { next: self.heads[pixel], ..layer };
        self.heads[pixel] = self.free.pop().unwrap_or(self.list.len() as u32);
        match self.list.get_mut(self.heads[pixel] as usize) {
            Some(dropped) => *dropped = layer,
            None => self.list.push(layer),
        }
        self.counts[pixel] += 1;
        if self.counts[pixel] == 2 * MOST_LAYERS {
            self.sort(pixel);
        }
    }

    /// Puts a pixel's layers in the order in which they are drawn, and drops those that are too many.
    fn sort(&mut self, pixel: usize) {
        self.keys.clear();
        let mut at = self.heads[pixel];
        while let Some(layer) = self.list.get(at as usize) {
            self.keys.push((u64::from(layer.order) << 32 | u64::from(layer.id), at));
            at = layer.next;
        }
        // This sort merges the runs that are in order already, which is most often all of them.
        self.keys.sort_by_key(|(key, _)| *key);
        let (dropped, kept) = self.keys.split_at(self.keys.len().saturating_sub(MOST_LAYERS as usize));
        self.free.extend(dropped.iter().map(|(_, at)| at));
        self.counts[pixel] = kept.len() as u32;
        self.heads[pixel] = NO_LAYER;
        for &(_, at) in kept.iter().rev() {
            self.list[at as usize].next = std::mem::replace(&mut self.heads[pixel], at);
        }
    }

    /// Blends the layers of the pixels of the vector at sample `at`, one layer of each at a time.
    #[inline(always)]
    fn composite<S: Simd>(&self, s: S, g: &Globals, planes: &mut Planes, at: usize, sample_shift: u32) {
        let (pixels, samples) = (U::<S>::LEN >> sample_shift, 1 << sample_shift);
        let mut current = [NO_LAYER; MAX_LANES];
        current[..pixels].copy_from_slice(&self.heads[at >> sample_shift..][..pixels]);
        let mut written_nearness = F::<S>::splat(s, 0.0);
        while current != [NO_LAYER; MAX_LANES] {
            let (mut nearness, mut words) = ([0.0; MAX_LANES + 3], [[0; MAX_LANES + 3]; 4]);
            for (pixel, index) in current[..pixels].iter_mut().enumerate() {
                let layer = self
                    .list
                    .get(*index as usize)
                    .copied()
                    .unwrap_or(BlendedFragment { next: NO_LAYER, ..BlendedFragment::default() });
                nearness[pixel * samples..][..4].copy_from_slice(&layer.nearness);
                for (lanes, word) in
                    words.iter_mut().zip([layer.color, layer.normal, layer.tag, layer.depth_write.into()])
                {
                    lanes[pixel * samples..][..4].fill(word);
                }
                *index = layer.next;
            }
            let (nearness, color): (F<S>, U<S>) = (load(s, &nearness, 0), load(s, &words[0], 0));
            let (normal, tag): (U<S>, U<S>) = (load(s, &words[1], 0), load(s, &words[2], 0));
            let shown = nearness.simd_gt(0.0) & nearness.simd_ge(written_nearness);
            written_nearness = (shown & load::<S, U<S>>(s, &words[3], 0).simd_ne(0)).select(nearness, written_nearness);
            let blended = shader::over(s, g, color, load(s, &planes.colors.0, at));
            let takes = shown & shader::takes_lines(s, g, color, normal, tag, load(s, &planes.tags.0, at));
            store(takes.select(nearness, load(s, &planes.nearnesses.0, at)), &mut planes.nearnesses.0, at);
            for (plane, changes, value) in [
                (&mut planes.colors, shown, blended),
                (&mut planes.normals, takes, normal),
                (&mut planes.tags, takes, tag),
            ] {
                store(changes.select(value, load(s, &plane.0, at)), &mut plane.0, at);
            }
        }
    }
}

impl Tile {
    /// Draws the blended surfaces over the shaded samples.
    #[inline(always)]
    pub fn blend<S: Simd>(&mut self, s: S, g: &Globals, frame: &Frame, items: &[&Item]) {
        let blended: Vec<&Item> =
            items.iter().copied().filter(|item| g.draws[item.draw as usize].flags & DRAW_BLEND != 0).collect();
        if blended.is_empty() {
            return;
        }
        let (extent, sample_shift) = (self.extent, self.extent.sample_shift);
        s.vectorize(
            #[inline(always)]
            || {
                self.layers.list.clear();
                self.layers.free.clear();
                self.layers.heads.clear();
                self.layers.heads.resize(self.planes.ids.0.len() >> sample_shift, NO_LAYER);
                self.layers.counts.clear();
                self.layers.counts.resize(self.layers.heads.len(), 0);
                for (index, item) in blended.iter().enumerate() {
                    if !is_hidden(s, &extent, &self.planes, item) {
                        let mut sink = Collect {
                            opaque: &self.planes.nearnesses.0,
                            layers: &mut self.layers.pending,
                            sample_shift,
                        };
                        rasterise(s, g, frame, item, &mut self.projected, &mut sink);
                    }
                    if self.layers.pending.len() >= 16 * MAX_LANES
                        || blended.get(index + 1).is_none_or(|next| next.draw != item.draw)
                    {
                        self.layers.shade(s, g, item.draw);
                    }
                }
                for (_, row) in extent.rows(extent.active) {
                    for pixel in row.start >> sample_shift..row.end >> sample_shift {
                        if self.layers.counts[pixel] > 1 {
                            self.layers.sort(pixel);
                        }
                    }
                    for at in row.step_by(U::<S>::LEN) {
                        self.layers.composite(s, g, &mut self.planes, at, sample_shift);
                    }
                }
            },
        );
    }
}
