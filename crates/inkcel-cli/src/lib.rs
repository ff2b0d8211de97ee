//! The inkcel command, as a function, so that the Python wheel can install it too.
//!
//! It turns flags into a [`inkcel::job::Job`] and events into messages. The work is all in the library.

mod export;
mod flags;
mod info;
mod looks;
mod manual;
mod render;
mod running;
mod sprites;
mod terminal;
#[cfg(feature = "viewer")]
mod view;

use std::ffi::OsString;

use clap::Parser;
use inkcel::Error;

const EXAMPLES: &str = "\
Examples:
  inkcel render knight.glb -o knight.png
  inkcel render knight.glb --look comic --turntable 48 -o turn.gif
  inkcel sprites knight.glb --clip Walk -o sheet.png
  inkcel export knight.glb --to godot --look classic-book
  inkcel info knight.glb

Exit status: 0 on success, 1 on failure, 2 on wrong usage.";

/// A toon renderer: a 3D model in, a cel-shaded picture out.
#[derive(Parser)]
#[command(name = "inkcel", bin_name = "inkcel", version, after_help = EXAMPLES, max_term_width = 110)]
enum Command {
    Render(Box<render::Render>),
    Sprites(Box<sprites::Sprites>),
    Export(Box<export::Export>),
    #[cfg(feature = "viewer")]
    View(view::View),
    Info(info::Info),
    Looks(looks::Looks),
    /// Print the JSON Schema of scene files, for editors
    Schema,
    Completions(manual::Completions),
    Man(manual::Man),
}

/// How the command ended. Its number is the exit status.
#[derive(Clone, Copy)]
enum Status {
    Success = 0,
    Failure = 1,
    Usage = 2,
}

impl Command {
    fn run(self) -> inkcel::Result<Status> {
        match self {
            Self::Render(render) => return render.run(),
            Self::Sprites(sprites) => return sprites.run(),
            Self::Export(export) => return export.run(),
            #[cfg(feature = "viewer")]
            Self::View(view) => return Ok(view.run()),
            Self::Info(info) => info.run(),
            Self::Looks(looks) => looks.run(),
            Self::Schema => manual::schema(),
            Self::Completions(completions) => completions.run(),
            Self::Man(man) => man.run(),
        }
        .map(|()| Status::Success)
    }
}

/// Runs the command with `arguments`, of which the first is its own name, and gives its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let status = match Command::try_parse_from(arguments).map(Command::run) {
        Ok(Ok(status)) => status,
        Ok(Err(error)) => {
            terminal::error(&error);
            if matches!(error, Error::Usage(_)) {
                Status::Usage
            } else {
                Status::Failure
            }
        }
        Err(complaint) => {
            terminal::complain(&complaint);
            if complaint.use_stderr() {
                Status::Usage
            } else {
                Status::Success
            }
        }
    };
    status as u8
}
