use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use tempfile::TempPath;

/// A file being written, which takes its real name only once it is whole. Dropped before that, it vanishes.
///
/// On Linux it has no name at all until then, so even a killed process leaves nothing behind. Elsewhere, and on file
/// systems without `O_TMPFILE`, it has a hidden name.
pub struct Staged {
    pub file: File,
    hidden_name: Option<TempPath>,
}

impl Staged {
    /// An empty file in `folder`, with the permissions that any new file gets.
    pub fn create(folder: &Path) -> io::Result<Self> {
        match unnamed::create(folder) {
            Some(file) => Ok(Self {
                file,
                hidden_name: None,
            }),
            None => Self::create_named(folder),
        }
    }

    fn create_named(folder: &Path) -> io::Result<Self> {
        let (file, name) = hidden_names()
            .make_in(folder, |path| File::create_new(path))?
            .into_parts();
        Ok(Self {
            file,
            hidden_name: Some(name),
        })
    }

    /// A path by which another program can open it.
    pub fn path(&self) -> PathBuf {
        self.hidden_name
            .as_ref()
            .map_or_else(|| unnamed::path(&self.file), |name| name.to_path_buf())
    }

    /// Names it `target`, in the folder where it was created, replacing any file there in one step.
    pub fn publish(self, target: &Path) -> io::Result<()> {
        if self.hidden_name.is_none() && unnamed::link(&self.file, target).is_ok() {
            return Ok(());
        }
        // A link cannot replace a file, but a rename can.
        Ok(self.into_hidden(target)?.persist(target)?)
    }

    /// Closes it under a hidden name, ready to take the place of `target`.
    pub fn into_hidden(self, target: &Path) -> io::Result<TempPath> {
        if let Ok(replaced) = fs::metadata(target) {
            // Some file systems have no permissions to set, which is no reason to lose the output.
            _ = self.file.set_permissions(replaced.permissions());
        }
        let folder = target.parent().unwrap_or(target);
        let link = || {
            Ok(hidden_names()
                .make_in(folder, |name| unnamed::link(&self.file, name))?
                .into_temp_path())
        };
        self.hidden_name.map_or_else(link, Ok)
    }
}

fn hidden_names() -> tempfile::Builder<'static, 'static> {
    let mut names = tempfile::Builder::new();
    names.prefix(".inkcel-").suffix(".part");
    names
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::*;

    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        // Without /proc it could never be given a name.
        path(&file).exists().then_some(file)
    }

    pub fn path(file: &File) -> PathBuf {
        // /proc numbers processes as its own namespace does, which `process::id` may not.
        let process = fs::read_link("/proc/self").unwrap_or_default();
        Path::new("/proc")
            .join(process)
            .join(format!("fd/{}", file.as_raw_fd()))
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, path(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::*;

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn path(_: &File) -> PathBuf {
        PathBuf::new()
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_file_with_a_hidden_name_is_published_or_removed() {
        let folder = tempfile::tempdir().unwrap();
        drop(Staged::create_named(folder.path()).unwrap());
        let mut staged = Staged::create_named(folder.path()).unwrap();
        staged.file.write_all(b"whole").unwrap();
        staged.publish(&folder.path().join("out")).unwrap();
        assert_eq!(fs::read(folder.path().join("out")).unwrap(), b"whole");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
