//! The project around a material: its assets by GUID, and their import settings.

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use foldhash::{HashMap, HashSet};
use inkcel_scene::{
    ColorSpace,
    model::{Filter, Sampler, Wrap},
};

use super::yaml::Yaml;
use crate::{Assets, EntryKind, context::Context, error::Result, limits::MATERIAL_BYTES, listing::files_below, text};

fn is_called(folder: &Path, name: &str) -> bool {
    folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// The folders that hold the assets of the material at `path`: those of its project or, for a package on its own, the
/// one that holds its `Materials`.
pub fn folders(files: &dyn Assets, path: &Path) -> Vec<PathBuf> {
    let Ok(path) = files.real_path(path) else {
        return Vec::new();
    };
    let assets = path.ancestors().find(|folder| {
        folder
            .file_name()
            .is_some_and(|name| name == "Assets" || name == "Packages")
    });
    match assets.and_then(Path::parent) {
        Some(project) => {
            let folders = ["Assets", "Packages", "ProjectSettings"].map(|name| project.join(name));
            folders
                .into_iter()
                .filter(|folder| files.kind(folder).ok() == Some(EntryKind::Folder))
                .collect()
        }
        None => {
            let materials = path.ancestors().take(3).find(|folder| is_called(folder, "Materials"));
            materials
                .and_then(Path::parent)
                .map(Path::to_owned)
                .into_iter()
                .collect()
        }
    }
}

/// The folders that hold the assets of the model at `path`: those of its project or, for a package on its own, the one
/// that holds its folder of models.
pub fn folders_of_model(files: &dyn Assets, path: &Path) -> Vec<PathBuf> {
    let own = files
        .real_path(path)
        .ok()
        .and_then(|path| Some(path.parent()?.to_owned()));
    let is_of_package = |folder: &PathBuf| {
        ["Models", "Model", "FBX", "Meshes"]
            .iter()
            .any(|name| is_called(folder, name))
    };
    let package = own
        .filter(is_of_package)
        .and_then(|folder| Some(folder.parent()?.to_owned()));
    let in_project = folders(files, path);
    if in_project.is_empty() {
        Vec::from_iter(package)
    } else {
        in_project
    }
}

/// The asset for each of `guids` that has one. Nearer folders come first, and no symbolic link is followed.
pub fn find_assets(guids: &HashSet<&str>, context: &Context) -> HashMap<String, PathBuf> {
    let Some((files, roots)) = context.roots().filter(|_| !guids.is_empty()) else {
        return HashMap::default();
    };
    let all = context.assets_by_guid.get_or_init(|| {
        let mut all = HashMap::default();
        let is_meta = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "meta");
        for path in files_below(files, roots.to_vec()).filter(is_meta) {
            if let Some(guid) = guid_in(files, &path) {
                all.entry(guid).or_insert_with(|| path.with_extension(""));
            }
        }
        all
    });
    guids
        .iter()
        .filter_map(|&guid| Some((guid.to_owned(), all.get(guid)?.clone())))
        .collect()
}

/// The GUID is on the second line, so the rest is not read.
fn guid_in(files: &dyn Assets, meta: &Path) -> Option<String> {
    let mut start = Vec::new();
    files.open(meta).ok()?.take(256).read_to_end(&mut start).ok()?;
    text::text_lines(&text::decode(&start)).find_map(|(_, line)| Some(line.strip_prefix("guid:")?.trim().to_owned()))
}

/// The text of a file of the project.
pub fn read(path: &Path, context: &mut Context) -> Result<String> {
    let path = context.find(path.as_os_str().as_encoded_bytes(), None)?;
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
    let filter = if settings["filterMode"].text == "0" {
        Filter::Nearest
    } else {
        Filter::Linear
    };
    Ok(Sampler {
        wrap: [wrap; 2],
        filter,
        mipmaps: true,
    })
}

/// The colour space that the project renders in, where its settings are there and are text.
pub fn color_space(context: &mut Context) -> Option<ColorSpace> {
    let folder = context
        .roots()?
        .1
        .iter()
        .find(|root| is_called(root, "ProjectSettings"))?
        .clone();
    let settings = read(&folder.join("ProjectSettings.asset"), context).ok()?;
    let space = text::text_lines(&settings).find_map(|(_, line)| line.trim().strip_prefix("m_ActiveColorSpace:"))?;
    Some(if space.trim() == "1" {
        ColorSpace::Linear
    } else {
        ColorSpace::Gamma
    })
}
