//! `inkcel render`.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use clap::Args;
use inkcel::{
    Color, Error, Pass, Result,
    export::{Format, Options},
    job::{Job, Product, Timing},
};

use crate::{Status, running::JobFlags};

const EXAMPLES: &str = "\
Examples:
  inkcel render
  inkcel render knight.glb --look manga --size 1920x1080 --background transparent
  inkcel render knight.glb --turntable 48 -o turn.gif
  inkcel render knight.glb --clip Walk --frames 1-12 -o 'walk/####.png'
  inkcel render knight.glb --pass lines,depth -o 'knight.{pass}.png'
  inkcel render knight.glb --look comic -o knight.psd
  inkcel render models --skip-existing -o 'icons/{model}.png'";

/// Draw a picture, numbered frames or an animation
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Render {
    /// Models, scene files, or folders of models; with none, the built-in demo
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The extension picks the format. #### is the frame, {model} the input's name, {pass} the pass, and - is
    /// standard output [default: {model}.toon.png]
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Passes, with commas between: picture, lines, flat, shade, highlight, normal, depth, id, mask, or all
    #[arg(long = "pass", value_name = "NAME", default_value = "picture", value_parser = passes)]
    passes: Vec<Passes>,
    /// The format, whatever the extension: png, jpg, webp, exr, psd, gif, apng, mp4 or webm
    #[arg(long, value_name = "NAME", value_parser = format)]
    format: Option<Format>,
    /// From 1 to 100, for JPEG and video
    #[arg(long, value_name = "N")]
    quality: Option<u8>,
    /// What shows through transparent pixels in JPEG and MP4
    #[arg(long, value_name = "COLOR", default_value = "white")]
    matte: Color,
    /// The program that encodes video
    #[arg(long, value_name = "PROGRAM", default_value = "ffmpeg")]
    ffmpeg: PathBuf,
    /// Orbit the camera once in N frames
    #[arg(long, value_name = "N", help_heading = "Motion")]
    turntable: Option<u32>,
    /// Play this clip, by name or by number from 0 (see `inkcel info`)
    #[arg(long, value_name = "NAME", help_heading = "Motion")]
    clip: Option<String>,
    #[command(flatten)]
    shared: JobFlags,
}

/// One value of `--pass`. Spelled out, clap would take the list for several values.
type Passes = Vec<Pass>;

fn passes(names: &str) -> Result<Passes, inkcel_scene::Fault> {
    if names == "all" {
        Ok(Pass::ALL.into())
    } else {
        names.split(',').map(|name| name.trim().parse()).collect()
    }
}

fn format(name: &str) -> Result<Format, &'static str> {
    Format::of(format!("picture.{name}")).map_err(|_| "use png, jpg, webp, exr, psd, gif, apng, mp4 or webm")
}

impl Render {
    pub fn run(self) -> Result<Status> {
        if self.output.as_ref().is_some_and(|path| path.as_os_str() == "-") && io::stdout().is_terminal() {
            return Err(Error::Usage(
                "standard output is a terminal: pipe it somewhere, or name a file".into(),
            ));
        }
        self.shared.run(self.inputs, |mut job| {
            job.changes.placement.clip = self.clip.map(Into::into);
            Job {
                product: Product::Passes(self.passes.into_iter().flatten().collect()),
                output: self.output,
                timing: Timing {
                    turntable: self.turntable,
                    ..job.timing
                },
                encoding: Options {
                    format: self.format,
                    quality: self.quality,
                    matte: self.matte,
                    ffmpeg: self.ffmpeg,
                },
                ..job
            }
        })
    }
}
