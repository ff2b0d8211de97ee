//! Why a document could not be read, changed or saved.

use std::{io, path::PathBuf};

use inkcel::scene::SceneError;

pub type Result<T, E = DocumentError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum DocumentError {
    #[error(transparent)]
    Library(#[from] inkcel::Error),
    #[error("{}: {error}", path.display())]
    Unreadable { path: PathBuf, error: io::Error },
    #[error("a scene cannot hold this: {0}")]
    NotAScene(#[from] serde_json::Error),
    #[error("{} was not saved: end its name with .toml", .0.display())]
    NotToml(PathBuf),
    #[error(
        "{} was left as it is: line {line} has letters that are not UTF-8, which saving would lose. \
         Save it as UTF-8 in your editor, or save here under another name",
        path.display()
    )]
    NotUtf8 { path: PathBuf, line: usize },
    #[error("{} was left as it is. Mend it, or save under another name. {error}", path.display())]
    Damaged { path: PathBuf, error: Box<SceneError> },
    #[error("nothing was saved: {0}")]
    Invalid(Box<SceneError>),
    #[error(transparent)]
    Text(#[from] toml_edit::TomlError),
}
