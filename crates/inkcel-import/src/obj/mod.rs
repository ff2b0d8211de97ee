//! Wavefront OBJ.

mod map;
mod mtl;

use glam::{DVec3, Vec2, Vec3};
use indexmap::IndexSet;
use inkcel_scene::{
    Color, Model,
    model::{Mesh, Node, Primitive, Texture, Transform},
};

pub use self::mtl::companion_name;
use crate::{
    context::Context,
    error::{Located, Result},
    geometry::{self, Corners, Triangulator},
    limits::{Budget, DECODED_BYTES, LIST_LENGTH, MATERIALS, NODES, TRIANGLES},
    text::{self, any_number, first_word, number, numbers},
};

/// Stands for a texture coordinate or a normal that a corner does not have.
const NONE: u32 = u32::MAX;

/// What the statements so far have said.
#[derive(Default)]
struct Obj {
    positions: Vec<DVec3>,
    colors: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    /// What tells vertices at one position apart is their texture coordinate and their normal.
    vertices: Corners<[u32; 2]>,
    triangles: Vec<[u32; 3]>,
    lines: Vec<[u32; 2]>,
    /// Where each stretch of triangles starts, with the names of its object and its material.
    runs: Vec<(usize, String, String)>,
    /// The smoothing group in force, once the file has named any, and that of each triangle so far.
    group: Option<u32>,
    groups: Vec<u32>,
    libraries: IndexSet<Vec<u8>>,
    corners: Vec<u32>,
    triangulator: Triangulator,
}

pub fn read(bytes: &[u8], context: &mut Context) -> Result<Model> {
    let mut obj = Obj {
        runs: vec![(0, String::new(), String::new())],
        ..Obj::default()
    };
    let mut continued = Vec::new();
    for (number, line) in text::lines(&text::bytes_of(bytes)) {
        let statement = match line.trim_ascii_end().strip_suffix(b"\\").filter(|_| may_continue(line)) {
            Some(start) => {
                continued.extend(start.iter().chain(b" "));
                continue;
            }
            None if continued.is_empty() => line,
            None => &[&std::mem::take(&mut continued), line].concat(),
        };
        obj.statement(statement, context)
            .and_then(|()| DECODED_BYTES.check(obj.size()))
            .at(format_args!("line {number}"))?;
    }
    obj.into_model(context)
}

/// In Shift JIS and GBK, the last byte of a name may be that of a backslash.
fn may_continue(line: &[u8]) -> bool {
    !line.starts_with(b"#") && line.is_ascii()
}

impl Obj {
    /// Roughly the bytes that it takes, with the hash table's share of each vertex.
    fn size(&self) -> usize {
        size_of_val(&*self.positions)
            + size_of_val(&*self.colors)
            + size_of_val(&*self.uvs)
            + size_of_val(&*self.normals)
            + size_of_val(&*self.lines)
            + 3 * size_of_val(&*self.vertices.list)
    }

    fn statement(&mut self, line: &[u8], context: &mut Context) -> Result<()> {
        let (keyword, rest) = first_word(line);
        let words = &mut text::words(rest).take_while(|word| !word.starts_with(b"#"));
        // Exporters write "nan" for what they cannot work out. Only a position that is used must be a number.
        match keyword {
            b"v" => self.position(words)?,
            b"vn" => self.normals.push(DVec3::from(numbers(words, any_number)?).as_vec3()),
            b"vt" => {
                let [u] = numbers(words, any_number)?;
                let v = words.next().map_or(Ok(0.0), any_number)?;
                self.uvs.push(Vec2::new(u as f32, 1.0 - v as f32));
            }
            b"f" => {
                self.read_corners(words)?;
                ensure!(self.corners.len() > 1, "a face needs three corners");
                let position = |vertex: u32| self.positions[self.vertices.list[vertex as usize].0 as usize];
                self.triangulator
                    .cut(&self.corners, position, &mut self.triangles, &context.budget)?;
                TRIANGLES.check(self.triangles.len())?;
                self.group
                    .into_iter()
                    .for_each(|group| self.groups.resize(self.triangles.len(), group));
            }
            b"s" => {
                self.groups.resize(self.triangles.len(), 0);
                self.group = Some(match words.next() {
                    Some(b"on") => 1,
                    word => word.and_then(|word| number(word).ok()).unwrap_or(0.0) as u32,
                });
            }
            b"l" => {
                self.read_corners(words)?;
                self.lines.extend(self.corners.array_windows());
            }
            b"o" | b"g" | b"usemtl" => {
                let (_, mut object, mut material) = self.runs[self.runs.len() - 1].clone();
                *if keyword == b"usemtl" {
                    &mut material
                } else {
                    &mut object
                } = text::shown(rest);
                context
                    .budget
                    .spend::<u8>(size_of::<Node>() + object.len() + material.len())?;
                self.runs.push((self.triangles.len(), object, material));
            }
            b"mtllib" => _ = self.libraries.insert(rest.to_owned()),
            b"curv" | b"surf" => context.pass_over("curves and free-form surfaces", true),
            _ => {}
        }
        Ok(())
    }

    /// Three more numbers are a colour, as scanners write it. One more is a weight, which only curves use.
    fn position<'a>(&mut self, words: &mut impl Iterator<Item = &'a [u8]>) -> Result<()> {
        self.positions.push(numbers(words, any_number)?.into());
        if let (Some(r), Some(g), Some(b)) = (words.next(), words.next(), words.next()) {
            self.colors.resize(self.positions.len() - 1, Vec3::ONE);
            self.colors
                .push(DVec3::new(any_number(r)?, any_number(g)?, any_number(b)?).as_vec3());
        }
        Ok(())
    }

    fn read_corners<'a>(&mut self, words: impl Iterator<Item = &'a [u8]>) -> Result<()> {
        self.corners.clear();
        for word in words {
            let mut parts = word.split(|&byte| byte == b'/');
            let index = |digits: &[u8], count: usize, what: &str| {
                resolve(digits, count).ok_or_else(|| {
                    error!(
                        Damaged,
                        "the corner {:?} names no {what}: there are {count} so far",
                        text::shown(word)
                    )
                })
            };
            let position = index(parts.next().unwrap_or_default(), self.positions.len(), "position")?;
            ensure!(
                self.positions[position as usize].is_finite(),
                "vertex {} is not a finite number",
                position + 1
            );
            // Some exporters number texture coordinates and normals that they never write.
            let mut optional = |count: usize, what: &str| match parts.next() {
                Some(digits) if !digits.is_empty() && count > 0 => index(digits, count, what),
                _ => Ok(NONE),
            };
            let values = [
                optional(self.uvs.len(), "texture coordinate")?,
                optional(self.normals.len(), "normal")?,
            ];
            self.corners.push(self.vertices.vertex(position, values));
            LIST_LENGTH.check(self.corners.len())?;
        }
        Ok(())
    }

    /// All vertices in one primitive, and the origin that they are measured from.
    fn pool(&mut self) -> (DVec3, Primitive) {
        fn values<T: Copy>(indices: impl Iterator<Item = u32> + Clone, list: &[T], absent: T) -> Vec<T> {
            let values = indices.map(|index| list.get(index as usize));
            let used = !list.is_empty() && values.clone().any(|value| value.is_some());
            if used {
                values.map(|value| *value.unwrap_or(&absent)).collect()
            } else {
                Vec::new()
            }
        }
        let mut vertices = std::mem::take(&mut self.vertices).list;
        if vertices.is_empty() {
            let finite = (0..self.positions.len() as u32).filter(|&at| self.positions[at as usize].is_finite());
            vertices.extend(finite.map(|position| (position, [NONE; 2])));
        }
        let places = vertices.iter().map(|&(position, _)| position);
        let (origin, positions) = geometry::recentre(&std::mem::take(&mut self.positions));
        let full = if self.colors.iter().any(|color| color.max_element() > 2.0) {
            255.0
        } else {
            1.0
        };
        let colors: Vec<_> = self
            .colors
            .iter()
            .map(|color| Color((color / full).extend(1.0).into()).to_bytes())
            .collect();
        let pool = Primitive {
            triangles: std::mem::take(&mut self.triangles),
            positions: values(places.clone(), &positions, Vec3::ZERO),
            colors: values(places.clone(), &colors, [255; 4]),
            uvs: [
                values(vertices.iter().map(|&(_, [uv, _])| uv), &self.uvs, Vec2::ZERO),
                Vec::new(),
            ],
            normals: values(
                vertices.iter().map(|&(_, [_, normal])| normal),
                &self.normals,
                Vec3::ZERO,
            ),
            ..Primitive::default()
        };
        (origin, pool)
    }

    /// What a file with no face shows: its lines or, with none of those either, its points.
    fn wires(&self, pool: &Primitive, budget: &Budget) -> Result<Primitive> {
        match self.lines.as_slice() {
            [] => geometry::cloud(pool, budget),
            lines => geometry::tubes(pool, lines, budget),
        }
    }

    fn into_model(mut self, context: &mut Context) -> Result<Model> {
        let (origin, pool) = self.pool();
        context.pass_over(
            "lines beside faces",
            !pool.triangles.is_empty() && !self.lines.is_empty(),
        );
        let mut pool = if pool.triangles.is_empty() {
            self.wires(&pool, &context.budget)?
        } else {
            pool
        };
        // Normals are made before the mesh is cut up, so that no seam shows between groups or materials.
        let mapped = !pool.uvs[0].is_empty();
        let mended = geometry::mend(&mut pool, &self.groups, &context.budget)?;
        let mut triangles = std::mem::take(&mut pool.triangles);
        let pieces = triangles.split_off(triangles.len() - mended.parents.len());
        let mut pieces = mended.parents.into_iter().zip(pieces).peekable();
        let mut objects = IndexSet::new();
        let mut materials = IndexSet::new();
        let mut parts = indexmap::IndexMap::<_, Vec<_>>::new();
        let ends = self.runs.iter().skip(1).map(|run| run.0).chain([triangles.len()]);
        for ((start, object, material), end) in self.runs.iter().zip(ends).filter(|(run, end)| run.0 < *end) {
            let key = (
                objects.insert_full(object.as_str()).0,
                materials.insert_full(material.as_str()).0,
            );
            let part = parts.entry(key).or_default();
            part.extend(&triangles[*start..end]);
            part.extend(std::iter::from_fn(|| pieces.next_if(|&(parent, _)| (parent as usize) < end)).map(|it| it.1));
        }
        drop(triangles);
        NODES.check(objects.len())?;
        MATERIALS.check(materials.len())?;

        let mut model = Model {
            materials: mtl::materials(&self.libraries, &materials, context)?,
            ..Model::default()
        };
        let companion = (mapped && self.libraries.is_empty())
            .then(|| companion_name(context))
            .flatten();
        let texture = companion
            .map(|name| context.texture(name, None))
            .transpose()?
            .flatten()
            .map(Texture::from);
        for material in &mut model.materials {
            material.double_sided = !mended.is_closed;
            material.texture = material.texture.take().or(texture.clone());
        }
        let transform = Transform {
            translation: origin,
            ..Transform::default()
        };
        for (index, name) in objects.into_iter().enumerate() {
            let name = if name.is_empty() {
                context.stem()
            } else {
                name.to_owned()
            };
            model.meshes.push(Mesh {
                name: name.clone(),
                primitives: Vec::new(),
            });
            model.nodes.push(Node {
                name,
                transform,
                mesh: Some(index),
                ..Node::default()
            });
        }
        let (owners, parts): (Vec<_>, Vec<_>) = parts
            .into_iter()
            .map(|((object, material), triangles)| (object, (material, triangles)))
            .unzip();
        for (primitive, owner) in geometry::partition(pool, parts, &context.budget)?
            .into_iter()
            .zip(owners)
        {
            model.meshes[owner].primitives.push(primitive);
        }
        Ok(model)
    }
}

/// The position in a list of `count` that an index means. They count from 1, or back from -1.
fn resolve(word: &[u8], count: usize) -> Option<u32> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let push = |value: usize, digit: &u8| {
        value
            .checked_mul(10)?
            .checked_add(char::from(*digit).to_digit(10)? as usize)
    };
    let value = digits
        .iter()
        .try_fold(0, push)
        .filter(|value| (1..=count).contains(value))?;
    Some(if digits.len() < word.len() {
        count - value
    } else {
        value - 1
    } as u32)
}
