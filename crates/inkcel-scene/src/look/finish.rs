//! The stages that work on the finished picture.

use crate::{Color, Fault};

/// The most colours that a palette holds.
pub const MAX_PALETTE: u32 = 256;

table! {
    /// Limits the picture's colours.
    Palette checked by check_colors {
        /// The colours. Without them, inkcel picks colours that suit the models, once for all frames.
        colors: Vec<Color>;
        /// How many colours to pick. At 0 the palette is off.
        count: u32 = 16, in 0 => MAX_PALETTE;
        /// The strength of the ordered dither between colours.
        dither: f64 = 0.0, in 0.0 => 1.0;
    }
}

fn check_colors(palette: &Palette) -> Result<(), Fault> {
    match &palette.colors {
        Some(colors) if colors.is_empty() || colors.len() > MAX_PALETTE as usize => {
            Err(Fault::new(format!("give 1 to {MAX_PALETTE} colours")).under("colors"))
        }
        _ => Ok(()),
    }
}
