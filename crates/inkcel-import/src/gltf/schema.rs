//! The parts of glTF's JSON that inkcel reads. No index in them has been checked.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

/// Declares objects whose keys may all be absent.
macro_rules! objects {
    ($($name:ident { $($(#[$attribute:meta])* $key:ident: $type:ty,)* })*) => {$(
        #[derive(Debug, Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name {
            $($(#[$attribute])* pub $key: $type,)*
        }
    )*};
}

/// Accessors by the name of their attribute.
pub type Attributes = BTreeMap<String, usize>;

/// The same for a morph target, in which old exporters write -1 for what is absent.
pub type Target = BTreeMap<String, Value>;

objects! {
    Document {
        asset: Asset,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        cameras: Vec<Camera>,
        animations: Vec<Animation>,
        materials: Vec<Value>,
        textures: Vec<Value>,
        samplers: Vec<Value>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        extensions: Value,
    }
    Asset {
        version: String,
        generator: Value,
        copyright: Value,
        extras: Value,
    }
    Scene {
        nodes: Vec<usize>,
    }
    Node {
        name: Option<String>,
        children: Vec<usize>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: [f64; 4],
        scale: Option<[f64; 3]>,
        mesh: Option<usize>,
        skin: Option<usize>,
        camera: Option<usize>,
        weights: Option<Vec<f32>>,
        extensions: Value,
    }
    Mesh {
        name: Option<String>,
        primitives: Vec<Primitive>,
        weights: Vec<f32>,
        extras: Value,
    }
    Primitive {
        attributes: Attributes,
        indices: Option<i64>,
        material: Option<i64>,
        mode: Option<u32>,
        targets: Vec<Target>,
        extras: Value,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
    }
    Draco {
        buffer_view: usize,
        attributes: Attributes,
    }
    Skin {
        joints: Vec<usize>,
        inverse_bind_matrices: Option<usize>,
    }
    Camera {
        perspective: Option<Projection>,
        orthographic: Option<Projection>,
    }
    Projection {
        #[serde(rename = "yfov", alias = "ymag")]
        field_of_view: f64,
        znear: f64,
        zfar: Option<f64>,
    }
    Animation {
        name: Option<String>,
        channels: Vec<Channel>,
        samplers: Vec<Keys>,
    }
    Channel {
        sampler: usize,
        target: ChannelTarget,
    }
    ChannelTarget {
        node: Option<usize>,
        path: String,
        extensions: Value,
    }
    Keys {
        input: usize,
        output: usize,
        interpolation: Option<String>,
    }
    Image {
        name: Option<String>,
        uri: Option<String>,
        buffer_view: Option<usize>,
    }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        #[serde(rename = "type")]
        shape: Shape,
        sparse: Option<Box<Sparse>>,
    }
    Sparse {
        count: usize,
        indices: SparsePart,
        values: SparsePart,
    }
    SparsePart {
        buffer_view: usize,
        byte_offset: usize,
        component_type: u32,
    }
    View {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        extensions: ViewExtensions,
    }
    ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Box<Meshopt>>,
    }
    Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: Option<String>,
    }
    Buffer {
        uri: Option<String>,
    }
}

/// How many numbers an element of an accessor has.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Shape {
    #[default]
    Scalar,
    Vec2,
    Vec3,
    #[serde(alias = "MAT2")]
    Vec4,
    Mat3,
    Mat4,
}

impl Shape {
    pub fn width(self) -> usize {
        [1, 2, 3, 4, 9, 16][self as usize]
    }
}

/// Reads materials and extensions, in which exporters write `null` or -1 for what is absent. So anything of the wrong
/// type is taken to be absent.
pub trait Loose {
    fn index(&self) -> Option<usize>;
    fn number(&self, default: f64) -> f64;
    fn numbers<const N: usize>(&self, default: [f64; N]) -> [f64; N];
    fn text(&self) -> &str;
    fn list(&self) -> &[Value];

    fn floats<const N: usize>(&self, default: [f64; N]) -> [f32; N] {
        self.numbers(default).map(|number| number as f32)
    }
}

impl Loose for Value {
    fn index(&self) -> Option<usize> {
        self.as_u64()?.try_into().ok()
    }

    fn number(&self, default: f64) -> f64 {
        self.as_f64().map_or(default, |number| number.clamp(-1e9, 1e9))
    }

    fn numbers<const N: usize>(&self, default: [f64; N]) -> [f64; N] {
        std::array::from_fn(|at| self[at].number(default[at]))
    }

    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn list(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }
}
