use std::{
    env,
    fs::{self, File},
    io::{self, BufWriter, ErrorKind, Seek, Write},
    path::{self, Path, PathBuf},
};

use super::{resolve::resolve, staged::Staged};
use crate::Destination;

/// Large enough that most pictures take a few system calls.
const BUFFER_BYTES: usize = 1 << 17;

/// An open [`Destination`]. A file is only kept by [`Sink::commit`].
pub enum Sink {
    File {
        staged: Staged,
        target: PathBuf,
    },
    /// A whole file that waits under a hidden name.
    Closed {
        name: tempfile::TempPath,
        target: PathBuf,
    },
    Stream(Box<dyn Write + Send>),
}

impl Sink {
    pub fn buffered(destination: &Destination) -> io::Result<BufWriter<Self>> {
        Ok(BufWriter::with_capacity(BUFFER_BYTES, Self::open(destination)?))
    }

    pub fn open(destination: &Destination) -> io::Result<Self> {
        let stream: Box<dyn Write + Send> = match destination.path() {
            None => Box::new(io::stdout()),
            Some(path) if is_stream(path) => Box::new(File::options().append(true).open(path)?),
            Some(path) => return Self::stage(path),
        };
        Ok(Self::Stream(stream))
    }

    fn stage(path: &Path) -> io::Result<Self> {
        let target = resolve(path)?;
        let existing = fs::metadata(&target).ok();
        if names_folder(path) || existing.as_ref().is_some_and(|existing| existing.is_dir()) {
            return Err(ErrorKind::IsADirectory.into());
        }
        if is_stream(&target) {
            return Self::open(&Destination::File(target));
        }
        if existing.is_some_and(|existing| existing.permissions().readonly()) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        let folder = target.parent().ok_or(ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        Ok(Self::File {
            staged: Staged::create(folder)?,
            target,
        })
    }

    /// Ends the writing of a file, so that committing is only a rename.
    pub fn closed(self) -> io::Result<Self> {
        let Self::File { staged, target } = self else {
            return Ok(self);
        };
        Ok(Self::Closed {
            name: staged.into_hidden(&target)?,
            target,
        })
    }

    pub fn commit(self) -> io::Result<()> {
        match self {
            Self::Closed { name, target } => Ok(name.persist(target)?),
            Self::File { staged, target } => staged.publish(&target),
            Self::Stream(mut stream) => stream.flush(),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::File { staged, .. } => &mut staged.file,
            Self::Stream(stream) => stream,
            Self::Closed { .. } => unreachable!("nothing writes to a file that it has closed"),
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// An open [`Destination`] for formats that seek back to their header. A stream gets a copy of a temporary file.
pub struct Spool {
    pub staged: Staged,
    end: SpoolEnd,
}

enum SpoolEnd {
    Publish(PathBuf),
    Copy(Sink),
}

impl Spool {
    pub fn open(destination: &Destination) -> io::Result<Self> {
        Ok(match Sink::open(destination)? {
            Sink::File { staged, target } => Self {
                staged,
                end: SpoolEnd::Publish(target),
            },
            stream => Self {
                staged: Staged::create(&env::temp_dir())?,
                end: SpoolEnd::Copy(stream),
            },
        })
    }

    pub fn commit(mut self) -> io::Result<()> {
        match self.end {
            SpoolEnd::Publish(target) => self.staged.publish(&target),
            SpoolEnd::Copy(mut stream) => {
                self.staged.file.rewind()?;
                io::copy(&mut self.staged.file, &mut stream)?;
                stream.commit()
            }
        }
    }
}

/// Whether `path` is a device, a FIFO, or a descriptor that the shell has opened already.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor = ["/dev/stdout", "/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|name| path.starts_with(name));
    fs::metadata(path).is_ok_and(|found| !found.is_dir() && (is_descriptor || !found.is_file()))
}

/// Whether `path` ends with a separator.
pub fn names_folder(path: &Path) -> bool {
    path.as_os_str()
        .as_encoded_bytes()
        .last()
        .is_some_and(|&last| path::is_separator(last.into()))
}
