//! The pictures that a scene names, each opened once.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use inkcel_import::{EntryKind, Importer};
use inkcel_scene::{
    Fault,
    model::{Bitmap, Image},
};

use crate::workers::lock;

const FACES: [&str; 6] = ["px", "nx", "py", "ny", "pz", "nz"];

/// The pictures that a loader and its stages have opened.
#[derive(Clone, Default)]
pub(crate) struct Opened(Arc<Mutex<HashMap<PathBuf, Image>>>);

impl Opened {
    pub fn forget(&self, path: &Path) {
        lock(&self.0).remove(path);
    }
}

/// What is in `folder`, if it is one.
pub(crate) fn entries(importer: &Importer, folder: &Path) -> Vec<PathBuf> {
    importer
        .assets()
        .list(folder)
        .unwrap_or_default()
        .into_iter()
        .map(|name| folder.join(name))
        .collect()
}

/// Opens pictures for one stage, and notes which.
pub(crate) struct Pictures {
    importer: Importer,
    opened: Opened,
    read: Mutex<BTreeSet<PathBuf>>,
}

impl Pictures {
    pub fn new(importer: Importer, opened: Opened) -> Self {
        Self {
            importer,
            opened,
            read: Mutex::default(),
        }
    }

    pub fn read(&self) -> Vec<PathBuf> {
        lock(&self.read).iter().cloned().collect()
    }

    fn note(&self, path: &Path) {
        lock(&self.read).insert(path.to_owned());
    }
}

impl inkcel_frame::Files for Pictures {
    fn image(&self, path: &Path) -> Result<Image, Fault> {
        self.note(path);
        let mut opened = lock(&self.opened.0);
        if !opened.contains_key(path) {
            opened.insert(
                path.to_owned(),
                self.importer
                    .image(path)
                    .map_err(|error| Fault::new(error.to_string()))?,
            );
        }
        Ok(opened[path].clone())
    }

    fn cube_faces(&self, path: &Path) -> Result<Option<[Image; 6]>, Fault> {
        let mut files: Vec<PathBuf> = match self.importer.assets().target_kind(path) {
            Ok(EntryKind::Folder) => entries(&self.importer, path),
            _ => return Ok(None),
        };
        files.sort();
        let face = |name: &str| match files
            .iter()
            .find(|file| file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name)))
        {
            Some(file) => self.image(file),
            None => {
                let folder = path.display();
                let faces = FACES.join(", ");
                Err(Fault::new(format!(
                    "{folder}: it has no {name}.png. A cubemap's folder holds {faces}"
                )))
            }
        };
        Ok(FACES
            .into_iter()
            .map(face)
            .collect::<Result<Vec<_>, _>>()?
            .try_into()
            .ok())
    }

    fn panorama(&self, path: &Path) -> Result<Bitmap<[f32; 3]>, Fault> {
        self.note(path);
        self.importer
            .panorama(path)
            .map_err(|error| Fault::new(error.to_string()))
    }
}
