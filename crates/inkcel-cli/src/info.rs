//! `inkcel info`.

use std::path::PathBuf;

use clap::Args;
use inkcel::{Result, import};

use crate::{flags::ReadingFlags, terminal};

/// List a model's meshes, materials, clips, cameras, expressions, bounds and licence
#[derive(Args)]
#[command(after_help = "Examples:\n  inkcel info knight.glb\n  inkcel info knight.glb --json")]
pub struct Info {
    /// A model, a motion, or a scene file for each of its models
    input: PathBuf,
    /// Print JSON: an object for a model, a list of them for a scene file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadingFlags,
}

impl Info {
    pub fn run(self) -> Result<()> {
        let placements = self.reading.loader().open(&self.input)?.model.unwrap_or_default();
        let paths: Vec<PathBuf> = placements.into_iter().filter_map(|placement| placement.path).collect();
        let importer = import::Importer::new(self.reading.options());
        let describe = |path: &PathBuf| Ok(inkcel_import::describe(&importer.model_or_motion(path)?));
        let models = paths.iter().map(describe).collect::<Result<Vec<_>>>()?;
        models
            .iter()
            .flat_map(|model| &model.warnings)
            .for_each(terminal::warning);
        if self.json {
            let is_model = paths == [self.input];
            let json = if is_model {
                serde_json::json!(models[0])
            } else {
                serde_json::json!(models)
            };
            return terminal::answer(escape_controls(&format!("{json:#}\n")));
        }
        let report =
            |(path, model): (&PathBuf, _)| format!("{}\n{model}", inkcel_import::printable(&path.to_string_lossy()));
        terminal::answer(paths.iter().zip(models).map(report).collect::<Vec<_>>().join("\n"))
    }
}

/// JSON lets some characters that steer a terminal stand as they are. As escapes they mean the same.
fn escape_controls(json: &str) -> String {
    let escape = |letter: char| {
        let plain = letter.to_string();
        if terminal::defuse(&plain) == plain {
            plain
        } else {
            format!("\\u{:04x}", u32::from(letter))
        }
    };
    json.chars().map(escape).collect()
}
