use std::{
    fs,
    io::{ErrorKind, Write},
};

use super::Sink;
use crate::{Destination, Result};

/// With more files than this waiting, they take hidden names and are closed.
const MOST_OPEN: usize = 64;

/// Files that belong together. None of the old ones changes until all the new ones are whole.
#[derive(Default)]
pub struct Group {
    waiting: Vec<(Destination, Sink)>,
}

impl Group {
    pub fn add(&mut self, destination: Destination, bytes: &[u8]) -> Result<()> {
        let write = || {
            let mut sink = Sink::open(&destination)?;
            sink.write_all(bytes)?;
            if self.waiting.len() >= MOST_OPEN {
                sink.closed()
            } else {
                Ok(sink)
            }
        };
        let sink = write().map_err(destination.blame())?;
        self.waiting.push((destination, sink));
        Ok(())
    }

    /// Gives the files their names, in the order in which they were added, and removes those that are `stale`.
    pub fn commit(self, stale: &[Destination]) -> Result<()> {
        // A new name may need room on the disk. Renaming over an old one does not.
        let close = |(destination, sink): (Destination, Sink)| {
            let sink = sink.closed().map_err(destination.blame())?;
            Ok((destination, sink))
        };
        for (destination, sink) in self.waiting.into_iter().map(close).collect::<Result<Vec<_>>>()? {
            sink.commit().map_err(destination.blame())?;
        }
        for destination in stale {
            match destination.path().map_or(Ok(()), fs::remove_file) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(destination.blame()(error)),
                _ => {}
            }
        }
        Ok(())
    }
}
