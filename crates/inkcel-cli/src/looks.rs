//! `inkcel looks`.

use std::path::PathBuf;

use clap::Args;
use inkcel::{Result, Scene, job::Changes, presets};

use crate::{flags::ReadingFlags, terminal};

/// List the built-in looks, or print one as TOML to edit
#[derive(Args)]
#[command(
    after_help = "Examples:\n  inkcel looks\n  inkcel looks comic > mine.toml\n  inkcel looks Toon.mat > toon.toml"
)]
pub struct Looks {
    /// A built-in look, or a Unity material
    #[arg(value_name = "NAME|FILE.mat")]
    name: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadingFlags,
}

impl Looks {
    pub fn run(self) -> Result<()> {
        let Some(name) = self.name else {
            let lines = presets::ALL
                .iter()
                .map(|preset| format!("{:<23}{}\n", preset.name, preset.summary()));
            return terminal::answer(lines.collect::<String>());
        };
        if let Ok(preset) = presets::find(&name.to_string_lossy()) {
            return terminal::answer(preset.text);
        }
        let mut loader = self.reading.loader();
        let scene = Changes {
            look: Some(name),
            ..Changes::default()
        }
        .apply(Scene::default(), &mut loader)?;
        // Staging it finds the pictures that it lacks.
        loader.stage(&scene)?.warnings().iter().for_each(terminal::warning);
        terminal::answer(scene.to_toml()?)
    }
}
