//! Frames that show one aspect of the picture. Each is the whole frame with stages taken away.

use inkcel_shading::layout::*;

use crate::Frame;

/// What a frame shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Aspect {
    /// The finished picture.
    #[default]
    Picture,
    /// The picture over nothing.
    Cutout,
    /// The picture without lines.
    Unlined,
    /// The surfaces' own colours, over nothing.
    Flat,
    /// The lines and outlines, over nothing.
    Lines,
    /// Half the view-space normal plus a half, over nothing.
    Normal,
    /// The share of [`Frame::depths`] at which each pixel's centre lies, as 24 bits with the low byte in red.
    Depth,
    /// A colour for each part, from which [`part_of_color`] tells the part.
    Id,
}

/// The number of the part that a pixel of [`Aspect::Id`] shows, if any.
pub fn part_of_color(pixel: [u8; 4]) -> Option<usize> {
    // Newton's iteration doubles the correct bits of an odd number's inverse each time.
    let inverse = (0..4).fold(ID_SCRAMBLE, |x, _| x.wrapping_mul(2_u32.wrapping_sub(ID_SCRAMBLE.wrapping_mul(x))));
    let number = u32::from_le_bytes(pixel).wrapping_mul(inverse) & 0xff_ffff;
    (pixel[3] != 0).then(|| (number as usize).checked_sub(1))?
}

impl Frame {
    fn hide(&mut self, hidden: impl Fn(&Draw, &Style) -> bool) {
        for draw in self.draws.iter_mut().filter(|draw| hidden(draw, &self.styles[draw.style as usize])) {
            draw.flags |= DRAW_CULL_CLOCKWISE | DRAW_CULL_COUNTER_CLOCKWISE;
        }
    }

    fn without_lines(&mut self) {
        self.uniforms.lines = Lines::default();
        self.hide(|draw, _| draw.flags & DRAW_HULL != 0);
    }

    fn without_light(&mut self) {
        const PAINT: u32 = FEATURE_TEXTURES
            | FEATURE_OPACITY_MAP
            | FEATURE_COVERAGE
            | FEATURE_VERTEX_COLOR
            | FEATURE_SECOND_UV
            | FEATURE_FLOW
            | FEATURE_RECOLOR;
        const FORM: u32 = FEATURE_SMOOTH | FEATURE_TWO_SIDED | FEATURE_NORMAL_MAP | FEATURE_SPHERE;
        self.without_lines();
        self.hide(|_, style| style.features & FEATURE_GROUND != 0);
        self.styles.iter_mut().for_each(|style| style.features &= PAINT | FORM);
        (self.view_count, self.uniforms.light_count, self.uniforms.fog.mode) = (1, 1, FOG_NONE);
    }

    /// Numbers do not blend or average, so blended surfaces are cut out, and only normals keep their samples.
    fn as_data(&mut self, shows: u32) {
        self.without_light();
        for draw in self.draws.iter_mut().filter(|draw| draw.flags & DRAW_BLEND != 0) {
            draw.flags = draw.flags & !DRAW_BLEND | DRAW_CUTOUT;
        }
        self.uniforms.shows = shows;
        if shows != SHOWS_NORMAL {
            self.uniforms.views[0].sample_shift = 0;
        }
    }

    /// The frame, showing `aspect`.
    pub fn showing(mut self, aspect: Aspect) -> Self {
        match aspect {
            Aspect::Picture | Aspect::Cutout => {}
            Aspect::Unlined => self.without_lines(),
            Aspect::Flat => self.without_light(),
            Aspect::Lines => self.uniforms.shows = SHOWS_LINES,
            Aspect::Normal => self.as_data(SHOWS_NORMAL),
            Aspect::Depth => self.as_data(SHOWS_DEPTH),
            Aspect::Id => self.as_data(SHOWS_ID),
        }
        if !matches!(aspect, Aspect::Picture | Aspect::Unlined) {
            (self.uniforms.background, self.uniforms.palette.count) = (0, 0);
        }
        self
    }

    /// Whether its pixels are numbers that mean nothing when mixed.
    pub fn is_data(&self) -> bool {
        matches!(self.uniforms.shows, SHOWS_DEPTH | SHOWS_ID)
    }

    /// The depths between which the frame has anything to show.
    pub fn depths(&self) -> [f32; 2] {
        self.uniforms.camera.depths.into()
    }
}
