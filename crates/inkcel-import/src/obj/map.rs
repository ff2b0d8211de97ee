//! The texture statements of a material library.

use std::path::Path;

use glam::{Affine2, Vec2};
use inkcel_scene::model::{Texture, Wrap};

use crate::{
    context::Context,
    error::Result,
    geometry::flip_v,
    picture::Channel,
    text::{first_word, number, unquoted},
};

/// Options, then a name that may hold spaces.
pub struct Map<'a> {
    pub file: &'a [u8],
    pub strength: f32,
    pub channel: Channel,
    scale: Vec2,
    offset: Vec2,
    wrap: Wrap,
}

impl<'a> Map<'a> {
    /// Whether `keyword`, in lower case, begins a texture statement.
    pub fn is_keyword(keyword: &[u8]) -> bool {
        keyword.starts_with(b"map_") || matches!(keyword, b"bump" | b"norm" | b"disp" | b"decal" | b"refl")
    }

    pub fn parse(statement: &'a [u8]) -> Self {
        let mut map = Self {
            file: statement,
            strength: 1.0,
            channel: Channel::AlphaOrBrightness,
            scale: Vec2::ONE,
            offset: Vec2::ZERO,
            wrap: Wrap::Repeat,
        };
        loop {
            let (option, rest) = first_word(map.file);
            let (values, mut rest) = leading_numbers(rest);
            let pair = |default: f32| Vec2::from([0, 1].map(|at| values.get(at).copied().unwrap_or(default)));
            match option {
                b"-s" => map.scale = pair(1.0),
                b"-o" => map.offset = pair(0.0),
                b"-bm" => map.strength = pair(1.0).x,
                b"-t" | b"-mm" | b"-boost" | b"-texres" => {}
                b"-clamp" | b"-blendu" | b"-blendv" | b"-cc" | b"-imfchan" | b"-type" | b"-colorspace" => {
                    let value;
                    (value, rest) = first_word(rest);
                    map.choose(option, value);
                }
                _ => {
                    return Self {
                        file: unquoted(map.file),
                        ..map
                    };
                }
            }
            map.file = rest;
        }
    }

    fn choose(&mut self, option: &[u8], value: &[u8]) {
        match (option, value) {
            (b"-clamp", b"on") => self.wrap = Wrap::Clamp,
            (b"-imfchan", b"r") => self.channel = Channel::Red,
            (b"-imfchan", b"g") => self.channel = Channel::Green,
            (b"-imfchan", b"b") => self.channel = Channel::Blue,
            (b"-imfchan", b"m") => self.channel = Channel::Alpha,
            (b"-imfchan", b"l") => self.channel = Channel::Brightness,
            _ => {}
        }
    }

    pub fn load(&self, folder: Option<&Path>, context: &mut Context) -> Result<Option<Texture>> {
        let Some(image) = context.texture(self.file, folder)? else {
            return Ok(None);
        };
        let mut texture = Texture::from(image);
        texture.sampler.wrap = [self.wrap; 2];
        texture.transform = flip_v(Affine2::from_scale_angle_translation(self.scale, 0.0, self.offset));
        Ok(Some(texture))
    }
}

/// Up to three numbers, and what follows them. The last word is a name even if it is a number.
fn leading_numbers(mut rest: &[u8]) -> (Vec<f32>, &[u8]) {
    let mut values = Vec::new();
    while let (word, after) = first_word(rest)
        && !after.is_empty()
        && values.len() < 3
        && let Ok(value) = number(word)
    {
        values.push(value.clamp(-1e9, 1e9) as f32);
        rest = after;
    }
    (values, rest)
}
