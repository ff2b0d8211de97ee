//! The draws of a stage: a surface for each part, and a hull for those that have one.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DMat4, DVec3, Vec2};
use inkcel_scene::{
    Fault, Length,
    look::{Cull, OutlineKind, ResolvedLook},
    model::Alpha,
};
use inkcel_shading::layout::*;

use crate::{
    Clusters, Geometry,
    assembly::Assembly,
    coplanar::{self, Face},
    focus::Focus,
    geometry::Packed,
    ink,
    posed::{PosedParts, vertex_ranges},
    projection::Projection,
    style,
};

/// A sample's tag has room for this many draws, and its id for this many triangles.
const MOST_DRAWS: usize = (1 << (32 - TAG_DRAW_SHIFT)) - 1;
const MOST_CLUSTERS: usize = 1 << (31 - CLUSTER_SHIFT);

/// A draw, without what changes from frame to frame.
#[derive(Clone, Copy)]
struct StaticDraw {
    /// Nothing for the ground.
    part: Option<usize>,
    cull: Cull,
    draw: Draw,
}

#[derive(Default)]
pub(crate) struct DrawList {
    draws: Vec<StaticDraw>,
}

/// The flags of a surface or hull whose opacity means `alpha`.
fn alpha_flags(alpha: Alpha) -> u32 {
    match alpha {
        Alpha::Opaque => 0,
        Alpha::Mask(_) => DRAW_CUTOUT,
        Alpha::Blend => DRAW_BLEND,
    }
}

/// For each part, a number that is higher for what is cut out, and higher still for what is blended.
pub(crate) fn opacity_ranks(assembly: &Assembly) -> Vec<u32> {
    let looks = assembly
        .parts
        .iter()
        .map(|part| &assembly.materials[part.material_instance].look);
    looks.map(|look| alpha_flags(style::alpha(look))).collect()
}

/// How many layers of coplanar faces each part lies on. A higher of `ranks` lies on a lower, and otherwise the later on
/// the earlier.
pub(crate) fn lifts(assembly: &Assembly, geometry: &Geometry, posed: &PosedParts, ranks: &[u32]) -> Arc<[f32]> {
    /// The faces of all parts together that are placed in the world.
    const MOST_FACES: usize = 1 << 17;
    let mut order: Vec<usize> = (0..assembly.parts.len()).collect();
    order.sort_by_key(|&index| ranks[index]);
    let mut faces = Vec::new();
    for (owner, &index) in order.iter().enumerate().filter(|_| order.len() > 1) {
        let part = &assembly.parts[index];
        let matrix = &posed.poses[part.instance].world[part.node];
        let own = geometry
            .of(part)
            .largest_faces
            .iter()
            .take((MOST_FACES / order.len()).max(12));
        faces.extend(own.map(|&face| Face::new(assembly.primitive(part), face, matrix, owner as u32)));
    }
    // A part lies on all the layers of one below it.
    let thickest = assembly
        .parts
        .iter()
        .map(|part| geometry.of(part).layers.len())
        .max()
        .unwrap_or(1)
        .min(3);
    let mut layers = vec![0.0; order.len()];
    for (&index, layer) in order.iter().zip(coplanar::layers(faces, order.len())) {
        layers[index] = f32::from(layer) * thickest as f32;
    }
    layers.into()
}

impl DrawList {
    pub fn new(
        assembly: &Assembly,
        geometry: &Geometry,
        lifts: &[f32],
        focus: &Focus,
    ) -> Result<(Self, Clusters), Fault> {
        let mut draw_list = Self::default();
        let mut clusters = Clusters::default();
        for (index, (part, vertices)) in assembly.parts.iter().zip(vertex_ranges(assembly, geometry)).enumerate() {
            let material_instance = &assembly.materials[part.material_instance];
            let packed = geometry.of(part);
            let look = &material_instance.look;
            let material = assembly.material(material_instance);
            let alpha = style::alpha(look);
            let casts = material.casts_shadow
                && !focus.is_backdrop(index)
                && look.shadow.as_ref().is_none_or(|shadow| shadow.cast);
            let surface = Draw {
                flags: alpha_flags(alpha) | if casts { DRAW_CASTS_SHADOW } else { 0 },
                style: part.material_instance as u32,
                object: part.object,
                part: index as u32,
                ..Draw::default()
            };
            // An even hull would show through a blended surface and darken it, so ink stands in.
            let fills = |outline: &&_| alpha == Alpha::Blend && ink::is_for_solids(outline);
            // The hull comes first, so that where it has no width the surface wins the tie.
            if let Some(outline) = ink::outline(look).filter(|outline| !fills(outline)) {
                let blends = if outline.color.alpha() < 1.0 { DRAW_BLEND } else { 0 };
                let draw = Draw {
                    flags: DRAW_HULL | alpha_flags(alpha) | blends,
                    ..surface
                };
                draw_list.add(
                    StaticDraw {
                        part: Some(index),
                        cull: Cull::Front,
                        draw,
                    },
                    packed,
                    vertices.start,
                    &mut clusters,
                )?;
            }
            let draw = Draw {
                lift: lifts[index],
                ..surface
            };
            let fixed = StaticDraw {
                part: Some(index),
                cull: look.cull,
                draw,
            };
            draw_list.add(fixed, packed, vertices.start, &mut clusters)?;
        }
        if assembly.ground {
            let packed = &geometry.packed[assembly.models.len() - 1][0][0];
            let draw = Draw {
                style: assembly.materials.len() as u32,
                ..Draw::default()
            };
            draw_list.add(
                StaticDraw {
                    part: None,
                    cull: Cull::Back,
                    draw,
                },
                packed,
                packed.vertices.start,
                &mut clusters,
            )?;
        }
        Ok((draw_list, clusters))
    }

    /// Adds a draw for each layer of a primitive.
    fn add(
        &mut self,
        fixed: StaticDraw,
        packed: &Packed,
        first_vertex: usize,
        clusters: &mut Clusters,
    ) -> Result<(), Fault> {
        for (number, layer) in packed.layers.iter().enumerate() {
            if self.draws.len() == MOST_DRAWS || clusters.list.len() + layer.runs.len() > MOST_CLUSTERS {
                return Err(Fault::new(format!(
                    "the scene is too large: the limits are {MOST_DRAWS} parts and 2 billion triangles, outlines included"
                )));
            }
            let is_hull = fixed.draw.flags & DRAW_HULL != 0;
            let draw = Draw {
                first_id: (clusters.list.len() as u32) << CLUSTER_SHIFT,
                first_triangle: layer.triangles.start as u32,
                triangle_count: layer.triangles.len() as u32,
                lift: if is_hull { 0.0 } else { fixed.draw.lift + number as f32 },
                ..fixed.draw
            };
            for run in &layer.runs {
                let first_vertex = (first_vertex + run.start) as u32;
                clusters.list.push(Cluster {
                    draw: self.draws.len() as u32,
                    first_vertex,
                });
                clusters.vertex_counts.push(run.len() as u16);
            }
            self.draws.push(StaticDraw { draw, ..fixed });
        }
        Ok(())
    }

    /// The draws of one frame. `ground` is the ground's matrix.
    pub fn draws(
        &self,
        assembly: &Assembly,
        posed: &PosedParts,
        ground: DAffine3,
        projection: &Projection,
    ) -> Vec<Draw> {
        let view = projection.shot.view();
        let place = |fixed: &StaticDraw| {
            let mut draw = fixed.draw;
            let world = fixed.part.map_or(ground, |part| posed.matrices[part]);
            let matrix = view * world;
            let determinant = matrix.matrix3.determinant();
            let scale = matrix
                .matrix3
                .to_cols_array()
                .iter()
                .map(|cell| cell * cell)
                .sum::<f64>()
                .sqrt()
                / 3.0_f64.sqrt();
            draw.view_from_object = DMat4::from(matrix).as_mat4();
            draw.normal_matrix = (cofactors(matrix.matrix3 / scale.max(1e-300)) * determinant.signum())
                .as_mat3()
                .into();
            draw.flags |= winding_flags(fixed.cull, determinant < 0.0);
            if let Some(index) = fixed.part {
                let part = &assembly.parts[index];
                let look = &assembly.materials[assembly.parts[index].material_instance].look;
                let center = look.normals.center.map(DVec3::from);
                draw.center = view
                    .transform_point3(center.unwrap_or(posed.part_bounds[index].center()))
                    .as_vec3();

                draw.model_from_view = (posed.axes[part.instance] * view.matrix3.transpose()).as_mat3().into();
                draw.hull_width = projection.hull_width(look, scale);
                if posed.poses[part.instance].hidden[part.node] {
                    draw.flags = draw.flags & !DRAW_CASTS_SHADOW | DRAW_CULL_CLOCKWISE | DRAW_CULL_COUNTER_CLOCKWISE;
                }
            }
            draw
        };
        self.draws.iter().map(place).collect()
    }
}

/// The inverse transpose times the determinant, which exists for a flattened model too.
fn cofactors(m: DMat3) -> DMat3 {
    DMat3::from_cols(
        m.y_axis.cross(m.z_axis),
        m.z_axis.cross(m.x_axis),
        m.x_axis.cross(m.y_axis),
    )
}

fn winding_flags(cull: Cull, mirrored: bool) -> u32 {
    let culled = match (cull, mirrored) {
        (Cull::Off, _) => 0,
        (Cull::Back, false) | (Cull::Front, true) => DRAW_CULL_CLOCKWISE,
        (Cull::Back, true) | (Cull::Front, false) => DRAW_CULL_COUNTER_CLOCKWISE,
    };
    culled | if mirrored { DRAW_MIRRORED } else { 0 }
}

impl Projection {
    /// `Draw::hull_width`. For a classic hull, a width with a unit becomes the number that gives it at the target.
    fn hull_width(&self, look: &ResolvedLook, scale: f64) -> Vec2 {
        let Some(outline) = ink::outline(look) else {
            return Vec2::ZERO;
        };
        let measured = ink::measure(outline.width, look, &self.resolution);
        let world = f64::from(measured.x) * self.pixel(self.shot.distance) + f64::from(measured.y);
        let own = match (outline.kind, outline.width) {
            (OutlineKind::Even | OutlineKind::None, _) => return measured,
            (_, Length::Bare(own)) => own,
            (OutlineKind::Object, _) => world / scale,
            (OutlineKind::View, _) => world * outline.normal_z.hypot(1.0),
            (OutlineKind::Clip, _) => world / self.clip_depth(self.shot.distance),
        };
        Vec2::X * own as f32
    }
}
