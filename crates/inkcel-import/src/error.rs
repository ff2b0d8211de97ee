//! Why a file could not be read.

use std::{
    fmt, io,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
};

use crate::text::printable;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Makes an [`Error`] of a kind, with a formatted problem.
macro_rules! error {
    ($kind:ident, $($problem:tt)*) => {
        $crate::Error::new($crate::ErrorKind::$kind, format!($($problem)*))
    };
}

/// Returns a [`ErrorKind::Damaged`] error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($problem:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(error!(Damaged, $($problem)*));
        }
    };
}

/// What sort of trouble an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file, or one that it names, is not there.
    NotFound,
    /// The system would not read it.
    Io,
    /// It names a file that it may not read.
    Forbidden,
    /// It is of a kind that inkcel does not read.
    Unsupported,
    /// It breaks the rules of its format, or is cut off.
    Damaged,
    /// It is made of [`Arrays`](crate::Arrays) that do not fit together.
    Invalid,
    /// It is past one of the [`limits`](crate::limits).
    Limit,
    /// It holds nothing to draw, or nothing to play.
    Empty,
}

/// Why a file could not be read. It prints as the file, the place, the problem and the likely fix, with no character
/// that could steer a terminal.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    file: PathBuf,
    problem: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, problem: String) -> Self {
        Self {
            kind,
            file: PathBuf::new(),
            problem,
        }
    }

    /// What sort of trouble it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file that was asked for.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The place and the problem, without the file or the general advice.
    pub(crate) fn problem(&self) -> &str {
        &self.problem
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let advice = match self.kind {
            ErrorKind::Damaged => ". Export or download the file again",
            ErrorKind::Limit => ". Simplify the file, or split it",
            _ => "",
        };
        write!(
            out,
            "{}: {}{advice}",
            printable(&self.file.to_string_lossy()),
            printable(&self.problem)
        )
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => error!(NotFound, "there is no such file. Check the path"),
            _ => error!(Io, "it cannot be read: {error}"),
        }
    }
}

/// Says where an error happened, from the inside out.
pub(crate) trait Located {
    fn at(self, place: impl fmt::Display) -> Self;
    fn in_file(self, file: &Path) -> Self;
}

impl<T> Located for Result<T> {
    fn at(self, place: impl fmt::Display) -> Self {
        self.map_err(|error| Error {
            problem: format!("{place}: {}", error.problem),
            ..error
        })
    }

    fn in_file(self, file: &Path) -> Self {
        self.map_err(|error| Error {
            file: file.to_owned(),
            ..error
        })
    }
}

/// The item that a file refers to by `index`, which is a `noun`.
pub(crate) fn item<'a, T>(items: &'a [T], index: usize, noun: &str) -> Result<&'a T> {
    items
        .get(index)
        .ok_or_else(|| error!(Damaged, "there is no {noun} {index}, as the file has {}", items.len()))
}

/// Runs another crate's decoder on a stranger's bytes. If it panics, the bytes are damaged like any others it rejects.
pub(crate) fn contained<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(error!(Damaged, "its data cannot be decoded")))
}

/// The error for what this build leaves out.
#[cfg(not(all(
    feature = "draco",
    feature = "fbx",
    feature = "ktx2",
    feature = "meshopt",
    feature = "pmx"
)))]
pub(crate) fn needs_feature(feature: &str) -> Error {
    error!(
        Unsupported,
        "this build of inkcel cannot read it. Build with the cargo feature `{feature}`"
    )
}
