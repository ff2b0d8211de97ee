//! A cluster's vertices on the pixel grid, and its triangles a vector at a time.
//!
//! Vertices are moved again by each tile that a cluster touches. That is cheaper than storing them in between, and it
//! keeps memory independent of how often a mesh is instanced.

use inkcel_frame::Frame;
use inkcel_shading::{
    lanes::*,
    layout::{CLUSTER_SHIFT, CLUSTER_SIZE, Globals},
    shader,
};

/// Room for three vertices a triangle, rounded up so that a 10-bit corner always lies within it.
const SLOTS: usize = 1024;

/// The shading's `Corner`, in each lane.
#[derive(Clone, Copy)]
pub struct Corner<S: Simd> {
    pub x: I<S>,
    pub y: I<S>,
    pub nearness: F<S>,
    pub outside: U<S>,
}

impl<S: Simd> Corner<S> {
    #[inline(always)]
    pub fn snap(s: S, g: &Globals, [x, y, z, w]: [F<S>; 4]) -> Self {
        let (x, y, nearness, outside) = shader::snap(s, g, g.viewport.view, x, y, z, w);
        Self {
            x,
            y,
            nearness,
            outside,
        }
    }

    #[inline(always)]
    pub fn from_words([x, y, nearness, outside]: [U<S>; 4]) -> Self {
        Self {
            x: x.bitcast(),
            y: y.bitcast(),
            nearness: nearness.bitcast(),
            outside,
        }
    }

    #[inline(always)]
    pub fn words(self) -> [U<S>; 4] {
        [
            self.x.bitcast(),
            self.y.bitcast(),
            self.nearness.bitcast(),
            self.outside,
        ]
    }
}

/// The shading's `Setup`, in each lane.
#[derive(Clone, Copy)]
pub struct Setup<S: Simd> {
    pub low: [I<S>; 2],
    pub high: [I<S>; 2],
    pub corners: [[I<S>; 2]; 3],
    pub anchor: [I<S>; 2],
    pub nearness: F<S>,
    pub slope: [F<S>; 2],
}

impl<S: Simd> Setup<S> {
    #[inline(always)]
    #[rustfmt::skip]
    pub fn new(s: S, g: &Globals, draw: u32, [a, b, c]: [Corner<S>; 3]) -> Self {
        let (left, top, right, bottom, ax, ay, bx, by, cx, cy, x, y, nearness, across, down) = shader::set_up(
            s, g, draw,
            a.x, a.y, a.nearness, a.outside,
            b.x, b.y, b.nearness, b.outside,
            c.x, c.y, c.nearness, c.outside,
        );
        let corners = [[ax, ay], [bx, by], [cx, cy]];
        Self { low: [left, top], high: [right, bottom], corners, anchor: [x, y], nearness, slope: [across, down] }
    }

    /// The lanes whose triangle may cover a sample.
    #[inline(always)]
    pub fn visible(&self) -> Mask<S> {
        self.low[0].simd_lt(self.high[0]) & self.low[1].simd_lt(self.high[1])
    }
}

/// Triangles of a cluster, one in each lane.
pub struct Batch<S: Simd> {
    /// Where their corners are in the cluster's run of vertices.
    pub indices: [U<S>; 3],
    pub corners: [Corner<S>; 3],
    /// The lanes that hold a triangle to draw.
    pub drawn: Mask<S>,
}

impl<S: Simd> Batch<S> {
    /// The lanes whose triangle is drawn and needs no clipping.
    #[inline(always)]
    pub fn whole(&self) -> Mask<S> {
        let [a, b, c] = self.corners;
        self.drawn & (a.outside | b.outside | c.outside).simd_eq(0)
    }

    /// The lanes whose triangle is drawn and crosses a clipping plane.
    #[inline(always)]
    pub fn cut(&self) -> Mask<S> {
        let [a, b, c] = self.corners;
        self.drawn & !self.whole() & (a.outside & b.outside & c.outside).simd_eq(0)
    }
}

/// One cluster, moved into a view.
pub struct Projected {
    pub draw: u32,
    pub first_id: u32,
    pub first_vertex: u32,
    pub triangle_count: usize,
    first_triangle: u32,
    corners: Box<[[u32; 4]; SLOTS]>,
}

impl Default for Projected {
    fn default() -> Self {
        Self {
            draw: 0,
            first_id: 0,
            first_vertex: 0,
            triangle_count: 0,
            first_triangle: 0,
            corners: Box::new([[0; 4]; SLOTS]),
        }
    }
}

/// The clip-space position of the vertices `index`.
#[inline(always)]
pub fn project<S: Simd>(s: S, g: &Globals, draw: u32, index: U<S>) -> [F<S>; 4] {
    shader::project(s, g, g.viewport.view, draw, index).into()
}

impl Projected {
    /// Becomes `cluster`, and shows `see` its vertices. Spare lanes repeat the first.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, s: S, g: &Globals, frame: &Frame, cluster: u32, mut see: impl FnMut(Corner<S>)) {
        let entry = g.clusters[cluster as usize];
        let draw = &g.draws[entry.draw as usize];
        let first_id = cluster << CLUSTER_SHIFT;
        self.draw = entry.draw;
        self.first_id = first_id;
        self.first_vertex = entry.first_vertex;
        self.first_triangle = draw.first_triangle + (first_id - draw.first_id);
        self.triangle_count = (draw.triangle_count - (first_id - draw.first_id)).min(CLUSTER_SIZE) as usize;
        let count = u32::from(frame.clusters.vertex_counts[cluster as usize]);
        for first in (0..count).step_by(U::<S>::LEN) {
            let index = lane_numbers(s) + first;
            let mut words = Corner::snap(s, g, project(s, g, entry.draw, index + entry.first_vertex)).words();
            if first + U::<S>::LEN as u32 > count {
                for word in &mut words {
                    *word = index.simd_lt(count).select(*word, U::<S>::splat(s, word[0]));
                }
            }
            see(Corner::from_words(words));
            let even = words[0].interleave(words[2]);
            let odd = words[1].interleave(words[3]);
            let low = even.0.interleave(odd.0);
            let high = even.1.interleave(odd.1);
            for (i, vector) in [low.0, low.1, high.0, high.1].into_iter().enumerate() {
                store(
                    vector,
                    self.corners.as_flattened_mut(),
                    4 * first as usize + i * U::<S>::LEN,
                );
            }
        }
    }

    /// The triangles from `first` on.
    #[inline(always)]
    pub fn batch<S: Simd>(&self, s: S, g: &Globals, first: usize) -> Batch<S> {
        let number = lane_numbers(s) + first as u32;
        let [packed, piece] = read_run(s, g.triangles, number + self.first_triangle);
        let indices: [U<S>; 3] = shader::corners_of(s, g, packed, piece).into();
        let corners = [
            Corner::from_words(read_records(s, &self.corners[..], indices[0])),
            Corner::from_words(read_records(s, &self.corners[..], indices[1])),
            Corner::from_words(read_records(s, &self.corners[..], indices[2])),
        ];
        let drawn = number.simd_lt(self.triangle_count as u32) & shader::is_drawn(s, g, self.draw, packed, piece);
        Batch {
            indices,
            corners,
            drawn,
        }
    }
}

/// The numbers of the lanes that are set.
#[inline(always)]
pub fn lanes_of<S: Simd>(mask: Mask<S>) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask();
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % MAX_LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
