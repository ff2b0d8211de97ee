//! Keywords, as the Python half has gathered them.

use std::path::PathBuf;

use inkcel::{
    Loader, Pass,
    export::{Layout, SheetOptions},
    job::{self, Changes, FrameRange},
};
use pyo3::{exceptions::PyValueError, prelude::*};

use crate::arrays::Mesh;

/// Changes to a scene.
#[derive(FromPyObject)]
pub struct Edits {
    look: Option<PathBuf>,
    /// Scene keys, each with its value as JSON.
    keys: Vec<(String, String)>,
    /// The meshes among those values, by the paths that stand for them.
    meshes: Vec<(String, Py<Mesh>)>,
}

impl Edits {
    pub fn has_meshes(&self) -> bool {
        !self.meshes.is_empty()
    }

    /// The changes, whose meshes `loader` is given.
    pub fn into_changes(self, loader: &mut Loader) -> PyResult<Changes> {
        self.meshes
            .iter()
            .for_each(|(name, mesh)| loader.insert(name, mesh.get().0.clone()));
        let as_toml = |(key, json): (String, String)| match serde_json::from_str::<toml::Value>(&json) {
            Ok(value) => Ok((key, value.to_string())),
            Err(_) => Err(PyValueError::new_err(format!("{key}: {json} is not a usable value"))),
        };
        let set = self.keys.into_iter().map(as_toml).collect::<PyResult<_>>()?;
        Ok(Changes {
            look: self.look,
            set,
            ..Changes::default()
        })
    }
}

#[derive(FromPyObject)]
pub struct Timing {
    turntable: Option<u32>,
    time: Option<f64>,
    frames: Option<(u32, Option<u32>)>,
    fps: Option<f64>,
    step: Option<u32>,
}

impl From<Timing> for job::Timing {
    fn from(
        Timing {
            turntable,
            time,
            frames,
            fps,
            step,
        }: Timing,
    ) -> Self {
        Self {
            turntable,
            time,
            frames: frames.map(|(first, last)| FrameRange { first, last }),
            fps,
            step,
        }
    }
}

#[derive(FromPyObject)]
pub struct Sprites {
    clips: Vec<String>,
    directions: u32,
    normals: bool,
    pack: bool,
    padding: u32,
    bleed: u32,
    max_size: u32,
    godot: bool,
}

#[derive(FromPyObject)]
pub enum Product {
    Engine(String),
    Passes(Vec<String>),
    Sprites(Sprites),
}

impl TryFrom<Product> for job::Product {
    type Error = PyErr;

    fn try_from(product: Product) -> PyResult<Self> {
        Ok(match product {
            Product::Engine(target) => Self::Engine(target.parse().map_err(crate::errors::refused)?),
            Product::Passes(names) => Self::Passes(passes(&names)?),
            Product::Sprites(Sprites {
                clips,
                directions,
                normals,
                pack,
                padding,
                bleed,
                max_size,
                godot,
            }) => {
                let layout = if pack { Layout::Packed } else { Layout::Grid };
                let sheet = SheetOptions {
                    layout,
                    padding,
                    bleed,
                    max_size,
                    godot,
                };
                Self::Sprites(job::Sprites {
                    clips,
                    directions,
                    normals,
                    sheet,
                })
            }
        })
    }
}

pub fn passes(names: &[String]) -> PyResult<Vec<Pass>> {
    names
        .iter()
        .map(|name| name.parse().map_err(crate::errors::refused))
        .collect()
}
