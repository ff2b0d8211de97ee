//! Which planes a frame fills. `wgsl/raster/film.wgsl` in `inkcel-shading` lists them.

use inkcel_shading::layout::*;

use crate::Frame;

/// The number of the part that a pixel of the id plane shows, if any.
pub fn part_of_color(pixel: u32) -> Option<usize> {
    // Newton's iteration doubles the correct bits of an odd number's inverse each time.
    let refine = |inverse: u32, _| inverse.wrapping_mul(2_u32.wrapping_sub(ID_SCRAMBLE.wrapping_mul(inverse)));
    let inverse = (0..4).fold(ID_SCRAMBLE, refine);
    let number = pixel.wrapping_mul(inverse) & 0xff_ffff;
    (number as usize).checked_sub(1)
}

impl Frame {
    /// The frame, filling the planes that have a bit in `planes`. Work that none of them shows is left out.
    pub fn with_planes(mut self, planes: u32) -> Self {
        self.uniforms.planes = planes;
        if planes & !UNLIT_PLANES == 0 {
            let kept = FEATURES_OF_PAINT | FEATURES_OF_FORM | FEATURES_OF_HULL | FEATURE_GROUND;
            self.styles.iter_mut().for_each(|style| style.features &= kept);
            self.view_count = 1;
            self.uniforms.light_count = 1;
            self.uniforms.lines = Lines::default();
        }
        self
    }

    /// The planes that it fills, in the order in which a back end gives them.
    pub fn planes(&self) -> impl Iterator<Item = u32> + Clone + use<> {
        let planes = self.uniforms.planes;
        (0..PLANE_COUNT).filter(move |plane| planes >> plane & 1 != 0)
    }

    /// Whether any of its planes is developed from film samples.
    pub fn has_film(&self) -> bool {
        self.uniforms.planes >= 1 << PLANE_LINES
    }

    /// Whether it has the planes that stack to the picture, so that its shade and highlight can be fitted.
    pub fn has_stack(&self) -> bool {
        self.uniforms.planes & STACKED_PLANES == STACKED_PLANES
    }
}
