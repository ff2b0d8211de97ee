//! Stanford PLY: polygons, strips or a cloud of points.

mod table;

use glam::{DVec3, Vec2};
use inkcel_scene::{
    Model,
    model::{Alpha, Material, Primitive, Texture},
};
use table::{Element, Header, Row, Rows, Scalar};

use crate::{
    context::Context,
    error::Result,
    geometry::{self, Corners, Triangulator},
    limits::{MATERIALS, TRIANGLES},
    tree,
};

/// The faces as the file lists them. They may come before the vertices.
#[derive(Default)]
struct Faces {
    corners: Vec<u32>,
    /// Where each polygon ends among the corners.
    ends: Vec<usize>,
    /// A texture coordinate for each corner, or none.
    uvs: Vec<Vec2>,
    /// A colour for each polygon, or none.
    colors: Vec<[u8; 4]>,
    /// Which picture each polygon has, or none.
    textures: Vec<usize>,
}

pub fn read(bytes: &[u8], context: &mut Context) -> Result<Model> {
    let (header, body) = Header::read(bytes)?;
    let mut rows = header.rows(body)?;
    let mut positions = Vec::new();
    let mut pool = Primitive::default();
    let mut faces = Faces::default();
    for element in &header.elements {
        match element.name.as_str() {
            "vertex" => (positions, pool) = vertices(&mut rows, element)?,
            "face" => faces.read_polygons(&mut rows, element)?,
            "tristrips" => faces.read_strips(&mut rows, element)?,
            name => {
                context.pass_over(
                    &format!("the element `{name}`"),
                    matches!(name, "edge" | "material") && element.count > 0,
                );
                rows.each(element, |_| Ok(()))?;
            }
        }
    }
    let origin;
    (origin, pool.positions) = geometry::recentre(&positions);
    drop(positions);
    let (mut pool, mut slots) = faces.surface(pool, context)?;
    let mended = geometry::mend(&mut pool, &[], &context.budget)?;
    for parent in mended.parents {
        slots.extend(slots.get(parent as usize).copied());
    }
    let mut materials = materials(&header, &mut pool, context)?;
    materials
        .iter_mut()
        .for_each(|material| material.double_sided = !mended.is_closed);

    let mut parts: Vec<_> = (0..materials.len()).map(|material| (material, Vec::new())).collect();
    for (index, triangle) in std::mem::take(&mut pool.triangles).into_iter().enumerate() {
        parts[slots.get(index).map_or(0, |&slot| slot.min(materials.len() - 1))]
            .1
            .push(triangle);
    }
    let mut model = tree::single(context.stem(), Primitive::default(), Material::default(), origin);
    model.meshes[0].primitives = geometry::partition(pool, parts, &context.budget)?;
    Ok(Model { materials, ..model })
}

/// A material for each picture that the header names, or a plain one.
fn materials(header: &Header, pool: &mut Primitive, context: &mut Context) -> Result<Vec<Material>> {
    MATERIALS.check(header.textures.len())?;
    let mut materials = Vec::new();
    for name in &header.textures {
        context.mention(name, None);
        if !pool.uvs[0].is_empty() {
            materials.push(Material {
                texture: context.texture(name, None)?.map(Texture::from),
                ..Material::default()
            });
        }
    }
    // Scanners that write a texture bake it into the vertices too.
    if materials.iter().any(|material| material.texture.is_some()) {
        pool.colors = Vec::new();
    }
    materials.resize_with(materials.len().max(1), Material::default);
    // Some programs write 0 for an alpha that they do not use.
    let alphas = || pool.colors.iter().map(|color| color[3]);
    if alphas().any(|alpha| alpha < 255) && alphas().any(|alpha| alpha > 0) {
        materials.iter_mut().for_each(|material| material.alpha = Alpha::Blend);
    }
    Ok(materials)
}

fn columns<const N: usize>(element: &Element, names: [&[&str]; N]) -> Option<[usize; N]> {
    names
        .iter()
        .map(|names| element.column(names))
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()
}

/// Reads the colour of a row, if the table has colours.
fn colors(element: &Element) -> Option<impl Fn(&Row) -> [u8; 4]> {
    let columns = columns(
        element,
        [
            &["red", "r", "diffuse_red"],
            &["green", "g", "diffuse_green"],
            &["blue", "b", "diffuse_blue"],
        ],
    )?;
    let alpha = element.column(&["alpha", "a", "diffuse_alpha"]);
    let byte = |row: &Row, column: usize| {
        let scale = match element.properties[column].scalar {
            Scalar::F32 | Scalar::F64 => 255.0,
            Scalar::U16 => 1.0 / 257.0,
            _ => 1.0,
        };
        (row.number(column) * scale + 0.5) as u8
    };
    Some(move |row: &Row| {
        let [r, g, b] = columns.map(|column| byte(row, column));
        [r, g, b, alpha.map_or(255, |column| byte(row, column))]
    })
}

fn uv([u, v]: [f64; 2]) -> Vec2 {
    Vec2::new(u as f32, 1.0 - v as f32)
}

fn vertices(rows: &mut Rows, element: &Element) -> Result<(Vec<DVec3>, Primitive)> {
    let position =
        columns(element, [&["x"], &["y"], &["z"]]).ok_or_else(|| error!(Damaged, "its vertices have no x, y and z"))?;
    let normal = columns(element, [&["nx"], &["ny"], &["nz"]]);
    let coordinate = columns(
        element,
        [
            &["s", "u", "texture_u", "texture_s"],
            &["t", "v", "texture_v", "texture_t"],
        ],
    );
    let color = colors(element);
    let mut positions = Vec::new();
    let mut pool = Primitive::default();
    rows.each(element, |row| {
        let vector = |columns: [usize; 3]| DVec3::from(columns.map(|column| row.number(column)));
        positions.push(vector(position));
        pool.normals.extend(normal.map(|columns| vector(columns).as_vec3()));
        pool.uvs[0].extend(coordinate.map(|columns| uv(columns.map(|column| row.number(column)))));
        pool.colors.extend(color.as_ref().map(|color| color(row)));
        crate::limits::DECODED_BYTES.check(positions.len() * size_of::<[DVec3; 2]>())
    })?;
    Ok((positions, pool))
}

fn index_column(element: &Element) -> Result<usize> {
    element
        .column(&["vertex_indices", "vertex_index"])
        .ok_or_else(|| error!(Damaged, "its faces have no `vertex_indices`"))
}

impl Faces {
    fn read_polygons(&mut self, rows: &mut Rows, element: &Element) -> Result<()> {
        if element.count == 0 {
            return Ok(());
        }
        let indices = index_column(element)?;
        let uvs = element.column(&["texcoord"]);
        let color = colors(element);
        let texture = element.column(&["texnumber"]);
        rows.each(element, |row| {
            ensure!(
                row.list(indices).iter().all(|&index| index >= 0.0),
                "it has a negative index"
            );
            self.corners.extend(row.list(indices).iter().map(|&index| index as u32));
            self.ends.push(self.corners.len());
            self.textures.extend(texture.map(|column| row.number(column) as usize));
            self.colors.extend(color.as_ref().map(|color| color(row)));
            if let Some(uvs) = uvs {
                self.uvs.extend(row.list(uvs).as_chunks().0.iter().copied().map(uv));
                self.uvs.resize(self.corners.len(), Vec2::ZERO);
            }
            TRIANGLES.check(
                self.corners
                    .len()
                    .saturating_sub(2 * self.ends.len())
                    .max(self.ends.len()),
            )
        })
    }

    /// An index of -1 starts a new strip.
    fn read_strips(&mut self, rows: &mut Rows, element: &Element) -> Result<()> {
        let indices = index_column(element)?;
        rows.each(element, |row| {
            for strip in row.list(indices).split(|&index| index < 0.0) {
                for triangle in geometry::strip(&strip.iter().map(|&index| index as u32).collect::<Vec<_>>()) {
                    self.corners.extend(triangle);
                    self.ends.push(self.corners.len());
                    TRIANGLES.check(self.ends.len())?;
                }
            }
            Ok(())
        })
    }

    /// The triangles, and the picture of each where the faces say that.
    fn surface(mut self, mut pool: Primitive, context: &mut Context) -> Result<(Primitive, Vec<usize>)> {
        let count = pool.positions.len();
        let Some(&last) = self.corners.iter().max() else {
            return Ok((geometry::cloud(&pool, &context.budget)?, Vec::new()));
        };
        ensure!(
            (last as usize) < count,
            "a face uses vertex {last}, and there are only {count}"
        );
        let is_finite = |&vertex: &u32| pool.positions[vertex as usize].is_finite();
        ensure!(
            self.corners.iter().all(is_finite),
            "a face has a corner whose position is not a finite number"
        );
        if !self.uvs.is_empty() || !self.colors.is_empty() {
            pool = self.split_by_face_values(&pool);
        }
        let mut triangulator = Triangulator::default();
        let mut triangles = Vec::new();
        let mut slots = Vec::new();
        let mut start = 0;
        for (face, &end) in self.ends.iter().enumerate() {
            triangulator.cut(
                &self.corners[start..end],
                |vertex| pool.positions[vertex as usize].into(),
                &mut triangles,
                &context.budget,
            )?;
            start = end;
            self.textures
                .get(face)
                .into_iter()
                .for_each(|&slot| slots.resize(triangles.len(), slot));
        }
        Ok((
            geometry::partition(pool, vec![(0, triangles)], &context.budget)?.remove(0),
            slots,
        ))
    }

    /// Moves the texture coordinates and colours of faces onto vertices.
    fn split_by_face_values(&mut self, pool: &Primitive) -> Primitive {
        let mut distinct = Corners::default();
        let mut start = 0;
        for (face, &end) in self.ends.iter().enumerate() {
            for corner in std::mem::replace(&mut start, end)..end {
                let uv = self
                    .uvs
                    .get(corner)
                    .map_or([0; 2], |uv| uv.to_array().map(f32::to_bits));
                self.corners[corner] = distinct.vertex(self.corners[corner], (uv, self.colors.get(face).copied()));
            }
        }
        let mut split = geometry::copy(pool, &[distinct.list.iter().map(|&(vertex, _)| vertex).collect()]).remove(0);
        if !self.uvs.is_empty() {
            split.uvs[0] = distinct
                .list
                .iter()
                .map(|(_, (uv, _))| uv.map(f32::from_bits).into())
                .collect();
        }
        if !self.colors.is_empty() && split.colors.is_empty() {
            split.colors = distinct
                .list
                .iter()
                .map(|(_, (_, color))| color.unwrap_or([255; 4]))
                .collect();
        }
        split
    }
}
