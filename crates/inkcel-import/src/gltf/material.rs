//! Materials and their textures.

use glam::{Affine2, Vec2, Vec4};
use inkcel_scene::{
    Color, ColorSpace,
    model::{Alpha, Filter, Image, Material, Sampler, Texture, Wrap},
};
use serde_json::Value;

use super::{Reader, buffer, schema::Loose};
use crate::{
    error::{Located, Result, item},
    glass,
    limits::MATERIALS,
};

/// Which of the file's sets of texture coordinates a material uses as its two.
#[derive(Clone, Copy, Default)]
pub struct UvSets([Option<usize>; 2]);

impl UvSets {
    pub fn in_file(self) -> [usize; 2] {
        [0, 1].map(|slot| self.0[slot].unwrap_or(slot))
    }

    /// The slot for one of the file's sets. Sets 0 and 1 keep their numbers where they can.
    fn claim(&mut self, set: usize) -> Option<usize> {
        let held = self.0.iter().position(|&held| held == Some(set));
        let slot = held.or([set.min(1), 1 - set.min(1)]
            .into_iter()
            .find(|&slot| self.0[slot].is_none()))?;
        self.0[slot] = Some(set);
        Some(slot)
    }
}

/// The colour of linear light in JSON.
pub fn linear_color(value: &Value, default: f64) -> Color {
    Color::from_linear(
        value
            .floats([default, default, default, 1.0])
            .map(|channel| channel.clamp(0.0, 1.0)),
    )
}

impl Reader<'_> {
    pub fn read_materials(&mut self) -> Result<()> {
        MATERIALS.check(self.document.materials.len())?;
        for (index, json) in self.document.materials.iter().enumerate() {
            self.uv_sets.push(UvSets::default());
            let material = self
                .material(json)
                .and_then(|solid| self.with_transmission(json, solid))
                .and_then(|plain| self.toon_material(index, plain))
                .at(format_args!("material {index}"))?;
            self.model.materials.push(material);
        }
        self.order_queues_0();
        // Exporters leave out a colour that is white. Only where no material has one is the model unpainted.
        let materials = &mut self.model.materials;
        if materials
            .iter()
            .any(|material| material.color.is_some() || material.texture.is_some() || material.unlit)
        {
            materials
                .iter_mut()
                .for_each(|material| material.color = material.color.or(Some(Color::WHITE)));
        }
        Ok(())
    }

    fn material(&mut self, json: &Value) -> Result<Material> {
        let extensions = &json["extensions"];
        let pbr = &json["pbrMetallicRoughness"];
        let (color, texture) = match (&extensions["KHR_materials_pbrSpecularGlossiness"], pbr) {
            (glossy @ Value::Object(_), _) => (&glossy["diffuseFactor"], &glossy["diffuseTexture"]),
            (_, metallic) => (&metallic["baseColorFactor"], &metallic["baseColorTexture"]),
        };
        Ok(Material {
            name: json["name"].text().to_owned(),
            color: color.is_array().then(|| linear_color(color, 1.0)),
            texture: self.texture(texture)?,
            alpha: match json["alphaMode"].text() {
                "MASK" => Alpha::Mask(json["alphaCutoff"].number(0.5) as f32),
                "BLEND" => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            double_sided: json["doubleSided"] == true,
            unlit: extensions["KHR_materials_unlit"].is_object(),
            normal_texture: self.texture(&json["normalTexture"])?,
            normal_scale: json["normalTexture"]["scale"].number(1.0) as f32,
            metal_and_roughness: ["metallicFactor", "roughnessFactor"]
                .map(|key| pbr[key].number(1.0).clamp(0.0, 1.0) as f32),
            metal_and_roughness_texture: self.texture(&pbr["metallicRoughnessTexture"])?,
            ..self.emission(json)?
        })
    }

    fn with_transmission(&mut self, json: &Value, mut material: Material) -> Result<Material> {
        let transmission = &json["extensions"]["KHR_materials_transmission"];
        // Metal lets nothing through. Where a map says what is metal, the transmission's own map keeps off it.
        let is_mapped = material.metal_and_roughness_texture.is_some();
        let metal = if is_mapped {
            0.0
        } else {
            json["pbrMetallicRoughness"]["metallicFactor"].number(0.0)
        };
        let share = (transmission["transmissionFactor"].number(0.0) * (1.0 - metal.clamp(0.0, 1.0))) as f32;
        if share <= 0.0 {
            return Ok(material);
        }
        let tint = json["extensions"]["KHR_materials_volume"]["attenuationColor"].floats([1.0; 4]);
        let paint = material.color.unwrap_or(Color::WHITE).rgba(ColorSpace::Linear);
        material.color = Some(Color::from_linear((paint * Vec4::from(tint).saturate()).into()));
        let map = self.texture(&transmission["transmissionTexture"])?;
        glass::transmit(&mut material, share, map, &mut self.context.derived);
        Ok(material)
    }

    fn emission(&mut self, json: &Value) -> Result<Material> {
        let extensions = &json["extensions"];
        let strength = &extensions["KHR_materials_emissive_strength"]["emissiveStrength"];
        let older = extensions["VRMC_materials_hdr_emissiveMultiplier"]["emissiveMultiplier"].number(1.0);
        let emission_texture = self.texture(&json["emissiveTexture"])?;
        // Without its mask, an emission would light up the whole surface.
        let masked_out = json["emissiveTexture"]["index"].index().is_some() && emission_texture.is_none();
        Ok(Material {
            emission: if masked_out {
                Color::BLACK
            } else {
                linear_color(&json["emissiveFactor"], 0.0)
            },
            emission_strength: strength.number(older).max(0.0) as f32,
            emission_texture,
            ..Material::default()
        })
    }

    /// The texture that a `textureInfo` of the material being read names.
    pub fn texture(&mut self, info: &Value) -> Result<Option<Texture>> {
        let Some(index) = info["index"].index() else {
            return Ok(None);
        };
        let moved = &info["extensions"]["KHR_texture_transform"];
        let transform = Affine2::from_scale_angle_translation(
            Vec2::from(moved["scale"].floats([1.0; 2])),
            -moved["rotation"].number(0.0) as f32,
            Vec2::from(moved["offset"].floats([0.0; 2])),
        );
        self.texture_at(
            index,
            moved["texCoord"].index().or(info["texCoord"].index()).unwrap_or(0),
            transform,
        )
    }

    /// Texture `index` for the material being read, on one of the file's sets of coordinates.
    pub fn texture_at(&mut self, index: usize, set: usize, transform: Affine2) -> Result<Option<Texture>> {
        let json = item(&self.document.textures, index, "texture")?;
        let extended =
            ["EXT_texture_webp", "KHR_texture_basisu", "MSFT_texture_dds"].map(|name| &json["extensions"][name]);
        let Some(source) = [json]
            .iter()
            .chain(&extended)
            .find_map(|holder| holder["source"].index())
        else {
            return Ok(None);
        };
        let sampler = json["sampler"]
            .index()
            .map(|index| item(&self.document.samplers, index, "sampler"));
        let sampler = sampler.transpose()?.map_or(Sampler::default(), read_sampler);
        let Some(uv_set) = self.uv_sets.last_mut().and_then(|sets| sets.claim(set)) else {
            self.context.warn(format_args!(
                "texture {index} is left out: a material can use two sets of coordinates, not three"
            ));
            return Ok(None);
        };
        Ok(self.image(source)?.map(|image| Texture {
            image,
            sampler,
            uv_set,
            transform,
        }))
    }

    fn image(&mut self, index: usize) -> Result<Option<Image>> {
        if let Some(known) = self.images.get(&index) {
            return Ok(known.clone());
        }
        let json = item(&self.document.images, index, "image")?;
        let name = json
            .name
            .clone()
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| format!("image {index}"));
        let uri = json.uri.as_deref().unwrap_or_default();
        let bytes = match json.buffer_view {
            Some(view) => {
                let bytes = self.buffers.view(view, self.context)?;
                self.context.budget.spend::<u8>(bytes.len())?;
                Some(Ok(bytes.to_vec()))
            }
            None => buffer::embedded(uri),
        };
        let image = match bytes {
            Some(bytes) => {
                let image = bytes.and_then(|bytes| self.context.image(&name, bytes));
                self.context.optional(image.at(format_args!("texture \"{name}\"")))?
            }
            None => {
                let path = buffer::path(uri, self.context);
                self.context.texture(&*path, None)?
            }
        };
        self.images.insert(index, image.clone());
        Ok(image)
    }
}

fn read_sampler(json: &Value) -> Sampler {
    const NEAREST: usize = 9728;
    const LINEAR: usize = 9729;
    let wrap = |key: &str| match json[key].index() {
        Some(33071) => Wrap::Clamp,
        Some(33648) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Sampler {
        wrap: [wrap("wrapS"), wrap("wrapT")],
        filter: if json["magFilter"] == NEAREST {
            Filter::Nearest
        } else {
            Filter::Linear
        },
        mipmaps: !matches!(json["minFilter"].index(), Some(NEAREST | LINEAR)),
    }
}
