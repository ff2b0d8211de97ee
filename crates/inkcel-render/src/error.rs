use std::path::PathBuf;

use inkcel_scene::{Fault, SceneError};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. It prints as a message for the user: the file, the place, the problem and the likely fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A key of a scene or a look cannot be used.
    #[error("{}{error}", file.as_ref().map(|file| format!("{}: ", file.display())).unwrap_or_default())]
    Scene {
        /// The file that holds the key, if one does.
        file: Option<PathBuf>,
        /// The key and the problem.
        error: Box<SceneError>,
    },
    /// A file cannot be read.
    #[error(transparent)]
    Import(#[from] inkcel_import::Error),
    /// Part of a model cannot be read, and the loader is strict.
    #[error("{0}")]
    Incomplete(String),
    /// A file cannot be written.
    #[error(transparent)]
    Export(#[from] inkcel_export::ExportError),
    /// The GPU cannot draw, and the CPU was not allowed to.
    #[error("{0}. The CPU back end draws the same picture")]
    Gpu(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// A job asks for something that cannot be done, whatever its inputs hold.
    #[error("{0}")]
    Usage(String),
    /// The frames that a job asks for do not suit an input's motion.
    #[error("{0}")]
    Timing(String),
    /// The machine has too little memory for the pictures that were asked for.
    #[error("this needs {:.1} GiB of memory, which the machine does not give: ask for a smaller size or fewer passes", *bytes as f64 / f64::from(1 << 30))]
    Memory {
        /// What they need.
        bytes: u64,
    },
    /// A folder gives a job no inputs.
    #[error("{}: {problem}", folder.display())]
    Folder {
        /// The folder.
        folder: PathBuf,
        /// Why not.
        problem: String,
    },
    /// The work on one input of a job panicked. The others carry on.
    #[error("inkcel failed on it, which is a bug. Please report it, with the file")]
    Panicked,
    /// The watcher of a job stopped it.
    #[error("the job was cancelled")]
    Cancelled,
}

impl Error {
    /// A [`Self::Usage`].
    pub fn usage(problem: impl ToString) -> Self {
        Self::Usage(problem.to_string())
    }
}

impl From<SceneError> for Error {
    fn from(error: SceneError) -> Self {
        Self::Scene {
            file: None,
            error: Box::new(error),
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        SceneError::from(fault).into()
    }
}

#[cfg(feature = "gpu")]
impl From<inkcel_gpu::GpuError> for Error {
    fn from(error: inkcel_gpu::GpuError) -> Self {
        Self::Gpu(Box::new(error))
    }
}
