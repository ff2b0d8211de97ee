//! `inkcel export`.

use std::path::PathBuf;

use clap::Args;
use inkcel::{
    Backend, Error, Result,
    engine::Target,
    job::{Job, Product, Timing},
};

use crate::{
    Status,
    flags::{ReadingFlags, SceneFlags},
    running,
};

const EXAMPLES: &str = "\
Examples:
  inkcel export knight.glb --to godot -o knight-godot
  inkcel export knight.glb --to three --look comic --clip Walk -o site
  inkcel export scene.toml --to unity-urp -o MyGame/Assets/Knight
  inkcel export avatar.vrm --look anime -o avatar.toon.vrm

Exporting again replaces only the files that are still as inkcel wrote them.";

/// Take the look to a game engine, or the model to glTF or VRM
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Export {
    /// Models, scene files, or folders of models; with none, the built-in demo
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// godot, three, unity-urp, unity, glb or vrm [default: the output's extension]
    #[arg(long, value_name = "TARGET")]
    to: Option<Target>,
    /// A folder, or for glb and vrm a file; {model} is the input's name [default: {model}-TARGET, or {model}.toon.glb]
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Print only warnings and errors
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    scene: SceneFlags,
    /// Play this clip, by name or by number from 0 (see `inkcel info`)
    #[arg(long, value_name = "NAME", help_heading = "Motion")]
    clip: Option<String>,
    /// Hold the motion at this second
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, help_heading = "Motion")]
    time: Option<f64>,
    #[command(flatten)]
    reading: ReadingFlags,
}

impl Export {
    pub fn run(self) -> Result<Status> {
        let by_extension = self
            .output
            .as_ref()
            .and_then(|path| path.extension()?.to_str()?.parse().ok());
        let by_extension = by_extension.filter(|target: &Target| target.is_file());
        let target = match (self.to, by_extension) {
            (Some(asked), Some(named)) if asked != named => {
                return Err(Error::Usage(format!(
                    "the output ends in .{}, but --to is {}",
                    named.name(),
                    asked.name()
                )));
            }
            (asked, named) => asked
                .or(named)
                .ok_or_else(|| Error::usage("say where to, with --to godot, three, unity-urp, unity, glb or vrm"))?,
        };
        let mut job = Job {
            inputs: self.inputs.into_iter().map(Into::into).collect(),
            changes: self.scene.changes(),
            product: Product::Engine(target),
            timing: Timing {
                time: self.time,
                ..Timing::default()
            },
            output: self.output,
            ..Job::default()
        };
        job.changes.placement.clip = self.clip.map(Into::into);
        running::run(&job, &self.reading, Backend::Cpu, self.quiet)
    }
}
