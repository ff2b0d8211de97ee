//! What every importer needs while it reads one model: other files, warnings and the budget.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use foldhash::HashMap;
use indexmap::IndexSet;
use inkcel_scene::model::Image;

use crate::{
    ErrorKind, Options,
    error::{Located, Result},
    limits::{Budget, SEARCHES},
    picture::Picture,
    sandbox::{Sandbox, read_file},
    text::printable,
};

const MAX_WARNINGS: usize = 100;

/// The reading of one model.
pub struct Context {
    pub budget: Budget,
    /// Whether only nodes and clips are wanted.
    pub skeleton_only: bool,
    name: PathBuf,
    strict: bool,
    /// Absent for a model in memory.
    sandbox: Option<Sandbox>,
    searches: usize,
    warnings: IndexSet<String>,
    sources: IndexSet<PathBuf>,
    images: HashMap<PathBuf, Result<Image>>,
}

impl Context {
    /// Starts on the file at `path`, and gives its bytes.
    pub fn open(path: &Path, options: &Options) -> Result<(Self, Vec<u8>)> {
        let bytes = read_file(path)?;
        let mut context = Self::in_memory(path, &bytes, options)?;
        context.sandbox = Some(Sandbox::around(path, &options.assets)?);
        context.sources.insert(path.to_owned());
        Ok((context, bytes))
    }

    pub fn in_memory(name: impl AsRef<Path>, bytes: &[u8], options: &Options) -> Result<Self> {
        let budget = Budget::default();
        budget.spend_file(bytes.len())?;
        Ok(Self {
            budget,
            skeleton_only: false,
            name: name.as_ref().to_owned(),
            strict: options.strict,
            sandbox: None,
            searches: 0,
            warnings: IndexSet::new(),
            sources: IndexSet::new(),
            images: HashMap::default(),
        })
    }

    /// The warnings, and the files that were read.
    pub fn close(self) -> (Vec<String>, Vec<PathBuf>) {
        (self.warnings.into_iter().collect(), self.sources.into_iter().collect())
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
        let warning = if full { "further warnings are left out".to_owned() } else { warning.to_string() };
        self.warnings.insert(printable(&format!("{}: {warning}", self.name.display())));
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

    /// Finds a file that the model names, relative to `base` or to the model.
    pub fn find(&mut self, reference: &str, base: Option<&Path>) -> Result<PathBuf> {
        self.searches += 1;
        SEARCHES.check(self.searches)?;
        match &mut self.sandbox {
            Some(sandbox) => sandbox.find(reference, base),
            None => Err(error!(Forbidden, "a model in memory reads no file. Embed it, or load the model by its path")),
        }
    }

    /// The folders that may be read.
    pub fn roots(&self) -> &[PathBuf] {
        self.sandbox.as_ref().map_or(&[], Sandbox::roots)
    }

    /// Reads a file that [`Self::find`] gave.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        let bytes = read_file(path)?;
        if self.sources.insert(path.to_owned()) {
            self.budget.spend_file(bytes.len())?;
        } else {
            self.budget.spend::<u8>(bytes.len())?;
        }
        Ok(bytes)
    }

    /// The picture in the file that the model calls `reference`, or nothing after a warning.
    pub fn texture(&mut self, reference: &str, base: Option<&Path>) -> Result<Option<Image>> {
        let image = self.find_picture(reference, base).and_then(|path| {
            if let Some(known) = self.images.get(&path) {
                return known.clone();
            }
            let image = self.read(&path).and_then(|bytes| self.image(reference, bytes));
            self.images.insert(path, image.clone());
            image
        });
        self.optional(image.at(format_args!("texture \"{reference}\"")))
    }

    /// Finds a picture under any extension. Artists link the file that they paint in, and ship a converted copy.
    pub fn find_picture(&mut self, reference: &str, base: Option<&Path>) -> Result<PathBuf> {
        self.find(reference, base).or_else(|error| {
            let stem = reference.rsplit_once('.').map_or(reference, |(stem, _)| stem);
            let mut copies = ["png", "jpg", "jpeg", "tga", "dds"].iter().map(|extension| format!("{stem}.{extension}"));
            copies.find_map(|copy| self.find(&copy, base).ok()).ok_or(error)
        })
    }

    /// The picture in `bytes`, counted against the limits.
    pub fn image(&mut self, name: &str, bytes: Vec<u8>) -> Result<Image> {
        let picture = Picture::new(bytes)?;
        self.budget.spend_texels(picture.texels())?;
        Ok(picture.into_image(name))
    }
}
