//! Transmission as toon glass: a thin veil of the material's colour, which keeps its outline and its highlights.

use inkcel_scene::{
    Color,
    model::{Alpha, Material, Texture},
};

use crate::picture::{Channel, Derived, Opacity};

/// The opacity of white glass that lets all light through.
pub const CLEAREST: f32 = 0.2;
/// The same for black glass. Colour takes light away, so the stronger it is the more the veil hides.
const DARKEST: f32 = 0.6;

/// Lets `share` of the light through `material`, times the red of `map`.
pub fn transmit(material: &mut Material, share: f32, map: Option<Texture>, derived: &mut Derived) {
    if share <= 0.0 {
        return;
    }
    let color = material.color.unwrap_or(Color::WHITE);
    let palest = color.0[..3].iter().copied().fold(1.0, f32::min);
    let veil = DARKEST + (CLEAREST - DARKEST) * palest;
    let opacity = 1.0 + (veil - 1.0) * share.min(1.0);
    let own = if material.alpha == Alpha::Opaque {
        1.0
    } else {
        color.alpha()
    };
    // An opaque material's texture may have any alpha, and must not begin to show it.
    if material.alpha == Alpha::Opaque {
        material.texture = material.texture.take().map(|texture| derived.without_alpha(texture));
    }
    material.alpha = Alpha::Blend;
    material.color = Some(color.with_alpha(if map.is_some() { own } else { own * opacity }));
    let range = [255, (opacity * 255.0).round() as u8];
    material.opacity_texture = map.map(|map| {
        derived.opacity_alone(
            map,
            Opacity {
                channel: Channel::Red,
                range,
            },
        )
    });
}
