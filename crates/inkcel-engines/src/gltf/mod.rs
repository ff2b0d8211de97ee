//! The models of a scene as one GLB file.

mod buffer;
mod clips;
mod licence;
mod mesh;
mod mtoon;
mod nodes;
mod textures;
mod vrm;

use buffer::Document;
use inkcel_scene::Fault;
use serde_json::{Value, json};

use crate::{Bundle, Target, source::Source};

/// What a file holds besides the models as they are.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    /// Welded normals, in the third and fourth sets of texture coordinates.
    pub welded: bool,
}

/// A file for an engine, and the name of the clip that plays in it.
pub struct Written {
    pub bytes: Vec<u8>,
    pub playing: Option<String>,
}

/// The models for an engine. Their materials have only names and colours: the shaders bring the rest.
pub fn for_engine(source: &Source, extras: Extras) -> Result<Written, Fault> {
    let mut document = Document::new(source);
    for material in &source.materials {
        let color = source
            .color(material.style.color)
            .rgba(inkcel_scene::ColorSpace::Linear)
            .clamp(glam::Vec4::ZERO, glam::Vec4::ONE);
        let paint = json!({ "baseColorFactor": color.to_array(), "metallicFactor": 0 });
        document.push(
            "materials",
            json!({ "name": material.name, "pbrMetallicRoughness": paint }),
        );
    }
    let placed = nodes::write(source, extras, &mut document);
    let playing = clips::write(source, &placed, &mut document);
    Ok(Written {
        bytes: document.finish()?,
        playing,
    })
}

/// The targets `glb` and `vrm`.
pub fn write(source: &Source, bundle: &mut Bundle) -> Result<(), Fault> {
    let is_vrm = source.target == Target::Vrm;
    if is_vrm {
        vrm::check(source)?;
    }
    let mut document = Document::new(source);
    let mut textures = textures::Textures::default();
    for index in 0..source.materials.len() {
        let material: Value = mtoon::material(source, index, &mut textures, &mut document)?;
        document.push("materials", material);
    }
    let placed = nodes::write(source, Extras::default(), &mut document);
    clips::write(source, &placed, &mut document);
    if is_vrm {
        vrm::write(source, &placed[0], &mut textures, &mut document, &mut bundle.warnings)?;
    }
    bundle.add(source.target.default_name(&source.name), document.finish()?);
    Ok(())
}

pub use licence::forbids_changes;
