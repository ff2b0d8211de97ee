//! Blended surfaces: every fragment in front of the opaque ones is shaded, then each pixel's are blended in order.

use inkcel_frame::Frame;
use inkcel_shading::{
    lanes::*,
    layout::{DRAW_BLEND, FILM_WORDS, Globals, MOST_LAYERS},
    shader,
};

use crate::{
    bins::Item,
    film::{self, Film, Record},
    fragments::{place_of, shade_at},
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

impl BlendedFragment {
    /// Layers are drawn in rising order of this.
    #[inline(always)]
    fn key(&self) -> u64 {
        u64::from(self.order) << 32 | u64::from(self.id)
    }
}

#[derive(Default)]
pub struct Layers {
    /// Those that are still to be shaded.
    pending: Vec<BlendedFragment>,
    list: Vec<BlendedFragment>,
    /// The film sample of each in `list`, for a frame that has a film.
    films: Vec<Record>,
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
        let mut bits = shown.to_bitmask();
        let values = shown.select(nearness, F::<S>::splat(s, 0.0));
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
    fn shade<S: Simd>(&mut self, s: S, g: &Globals, draw: u32, with_film: bool) {
        let depth_write = g.styles[g.draws[draw as usize].style as usize].depth_write != 0;
        let mut pending = std::mem::take(&mut self.pending);
        for batch in pending.chunks(U::<S>::LEN) {
            let mut ids = [batch[0].id; MAX_LANES];
            let mut pixels = [batch[0].pixel; MAX_LANES];
            let mut nearness = [batch[0].nearness; MAX_LANES];
            for (lane, layer) in batch.iter().enumerate() {
                ids[lane] = layer.id;
                pixels[lane] = layer.pixel;
                nearness[lane] = layer.nearness;
            }
            // Nearness is never negative, so its bits have its order.
            let samples: [U<S>; 4] = transpose(s, bytemuck::cast_slice(&nearness));
            let mut place = place_of::<S>(g, load::<S, U<S>>(s, &pixels, 0));
            for (sample, nearness) in samples.into_iter().enumerate() {
                place = nearness.simd_ne(0).select(place | 1 << (16 + sample), place);
            }
            let nearest = samples[0].max(samples[1]).max(samples[2]).max(samples[3]);
            let [color, normal, tag, film @ ..] = &shade_at(s, g, draw, load(s, &ids, 0), place);
            let order = shader::layer_order(s, g, draw, nearest.bitcast());
            for (lane, layer) in batch.iter().enumerate().filter(|(lane, _)| color[*lane] >> 24 != 0) {
                let shaded = BlendedFragment {
                    color: color[lane],
                    normal: normal[lane],
                    tag: tag[lane],
                    order: order[lane],
                    depth_write,
                    ..*layer
                };
                let place = self.link(shaded);
                if with_film {
                    self.films.resize(self.list.len(), Record::default());
                    self.films[place] = film::record::<S>(film, lane);
                }
            }
        }
        pending.clear();
        self.pending = pending;
    }

    /// Adds `layer` to its pixel's, and gives its place in the list.
    #[inline(always)]
    fn link(&mut self, layer: BlendedFragment) -> usize {
        let pixel = layer.pixel as usize;
        let layer = BlendedFragment {
            next: self.heads[pixel],
            ..layer
        };
        let place = self.free.pop().map_or(self.list.len(), |place| place as usize);
        match self.list.get_mut(place) {
            Some(dropped) => *dropped = layer,
            None => self.list.push(layer),
        }
        self.heads[pixel] = place as u32;
        self.counts[pixel] += 1;
        if self.counts[pixel] == 2 * MOST_LAYERS {
            self.sort(pixel);
        }
        place
    }

    /// [`Self::sort`] for a pixel that has two, as glass does.
    #[inline(always)]
    fn sort_pair(&mut self, pixel: usize) {
        let first = self.heads[pixel];
        let second = self.list[first as usize].next;
        if self.list[first as usize].key() > self.list[second as usize].key() {
            self.heads[pixel] = second;
            self.list[second as usize].next = first;
            self.list[first as usize].next = NO_LAYER;
        }
    }

    /// Puts a pixel's layers in the order in which they are drawn, and drops those that are too many.
    fn sort(&mut self, pixel: usize) {
        self.keys.clear();
        let mut at = self.heads[pixel];
        while let Some(layer) = self.list.get(at as usize) {
            self.keys.push((layer.key(), at));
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

    /// The layer that each of `current` names, in each sample of its pixel. They then name the next.
    #[inline(always)]
    fn next_layers<S: Simd>(&self, s: S, current: &mut [u32], samples: usize) -> (F<S>, [U<S>; 5]) {
        let none = BlendedFragment {
            next: NO_LAYER,
            ..BlendedFragment::default()
        };
        let mut nearness = [0.0; MAX_LANES + 3];
        let mut words = [[0; MAX_LANES + 3]; 5];
        for (pixel, index) in current.iter_mut().enumerate() {
            let layer = self.list.get(*index as usize).unwrap_or(&none);
            let own = [layer.color, layer.normal, layer.tag, layer.depth_write.into(), *index];
            nearness[pixel * samples..][..4].copy_from_slice(&layer.nearness);
            words
                .iter_mut()
                .zip(own)
                .for_each(|(lanes, word)| lanes[pixel * samples..][..4].fill(word));
            *index = layer.next;
        }
        let [a, b, c, d, e] = &words;
        (
            load(s, &nearness, 0),
            [
                load(s, a, 0),
                load(s, b, 0),
                load(s, c, 0),
                load(s, d, 0),
                load(s, e, 0),
            ],
        )
    }

    /// Blends the layers of the pixels of the vector at sample `at`, one layer of each at a time.
    #[inline(always)]
    fn composite<S: Simd>(
        &self,
        s: S,
        g: &Globals,
        planes: &mut Planes,
        film: Option<&mut Film>,
        at: usize,
        sample_shift: u32,
    ) {
        let pixels = U::<S>::LEN >> sample_shift;
        let mut current = [NO_LAYER; MAX_LANES];
        current[..pixels].copy_from_slice(&self.heads[at >> sample_shift..][..pixels]);
        if current == [NO_LAYER; MAX_LANES] {
            return;
        }
        let mut color = load(s, &planes.colors.0, at);
        let mut normal = load(s, &planes.normals.0, at);
        let mut tag = load(s, &planes.tags.0, at);
        let mut nearness = load(s, &planes.nearnesses.0, at);
        let mut written = F::<S>::splat(s, 0.0);
        let mut sample = [U::<S>::splat(s, 0); FILM_WORDS as usize];
        if let Some(film) = &film {
            sample = film.sample(s, at);
        }
        while current != [NO_LAYER; MAX_LANES] {
            let (top_nearness, [top_color, top_normal, top_tag, depth_write, index]) =
                self.next_layers(s, &mut current[..pixels], 1 << sample_shift);
            if film.is_some() {
                let shows = shader::layer_shows(s, g, top_nearness, written);
                let blended = film::over(s, g, film::read(s, &self.films, index), sample);
                sample
                    .iter_mut()
                    .zip(blended)
                    .for_each(|(word, blended)| *word = shows.select(blended, *word));
            }
            let writes = depth_write.simd_ne(0);
            (color, normal, tag, nearness, written) = shader::blend(
                s,
                g,
                top_color,
                top_normal,
                top_tag,
                top_nearness,
                writes,
                color,
                normal,
                tag,
                nearness,
                written,
            );
        }
        store(color, &mut planes.colors.0, at);
        store(normal, &mut planes.normals.0, at);
        store(tag, &mut planes.tags.0, at);
        store(nearness, &mut planes.nearnesses.0, at);
        if let Some(film) = film {
            film.set_sample(s, at, &sample);
        }
    }
}

impl Tile {
    /// Draws the blended surfaces over the shaded samples.
    #[inline(always)]
    pub fn blend<S: Simd>(&mut self, s: S, g: &Globals, frame: &Frame, items: &[&Item]) {
        let blended: Vec<&Item> = items
            .iter()
            .copied()
            .filter(|item| g.draws[item.draw as usize].flags & DRAW_BLEND != 0)
            .collect();
        if blended.is_empty() {
            return;
        }
        let extent = self.extent;
        let sample_shift = self.extent.sample_shift;
        s.vectorize(
            #[inline(always)]
            || {
                self.layers.list.clear();
                self.layers.free.clear();
                self.layers.heads.clear();
                self.layers
                    .heads
                    .resize(self.planes.ids.0.len() >> sample_shift, NO_LAYER);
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
                        self.layers.shade(s, g, item.draw, frame.has_film());
                    }
                }
                for (_, row) in extent.rows(extent.active) {
                    for pixel in row.start >> sample_shift..row.end >> sample_shift {
                        match self.layers.counts[pixel] {
                            0 | 1 => {}
                            2 => self.layers.sort_pair(pixel),
                            _ => self.layers.sort(pixel),
                        }
                    }
                    for at in row.step_by(U::<S>::LEN) {
                        let film = frame.has_film().then_some(&mut self.film);
                        self.layers.composite(s, g, &mut self.planes, film, at, sample_shift);
                    }
                }
            },
        );
    }
}
