//! `inkcel view`.

use std::path::PathBuf;

use clap::Args;
use inkcel::Backend;

use crate::{Status, terminal};

/// Open a window to tune a look live, and save it
#[derive(Args)]
#[command(after_help = "Examples:\n  inkcel view\n  inkcel view knight.glb --look comic\n  inkcel view scene.toml")]
pub struct View {
    /// A model, a scene file, a look file or a Unity material [default: the built-in demo]
    input: Option<PathBuf>,
    /// A built-in look (see `inkcel looks`), a look file or a Unity material
    #[arg(long, short, value_name = "NAME|FILE")]
    look: Option<PathBuf>,
    /// Where to draw; auto takes a GPU unless its driver is a software one
    #[arg(long, value_name = "auto|cpu|gpu", default_value = "auto")]
    backend: Backend,
}

impl View {
    pub fn run(self) -> Status {
        let outcome = inkcel_viewer::run(self.input.as_deref(), self.look.as_deref(), self.backend);
        outcome
            .inspect_err(|error| terminal::error(error))
            .map_or(Status::Failure, |()| Status::Success)
    }
}
