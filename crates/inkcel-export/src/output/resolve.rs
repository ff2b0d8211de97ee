use std::{
    fs, io,
    path::{self, Component, Path, PathBuf},
};

/// As many links as Linux follows in one path.
const MAX_LINKS: u32 = 40;

/// The file that writing to `path` reaches, as an absolute path with no links and no `..`.
///
/// Unlike [`fs::canonicalize`], this accepts files and folders that do not exist yet.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    walk(&path::absolute(path)?, &mut resolved, &mut 0)?;
    Ok(resolved)
}

fn walk(path: &Path, resolved: &mut PathBuf, links: &mut u32) -> io::Result<()> {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            Component::Prefix(_) | Component::RootDir => resolved.push(component),
            Component::Normal(name) => match fs::read_link(resolved.join(name)) {
                Ok(_) if *links == MAX_LINKS => return Err(io::Error::other("its symbolic links form a loop")),
                Ok(target) => {
                    *links += 1;
                    walk(&target, resolved, links)?;
                }
                Err(_) => resolved.push(name),
            },
        }
    }
    Ok(())
}
