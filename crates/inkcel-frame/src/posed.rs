//! The assembly at one moment: where each part is, and the vertices of those that bend.

use std::{
    ops::Range,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use glam::{DAffine3, DMat3, DVec3, Vec3};
use inkcel_scene::{
    framing::{Bounds, extremes},
    pose::Pose,
};
use inkcel_shading::layout::{Extra, Vertex};
use rayon::prelude::*;

use crate::{
    Geometry, Version, Vertices,
    assembly::{Assembly, Part},
    focus::{Focus, Share},
    geometry::{Packed, turn_tangent},
};

/// With more vertices than this to look at, boxes around runs of them stand in.
const MOST_POINTS: usize = 2_000_000;

impl Geometry {
    pub(crate) fn of(&self, part: &Part) -> &Packed {
        &self.packed[part.model][part.mesh][part.primitive]
    }
}

/// For each part, its vertices among those of a frame. A part that bends has its own, after the geometry's.
pub(crate) fn vertex_ranges(assembly: &Assembly, geometry: &Geometry) -> Vec<Range<usize>> {
    let mut end = geometry.vertices.list.len();
    let range = |part: &Part| {
        let packed = geometry.of(part).vertices.clone();
        if !Pose::deforms(&assembly.models[part.model], part.node, assembly.primitive(part)) {
            return packed;
        }
        end += packed.len();
        end - packed.len()..end
    };
    assembly.parts.iter().map(range).collect()
}

pub(crate) struct PosedParts {
    pub poses: Vec<Pose>,
    pub vertices: Arc<Vertices>,
    /// For each part, the matrix from its vertices to the world.
    pub matrices: Vec<DAffine3>,
    /// For each instance, the turn from the world to its own axes.
    pub axes: Vec<DMat3>,
    /// For each part, a box that holds it in the world. It is empty while the part is hidden.
    pub part_bounds: Vec<Bounds>,
    /// The corners of boxes that together hold the subject.
    pub corners: Vec<DVec3>,
    ranges: Vec<Range<usize>>,
}

/// The last pose that was asked for, and its time.
pub(crate) struct LastPosed(Mutex<(f64, Arc<PosedParts>)>);

impl LastPosed {
    pub fn new(last: (f64, Arc<PosedParts>)) -> Self {
        Self(Mutex::new(last))
    }

    fn lock(&self) -> MutexGuard<'_, (f64, Arc<PosedParts>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self) -> (f64, Arc<PosedParts>) {
        self.lock().clone()
    }

    /// Forgets its time, since an instance has changed.
    pub fn doubt(&self) {
        self.lock().0 = f64::NAN;
    }

    /// The assembly at `time`. No vertex is deformed again if nothing has moved.
    pub fn at(&self, time: f64, assembly: &Assembly, geometry: &Geometry, focus: &Focus) -> Arc<PosedParts> {
        let (last_time, mut posed) = self.get();
        if time != last_time {
            let poses = PosedParts::poses(assembly, time);
            if poses != posed.poses {
                posed = Arc::new(PosedParts::new(assembly, geometry, focus, poses));
            }
            *self.lock() = (time, posed.clone());
        }
        posed
    }
}

fn bounds_of(vertices: &[Vertex]) -> Bounds {
    let positions = vertices.iter().map(|vertex| vertex.position);
    let (min, max) = positions.fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
    Bounds {
        min: min.into(),
        max: max.into(),
    }
}

/// The matrix, vertices and extras of a part that bends.
fn deform(assembly: &Assembly, geometry: &Geometry, pose: &Pose, part: &Part) -> (DAffine3, Vec<Vertex>, Vec<Extra>) {
    let primitive = assembly.primitive(part);
    let packed = geometry.of(part);
    let deformed = pose.deform(&assembly.models[part.model], part.node, primitive);
    let mut vertices = geometry.vertices.list[packed.vertices.clone()].to_vec();
    let mut extras = geometry
        .vertices
        .extras
        .get(packed.vertices.clone())
        .unwrap_or_default()
        .to_vec();
    for (index, (vertex, &source)) in vertices.iter_mut().zip(&packed.sources).enumerate() {
        let rotation;
        (vertex.position, vertex.normal, rotation) = deformed.vertex(source as usize);
        if let Some(uv) = deformed.uv(source as usize) {
            [vertex.u, vertex.v] = uv.to_array();
        }
        if let Some(extra) = extras.get_mut(index) {
            extra.welded = (rotation * extra.welded).normalize_or_zero() * extra.welded.length();
            extra.tangent = turn_tangent(extra.tangent, rotation);
        }
    }
    (deformed.matrix, vertices, extras)
}

impl PosedParts {
    pub fn poses(assembly: &Assembly, time: f64) -> Vec<Pose> {
        assembly
            .instances
            .iter()
            .map(|instance| instance.player.pose(&instance.model, time))
            .collect()
    }

    pub fn new(assembly: &Assembly, geometry: &Geometry, focus: &Focus, poses: Vec<Pose>) -> Self {
        let ranges = vertex_ranges(assembly, geometry);
        let mut matrices: Vec<DAffine3> = assembly
            .parts
            .iter()
            .map(|part| poses[part.instance].world[part.node])
            .collect();
        let fixed = &geometry.vertices;
        let deforming: Vec<usize> = (0..ranges.len())
            .filter(|&part| ranges[part].start >= fixed.list.len())
            .collect();
        let deformed = deforming
            .par_iter()
            .map(|&part| &assembly.parts[part])
            .map(|part| deform(assembly, geometry, &poses[part.instance], part));
        let deformed: Vec<_> = deformed.collect();
        let mut vertices = fixed.clone();
        if !deformed.is_empty() {
            let mut all = Vertices {
                version: Version::default(),
                list: fixed.list.clone(),
                extras: fixed.extras.clone(),
            };
            for (&part, (matrix, list, extras)) in deforming.iter().zip(deformed) {
                matrices[part] = matrix;
                all.list.extend(list);
                all.extras.extend(extras);
            }
            vertices = Arc::new(all);
        }
        let rotations = assembly
            .instances
            .iter()
            .map(|instance| instance.placement.matrix().matrix3);
        let axes = rotations
            .map(|rotation| rotation.transpose() / rotation.x_axis.length())
            .collect();
        let mut posed = Self {
            axes,
            poses,
            vertices,
            matrices,
            part_bounds: Vec::new(),
            corners: Vec::new(),
            ranges,
        };
        posed.measure(assembly, focus);
        posed
    }

    /// Finds about a thousand boxes, or one for each part. Parts that share vertices share the work.
    pub fn measure(&mut self, assembly: &Assembly, focus: &Focus) {
        let total: usize = self.ranges.iter().map(Range::len).sum();
        let mut local = foldhash::HashMap::default();
        let mut corners = Vec::new();
        self.part_bounds.clear();
        for (index, part) in assembly.parts.iter().enumerate() {
            if self.poses[part.instance].hidden[part.node] {
                self.part_bounds.push(Bounds::default());
                continue;
            }
            let range = &self.ranges[index];
            let runs = || {
                self.vertices.list[range.clone()]
                    .par_chunks((total / 1000).max(64))
                    .map(bounds_of)
                    .collect()
            };
            let boxes: &Vec<Bounds> = local.entry(range.start).or_insert_with(runs);
            let first = corners.len();
            let in_world = |corner| self.matrices[index].transform_point3(corner);
            corners.extend(boxes.iter().flat_map(Bounds::corners).map(in_world));
            self.part_bounds.push(corners[first..].iter().copied().collect());
            if !matches!(focus.share(index), Share::All) {
                corners.truncate(first);
                let kept: Bounds = self.subject_points(index, focus).collect();
                corners.extend(kept.corners().into_iter().filter(|_| !kept.is_empty()));
            }
        }
        self.corners = corners;
    }

    pub fn vertex_count(&self, part: usize) -> usize {
        self.ranges[part].len()
    }

    /// Where one of a part's packed vertices is in the world.
    pub fn position(&self, part: usize, vertex: usize) -> DVec3 {
        self.matrices[part].transform_point3(self.vertices.list[self.ranges[part].start + vertex].position.into())
    }

    /// About which way it faces there.
    pub fn normal(&self, part: usize, vertex: usize) -> DVec3 {
        self.matrices[part].transform_vector3(self.vertices.list[self.ranges[part].start + vertex].normal.into())
    }

    /// The vertices of a part that belong to the subject, in the world.
    fn subject_points<'a>(&'a self, part: usize, focus: &'a Focus) -> impl Iterator<Item = DVec3> + 'a {
        let (count, kept): (usize, &[bool]) = match focus.share(part) {
            _ if self.part_bounds[part].is_empty() => (0, &[]),
            Share::Backdrop | Share::Scrap => (0, &[]),
            Share::All => (self.vertex_count(part), &[]),
            Share::Vertices(kept) => (kept.len(), kept),
        };
        (0..count)
            .filter(move |&vertex| kept.get(vertex) != Some(&false))
            .map(move |vertex| self.position(part, vertex))
    }

    /// The vertices of the subject or, if they are too many, the corners of boxes around them.
    pub fn points<'a>(&'a self, focus: &'a Focus) -> impl Iterator<Item = DVec3> + 'a {
        let too_many = self.ranges.iter().map(Range::len).sum::<usize>() > MOST_POINTS;
        let (parts, corners) = if too_many {
            (0, &self.corners[..])
        } else {
            (self.ranges.len(), &[][..])
        };
        (0..parts)
            .flat_map(|part| self.subject_points(part, focus))
            .chain(corners.iter().copied())
    }

    /// A box that holds everything.
    pub fn bounds(&self) -> Bounds {
        self.part_bounds.iter().copied().fold(Bounds::default(), Bounds::union)
    }

    /// A few points that reach as far as the subject does.
    pub fn extremes(&self, focus: &Focus) -> Vec<DVec3> {
        extremes(self.corners.iter().copied().collect(), self.points(focus))
    }
}
