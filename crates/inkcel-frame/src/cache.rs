//! What outlives a prepared scene. Each result is kept with all that it depends on, so a changed camera, light or
//! colour repeats none of the work on the meshes.

use std::sync::Arc;

use glam::{DAffine3, Vec4};
use inkcel_scene::{ColorSpace, ResolvedAmbient, framing::Subject, pose::BodyPart};

use crate::{Clusters, Geometry, Texels, Version, focus::Focus, posed::PosedParts};

/// A value, and what it was made from.
#[derive(Clone)]
pub(crate) struct Memo<K, V>(Option<(K, V)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V: Clone> Memo<K, V> {
    pub fn try_get<E>(&mut self, key: K, make: impl FnOnce(&K) -> Result<V, E>) -> Result<V, E> {
        let value = match self.0.take() {
            Some((known, value)) if known == key => value,
            _ => make(&key)?,
        };
        Ok(self.0.insert((key, value)).1.clone())
    }

    pub fn get(&mut self, key: K, make: impl FnOnce(&K) -> V) -> V {
        let Ok(value) = self.try_get::<std::convert::Infallible>(key, |key| Ok(make(key)));
        value
    }
}

/// Some instances, at some times.
#[derive(Clone, PartialEq)]
pub(crate) struct Performance {
    pub instances: Vec<Version>,
    pub times: Vec<f64>,
    /// Whether nothing is left out of the subject.
    pub fit_all: bool,
}

/// How much of a performance a camera needs to know.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Framing {
    pub is_exact: bool,
    pub part: Option<BodyPart>,
}

/// The first pose of a performance, and what matters in it.
pub(crate) type Opening = (Arc<PosedParts>, Arc<Focus>);

/// The costly parts of the last prepared scene. A new one keeps those that still serve it, and so does a back end.
#[derive(Clone, Default)]
pub struct Cache {
    pub(crate) geometry: Arc<Geometry>,
    pub(crate) texels: Arc<Texels>,
    pub(crate) clusters: Arc<Clusters>,
    pub(crate) ambient: Memo<(ResolvedAmbient, ColorSpace), [Vec4; 9]>,
    /// By the version of the geometry too.
    pub(crate) opening: Memo<(Performance, Version), Opening>,
    /// By the opacity of the parts too.
    pub(crate) lifts: Memo<(Performance, Vec<u32>), Arc<[f32]>>,
    pub(crate) subject: Memo<(Performance, Framing), Subject>,
    /// By the ground's height too.
    pub(crate) ground: Memo<(Performance, Option<f64>), DAffine3>,
}

impl Cache {
    /// Forgets what was worked out from a file that may have changed.
    pub fn forget_files(&mut self) {
        self.ambient = Memo::default();
    }

    /// Takes the meshes and the textures of `other`, and keeps the rest.
    pub fn share_arrays_of(&mut self, other: &Self) {
        self.geometry = other.geometry.clone();
        self.texels = other.texels.clone();
    }
}
