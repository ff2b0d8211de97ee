//! What a model holds, for people and as JSON.

use std::fmt;

use indexmap::{IndexMap, IndexSet};
use inkcel_scene::{
    Model,
    model::{Alpha, Material, Mesh},
    pose::Pose,
};
use serde::Serialize;

use crate::{Loaded, text::printable};

/// A summary of a model. Printed, it is a report in which no name from the file can steer a terminal.
#[derive(Clone, Debug, Serialize)]
pub struct Info {
    /// Triangles, counting each mesh as often as it is shown.
    pub triangles: usize,
    /// The least and the greatest corner of the model at rest or, for a motion, of its skeleton.
    pub bounds: [[f64; 3]; 2],
    /// How many nodes it has.
    pub nodes: usize,
    /// Whether its skeleton is known to be a person's.
    pub humanoid: bool,
    /// How many of its bones swing.
    pub spring_bones: usize,
    /// Its meshes.
    pub meshes: Vec<MeshInfo>,
    /// Its materials.
    pub materials: Vec<MaterialInfo>,
    /// Its clips.
    pub clips: Vec<ClipInfo>,
    /// The names of the nodes that carry a camera.
    pub cameras: Vec<String>,
    /// The names of the nodes that carry a light.
    pub lights: Vec<String>,
    /// The names of its expressions.
    pub expressions: Vec<String>,
    /// The names of its morph targets, which can be set as expressions are.
    pub morphs: Vec<String>,
    /// What the file says of its origin and its licence.
    pub credits: IndexMap<&'static str, String>,
    /// What was left out in reading it.
    pub warnings: Vec<String>,
}

/// A summary of a mesh.
#[derive(Clone, Debug, Serialize)]
pub struct MeshInfo {
    /// Its name.
    pub name: String,
    /// The names of the nodes that show it, by which it can be hidden.
    pub nodes: IndexSet<String>,
    /// How many triangles it has.
    pub triangles: usize,
    /// How many vertices it has.
    pub vertices: usize,
    /// Whether joints bend it.
    pub skinned: bool,
}

/// A summary of a material.
#[derive(Clone, Debug, Serialize)]
pub struct MaterialInfo {
    /// Its name.
    pub name: String,
    /// Its colour, as hex.
    pub color: Option<String>,
    /// The name of its texture.
    pub texture: Option<String>,
    /// `opaque`, `mask` or `blend`.
    pub alpha: &'static str,
    /// Whether it has toon shading of its own.
    pub authored: bool,
}

/// A summary of a clip.
#[derive(Clone, Debug, Serialize)]
pub struct ClipInfo {
    /// Its name.
    pub name: String,
    /// Its length.
    pub seconds: f64,
}

/// Sums up a model.
pub fn describe(loaded: &Loaded) -> Info {
    let model = &loaded.model;
    let (mut meshes, mut triangles): (Vec<_>, _) = (model.meshes.iter().map(mesh).collect(), 0);
    for (node, mesh) in model.nodes.iter().filter_map(|node| Some((node, node.mesh?))) {
        triangles += meshes[mesh].triangles;
        meshes[mesh]
            .nodes
            .extend(Some(node.name.clone()).filter(|name| !name.is_empty()));
    }
    let bounds = Some(Pose::rest(model).bounds(model)).filter(|bounds| !bounds.is_empty());
    let bounds = bounds.unwrap_or_else(|| model.rest_matrices().iter().map(|matrix| matrix.translation).collect());
    Info {
        triangles,
        bounds: [bounds.min.into(), bounds.max.into()],
        nodes: model.nodes.len(),
        humanoid: !model.humanoid.is_empty(),
        spring_bones: model.springs.joints.len(),
        meshes,
        materials: model.materials.iter().map(material).collect(),
        clips: model
            .clips
            .iter()
            .map(|clip| ClipInfo {
                name: clip.name.clone(),
                seconds: clip.duration(),
            })
            .collect(),
        cameras: model
            .nodes
            .iter()
            .filter(|node| node.camera.is_some())
            .map(|node| node.name.clone())
            .collect(),
        lights: model
            .nodes
            .iter()
            .filter(|node| node.lamp.is_some())
            .map(|node| node.name.clone())
            .collect(),
        expressions: model
            .expressions
            .iter()
            .map(|expression| expression.name.clone())
            .collect(),
        morphs: morph_names(model),
        credits: model.credits.iter().cloned().collect(),
        warnings: loaded.warnings.clone(),
    }
}

fn mesh(mesh: &Mesh) -> MeshInfo {
    MeshInfo {
        name: mesh.name.clone(),
        nodes: IndexSet::new(),
        triangles: mesh.primitives.iter().map(|primitive| primitive.triangles.len()).sum(),
        vertices: mesh.primitives.iter().map(|primitive| primitive.positions.len()).sum(),
        skinned: mesh.primitives.iter().any(|primitive| !primitive.influences.is_empty()),
    }
}

fn material(material: &Material) -> MaterialInfo {
    MaterialInfo {
        name: material.name.clone(),
        color: material.color.map(String::from),
        texture: material.texture.as_ref().map(|texture| texture.image.name().to_owned()),
        alpha: match material.alpha {
            Alpha::Opaque => "opaque",
            Alpha::Mask(_) => "mask",
            Alpha::Blend => "blend",
        },
        authored: material.authored.is_some(),
    }
}

fn morph_names(model: &Model) -> Vec<String> {
    let names: IndexSet<&str> = model
        .meshes
        .iter()
        .flat_map(Mesh::morph_names)
        .filter(|name| !name.is_empty())
        .collect();
    names.into_iter().map(str::to_owned).collect()
}

/// A heading and a numbered line for each row, which is a name and what to say of it.
fn section<'a>(
    out: &mut fmt::Formatter,
    heading: &str,
    rows: impl ExactSizeIterator<Item = (&'a String, String)>,
) -> fmt::Result {
    if rows.len() > 0 {
        writeln!(out, "\n{heading} ({})", rows.len())?;
    }
    rows.enumerate().try_for_each(|(index, (name, about))| {
        let name = if name.is_empty() { "(no name)" } else { name };
        writeln!(
            out,
            "{}",
            printable(format!("{index:>5}  {name:<28} {about}").trim_end())
        )
    })
}

impl fmt::Display for MeshInfo {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{} triangles, {} vertices{}",
            self.triangles,
            self.vertices,
            if self.skinned { ", skinned" } else { "" }
        )?;
        match self.nodes.first().filter(|node| **node != self.name) {
            Some(node) => write!(out, ", on node {}", printable(node)),
            None => Ok(()),
        }
    }
}

impl fmt::Display for MaterialInfo {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let facts = [
            self.color.as_deref(),
            self.texture.as_deref(),
            Some(self.alpha),
            self.authored.then_some("own toon shading"),
        ];
        write!(
            out,
            "{}",
            printable(&facts.into_iter().flatten().collect::<Vec<_>>().join(", "))
        )
    }
}

impl fmt::Display for Info {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [min, max] = self.bounds.map(glam::DVec3::from);
        let size = max - min;
        writeln!(out, "{:<21}{}", "triangles", self.triangles)?;
        writeln!(
            out,
            "{:<21}{:.4} x {:.4} x {:.4}, from {min:.4} to {max:.4}",
            "size", size.x, size.y, size.z
        )?;
        writeln!(
            out,
            "{:<21}{}{}",
            "nodes",
            self.nodes,
            if self.humanoid { ", humanoid" } else { "" }
        )?;
        if self.spring_bones > 0 {
            writeln!(out, "{:<21}{}", "spring bones", self.spring_bones)?;
        }
        for (label, text) in &self.credits {
            writeln!(
                out,
                "{label:<21}{}",
                printable(&text.split_whitespace().collect::<Vec<_>>().join(" "))
            )?;
        }
        section(
            out,
            "meshes",
            self.meshes.iter().map(|mesh| (&mesh.name, mesh.to_string())),
        )?;
        section(
            out,
            "materials",
            self.materials
                .iter()
                .map(|material| (&material.name, material.to_string())),
        )?;
        section(
            out,
            "clips",
            self.clips
                .iter()
                .map(|clip| (&clip.name, format!("{:.2} s", clip.seconds))),
        )?;
        let lists = [
            ("cameras", &self.cameras),
            ("lights", &self.lights),
            ("expressions", &self.expressions),
            ("morph targets", &self.morphs),
        ];
        lists
            .iter()
            .try_for_each(|(heading, names)| section(out, heading, names.iter().map(|name| (name, String::new()))))
    }
}
