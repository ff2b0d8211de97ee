//! Meshes.

use glam::{Vec2, Vec3, Vec4};
use inkcel_frame::{Weld, tangents_from_uvs};
use inkcel_scene::{
    Color, ColorSpace,
    model::{Influence, Mesh, Primitive},
};
use inkcel_shading::layout::{FEATURE_NORMAL_MAP, FEATURE_SECOND_UV, FEATURE_TEXTURES, PIECE_OPEN};
use serde_json::{Value, json};

use super::{
    Extras,
    buffer::{Document, extremes},
};
use crate::{Target, source::Source};

/// Marks a vertex as welded, and by its sign as part of a closed piece. `WELD_MARK` in `host.wgsl` is well below it.
const WELDED: f32 = 2048.0;

/// Unit tangents that are square to the normals.
fn tangents(primitive: &Primitive) -> Vec<Vec4> {
    let own = if primitive.tangents.is_empty() {
        tangents_from_uvs(primitive)
    } else {
        primitive.tangents.clone()
    };
    let squared = |(vertex, normal): (usize, &Vec3)| {
        let tangent = own.get(vertex).copied().unwrap_or(Vec4::X);
        let along = tangent.truncate().normalize_or_zero().reject_from_normalized(*normal);
        let along = if along.length() > 0.1 {
            along.normalize()
        } else {
            normal.any_orthonormal_vector()
        };
        along.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 })
    };
    primitive.normals.iter().enumerate().map(squared).collect()
}

/// The `most` strongest joints of a vertex, each once, with shares that add up to 1.
fn pulls(influence: &Influence, most: usize) -> Influence {
    let total = |joint: usize| {
        influence
            .pulls()
            .filter(|pull| pull.0 == joint)
            .map(|pull| pull.1)
            .sum()
    };
    let is_first = |&(place, (joint, _)): &(usize, (usize, f32))| !influence.joints[..place].contains(&(joint as u16));
    let distinct = influence
        .pulls()
        .enumerate()
        .filter(is_first)
        .map(|(_, (joint, _))| (joint as u16, total(joint)));
    Influence::new(distinct.take(most))
}

/// Writes the primitives of one mesh.
pub struct MeshWriter<'a> {
    source: &'a Source<'a>,
    mesh: &'a Mesh,
    extras: Extras,
    /// With the welded normal of each of its points.
    weld: Option<(Weld, Vec<Vec3>)>,
}

impl<'a> MeshWriter<'a> {
    pub fn new(source: &'a Source, mesh: &'a Mesh, extras: Extras) -> Self {
        let weld = extras.welded.then(|| Weld::new(&mesh.primitives)).map(|weld| {
            let normals = weld.normals(&mesh.primitives);
            (weld, normals)
        });
        Self {
            source,
            mesh,
            extras,
            weld,
        }
    }

    /// The two sets of coordinates that `welded_normal` in `host.wgsl` reads.
    fn welded(&self, number: usize, tangents: &[Vec4]) -> Option<[Vec<Vec2>; 2]> {
        let (weld, welded) = self.weld.as_ref()?;
        // Unity turns every set of coordinates over as it reads a model.
        let is_turned = matches!(self.source.target, Target::Unity | Target::UnityUrp);
        let stored = |x: f32, y: f32| Vec2::new(x, if is_turned { 1.0 - y } else { y });
        let each = weld.points[number]
            .iter()
            .zip(&self.mesh.primitives[number].normals)
            .zip(tangents);
        let pairs = each.map(|((&point, normal), tangent)| {
            let axes = [
                tangent.truncate(),
                normal.cross(tangent.truncate()) * tangent.w,
                *normal,
            ];
            let [x, y, z] = axes.map(|axis| axis.dot(welded[point as usize]));
            let is_open = weld.pieces[point as usize] & PIECE_OPEN != 0;
            (stored(x, y), stored(z, if is_open { -WELDED } else { WELDED }))
        });
        Some(<(Vec<_>, Vec<_>)>::into(pairs.unzip()))
    }

    fn skin(&self, primitive: &Primitive, attributes: &mut Value, document: &mut Document) {
        // These read only the first four joints, and do not make up for the rest.
        let most = if matches!(self.source.target, Target::Three | Target::Vrm) {
            4
        } else {
            8
        };
        let influences = Vec::from_iter(primitive.influences.iter().map(|influence| pulls(influence, most)));
        let sets = if influences.iter().any(|influence| influence.weights[4] > 0.0) {
            2
        } else {
            1
        };
        for set in 0..sets {
            let joints = Vec::from_iter(influences.iter().map(|it| it.joints.as_chunks::<4>().0[set]));
            let weights = Vec::from_iter(influences.iter().map(|it| it.weights.as_chunks::<4>().0[set]));
            attributes[format!("JOINTS_{set}")] = document.shorts(&joints).into();
            attributes[format!("WEIGHTS_{set}")] = document.attribute(&weights).into();
        }
    }

    fn targets(&self, primitive: &Primitive, document: &mut Document) -> Vec<Value> {
        let count = primitive.positions.len();
        let all = self.mesh.primitives.iter().flat_map(|it| &it.morphs);
        let has_normals = all.into_iter().any(|morph| !morph.normals.is_empty());
        let mut changes = |number: usize, values: fn(&inkcel_scene::model::Morph) -> &[Vec3]| {
            let morph = primitive.morphs.get(number);
            let pairs = morph
                .into_iter()
                .flat_map(|it| it.vertices.iter().copied().zip(values(it).iter().copied()));
            let mut sums = std::collections::BTreeMap::<u32, Vec3>::new();
            pairs.for_each(|(vertex, change)| *sums.entry(vertex).or_default() += change);
            document.sparse(count, &Vec::from_iter(sums))
        };
        let target = |number: usize| match (changes(number, |it| &it.positions), has_normals) {
            (positions, true) => json!({ "POSITION": positions, "NORMAL": changes(number, |it| &it.normals) }),
            (positions, false) => json!({ "POSITION": positions }),
        };
        (0..self.mesh.morph_names().len()).map(target).collect()
    }

    fn primitive(&self, number: usize, material: usize, is_skinned: bool, document: &mut Document) -> Value {
        let primitive = &self.mesh.primitives[number];
        let drawn = &self.source.materials[material];
        let count = primitive.positions.len();
        let positions = document.attribute(&primitive.positions);
        document.bound(positions, extremes(bytemuck::cast_slice(&primitive.positions), 3));
        let mut attributes = json!({ "POSITION": positions, "NORMAL": document.attribute(&primitive.normals) });

        let has_tangents = self.extras.welded || drawn.uses(FEATURE_NORMAL_MAP);
        let tangents = if has_tangents { tangents(primitive) } else { Vec::new() };
        if has_tangents {
            attributes["TANGENT"] = document.attribute(&tangents).into();
        }
        let welded = self.welded(number, &tangents);
        let [first, second] = &primitive.uvs;
        let has_second = welded.is_some() || !second.is_empty() || drawn.uses(FEATURE_SECOND_UV);
        if has_second || !first.is_empty() || drawn.uses(FEATURE_TEXTURES | inkcel_shading::layout::FEATURE_MATCAP) {
            let first = match first.is_empty() {
                true => document.attribute(&vec![Vec2::ZERO; count]),
                false => document.attribute(first),
            };
            attributes["TEXCOORD_0"] = first.into();
            if has_second {
                attributes["TEXCOORD_1"] = if second.is_empty() {
                    first
                } else {
                    document.attribute(second)
                }
                .into();
            }
        }
        for (set, values) in (2..).zip(welded.iter().flatten()) {
            attributes[format!("TEXCOORD_{set}")] = document.attribute(values).into();
        }
        if !primitive.colors.is_empty() {
            let light = |color: &[u8; 4]| {
                (Color::from_bytes(*color).rgba(ColorSpace::Linear) * 65535.0)
                    .round()
                    .as_u16vec4()
            };
            let colors = document.shorts(&Vec::from_iter(
                primitive.colors.iter().map(|color| light(color).to_array()),
            ));
            document.json["accessors"][colors]["normalized"] = true.into();
            attributes["COLOR_0"] = colors.into();
        }
        if is_skinned {
            self.skin(primitive, &mut attributes, document);
        }
        let indices = document.indices(primitive.triangles.as_flattened(), count);
        let mut json = json!({ "attributes": attributes, "indices": indices, "material": material });
        let targets = self.targets(primitive, document);
        if !targets.is_empty() {
            json["targets"] = targets.into();
        }
        json
    }

    /// Adds the mesh with the `primitives` that are listed, each with its material, and gives its place.
    pub fn write(&self, primitives: &[(usize, usize)], is_skinned: bool, document: &mut Document) -> usize {
        let primitives = primitives
            .iter()
            .map(|&(number, material)| self.primitive(number, material, is_skinned, document));
        let mut json = json!({ "name": self.mesh.name, "primitives": Vec::from_iter(primitives) });
        let names = self.mesh.morph_names().enumerate();
        let names = Vec::from_iter(names.map(|(number, name)| {
            if name.is_empty() {
                number.to_string()
            } else {
                name.into()
            }
        }));
        if !names.is_empty() {
            json["extras"] = json!({ "targetNames": names });
        }
        document.push("meshes", json)
    }
}
