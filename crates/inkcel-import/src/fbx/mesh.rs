//! Meshes, with their skins and blend shapes.

use glam::{DAffine3, DVec3, Vec2};
use inkcel_scene::{
    Color,
    model::{Influence, Mesh, Morph, Node, Primitive, Skin, Transform},
};

use super::{Reader, matrix, vector};
use crate::{
    error::Result,
    geometry::{self, Corners, Triangulator},
    limits::TRIANGLES,
    tree,
};

/// The blend channels of a mesh, in the order of its morph targets.
pub fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers
        .iter()
        .flat_map(|deformer| deformer.channels.iter())
        .map(|channel| &**channel)
}

/// What a corner has besides its position: a normal, two texture coordinates and a colour, as bits to compare.
type Values = ([u32; 3], [[u32; 2]; 2], [u8; 4]);

/// The value of a corner in one of a mesh's layers, which a damaged file may not have.
fn at<T: Copy + Default>(values: &[T], indices: &[u32], corner: usize) -> T {
    indices
        .get(corner)
        .and_then(|&index| values.get(index as usize))
        .copied()
        .unwrap_or_default()
}

fn values(mesh: &ufbx::Mesh, corner: usize) -> Values {
    let normal = vector(at(&mesh.vertex_normal.values, &mesh.vertex_normal.indices, corner)).as_vec3();
    let uvs = [0, 1].map(|set| {
        let uv = mesh
            .uv_sets
            .get(set)
            .map(|set| at(&set.vertex_uv.values, &set.vertex_uv.indices, corner))
            .unwrap_or_default();
        [uv.x as f32, 1.0 - uv.y as f32].map(f32::to_bits)
    });
    let color = at(&mesh.vertex_color.values, &mesh.vertex_color.indices, corner);
    (
        geometry::position_key(normal),
        uvs,
        Color([color.x, color.y, color.z, color.w].map(|channel| channel as f32)).to_bytes(),
    )
}

impl Reader<'_> {
    /// Hangs `mesh` on the model's node for `source`.
    pub(super) fn show(&mut self, source: &ufbx::Node, mesh: &ufbx::Mesh) -> Result<()> {
        let mut materials = Vec::new();
        for material in &source.materials {
            materials.push(self.material(Some(material), source, mesh)?);
        }
        if materials.is_empty() {
            materials.push(self.material(None, source, mesh)?);
        }
        let key = (mesh.element.typed_id, materials);
        let (index, origin) = match self.meshes.get(&key) {
            Some(&known) => known,
            None => self.mesh(source, mesh, &key.1)?,
        };
        self.meshes.insert(key, (index, origin));
        let mut node = self.node(source);
        if origin != DVec3::ZERO {
            let transform = Transform {
                translation: origin,
                ..Transform::default()
            };
            node = tree::push(
                &mut self.model.nodes,
                Node {
                    parent: Some(node),
                    transform,
                    ..Node::default()
                },
            );
        }
        let skin = mesh
            .skin_deformers
            .first()
            .map(|skin| self.skin(skin, node))
            .transpose()?;
        let weights: Vec<f32> = blend_channels(mesh).map(|channel| channel.weight as f32).collect();
        self.context.budget.spend::<f32>(weights.len())?;
        let node = &mut self.model.nodes[node];
        node.mesh = Some(index);
        node.skin = skin;
        node.weights = weights;
        Ok(())
    }

    /// The last joint is the mesh's own node, which carries the vertices that no bone does.
    fn skin(&mut self, skin: &ufbx::SkinDeformer, own: usize) -> Result<usize> {
        ensure!(
            skin.clusters.len() < usize::from(u16::MAX),
            "its skin has {} bones",
            skin.clusters.len()
        );
        self.context.budget.spend::<DAffine3>(skin.clusters.len())?;
        let joint = |cluster: &ufbx::Ref<ufbx::SkinCluster>| match &cluster.bone_node {
            Some(bone) => (self.node(bone), matrix(&cluster.geometry_to_bone)),
            None => (own, DAffine3::IDENTITY),
        };
        let (joints, inverse_binds) = skin
            .clusters
            .iter()
            .map(joint)
            .chain([(own, DAffine3::IDENTITY)])
            .unzip();
        self.model.skins.push(Skin { joints, inverse_binds });
        Ok(self.model.skins.len() - 1)
    }

    fn mesh(&mut self, source: &ufbx::Node, mesh: &ufbx::Mesh, materials: &[usize]) -> Result<(usize, DVec3)> {
        TRIANGLES.check(mesh.num_triangles)?;
        self.context
            .budget
            .spend::<u32>(mesh.num_indices + 3 * mesh.num_triangles + 3 * mesh.num_vertices)?;
        let positions: Vec<DVec3> = mesh.vertices.iter().copied().map(vector).collect();
        let mut distinct = Corners::default();
        let mut triangulator = Triangulator::default();
        let mut corners = Vec::new();
        let mut triangles = Vec::with_capacity(mesh.num_triangles);
        let mut slots = Vec::new();
        for (index, face) in mesh.faces.iter().enumerate() {
            corners.clear();
            for corner in (face.index_begin as usize..).take(face.num_indices as usize) {
                let point = mesh
                    .vertex_indices
                    .get(corner)
                    .filter(|&&point| (point as usize) < positions.len());
                corners.push(distinct.vertex(
                    *point.ok_or_else(|| error!(Damaged, "face {index} names no vertex"))?,
                    values(mesh, corner),
                ));
            }
            triangulator.cut(
                &corners,
                |vertex| positions[distinct.list[vertex as usize].0 as usize],
                &mut triangles,
                &self.context.budget,
            )?;
            slots.resize(
                triangles.len(),
                mesh.face_material
                    .get(index)
                    .map_or(0, |&slot| slot.min(materials.len() as u32 - 1)),
            );
        }

        let (origin, points) = self.points(mesh, &positions)?;
        let lists = [distinct.list.iter().map(|&(point, _)| point).collect()];
        geometry::spend_on_copies(&points, &lists, &self.context.budget)?;
        let mut pool = Primitive {
            triangles,
            ..geometry::copy(&points, &lists).remove(0)
        };
        // Beside a texture, vertex colours are masks for some engine's shader, and not paint.
        let painted = materials
            .iter()
            .all(|&material| self.model.materials[material].texture.is_none());
        add_values(&mut pool, mesh, &distinct.list, painted);
        geometry::ensure_normals(&mut pool, &self.context.budget)?;

        let mut parts: Vec<_> = materials.iter().map(|&material| (material, Vec::new())).collect();
        std::mem::take(&mut pool.triangles)
            .into_iter()
            .zip(slots)
            .for_each(|(triangle, slot)| parts[slot as usize].1.push(triangle));
        parts.retain(|(_, triangles)| !triangles.is_empty());
        let mut primitives = geometry::partition(pool, parts, &self.context.budget)?;
        geometry::seal_flat_faces(&mut primitives, &self.context.budget)?;
        let name = if mesh.element.name.is_empty() {
            &source.element.name
        } else {
            &mesh.element.name
        };
        self.model.meshes.push(Mesh {
            name: name.to_string(),
            primitives,
        });
        Ok((self.model.meshes.len() - 1, origin))
    }

    /// What belongs to the control points, before faces split them, and the origin that they are measured from.
    fn points(&mut self, mesh: &ufbx::Mesh, positions: &[DVec3]) -> Result<(DVec3, Primitive)> {
        let mut points = Primitive::default();
        if mesh.all_deformers.is_empty() {
            let (origin, positions) = geometry::recentre(positions);
            return Ok((origin, Primitive { positions, ..points }));
        }
        points.positions = positions.iter().map(|position| position.as_vec3()).collect();
        if let Some(skin) = mesh.skin_deformers.first() {
            points.influences = (0..positions.len()).map(|point| influence(skin, point)).collect();
        }
        for deformer in &mesh.blend_deformers {
            for channel in &deformer.channels {
                let offsets = channel.target_shape.as_ref().map_or(0, |shape| shape.num_offsets);
                self.context.budget.spend::<DVec3>(1 + offsets)?;
                points
                    .morphs
                    .push(morph(&deformer.element.name, channel, positions.len()));
            }
        }
        Ok((DVec3::ZERO, points))
    }
}

fn add_values(pool: &mut Primitive, mesh: &ufbx::Mesh, vertices: &[(u32, Values)], painted: bool) {
    let values = || vertices.iter().map(|(_, values)| values);
    if mesh.vertex_normal.exists {
        pool.normals = values().map(|(normal, ..)| normal.map(f32::from_bits).into()).collect();
    }
    for (set, uvs) in pool.uvs.iter_mut().enumerate().take(mesh.uv_sets.len()) {
        *uvs = values()
            .map(|(_, uvs, _)| Vec2::from(uvs[set].map(f32::from_bits)))
            .collect();
    }
    if painted && values().any(|&(.., color)| color[..3] != [0; 3]) {
        // An alpha of 0 throughout was never painted.
        let least = if values().any(|&(.., color)| color[3] > 0) {
            0
        } else {
            255
        };
        pool.colors = values().map(|&(.., [r, g, b, a])| [r, g, b, a.max(least)]).collect();
    }
}

fn influence(skin: &ufbx::SkinDeformer, point: usize) -> Influence {
    let range = |vertex: &ufbx::SkinVertex| {
        skin.weights
            .get(vertex.weight_begin as usize..)?
            .get(..vertex.num_weights as usize)
    };
    let pulls = skin.vertices.get(point).and_then(range).unwrap_or_default();
    let unbound = pulls
        .iter()
        .all(|pull| pull.weight <= 0.0)
        .then_some((skin.clusters.len() as u16, 1.0));
    Influence::new(
        pulls
            .iter()
            .map(|pull| (pull.cluster_index as u16, pull.weight as f32))
            .chain(unbound),
    )
}

/// A shape's normals belong to control points, which cannot hold a crease. So they are left to follow the positions.
fn morph(deformer: &str, channel: &ufbx::BlendChannel, points: usize) -> Morph {
    // Maya puts the name of the deformer first.
    let whole = &*channel.element.name;
    let name = whole
        .strip_prefix(deformer)
        .and_then(|rest| rest.strip_prefix('.'))
        .unwrap_or(whole);
    let offsets = channel
        .target_shape
        .iter()
        .flat_map(|shape| shape.offset_vertices.iter().zip(shape.position_offsets.iter()));
    let offsets = offsets.filter(|&(&point, _)| (point as usize) < points);
    let (vertices, positions) = offsets
        .map(|(&point, &offset)| (point, vector(offset).as_vec3()))
        .unzip();
    Morph {
        name: name.to_owned(),
        vertices,
        positions,
        ..Morph::default()
    }
}
