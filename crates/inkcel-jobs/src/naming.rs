//! The names and the format of a job's files.

use std::path::{self, Path, PathBuf};

use inkcel_engines::Target;
use inkcel_export::{Destination, ExportError, Fields, Format, Pattern, SheetFiles};
use inkcel_render::{Error, Pass, Result};

use crate::{Input, Job, Product, Timing};

/// A job's output, checked against what the job asks for.
pub struct Naming {
    pattern: Pattern,
    pub format: Format,
    /// The passes that get files, each once.
    pub passes: Vec<Pass>,
}

impl Naming {
    pub fn new(job: &Job) -> Result<Self> {
        let passes = match &job.product {
            Product::Passes(passes) => Pass::ALL.into_iter().filter(|pass| passes.contains(pass)).collect(),
            Product::Sprites(_) => vec![Pass::Picture],
            Product::Engine(target) => return Self::for_engine(job, *target),
        };
        let path = match &job.output {
            Some(folder) if is_folder(folder) => folder.join(default_name(job)),
            Some(path) => path.clone(),
            None => default_name(job),
        };
        let pattern = Pattern::new(&path);
        let example = Destination::new(path);
        if pattern.undoes_a_blank() {
            return Err(Error::Usage(format!(
                "in {example}, the .. would send several files to one place: take it out"
            )));
        }
        let format = job.encoding.format_for(&example).map_err(Error::usage)?;
        if matches!(job.product, Product::Sprites(_)) {
            SheetFiles::new(&example, false, false).map_err(Error::usage)?;
        } else if job.timing.wants_several() && !pattern.has_frame() && !format.animates() {
            return Err(Error::usage(ExportError::NotAnimated(format)));
        }
        match passes.len() {
            0 => Err(Error::usage("a job needs at least one pass")),
            count @ 2.. if !pattern.has_pass() => Err(Error::Usage(format!(
                "{count} passes would all write {example}. Tell them apart with {{pass}} in the output, as in {{pass}}.png"
            ))),
            _ => Ok(Self {
                pattern,
                format,
                passes,
            }),
        }
    }

    /// The one destination of each input is its file, or its folder.
    fn for_engine(job: &Job, target: Target) -> Result<Self> {
        let usual = target.default_name("{model}");
        let path = match &job.output {
            Some(folder) if target.is_file() && is_folder(folder) => folder.join(usual),
            Some(path) => path.clone(),
            None => usual.into(),
        };
        let pattern = Pattern::new(&path);
        let problem = match Destination::new(&path) {
            _ if (Timing {
                time: None,
                ..job.timing
            }) != Timing::default() =>
            {
                "an export has no frames: it takes only a time".into()
            }
            Destination::Stdout if !target.is_file() => format!(
                "{} is a folder of files, and cannot go to standard output",
                target.name()
            ),
            file if pattern.has_frame() || pattern.has_pass() || pattern.undoes_a_blank() => {
                format!("in {file}, only {{model}} can be filled in. Write {{#}} for #")
            }
            file if !target.is_file() && path.is_file() => {
                format!("{file} is a file, and {} needs a folder", target.name())
            }
            _ => {
                let (format, passes) = (Format::Png, vec![Pass::Picture]);
                return Ok(Self {
                    pattern,
                    format,
                    passes,
                });
            }
        };
        Err(Error::Usage(problem))
    }

    /// Whether each frame gets a file of its own.
    pub fn is_numbered(&self) -> bool {
        self.pattern.has_frame()
    }

    /// Whether only a motion makes sense of this output.
    pub fn expects_motion(&self) -> bool {
        self.is_numbered() || matches!(self.format, Format::Gif | Format::Apng | Format::Mp4 | Format::WebM)
    }

    /// Whether a clip plays into this output unasked. Into any other it gives a still.
    pub fn takes_motion(&self) -> bool {
        self.expects_motion() || self.format == Format::WebP
    }

    /// Where each pass of `frame`, counted from 0, goes.
    pub fn destinations(&self, input: &Input, frame: u32) -> Vec<Destination> {
        let fields = |pass: &Pass| Fields {
            frame: frame + 1,
            model: input.name(),
            pass: pass.name(),
        };
        self.passes.iter().map(|pass| self.pattern.fill(fields(pass))).collect()
    }
}

fn is_folder(path: &Path) -> bool {
    path.to_string_lossy().ends_with(path::is_separator) || (path.is_dir() && path.as_os_str() != "-")
}

/// `.toon` keeps it off `MODEL.png`, which is often the model's texture.
fn default_name(job: &Job) -> PathBuf {
    let Product::Passes(passes) = &job.product else {
        return "{model}.sheet.png".into();
    };
    let format = job.encoding.format.unwrap_or(Format::Png);
    let is_still = format == Format::Png || !format.animates();
    let frame = if is_still && (job.timing.turntable.is_some() || job.timing.frames.is_some()) {
        ".####"
    } else {
        ""
    };
    let pass = if passes == &[Pass::Picture] { "" } else { ".{pass}" };
    format!("{{model}}.toon{pass}{frame}.{}", format.to_string().to_lowercase()).into()
}
