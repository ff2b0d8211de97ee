//! Walks the samples that triangles cover. A vector holds samples that follow each other in a row of a tile.

use glam::IVec2;
use inkcel_shading::{
    lanes::*,
    layout::{Globals, SUBPIXEL_SHIFT},
    shader,
};

use crate::cluster::{Setup, lanes_of};

const PIXEL: i32 = 1 << SUBPIXEL_SHIFT;

/// Takes the samples that a triangle covers.
pub trait Sink<S: Simd> {
    /// Triangle `id` covers the lanes `inside` of the vector at sample `at` of the tile.
    fn cover(&mut self, s: S, at: usize, inside: Mask<S>, nearness: F<S>, id: u32);
}

/// How the lanes of a vector lie on the picture.
#[derive(Clone, Copy)]
pub struct Footprint<S: Simd> {
    /// Each lane's position from the corner of the vector's first pixel.
    x: I<S>,
    y: I<S>,
    /// The pixels in a vector.
    pub pixels: i32,
    pub sample_shift: u32,
}

impl<S: Simd> Footprint<S> {
    #[inline(always)]
    pub fn new(s: S, g: &Globals) -> Self {
        let sample_shift = g.frame.views[g.viewport.view as usize].sample_shift;
        let (x, y) = shader::sample_eighths(s, g, lane_numbers(s) & ((1 << sample_shift) - 1), sample_shift);
        let pixel: I<S> = (lane_numbers(s) >> sample_shift).bitcast();
        Self {
            x: pixel * PIXEL + x * (PIXEL / 8),
            y: y * (PIXEL / 8),
            pixels: U::<S>::LEN as i32 >> sample_shift,
            sample_shift,
        }
    }
}

/// Draws the triangles in the lanes `drawn`, whose ids count up from `first_id`.
#[inline(always)]
pub fn draw<S: Simd>(
    s: S,
    g: &Globals,
    lanes: Footprint<S>,
    t: &Setup<S>,
    drawn: Mask<S>,
    first_id: u32,
    sink: &mut impl Sink<S>,
) {
    let drawn = drawn & t.visible();
    if !drawn.any_true() {
        return;
    }
    let [[ax, ay], [bx, by], [cx, cy]] = t.corners;
    let small = shader::is_small(s, g, ax, ay, bx, by, cx, cy);
    let origin = g.viewport.origin;
    // Vectors start on multiples of their width, so that a load never straddles two recent stores.
    let left = ((t.low[0] - origin.x) & -lanes.pixels) + origin.x;
    let top = t.low[1];
    let x = left * PIXEL;
    let y = top * PIXEL;
    let edges = [
        shader::small_edge(s, g, ax, ay, bx, by, x, y),
        shader::small_edge(s, g, bx, by, cx, cy, x, y),
        shader::small_edge(s, g, cx, cy, ax, ay, x, y),
    ];
    let first_sample = ((top - origin.y) * g.viewport.stride + left - origin.x) << lanes.sample_shift;
    let columns = (t.high[0] - left + (lanes.pixels - 1)) >> lanes.pixels.ilog2();
    let rows = t.high[1] - top;
    let from_anchor: [F<S>; 2] = [(x - t.anchor[0]).to_float(), (y - t.anchor[1]).to_float()];
    let row_samples = (g.viewport.stride << lanes.sample_shift) as usize;

    for lane in lanes_of::<S>(drawn & small) {
        let mut starts = [lanes.x; 3];
        let mut across = [0; 3];
        let mut down = [0; 3];
        for (i, (value, with_x, with_y)) in edges.iter().enumerate() {
            starts[i] = lanes.x * with_x[lane] + lanes.y * with_y[lane] + value[lane];
            across[i] = with_x[lane] * (PIXEL * lanes.pixels);
            down[i] = with_y[lane] * PIXEL;
        }
        let mut x = lanes.x.to_float::<F<S>>() + from_anchor[0][lane];
        for column in 0..columns[lane] as usize {
            let mut y = lanes.y.to_float::<F<S>>() + from_anchor[1][lane];
            let mut values = starts;
            let mut at = first_sample[lane] as usize + column * U::<S>::LEN;
            for _ in 0..rows[lane] {
                let nearness = shader::nearness_at(s, g, t.nearness[lane], t.slope[0][lane], t.slope[1][lane], x, y);
                sink.cover(
                    s,
                    at,
                    (values[0] | values[1] | values[2]).simd_ge(0),
                    nearness,
                    first_id + lane as u32,
                );
                values = [values[0] + down[0], values[1] + down[1], values[2] + down[2]];
                y += PIXEL as f32;
                at += row_samples;
            }
            starts = [starts[0] + across[0], starts[1] + across[1], starts[2] + across[2]];
            x += (PIXEL * lanes.pixels) as f32;
        }
    }
    for lane in lanes_of::<S>(drawn & !small) {
        draw_large(s, g, lanes, t, lane, first_id + lane as u32, sink);
    }
}

/// Where an edge crosses the rows of the picture, in pixels.
#[derive(Clone, Copy)]
struct Slant {
    x_at_zero: f64,
    per_row: f64,
}

/// Draws one triangle a row at a time, testing its edges only near the ends of each row.
#[inline(always)]
fn draw_large<S: Simd>(
    s: S,
    g: &Globals,
    lanes: Footprint<S>,
    t: &Setup<S>,
    lane: usize,
    id: u32,
    sink: &mut impl Sink<S>,
) {
    let point = |[x, y]: [I<S>; 2]| IVec2::new(x[lane], y[lane]);
    let [a, b, c] = [point(t.corners[0]), point(t.corners[1]), point(t.corners[2])];
    let low = point(t.low);
    let high = point(t.high);
    let anchor = point(t.anchor);
    let origin = g.viewport.origin;
    // Clockwise, an edge that goes up bounds the left and one that goes down the right. Each side has one or two.
    let mut sides = [
        [Slant {
            x_at_zero: -1e9,
            per_row: 0.0,
        }; 2],
        [Slant {
            x_at_zero: 1e9,
            per_row: 0.0,
        }; 2],
    ];
    for (start, end) in [(a, b), (b, c), (c, a)]
        .into_iter()
        .filter(|(start, end)| start.y != end.y)
    {
        let per_row = f64::from(end.x - start.x) / f64::from(end.y - start.y);
        let side = &mut sides[usize::from(end.y > start.y)];
        *side = [
            side[1],
            Slant {
                x_at_zero: (f64::from(start.x) - f64::from(start.y) * per_row) / f64::from(PIXEL),
                per_row,
            },
        ];
    }
    let whole_rows = (a.y.min(b.y).min(c.y) >> SUBPIXEL_SHIFT) + 1..a.y.max(b.y).max(c.y) >> SUBPIXEL_SHIFT;
    for row in low.y..high.y {
        let reach = |slant: Slant| {
            let middle = slant.x_at_zero + slant.per_row * (f64::from(row) + 0.5);
            let spread = 0.5 * slant.per_row.abs() + 0.01;
            [(middle - spread) as i32, (middle + spread) as i32]
        };
        let [first, second] = sides[0].map(reach);
        let [third, fourth] = sides[1].map(reach);
        let left = first[0].max(second[0]).max(low.x);
        let right = (third[1].min(fourth[1]) + 1).min(high.x);
        let solid = first[1].max(second[1]) + 1..if whole_rows.contains(&row) {
            third[0].min(fourth[0])
        } else {
            i32::MIN
        };
        let y = lanes.y + row * PIXEL;
        let mut column = ((left - origin.x) & -lanes.pixels) + origin.x;
        while column < right {
            let x = lanes.x + column * PIXEL;
            let inside = if column >= solid.start && column + lanes.pixels <= solid.end {
                Mask::<S>::splat(s, true)
            } else {
                shader::covers(s, g, a.x, a.y, b.x, b.y, c.x, c.y, x, y)
            };
            let across = (x - anchor.x).to_float();
            let down = (y - anchor.y).to_float();
            let nearness =
                shader::nearness_at(s, g, t.nearness[lane], t.slope[0][lane], t.slope[1][lane], across, down);
            let at = ((row - origin.y) * g.viewport.stride + column - origin.x) << lanes.sample_shift;
            sink.cover(s, at as usize, inside, nearness, id);
            column += lanes.pixels;
        }
    }
}
