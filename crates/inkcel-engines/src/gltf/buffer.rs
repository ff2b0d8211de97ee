//! A glTF document with its one buffer.

use bytemuck::Pod;
use inkcel_scene::Fault;
use serde_json::{Value, json};

use crate::source::Source;

const FLOAT: u32 = 5126;
pub const SHORT: u32 = 5123;
pub const WORD: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

pub struct Document {
    pub json: Value,
    bytes: Vec<u8>,
}

fn shape(width: usize) -> &'static str {
    match width {
        1 => "SCALAR",
        2 => "VEC2",
        3 => "VEC3",
        4 => "VEC4",
        _ => "MAT4",
    }
}

/// The least and the most of each of the `width` numbers of `values`.
pub fn extremes<'a>(values: impl IntoIterator<Item = &'a f32>, width: usize) -> [Vec<f64>; 2] {
    let [mut least, mut most] = [f64::MAX, f64::MIN].map(|start| vec![start; width]);
    for (place, &value) in (0..width).cycle().zip(values) {
        least[place] = least[place].min(value.into());
        most[place] = most[place].max(value.into());
    }
    [least, most]
}

impl Document {
    pub fn new(source: &Source) -> Self {
        let models = source.prepared.instances().iter().map(|instance| &instance.model);
        let credits = models
            .flat_map(|model| &model.credits)
            .filter(|(label, _)| *label != "generator");
        let lines: indexmap::IndexSet<String> = credits
            .map(|(label, text)| {
                if *label == "copyright" {
                    text.clone()
                } else {
                    format!("{label}: {text}")
                }
            })
            .collect();
        let mut asset = json!({ "version": "2.0", "generator": inkcel_export::unsealed_generator() });
        if !lines.is_empty() {
            asset["copyright"] = Vec::from_iter(lines).join("\n").into();
        }
        Self {
            json: json!({ "asset": asset }),
            bytes: Vec::new(),
        }
    }

    /// Adds `item` to a list of the document, and gives its place there.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    pub fn uses(&mut self, extension: &str) {
        let used = &mut self.json["extensionsUsed"];
        if !used
            .as_array()
            .is_some_and(|used| used.iter().any(|own| own == extension))
        {
            append(used, extension.into());
        }
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor<T: Pod>(&mut self, values: &[T], kind: u32, width: usize, target: Option<u32>) -> usize {
        let view = self.view(bytemuck::cast_slice(values), target);
        let count = values.len() / width;
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": kind, "count": count, "type": shape(width) }),
        )
    }

    /// Numbers that are not those of vertices, `width` at a time.
    pub fn floats(&mut self, values: &[f32], width: usize) -> usize {
        self.accessor(values, FLOAT, width, None)
    }

    /// One value for each vertex.
    pub fn attribute<T: Pod>(&mut self, values: &[T]) -> usize {
        self.accessor::<f32>(bytemuck::cast_slice(values), FLOAT, size_of::<T>() / 4, Some(VERTICES))
    }

    pub fn shorts(&mut self, values: &[[u16; 4]]) -> usize {
        self.accessor(values.as_flattened(), SHORT, 4, Some(VERTICES))
    }

    pub fn indices(&mut self, corners: &[u32], vertex_count: usize) -> usize {
        // The greatest value of a type is kept for restarting a strip.
        match vertex_count < usize::from(u16::MAX) {
            true => self.accessor(
                &Vec::from_iter(corners.iter().map(|&it| it as u16)),
                SHORT,
                1,
                Some(INDICES),
            ),
            false => self.accessor(corners, WORD, 1, Some(INDICES)),
        }
    }

    /// A vector for each of `count` vertices, which is zero for all but `changed`, in rising order.
    pub fn sparse(&mut self, count: usize, changed: &[(u32, glam::Vec3)]) -> usize {
        let (places, values): (Vec<u32>, Vec<glam::Vec3>) = changed.iter().copied().unzip();
        let mut accessor = json!({ "componentType": FLOAT, "count": count, "type": "VEC3" });
        if !changed.is_empty() {
            let indices =
                json!({ "bufferView": self.view(bytemuck::cast_slice(&places), None), "componentType": WORD });
            let values = json!({ "bufferView": self.view(bytemuck::cast_slice(&values), None) });
            accessor["sparse"] = json!({ "count": changed.len(), "indices": indices, "values": values });
        }
        let index = self.push("accessors", accessor);
        let zero = (changed.len() < count).then_some(&[0.0; 3]);
        self.bound(
            index,
            extremes(
                bytemuck::cast_slice(&values).iter().chain(zero.into_iter().flatten()),
                3,
            ),
        );
        index
    }

    pub fn bound(&mut self, accessor: usize, [least, most]: [Vec<f64>; 2]) {
        self.json["accessors"][accessor]["min"] = least.into();
        self.json["accessors"][accessor]["max"] = most.into();
    }

    /// The GLB file.
    pub fn finish(mut self) -> Result<Vec<u8>, Fault> {
        if !self.bytes.is_empty() {
            self.push("buffers", json!({ "byteLength": self.bytes.len() }));
        }
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunks = Vec::from_iter(
            [(b"JSON", &text), (b"BIN\0", &self.bytes)]
                .into_iter()
                .filter(|it| !it.1.is_empty()),
        );
        let length = 12 + chunks.iter().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>();
        let length = u32::try_from(length).map_err(|_| "the models are too large for a GLB file, which holds 4 GiB")?;
        let mut file = [*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].concat();
        for (kind, bytes) in chunks {
            file.extend((bytes.len() as u32).to_le_bytes().iter().chain(kind));
            file.extend(bytes);
        }
        inkcel_export::seal(&mut file);
        Ok(file)
    }
}

/// Adds `item` to `list`, which may not be there yet, and gives its place.
pub fn append(list: &mut Value, item: Value) -> usize {
    match list {
        Value::Array(items) => items.push(item),
        _ => *list = json!([item]),
    }
    list.as_array().map_or(0, |items| items.len() - 1)
}
