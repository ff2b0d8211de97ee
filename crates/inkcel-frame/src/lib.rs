//! Flattens a scene into the arrays that both back ends draw.
//!
//! A [`PreparedScene`] holds all that stays the same through a job: clustered meshes, texels, styles and the fitted camera.
//! It gives a [`Frame`] for any [`Moment`]. A back end sees nothing but frames.

mod ambient;
mod assembly;
mod blank;
mod cache;
mod coplanar;
mod cube;
mod draws;
mod focus;
mod frame;
mod geometry;
mod ink;
mod lights;
mod mipmaps;
mod moment;
mod pass;
mod posed;
mod prepared;
mod projection;
mod resolution;
mod shadow_maps;
mod style;
mod style_table;
mod texels;
mod viewpoint;
mod weld;

use std::{
    path::Path,
    sync::atomic::{AtomicU64, Ordering},
};

pub use assembly::{Instance, Part};
pub use cache::Cache;
pub use frame::{Clusters, Frame, Rect};
pub use geometry::{Geometry, Vertices, tangents_from_uvs};
use inkcel_scene::{
    Fault,
    model::{Bitmap, Image},
};
pub use moment::Moment;
pub use pass::part_of_color;
pub use prepared::{Hit, PreparedScene};
pub use resolution::Resolution;
pub use texels::Texels;
pub use weld::Weld;

/// Opens the files that a scene names. A fault names the file.
pub trait Files: Send + Sync {
    /// A picture. The same path gives the same [`Image`] for as long as the file is unchanged.
    fn image(&self, path: &Path) -> Result<Image, Fault>;

    /// The faces +X, -X, +Y, -Y, +Z and -Z, if `path` is a folder.
    fn cube_faces(&self, path: &Path) -> Result<Option<[Image; 6]>, Fault>;

    /// A picture in linear light.
    fn panorama(&self, path: &Path) -> Result<Bitmap<[f32; 3]>, Fault>;
}

/// Tells one version of a large array from every other, so that a back end uploads it once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version(u64);

impl Default for Version {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
