//! Where files come from. All reading goes through [`Assets`].

use std::{
    collections::BTreeMap,
    ffi::OsString,
    fs,
    io::{self, ErrorKind, Read},
    path::{Component, Path, PathBuf},
    sync::Arc,
};

/// What a path leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    /// An ordinary file of this many bytes.
    File(u64),
    /// A folder.
    Folder,
    /// A symbolic link.
    Link,
    /// A pipe, a device or the like.
    Other,
}

/// A tree of files.
pub trait Assets: Send + Sync {
    /// Opens a file.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// What is at `path`. A link is not followed.
    fn kind(&self, path: &Path) -> io::Result<EntryKind>;

    /// The names in a folder, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>>;

    /// The absolute path, with no link or `..` in it, of something that exists.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    /// What `path` leads to, through any links.
    fn target_kind(&self, path: &Path) -> io::Result<EntryKind> {
        self.kind(&self.real_path(path)?)
    }
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Assets for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(fs::File::open(path)?))
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        path.symlink_metadata().map(kind_of)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Path::new(".").join(path).canonicalize()
    }

    /// A pipe that the shell has opened has no real path.
    fn target_kind(&self, path: &Path) -> io::Result<EntryKind> {
        path.metadata().map(kind_of)
    }
}

fn kind_of(about: fs::Metadata) -> EntryKind {
    match about.file_type() {
        kind if kind.is_file() => EntryKind::File(about.len()),
        kind if kind.is_dir() => EntryKind::Folder,
        kind if kind.is_symlink() => EntryKind::Link,
        _ => EntryKind::Other,
    }
}

/// Files in memory, by their paths. The paths make up the folders, and nothing else exists.
///
/// ```
/// use inkcel_import::{Importer, Memory};
///
/// let files = Memory::from_iter([
///     ("sail/sail.obj", &b"mtllib sail.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"[..]),
///     ("sail/sail.mtl", b"newmtl red\nKd 1 0 0"),
/// ]);
/// let sail = Importer::with_assets(files, Default::default()).model("sail/sail.obj".as_ref())?;
/// assert_eq!(sail.model.materials[0].color.unwrap().to_bytes(), [255, 0, 0, 255]);
/// # Ok::<(), inkcel_import::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Memory {
    files: BTreeMap<PathBuf, Arc<[u8]>>,
}

impl Memory {
    /// Adds a file, in place of any that has its path.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Arc<[u8]>>) {
        self.files.insert(rooted(path.as_ref()), bytes.into());
    }

    /// The paths of the files in and below `folder`, from there on.
    fn below(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        let folder = rooted(folder);
        self.files
            .range(folder.clone()..)
            .map_while(move |(path, _)| path.strip_prefix(&folder).ok())
    }
}

impl<P: AsRef<Path>, B: Into<Arc<[u8]>>> FromIterator<(P, B)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        let mut memory = Self::default();
        files.into_iter().for_each(|(path, bytes)| memory.insert(path, bytes));
        memory
    }
}

impl Assets for Memory {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let bytes = self.files.get(&rooted(path)).ok_or(ErrorKind::NotFound)?;
        Ok(Box::new(&**bytes))
    }

    fn kind(&self, path: &Path) -> io::Result<EntryKind> {
        match self.files.get(&rooted(path)) {
            Some(bytes) => Ok(EntryKind::File(bytes.len() as u64)),
            None => self
                .below(path)
                .next()
                .map(|_| EntryKind::Folder)
                .ok_or(ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let mut names: Vec<OsString> = self
            .below(folder)
            .filter_map(|rest| Some(rest.iter().next()?.into()))
            .collect();
        names.dedup();
        Ok(names)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.kind(path).map(|_| rooted(path))
    }
}

fn rooted(path: &Path) -> PathBuf {
    without_dots(&Path::new("/").join(path))
}

/// `path` with each `..` taken out, and the name before it.
pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}
