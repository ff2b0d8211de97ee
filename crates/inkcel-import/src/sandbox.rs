//! Finds the files that a model names, and keeps it to those near it.

use std::{
    ffi::OsString,
    fs,
    io::Read,
    path::{Component, Path, PathBuf},
};

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::{
    error::{Located, Result},
    limits::FILE_BYTES,
};

/// The folders in which textures are kept by custom, within a model's folder or beside it.
const TEXTURE_FOLDERS: [&str; 8] =
    ["textures", "texture", "tex", "maps", "images", "sourceimages", "materials", "toon"];
/// How many of the last folders of a path from another machine are tried here.
const KEPT_FOLDERS: usize = 3;

/// Reads a file that the user named.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let about = fs::metadata(path)?;
    if about.is_dir() {
        return Err(error!(Io, "it is a folder. Name a file in it"));
    }
    let size = usize::try_from(about.len()).unwrap_or(usize::MAX);
    FILE_BYTES.check(size)?;
    // A pipe has no size until it ends.
    let mut bytes = Vec::with_capacity(size + 1);
    fs::File::open(path)?.take(FILE_BYTES.max as u64 + 1).read_to_end(&mut bytes)?;
    FILE_BYTES.check(bytes.len())?;
    Ok(bytes)
}

/// The part of the file system that one model may read.
pub struct Sandbox {
    folder: PathBuf,
    /// The folders that may be read, with all below them, in the order in which they are searched.
    roots: Vec<PathBuf>,
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
}

impl Sandbox {
    /// The sandbox of the file at `path`, widened by `assets`.
    pub fn around(path: &Path, assets: &[PathBuf]) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        let mut sandbox = Self { folder: folder.clone(), roots: vec![folder.clone()], listings: HashMap::default() };
        // These are not resolved, so one that is a symbolic link leads outside and is refused.
        for base in folder.ancestors().take(2) {
            let found: Vec<_> = TEXTURE_FOLDERS.iter().filter_map(|name| sandbox.entry(base, name)).collect();
            sandbox.roots.extend(found);
        }
        sandbox.roots.extend(path.with_extension("fbm").file_name().map(|name| folder.join(name)));
        for asset in assets {
            let root = asset.canonicalize().map_err(Into::into);
            sandbox.roots.push(root.at(format_args!("--assets {}", asset.display()))?);
        }
        Ok(sandbox)
    }

    /// The real path of the file that `reference` most likely means. It is relative to `base`, or to the model.
    ///
    /// Nothing outside the sandbox is looked up, so the answer does not tell a stranger which files exist there.
    pub fn find(&mut self, reference: &str, base: Option<&Path>) -> Result<PathBuf> {
        let reference = reference.trim().replace('\\', "/");
        let foreign = reference.contains(':') || reference.starts_with("//");
        let written = without_dots(&base.unwrap_or(&self.folder).join(&reference));
        let inside = self.allows(&written);
        let mut escaped = false;
        let exact = (inside && written.is_file()).then(|| written.clone());
        for candidate in exact.map_or_else(|| self.guesses(&written, &reference), |path| vec![path]) {
            match candidate.canonicalize() {
                Ok(real) if !self.allows(&real) => escaped = true,
                Ok(real) if real.is_file() => return Ok(real),
                _ => {}
            }
        }
        Err(if reference.contains("://") {
            error!(Forbidden, "nothing is fetched from an address. Put the file beside the model")
        } else if escaped || !(inside || foreign) {
            error!(
                Forbidden,
                "it lies outside the model's folder. Put it beside the model, or allow its folder with --assets DIR"
            )
        } else {
            error!(NotFound, "it was not found. Put it beside the model, or name its folder with --assets DIR")
        })
    }

    pub fn roots(&self) -> &[PathBuf] {
        &self.roots
    }

    fn allows(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root))
    }

    /// What exists of: the path in any letter case, then ever shorter ends of it in each root.
    fn guesses(&mut self, written: &Path, reference: &str) -> Vec<PathBuf> {
        let parts: Vec<&str> = reference.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
        let roots = self.roots.clone();
        let mut found = Vec::new();
        for root in &roots {
            if let Ok(below) = written.strip_prefix(root) {
                found.extend(self.descend(root, below.iter().filter_map(|part| part.to_str())));
            }
        }
        for start in parts.len().saturating_sub(KEPT_FOLDERS + 1)..parts.len() {
            found.extend(roots.iter().filter_map(|root| self.descend(root, parts[start..].iter().copied())));
        }
        found
    }

    /// Follows `parts` down from `root`. It stops early at a link that leads outside, and gives that.
    fn descend<'a>(&mut self, root: &Path, parts: impl Iterator<Item = &'a str>) -> Option<PathBuf> {
        let mut path = root.to_owned();
        for part in parts {
            if path.is_symlink() {
                path = path.canonicalize().ok()?;
                if !self.allows(&path) {
                    break;
                }
            }
            path = self.entry(&path, part)?;
        }
        Some(path)
    }

    /// The entry of `folder` called `name`, in any letter case and either Unicode form.
    fn entry(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let fold = |name: &str| name.to_lowercase().nfc().collect::<String>();
        let listing = self.listings.entry(folder.to_owned()).or_insert_with(|| {
            let mut names: Vec<_> =
                fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect();
            names.sort();
            names.into_iter().map(|name| (fold(&name.to_string_lossy()), name)).collect()
        });
        listing.get(&fold(name)).map(|name| folder.join(name))
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(part),
        }
    }
    plain
}
