//! Packs meshes into clusters: runs of neighbouring triangles, each with its own run of vertices.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use glam::{Vec2, Vec3, Vec4};
use inkcel_scene::{
    Model,
    model::{Mesh, Primitive},
};
use inkcel_shading::layout::{CLUSTER_SIZE, DIRECTION_SCALE, Extra, Triangle, Vertex};
use rayon::prelude::*;

use crate::{Version, coplanar, weld::Weld};

const CLUSTER: usize = CLUSTER_SIZE as usize;

/// What the looks need worked out, beyond positions, normals and one set of coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Needs {
    pub pieces: bool,
    pub welded_normals: bool,
    pub tangents: bool,
    pub extras: bool,
}

/// The triangles of all meshes.
#[derive(Default)]
pub struct Geometry {
    /// The triangles, cluster by cluster.
    pub triangles: Vec<Triangle>,
    /// Their vertices, as the files have them. The version is the geometry's too.
    pub vertices: Arc<Vertices>,
    pub(crate) models: Vec<Arc<Model>>,
    pub(crate) needs: Needs,
    /// By model, mesh and primitive. A mesh that no node shows has no primitives.
    pub(crate) packed: Vec<Vec<Vec<Packed>>>,
    /// By model and mesh. Each is found when first asked for, and kept for as long as its model is drawn.
    welds: Vec<Arc<[OnceLock<Weld>]>>,
}

/// Vertices, cluster by cluster.
#[derive(Default)]
pub struct Vertices {
    /// Their version.
    pub version: Version,
    /// What every look needs.
    pub list: Vec<Vertex>,
    /// The rest, or nothing where no look needs it.
    pub extras: Vec<Extra>,
}

/// Where a primitive is in the geometry.
pub(crate) struct Packed {
    /// Its triangles. Those that lie on others in their plane come in later layers.
    pub layers: Vec<CoplanarGroup>,
    pub vertices: Range<usize>,
    /// Those of the primitive's own triangles that could lie on another primitive's, or under them.
    pub largest_faces: Vec<u32>,
    /// The primitive's own vertex that each packed one copies.
    pub sources: Vec<u32>,
}

/// Some of a primitive's triangles, in clusters.
pub(crate) struct CoplanarGroup {
    pub triangles: Range<usize>,
    /// Each cluster's vertices, counted from the primitive's first.
    pub runs: Vec<Range<usize>>,
}

/// Reorders triangles, given by a point and a number, so that each run of [`CLUSTER`] is compact.
fn group(triangles: &mut [(Vec3, u32)]) {
    if triangles.len() <= CLUSTER {
        return triangles.sort_unstable_by_key(|(_, number)| *number);
    }
    // A few hundred triangles show the longest axis well enough.
    let sample = triangles.iter().step_by(triangles.len() / 256 + 1);
    let (min, max) = sample.fold((Vec3::MAX, Vec3::MIN), |(min, max), (at, _)| {
        (min.min(*at), max.max(*at))
    });
    let axis = (max - min).max_position();
    let half = triangles.len().div_ceil(2 * CLUSTER) * CLUSTER;
    triangles.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = triangles.split_at_mut(half);
    rayon::join(|| group(low), || group(high));
}

/// Writes one cluster's triangles, and gives the vertices that they use.
fn pack_cluster(
    primitive: &Primitive,
    members: &[(Vec3, u32)],
    piece: impl Fn(u32) -> u32,
    out: &mut [Triangle],
) -> Vec<u32> {
    const SLOTS: usize = 8 * CLUSTER;
    let mut sources: Vec<u32> = Vec::with_capacity(CLUSTER);
    let mut table = [u16::MAX; SLOTS];
    let mut local = |vertex: u32| {
        let mut slot = (vertex.wrapping_mul(0x9e37_79b1) >> (32 - SLOTS.ilog2())) as usize;
        while sources
            .get(usize::from(table[slot]))
            .is_some_and(|&taken| taken != vertex)
        {
            slot = (slot + 1) % SLOTS;
        }
        if table[slot] == u16::MAX {
            table[slot] = sources.len() as u16;
            sources.push(vertex);
        }
        u32::from(table[slot])
    };
    for (triangle, (_, number)) in out.iter_mut().zip(members) {
        let [a, b, c] = primitive.triangles[*number as usize];
        *triangle = Triangle {
            corners: local(a) | local(b) << 10 | local(c) << 20,
            piece: piece(a),
        };
    }
    sources
}

/// The inverse of the shading's `unpack_direction`, with the sign of w in the top bit.
fn pack_tangent(tangent: Vec4) -> u32 {
    let bits = (tangent.truncate().normalize_or(Vec3::X) * DIRECTION_SCALE + (DIRECTION_SCALE + 0.5)).as_uvec3();
    bits.x | bits.y << 10 | bits.z << 20 | u32::from(tangent.w < 0.0) << 31
}

/// A packed tangent, turned by `rotation`.
pub(crate) fn turn_tangent(packed: u32, rotation: impl std::ops::Mul<Vec3, Output = Vec3>) -> u32 {
    let tangent = Vec3::from([0, 10, 20].map(|shift| (packed >> shift & 1023) as f32 - DIRECTION_SCALE));
    pack_tangent((rotation * tangent).extend(0.0)) | packed & 1 << 31
}

/// Tangents along the first set of coordinates, for a normal map that a look lays on a mesh that has none.
pub fn tangents_from_uvs(primitive: &Primitive) -> Vec<Vec4> {
    let uvs = &primitive.uvs[0];
    let mut sums = vec![Vec4::ZERO; uvs.len()];
    for corners in primitive.triangles.iter().filter(|_| !uvs.is_empty()) {
        let [a, b, c] = corners.map(|corner| (primitive.positions[corner as usize], uvs[corner as usize]));
        let edge = b.0 - a.0;
        let step = b.1 - a.1;
        let other_edge = c.0 - a.0;
        let other_step = c.1 - a.1;
        let sign = step.perp_dot(other_step).signum();
        let tangent = ((edge * other_step.y - other_edge * step.y) * sign).normalize_or_zero();
        corners
            .iter()
            .for_each(|&corner| sums[corner as usize] += tangent.extend(-sign));
    }
    sums
}

/// A primitive in clusters, before it has a place in the geometry.
struct Clustered {
    /// For each layer, its triangles and the vertices of each of its clusters.
    layers: Vec<(Vec<Triangle>, Vec<Vec<u32>>)>,
    largest_faces: Vec<u32>,
    /// For each of the primitive's own vertices, where needed.
    extras: Vec<Extra>,
}

fn cluster_mesh(mesh: &Mesh, needs: Needs, weld: &OnceLock<Weld>) -> Vec<Clustered> {
    let weld = (needs.pieces || needs.welded_normals).then(|| weld.get_or_init(|| Weld::new(&mesh.primitives)));
    let normals = weld
        .filter(|_| needs.welded_normals)
        .map(|weld| weld.normals(&mesh.primitives))
        .unwrap_or_default();
    let cluster = |(index, primitive): (usize, &Primitive)| {
        let point = |vertex: usize| weld.map(|weld| weld.points[index][vertex] as usize);
        let piece = |vertex: u32| {
            weld.zip(point(vertex as usize))
                .map_or(0, |(weld, point)| weld.pieces[point])
        };
        let middle = |number: u32| {
            primitive.triangles[number as usize]
                .iter()
                .map(|&corner| primitive.positions[corner as usize])
                .sum()
        };
        let pack_layer = |numbers: Vec<u32>| {
            let mut order: Vec<(Vec3, u32)> = numbers.into_iter().map(|number| (middle(number), number)).collect();
            group(&mut order);
            let mut triangles = vec![Triangle::default(); order.len()];
            let clusters = order.par_chunks(CLUSTER).zip(triangles.par_chunks_mut(CLUSTER));
            let runs = clusters
                .map(|(members, out)| pack_cluster(primitive, members, piece, out))
                .collect();
            (triangles, runs)
        };
        let largest_faces = coplanar::largest_faces(primitive);
        let layers = coplanar::split(primitive, &largest_faces)
            .into_iter()
            .map(pack_layer)
            .collect();

        let made = if needs.tangents && primitive.tangents.is_empty() {
            tangents_from_uvs(primitive)
        } else {
            Vec::new()
        };
        let extra = |vertex: usize| Extra {
            welded: point(vertex)
                .and_then(|point| normals.get(point))
                .copied()
                .unwrap_or_default(),
            color: primitive
                .colors
                .get(vertex)
                .map_or(u32::MAX, |&color| u32::from_le_bytes(color)),
            second_uv: primitive.uvs[1]
                .get(vertex)
                .or(primitive.uvs[0].get(vertex))
                .copied()
                .unwrap_or_default(),
            tangent: pack_tangent(
                primitive
                    .tangents
                    .get(vertex)
                    .or(made.get(vertex))
                    .copied()
                    .unwrap_or(Vec4::X),
            ),
            unused: 0,
        };
        let extras = (0..if needs.extras { primitive.positions.len() } else { 0 })
            .map(extra)
            .collect();
        Clustered {
            layers,
            largest_faces,
            extras,
        }
    };
    mesh.primitives.par_iter().enumerate().map(cluster).collect()
}

/// Adds `more` to `list`, and gives where they are.
fn append<T>(list: &mut Vec<T>, more: Vec<T>) -> Range<usize> {
    let start = list.len();
    list.extend(more);
    start..list.len()
}

impl Geometry {
    /// Packs every mesh that a node of `models` shows. What `old` knows of their topology is kept.
    pub(crate) fn new(models: Vec<Arc<Model>>, needs: Needs, old: &Self) -> Self {
        let known = foldhash::HashMap::from_iter(old.models.iter().map(Arc::as_ptr).zip(&old.welds));
        let welds_of = |model: &Arc<Model>| match known.get(&Arc::as_ptr(model)) {
            Some(&welds) => welds.clone(),
            None => model.meshes.iter().map(|_| OnceLock::new()).collect(),
        };
        let welds: Vec<Arc<[OnceLock<Weld>]>> = models.iter().map(welds_of).collect();
        let mut triangles = Vec::new();
        let mut vertices = Vertices::default();
        let mut place = |primitive: &Primitive, clustered: Clustered| {
            let mut sources = Vec::new();
            let mut layers = Vec::new();
            for (own, runs) in clustered.layers {
                let runs = runs.into_iter().map(|run| append(&mut sources, run)).collect();
                layers.push(CoplanarGroup {
                    triangles: append(&mut triangles, own),
                    runs,
                });
            }
            let range = vertices.list.len()..vertices.list.len() + sources.len();
            let packed = Packed {
                layers,
                vertices: range,
                largest_faces: clustered.largest_faces,
                sources,
            };
            let sources = packed
                .sources
                .par_iter()
                .with_min_len(4096)
                .map(|&source| source as usize);
            vertices.list.par_extend(sources.clone().map(|source| {
                let Vec2 { x: u, y: v } = primitive.uvs[0].get(source).copied().unwrap_or_default();
                Vertex {
                    position: primitive.positions[source],
                    u,
                    normal: primitive.normals[source],
                    v,
                }
            }));
            if needs.extras {
                vertices
                    .extras
                    .par_extend(sources.map(|source| clustered.extras[source]));
            }
            packed
        };
        let mut pack_model = |(model, welds): (&Arc<Model>, &Arc<[OnceLock<Weld>]>)| {
            let mut shown = vec![false; model.meshes.len()];
            model
                .nodes
                .iter()
                .filter_map(|node| node.mesh)
                .for_each(|mesh| shown[mesh] = true);
            let meshes = model.meshes.par_iter().zip(&**welds).zip(shown);
            let cluster = |((mesh, weld), shown)| {
                if shown {
                    cluster_mesh(mesh, needs, weld)
                } else {
                    Vec::new()
                }
            };
            let clustered: Vec<_> = meshes.map(cluster).collect();
            let meshes = model.meshes.iter().zip(clustered);
            meshes
                .map(|(mesh, all)| mesh.primitives.iter().zip(all).map(|(a, b)| place(a, b)).collect())
                .collect()
        };
        let packed = models.iter().zip(&welds).map(&mut pack_model).collect();
        Self {
            triangles,
            vertices: Arc::new(vertices),
            models,
            needs,
            packed,
            welds,
        }
    }

    /// How the vertices of a mesh are joined.
    pub(crate) fn weld(&self, model: usize, mesh: usize) -> &Weld {
        self.welds[model][mesh].get_or_init(|| Weld::new(&self.models[model].meshes[mesh].primitives))
    }

    /// Whether it holds just these models, with all that is needed of them.
    pub(crate) fn serves(&self, models: &[Arc<Model>], needs: Needs) -> bool {
        self.needs.union(needs) == self.needs && self.models.iter().map(Arc::as_ptr).eq(models.iter().map(Arc::as_ptr))
    }
}

impl Needs {
    pub fn union(self, other: Self) -> Self {
        Self {
            pieces: self.pieces || other.pieces,
            welded_normals: self.welded_normals || other.welded_normals,
            tangents: self.tangents || other.tangents,
            extras: self.extras || other.extras,
        }
    }
}
