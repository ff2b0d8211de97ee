//! Joins a mesh's vertices by position, across seams, hard edges and materials.

use std::hash::BuildHasher;

use foldhash::{HashMap, HashMapExt, quality::FixedState};
use glam::{Vec3, Vec3A};
use inkcel_scene::model::Primitive;
use inkcel_shading::layout::PIECE_OPEN;

/// At a sharper corner the hull would grow a spike.
const LONGEST_MITER: f32 = 2.0;

/// A mesh's *points*: the places where it has vertices.
pub struct Weld {
    /// For each primitive, the point of each vertex.
    pub points: Vec<Vec<u32>>,
    /// For each point, its `Triangle::piece`.
    pub pieces: Vec<u32>,
    point_count: usize,
}

impl Weld {
    /// Joins the vertices of the primitives of one mesh.
    pub fn new(mesh: &[Primitive]) -> Self {
        let positions = || mesh.iter().flat_map(|primitive| &primitive.positions);
        let (min, max) = positions().fold((Vec3::MAX, Vec3::MIN), |(min, max), &at| (min.min(at), max.max(at)));
        // A millionth of the mesh forgives the rounding that separates the two sides of a seam.
        let scale = (1 << 20) as f32 / (max - min).max_element().max(f32::MIN_POSITIVE * 1e7);
        let mut numbers = HashMap::with_capacity(positions().count());
        let mut point_at = |position: &Vec3| {
            let cell = ((*position - min) * scale + 0.5).as_u64vec3();
            let next = numbers.len() as u32;
            *numbers.entry(cell.x | cell.y << 21 | cell.z << 42).or_insert(next)
        };
        let points = mesh
            .iter()
            .map(|it| it.positions.iter().map(&mut point_at).collect())
            .collect();
        let mut weld = Self {
            points,
            pieces: Vec::new(),
            point_count: numbers.len(),
        };
        weld.pieces = weld.find_pieces(mesh);
        weld
    }

    /// The vertices and the points of every triangle, with its primitive.
    fn triangles<'a>(&'a self, mesh: &'a [Primitive]) -> impl Iterator<Item = (usize, [usize; 3], [usize; 3])> {
        mesh.iter()
            .zip(&self.points)
            .enumerate()
            .flat_map(|(index, (primitive, points))| {
                let vertices = primitive
                    .triangles
                    .iter()
                    .map(|triangle| triangle.map(|vertex| vertex as usize));
                vertices.map(move |vertices| (index, vertices, vertices.map(|vertex| points[vertex] as usize)))
            })
    }

    fn find_pieces(&self, mesh: &[Primitive]) -> Vec<u32> {
        fn root(parents: &mut [u32], mut point: usize) -> usize {
            while parents[point] as usize != point {
                parents[point] = parents[parents[point] as usize];
                point = parents[point] as usize;
            }
            point
        }
        let mut parents: Vec<u32> = (0..self.point_count as u32).collect();
        // On a closed solid each edge is walked once in each direction, so these sums cancel over it.
        let mut unmatched = vec![0_u64; self.point_count];
        let hash = |from: usize, to: usize| FixedState::default().hash_one((from as u32, to as u32));
        for (_, _, [a, b, c]) in self.triangles(mesh) {
            let roots = [a, b, c].map(|point| root(&mut parents, point));
            let least = roots[0].min(roots[1]).min(roots[2]);
            roots.into_iter().for_each(|root| parents[root] = least as u32);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                unmatched[a] = unmatched[a].wrapping_add(hash(from, to)).wrapping_sub(hash(to, from));
            }
        }
        let mut sums = Vec::new();
        let mut pieces: Vec<u32> = Vec::with_capacity(self.point_count);
        for (point, unmatched) in unmatched.into_iter().enumerate() {
            // A root is the least point of its piece, so it has been numbered by now.
            let piece = pieces
                .get(root(&mut parents, point))
                .map_or(sums.len(), |&piece| piece as usize);
            sums.resize(sums.len().max(piece + 1), 0_u64);
            sums[piece] = sums[piece].wrapping_add(unmatched);
            pieces.push(piece as u32);
        }
        pieces
            .iter()
            .map(|&piece| piece << 1 | if sums[piece as usize] == 0 { 0 } else { PIECE_OPEN })
            .collect()
    }

    /// For each point, the step that moves every face around it out by one unit. Faces count by their angle there,
    /// so the result does not depend on how they were cut into triangles.
    pub fn normals(&self, mesh: &[Primitive]) -> Vec<Vec3> {
        let mut sums = vec![glam::Vec4::ZERO; self.point_count];
        for (primitive, vertices, points) in self.triangles(mesh) {
            let corners = vertices.map(|vertex| Vec3A::from(mesh[primitive].positions[vertex]));
            let sides = [0, 1, 2].map(|i| (corners[(i + 1) % 3] - corners[i]).normalize_or_zero());
            let Some(normal) = sides[0].cross(sides[1]).try_normalize() else {
                continue;
            };
            for (i, point) in points.into_iter().enumerate() {
                sums[point] += normal.extend(1.0) * sides[i].angle_between(-sides[(i + 2) % 3]);
            }
        }
        let miter =
            |sum: glam::Vec4| sum.truncate().normalize_or_zero() * (sum.w / sum.truncate().length()).min(LONGEST_MITER);
        sums.into_iter().map(miter).collect()
    }
}
