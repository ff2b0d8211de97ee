//! The layout of the `work` buffer of `wgsl/memory.wgsl`.

use inkcel_frame::Frame;
use inkcel_shading::layout::{DRAW_BLEND, MAX_VIEWS};

/// The counters at the start: one for each view's queue, two for the other queues, and one for the layers.
pub const COUNTERS: usize = MAX_VIEWS as usize + 3;
const LAYER_WORDS: u64 = 7;

/// The WGSL's `WorkLayout`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct WorkLayout {
    pub picture: u32,
    pub ink: u32,
    pub heads: u32,
    pub shadows: u32,
    pub colors: u32,
    pub normals: u32,
    pub tags: u32,
    pub seeds: u32,
    pub queue: u32,
    pub queue_capacity: u32,
    pub layers: u32,
    pub layer_capacity: u32,
    pub cluster_count: u32,
    pub texel_shift: u32,
}

/// Room for the lists whose length is only known after drawing. A frame that overflows one is drawn again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capacity {
    pub queue: u32,
    pub layers: u32,
}

impl Default for Capacity {
    fn default() -> Self {
        Self { queue: 1 << 18, layers: 1 << 20 }
    }
}

/// Whether a frame's lists had room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Enough,
    /// No, but they will next time.
    Grown,
    /// No, and they cannot grow that far.
    Exceeded,
}

impl Capacity {
    /// Grows to hold what `counters` counted, leaving a third of `words` for the pixels.
    pub fn grow(&mut self, counters: &[u32], words: u64) -> Fit {
        let (layers, queues) = counters.split_last().expect("there are counters");
        let grow = |capacity: &mut u32, needed: u32, most: u64| {
            if needed <= *capacity {
                return Fit::Enough;
            }
            *capacity = needed.saturating_add(needed / 4).min(most as u32).max(*capacity);
            if needed <= *capacity { Fit::Grown } else { Fit::Exceeded }
        };
        let queue = grow(&mut self.queue, queues.iter().copied().max().unwrap_or(0), words / 6 / 2);
        queue.max(grow(&mut self.layers, *layers, words / 2 / LAYER_WORDS))
    }
}

pub fn has_layers(frame: &Frame) -> bool {
    frame.draws.iter().any(|draw| draw.flags & DRAW_BLEND != 0)
}

impl WorkLayout {
    /// The plan for `pixels` of `frame`, and its words. The plan means nothing if they exceed 32 bits.
    pub fn new(frame: &Frame, pixels: u64, capacity: Capacity) -> (Self, u64) {
        let samples = pixels << frame.view(0).sample_shift;
        let (ink, layers, lines) =
            (u64::from(frame.uniforms.lines.ink), u64::from(has_layers(frame)), u64::from(frame.has_lines()));
        let mut end = COUNTERS as u64;
        let mut take = |words: u64| {
            end += words;
            (end - words) as u32
        };
        // The counters and the next three regions start each frame as zeros, and are cleared as one.
        let regions = Self {
            ink: take(ink * pixels),
            heads: take(layers * pixels),
            shadows: take(frame.shadow_texels() as u64),
            picture: take(pixels),
            colors: take(lines * samples),
            normals: take(lines * samples),
            tags: take(lines * samples),
            seeds: take(ink * 3 * pixels),
            queue: take(2 * u64::from(capacity.queue)),
            layers: take(layers * LAYER_WORDS * u64::from(capacity.layers)),
            queue_capacity: capacity.queue,
            layer_capacity: capacity.layers,
            cluster_count: frame.clusters.list.len() as u32,
            texel_shift: 0,
        };
        (regions, end)
    }
}
