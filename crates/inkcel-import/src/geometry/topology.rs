//! Which triangles touch. Corner `3 * t + k` is corner k of triangle t, and names the edge from there to the next.

use foldhash::{HashMap, HashMapExt};
use inkcel_scene::model::Primitive;

use super::{Buckets, position_key};
use crate::{error::Result, limits::Budget};

/// The next corner of the same triangle.
pub fn next(corner: usize) -> usize {
    if corner % 3 == 2 { corner - 2 } else { corner + 1 }
}

/// How the triangles of a primitive join, whatever seams split its vertices.
pub struct Topology {
    /// For each corner, a number that is the same for all corners at its position.
    points: Vec<u32>,
    /// For each edge, the only other one between the same points.
    twins: Vec<u32>,
    /// Whether every edge has a twin.
    pub closed: bool,
}

const NONE: u32 = u32::MAX;

impl Topology {
    /// The budget is charged for the normals that will be made from it, too.
    pub fn new(primitive: &Primitive, budget: &Budget) -> Result<Self> {
        budget.spend::<[u32; 12]>(primitive.triangles.len())?;
        budget.spend::<[u32; 6]>(primitive.positions.len())?;
        Ok(Self::of(primitive))
    }

    /// Catches up with triangles that have been turned.
    pub fn refresh(self, primitive: &Primitive) -> Self {
        drop(self);
        Self::of(primitive)
    }

    fn of(primitive: &Primitive) -> Self {
        let mut seen = HashMap::with_capacity(primitive.positions.len());
        let first_at = |(&position, vertex)| *seen.entry(position_key(position)).or_insert(vertex);
        let welded: Vec<u32> = primitive.positions.iter().zip(0..).map(first_at).collect();
        drop(seen);
        let points: Vec<u32> =
            primitive.triangles.as_flattened().iter().map(|&vertex| welded[vertex as usize]).collect();

        let triangles = points.as_chunks::<3>().0.iter().zip((0u32..).step_by(3));
        let edges = triangles.filter(|&(&[a, b, c], _)| a != b && b != c && c != a).flat_map(|(&[a, b, c], first)| {
            [(a, b, first), (b, c, first + 1), (c, a, first + 2)]
                .map(|(from, to, edge)| (from.min(to), (from.max(to), edge)))
        });
        let mut edges = Buckets::new(welded.len(), edges);
        let (mut twins, mut closed) = (vec![NONE; points.len()], true);
        for point in 0..welded.len() {
            let around = edges.get(point);
            around.sort_unstable();
            for shared in around.chunk_by(|a, b| a.0 == b.0) {
                match *shared {
                    [(_, a), (_, b)] => (twins[a as usize], twins[b as usize]) = (b, a),
                    _ => closed = false,
                }
            }
        }
        Self { points, twins, closed }
    }

    /// The only other edge between the same points as `edge`.
    pub fn twin(&self, edge: usize) -> Option<usize> {
        Some(self.twins[edge]).filter(|&twin| twin != NONE).map(|twin| twin as usize)
    }

    /// Whether twins run in opposite directions, as they do between triangles that face the same way.
    pub fn agree(&self, edge: usize, twin: usize) -> bool {
        self.points[edge] != self.points[twin]
    }
}
