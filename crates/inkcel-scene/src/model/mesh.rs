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
        let morphs = self
            .primitives
            .iter()
            .map(|primitive| primitive.morphs.as_slice())
            .max_by_key(|morphs| morphs.len());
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

/// The most joints that pull on one vertex.
pub const MAX_INFLUENCES: usize = 8;

/// The pull of joints on a vertex, strongest first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influence {
    /// Positions in the skin's list of joints.
    pub joints: [u16; MAX_INFLUENCES],
    /// Their shares, which add up to 1.
    pub weights: [f32; MAX_INFLUENCES],
}

impl Influence {
    /// The strongest of `pulls`, each a joint and its weight. With no pull at all the vertex follows joint 0.
    pub fn new(pulls: impl IntoIterator<Item = (u16, f32)>) -> Self {
        let mut kept = Self::default();
        for (joint, weight) in pulls
            .into_iter()
            .filter(|(_, weight)| weight.is_finite() && *weight > 0.0)
        {
            let Some(rank) = kept.weights.iter().position(|&other| other < weight) else {
                continue;
            };
            kept.joints[rank..].rotate_right(1);
            kept.weights[rank..].rotate_right(1);
            kept.joints[rank] = joint;
            kept.weights[rank] = weight;
        }
        let total: f32 = kept.weights.iter().sum();
        if !total.is_normal() {
            return Self::new([(kept.joints[0], 1.0)]);
        }
        Self {
            weights: kept.weights.map(|weight| weight / total),
            ..kept
        }
    }

    /// The joint with the greatest share.
    pub fn strongest(&self) -> usize {
        self.joints[0].into()
    }

    /// The joints that have a share, each with that share.
    pub fn pulls(&self) -> impl Iterator<Item = (usize, f32)> {
        self.joints
            .iter()
            .map(|&joint| joint.into())
            .zip(self.weights)
            .take_while(|&(_, weight)| weight > 0.0)
    }
}

/// A morph target, holding only the vertices that it changes.
#[derive(Clone, Debug, Default)]
pub struct Morph {
    /// Its name, which may be empty.
    pub name: String,
    /// The vertices that it changes.
    pub vertices: Vec<u32>,
    /// What it adds to the position of each of those.
    pub positions: Vec<Vec3>,
    /// What it adds to the normal of each of those. If it is empty, the normals turn with the faces.
    pub normals: Vec<Vec3>,
    /// What it adds to the first texture coordinate of each of those. May be empty.
    pub uvs: Vec<Vec2>,
}
