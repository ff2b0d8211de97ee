//! Finds the files that a model names, and keeps it to those near it.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    EntryKind, Importer,
    assets::without_dots,
    error::{Located, Result},
    listing::Listings,
};

/// The folders in which textures are kept by custom, within a model's folder or beside it.
const TEXTURE_FOLDERS: [&str; 8] = [
    "textures",
    "texture",
    "tex",
    "maps",
    "images",
    "sourceimages",
    "materials",
    "toon",
];
/// Words in the name of a folder that holds the models of a pack, whose textures may then lie beside it.
const MODEL_FOLDERS: [&str; 10] = [
    "source", "model", "mesh", "scene", "export", "fbx", "obj", "gltf", "glb", "format",
];
/// How many of the last folders of a path from another machine are tried here.
const KEPT_FOLDERS: usize = 3;

/// The files that one model may read.
pub struct Sandbox {
    pub importer: Importer,
    folder: PathBuf,
    /// The folders that may be read, with all below them, in the order in which they are searched.
    roots: Vec<PathBuf>,
    listings: Arc<Listings>,
}

impl Sandbox {
    /// The sandbox of the file at `path`.
    pub fn around(path: &Path, importer: &Importer) -> Result<Self> {
        let folder = importer.files.real_path(path.parent().unwrap_or(path))?;
        let listings = importer.listings.clone().unwrap_or_default();
        let mut sandbox = Self {
            importer: importer.clone(),
            folder: folder.clone(),
            roots: Vec::new(),
            listings,
        };
        let mut roots = vec![folder.clone()];
        roots.extend(sandbox.texture_folders(&folder));
        roots.extend(sandbox.neighbours());
        roots.extend(path.with_extension("fbm").file_name().map(|name| folder.join(name)));
        for asset in &importer.options.assets {
            let root = importer.files.real_path(asset).map_err(Into::into);
            roots.push(root.at(format_args!("--assets {}", asset.display()))?);
        }
        sandbox.roots = roots;
        Ok(sandbox)
    }

    /// These are not resolved, so one that is a symbolic link leads outside and is refused.
    fn texture_folders(&self, within: &Path) -> impl Iterator<Item = PathBuf> {
        TEXTURE_FOLDERS
            .iter()
            .filter_map(move |name| self.entry(within, name.as_ref()))
    }

    /// The texture folders beside the model's, without those that may be another stranger's upload.
    fn neighbours(&self) -> Vec<PathBuf> {
        let Some(parent) = self.folder.parent() else {
            return Vec::new();
        };
        let name = self
            .folder
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let is_pack = MODEL_FOLDERS.iter().any(|word| name.contains(word));
        if self.importer.scanned.iter().any(|scanned| scanned == parent) && !is_pack {
            return Vec::new();
        }
        let is_upload = |folder: &PathBuf| self.listings.holds_model(self.importer.assets(), folder);
        self.texture_folders(parent)
            .filter(|folder| !is_upload(folder))
            .collect()
    }

    /// The real path of the file that `reference` most likely means. It is relative to `base`, or to the model.
    ///
    /// Nothing outside the sandbox is looked up, so the answer does not tell a stranger which files exist there.
    pub fn find(&self, reference: &[u8], base: Option<&Path>) -> Result<PathBuf> {
        let reference = reference.trim_ascii();
        let text = String::from_utf8_lossy(reference);
        let relative = path_of(reference);
        let written = without_dots(&base.unwrap_or(&self.folder).join(&relative));
        let inside = self.allows(&written);
        let exact = (inside && self.is_file(&written)).then(|| written.clone());
        let mut escaped = false;
        for candidate in exact.map_or_else(|| self.guesses(&written, &relative), |path| vec![path]) {
            match self.importer.files.real_path(&candidate) {
                Ok(real) if !self.allows(&real) => escaped = true,
                Ok(real) if self.is_file(&real) => return Ok(real),
                _ => {}
            }
        }
        let is_from_another_machine = text.contains(':') || relative.to_string_lossy().starts_with("//");
        Err(if text.contains("://") {
            error!(
                Forbidden,
                "nothing is fetched from an address. Put the file beside the model"
            )
        } else if text.contains(char::REPLACEMENT_CHARACTER) {
            error!(
                NotFound,
                "no file has these bytes for its name, and they are not UTF-8. Save the file that names it as UTF-8: \
                 open it in a text editor in its own encoding, or convert it, as with `iconv -f GBK -t UTF-8`"
            )
        } else if escaped || !(inside || is_from_another_machine) {
            error!(
                Forbidden,
                "it lies outside the model's folder. Put it beside the model, or allow its folder with --assets DIR"
            )
        } else {
            error!(
                NotFound,
                "it was not found. Put it beside the model, or name its folder with --assets DIR"
            )
        })
    }

    pub fn roots(&self) -> &[PathBuf] {
        &self.roots
    }

    /// Lets `folders` be read too, and gives the number of roots that it had.
    pub fn widen(&mut self, folders: Vec<PathBuf>) -> usize {
        let count = self.roots.len();
        self.roots.extend(folders);
        count
    }

    pub fn narrow(&mut self, count: usize) {
        self.roots.truncate(count);
    }

    fn allows(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root))
    }

    fn is_file(&self, path: &Path) -> bool {
        matches!(self.importer.files.target_kind(path), Ok(EntryKind::File(_)))
    }

    fn entry(&self, folder: &Path, name: &OsStr) -> Option<PathBuf> {
        self.listings.entry(self.importer.assets(), folder, name)
    }

    /// What exists of: the path in any letter case, then ever shorter ends of it in each root.
    fn guesses(&self, written: &Path, reference: &Path) -> Vec<PathBuf> {
        let parts: Vec<&OsStr> = reference
            .iter()
            .filter(|part| !matches!(part.to_str(), Some("/" | "." | "..")))
            .collect();
        let respelled = |root: &PathBuf| self.descend(root, written.strip_prefix(root).ok()?.iter());
        let mut found: Vec<PathBuf> = self.roots.iter().filter_map(respelled).collect();
        for start in parts.len().saturating_sub(KEPT_FOLDERS + 1)..parts.len() {
            found.extend(
                self.roots
                    .iter()
                    .filter_map(|root| self.descend(root, parts[start..].iter().copied())),
            );
        }
        found
    }

    /// Follows `parts` down from `root`. It stops early at a link that leads outside, and gives that.
    fn descend<'a>(&self, root: &Path, parts: impl Iterator<Item = &'a OsStr>) -> Option<PathBuf> {
        let mut path = root.to_owned();
        for part in parts {
            if self.importer.files.kind(&path).ok()? == EntryKind::Link {
                path = self.importer.files.real_path(&path).ok()?;
                if !self.allows(&path) {
                    break;
                }
            }
            path = self.entry(&path, part)?;
        }
        Some(path)
    }
}

/// The path that a file spells with these bytes, and with either kind of slash.
fn path_of(reference: &[u8]) -> PathBuf {
    let bytes: Vec<u8> = reference
        .iter()
        .map(|&byte| if byte == b'\\' { b'/' } else { byte })
        .collect();
    #[cfg(unix)]
    return <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(&bytes).into_owned().into();
}
