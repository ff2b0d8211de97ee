//! Colours as people write them, and the sRGB curve for reading them.

use std::{fmt, str::FromStr};

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::{ColorSpace, Fault, Setting};

/// An sRGB colour with straight alpha, each channel from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color(pub [f32; 4]);

/// The linear light of an sRGB value.
pub fn decode(value: f32) -> f32 {
    if value <= 0.04045 {
        value / 12.92
    } else {
        ((f64::from(value) + 0.055) / 1.055).powf(2.4) as f32
    }
}

/// The sRGB value of linear light.
pub fn encode(light: f32) -> f32 {
    if light <= 0.003_130_8 {
        light * 12.92
    } else {
        (1.055 * f64::from(light).powf(1.0 / 2.4) - 0.055) as f32
    }
}

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0);
    /// Nothing at all.
    pub const TRANSPARENT: Self = Self([0.0; 4]);

    /// The opaque colour `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::from_bytes([r, g, b, 255])
    }

    /// The colour of a pixel.
    pub const fn from_bytes([r, g, b, a]: [u8; 4]) -> Self {
        Self([r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0, a as f32 / 255.0])
    }

    /// The colour of linear light, as glTF stores it.
    pub fn from_linear([r, g, b, a]: [f32; 4]) -> Self {
        Self([encode(r), encode(g), encode(b), a])
    }

    /// The same colour at another opacity.
    pub const fn with_alpha(mut self, alpha: f32) -> Self {
        self.0[3] = alpha;
        self
    }

    /// The opacity.
    pub fn alpha(self) -> f32 {
        self.0[3]
    }

    /// The nearest pixel.
    pub fn to_bytes(self) -> [u8; 4] {
        self.0.map(|channel| (channel * 255.0).round() as u8)
    }

    /// Its encoded channels times its alpha, then its alpha.
    pub fn premultiplied(self) -> glam::Vec4 {
        glam::Vec4::from(self.with_alpha(1.0).0) * self.alpha()
    }

    /// The values that shading in `space` works with.
    pub fn rgb(self, space: ColorSpace) -> Vec3 {
        let encoded = Vec4::from(self.0).truncate();
        match space {
            ColorSpace::Linear => encoded.map(decode),
            ColorSpace::Gamma => encoded,
        }
    }

    /// [`Self::rgb`], with the opacity.
    pub fn rgba(self, space: ColorSpace) -> Vec4 {
        self.rgb(space).extend(self.alpha())
    }
}

impl FromStr for Color {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let word = text.trim().to_ascii_lowercase();
        let digits: Option<Vec<u8>> = word
            .trim_start_matches('#')
            .chars()
            .map(|digit| digit.to_digit(16).map(|value| value as u8))
            .collect();
        let channels: Vec<u8> = match (word.as_str(), digits) {
            ("transparent", _) => return Ok(Self::TRANSPARENT),
            ("white", _) => return Ok(Self::WHITE),
            ("black", _) => return Ok(Self::BLACK),
            (_, Some(digits)) if matches!(digits.len(), 3 | 4) => digits.iter().map(|digit| digit * 17).collect(),
            (_, Some(digits)) if matches!(digits.len(), 6 | 8) => digits.chunks(2).map(|d| d[0] * 16 + d[1]).collect(),
            _ => {
                return Err(format!(
                    "{text:?} is not a colour: write \"#rrggbb\", \"#rrggbbaa\", \"white\", \"black\" or \"transparent\""
                ).into());
            }
        };
        Ok(Self::from_bytes([
            channels[0],
            channels[1],
            channels[2],
            *channels.get(3).unwrap_or(&255),
        ]))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.to_bytes() {
            [0, 0, 0, 0] => write!(out, "transparent"),
            [r, g, b, 255] => write!(out, "#{r:02x}{g:02x}{b:02x}"),
            [r, g, b, a] => write!(out, "#{r:02x}{g:02x}{b:02x}{a:02x}"),
        }
    }
}

impl TryFrom<String> for Color {
    type Error = Fault;

    fn try_from(text: String) -> Result<Self, Fault> {
        text.parse()
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

impl Setting for Color {}

schema!(Color, { "type": "string", "format": "color" });
