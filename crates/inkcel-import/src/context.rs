//! What every importer needs while it reads one model: other files, warnings and the budget.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use foldhash::HashMap;
use indexmap::IndexSet;
use inkcel_scene::model::Image;

use crate::{
    Assets, ErrorKind, Importer, Loaded, Options,
    error::{Located, Result},
    limits::{Budget, SEARCHES},
    picture::{Derived, EncodedImage},
    sandbox::Sandbox,
    text::printable,
};

const MAX_WARNINGS: usize = 100;

/// The reading of one model.
pub struct Context {
    pub budget: Budget,
    /// Whether only nodes and clips are wanted.
    pub skeleton_only: bool,
    pub derived: Derived,
    /// The assets of a Unity project, once they have been looked for.
    pub assets_by_guid: OnceLock<HashMap<String, PathBuf>>,
    name: PathBuf,
    strict: bool,
    /// Absent for a model that is all in memory.
    sandbox: Option<Sandbox>,
    searches: usize,
    warnings: IndexSet<String>,
    unread: IndexSet<String>,
    sources: IndexSet<PathBuf>,
    mentioned: IndexSet<PathBuf>,
    images: HashMap<PathBuf, Result<Image>>,
}

impl Context {
    /// Starts on the file at `path`, which has `size` bytes and may read those near it.
    pub fn around(path: &Path, size: usize, importer: &Importer) -> Result<Self> {
        let mut context = Self::alone(path, size, &importer.options)?;
        context.sandbox = Some(Sandbox::around(path, importer)?);
        context.sources.insert(path.to_owned());
        Ok(context)
    }

    /// Starts on `size` bytes that may read nothing else.
    pub fn alone(name: &Path, size: usize, options: &Options) -> Result<Self> {
        let budget = Budget::default();
        budget.spend_file(size)?;
        Ok(Self {
            budget,
            skeleton_only: false,
            derived: Derived::default(),
            assets_by_guid: OnceLock::new(),
            name: name.to_owned(),
            strict: options.strict,
            sandbox: None,
            searches: 0,
            warnings: IndexSet::new(),
            unread: IndexSet::new(),
            sources: IndexSet::new(),
            mentioned: IndexSet::new(),
            images: HashMap::default(),
        })
    }

    /// `model`, with the warnings and the files.
    pub fn close_with<T>(mut self, model: T) -> Loaded<T> {
        if !self.unread.is_empty() {
            let features = Vec::from_iter(self.unread.drain(..)).join(", ");
            self.warn(format_args!(
                "it is drawn without what inkcel does not read: {features}"
            ));
        }
        self.sources.extend(self.mentioned);
        Loaded {
            model,
            warnings: self.warnings.into_iter().collect(),
            sources: self.sources.into_iter().collect(),
        }
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    /// The file's name without its folder and extension.
    pub fn stem(&self) -> String {
        self.name.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn warn(&mut self, warning: impl Display) {
        let full = self.warnings.len() >= MAX_WARNINGS;
        let warning = if full {
            "further warnings are left out".to_owned()
        } else {
            warning.to_string()
        };
        self.warnings
            .insert(printable(&format!("{}: {warning}", self.name.display())));
    }

    /// Notes a feature that the file uses, if `is_used`, and that is not read. One warning names them all.
    pub fn pass_over(&mut self, feature: &str, is_used: bool) {
        if is_used && self.unread.len() < MAX_WARNINGS && !self.unread.contains(feature) {
            self.unread.insert(feature.to_owned());
        }
    }

    /// Turns the failure of something that the picture can do without into a warning, unless reading is strict.
    pub fn optional<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if !self.strict && error.kind() != ErrorKind::Limit => {
                self.warn(error.problem());
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    fn sandbox(&self) -> Result<&Sandbox> {
        let refusal = || {
            error!(
                Forbidden,
                "a model given as bytes reads no file. Embed it, or load it among `Assets`"
            )
        };
        self.sandbox.as_ref().ok_or_else(refusal)
    }

    /// Finds a file that the model names, relative to `base` or to the model. Names are bytes, in no known encoding.
    pub fn find(&mut self, reference: impl AsRef<[u8]>, base: Option<&Path>) -> Result<PathBuf> {
        self.searches += 1;
        SEARCHES.check(self.searches)?;
        self.sandbox()?.find(reference.as_ref(), base)
    }

    /// Counts a file that the model names among its own, whether or not it is read.
    pub fn mention(&mut self, reference: impl AsRef<[u8]>, base: Option<&Path>) {
        if let Ok(path) = self.find_picture(reference, base) {
            self.mentioned.insert(path);
        }
    }

    /// The files, and the folders among them that may be read.
    pub fn roots(&self) -> Option<(&dyn Assets, &[PathBuf])> {
        self.sandbox
            .as_ref()
            .map(|sandbox| (sandbox.importer.assets(), sandbox.roots()))
    }

    /// Reads a file that [`Self::find`] gave.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        let bytes = self.sandbox()?.importer.bytes(path)?;
        if self.sources.insert(path.to_owned()) {
            self.budget.spend_file(bytes.len())?;
        } else {
            self.budget.spend::<u8>(bytes.len())?;
        }
        Ok(bytes)
    }

    /// The picture in the file that the model calls `reference`, or nothing after a warning.
    pub fn texture(&mut self, reference: impl AsRef<[u8]>, base: Option<&Path>) -> Result<Option<Image>> {
        let name = String::from_utf8_lossy(reference.as_ref());
        let image = self
            .find_picture(&reference, base)
            .and_then(|path| self.image_at(path, &name));
        self.optional(image.at(format_args!("texture \"{name}\"")))
    }

    /// The picture in a file that [`Self::find`] gave, which is read once however often it is asked for.
    pub fn image_at(&mut self, path: PathBuf, name: &str) -> Result<Image> {
        if let Some(known) = self.images.get(&path) {
            return known.clone();
        }
        let image = self.read(&path).and_then(|bytes| self.image(name, bytes));
        self.images.insert(path, image.clone());
        image
    }

    /// Runs `work` with `folders` among those that may be read.
    pub fn within<T>(&mut self, folders: Vec<PathBuf>, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = self.sandbox.as_mut().map(|sandbox| sandbox.widen(folders));
        let result = work(self);
        if let Some((sandbox, count)) = self.sandbox.as_mut().zip(own) {
            sandbox.narrow(count);
        }
        result
    }

    /// Finds a picture under any extension. Artists link the file that they paint in, and ship a converted copy.
    pub fn find_picture(&mut self, reference: impl AsRef<[u8]>, base: Option<&Path>) -> Result<PathBuf> {
        let reference = reference.as_ref();
        self.find(reference, base).or_else(|error| {
            let stem = &reference[..memchr::memrchr(b'.', reference).unwrap_or(reference.len())];
            let mut copy = |extension: &str| self.find([stem, extension.as_bytes()].concat(), base).ok();
            [".png", ".jpg", ".jpeg", ".tga", ".dds"]
                .into_iter()
                .find_map(&mut copy)
                .ok_or(error)
        })
    }

    /// The picture in `bytes`, counted against the limits.
    pub fn image(&mut self, name: &str, bytes: Vec<u8>) -> Result<Image> {
        let picture = EncodedImage::new(bytes)?;
        self.budget.spend_texels(picture.texels())?;
        Ok(picture.into_image(name))
    }
}
