//! The names and the format of a job's files.

use std::path::{self, Path, PathBuf};

use super::{Input, Job};
use crate::{
    Error, Result,
    export::{Destination, ExportError, Fields, Format, Pattern},
};

/// A job's output, checked against what the job asks for.
pub struct Naming {
    pattern: Pattern,
    pub format: Format,
}

impl Naming {
    pub fn new(job: &Job) -> Result<Self> {
        let pattern = Pattern::new(match &job.output {
            Some(folder) if is_folder(folder) => folder.join(default_name(job)),
            Some(path) => path.clone(),
            None => default_name(job),
        });
        let example = pattern.fill(Fields { frame: 1, model: "MODEL".as_ref(), pass: "PASS" });
        let format = job.encoding.format_for(&example).map_err(Error::usage)?;
        if job.timing.wants_several() && !pattern.has_frame() && !format.animates() {
            return Err(Error::usage(ExportError::NotAnimated(format)));
        }
        Ok(Self { pattern, format })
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

    /// Where `frame`, counted from 0, goes.
    pub fn destination(&self, input: &Input, frame: u32) -> Destination {
        self.pattern.fill(Fields { frame: frame + 1, model: input.name(), pass: "picture" })
    }
}

fn is_folder(path: &Path) -> bool {
    path.to_string_lossy().ends_with(path::is_separator) || (path.is_dir() && path.as_os_str() != "-")
}

/// `.toon` keeps it off `MODEL.png`, which is often the model's texture.
fn default_name(job: &Job) -> PathBuf {
    let format = job.encoding.format.unwrap_or(Format::Png);
    let is_still = matches!(format, Format::Png) || !format.animates();
    let frame = if is_still && (job.timing.turntable.is_some() || job.timing.frames.is_some()) { ".####" } else { "" };
    format!("{{model}}.toon{frame}.{}", format.to_string().to_lowercase()).into()
}
