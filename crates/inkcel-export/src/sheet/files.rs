//! The files of a sheet: those to be written, and those that an older one left.

use std::{
    fs::File,
    io::BufReader,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::{Destination, ExportError, Format, Result};

/// Which files a sheet has.
#[derive(Clone, Debug)]
pub struct SheetFiles {
    /// The picture of its first page.
    path: PathBuf,
    pub(super) pages: usize,
    normals: bool,
    godot: bool,
}

/// The files of one page.
pub(super) struct PageFiles {
    pub picture: PathBuf,
    pub json: PathBuf,
    pub normals: Option<PathBuf>,
}

/// The `meta` of the JSON at `path`, if inkcel wrote it.
fn own_meta(path: &Path) -> Option<Value> {
    let file = File::open(path.is_file().then_some(path)?).ok()?;
    let mut json: Value = serde_json::from_reader(BufReader::new(file)).ok()?;
    Some(json.get_mut("meta")?.take()).filter(|meta| meta["app"] == "inkcel")
}

impl SheetFiles {
    /// Those of a sheet of one page at `destination`, with or without normal maps and a Godot resource.
    pub fn new(destination: &Destination, normals: bool, godot: bool) -> Result<Self> {
        let is_picture = |path: &&Path| matches!(Format::of(path), Ok(Format::Png | Format::WebP));
        let problem = || ExportError::Invalid(format!("a sheet cannot go to {destination}; name a .png or .webp file"));
        Ok(Self {
            path: destination.path().filter(is_picture).ok_or_else(problem)?.into(),
            pages: 1,
            normals,
            godot,
        })
    }

    /// All of them.
    pub fn all(&self) -> Vec<Destination> {
        let pages = self
            .page_files()
            .flat_map(|page| [Some(page.picture), page.normals, Some(page.json)]);
        pages
            .chain([self.godot_file()])
            .flatten()
            .map(Destination::File)
            .collect()
    }

    /// The files of the sheet that is there, if it has all of its own and all that these ask for.
    pub fn finished(&self) -> Option<Vec<Destination>> {
        let older = self.older()?;
        let wanted = Self {
            pages: older.pages,
            ..self.clone()
        }
        .all();
        let is_whole = wanted.iter().chain(&older.all()).all(Destination::is_written);
        (is_whole && (older.normals || !self.normals) && (older.godot || !self.godot)).then_some(wanted)
    }

    /// The files of the older sheet that these do not replace.
    pub fn stale(&self) -> Vec<Destination> {
        let kept: std::collections::HashSet<Destination> = self.all().into_iter().collect();
        self.older()
            .iter()
            .flat_map(Self::all)
            .filter(|file| !kept.contains(file))
            .collect()
    }

    /// Refuses to go on if any file but the one that the user named exists, and is no part of the older sheet.
    pub fn check(&self) -> Result<()> {
        let own = self.older().map(|older| older.all()).unwrap_or_default();
        let is_foreign = |file: &Destination| file.is_written() && !own.contains(file);
        match self.all().into_iter().skip(1).find(is_foreign) {
            Some(file) => Err(ExportError::NotOfSheet {
                file,
                sheet: self.path.clone(),
            }),
            None => Ok(()),
        }
    }

    /// The sheet that is at this place now, as its JSON describes it.
    fn older(&self) -> Option<Self> {
        let meta = own_meta(&self.path.with_extension("json")).filter(|meta| meta["image"] == file_name(&self.path))?;
        if meta["firstPage"].is_string() {
            return None;
        }
        let mut older = Self {
            pages: 1,
            normals: meta["normalMap"].is_string(),
            godot: false,
            path: self.path.clone(),
        };
        if let Some(further) = meta["related_multi_packs"].as_array() {
            older.pages += further.len();
            older.godot = meta["godot"].is_string();
            return Some(older);
        }
        // Release 0.1.0 listed nothing. Its further pages have the same pivot and other animations.
        let continues = |page: &Value| {
            page["slices"] == meta["slices"] && page["frameTags"][0]["name"] != meta["frameTags"][0]["name"]
        };
        older.pages += (2..)
            .map_while(|number| own_meta(&older.page(number).json).filter(continues))
            .count();
        let resource = std::fs::read_to_string(self.path.with_extension("tres")).unwrap_or_default();
        older.godot = resource.contains("metadata/pivot") && resource.contains(&file_name(&self.path));
        Some(older)
    }

    /// Those of page `number`, counted from 1.
    fn page(&self, number: usize) -> PageFiles {
        let picture = if number == 1 {
            self.path.clone()
        } else {
            with_suffix(&self.path, &format!("-{number}"))
        };
        let normals = self.normals.then(|| with_suffix(&picture, ".normal"));
        PageFiles {
            json: picture.with_extension("json"),
            normals,
            picture,
        }
    }

    pub(super) fn page_files(&self) -> impl Iterator<Item = PageFiles> {
        (1..=self.pages).map(|number| self.page(number))
    }

    pub(super) fn godot_file(&self) -> Option<PathBuf> {
        self.godot.then(|| self.path.with_extension("tres"))
    }
}

/// `path` with `suffix` before its extension.
fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.extend([suffix.as_ref(), ".".as_ref(), path.extension().unwrap_or_default()]);
    path.with_file_name(name)
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
