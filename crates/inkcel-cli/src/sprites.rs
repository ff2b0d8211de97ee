//! `inkcel sprites`.

use std::path::PathBuf;

use clap::Args;
use inkcel::{
    Result,
    export::{Layout, SheetOptions},
    job::{self, Job, Product},
};

use crate::{Status, running::JobFlags};

const EXAMPLES: &str = "\
Examples:
  inkcel sprites knight.glb --clip Walk -o sheet.png
  inkcel sprites knight.glb --clip '*' --view isometric --look pixel --size 64 --pack --godot
  inkcel sprites knight.glb --clip Idle,Walk --view side --directions 2 --normals -o sheet.png";

/// Draw a sprite sheet, with Aseprite's JSON beside it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Sprites {
    /// Models, scene files, or folders of models; with none, the built-in demo
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// A .png or .webp file; {model} is the input's name [default: {model}.sheet.png]
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Clips by name, number or glob, with commas between; '*' takes all [default: the model stands still]
    #[arg(long = "clip", value_name = "NAME")]
    clips: Vec<String>,
    /// How many sides each clip is seen from
    #[arg(long, value_name = "N", default_value_t = job::Sprites::default().directions)]
    directions: u32,
    /// Trim frames to their visible pixels and pack them tightly, in place of a grid
    #[arg(long, help_heading = "Sheet")]
    pack: bool,
    /// Empty pixels between frames
    #[arg(long, value_name = "PIXELS", default_value_t, help_heading = "Sheet")]
    padding: u32,
    /// Repeat each frame's edge this far, for engines that filter textures
    #[arg(long, value_name = "PIXELS", default_value_t, help_heading = "Sheet")]
    bleed: u32,
    /// The longest side of a page; more frames go on further pages
    #[arg(long, value_name = "PIXELS", default_value_t = SheetOptions::default().max_size, help_heading = "Sheet")]
    max_size: u32,
    /// Write a matching sheet of normal maps too
    #[arg(long, help_heading = "Sheet")]
    normals: bool,
    /// Write a Godot 4 SpriteFrames resource too
    #[arg(long, help_heading = "Sheet")]
    godot: bool,
    #[command(flatten)]
    shared: JobFlags,
}

impl Sprites {
    pub fn run(self) -> Result<Status> {
        let Self {
            inputs,
            output,
            clips,
            directions,
            pack,
            padding,
            bleed,
            max_size,
            normals,
            godot,
            shared,
        } = self;
        let layout = if pack { Layout::Packed } else { Layout::Grid };
        let sheet = SheetOptions {
            layout,
            padding,
            bleed,
            max_size,
            godot,
        };
        let product = Product::Sprites(job::Sprites {
            clips,
            directions,
            normals,
            sheet,
        });
        shared.run(inputs, |job| Job { product, output, ..job })
    }
}
