//! Notices files that change. It polls, which also works on network drives and for files that editors replace.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc},
    time::{Duration, SystemTime},
};

use eframe::egui::Context;

const INTERVAL: Duration = Duration::from_millis(150);

/// A file's time and length, or nothing while it is missing.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

struct Watched {
    /// As the window knows it.
    known: Stamp,
    /// At the last poll.
    seen: Stamp,
}

impl Watched {
    /// Whether it has changed and then held still for a poll, as a file does once it is written to its end.
    fn has_settled(&mut self, now: Stamp) -> bool {
        let settled = std::mem::replace(&mut self.seen, now) == now && self.known != now;
        if settled {
            self.known = now;
        }
        settled
    }
}

type Files = Mutex<HashMap<PathBuf, Watched>>;

fn lock(files: &Files) -> MutexGuard<'_, HashMap<PathBuf, Watched>> {
    files.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Watcher {
    files: Arc<Files>,
    changes: mpsc::Receiver<PathBuf>,
}

impl Watcher {
    /// Starts a thread that wakes `window` for each change, and ends when the watcher is dropped.
    pub fn start(window: &Context) -> Self {
        let files = Arc::<Files>::default();
        let (report, changes) = mpsc::channel();
        let shared = Arc::downgrade(&files);
        let window = window.clone();
        std::thread::spawn(move || {
            while let Some(files) = shared.upgrade() {
                let paths: Vec<PathBuf> = lock(&files).keys().cloned().collect();
                for path in paths {
                    // A slow drive is asked outside the lock, which the window takes too.
                    let now = stamp(&path);
                    if lock(&files).get_mut(&path).is_some_and(|file| file.has_settled(now)) {
                        _ = report.send(path);
                        window.request_repaint();
                    }
                }
                std::thread::sleep(INTERVAL);
            }
        });
        Self { files, changes }
    }

    /// Watches `path` from now on, if it is not watched yet.
    pub fn watch(&self, path: &Path) {
        let mut files = lock(&self.files);
        if !files.contains_key(path) {
            let now = stamp(path);
            files.insert(path.to_owned(), Watched { known: now, seen: now });
        }
    }

    /// Takes `path` as it is now to be known, since the window has just written it.
    pub fn accept(&self, path: &Path) {
        lock(&self.files).remove(path);
        self.watch(path);
    }

    pub fn clear(&self) {
        lock(&self.files).clear();
    }

    /// The files that have changed since the last call.
    pub fn changes(&self) -> Vec<PathBuf> {
        self.changes.try_iter().collect()
    }
}
