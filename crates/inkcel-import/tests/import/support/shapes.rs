//! One mesh, written in every format. The benchmark uses these too.

use std::{f32::consts::TAU, fmt::Write};

use glam::{Vec2, Vec3};
use serde_json::json;

use super::document::Document;

/// A mesh in inkcel's own axes and units.
pub struct Shape {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub triangles: Vec<[u32; 3]>,
}

fn joined<T: std::fmt::Display>(numbers: &[T], separator: &str) -> String {
    numbers.iter().map(T::to_string).collect::<Vec<_>>().join(separator)
}

impl Shape {
    /// A ring of `2 * side * side` triangles that lies flat, away from the origin along every axis.
    pub fn ring(side: u32) -> Self {
        let grid =
            (0..side * side).map(|vertex| Vec2::new((vertex % side) as f32, (vertex / side) as f32) / side as f32);
        let out = |uv: Vec2| Vec3::new((uv.x * TAU).cos(), 0.0, (uv.x * TAU).sin());
        let normal = |uv: Vec2| out(uv) * (uv.y * TAU).cos() + Vec3::Y * (uv.y * TAU).sin();
        let at = |vertex: u32, across: u32, up: u32| (vertex + across) % side + (vertex / side + up) % side * side;
        Self {
            positions: grid
                .clone()
                .map(|uv| Vec3::new(1.0, 2.0, 3.0) + out(uv) + 0.4 * normal(uv))
                .collect(),
            normals: grid.clone().map(normal).collect(),
            uvs: grid.collect(),
            triangles: (0..side * side)
                .flat_map(|v| [[v, at(v, 0, 1), at(v, 1, 1)], [v, at(v, 1, 1), at(v, 1, 0)]])
                .collect(),
        }
    }

    /// The name and the bytes of a file in each format that this build reads.
    pub fn files(&self) -> impl Iterator<Item = (&'static str, Vec<u8>)> {
        type Writer = fn(&Shape) -> Vec<u8>;
        let writers: &[(&str, Writer)] = &[
            ("binary.glb", Self::glb),
            ("normals.obj", |shape| shape.obj(true)),
            ("bare.obj", |shape| shape.obj(false)),
            ("binary.stl", Self::stl),
            ("ascii.stl", Self::ascii_stl),
            ("binary.ply", |shape| shape.ply("binary_little_endian")),
            ("big-endian.ply", |shape| shape.ply("binary_big_endian")),
            ("ascii.ply", |shape| shape.ply("ascii")),
            #[cfg(feature = "fbx")]
            ("ascii.fbx", Self::fbx),
            #[cfg(feature = "pmx")]
            ("binary.pmx", Self::pmx),
        ];
        writers.iter().map(move |(name, write)| (*name, write(self)))
    }

    fn glb(&self) -> Vec<u8> {
        let mut document = Document::triangle();
        let attributes = json!({
            "POSITION": document.floats("VEC3", bytemuck::cast_slice(&self.positions)),
            "NORMAL": document.floats("VEC3", bytemuck::cast_slice(&self.normals)),
            "TEXCOORD_0": document.floats("VEC2", bytemuck::cast_slice(&self.uvs)),
        });
        let indices = document.accessor("SCALAR", 5125, self.triangles.as_flattened());
        *document.primitive() = json!({ "attributes": attributes, "indices": indices });
        document.glb()
    }

    pub fn obj(&self, whole: bool) -> Vec<u8> {
        let mut text = String::new();
        for ((position, normal), uv) in self.positions.iter().zip(&self.normals).zip(&self.uvs) {
            writeln!(text, "v {}", joined(&position.to_array(), " ")).unwrap();
            if whole {
                writeln!(
                    text,
                    "vt {} {}\nvn {}",
                    uv.x,
                    1.0 - uv.y,
                    joined(&normal.to_array(), " ")
                )
                .unwrap();
            }
        }
        for triangle in &self.triangles {
            let corners = triangle.map(|vertex| joined(&[vertex + 1; 3][..if whole { 3 } else { 1 }], "/"));
            writeln!(text, "f {}", corners.join(" ")).unwrap();
        }
        text.into()
    }

    fn z_up_facets(&self) -> impl Iterator<Item = [[f32; 3]; 3]> {
        self.triangles.iter().map(|triangle| {
            triangle
                .map(|vertex| self.positions[vertex as usize])
                .map(|p| [p.x, -p.z, p.y])
        })
    }

    /// Its header begins as an ASCII file does, as some exporters' do.
    pub fn stl(&self) -> Vec<u8> {
        let mut bytes = [
            format!("{:80}", "solid ring").as_bytes(),
            &(self.triangles.len() as u32).to_le_bytes(),
        ]
        .concat();
        self.z_up_facets()
            .for_each(|facet| bytes.extend([&[0; 12], bytemuck::bytes_of(&facet), &[0; 2]].concat()));
        bytes
    }

    fn ascii_stl(&self) -> Vec<u8> {
        let facet = |facet: [[f32; 3]; 3]| {
            let corners = facet
                .map(|corner| format!("vertex {}\n", joined(&corner, " ")))
                .concat();
            format!("facet normal 0 0 0\nouter loop\n{corners}endloop\nendfacet\n")
        };
        format!(
            "solid ring\n{}endsolid ring\n",
            self.z_up_facets().map(facet).collect::<String>()
        )
        .into()
    }

    fn ply(&self, format: &str) -> Vec<u8> {
        let columns = ["x", "y", "z", "s", "t"]
            .map(|name| format!("property float {name}\n"))
            .concat();
        let vertices = self.positions.len();
        let faces = self.triangles.len();
        let faces = format!("element face {faces}\nproperty list int int vertex_indices\n");
        let mut bytes =
            format!("ply\nformat {format} 1.0\nelement vertex {vertices}\n{columns}{faces}end_header\n").into_bytes();
        let mut row = |words: &[u32], text: &dyn Fn() -> String| match format {
            "ascii" => bytes.extend((text() + "\n").bytes()),
            "binary_big_endian" => bytes.extend(words.iter().flat_map(|word| word.to_be_bytes())),
            _ => bytes.extend(words.iter().flat_map(|word| word.to_le_bytes())),
        };
        for (position, uv) in self.positions.iter().zip(&self.uvs) {
            let numbers = [position.x, position.y, position.z, uv.x, 1.0 - uv.y];
            row(&numbers.map(f32::to_bits), &|| joined(&numbers, " "));
        }
        self.triangles
            .iter()
            .for_each(|&[a, b, c]| row(&[3, a, b, c], &|| format!("3 {a} {b} {c}")));
        bytes
    }

    /// In centimetres with Z up. Its take, `Slide`, moves it a metre along X in two seconds.
    #[cfg(feature = "fbx")]
    pub fn fbx(&self) -> Vec<u8> {
        let array = |count: usize, numbers: String| format!("*{count} {{\na: {numbers}\n}}");
        let positions: Vec<f32> = self
            .positions
            .iter()
            .flat_map(|p| [p.x, -p.z, p.y].map(|metres| metres * 100.0))
            .collect();
        let corners: Vec<i32> = self
            .triangles
            .iter()
            .flat_map(|&[a, b, c]| [a as i32, b as i32, !c as i32])
            .collect();
        let positions = array(positions.len(), joined(&positions, ","));
        let corners = array(corners.len(), joined(&corners, ","));
        include_str!("ring.fbx")
            .replace("$POSITIONS", &positions)
            .replace("$CORNERS", &corners)
            .into()
    }

    /// With one bone, one material that has an edge and the second shared ramp, and three morphs: `rise` for a
    /// vertex, `fade` for every material, and the group `both`.
    #[cfg(feature = "pmx")]
    pub fn pmx(&self) -> Vec<u8> {
        let count = |count: usize| (count as u32).to_le_bytes().to_vec();
        let floats = |numbers: &[f32]| bytemuck::cast_slice::<_, u8>(numbers).to_vec();
        let name = |text: &str| {
            let units: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            [count(units.len()), units, count(0)].concat()
        };
        let mut parts = vec![
            b"PMX ".into(),
            floats(&[2.0]),
            vec![8, 0, 0, 4, 1, 1, 1, 1, 1],
            name("輪"),
            name(""),
        ];
        parts.push(count(self.positions.len()));
        for ((p, n), uv) in self
            .positions
            .iter()
            .map(|metres| metres / 0.08)
            .zip(&self.normals)
            .zip(&self.uvs)
        {
            parts.push(
                [
                    floats(&[p.x, p.y, -p.z, n.x, n.y, -n.z, uv.x, uv.y]),
                    vec![0, 0],
                    floats(&[1.0]),
                ]
                .concat(),
            );
        }
        let indices = self
            .triangles
            .iter()
            .flat_map(|&[a, b, c]| [a, c, b])
            .flat_map(u32::to_le_bytes)
            .collect();
        parts.extend([count(3 * self.triangles.len()), indices, count(0)]);
        parts.extend([
            count(1),
            name("肌"),
            floats(&[1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 5.0, 0.2, 0.2, 0.2]),
            vec![0x10],
        ]);
        parts.extend([
            floats(&[0.0, 0.0, 1.0, 1.0, 2.0]),
            vec![255, 255, 0, 1, 1],
            count(0),
            count(3 * self.triangles.len()),
        ]);
        parts.extend([
            count(1),
            name("センター"),
            floats(&[0.0; 3]),
            vec![255],
            count(0),
            vec![0, 0],
            floats(&[0.0; 3]),
        ]);
        parts.extend([
            count(3),
            name("rise"),
            vec![4, 1],
            count(1),
            count(0),
            floats(&[0.0, 1.0, 0.0]),
        ]);
        let hidden = [[1.0, 1.0, 1.0, 0.0].as_slice(), &[1.0; 24]].concat();
        parts.extend([name("fade"), vec![4, 8], count(1), vec![255, 0], floats(&hidden)]);
        parts.extend([
            name("both"),
            vec![4, 0],
            count(2),
            vec![0],
            floats(&[0.5]),
            vec![1],
            floats(&[0.75]),
        ]);
        parts.concat()
    }
}
