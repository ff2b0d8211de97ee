use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use super::resolve::resolve;
use crate::{Destination, ExportError, Result};

/// The files that a job read, which it must not write over under any of their names.
#[derive(Clone, Debug, Default)]
pub struct InputGuard {
    inputs: HashMap<Identity, PathBuf>,
}

impl InputGuard {
    /// Protects the file at `path`. Anything but a regular file is ignored, since writing cannot destroy it.
    pub fn protect(&mut self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        self.inputs
            .extend(identify(path).map(|identity| (identity, path.into())));
    }

    /// Refuses a destination that is a protected file.
    pub fn check(&self, destination: &Destination) -> Result<()> {
        let Some(output) = destination.path() else {
            return Ok(());
        };
        match identify(output).and_then(|identity| self.inputs.get(&identity)) {
            Some(input) => Err(ExportError::OverwritesInput {
                output: output.into(),
                input: input.clone(),
            }),
            None => Ok(()),
        }
    }
}

impl<P: AsRef<Path>> FromIterator<P> for InputGuard {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Self {
        let mut guard = Self::default();
        paths.into_iter().for_each(|path| guard.protect(path));
        guard
    }
}

/// Device and inode.
#[cfg(unix)]
type Identity = (u64, u64);

#[cfg(unix)]
fn identify(path: &Path) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;
    let metadata = resolve(path).ok()?.metadata().ok()?;
    metadata.is_file().then(|| (metadata.dev(), metadata.ino()))
}

/// The canonical path. Hard links go unnoticed, but a rename over one leaves the others as they were.
#[cfg(not(unix))]
type Identity = PathBuf;

#[cfg(not(unix))]
fn identify(path: &Path) -> Option<Identity> {
    resolve(path).ok()?.canonicalize().ok().filter(|path| path.is_file())
}
