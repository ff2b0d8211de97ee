//! NumPy arrays in and out. Those that come in are contiguous, and of the right shape.

use std::{path::PathBuf, sync::Arc};

use inkcel::{
    Model, Pass, Picture, export,
    export::{Destination, Options},
    import::Arrays,
    scene::model::Bitmap,
};
use numpy::{Element, PyArray1, PyArrayMethods, PyReadonlyArray2, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::work::work;

fn rows<T: Element + Copy, const N: usize>(array: &PyReadonlyArray2<T>) -> PyResult<Vec<[T; N]>> {
    Ok(array.as_slice()?.as_chunks().0.to_vec())
}

fn bitmap<T: Element + Copy, const N: usize>(array: &PyReadonlyArray3<T>) -> PyResult<Bitmap<[T; N]>> {
    let [height, width] = [0, 1].map(|axis| u32::try_from(array.shape()[axis]).unwrap_or(u32::MAX));
    Ok(Bitmap {
        width,
        height,
        pixels: array.as_slice()?.as_chunks().0.to_vec(),
    })
}

/// The array that takes over the memory of `picture`: RGBA bytes, or floats for depth.
pub fn from_picture(py: Python<'_>, picture: Picture, pass: Pass) -> PyResult<Bound<'_, PyAny>> {
    let height = picture.height as usize;
    let width = picture.width as usize;
    if pass == Pass::Depth {
        let distances = picture.pixels.into_iter().map(f32::from_le_bytes).collect();
        return Ok(PyArray1::from_vec(py, distances).reshape([height, width])?.into_any());
    }
    Ok(PyArray1::from_vec(py, picture.pixels.into_flattened())
        .reshape([height, width, 4])?
        .into_any())
}

#[pyclass(frozen, module = "inkcel._native")]
pub struct Mesh(pub Arc<Model>);

#[pymethods]
impl Mesh {
    #[new]
    fn new(
        positions: PyReadonlyArray2<f64>,
        triangles: PyReadonlyArray2<u32>,
        normals: PyReadonlyArray2<f32>,
        uvs: PyReadonlyArray2<f32>,
        colors: PyReadonlyArray2<u8>,
        texture: Option<PyReadonlyArray3<u8>>,
    ) -> PyResult<Self> {
        let arrays = Arrays {
            positions: rows(&positions)?,
            triangles: rows(&triangles)?,
            normals: rows(&normals)?,
            uvs: rows(&uvs)?,
            colors: rows(&colors)?,
            texture: texture.as_ref().map(bitmap).transpose()?,
        };
        Ok(Self(work(positions.py(), || arrays.into_model("mesh"))?.into()))
    }
}

#[pyfunction]
pub fn encode_png(py: Python, picture: PyReadonlyArray3<u8>) -> PyResult<Vec<u8>> {
    let picture = bitmap(&picture)?;
    work(py, || export::encode_png(&picture))
}

#[pyfunction]
pub fn save(py: Python, picture: PyReadonlyArray3<u8>, path: PathBuf, quality: Option<u8>) -> PyResult<()> {
    let picture = bitmap(&picture)?;
    let options = Options {
        quality,
        ..Options::default()
    };
    work(py, || export::save_with(&picture, &Destination::File(path), &options))
}

#[pyfunction]
pub fn save_depth(py: Python, depth: PyReadonlyArray3<f32>, path: PathBuf) -> PyResult<()> {
    let depth = bitmap(&depth)?;
    work(py, || export::save_channels(&depth, ["Z"], &Destination::File(path)))
}
