//! Files that their user goes on to edit. Writing them again replaces only those that are still as they were written.

use std::{
    collections::BTreeMap,
    fs,
    path::{Component, Path},
};

use super::Group;
use crate::{Destination, ExportError, Result};

/// Lists what was written into its folder: a checksum, a length and a path to a line.
const RECORD: &str = ".inkcel-export";
/// Stands in a single file, near its start, just before that file's checksum.
const SEAL: &str = "inkcel, checksum ";
const UNSEALED: &str = "00000000";

/// What a file says made it, until [`seal`] has put its checksum there.
pub fn unsealed_generator() -> String {
    format!("{SEAL}{UNSEALED}")
}

fn checksum_place(file: &[u8]) -> Option<std::ops::Range<usize>> {
    let start = file
        .windows(SEAL.len())
        .take(256)
        .position(|it| it == SEAL.as_bytes())?
        + SEAL.len();
    Some(start..start + UNSEALED.len()).filter(|place| place.end <= file.len())
}

/// Puts the checksum of `file` into its [`unsealed_generator`].
pub fn seal(file: &mut [u8]) {
    if let Some(place) = checksum_place(file) {
        file[place.clone()].copy_from_slice(UNSEALED.as_bytes());
        let checksum = format!("{:08x}", crc32fast::hash(file));
        file[place].copy_from_slice(checksum.as_bytes());
    }
}

/// Writes a sealed file, unless another is there that was not written so, or has been changed since.
pub fn save_sealed(bytes: &[u8], destination: &Destination) -> Result<()> {
    if let Some(path) = destination.path().filter(|_| destination.is_written()) {
        let old = fs::read(path).map_err(destination.blame())?;
        let mut sealed = old.clone();
        seal(&mut sealed);
        if checksum_place(&old).is_none() || sealed != old {
            return Err(ExportError::NotExported(destination.clone()));
        }
    }
    destination.write(bytes)
}

fn mark(bytes: &[u8]) -> String {
    format!("{:08x} {}", crc32fast::hash(bytes), bytes.len())
}

/// The mark of the file at `path`, if anything is there. A link or a folder has one that no file has.
fn mark_at(path: &Path) -> Option<String> {
    let is_file = path.symlink_metadata().ok()?.is_file();
    Some(
        is_file
            .then(|| fs::read(path).ok())
            .flatten()
            .map_or_else(String::new, |bytes| mark(&bytes)),
    )
}

/// Each path in the record of `folder`, with its mark. The record may have come from anywhere, so no path leads out.
fn recorded(folder: &Path) -> BTreeMap<String, String> {
    let entry = |line: &str| {
        let (end, _) = line.match_indices(' ').nth(1)?;
        let path = &line[end + 1..];
        let is_within = Path::new(path)
            .components()
            .all(|part| matches!(part, Component::Normal(_)));
        is_within.then(|| (path.to_owned(), line[..end].to_owned()))
    };
    fs::read_to_string(folder.join(RECORD))
        .unwrap_or_default()
        .lines()
        .filter_map(entry)
        .collect()
}

/// What writing some files into a folder would do.
pub struct FolderUpdate<'a> {
    /// The files that are new, or that take the place of an earlier export's.
    pub written: Vec<(Destination, &'a [u8])>,
    /// The files that are left as they are, though they would have changed: the user's, and those that the user has edited.
    pub kept: Vec<Destination>,
    /// The files of an earlier export that this one has no use for, and that nobody has edited.
    pub stale: Vec<Destination>,
    record: (Destination, String),
}

impl<'a> FolderUpdate<'a> {
    /// Compares `files`, each with its path within `folder`, with what is there.
    pub fn new(folder: &Path, files: &'a [(String, Vec<u8>)]) -> Self {
        let mut before = recorded(folder);
        let mut update = Self {
            written: Vec::new(),
            kept: Vec::new(),
            stale: Vec::new(),
            record: (Destination::File(folder.join(RECORD)), String::new()),
        };
        for (name, bytes) in files {
            let path = folder.join(name);
            let (new, last) = (mark(bytes), before.remove(name));
            let is_kept = match mark_at(&path) {
                Some(present) if present == new => false,
                // An editor may save a file in its own way. That is worth a word only if there is news for it.
                Some(present) if last.as_ref() != Some(&present) => {
                    update
                        .kept
                        .extend((last.as_ref() != Some(&new)).then_some(Destination::File(path)));
                    true
                }
                _ => {
                    update.written.push((Destination::File(path), bytes));
                    false
                }
            };
            update
                .record
                .1
                .extend(if is_kept { last } else { Some(new) }.map(|mark| format!("{mark} {name}\n")));
        }
        let real = folder.canonicalize().unwrap_or_default();
        let is_stale = |(name, last): &(String, String)| {
            let path = folder.join(name);
            path.canonicalize().is_ok_and(|it| it.starts_with(&real)) && mark_at(&path).as_ref() == Some(last)
        };
        update.stale.extend(
            before
                .into_iter()
                .filter(is_stale)
                .map(|(name, _)| Destination::File(folder.join(name))),
        );
        update
    }

    /// Does it. None of the old files changes until all the new ones are whole.
    pub fn commit(&self) -> Result<()> {
        let mut group = Group::default();
        self.written
            .iter()
            .try_for_each(|(destination, bytes)| group.add(destination.clone(), bytes))?;
        group.add(self.record.0.clone(), self.record.1.as_bytes())?;
        group.commit(&self.stale)
    }
}
