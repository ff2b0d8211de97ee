//! The MToon 1.0 material that is nearest to a style. Its colours are measured from the style's own shading.

use glam::{DVec3, IVec2, UVec2, Vec3, Vec4};
use inkcel_frame::Frame;
use inkcel_scene::{
    Color, ColorSpace, Fault, Length, Light,
    look::{AlphaMode, Cull, OutlineKind},
    model::{Bitmap, Image},
};
use inkcel_shading::layout::*;
use serde_json::{Value, json};

use super::{buffer::Document, textures::Textures};
use crate::source::{DrawnMaterial, Source};

/// The values of h at which a classic shade is measured.
const STEPS: usize = 64;

/// A colour, and the picture that multiplies it with how that lies on the surface.
#[derive(Clone)]
struct Paint {
    color: Color,
    picture: Option<(Image, Texture)>,
}

/// The two tones, the h at which they meet, and the width of that edge.
struct Tones {
    lit: Paint,
    shade: Paint,
    at: f32,
    softness: f32,
}

struct Writer<'a> {
    source: &'a Source<'a>,
    material: &'a DrawnMaterial<'a>,
    textures: &'a mut Textures,
    document: &'a mut Document,
}

fn linear(color: Color) -> Vec4 {
    color.rgba(ColorSpace::Linear).clamp(Vec4::ZERO, Vec4::ONE)
}

fn rgb(color: Color) -> Value {
    json!(linear(color).truncate().to_array())
}

/// Where levels of light along h are best cut in two. A surface that faces the light fills more of a picture.
fn best_cut(levels: &[Vec4]) -> (usize, [Vec4; 2]) {
    let sum = |range: std::ops::Range<usize>| {
        range.fold((Vec4::ZERO, 0.0), |(sum, total), step| {
            (sum + levels[step] * (step + 8) as f32, total + (step + 8) as f32)
        })
    };
    let split = |cut: usize| {
        let [(below, less), (above, more)] = [sum(0..cut), sum(cut..levels.len())];
        let means = [below / less, above / more];
        (less * more * means[0].distance_squared(means[1]), cut, means)
    };
    let best = (1..levels.len()).map(split).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or((0, [Vec4::ONE; 2]), |(_, cut, means)| (cut, means))
}

impl Writer<'_> {
    /// `size` pixels of `style` at `h`, with each of its textures laid once over them.
    fn swatch(&self, mut style: Style, h: f32, size: UVec2) -> Vec<u32> {
        let tones = style.shade.tones.iter_mut().map(|tone| &mut tone.texture);
        for texture in tones.chain([&mut style.texture, &mut style.opacity_map]) {
            (texture.across, texture.down) = (Vec3::X, Vec3::Y);
        }
        let frame = Frame {
            styles: vec![style],
            draws: Vec::new(),
            uniforms: self.source.frame.uniforms.clone(),
            clusters: self.source.frame.clusters.clone(),
            geometry: self.source.frame.geometry.clone(),
            vertices: self.source.frame.vertices.clone(),
            texels: self.source.frame.texels.clone(),
            view_count: 1,
        };
        inkcel_cpu::swatch(
            &frame,
            0,
            h,
            DVec3::from(Light::key().from()).normalize().as_vec3(),
            size,
        )
    }

    /// The paint that `style` has at `h`. `other` is a texture that it may have besides its own.
    fn baked(&mut self, style: Style, h: f32, other: Texture) -> Paint {
        let textures = [style.texture, other, style.opacity_map]
            .into_iter()
            .filter(|texture| texture.levels > 0);
        let Some(like) = textures.clone().next() else {
            let color = Color::from_bytes(self.swatch(style, h, UVec2::ONE)[0].to_le_bytes());
            return Paint { color, picture: None };
        };
        let size = textures
            .fold(IVec2::ONE, |size, texture| size.max(texture.size))
            .as_uvec2();
        // Materials that share an atlas and a colour share the result.
        let inputs = [
            bytemuck::bytes_of(&style.shade),
            bytemuck::bytes_of(&[style.texture, style.opacity_map]),
        ]
        .concat();
        let numbers = [
            style.color.to_array(),
            [
                h,
                style.paint,
                style.saturation,
                (style.features & FEATURES_OF_SHADE) as f32,
            ],
        ];
        let key = [&inputs[..], bytemuck::bytes_of(&numbers)].concat();
        if !self.textures.baked.contains_key(&key) {
            let pixels = self.swatch(style, h, size).into_iter().map(u32::to_le_bytes).collect();
            self.textures.baked.insert(
                key.clone(),
                Bitmap {
                    width: size.x,
                    height: size.y,
                    pixels,
                }
                .into(),
            );
        }
        let picture = Some((self.textures.baked[&key].clone(), like));
        Paint {
            color: Color::WHITE,
            picture,
        }
    }

    fn plain(&mut self, color: Vec4, texture: Texture) -> Paint {
        Paint {
            color: self.source.color(color),
            picture: self
                .textures
                .picture_of(self.source, &texture)
                .map(|image| (image, texture)),
        }
    }

    fn base(&mut self) -> Paint {
        let style = self.material.style;
        if !self.material.uses(FEATURE_RECOLOR | FEATURE_OPACITY_MAP) {
            return self.plain(style.color, style.texture);
        }
        let features = style.features & FEATURES_OF_PAINT;
        self.baked(Style { features, ..style }, 1.0, Texture::default())
    }

    fn cel(&mut self, lit: Paint) -> Tones {
        let style = self.material.style;
        let Shade {
            terminator: at,
            softness,
            ..
        } = style.shade;
        let main = (0..style.shade.count as usize).find(|&tone| style.shade.tone_at[tone] == at);
        let shade = match main.map(|tone| style.shade.tones[tone]) {
            None => lit.clone(),
            Some(tone) if tone.kind == TONE_REPLACE => self.plain(tone.color.extend(1.0), tone.texture),
            Some(tone) if tone.kind == TONE_MULTIPLY && tone.texture.levels == 0 => Paint {
                color: self
                    .source
                    .color(lit.color.rgba(self.source.space()) * tone.color.extend(1.0)),
                ..lit.clone()
            },
            Some(tone) => self.baked(style, at - 1e-3, tone.texture),
        };
        Tones {
            lit,
            shade,
            at,
            softness,
        }
    }

    fn classic(&self, base: Paint) -> Tones {
        let style = Style {
            color: base.color.rgba(self.source.space()),
            features: self.material.style.features & FEATURES_OF_SHADE,
            ..self.material.style
        };
        let level = |step: usize| {
            let pixel = self.swatch(style, (step as f32 + 0.5) / STEPS as f32, UVec2::ONE)[0];
            Vec4::from(Color::from_bytes(pixel.to_le_bytes()).0)
        };
        let (cut, means) = best_cut(&Vec::from_iter((0..STEPS).map(level)));
        let [shade, lit] = means.map(|mean| Paint {
            color: Color(mean.into()),
            ..base.clone()
        });
        Tones {
            lit,
            shade,
            at: cut as f32 / STEPS as f32,
            softness: 0.0,
        }
    }

    fn tones(&mut self) -> Tones {
        let lit = self.base();
        if self.material.uses(FEATURE_CEL) {
            self.cel(lit)
        } else if self.material.uses(FEATURE_CLASSIC) {
            self.classic(lit)
        } else if self.material.uses(FEATURE_PHYSICAL) {
            // Light that follows N.L rises evenly from h = 0.5 to 1.
            let shade = Paint {
                color: Color::BLACK,
                picture: None,
            };
            Tones {
                lit,
                shade,
                at: 0.75,
                softness: 0.5,
            }
        } else {
            Tones {
                shade: lit.clone(),
                lit,
                at: 0.5,
                softness: 0.0,
            }
        }
    }

    fn set_picture(&mut self, json: &mut Value, key: &str, picture: &Option<(Image, Texture)>) -> Result<(), Fault> {
        if let Some((image, like)) = picture {
            json[key] = self.textures.info(image, like, self.document)?;
        }
        Ok(())
    }

    fn set_texture(&mut self, json: &mut Value, key: &str, texture: Texture) -> Result<(), Fault> {
        let picture = self.plain(Vec4::ONE, texture).picture;
        self.set_picture(json, key, &picture)
    }

    /// The mean of what `style` paints, in the shade.
    fn mean_color(&self) -> u32 {
        const SIDE: u32 = 16;
        let pixels = self.swatch(self.material.style, 0.6, UVec2::splat(SIDE));
        let sum: Vec4 = pixels
            .iter()
            .map(|pixel| Vec4::from(Color::from_bytes(pixel.to_le_bytes()).0))
            .sum();
        u32::from_le_bytes(Color((sum / (SIDE * SIDE) as f32).into()).to_bytes())
    }

    /// Its width, its colour and how much of that it takes from the surface.
    fn outline(&self) -> Option<(Length, Color, f64)> {
        let DrawnMaterial { look, style, hull, .. } = self.material;
        if let Some(own) = look.outline.as_ref().filter(|_| self.material.uses(FEATURE_HULL)) {
            let camera = self.source.frame.uniforms.camera;
            let world = |draw: Draw| match own.kind {
                OutlineKind::Object => draw.hull_width.x * draw.view_from_object.x_axis.length(),
                OutlineKind::View => draw.hull_width.x / style.hull.normal_z.hypot(1.0),
                _ => draw.hull_width.x * (camera.target_depth - camera.near) * camera.depth_scale,
            };
            let is_own_unit = own.kind != OutlineKind::Even && matches!(own.width, Length::Bare(_));
            let width = hull
                .filter(|_| is_own_unit)
                .map_or(own.width, |draw| Length::World(world(draw).into()));
            return Some((width, own.color, own.tint));
        }
        let lines = self
            .material
            .lines()
            .filter(|lines| lines.silhouette.show && look.alpha != AlphaMode::Blend)?;
        let color = lines.silhouette.color.unwrap_or(lines.color);
        Some((
            lines.silhouette.width.unwrap_or(lines.width),
            color,
            style.ink.silhouette.tint.into(),
        ))
    }

    fn set_outline(&mut self, mtoon: &mut Value) -> Result<(), Fault> {
        let Some((width, color, tint)) = self.outline() else {
            return Ok(());
        };
        let (mode, width) = match width {
            Length::World(units) => ("worldCoordinates", units),
            Length::Percent(share) => ("screenCoordinates", share / 100.0),
            pixels => (
                "screenCoordinates",
                pixels.amount() / f64::from(self.source.prepared.resolution().output.y),
            ),
        };
        let own = u32::from_le_bytes(color.to_bytes());
        let tinted = inkcel_cpu::ink_swatch(&self.source.frame, own, self.mean_color(), tint as f32);
        let hull = self.material.style.hull;
        mtoon["outlineWidthMode"] = mode.into();
        mtoon["outlineWidthFactor"] = width.into();
        mtoon["outlineColorFactor"] = rgb(if tint > 0.0 {
            Color::from_bytes(tinted.to_le_bytes())
        } else {
            color
        });
        mtoon["outlineLightingMixFactor"] = hull.lighting.into();
        // MToon reads the green channel.
        let channel = hull.width_channel.max_position();
        let in_green = |image: Image| match channel {
            1 => image,
            _ => image.map(move |bitmap| bitmap.map(|pixel| [pixel[channel], pixel[channel], pixel[channel], 255])),
        };
        let map = self
            .textures
            .picture_of(self.source, &hull.width_map)
            .map(|image| (in_green(image), hull.width_map));
        self.set_picture(mtoon, "outlineWidthMultiplyTexture", &map)
    }

    fn set_accents(&mut self, mtoon: &mut Value) -> Result<(), Fault> {
        let Style { rim, matcap, flow, .. } = self.material.style;
        if self.material.uses(FEATURE_MATCAP) && matcap.multiply == 0 && matcap.before_shade == 0 {
            mtoon["matcapFactor"] = rgb(self.source.color(matcap.color.extend(1.0)));
            mtoon["rimLightingMixFactor"] = matcap.lighting.into();
            self.set_texture(mtoon, "matcapTexture", matcap.texture)?;
            self.set_texture(mtoon, "rimMultiplyTexture", matcap.mask)?;
        }
        if self.material.uses(FEATURE_RIM) && rim.kind == RIM_FRESNEL {
            mtoon["parametricRimColorFactor"] = rgb(self.source.color(rim.color * rim.color.w));
            mtoon["parametricRimFresnelPowerFactor"] = rim.power.into();
            mtoon["parametricRimLiftFactor"] = rim.lift.into();
            mtoon["rimLightingMixFactor"] = rim.lighting.into();
            self.set_texture(mtoon, "rimMultiplyTexture", rim.mask)?;
        }
        if self.material.uses(FEATURE_FLOW) {
            mtoon["uvAnimationScrollXSpeedFactor"] = flow.scroll.x.into();
            mtoon["uvAnimationScrollYSpeedFactor"] = flow.scroll.y.into();
            mtoon["uvAnimationRotationSpeedFactor"] = flow.spin.into();
            self.set_texture(mtoon, "uvAnimationMaskTexture", flow.mask)?;
        }
        Ok(())
    }

    fn extension(&mut self, tones: &Tones) -> Result<Value, Fault> {
        let DrawnMaterial { look, style, .. } = self.material;
        let is_blended = look.alpha == AlphaMode::Blend;
        let bias = if style.shade.bias_map.levels > 0 {
            style.shade.bias
        } else {
            glam::Vec2::ZERO
        };
        let queue = match is_blended {
            true if look.depth_write => (if look.queue < -9.0 {
                look.queue + 20.0
            } else {
                look.queue
            })
            .clamp(0.0, 9.0),
            true => look.queue.clamp(-9.0, 0.0),
            false => 0.0,
        };
        let mut mtoon = json!({
            "specVersion": "1.0",
            "transparentWithZWrite": is_blended && look.depth_write,
            "renderQueueOffsetNumber": queue as i32,
            "shadeColorFactor": rgb(tones.shade.color),
            "shadingShiftFactor": 1.0 - 2.0 * (tones.at - bias.x),
            // With no width at all, viewers divide by zero at the edge.
            "shadingToonyFactor": 1.0 - tones.softness.max(0.005),
            "giEqualizationFactor": style.ambient_evenness,
        });
        self.set_picture(&mut mtoon, "shadeMultiplyTexture", &tones.shade.picture)?;
        self.set_texture(&mut mtoon, "shadingShiftTexture", style.shade.bias_map)?;
        if let Some(map) = mtoon.get_mut("shadingShiftTexture") {
            map["scale"] = (2.0 * (bias.y - bias.x)).into();
        }
        self.set_accents(&mut mtoon)?;
        self.set_outline(&mut mtoon)?;
        Ok(mtoon)
    }

    fn set_extension(&mut self, json: &mut Value, name: &str, value: Value) {
        self.document.uses(name);
        json["extensions"][name] = value;
    }

    fn write(&mut self) -> Result<Value, Fault> {
        let DrawnMaterial { look, style, name, .. } = self.material;
        let tones = self.tones();
        let mut paint = json!({ "baseColorFactor": linear(tones.lit.color).to_array(), "metallicFactor": 0 });
        self.set_picture(&mut paint, "baseColorTexture", &tones.lit.picture)?;
        if self.material.uses(FEATURE_PHYSICAL) {
            paint["metallicFactor"] = style.shade.color.x.into();
            paint["roughnessFactor"] = style.shade.color.y.into();
            self.set_texture(&mut paint, "metallicRoughnessTexture", style.shade.lookup)?;
        }
        let alpha = ["OPAQUE", "MASK", "BLEND"][look.alpha as usize];
        let mut json = json!({ "name": name, "pbrMetallicRoughness": paint, "alphaMode": alpha, "doubleSided": look.cull != Cull::Back });
        if look.alpha == AlphaMode::Mask {
            json["alphaCutoff"] = style.cutoff.into();
        }
        self.set_texture(&mut json, "normalTexture", style.normals.map)?;
        if let Some(map) = json.get_mut("normalTexture") {
            map["scale"] = style.normals.strength.into();
        }
        if self.material.uses(FEATURE_EMISSION) {
            let (color, strength) = crate::set::split(self.source.light(style.emission.color));
            json["emissiveFactor"] = rgb(color);
            self.set_texture(&mut json, "emissiveTexture", style.emission.texture)?;
            if strength > 1.0 {
                self.set_extension(
                    &mut json,
                    "KHR_materials_emissive_strength",
                    json!({ "emissiveStrength": strength }),
                );
            }
        }
        // glTF has these two exactly, so they need MToon only for an outline.
        let is_gltfs = !self
            .material
            .uses(FEATURE_CEL | FEATURE_CLASSIC | FEATURE_MATCAP | FEATURE_RIM | FEATURE_FLOW);
        if !is_gltfs || self.outline().is_some() {
            let mtoon = self.extension(&tones)?;
            self.set_extension(&mut json, "VRMC_materials_mtoon", mtoon);
        } else if !self.material.uses(FEATURE_PHYSICAL) {
            self.set_extension(&mut json, "KHR_materials_unlit", json!({}));
        }
        Ok(json)
    }
}

pub fn material(
    source: &Source,
    index: usize,
    textures: &mut Textures,
    document: &mut Document,
) -> Result<Value, Fault> {
    let material = &source.materials[index];
    Writer {
        source,
        material,
        textures,
        document,
    }
    .write()
}
