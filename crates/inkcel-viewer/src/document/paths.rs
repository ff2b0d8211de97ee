//! Paths as a scene file holds them: relative to the file, so that a project can move.

use std::path::{Component, Path, PathBuf};

/// `folder` with its links followed, as far as it exists. A `..` climbs out of the real folder, not out of a link.
fn real(folder: &Path) -> PathBuf {
    let found = folder
        .ancestors()
        .find_map(|it| Some(it.canonicalize().ok()?.join(folder.strip_prefix(it).ok()?)));
    found.unwrap_or_else(|| folder.to_owned())
}

/// The way from `folder` to `path`, with `/` between the steps. Paths that share only their root stay absolute.
pub fn relative(path: &Path, folder: &Path) -> PathBuf {
    let below = path.strip_prefix(folder).ok().filter(|rest| !rest.starts_with(".."));
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
        return path.to_owned();
    };
    let way = below.map(Path::to_owned).or_else(|| {
        let target = real(parent).join(name);
        let folder = real(folder);
        let shared = folder
            .ancestors()
            .find(|it| it.parent().is_some() && target.starts_with(it))?;
        let up = folder
            .strip_prefix(shared)
            .ok()?
            .components()
            .map(|_| Component::ParentDir);
        Some(up.chain(target.strip_prefix(shared).ok()?.components()).collect())
    });
    let steps = |way: PathBuf| {
        way.iter()
            .map(|step| step.to_string_lossy())
            .collect::<Vec<_>>()
            .join("/")
            .into()
    };
    way.map_or_else(|| path.to_owned(), steps)
}

/// Whether the name of `path` ends in `extension`, in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The last part of `path`, for showing.
pub fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}
