//! Render passes: the picture taken apart into layers, and the data behind it.

use std::{fmt, str::FromStr};

use inkcel_scene::{Fault, names};
use inkcel_shading::layout::*;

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
    /// The distance along the camera's axis, which is infinite for nothing. In a picture, each pixel is the four bytes
    /// of a little-endian `f32`.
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
        [
            "picture",
            "lines",
            "flat",
            "shade",
            "highlight",
            "normal",
            "depth",
            "id",
            "mask",
        ][self as usize]
    }

    /// The plane that holds it in a word for each pixel.
    pub(crate) fn plane(self) -> u32 {
        match self {
            Self::Picture => PLANE_PICTURE,
            Self::Lines => PLANE_LINES,
            Self::Flat => PLANE_FLAT,
            Self::Shade => PLANE_SHADE,
            Self::Highlight => PLANE_HIGHLIGHT,
            Self::Normal => PLANE_NORMAL,
            Self::Depth => PLANE_DEPTH,
            Self::Id => PLANE_ID,
            Self::Mask => PLANE_MASK,
        }
    }

    /// The first of the two planes that hold it more finely, if any do. The picture's lacks lines and background.
    pub(crate) fn wide_plane(self) -> Option<u32> {
        match self {
            Self::Picture => Some(PLANE_WIDE_UNLINED),
            Self::Flat => Some(PLANE_WIDE_FLAT),
            Self::Shade => Some(PLANE_WIDE_SHADE),
            Self::Highlight => Some(PLANE_WIDE_HIGHLIGHT),
            Self::Normal => Some(PLANE_WIDE_NORMAL),
            Self::Lines | Self::Depth | Self::Id | Self::Mask => None,
        }
    }

    /// A bit for each plane that must be drawn to have it. Shade and highlight are fitted to the other layers.
    pub(crate) fn planes(self) -> u32 {
        if matches!(self, Self::Shade | Self::Highlight) {
            STACKED_PLANES
        } else {
            1 << self.plane()
        }
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Pass {
    type Err = Fault;

    fn from_str(name: &str) -> Result<Self, Fault> {
        let found = Self::ALL
            .into_iter()
            .find(|pass| pass.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Fault::new(names::unknown("pass", name, Self::ALL.map(Self::name))))
    }
}
