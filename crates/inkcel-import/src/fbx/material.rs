//! Materials and their textures.

use glam::{Affine2, DVec3};
use inkcel_scene::{
    Color,
    model::{Alpha, Image, Material, Texture, Wrap},
};

use super::{Reader, matrix};
use crate::{
    error::{Located, Result},
    geometry::flip_v,
    glass,
    limits::MATERIALS,
    picture::Opacity,
};

fn rgb(map: &ufbx::MaterialMap) -> Option<DVec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    Some(if map.value_components == 1 {
        DVec3::splat(x)
    } else {
        DVec3::new(x, y, z)
    })
    .filter(|rgb| map.has_value && rgb.is_finite())
}

fn color(light: DVec3, opacity: f64) -> Color {
    Color::from_linear(light.extend(opacity).as_vec4().saturate().into())
}

/// Exporters fill these in by different rules, and none means a material to be wholly invisible.
fn opacity(material: &ufbx::Material) -> f64 {
    let stated = ufbx::find_prop(&material.element.props, "Opacity").map(|opacity| opacity.value_vec4.x);
    let through = rgb(&material.fbx.transparency_color).zip(rgb(&material.fbx.transparency_factor));
    let implied = through.map(|(color, factor)| 1.0 - (color * factor).element_sum() / 3.0);
    rgb(&material.pbr.opacity)
        .map(|opacity| opacity.x)
        .or(stated)
        .or(implied)
        .filter(|&opacity| opacity > 0.0)
        .unwrap_or(1.0)
}

fn share(map: &ufbx::MaterialMap) -> Option<f32> {
    rgb(map).map(|value| value.x.clamp(0.0, 1.0) as f32)
}

/// The first of a file's names, as bytes.
fn file_name(names: [&ufbx::Blob; 3]) -> &[u8] {
    names
        .into_iter()
        .map(|name| &**name)
        .find(|name| !name.is_empty())
        .unwrap_or_default()
}

impl Reader<'_> {
    /// The model's material for one of the file's on `node`. `mesh` gives the names of the sets of texture coordinates.
    pub(super) fn material(
        &mut self,
        source: Option<&ufbx::Material>,
        node: &ufbx::Node,
        mesh: &ufbx::Mesh,
    ) -> Result<usize> {
        let allows = |element: &ufbx::Element| {
            ufbx::find_prop(&element.props, "Casts Shadows").is_none_or(|switch| switch.value_int != 0)
        };
        let casts_shadow = allows(&node.element) && allows(&mesh.element);
        let key = (source.map(|source| source.element.typed_id), casts_shadow);
        if let Some(&known) = self.materials.get(&key) {
            return Ok(known);
        }
        MATERIALS.check(self.model.materials.len() + 1)?;
        let material = source
            .map(|source| self.read_material(source, mesh))
            .transpose()?
            .unwrap_or_default();
        // FBX has no sides, and modellers show both.
        self.model.materials.push(Material {
            double_sided: true,
            casts_shadow,
            ..material
        });
        Ok(*self.materials.entry(key).or_insert(self.model.materials.len() - 1))
    }

    /// Counts every picture that the file names among its own.
    pub(super) fn mention_textures(&mut self) {
        for file in self.scene.texture_files.iter().filter(|file| file.content.is_empty()) {
            let names = [
                &file.raw_relative_filename,
                &file.raw_absolute_filename,
                &file.raw_filename,
            ];
            self.context.mention(file_name(names), None);
        }
    }

    fn read_material(&mut self, source: &ufbx::Material, mesh: &ufbx::Mesh) -> Result<Material> {
        let pbr = &source.pbr;
        let base = if pbr.base_color.texture.is_some() {
            &pbr.base_color
        } else {
            &source.fbx.diffuse_color
        };
        // A texture takes the place of the colour that it is plugged into.
        let texture = self.texture(base, mesh)?;
        let paint = if texture.is_some() {
            Some(DVec3::ONE)
        } else {
            rgb(&pbr.base_color).or(rgb(base))
        };
        let emission_texture = self.texture(&pbr.emission_color, mesh)?;
        let emission = match (&emission_texture, &pbr.emission_color.texture) {
            (Some(_), _) => DVec3::ONE,
            (None, Some(_)) => DVec3::ZERO,
            (None, None) => rgb(&pbr.emission_color).unwrap_or_default(),
        };
        let plain = Material::default();
        let mut material = Material {
            name: source.element.name.to_string(),
            color: paint.map(|paint| color(paint, 1.0)),
            texture,
            emission: color(emission, 1.0),
            emission_strength: rgb(&pbr.emission_factor).map_or(1.0, |factor| factor.x.clamp(0.0, 1000.0) as f32),
            emission_texture,
            normal_texture: self.normal_texture(source, mesh)?,
            metal_and_roughness: [
                share(&pbr.metalness).unwrap_or(plain.metal_and_roughness[0]),
                share(&pbr.roughness).unwrap_or(plain.metal_and_roughness[1]),
            ],
            ..plain
        };
        self.read_opacity(source, mesh, &mut material)?;
        Ok(material)
    }

    fn normal_texture(&mut self, source: &ufbx::Material, mesh: &ufbx::Mesh) -> Result<Option<Texture>> {
        // Exporters put heights and normals in any of these, so the picture itself must say which it holds.
        let slots = [&source.fbx.normal_map, &source.pbr.normal_map, &source.fbx.bump];
        let Some(slot) = slots.into_iter().find(|slot| slot.texture.is_some()) else {
            return Ok(None);
        };
        Ok(self
            .texture(slot, mesh)?
            .map(|texture| self.context.derived.bump(texture)))
    }

    fn read_opacity(&mut self, source: &ufbx::Material, mesh: &ufbx::Mesh, material: &mut Material) -> Result<()> {
        // Whatever their names say, the maps in these slots are white where the surface is solid.
        let slots = [
            &source.pbr.opacity,
            &source.fbx.transparency_color,
            &source.fbx.transparency_factor,
        ];
        if let Some(slot) = slots.into_iter().find(|slot| slot.texture.is_some()) {
            material.alpha = Alpha::Mask(0.5);
            if let Some(map) = self.texture(slot, mesh)? {
                material.alpha = self.context.derived.alpha_for(material, &map.image, Opacity::MASK);
                self.context.derived.apply_opacity(material, map, Opacity::MASK);
            }
            return Ok(());
        }
        let opacity = opacity(source);
        if opacity < 1.0 {
            material.alpha = Alpha::Blend;
            material.color = Some(material.color.unwrap_or(Color::WHITE).with_alpha(opacity as f32));
        } else if source.features.pbr.enabled && source.shader_type != ufbx::ShaderType::BlenderPhong {
            let map = self.texture(&source.pbr.transmission_factor, mesh)?;
            let share = if map.is_some() {
                1.0
            } else {
                share(&source.pbr.transmission_factor).unwrap_or(0.0)
            };
            glass::transmit(material, share, map, &mut self.context.derived);
        }
        Ok(())
    }

    fn texture(&mut self, map: &ufbx::MaterialMap, mesh: &ufbx::Mesh) -> Result<Option<Texture>> {
        let Some(source) = map.texture.as_ref().and_then(|texture| texture.file_textures.first()) else {
            return Ok(None);
        };
        let Some(image) = self.image(source)? else {
            return Ok(None);
        };
        let mut texture = Texture::from(image);
        texture.sampler.wrap = [source.wrap_u, source.wrap_v].map(|mode| {
            if mode == ufbx::WrapMode::Clamp {
                Wrap::Clamp
            } else {
                Wrap::Repeat
            }
        });
        texture.uv_set = mesh
            .uv_sets
            .iter()
            .take(2)
            .position(|set| *set.name == *source.uv_set)
            .unwrap_or(0);
        let moved = matrix(&source.texture_to_uv);
        let [across, up, offset] =
            [moved.x_axis, moved.y_axis, moved.translation].map(|axis| axis.truncate().as_vec2());
        if source.has_uv_transform && moved.is_finite() {
            texture.transform = flip_v(Affine2::from_cols(across, up, offset));
        }
        Ok(Some(texture))
    }

    fn image(&mut self, source: &ufbx::Texture) -> Result<Option<Image>> {
        let name = file_name([
            &source.raw_relative_filename,
            &source.raw_absolute_filename,
            &source.raw_filename,
        ]);
        // A picture that several textures use is embedded with only one of them.
        let file = self
            .scene
            .texture_files
            .get(source.file_index as usize)
            .filter(|_| source.has_file);
        let content = file
            .map(|file| &*file.content)
            .filter(|content| !content.is_empty())
            .unwrap_or(&source.content);
        if content.is_empty() {
            return if name.is_empty() {
                Ok(None)
            } else {
                self.context.texture(name, None)
            };
        }
        if let Some(known) = self.embedded.get(&source.file_index).filter(|_| source.has_file) {
            return Ok(known.clone());
        }
        self.context.budget.spend::<u8>(content.len())?;
        let name = String::from_utf8_lossy(name);
        let image = self
            .context
            .image(&name, content.to_vec())
            .at(format_args!("texture \"{name}\""));
        let image = self.context.optional(image)?;
        self.embedded.insert(source.file_index, image.clone());
        Ok(image)
    }
}
