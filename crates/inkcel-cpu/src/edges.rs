//! Runs the shading's edge finding over a tile.

use glam::{UVec4, Vec2};
use inkcel_frame::Rect;
use inkcel_shading::{lanes::*, layout::Globals, shader};

use crate::tile::{Extent, Tile};

/// The shading's `Dab`.
#[derive(Clone, Copy)]
pub struct Dab {
    pub center: Vec2,
    pub along: Vec2,
    pub radius: f32,
    pub color: u32,
}

/// The column and the sample of each lane of the vector at sample `at`, in a row whose first sample is `start`.
#[inline(always)]
fn lanes_at<S: Simd>(s: S, extent: &Extent, start: usize, at: usize) -> (I<S>, U<S>) {
    let number = lane_numbers(s) + (at - start) as u32;
    (
        (number >> extent.sample_shift).bitcast::<I<S>>() + extent.active.min.x,
        number & ((1 << extent.sample_shift) - 1),
    )
}

/// Pixels, as a list of columns and a list of rows.
#[derive(Default)]
struct Pixels([Vec<i32>; 2]);

impl Pixels {
    fn push(&mut self, x: i32, y: i32) {
        self.0[0].push(x);
        self.0[1].push(y);
    }

    /// Pads the lists to whole vectors, and gives where each starts and how many of its lanes are real.
    fn batches(&mut self, lanes: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let count = self.0[0].len();
        self.0
            .iter_mut()
            .for_each(|list| list.resize(count + lanes, list.last().copied().unwrap_or_default()));
        (0..count)
            .step_by(lanes)
            .map(move |first| (first, lanes.min(count - first)))
    }
}

impl Tile {
    /// The pixels of `area` that may have an edge.
    #[inline(always)]
    fn suspects<S: Simd>(&self, s: S, g: &Globals, area: Rect) -> Pixels {
        let extent = self.extent;
        let mut pixels = Pixels::default();
        let rows = Rect {
            min: extent.active.min.with_y(area.min.y),
            max: extent.active.max.with_y(area.max.y),
        };
        for (y, row) in extent.rows(rows) {
            for at in row.clone().step_by(U::<S>::LEN) {
                let (x, sample) = lanes_at(s, &extent, row.start, at);
                let wanted = x.simd_ge(area.min.x) & x.simd_lt(area.max.x);
                let mut bits = (wanted & shader::may_have_edge(s, g, x, I::<S>::splat(s, y), sample)).to_bitmask();
                while bits != 0 {
                    let pixel = bits.trailing_zeros() >> extent.sample_shift;
                    pixels.push(x[0] + pixel as i32, y);
                    bits &= u64::MAX << ((pixel + 1) << extent.sample_shift);
                }
            }
        }
        pixels
    }

    /// The dabs of the core's pixels.
    #[inline(always)]
    pub fn find_dabs<S: Simd>(&mut self, s: S, g: &Globals) -> Vec<Dab> {
        s.vectorize(
            #[inline(always)]
            || {
                let extent = self.extent;
                let samples = self.planes.lend(g);
                let seed_of = |x: i32, y: i32| extent.sample([x, y].into()) >> extent.sample_shift;
                let held = Rect {
                    min: extent.viewport.low,
                    max: extent.viewport.high + 1,
                };
                let mut suspects = self.suspects(s, &samples, extent.core.grown(1).intersection(held));
                let mut found = Vec::new();
                let mut own = Pixels::default();
                for (first, count) in suspects.batches(U::<S>::LEN) {
                    let (x, y): (I<S>, I<S>) = (load(s, &suspects.0[0], first), load(s, &suspects.0[1], first));
                    let (sums, width, color) = shader::seed_of(s, &samples, x, y);
                    for lane in (0..count).filter(|&lane| sums[lane] != 0) {
                        let x = x[lane];
                        let y = y[lane];
                        found.push(seed_of(x, y));
                        self.seeds[seed_of(x, y)] = UVec4::new(sums[lane], width[lane].to_bits(), color[lane], 0);
                        if (extent.core.min.x..extent.core.max.x).contains(&x)
                            && (extent.core.min.y..extent.core.max.y).contains(&y)
                        {
                            own.push(x, y);
                        }
                    }
                }
                let g = &Globals {
                    seeds: &self.seeds,
                    ..*g
                };
                let mut dabs = Vec::with_capacity(found.len());
                for (first, count) in own.batches(U::<S>::LEN) {
                    let (x, y, along_x, along_y, radius, color) =
                        shader::dab_of(s, g, load(s, &own.0[0], first), load(s, &own.0[1], first));
                    dabs.extend((0..count).map(|lane| Dab {
                        center: Vec2::new(x[lane], y[lane]),
                        along: Vec2::new(along_x[lane], along_y[lane]),
                        radius: radius[lane],
                        color: color[lane],
                    }));
                }
                found.into_iter().for_each(|seed| self.seeds[seed] = UVec4::ZERO);
                dabs
            },
        )
    }

    /// Draws the lines that replace whole samples. The id plane is free by now, and keeps them for the film.
    #[inline(always)]
    pub fn draw_hard_lines<S: Simd>(&mut self, s: S, g: &Globals) {
        s.vectorize(
            #[inline(always)]
            || {
                let extent = self.extent;
                let planes = &mut self.planes;
                let outer = g;
                let g = &Globals {
                    colors: &planes.colors.0,
                    nearnesses: &planes.nearnesses.0,
                    normals: &planes.normals.0,
                    tags: &planes.tags.0,
                    ..*g
                };
                for (y, row) in extent.rows(extent.active) {
                    for at in row.clone().step_by(U::<S>::LEN) {
                        let (x, sample) = lanes_at(s, &extent, row.start, at);
                        store(
                            shader::hard_line(s, g, x, I::<S>::splat(s, y), sample),
                            &mut planes.ids.0,
                            at,
                        );
                    }
                }
                for at in extent.rows(extent.active).flat_map(|(_, row)| row.step_by(U::<S>::LEN)) {
                    let lined = shader::over(s, outer, load(s, &planes.ids.0, at), load(s, &planes.colors.0, at));
                    store(lined, &mut planes.colors.0, at);
                }
            },
        );
    }
}
