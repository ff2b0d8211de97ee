use std::{
    fmt,
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::Sink;
use crate::{ExportError, Format, Result};

/// Where an output goes.
///
/// A file appears whole or not at all, and its missing folders are made. A symbolic link is followed. A device or a
/// FIFO is written to, never replaced.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Destination {
    /// The file at this path.
    File(PathBuf),
    /// Standard output.
    Stdout,
}

impl Destination {
    /// The file at `path`, or standard output for `-`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        if path.as_os_str() == "-" {
            Self::Stdout
        } else {
            Self::File(path)
        }
    }

    /// The file's path.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Stdout => None,
        }
    }

    /// The format that its extension names. Standard output, and a device or FIFO with no extension, take PNG.
    pub fn format(&self) -> Result<Format> {
        match self.path() {
            Some(path) if path.extension().is_some() || !super::sink::is_stream(path) => Format::of(path),
            _ => Ok(Format::Png),
        }
    }

    /// The file that writing reaches, as an absolute path with no links and no `..`.
    pub fn resolved(&self) -> Option<PathBuf> {
        self.path()
            .map(|path| super::resolve::resolve(path).unwrap_or_else(|_| path.to_owned()))
    }

    /// Whether it is a file with something in it.
    pub fn is_written(&self) -> bool {
        self.path()
            .and_then(|path| path.metadata().ok())
            .is_some_and(|file| file.is_file() && file.len() > 0)
    }

    /// Writes `bytes` as the whole output.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.write_with(|sink| sink.write_all(bytes))
    }

    /// Keeps what `fill` writes, if it succeeds.
    pub(crate) fn write_with(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let write = || {
            let mut out = Sink::buffered(self)?;
            fill(&mut out)?;
            out.into_inner()?.commit()
        };
        write().map_err(self.blame())
    }

    /// Turns a system error into one that names this destination.
    pub(crate) fn blame(&self) -> impl Fn(io::Error) -> ExportError {
        |reason| ExportError::Write {
            destination: self.clone(),
            reason,
        }
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(out),
            Self::Stdout => out.write_str("standard output"),
        }
    }
}
