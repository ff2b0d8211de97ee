//! The entries of folders, by any spelling of their names.

use std::{
    collections::VecDeque,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::{Assets, EntryKind, is_model};

/// The most files and folders that one search looks through.
const MAX_ENTRIES: usize = 500_000;

/// What is known of each folder that has been looked into.
#[derive(Default)]
pub struct Listings(Mutex<HashMap<PathBuf, Arc<Listing>>>);

#[derive(Default)]
struct Listing {
    names: OnceLock<HashMap<OsString, OsString>>,
    holds_model: OnceLock<bool>,
}

/// One spelling for a name in any letter case and either Unicode form.
fn folded(name: &OsStr) -> OsString {
    name.to_str().map_or_else(
        || name.to_ascii_lowercase(),
        |name| name.to_lowercase().nfc().collect::<String>().into(),
    )
}

impl Listings {
    fn of(&self, folder: &Path) -> Arc<Listing> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(folder.to_owned())
            .or_default()
            .clone()
    }

    /// The entry of `folder` called `name`, in any letter case and either Unicode form.
    pub fn entry(&self, files: &dyn Assets, folder: &Path, name: &OsStr) -> Option<PathBuf> {
        let list = || {
            let mut names = files.list(folder).unwrap_or_default();
            names.sort();
            names.into_iter().map(|name| (folded(&name), name)).collect()
        };
        self.of(folder)
            .names
            .get_or_init(list)
            .get(&folded(name))
            .map(|name| folder.join(name))
    }

    /// Whether there is a model in or below `folder`.
    pub fn holds_model(&self, files: &dyn Assets, folder: &Path) -> bool {
        *self
            .of(folder)
            .holds_model
            .get_or_init(|| files_below(files, [folder.to_owned()]).any(|path| is_model(&path)))
    }
}

/// The ordinary files in and below `folders`, nearer ones first. No link is followed.
pub fn files_below(files: &dyn Assets, folders: impl IntoIterator<Item = PathBuf>) -> impl Iterator<Item = PathBuf> {
    let mut waiting = VecDeque::from_iter(folders);
    let mut listed = foldhash::HashSet::default();
    let entries = std::iter::from_fn(move || {
        let path = waiting.pop_front()?;
        let kind = files.kind(&path).ok();
        if kind == Some(EntryKind::Folder) && listed.insert(path.clone()) {
            waiting.extend(
                files
                    .list(&path)
                    .unwrap_or_default()
                    .into_iter()
                    .map(|name| path.join(name)),
            );
        }
        Some(matches!(kind, Some(EntryKind::File(_))).then_some(path))
    });
    entries.take(MAX_ENTRIES).flatten()
}
