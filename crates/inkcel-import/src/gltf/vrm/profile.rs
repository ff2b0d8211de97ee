//! What an avatar's file says that changes no picture. A flaw in it is no reason to refuse the avatar, or to warn.

use glam::DVec3;
use inkcel_scene::model::{Image, Profile};
use serde_json::Value;

use super::{Loose, Reader, spring::vector_0};
use crate::picture::EncodedImage;

impl Reader<'_> {
    fn thumbnail(&mut self, image: Option<usize>) -> Option<Image> {
        let view = self.document.images.get(image?)?.buffer_view?;
        let bytes = self.buffers.view(view, self.context).ok()?.to_vec();
        Some(EncodedImage::new(bytes).ok()?.into_image("thumbnail"))
    }

    pub(super) fn profile(&mut self, vrm: &Value) -> Profile {
        let annotation = |json: &Value| Some((self.named_node(&json["node"]).ok()??, json["type"].text().to_owned()));
        Profile {
            meta: vrm["meta"].to_string(),
            is_version_0: false,
            first_person: vrm["firstPerson"]["meshAnnotations"]
                .list()
                .iter()
                .filter_map(annotation)
                .collect(),
            eye_offset: DVec3::from(vrm["lookAt"]["offsetFromHeadBone"].numbers([0.0; 3])),
            thumbnail: self.thumbnail(vrm["meta"]["thumbnailImage"].index()),
        }
    }

    /// Here an annotation names a mesh, and its word starts with a capital.
    pub(super) fn profile_0(&mut self, vrm: &Value) -> Profile {
        let annotations = vrm["firstPerson"]["meshAnnotations"].list().iter();
        let words: foldhash::HashMap<usize, &str> = annotations
            .filter_map(|json| Some((json["mesh"].index()?, json["firstPersonFlag"].text())))
            .collect();
        let annotation = |(json, &node): (&crate::gltf::schema::Node, &usize)| {
            let (first, rest) = words.get(&json.mesh?)?.split_at_checked(1)?;
            Some((node, first.to_lowercase() + rest))
        };
        let texture = vrm["meta"]["texture"]
            .index()
            .and_then(|index| self.document.textures.get(index));
        Profile {
            meta: vrm["meta"].to_string(),
            is_version_0: true,
            first_person: self
                .document
                .nodes
                .iter()
                .zip(&self.nodes)
                .filter_map(annotation)
                .collect(),
            eye_offset: vector_0(&vrm["firstPerson"]["firstPersonBoneOffset"]),
            thumbnail: self.thumbnail(texture.and_then(|texture| texture["source"].index())),
        }
    }
}
