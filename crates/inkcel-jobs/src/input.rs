//! What a job is given to draw.

use std::{
    ffi::OsStr,
    fs, io,
    path::{Path, PathBuf},
};

use inkcel_import as import;
use inkcel_render::{Error, Loader, Result};
use inkcel_scene::Scene;

/// One thing to draw, or a folder of them.
#[derive(Clone, Debug)]
pub enum Input {
    /// A model, a scene file, or a folder that has models in it or below it.
    Path(PathBuf),
    /// A scene made in memory, and the name that `{model}` stands for.
    Scene(String, Box<Scene>),
}

impl<P: Into<PathBuf>> From<P> for Input {
    fn from(path: P) -> Self {
        Self::Path(path.into())
    }
}

impl Input {
    /// The built-in demo.
    pub fn demo() -> Self {
        Self::Scene("demo".into(), Box::default())
    }

    /// What messages call it.
    pub fn label(&self) -> &Path {
        match self {
            Self::Path(path) => path,
            Self::Scene(name, _) => name.as_ref(),
        }
    }

    /// What `{model}` stands for.
    pub fn name(&self) -> &OsStr {
        match self {
            Self::Path(path) => path.file_stem().unwrap_or_default(),
            Self::Scene(name, _) => name.as_ref(),
        }
    }

    /// Its scene. No model is read yet.
    pub fn open(&self, loader: &mut Loader) -> Result<Scene> {
        match self {
            Self::Path(path) => loader.open(path),
            Self::Scene(_, scene) => Ok(Scene::clone(scene)),
        }
    }
}

/// A job's inputs, with each folder replaced by the models in and below it, in the order of their paths.
#[derive(Default)]
pub struct Expanded {
    pub inputs: Vec<Input>,
    pub folders: Vec<PathBuf>,
    /// The links that lead out of their folder, and are passed over.
    pub escapes: Vec<PathBuf>,
}

impl Expanded {
    pub fn new(inputs: &[Input]) -> Result<Self> {
        let mut expanded = Self::default();
        for input in inputs {
            match input {
                Input::Path(path) if path.as_os_str().is_empty() => {
                    return Err(Error::usage("an input's path is empty"));
                }
                Input::Path(folder) if folder.is_dir() => expanded.add_folder(folder)?,
                _ => expanded.inputs.push(input.clone()),
            }
        }
        Ok(expanded)
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let real = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let stays = |path: &PathBuf| !path.is_symlink() || path.canonicalize().is_ok_and(|it| it.starts_with(&real));
        let (inside, outside): (Vec<_>, Vec<_>) = models_in(folder)?.into_iter().partition(stays);
        if inside.is_empty() {
            let problem = "its only models are links that lead out of it. Name them one by one".into();
            return Err(Error::Folder {
                folder: folder.into(),
                problem,
            });
        }
        self.inputs.extend(inside.into_iter().map(Input::Path));
        self.escapes.extend(outside);
        self.folders.push(folder.to_owned());
        Ok(())
    }
}

fn models_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut models = Vec::new();
    let problem = match search(folder, &mut models) {
        Ok(()) if !models.is_empty() => return Ok(models),
        Ok(()) => "there is no model in this folder or below it. Name scene files one by one".into(),
        Err(error) => format!("the folder cannot be searched: {error}"),
    };
    Err(Error::Folder {
        folder: folder.into(),
        problem,
    })
}

/// Hidden names are passed over, and so are links to folders, which may form a loop.
fn search(folder: &Path, models: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            search(&path, models)?;
        } else if import::is_model(&path) && path.is_file() {
            models.push(path);
        }
    }
    Ok(())
}
