//! Lays out the `work` buffer of `wgsl/memory.wgsl`. What it cannot hold at once is drawn in bands, which share the
//! shadow maps and the planes.

use glam::IVec2;
use inkcel_frame::{Frame, Rect};

use crate::{
    Collected, GpuError, Result,
    layout::{COUNTERS, DRAW_BLEND, DRAW_HULL, LAYER_COUNTER, LAYER_WORDS, QUEUE_WORDS, SEED_WORDS, WorkLayout},
};

/// Room is kept for the counters of this many bands.
const MOST_BANDS: u32 = 1024;
/// The words of a sample in the visibility buffer.
const SAMPLE_WORDS: u64 = 2;

/// Entries of the lists whose length is only known after drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Lists {
    queue: u32,
    layers: u32,
}

/// What the frames so far have needed. A frame that overflows a list is drawn again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capacity {
    lists: Lists,
    /// Where a list cannot grow, more bands make it shorter.
    least_bands: u32,
}

impl Default for Capacity {
    fn default() -> Self {
        Self {
            lists: Lists {
                queue: 1 << 18,
                layers: 1 << 20,
            },
            least_bands: 1,
        }
    }
}

impl Capacity {
    /// Takes note of what the bands of `plan` counted.
    pub fn learn(&mut self, plan: &Plan, counters: &[u32]) -> Collected {
        let bands = counters
            .chunks(COUNTERS as usize)
            .map(|band| band.split_at(LAYER_COUNTER as usize));
        let queue = bands.clone().flat_map(|(queues, _)| queues).copied().max().unwrap_or(0);
        let layers = bands.map(|(_, layers)| layers[0]).max().unwrap_or(0);
        let fits = |lists: Lists, times: u32| queue <= lists.queue / times && layers <= lists.layers / times;
        if fits(plan.lists, 4) {
            self.least_bands = self.least_bands.div_ceil(2);
        }
        if fits(plan.lists, 1) {
            return Collected::Whole;
        }
        if !fits(plan.longest, 1) {
            self.least_bands = 2 * self.least_bands.max(plan.bands.len() as u32);
        }
        self.lists.queue = self.lists.queue.max(queue.saturating_add(queue / 4));
        self.lists.layers = self.lists.layers.max(layers.saturating_add(layers / 4));
        Collected::Again
    }
}

pub fn has_layers(frame: &Frame) -> bool {
    frame.draws.iter().any(|draw| draw.flags & DRAW_BLEND != 0)
}

/// The most rows of the planes of `frame` that a buffer of `words` keeps, with room left to draw them.
pub fn most_rows(frame: &Frame, words: u64) -> i32 {
    let row = frame.bounds().size().x as u64 * frame.planes().count() as u64;
    (words.saturating_sub(frame.shadow_texels() as u64) * 2 / 3 / row.max(1)).clamp(1, i32::MAX as u64) as i32
}

/// Some rows of the picture.
pub struct Band {
    /// With its margin.
    pub drawn: Rect,
    pub regions: WorkLayout,
}

/// How some rows of a frame are drawn. The sizes are in words.
pub struct Plan {
    pub bands: Vec<Band>,
    /// The start and the size of the planes.
    pub planes: [u64; 2],
    /// Of what is cleared before each band.
    pub cleared: [u64; 2],
    pub work_words: u64,
    pub visibility_words: u64,
    lists: Lists,
    longest: Lists,
}

impl Plan {
    /// The plan for `window`, which is whole rows, in buffers of at most `words`.
    pub fn new(frame: &Frame, window: Rect, capacity: Capacity, words: u64) -> Result<Self> {
        let samples = 1_u64 << frame.view(0).sample_shift;
        let ink = u64::from(frame.uniforms.lines.ink);
        let layers = u64::from(has_layers(frame));
        let lined_samples = u64::from(frame.has_lines()) * samples;
        let hulls_apart = u64::from(frame.has_film() && frame.draws.iter().any(|draw| draw.flags & DRAW_HULL != 0));
        let plane_words = (window.area() * frame.planes().count()) as u64;

        let shared = u64::from(MOST_BANDS * COUNTERS) + frame.shadow_texels() as u64 + plane_words;
        let spare = words.saturating_sub(shared);
        let longest = Lists {
            queue: (spare / 6) as u32 / QUEUE_WORDS,
            layers: (spare / 2) as u32 / LAYER_WORDS,
        };
        let lists = Lists {
            queue: capacity.lists.queue.min(longest.queue),
            layers: capacity.lists.layers.min(longest.layers),
        };
        let queue_words = u64::from(QUEUE_WORDS * lists.queue);
        let layer_words = layers * u64::from(LAYER_WORDS * lists.layers);
        let pixel_words = ink * u64::from(1 + SEED_WORDS) + layers + 3 * lined_samples;
        let visibility_words = SAMPLE_WORDS * samples * (1 + hulls_apart);
        let most_pixels = ((spare - queue_words - layer_words) / pixel_words.max(1)).min(words / visibility_words);

        let widened = |band: Rect| band.grown(frame.margin()).intersection(frame.bounds());
        let IVec2 { x: width, y: height } = window.size();
        let is_whole = widened(window).area() as u64 <= most_pixels;
        let most_rows = if is_whole {
            height
        } else {
            (most_pixels / width as u64) as i32 - 2 * frame.margin()
        };
        let count = (height as u32)
            .div_ceil(most_rows.max(1) as u32)
            .max(capacity.least_bands);
        if most_rows < 1 || count > MOST_BANDS {
            return Err(GpuError::TooLarge(
                "its buffers cannot hold even a narrow band of the picture".into(),
            ));
        }
        let owns = Vec::from_iter(window.bands((height as u32).div_ceil(count) as i32));
        let pixels = owns.iter().map(|own| widened(*own).area() as u64).max().unwrap_or(0);

        let mut end = owns.len() as u64 * u64::from(COUNTERS);
        let mut take = |words: u64| {
            end += words;
            (end - words) as u32
        };
        // All before the planes starts as zeros, and is cleared as one.
        let regions = WorkLayout {
            shadows: take(frame.shadow_texels() as u64),
            ink: take(ink * pixels),
            heads: take(layers * pixels),
            planes: take(plane_words),
            colors: take(lined_samples * pixels),
            normals: take(lined_samples * pixels),
            tags: take(lined_samples * pixels),
            seeds: take(ink * u64::from(SEED_WORDS) * pixels),
            queue: take(queue_words),
            layers: take(layer_words),
            plane_words: window.area() as u32,
            hull_samples: (hulls_apart * samples * pixels) as u32,
            queue_capacity: lists.queue,
            layer_capacity: lists.layers,
            cluster_count: frame.clusters.list.len() as u32,
            ..WorkLayout::default()
        };
        let band = |(own, index): (Rect, u32)| {
            let drawn = widened(own);
            let planes = regions.planes.wrapping_add_signed((drawn.min.y - window.min.y) * width);
            let own_rows = IVec2::new(own.min.y, own.max.y);
            Band {
                drawn,
                regions: WorkLayout {
                    own_rows,
                    planes,
                    counters: index * COUNTERS,
                    ..regions
                },
            }
        };
        Ok(Self {
            bands: owns.into_iter().zip(0..).map(band).collect(),
            planes: [regions.planes.into(), plane_words],
            cleared: [regions.ink.into(), (ink + layers) * pixels],
            work_words: end,
            visibility_words: visibility_words * pixels,
            lists,
            longest,
        })
    }

    /// The words of all bands' counters, which the buffer starts with.
    pub fn counter_words(&self) -> u64 {
        self.bands.len() as u64 * u64::from(COUNTERS)
    }
}
