//! Builds glTF files.

use serde_json::{Value, json};

pub struct Document {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Document {
    pub fn new() -> Self {
        Self {
            json: json!({ "asset": { "version": "2.0" }, "buffers": [{}] }),
            buffer: Vec::new(),
        }
    }

    /// One node with one triangle, whose positions are accessor 0.
    pub fn triangle() -> Self {
        let mut document = Self::new();
        let positions = document.floats("VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
        document.push(
            "meshes",
            json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }),
        );
        document.push("nodes", json!({ "name": "thing", "mesh": 0 }));
        document
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, list: &str, value: Value) -> usize {
        let list = self
            .json
            .as_object_mut()
            .unwrap()
            .entry(list)
            .or_insert(json!([]))
            .as_array_mut()
            .unwrap();
        list.push(value);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, shape: &str, component: u32, numbers: &[T]) -> usize {
        let width = if shape == "MAT4" {
            16
        } else {
            shape.strip_prefix("VEC").map_or(1, |width| width.parse().unwrap())
        };
        let view = self.view(bytemuck::cast_slice(numbers));
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "type": shape, "count": numbers.len() / width }),
        )
    }

    pub fn floats(&mut self, shape: &str, numbers: &[f32]) -> usize {
        self.accessor(shape, 5126, numbers)
    }

    pub fn texture(&mut self, picture: &[u8]) -> usize {
        let view = self.view(picture);
        let image = self.push("images", json!({ "bufferView": view }));
        self.push("textures", json!({ "source": image }))
    }

    /// Adds a channel to the clip `Move`, with keys at 0 and 2 seconds.
    pub fn animate(&mut self, node: usize, path: &str, interpolation: &str, values: &[f32]) {
        let shape = [("rotation", "VEC4"), ("weights", "SCALAR")]
            .iter()
            .find(|(own, _)| *own == path)
            .map_or("VEC3", |(_, shape)| shape);
        let input = self.floats("SCALAR", &[0.0, 2.0]);
        let output = self.floats(shape, values);
        if self.json["animations"].is_null() {
            self.push("animations", json!({ "name": "Move", "channels": [], "samplers": [] }));
        }
        let clip = &mut self.json["animations"][0];
        let channel =
            json!({ "sampler": clip["samplers"].as_array().unwrap().len(), "target": { "node": node, "path": path } });
        clip["channels"].as_array_mut().unwrap().push(channel);
        clip["samplers"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "input": input, "output": output, "interpolation": interpolation }));
    }

    /// Turns `node` from one rotation to another.
    pub fn turn(&mut self, node: usize, from: glam::Quat, to: glam::Quat) {
        self.animate(
            node,
            "rotation",
            "LINEAR",
            [from.to_array(), to.to_array()].as_flattened(),
        );
    }

    pub fn glb(&self) -> Vec<u8> {
        super::glb::pack(self.json.to_string().as_bytes(), &self.buffer)
    }
}
