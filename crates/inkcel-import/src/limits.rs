//! How much one file may ask for. Each limit is checked before the memory is taken.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::error::Result;

/// A ceiling on a count.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The greatest count allowed.
    pub max: usize,
    /// What is counted.
    pub what: &'static str,
}

impl Limit {
    pub(crate) fn check(self, count: usize) -> Result<()> {
        if count > self.max {
            return Err(error!(
                Limit,
                "{count} {} are too many: the limit is {}", self.what, self.max
            ));
        }
        Ok(())
    }
}

/// The size of a model's file and those that it names, together.
pub const FILE_BYTES: Limit = Limit {
    max: 2_000_000_000,
    what: "bytes of files",
};
/// The vertices, indices, keys and other arrays made from those files. See also [`EXPANSION`].
pub const DECODED_BYTES: Limit = Limit {
    max: 2_000_000_000,
    what: "bytes of decoded data",
};
/// Beyond [`FREE_BYTES`], the most bytes that each byte of a file may decode to.
pub const EXPANSION: usize = 200;
/// The decoded bytes that even the smallest file may have.
pub const FREE_BYTES: usize = 128_000_000;
/// Triangles, counting each mesh once.
pub const TRIANGLES: Limit = Limit {
    max: 32_000_000,
    what: "triangles",
};
/// Triangles, counting each mesh as often as it is shown.
pub const DRAWN_TRIANGLES: Limit = Limit {
    max: 100_000_000,
    what: "triangles, counting every instance,",
};
/// Primitives, counting each mesh as often as it is shown.
pub const DRAWN_PRIMITIVES: Limit = Limit {
    max: 2_000_000,
    what: "primitives, counting every instance,",
};
/// Vertices, morph entries and joints that a pose works through, counting each mesh as often as it is shown.
pub const DEFORMED_VERTICES: Limit = Limit {
    max: 64_000_000,
    what: "skinned or morphed vertices",
};
/// The corners of one face that is not convex.
pub const FACE_CORNERS: Limit = Limit {
    max: 8192,
    what: "corners in one concave face",
};
/// The numbers in one face or line. In a PLY file that may be a strip of all its triangles.
pub const LIST_LENGTH: Limit = Limit {
    max: 64_000_000,
    what: "numbers in one list",
};
/// Nodes, instances included.
pub const NODES: Limit = Limit {
    max: 1_000_000,
    what: "nodes",
};
/// Nodes from a root to a leaf.
pub const DEPTH: Limit = Limit {
    max: 1024,
    what: "levels of nodes",
};
/// Materials.
pub const MATERIALS: Limit = Limit {
    max: 16_384,
    what: "materials",
};
/// Pairs of a swinging bone and a collider, with one more for each bone.
pub const SPRING_TESTS: Limit = Limit {
    max: 500_000,
    what: "spring bone collision tests",
};
/// Tries at finding the files that a model names.
pub const SEARCHES: Limit = Limit {
    max: 100_000,
    what: "searches for files",
};
/// The size of a Unity material, and of each text file that it leads to.
pub const MATERIAL_BYTES: Limit = Limit {
    max: 16_000_000,
    what: "bytes in a file of a Unity project",
};
/// Either side of a picture.
pub const PICTURE_SIDE: Limit = Limit {
    max: 16_384,
    what: "pixels along a side",
};
/// The texels of all the pictures that a model's materials use.
pub const TEXELS: Limit = Limit {
    max: 1 << 29,
    what: "texels of textures",
};

/// What one model has used so far. Threads that work on the model share it.
#[derive(Debug, Default)]
pub(crate) struct Budget {
    file_bytes: AtomicUsize,
    decoded_bytes: AtomicUsize,
    texels: AtomicUsize,
}

/// Adds to `total`, and gives the sum.
fn add(total: &AtomicUsize, amount: usize) -> usize {
    total
        .update(Relaxed, Relaxed, |total| total.saturating_add(amount))
        .saturating_add(amount)
}

impl Budget {
    pub fn spend_file(&self, bytes: usize) -> Result<()> {
        FILE_BYTES.check(add(&self.file_bytes, bytes))
    }

    pub fn spend_texels(&self, texels: usize) -> Result<()> {
        TEXELS.check(add(&self.texels, texels))
    }

    /// Accounts for `count` values of `T` that are about to be made.
    pub fn spend<T>(&self, count: usize) -> Result<()> {
        let total = add(&self.decoded_bytes, count.saturating_mul(size_of::<T>()));
        DECODED_BYTES.check(total)?;
        Limit {
            max: self.allowance(),
            what: "bytes of decoded data from so small a file",
        }
        .check(total)
    }

    /// The bytes that may still be decoded.
    #[cfg(any(feature = "draco", feature = "fbx"))]
    pub fn remaining(&self) -> usize {
        self.allowance().saturating_sub(self.decoded_bytes.load(Relaxed))
    }

    fn allowance(&self) -> usize {
        self.file_bytes
            .load(Relaxed)
            .saturating_mul(EXPANSION)
            .saturating_add(FREE_BYTES)
            .min(DECODED_BYTES.max)
    }
}
