//! The one way in: each kind of file, from any [`Assets`].

use std::{
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use inkcel_scene::{
    Model,
    model::{Bitmap, Image, Motion},
};

use crate::{
    Assets, Disk, EntryKind, UnityMaterial,
    context::Context,
    error::{Located, Result},
    finish,
    format::Format,
    limits::FILE_BYTES,
    listing::Listings,
    picture::EncodedImage,
    salvage, text, unity,
};

/// How a file is read.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Further folders whose files it may read, and in which they are looked for.
    pub assets: Vec<PathBuf>,
    /// Whether a texture or a material library that is missing or unreadable is an error, and not a warning.
    pub strict: bool,
}

/// A model or a motion, and how its reading went.
#[derive(Clone, Debug)]
pub struct Loaded<T = Model> {
    /// What was read.
    pub model: T,
    /// What was left out, and why. Each names the file, and is safe to print.
    pub warnings: Vec<String>,
    /// Every file that was read, then those that were only named.
    pub sources: Vec<PathBuf>,
}

/// Reads files of every kind.
#[derive(Clone)]
pub struct Importer {
    pub(crate) files: Arc<dyn Assets>,
    pub(crate) options: Options,
    /// Shared by the models of a batch. Without it each model lists folders afresh.
    pub(crate) listings: Option<Arc<Listings>>,
    /// The real paths of the folders whose entries may each come from another stranger.
    pub(crate) scanned: Arc<[PathBuf]>,
}

impl Default for Importer {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl Importer {
    /// An importer that reads the file system.
    pub fn new(options: Options) -> Self {
        Self::with_assets(Disk, options)
    }

    /// An importer that reads `files`, and nothing else.
    pub fn with_assets(files: impl Assets + 'static, options: Options) -> Self {
        Self {
            files: Arc::new(files),
            options,
            listings: None,
            scanned: Arc::default(),
        }
    }

    /// The importer for a batch of models, of which some were found by searching `scanned` folders. It lists each
    /// folder once, so it does not see files that come later.
    pub fn for_batch<'a>(&self, scanned: impl IntoIterator<Item = &'a Path>) -> Self {
        let scanned = scanned
            .into_iter()
            .filter_map(|folder| self.files.real_path(folder).ok())
            .collect();
        Self {
            listings: Some(Arc::default()),
            scanned,
            ..self.clone()
        }
    }

    /// The files that it reads.
    pub fn assets(&self) -> &dyn Assets {
        &*self.files
    }

    /// How it reads them.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Reads the model at `path`, with the files that it names.
    pub fn model(&self, path: &Path) -> Result<Loaded> {
        self.read_with(path, finish_model)
    }

    /// Reads the clips of a VRMA, glTF or FBX file, for another model to play. No mesh or texture is read.
    pub fn motion(&self, path: &Path) -> Result<Loaded<Motion>> {
        self.read_with(path, |bytes, context| {
            context.skeleton_only = true;
            finish::motion(Format::of(bytes, path)?.read(bytes, context)?)
        })
    }

    /// Reads a model or, if the file has clips and nothing to draw, the skeleton that they move.
    pub fn model_or_motion(&self, path: &Path) -> Result<Loaded> {
        self.model(path).or_else(|error| match self.motion(path) {
            Ok(Loaded {
                model,
                warnings,
                sources,
            }) if error.kind() == crate::ErrorKind::Empty => Ok(Loaded {
                model: model.rig,
                warnings,
                sources,
            }),
            _ => Err(error),
        })
    }

    /// Reads a `.mat` file, finding its textures by GUID in the project around it.
    pub fn unity_material(&self, path: &Path) -> Result<UnityMaterial> {
        let mut in_project = self.clone();
        in_project
            .options
            .assets
            .splice(..0, unity::project_folders(self.assets(), path));
        let Loaded {
            model: look,
            warnings,
            sources,
        } = in_project.read_with(path, unity::read)?;
        Ok(UnityMaterial {
            look,
            warnings,
            sources,
        })
    }

    /// The files that belong to the model or motion at `path`, as far as they can be told even if it is damaged.
    pub fn files_of(&self, path: &Path) -> Vec<PathBuf> {
        let survey = |bytes: &[u8], context: &mut Context| {
            match Format::of(bytes, path).and_then(|format| format.read(bytes, context)) {
                // Whatever stops the dressing, the files that it came to are counted.
                Ok(mut model) => _ = unity::dress_as_its_meta_says(&mut model, context),
                Err(_) => salvage::mention_files(bytes, context),
            }
            Ok(())
        };
        self.read_with(path, survey)
            .map_or_else(|_| vec![path.to_owned()], |loaded| loaded.sources)
    }

    /// Opens a picture and checks its size. Its pixels are decoded when they are asked for.
    pub fn image(&self, path: &Path) -> Result<Image> {
        let picture = self.bytes(path).and_then(EncodedImage::new).in_file(path)?;
        Ok(picture.into_image(&path.to_string_lossy()))
    }

    /// Reads a picture as linear light: `.hdr`, `.exr` or any ordinary one.
    pub fn panorama(&self, path: &Path) -> Result<Bitmap<[f32; 3]>> {
        self.bytes(path)
            .and_then(|bytes| EncodedImage::new(bytes)?.decode_light())
            .in_file(path)
    }

    /// Reads a text file: UTF-8, or what its byte-order mark says.
    pub fn text(&self, path: &Path) -> Result<String> {
        Ok(text::decode(&self.bytes(path).in_file(path)?).into_owned())
    }

    /// Reads a file that the user named.
    pub(crate) fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        let size = match self.files.target_kind(path)? {
            EntryKind::Folder => return Err(error!(Io, "it is a folder. Name a file in it")),
            EntryKind::File(size) => usize::try_from(size).unwrap_or(usize::MAX),
            // A pipe has no size until it ends.
            EntryKind::Link | EntryKind::Other => 0,
        };
        FILE_BYTES.check(size)?;
        let mut bytes = Vec::with_capacity(size + 1);
        self.files
            .open(path)?
            .take(FILE_BYTES.max as u64 + 1)
            .read_to_end(&mut bytes)?;
        FILE_BYTES.check(bytes.len())?;
        Ok(bytes)
    }

    fn read_with<T>(&self, path: &Path, read: impl FnOnce(&[u8], &mut Context) -> Result<T>) -> Result<Loaded<T>> {
        let attempt = || {
            let bytes = self.bytes(path)?;
            let mut context = Context::around(path, bytes.len(), self)?;
            let model = read(&bytes, &mut context)?;
            Ok(context.close_with(model))
        };
        attempt().in_file(path)
    }
}

fn finish_model(bytes: &[u8], context: &mut Context) -> Result<Model> {
    let mut model = Format::of(bytes, context.name())?.read(bytes, context)?;
    unity::dress_as_its_meta_says(&mut model, context)?;
    finish::model(model, &context.budget)
}

/// Reads the model at `path`, with the files that it names.
pub fn load_model(path: &Path, options: &Options) -> Result<Loaded> {
    Importer::new(options.clone()).model(path)
}

/// Reads a model that is all in `bytes`, touching no file. `name` is for messages, and its extension tells the format
/// where the content does not.
pub fn load_model_bytes(bytes: &[u8], name: &str, options: &Options) -> Result<Loaded> {
    let attempt = || {
        let mut context = Context::alone(name.as_ref(), bytes.len(), options)?;
        let model = finish_model(bytes, &mut context)?;
        Ok(context.close_with(model))
    };
    attempt().in_file(name.as_ref())
}
