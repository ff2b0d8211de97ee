//! Models made from arrays in memory.

use glam::{DVec3, Vec2, Vec3};
use inkcel_scene::{
    Model,
    model::{Bitmap, Image, Material, Primitive},
};

use crate::{
    error::{Located, Result},
    finish, geometry,
    limits::{Budget, PICTURE_SIDE, TRIANGLES},
    tree,
};

/// One mesh, with Y up. Each list of vertex values is as long as `positions`, or empty.
///
/// ```
/// let positions = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let arrays = inkcel_import::Arrays { positions, triangles: vec![[0, 1, 2]], ..Default::default() };
/// assert_eq!(arrays.into_model("sail")?.meshes[0].primitives[0].normals[0].z, 1.0);
/// # Ok::<(), inkcel_import::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Arrays {
    /// Where the vertices are.
    pub positions: Vec<[f64; 3]>,
    /// The corners of each triangle, counter-clockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// Without them, normals are made that keep sharp edges sharp.
    pub normals: Vec<[f32; 3]>,
    /// Texture coordinates, with v = 0 at the top.
    pub uvs: Vec<[f32; 2]>,
    /// sRGB colours.
    pub colors: Vec<[u8; 4]>,
    /// The picture that `uvs` point into.
    pub texture: Option<Bitmap>,
}

macro_rules! require {
    ($condition:expr, $($problem:tt)*) => {
        if !$condition {
            return Err(error!(Invalid, $($problem)*));
        }
    };
}

impl Arrays {
    /// The model, checked and completed as one from a file is. Its node, mesh and material are called `name`.
    pub fn into_model(self, name: &str) -> Result<Model> {
        self.check().and_then(|()| self.build(name)).in_file(name.as_ref())
    }

    fn check(&self) -> Result<()> {
        let count = self.positions.len();
        require!(!self.triangles.is_empty(), "it has no triangles");
        TRIANGLES.check(self.triangles.len())?;
        for (what, length) in [
            ("normals", self.normals.len()),
            ("uvs", self.uvs.len()),
            ("colors", self.colors.len()),
        ] {
            require!(
                length == 0 || length == count,
                "it has {count} vertices but {length} {what}"
            );
        }
        let last = self.triangles.as_flattened().iter().copied().max().unwrap_or_default();
        require!(
            (last as usize) < count,
            "a triangle uses vertex {last}, but there are {count}, numbered from 0"
        );
        require!(
            self.positions.as_flattened().iter().all(|it| it.is_finite()),
            "a position is not a finite number"
        );
        let Some(Bitmap { width, height, pixels }) = &self.texture else {
            return Ok(());
        };
        PICTURE_SIDE.check(*width.max(height) as usize)?;
        require!(!self.uvs.is_empty(), "a texture needs uvs");
        let is_whole = !pixels.is_empty() && pixels.len() == *width as usize * *height as usize;
        require!(is_whole, "its texture of {width}x{height} has {} pixels", pixels.len());
        Ok(())
    }

    fn build(self, name: &str) -> Result<Model> {
        let budget = Budget::default();
        budget.spend_file(size_of_val(&*self.positions) + size_of_val(&*self.triangles))?;
        let (origin, positions) = geometry::recentre(&self.positions.into_iter().map(DVec3::from).collect::<Vec<_>>());
        let mut primitive = Primitive {
            positions,
            triangles: self.triangles,
            normals: self.normals.into_iter().map(Vec3::from).collect(),
            uvs: [self.uvs.into_iter().map(Vec2::from).collect(), Vec::new()],
            colors: self.colors,
            ..Primitive::default()
        };
        let material = Material {
            name: name.into(),
            texture: self
                .texture
                .map(|pixels| Image::new(name, move || Ok(pixels.clone())).into()),
            double_sided: !geometry::mend(&mut primitive, &[], &budget)?.is_closed,
            ..Material::default()
        };
        finish::model(tree::single(name.into(), primitive, material, origin), &budget)
    }
}
