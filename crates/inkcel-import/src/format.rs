//! Tells formats apart, and calls what is no model by its name.

use std::path::Path;

use inkcel_scene::Model;

use crate::{context::Context, error::Result};

/// A kind of model file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Gltf,
    Obj,
    Fbx,
    Stl,
    Ply,
    Pmx,
}

const EXTENSIONS: [(&str, Format); 8] = [
    ("glb", Format::Gltf),
    ("gltf", Format::Gltf),
    ("vrm", Format::Gltf),
    ("fbx", Format::Fbx),
    ("obj", Format::Obj),
    ("stl", Format::Stl),
    ("ply", Format::Ply),
    ("pmx", Format::Pmx),
];

const SIGNATURES: [(&[u8], Format); 6] = [
    (b"glTF", Format::Gltf),
    (b"Kaydara FBX Binary", Format::Fbx),
    (b"; FBX", Format::Fbx),
    (b"ply\n", Format::Ply),
    (b"ply\r", Format::Ply),
    (b"PMX ", Format::Pmx),
];

/// How files begin that are often taken for something else, and what to say of each.
const IMPOSTORS: [(&[u8], &str); 11] = [
    (b"PK\x03\x04", "a ZIP archive. Unpack it, and open the model inside"),
    (b"Rar!\x1a", "a RAR archive. Unpack it, and open the model inside"),
    (b"7z\xbc\xaf", "a 7z archive. Unpack it, and open the model inside"),
    (
        b"\x1f\x8b\x08",
        "compressed with gzip. Unpack it or, if it is a Blender file, export it as glTF",
    ),
    (
        b"\x28\xb5\x2f\xfd",
        "compressed with Zstandard, as Blender files are. Export it as glTF (File > Export)",
    ),
    (b"BLENDER", "a Blender file. Export it as glTF (File > Export)"),
    (
        b"<!DOCTYPE html",
        "a web page. Download the file itself, with the page's raw or download link",
    ),
    (
        b"<!doctype html",
        "a web page. Download the file itself, with the page's raw or download link",
    ),
    (
        b"\x00\x05\x16\x07",
        "the metadata that macOS keeps beside a file. Open the one without `._` in its name",
    ),
    (b"Pmd\0", "a PMD model. Save it as PMX in PMXEditor"),
    (
        b"Vocaloid Motion",
        "a VMD motion, which inkcel does not play. Convert it to VRMA, glTF or FBX",
    ),
];

/// Fails for the stand-in that Git leaves for a large file that it has not fetched.
pub fn reject_pointer(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(error!(
            Unsupported,
            "it is a Git LFS pointer, not the file itself. Fetch that with `git lfs pull`"
        ));
    }
    Ok(())
}

/// Fails for a file that is empty, or is known to be neither a model nor a picture.
pub fn reject_impostor(bytes: &[u8]) -> Result<()> {
    ensure!(!bytes.is_empty(), "it is empty");
    reject_pointer(bytes)?;
    match IMPOSTORS
        .iter()
        .find(|(start, _)| bytes.trim_ascii_start().starts_with(start))
    {
        Some((_, what)) => Err(error!(Unsupported, "it is {what}")),
        None => Ok(()),
    }
}

impl Format {
    pub fn by_extension(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        EXTENSIONS
            .iter()
            .find(|(known, _)| extension.eq_ignore_ascii_case(known))
            .map(|&(_, format)| format)
    }

    /// The format that the content shows, or else the one that the name claims.
    pub fn of(bytes: &[u8], name: &Path) -> Result<Self> {
        reject_impostor(bytes)?;
        let signed = SIGNATURES
            .iter()
            .find(|(start, _)| bytes.starts_with(start))
            .map(|&(_, format)| format);
        let json = bytes.trim_ascii_start().starts_with(b"{").then_some(Self::Gltf);
        signed.or(Self::by_extension(name)).or(json).ok_or_else(|| {
            let known = EXTENSIONS.map(|(extension, _)| extension).join(", ");
            error!(
                Unsupported,
                "it is not a kind of model that inkcel reads. Export it as one of: {known}"
            )
        })
    }

    pub fn read(self, bytes: &[u8], context: &mut Context) -> Result<Model> {
        match self {
            Self::Gltf => crate::gltf::read(bytes, context),
            Self::Obj => crate::obj::read(bytes, context),
            Self::Stl => crate::stl::read(bytes, context),
            Self::Ply => crate::ply::read(bytes, context),
            #[cfg(feature = "fbx")]
            Self::Fbx => crate::fbx::read(bytes, context),
            #[cfg(not(feature = "fbx"))]
            Self::Fbx => Err(crate::error::needs_feature("fbx")),
            #[cfg(feature = "pmx")]
            Self::Pmx => crate::pmx::read(bytes, context),
            #[cfg(not(feature = "pmx"))]
            Self::Pmx => Err(crate::error::needs_feature("pmx")),
        }
    }
}
