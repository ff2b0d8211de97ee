//! Render passes: the picture taken apart into layers, and the data behind it.

use std::{collections::HashMap, fmt, str::FromStr};

use glam::{Vec3, Vec4};
use inkcel_frame::{Aspect, Frame};
use inkcel_scene::{Color, names};
use rayon::prelude::*;

use crate::{Picture, Result};

/// What a picture shows. The background, then flat, shade, highlight and lines, stack to the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Pass {
    /// The finished picture.
    #[default]
    Picture,
    /// Lines and outlines, over nothing.
    Lines,
    /// The surfaces' own colours, over nothing.
    Flat,
    /// What darkens them, as a layer to multiply.
    Shade,
    /// What lightens them, as a layer to add.
    Highlight,
    /// Half the view-space normal plus a half, over nothing: red is right, green up and blue towards the viewer.
    Normal,
    /// The distance along the camera's axis, as the four bytes of a little-endian `f32`. It is infinite for nothing.
    Depth,
    /// One colour for each material of each node, with hard edges, over nothing.
    Id,
    /// White where anything is drawn, and black elsewhere.
    Mask,
}

impl Pass {
    /// Every pass.
    pub const ALL: [Self; 9] = [
        Self::Picture,
        Self::Lines,
        Self::Flat,
        Self::Shade,
        Self::Highlight,
        Self::Normal,
        Self::Depth,
        Self::Id,
        Self::Mask,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["picture", "lines", "flat", "shade", "highlight", "normal", "depth", "id", "mask"][self as usize]
    }

    /// What a back end draws that is this pass as it stands, if anything is.
    pub(crate) fn aspect(self) -> Option<Aspect> {
        match self {
            Self::Picture => Some(Aspect::Picture),
            Self::Lines => Some(Aspect::Lines),
            Self::Flat => Some(Aspect::Flat),
            Self::Normal => Some(Aspect::Normal),
            Self::Id => Some(Aspect::Id),
            Self::Shade | Self::Highlight | Self::Depth | Self::Mask => None,
        }
    }

    /// What it is made from.
    fn needs(self) -> Vec<Aspect> {
        match self {
            Self::Shade | Self::Highlight => vec![Aspect::Picture, Aspect::Lines, Aspect::Unlined, Aspect::Flat],
            Self::Depth => vec![Aspect::Depth],
            Self::Mask => vec![Aspect::Cutout],
            _ => self.aspect().into_iter().collect(),
        }
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Pass {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|pass| pass.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| names::unknown("pass", name, Self::ALL.map(Self::name)))
    }
}

fn premultiplied(pixel: [u8; 4]) -> Vec4 {
    let color = Vec4::from(Color::from_bytes(pixel).0);
    color.with_w(1.0) * color.w
}

/// A pixel of the shade layer and of the highlight layer, from the same pixel of what they are made from.
fn light_layers([picture, lines, unlined, flat]: [[u8; 4]; 4], background: Color) -> [[u8; 4]; 2] {
    let [picture, lines, unlined, flat, background] =
        [picture, lines, unlined, flat, background.to_bytes()].map(premultiplied);
    // What the lines must lie on to give the picture. Under full ink any colour would, and the true one is best.
    let under = if lines.w < 0.98 { (picture - lines) / (1.0 - lines.w) } else { unlined };
    let base = flat + background * (1.0 - flat.w);
    // Where a layer lies on nothing it shows as it is, as if it multiplied white.
    let (wanted, base) = (under.truncate() + (1.0 - under.w), base.truncate() + (1.0 - base.w));
    let shade = (wanted / base.max(Vec3::splat(1e-3))).clamp(Vec3::ZERO, Vec3::ONE);
    let shade = Vec3::select(base.cmpgt(Vec3::splat(1e-3)), shade, Vec3::ONE);
    let highlight = (wanted - base).clamp(Vec3::ZERO, Vec3::ONE);
    // Each is as transparent as it can be, so it adds little opacity at the model's edge.
    let (darkness, brightness) = (1.0 - shade.min_element(), highlight.max_element());
    let cover = darkness.max(if flat.w + background.w == 0.0 { under.w } else { 0.0 });
    let layer = |color: Vec3, alpha: f32| {
        if alpha * 255.0 < 0.5 { [0; 4] } else { Color((color / alpha).extend(alpha).into()).to_bytes() }
    };
    [layer(shade - (1.0 - cover), cover), layer(highlight, brightness)]
}

/// How many pictures [`make`] holds at once.
pub(crate) fn pictures_held(passes: &[Pass]) -> usize {
    passes.len() + passes.iter().flat_map(|pass| pass.needs()).collect::<std::collections::HashSet<_>>().len()
}

/// The `passes` of `frame`. `draw` draws one aspect of it, and is called once for each that they need.
pub(crate) fn make(
    frame: &Frame,
    background: Color,
    passes: &[Pass],
    draw: impl Fn(Aspect) -> Result<Picture>,
) -> Result<Vec<Picture>> {
    let mut drawn = HashMap::new();
    for aspect in passes.iter().flat_map(|pass| pass.needs()) {
        if let std::collections::hash_map::Entry::Vacant(place) = drawn.entry(aspect) {
            place.insert(draw(aspect)?);
        }
    }
    let [near, far] = frame.depths();
    let made = |pass: &Pass| {
        let sources: Vec<&Picture> = pass.needs().iter().map(|aspect| &drawn[aspect]).collect();
        let pixel = |(index, &own): (usize, &[u8; 4])| match pass {
            Pass::Shade | Pass::Highlight => {
                light_layers(std::array::from_fn(|i| sources[i].pixels[index]), background)
                    [usize::from(*pass == Pass::Highlight)]
            }
            Pass::Depth if own[3] == 0 => f32::INFINITY.to_le_bytes(),
            Pass::Depth => {
                (near + (far - near) * ((u32::from_le_bytes(own) & 0xff_ffff) as f32 / 0xff_ffff as f32)).to_le_bytes()
            }
            Pass::Mask => [own[3], own[3], own[3], 255],
            _ => own,
        };
        Picture {
            pixels: sources[0].pixels.par_iter().enumerate().with_min_len(4096).map(pixel).collect(),
            ..*sources[0]
        }
    };
    Ok(passes.iter().map(made).collect())
}
