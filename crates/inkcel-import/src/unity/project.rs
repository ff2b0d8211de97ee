//! The project around a material: its assets by GUID, and their import settings.

use std::{
    collections::VecDeque,
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use foldhash::{HashMap, HashSet};
use inkcel_scene::{
    ColorSpace,
    model::{Filter, Sampler, Wrap},
};

use super::yaml::Yaml;
use crate::{context::Context, error::Result, limits::MATERIAL_BYTES, text};

/// The most files and folders that are looked through.
const MAX_ENTRIES: usize = 500_000;

fn is_called(folder: &Path, name: &str) -> bool {
    folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// The folders that hold the assets of the material at `path`: those of its project or, for a package on its own, the
/// one that holds its `Materials`.
pub fn folders(path: &Path) -> Vec<PathBuf> {
    let Ok(path) = path.canonicalize() else { return Vec::new() };
    let assets =
        path.ancestors().find(|folder| folder.file_name().is_some_and(|name| name == "Assets" || name == "Packages"));
    match assets.and_then(Path::parent) {
        Some(project) => {
            let folders = ["Assets", "Packages", "ProjectSettings"].map(|name| project.join(name));
            folders.into_iter().filter(|folder| folder.is_dir() && !folder.is_symlink()).collect()
        }
        None => {
            let materials = path.ancestors().take(3).find(|folder| is_called(folder, "Materials"));
            materials.and_then(Path::parent).map(Path::to_owned).into_iter().collect()
        }
    }
}

/// The asset for each of `guids` that has one. Nearer folders come first, and no symbolic link is followed.
pub fn find_assets(guids: &HashSet<&str>, context: &Context) -> HashMap<String, PathBuf> {
    let mut found = HashMap::default();
    let mut waiting: VecDeque<PathBuf> = context.roots().iter().filter(|root| !root.is_symlink()).cloned().collect();
    let (mut seen, mut entries) = (HashSet::default(), 0);
    while let Some(folder) = waiting.pop_front().filter(|_| found.len() < guids.len() && entries < MAX_ENTRIES) {
        if !seen.insert(folder.clone()) {
            continue;
        }
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
            entries += 1;
            if kind.is_dir() {
                waiting.push_back(path);
            } else if kind.is_file()
                && path.extension().is_some_and(|extension| extension == "meta")
                && let Some(guid) = guid_in(&path).filter(|guid| guids.contains(guid.as_str()))
            {
                found.entry(guid).or_insert_with(|| path.with_extension(""));
            }
        }
    }
    found
}

/// The GUID is on the second line, so the rest is not read.
fn guid_in(meta: &Path) -> Option<String> {
    let mut start = Vec::new();
    fs::File::open(meta).ok()?.take(256).read_to_end(&mut start).ok()?;
    text::lines(&text::decode(&start)).find_map(|(_, line)| Some(line.strip_prefix("guid:")?.trim().to_owned()))
}

/// The text of a file of the project.
pub fn read(path: &Path, context: &mut Context) -> Result<String> {
    let path = context.find(&path.to_string_lossy(), None)?;
    let bytes = context.read(&path)?;
    MATERIAL_BYTES.check(bytes.len())?;
    Ok(text::decode(&bytes).into_owned())
}

/// How the texture at `path` is set to be read.
pub fn sampler(path: &Path, context: &mut Context) -> Result<Sampler> {
    let meta = Yaml::parse(&read(&path.with_added_extension("meta"), context)?)?;
    let settings = &meta["TextureImporter"]["textureSettings"];
    let wrap = match settings["wrapU"].number().or(settings["wrapMode"].number()) {
        Some(1.0) => Wrap::Clamp,
        Some(2.0 | 3.0) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let filter = if settings["filterMode"].text == "0" { Filter::Nearest } else { Filter::Linear };
    Ok(Sampler { wrap: [wrap; 2], filter, mipmaps: true })
}

/// The colour space that the project renders in, where its settings are there and are text.
pub fn color_space(context: &mut Context) -> Option<ColorSpace> {
    let folder = context.roots().iter().find(|root| is_called(root, "ProjectSettings"))?.clone();
    let settings = read(&folder.join("ProjectSettings.asset"), context).ok()?;
    let space = text::lines(&settings).find_map(|(_, line)| line.trim().strip_prefix("m_ActiveColorSpace:"))?;
    Some(if space.trim() == "1" { ColorSpace::Linear } else { ColorSpace::Gamma })
}
