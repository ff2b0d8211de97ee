use glam::{Vec2, Vec3, Vec4};

/// Triangles that move together.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// Its name, which may be empty.
    pub name: String,
    /// One piece for each material.
    pub primitives: Vec<Primitive>,
}

impl Mesh {
    /// The names of its morph targets, which all its primitives share.
    pub fn morph_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        let morphs =
            self.primitives.iter().map(|primitive| primitive.morphs.as_slice()).max_by_key(|morphs| morphs.len());
        morphs.unwrap_or_default().iter().map(|morph| morph.name.as_str())
    }
}

/// Triangles of one material. A list of vertex values is as long as `positions` or, where it may be, empty.
#[derive(Clone, Debug, Default)]
pub struct Primitive {
    /// The corners of each triangle.
    pub triangles: Vec<[u32; 3]>,
    /// The material, among the model's.
    pub material: usize,
    /// Where the vertices are.
    pub positions: Vec<Vec3>,
    /// Unit normals.
    pub normals: Vec<Vec3>,
    /// Two sets of texture coordinates, with v = 0 at the top. Either may be empty.
    pub uvs: [Vec<Vec2>; 2],
    /// Unit tangents, with the sign of the bitangent in w, as in glTF. May be empty.
    pub tangents: Vec<Vec4>,
    /// sRGB colours with straight alpha. May be empty.
    pub colors: Vec<[u8; 4]>,
    /// The joints that pull on each vertex. May be empty.
    pub influences: Vec<Influence>,
    /// The shapes that the node's weights blend in.
    pub morphs: Vec<Morph>,
}

/// The pull of up to four joints on a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influence {
    /// Positions in the skin's list of joints.
    pub joints: [u16; 4],
    /// Their shares, which add up to 1.
    pub weights: [f32; 4],
}

impl Influence {
    /// The joint with the greatest share.
    pub fn strongest(&self) -> usize {
        self.joints[Vec4::from(self.weights).max_position()].into()
    }
}

/// A morph target, holding only the vertices that it moves.
#[derive(Clone, Debug, Default)]
pub struct Morph {
    /// Its name, which may be empty.
    pub name: String,
    /// The vertices that it moves.
    pub vertices: Vec<u32>,
    /// What it adds to the position of each of those.
    pub positions: Vec<Vec3>,
    /// What it adds to the normal of each of those. May be empty.
    pub normals: Vec<Vec3>,
}
