//! Pictures, and how materials refer to them.

use std::collections::HashMap;

use glam::Vec3;
use inkcel_scene::{
    Fault,
    model::{Filter, Image, Sampler},
};
use inkcel_shading::layout::{TEXTURE_SECOND_UV, Texture};
use serde_json::{Value, json};

use super::buffer::Document;
use crate::{shader, source::Source};

#[derive(Default)]
pub struct Textures {
    images: HashMap<Image, usize>,
    /// The picture at each address among the frame's texels.
    pictures: HashMap<u32, Image>,
    /// Pictures that were made for a material, by all that went into them.
    pub baked: HashMap<Vec<u8>, Image>,
    textures: HashMap<(usize, String), usize>,
}

/// OpenGL's numbers, which glTF uses.
fn sampler(Sampler { wrap, filter, mipmaps }: Sampler) -> Value {
    let [across, down] = wrap.map(|wrap| [10497, 33071, 33648][wrap as usize]);
    let near = if filter == Filter::Nearest { 9728 } else { 9729 };
    json!({ "magFilter": near, "minFilter": if mipmaps { 9987 } else { near }, "wrapS": across, "wrapT": down })
}

impl Textures {
    pub fn picture_of(&mut self, source: &Source, texture: &Texture) -> Option<Image> {
        if texture.levels > 0 && !self.pictures.contains_key(&texture.first) {
            self.pictures
                .insert(texture.first, source.prepared.picture_of(texture)?);
        }
        self.pictures
            .get(&texture.first)
            .filter(|_| texture.levels > 0)
            .cloned()
    }

    pub fn image(&mut self, image: &Image, document: &mut Document) -> Result<usize, Fault> {
        if !self.images.contains_key(image) {
            let view = document.view(&shader::encoded(image)?, None);
            let kind = if shader::is_jpeg(image) {
                "image/jpeg"
            } else {
                "image/png"
            };
            self.images.insert(
                image.clone(),
                document.push("images", json!({ "bufferView": view, "mimeType": kind })),
            );
        }
        Ok(self.images[image])
    }

    /// What a material says of `image`, which lies on the surface as `like` does.
    pub fn info(&mut self, image: &Image, like: &Texture, document: &mut Document) -> Result<Value, Fault> {
        let image = self.image(image, document)?;
        let sampler = sampler(shader::sampler_of(like));
        let index = *self.textures.entry((image, sampler.to_string())).or_insert_with(|| {
            let sampler = document.push("samplers", sampler);
            document.push("textures", json!({ "source": image, "sampler": sampler }))
        });
        let mut info = json!({ "index": index, "texCoord": u32::from(like.flags & TEXTURE_SECOND_UV != 0) });
        let Texture { across, down, .. } = *like;
        if [across, down] != [Vec3::X, Vec3::Y] {
            let width = across.x.hypot(down.x);
            let height = (across.x * down.y - across.y * down.x) / width.max(f32::MIN_POSITIVE);
            let rotation = (-down.x).atan2(across.x);
            let transform = json!({ "offset": [across.z, down.z], "rotation": rotation, "scale": [width, height] });
            info["extensions"] = json!({ "KHR_texture_transform": transform });
            document.uses("KHR_texture_transform");
        }
        Ok(info)
    }
}
