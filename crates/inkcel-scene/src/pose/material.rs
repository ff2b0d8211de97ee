//! What clips and expressions do to materials.

use std::borrow::Cow;

use glam::{Affine2, Vec4, Vec4Swizzles};

use super::Pose;
use crate::{
    Color, ColorSpace, Map, Model,
    look::RimKind,
    model::{Alpha, ColorSlot, Material, MaterialChange, MaterialValue, Texture, TextureSlot},
};

impl Pose {
    /// Material `index` as the clip and the expressions in force leave it. It is borrowed where they leave it alone.
    pub fn material<'a>(&self, model: &'a Model, index: usize) -> Cow<'a, Material> {
        let active = model
            .expressions
            .iter()
            .zip(&self.expressions)
            .filter(|(_, weight)| **weight > 0.0);
        let changes = active.flat_map(|(expression, &weight)| {
            expression
                .materials
                .iter()
                .filter(|(material, _)| *material == index)
                .map(move |&(_, change)| (change, weight))
        });
        let mut material = Cow::Borrowed(&model.materials[index]);
        let mut start = None;
        for &(_, value, numbers) in self.material_values.iter().filter(|(material, ..)| *material == index) {
            set(material.to_mut(), value, numbers.as_vec4());
        }
        // Each change is measured from the file's value, so several add up whatever their order.
        for (change, weight) in changes {
            let material = material.to_mut();
            let start = start.get_or_insert_with(|| model.materials[index].clone());
            match change {
                MaterialChange::Color(slot, target) => {
                    if let (Some(now), Some(start)) = (color(material, slot), color(start, slot)) {
                        let [from, start, target] = [*now, *start, target].map(|color| color.rgba(ColorSpace::Linear));
                        let reach = Vec4::new(
                            weight,
                            weight,
                            weight,
                            if slot == ColorSlot::Base { weight } else { 0.0 },
                        );
                        *now = Color::from_linear((from + (target - start) * reach).saturate().into());
                    }
                }
                MaterialChange::Uv { scale, offset } => {
                    let target = Affine2::from_scale_angle_translation(scale, 0.0, offset);
                    for (now, start) in mapped_textures(material).zip(mapped_textures(start)) {
                        now.transform.matrix2 += (target.matrix2 - start.transform.matrix2) * weight;
                        now.transform.translation += (target.translation - start.transform.translation) * weight;
                    }
                }
            }
        }
        material
    }
}

fn set(material: &mut Material, value: MaterialValue, numbers: Vec4) {
    let slot = match value {
        MaterialValue::Color => return material.color = Some(Color::from_linear(numbers.saturate().into())),
        MaterialValue::Emission => {
            return material.emission = Color::from_linear(numbers.saturate().with_w(1.0).into());
        }
        MaterialValue::EmissionStrength => return material.emission_strength = numbers.x.max(0.0),
        MaterialValue::Cutoff => {
            if let Alpha::Mask(cutoff) = &mut material.alpha {
                *cutoff = numbers.x;
            }
            return;
        }
        MaterialValue::UvOffset(slot) | MaterialValue::UvScale(slot) | MaterialValue::UvRotation(slot) => slot,
    };
    let texture = match slot {
        TextureSlot::Color => &mut material.texture,
        TextureSlot::Emission => &mut material.emission_texture,
        TextureSlot::Normal => &mut material.normal_texture,
    };
    let Some(Texture { transform, .. }) = texture else {
        return;
    };
    let (scale, angle, offset) = transform.to_scale_angle_translation();
    *transform = match value {
        MaterialValue::UvScale(_) => Affine2::from_scale_angle_translation(numbers.xy(), angle, offset),
        MaterialValue::UvRotation(_) => Affine2::from_scale_angle_translation(scale, -numbers.x, offset),
        _ => Affine2 {
            translation: numbers.xy(),
            ..*transform
        },
    };
}

fn color(material: &mut Material, slot: ColorSlot) -> Option<&mut Color> {
    let look = material.authored.as_mut();
    match slot {
        ColorSlot::Base => Some(material.color.get_or_insert(Color::WHITE)),
        ColorSlot::Emission => Some(&mut material.emission),
        ColorSlot::Shade => look?.shade.as_mut()?.tone1.as_mut()?.color.as_mut(),
        ColorSlot::Matcap => look?.matcap.as_mut()?.color.as_mut(),
        ColorSlot::Outline => look?.outline.as_mut()?.color.as_mut(),
        ColorSlot::Rim => {
            // A rim that starts black starts off.
            let rim = look?.rim.as_mut()?;
            rim.kind = Some(RimKind::Fresnel);
            rim.color.as_mut()
        }
    }
}

/// The textures that follow the mesh's coordinates, which are all but the matcap.
fn mapped_textures(material: &mut Material) -> impl Iterator<Item = &mut Texture> {
    let mut maps = Vec::new();
    if let Some(look) = &mut material.authored {
        if let Some(shade) = &mut look.shade {
            maps.push(&mut shade.bias_map);
            maps.extend(shade.tone1.as_mut().map(|tone| &mut tone.texture));
        }
        maps.extend(look.rim.as_mut().map(|rim| &mut rim.mask));
        maps.extend(look.matcap.as_mut().map(|matcap| &mut matcap.mask));
        maps.extend(look.outline.as_mut().map(|outline| &mut outline.width_map));
        maps.extend(look.flow.as_mut().map(|flow| &mut flow.mask));
    }
    let loaded = maps.into_iter().flatten().filter_map(|map| match map {
        Map::Loaded(texture) => Some(texture),
        Map::File(..) => None,
    });
    [
        &mut material.texture,
        &mut material.opacity_texture,
        &mut material.emission_texture,
        &mut material.normal_texture,
    ]
    .into_iter()
    .flatten()
    .chain(loaded)
}
