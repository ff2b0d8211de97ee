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
    /// The triangles that repeat an earlier one, facing either way, each with that one. They have no twins.
    pub copies: HashMap<usize, usize>,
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
        let points: Vec<u32> = primitive
            .triangles
            .as_flattened()
            .iter()
            .map(|&vertex| welded[vertex as usize])
            .collect();

        let mut topology = Self {
            twins: vec![NONE; points.len()],
            points,
            closed: true,
            copies: HashMap::default(),
        };
        if topology.pair_edges(welded.len()) {
            topology.find_copies();
            topology.twins.fill(NONE);
            topology.pair_edges(welded.len());
        }
        topology
    }

    /// The triangles that have three points and are no copies, each with its number.
    fn faces(&self) -> impl Iterator<Item = (usize, [u32; 3])> + Clone {
        let triangles = self.points.as_chunks::<3>().0.iter().copied().enumerate();
        triangles.filter(|(index, [a, b, c])| a != b && b != c && c != a && !self.copies.contains_key(index))
    }

    /// Finds the twins, and says whether some triangles may be copies.
    fn pair_edges(&mut self, point_count: usize) -> bool {
        let edges = self.faces().flat_map(|(triangle, [a, b, c])| {
            let first = 3 * triangle as u32;
            [(a, b, first), (b, c, first + 1), (c, a, first + 2)]
                .map(|(from, to, edge)| (from.min(to), (from.max(to), edge)))
        });
        let mut edges = Buckets::new(point_count, edges);
        let opposite = |edge: u32| self.points[next(next(edge as usize))];
        let mut may_have_copies = false;
        self.closed = true;
        for point in 0..point_count {
            let around = edges.get(point);
            around.sort_unstable();
            for shared in around.chunk_by(|a, b| a.0 == b.0) {
                if let [(_, a), (_, b)] = *shared {
                    self.twins[a as usize] = b;
                    self.twins[b as usize] = a;
                    may_have_copies |= opposite(a) == opposite(b);
                } else {
                    self.closed = false;
                    may_have_copies |= shared.len() > 2;
                }
            }
        }
        may_have_copies
    }

    fn find_copies(&mut self) {
        let mut firsts = HashMap::new();
        let copies = self.faces().filter_map(|(triangle, mut points)| {
            points.sort_unstable();
            Some((triangle, *firsts.entry(points).or_insert(triangle))).filter(|&(_, first)| first != triangle)
        });
        self.copies = copies.collect();
    }

    /// The edges that have no twin, in order.
    pub fn lone_edges(&self) -> impl Iterator<Item = usize> {
        let edges = self.faces().flat_map(|(triangle, _)| 3 * triangle..3 * triangle + 3);
        edges.filter(|&edge| self.twin(edge).is_none())
    }

    /// The corner of the triangle that `corner`'s is a copy of, at the same point. Otherwise `corner` itself.
    pub fn original(&self, corner: usize) -> usize {
        let Some(triangle) = self.copies.get(&(corner / 3)) else {
            return corner;
        };
        (3 * triangle..3 * triangle + 3)
            .find(|&other| self.points[other] == self.points[corner])
            .unwrap_or(corner)
    }

    /// The only other edge between the same points as `edge`.
    pub fn twin(&self, edge: usize) -> Option<usize> {
        Some(self.twins[edge])
            .filter(|&twin| twin != NONE)
            .map(|twin| twin as usize)
    }

    /// Whether twins run in opposite directions, as they do between triangles that face the same way.
    pub fn agree(&self, edge: usize, twin: usize) -> bool {
        self.points[edge] != self.points[twin]
    }
}
