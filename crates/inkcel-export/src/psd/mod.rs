//! Layered documents, in Adobe's Photoshop file format. All numbers are big-endian.

mod packbits;
mod plane;

use std::{
    io::{self, Write},
    slice,
};

use plane::{Plane, write_planes};

use crate::{
    Bitmap, Destination, Format, Result,
    error::require,
    picture::{Rect, check, check_matches, dimensions, flatten, is_opaque},
};

/// Photoshop's limits.
const MAX_LAYERS: usize = 8000;
const MAX_FILE_BYTES: usize = i32::MAX as usize;
const MAX_NAME_CHARS: usize = 255;

/// The id of each of a layer's channels, and its place in a pixel.
const CHANNELS: [(i16, usize); 4] = [(-1, 3), (0, 0), (1, 1), (2, 2)];

/// One layer of a document.
#[derive(Clone, Copy, Debug)]
pub struct Layer<'a> {
    /// What the paint program calls it.
    pub name: &'a str,
    /// Its pixels, the size of the whole document.
    pub picture: &'a Bitmap,
    /// How it combines with the layers below.
    pub blend: Blend,
}

/// How a layer combines with those below. Paint programs apply these to the encoded values, not to linear light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// It covers them.
    Normal,
    /// It darkens them: `a * b`.
    Multiply,
    /// It adds to them; Photoshop's Linear Dodge.
    Add,
    /// It lightens them: `a + b - a * b`.
    Screen,
}

impl Blend {
    fn key(self) -> &'static [u8; 4] {
        match self {
            Self::Normal => b"norm",
            Self::Multiply => b"mul ",
            Self::Add => b"lddg",
            Self::Screen => b"scrn",
        }
    }
}

/// Writes a PSD of `layers`, bottom first, whatever the destination's extension.
///
/// `merged` is the finished picture, which viewers show in place of the stack.
pub fn save_layers(layers: &[Layer], merged: &Bitmap, destination: &Destination) -> Result<()> {
    check(merged, Format::Psd)?;
    let count = layers.len();
    require((1..=MAX_LAYERS).contains(&count), || {
        format!("a PSD takes 1 to {MAX_LAYERS} layers, not {count}")
    })?;
    layers
        .iter()
        .try_for_each(|layer| check_matches(layer.picture, dimensions(merged)))?;

    let document = Document::new(layers, merged);
    let length = document.layer_info_length() + document.merged.iter().map(Plane::length).sum::<usize>();
    require(length <= MAX_FILE_BYTES, || {
        "the PSD would exceed the format's 2 GB; use a smaller size".into()
    })?;
    destination.write_with(|out| document.write(out))
}

struct Document {
    size: [u32; 2],
    /// The layer count, and each layer's record.
    records: Vec<u8>,
    layer_planes: Vec<Plane>,
    merged: Vec<Plane>,
}

impl Document {
    fn new(layers: &[Layer], merged: &Bitmap) -> Self {
        let has_alpha = !is_opaque(&merged.pixels);
        // A negative count says that the merged picture's fourth channel is its transparency.
        let count = layers.len() as i16 * if has_alpha { -1 } else { 1 };
        let mut records = count.to_be_bytes().to_vec();
        let mut layer_planes = Vec::new();
        for layer in layers {
            let bounds = Rect::visible(layer.picture);
            let planes = CHANNELS.map(|(_, index)| Plane::new(layer.picture, bounds, |pixel| pixel[index]));
            records.extend(layer_record(layer, bounds, &planes));
            layer_planes.extend(planes);
        }
        Self {
            size: dimensions(merged),
            records,
            layer_planes,
            merged: merged_planes(merged, has_alpha),
        }
    }

    fn layer_info_length(&self) -> usize {
        self.records.len() + self.layer_planes.iter().map(Plane::length).sum::<usize>()
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_header(out)?;
        // No colour table, and no resources.
        out.write_all(&[0; 8])?;
        self.write_layers(out)?;
        write_planes(out, &self.merged)
    }

    fn write_header(&self, out: &mut dyn Write) -> io::Result<()> {
        let [width, height] = self.size.map(u32::to_be_bytes);
        let [version, channels, depth, rgb_mode] = [1, self.merged.len() as u16, 8, 3].map(u16::to_be_bytes);
        out.write_all(
            &[
                &b"8BPS"[..],
                &version,
                &[0; 6],
                &channels,
                &height,
                &width,
                &depth,
                &rgb_mode,
            ]
            .concat(),
        )
    }

    fn write_layers(&self, out: &mut dyn Write) -> io::Result<()> {
        let no_global_mask = [0; 4];
        let length = self.layer_info_length();
        let padded = length.next_multiple_of(4);
        out.write_all(&length_field(4 + padded + no_global_mask.len()))?;
        out.write_all(&length_field(padded))?;
        out.write_all(&self.records)?;
        self.layer_planes
            .iter()
            .try_for_each(|plane| write_planes(out, slice::from_ref(plane)))?;
        out.write_all(&[0; 4][..padded - length])?;
        out.write_all(&no_global_mask)
    }
}

/// Photoshop keeps the merged colours flattened over white, and readers undo that.
fn merged_planes(merged: &Bitmap, has_alpha: bool) -> Vec<Plane> {
    let whole = Rect::sized(dimensions(merged));
    let color = |index: usize| Plane::new(merged, whole, |pixel| flatten(pixel, [255; 3])[index]);
    (0..3)
        .map(color)
        .chain(has_alpha.then(|| Plane::new(merged, whole, |pixel| pixel[3])))
        .collect()
}

fn layer_record(layer: &Layer, bounds: Rect, planes: &[Plane; 4]) -> Vec<u8> {
    let edges = [bounds.y, bounds.x, bounds.y + bounds.height, bounds.x + bounds.width];
    let mut record = edges.map(u32::to_be_bytes).concat();
    record.extend((planes.len() as u16).to_be_bytes());
    for ((id, _), plane) in CHANNELS.iter().zip(planes) {
        record.extend(id.to_be_bytes());
        record.extend(length_field(plane.length()));
    }
    let [opacity, clipping, flags, filler] = [255, 0, 0, 0];
    record.extend([*b"8BIM", *layer.blend.key(), [opacity, clipping, flags, filler]].concat());

    let name: String = layer.name.chars().take(MAX_NAME_CHARS).collect();
    let no_mask_or_ranges = vec![0; 8];
    let extra = [no_mask_or_ranges, ascii_name(&name), unicode_name(&name)].concat();
    record.extend(length_field(extra.len()));
    record.extend(extra);
    record
}

/// The name for old readers, as a Pascal string.
fn ascii_name(name: &str) -> Vec<u8> {
    let letters = name
        .chars()
        .map(|letter| if letter.is_ascii() { letter as u8 } else { b'?' });
    padded([name.chars().count() as u8].into_iter().chain(letters).collect())
}

fn unicode_name(name: &str) -> Vec<u8> {
    let units: Vec<[u8; 2]> = name.encode_utf16().map(u16::to_be_bytes).collect();
    let text = padded([&length_field(units.len()), units.as_flattened()].concat());
    [&b"8BIMluni"[..], &length_field(text.len()), &text].concat()
}

fn padded(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}

fn length_field(length: usize) -> [u8; 4] {
    (length as u32).to_be_bytes()
}
