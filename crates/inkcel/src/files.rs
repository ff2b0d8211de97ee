//! The pictures that a scene names, each opened once.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use inkcel_scene::model::{Bitmap, Image};

const FACES: [&str; 6] = ["px", "nx", "py", "ny", "pz", "nz"];

/// Opens pictures for one stage, and notes which.
pub(crate) struct Pictures<'a> {
    pub opened: Mutex<&'a mut HashMap<PathBuf, Image>>,
    pub read: Mutex<Vec<PathBuf>>,
}

impl Pictures<'_> {
    fn note(&self, path: &Path) {
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if !read.iter().any(|known| known == path) {
            read.push(path.to_owned());
        }
    }
}

impl inkcel_frame::Files for Pictures<'_> {
    fn image(&self, path: &Path) -> Result<Image, String> {
        self.note(path);
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if !opened.contains_key(path) {
            opened.insert(path.to_owned(), inkcel_import::open_image(path).map_err(|error| error.to_string())?);
        }
        Ok(opened[path].clone())
    }

    fn cube_faces(&self, path: &Path) -> Result<Option<[Image; 6]>, String> {
        let Ok(entries) = path.read_dir() else { return Ok(None) };
        let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        files.sort();
        let face = |name: &str| match files
            .iter()
            .find(|file| file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name)))
        {
            Some(file) => self.image(file),
            None => {
                Err(format!("{}: it has no {name}.png. A cubemap's folder holds {}", path.display(), FACES.join(", ")))
            }
        };
        Ok(FACES.into_iter().map(face).collect::<Result<Vec<_>, _>>()?.try_into().ok())
    }

    fn panorama(&self, path: &Path) -> Result<Bitmap<[f32; 3]>, String> {
        self.note(path);
        inkcel_import::load_panorama(path).map_err(|error| error.to_string())
    }
}
