//! Meshes.

use glam::{Vec2, Vec3, Vec4};
use inkcel_scene::{
    Color,
    model::{Influence, Material, Mesh, Morph, Primitive},
};
use rayon::prelude::*;

#[cfg(feature = "draco")]
use super::draco::Draco;
use super::{
    Reader,
    schema::{self, Loose},
};
use crate::{
    error::{Located, Result, item},
    geometry,
};

const POINTS: u32 = 0;
const LINES: u32 = 1;
const LINE_LOOP: u32 = 2;
const LINE_STRIP: u32 = 3;
const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// Where a primitive's vertices come from.
struct Source<'a> {
    primitive: &'a schema::Primitive,
    #[cfg(feature = "draco")]
    draco: Option<Draco>,
}

/// An index that old exporters write as -1 where it is absent.
fn present(index: Option<i64>) -> Option<usize> {
    index?.try_into().ok()
}

impl Reader<'_> {
    /// The model's mesh for one of the file's.
    pub fn mesh(&mut self, index: usize) -> Result<usize> {
        if let Some(&known) = self.meshes.get(&index) {
            return Ok(known);
        }
        let mesh = item(&self.document.meshes, index, "mesh")?;
        let mut primitives = Vec::new();
        // Avatars often have one large set of vertices for all their materials. It is read once and shared out.
        let runs: Vec<_> = mesh.primitives.chunk_by(|a, b| self.share_vertices(a, b)).collect();
        for run in runs
            .into_iter()
            .filter(|run| run[0].attributes.contains_key("POSITION"))
        {
            primitives.extend(self.primitives(mesh, run).at(format_args!("mesh {index}"))?);
        }
        geometry::seal_flat_faces(&mut primitives, &self.context.budget)?;
        self.model.meshes.push(Mesh {
            name: mesh.name.clone().unwrap_or_default(),
            primitives,
        });
        self.meshes.insert(index, self.model.meshes.len() - 1);
        Ok(self.model.meshes.len() - 1)
    }

    fn share_vertices(&self, a: &schema::Primitive, b: &schema::Primitive) -> bool {
        let plain = |primitive: &schema::Primitive| {
            primitive.extensions.draco.is_none() && primitive.mode.unwrap_or(TRIANGLES) >= TRIANGLES
        };
        plain(a)
            && plain(b)
            && a.attributes == b.attributes
            && a.targets == b.targets
            && self.uv_sets_of(a) == self.uv_sets_of(b)
    }

    fn uv_sets_of(&self, primitive: &schema::Primitive) -> [usize; 2] {
        let sets = present(primitive.material).and_then(|material| self.uv_sets.get(material));
        sets.map_or([0, 1], |sets| sets.in_file())
    }

    fn primitives(&mut self, mesh: &schema::Mesh, run: &[schema::Primitive]) -> Result<Vec<Primitive>> {
        let source = self.source(&run[0])?;
        let mut pool = self.vertices(&source)?;
        pool.morphs = self.morphs(mesh, &run[0], pool.positions.len())?;
        let mut parts = Vec::new();
        for primitive in run {
            let mut indices = self.indices(&source, primitive, pool.positions.len())?;
            pool.material = self.material_of(primitive)?;
            let budget = &self.context.budget;
            let triangles = match primitive.mode.unwrap_or(TRIANGLES) {
                POINTS => return Ok(vec![geometry::beads(&pool, &indices, budget)?]),
                LINES => return Ok(vec![geometry::tubes(&pool, indices.as_chunks().0, budget)?]),
                mode @ (LINE_LOOP | LINE_STRIP) => {
                    indices.extend(indices.first().copied().filter(|_| mode == LINE_LOOP));
                    let lines: Vec<_> = indices.array_windows().copied().collect();
                    return Ok(vec![geometry::tubes(&pool, &lines, budget)?]);
                }
                TRIANGLES => {
                    bytemuck::try_cast_vec(indices).unwrap_or_else(|(_, indices)| indices.as_chunks().0.to_vec())
                }
                mode @ (TRIANGLE_STRIP | TRIANGLE_FAN) => {
                    budget.spend::<[u32; 3]>(indices.len())?;
                    if mode == TRIANGLE_FAN {
                        geometry::fan(&indices).collect()
                    } else {
                        geometry::strip(&indices).collect()
                    }
                }
                mode => return Err(error!(Damaged, "{mode} is not a primitive mode")),
            };
            parts.push((pool.material, triangles));
        }
        let mut primitives = geometry::partition(pool, parts, &self.context.budget)?;
        for primitive in &mut primitives {
            // MToon takes no colour from vertices.
            if self.model.materials[primitive.material].authored.is_some() {
                primitive.colors = Vec::new();
            }
        }
        Ok(primitives)
    }

    fn material_of(&mut self, primitive: &schema::Primitive) -> Result<usize> {
        let listed = &self.document.materials;
        if let Some(index) = present(primitive.material) {
            return item(listed, index, "material").map(|_| index);
        }
        self.model.materials.resize_with(listed.len() + 1, Material::default);
        Ok(listed.len())
    }

    #[cfg(feature = "draco")]
    fn source<'a>(&mut self, primitive: &'a schema::Primitive) -> Result<Source<'a>> {
        let Some(packed) = &primitive.extensions.draco else {
            return Ok(Source { primitive, draco: None });
        };
        let bytes = self.buffers.view(packed.buffer_view, self.context)?;
        Ok(Source {
            primitive,
            draco: Some(Draco::decode(bytes, &self.context.budget)?),
        })
    }

    #[cfg(not(feature = "draco"))]
    fn source<'a>(&mut self, primitive: &'a schema::Primitive) -> Result<Source<'a>> {
        match primitive.extensions.draco {
            Some(_) => Err(crate::error::needs_feature("draco")),
            None => Ok(Source { primitive }),
        }
    }

    #[cfg_attr(not(feature = "draco"), expect(unused_variables))]
    fn indices(&mut self, source: &Source, primitive: &schema::Primitive, vertices: usize) -> Result<Vec<u32>> {
        #[cfg(feature = "draco")]
        if let Some(draco) = &source.draco {
            return Ok(draco.indices());
        }
        match present(primitive.indices) {
            Some(accessor) => Ok(self.accessor::<u32, 1>(accessor)?.into_flattened()),
            None => self
                .context
                .budget
                .spend::<u32>(vertices)
                .map(|()| (0..vertices as u32).collect()),
        }
    }

    /// The values of an attribute, or none if it is absent. There must be `count` of them, where that is known.
    fn attribute<const N: usize>(
        &mut self,
        source: &Source,
        name: &str,
        count: Option<usize>,
    ) -> Result<Vec<[f32; N]>> {
        let Some(&accessor) = source.primitive.attributes.get(name) else {
            return Ok(Vec::new());
        };
        let values = self.attribute_values(source, name, accessor).at(name)?;
        let count = count.unwrap_or(values.len());
        ensure!(
            values.len() == count,
            "{name} has {} values for {count} vertices",
            values.len()
        );
        Ok(values)
    }

    #[cfg_attr(not(feature = "draco"), expect(unused_variables))]
    fn attribute_values<const N: usize>(
        &mut self,
        source: &Source,
        name: &str,
        accessor: usize,
    ) -> Result<Vec<[f32; N]>> {
        #[cfg(feature = "draco")]
        if let (Some(draco), Some(packed)) = (&source.draco, &source.primitive.extensions.draco)
            && let Some(&id) = packed.attributes.get(name)
        {
            let normalized = item(&self.document.accessors, accessor, "accessor")?.normalized;
            return draco.attribute(id, normalized, &self.context.budget);
        }
        self.accessor(accessor)
    }

    fn vertices(&mut self, source: &Source) -> Result<Primitive> {
        let positions: Vec<Vec3> = bytemuck::cast_vec(self.attribute::<3>(source, "POSITION", None)?);
        let count = Some(positions.len());
        let mut uvs: [Vec<Vec2>; 2] = Default::default();
        for (uvs, set) in uvs.iter_mut().zip(self.uv_sets_of(source.primitive)) {
            *uvs = bytemuck::cast_vec(self.attribute::<2>(source, &format!("TEXCOORD_{set}"), count)?);
        }
        let colors = self
            .attribute(source, "COLOR_0", count)?
            .into_par_iter()
            .with_min_len(4096);
        Ok(Primitive {
            normals: bytemuck::cast_vec(self.attribute::<3>(source, "NORMAL", count)?),
            tangents: self
                .attribute(source, "TANGENT", count)?
                .into_iter()
                .map(Vec4::from_array)
                .collect(),
            colors: colors.map(|light| Color::from_linear(light).to_bytes()).collect(),
            influences: self.influences(source, positions.len())?,
            positions,
            uvs,
            ..Primitive::default()
        })
    }

    fn influences(&mut self, source: &Source, count: usize) -> Result<Vec<Influence>> {
        let mut sets = Vec::new();
        loop {
            let joints = self.attribute::<4>(source, &format!("JOINTS_{}", sets.len()), Some(count))?;
            let weights = self.attribute::<4>(source, &format!("WEIGHTS_{}", sets.len()), Some(count))?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            ensure!(
                weights.as_flattened().iter().all(|weight| weight.is_finite()),
                "a joint's weight is not a finite number"
            );
            sets.push((joints, weights));
        }
        let pulls = |vertex: usize| {
            sets.iter().flat_map(move |(joints, weights)| {
                joints[vertex]
                    .map(|joint| joint as u16)
                    .into_iter()
                    .zip(weights[vertex])
            })
        };
        Ok((0..if sets.is_empty() { 0 } else { count })
            .map(|vertex| Influence::new(pulls(vertex)))
            .collect())
    }

    fn morphs(&mut self, mesh: &schema::Mesh, primitive: &schema::Primitive, count: usize) -> Result<Vec<Morph>> {
        let names = [&mesh.extras, &primitive.extras].map(|extras| &extras["targetNames"]);
        let mut morphs = Vec::new();
        for (index, target) in primitive.targets.iter().enumerate() {
            let name = names.iter().find_map(|names| names[index].as_str()).unwrap_or_default();
            self.context.budget.spend::<u8>(size_of::<Morph>() + name.len())?;
            let positions = bytemuck::cast_vec(self.changes::<3>(target, "POSITION", count)?);
            let normals = bytemuck::cast_vec(self.changes::<3>(target, "NORMAL", count)?);
            let uv_set = self.uv_sets_of(primitive)[0];
            let uvs = bytemuck::cast_vec(self.changes::<2>(target, &format!("TEXCOORD_{uv_set}"), count)?);
            morphs.push(sparse(
                Morph {
                    name: name.to_owned(),
                    vertices: Vec::new(),
                    positions,
                    normals,
                    uvs,
                },
                count,
            ));
        }
        Ok(morphs)
    }

    /// What a morph target adds to an attribute of each of `count` vertices, or nothing.
    fn changes<const N: usize>(
        &mut self,
        target: &schema::Target,
        attribute: &str,
        count: usize,
    ) -> Result<Vec<[f32; N]>> {
        let Some(accessor) = target.get(attribute).and_then(Loose::index) else {
            return Ok(Vec::new());
        };
        let changes = self.accessor(accessor)?;
        ensure!(
            changes.len() == count,
            "a morph target has {} values for {count} vertices",
            changes.len()
        );
        Ok(changes)
    }
}

/// `dense`, which has values for all `count` vertices or for none, with only those that it changes.
fn sparse(dense: Morph, count: usize) -> Morph {
    let mut morph = Morph {
        name: dense.name,
        ..Morph::default()
    };
    for vertex in 0..count.min(dense.positions.len() + dense.normals.len() + dense.uvs.len()) {
        let position = dense.positions.get(vertex).copied().unwrap_or_default();
        let normal = dense.normals.get(vertex);
        let uv = dense.uvs.get(vertex);
        if position != Vec3::ZERO
            || normal.is_some_and(|it| *it != Vec3::ZERO)
            || uv.is_some_and(|it| *it != Vec2::ZERO)
        {
            morph.vertices.push(vertex as u32);
            morph.positions.push(position);
            morph.normals.extend(normal);
            morph.uvs.extend(uv);
        }
    }
    morph
}
