//! The inkcel command.

use std::{path::PathBuf, process::ExitCode};

use clap::Parser;
use inkcel::{
    Backend, Loader, Moment, Renderer,
    export::{Fields, Pattern},
};

#[derive(Parser)]
enum Command {
    Render {
        input: Option<PathBuf>,
        #[arg(short)]
        output: PathBuf,
        #[arg(long)]
        look: Option<PathBuf>,
        #[arg(long)]
        set: Vec<String>,
        #[arg(long)]
        size: Option<String>,
        #[arg(long, default_value = "auto")]
        backend: Backend,
        #[arg(long, default_value = "1")]
        turntable: u32,
    },
}

fn run() -> inkcel::Result<()> {
    let Command::Render { input, output, look, set, size, backend, turntable } = Command::parse();
    let mut loader = Loader::default();
    let mut scene = input.map(|input| loader.open(input)).transpose()?.unwrap_or_default();
    if let Some(look) = look {
        scene.look = Some(loader.look(look)?);
    }
    if let Some(size) = size {
        scene.set("image.size", &size.replace('x', ","))?;
    }
    for (key, value) in set.iter().filter_map(|pair| pair.split_once('=')) {
        scene.set(key, value)?;
    }
    let stage = loader.stage(&scene)?;
    stage.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    let moments: Vec<_> =
        (0..turntable).map(|frame| Moment { turn: f64::from(frame) / f64::from(turntable), time: 0.0 }).collect();
    Renderer::new(backend)?.render_each(&stage, &moments, |index, picture| {
        let destination = Pattern::new(&output).fill(Fields { frame: index as u32 + 1, model: "".as_ref(), pass: "" });
        Ok(inkcel::export::save(picture, &destination)?)
    })
}

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
