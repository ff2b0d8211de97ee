//! The size at which a picture is drawn, which is not always the size at which it is wanted.

use glam::{UVec2, Vec2};
use inkcel_scene::{Length, SceneAt};

/// How the drawn picture becomes the wanted one. At most one of `shrink` and `enlarge` is above 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resolution {
    /// The size wanted.
    pub output: UVec2,
    /// The samples in a drawn pixel: 1 or 4.
    pub samples: u32,
    /// Drawn pixels along the side of a wanted one, for 16 and 64 samples.
    pub shrink: u32,
    /// Wanted pixels along the side of a drawn one, for hard pixels.
    pub enlarge: u32,
}

impl Resolution {
    pub(crate) fn new(SceneAt { image, look, .. }: &SceneAt) -> Self {
        let output = UVec2::from(image.size);
        let hard = look.pixels > 0;
        let samples = image.samples;
        // Averaging after the palette would bring in colours that it lacks.
        let limited = look.palette.as_ref().is_some_and(|palette| palette.count > 0);
        Self {
            output,
            samples: samples.min(4),
            shrink: if hard || limited {
                1
            } else {
                (samples / 4).isqrt().max(1)
            },
            enlarge: if hard { output.y.div_ceil(look.pixels) } else { 1 },
        }
    }

    /// The size that a back end draws.
    pub fn drawn(&self) -> UVec2 {
        (self.output * self.shrink).map(|side| side.div_ceil(self.enlarge))
    }

    /// The drawn picture's width over its height.
    pub fn aspect(&self) -> f64 {
        f64::from(self.drawn().x) / f64::from(self.drawn().y)
    }

    /// `length` as drawn pixels and world units, one of which is zero.
    pub(crate) fn measure(&self, length: Length) -> Vec2 {
        match length {
            Length::Bare(pixels) | Length::Pixels(pixels) => Vec2::X * (pixels * f64::from(self.shrink)) as f32,
            Length::Percent(share) => Vec2::X * (share / 100.0 * f64::from(self.drawn().y)) as f32,
            Length::World(units) => Vec2::Y * units as f32,
        }
    }
}
