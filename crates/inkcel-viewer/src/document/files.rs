//! Opening, reloading and saving a document.

use std::path::{Path, PathBuf};

use inkcel::{
    Loader, Look, Scene,
    export::Destination,
    import::Importer,
    scene::{SceneError, Setting, model::Material},
};
use serde_json::{Value, json};

use super::{
    Document, Link,
    error::{DocumentError, Result},
    merge::merge,
    paths,
    prune::prune,
    text, tidy,
};
use crate::key::{Key, entries};

/// What a file turned out to be.
pub enum Opened {
    /// A model or a scene, with the reason if the scene file cannot be used as it is.
    Document(Box<Document>, Option<String>),
    /// A look file or a Unity material.
    Look(PathBuf, Value),
}

pub(super) fn tree_of(scene: &Scene) -> Result<Value> {
    Ok(tidy(serde_json::to_value(scene)?))
}

/// The scene that the file at `path` amounts to.
fn read(path: &Path) -> Result<Value> {
    let mut loader = Loader::default();
    let scene = if paths::has_extension(path, "mat") {
        loader.look(path).map(|look| Scene {
            look: Some(look),
            ..Scene::default()
        })
    } else {
        loader.open(path)
    };
    tree_of(&scene?)
}

impl Opened {
    /// Reads the file at `path`. A model is only named: the render thread reads it.
    pub fn read(path: &Path) -> Result<Self> {
        let found = path.metadata().and_then(|_| std::path::absolute(path));
        let path = &found.map_err(|error| DocumentError::Unreadable {
            path: path.into(),
            error,
        })?;
        let is_scene = paths::has_extension(path, "toml");
        let (tree, problem) = match read(path) {
            Ok(tree) if entries(&tree).map(|(name, _)| name).eq(["look"]) => {
                return Ok(Self::Look(path.to_owned(), tree["look"].clone()));
            }
            Ok(tree) => (tree, None),
            // The link lets the file appear as soon as it is mended.
            Err(problem) if is_scene => (json!({}), Some(problem.to_string())),
            Err(problem) => return Err(problem),
        };
        let link = is_scene.then(|| Link {
            path: path.to_owned(),
            key: Key::default(),
            content: tree.clone(),
        });
        Ok(Self::Document(
            Box::new(Document {
                scene_link: link,
                ..Document::new(tree)
            }),
            problem,
        ))
    }
}

/// A look that is laid over a document: a built-in one, or that of a file.
pub struct Worn {
    look: Look,
    file: Option<PathBuf>,
}

impl Worn {
    pub fn read(name: &Path) -> Result<Self> {
        let file = std::path::absolute(name).ok().filter(|_| name.extension().is_some());
        let look = Loader::default().look(file.as_deref().unwrap_or(name))?;
        Ok(Self { look, file })
    }
}

/// `scene` as the tree of a file in `folder`.
fn relative_tree(mut scene: Scene, folder: &Path) -> Result<Value> {
    scene.paths(&mut |path| *path = paths::relative(path, folder));
    tree_of(&scene)
}

/// A TOML file that is about to be saved over, or made.
struct Existing<'a> {
    path: &'a Path,
    text: String,
    scene: Scene,
}

impl<'a> Existing<'a> {
    fn read(path: &'a Path) -> Result<Self> {
        if !paths::has_extension(path, "toml") {
            return Err(DocumentError::NotToml(path.into()));
        }
        let text = if path.exists() {
            Importer::default().text(path)
        } else {
            Ok(String::new())
        };
        let text = text.map_err(inkcel::Error::from)?;
        // Reading has put this in place of each byte that is not UTF-8, and writing would make that loss final.
        if let Some(index) = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
            return Err(DocumentError::NotUtf8 {
                path: path.into(),
                line: index + 1,
            });
        }
        let scene = Scene::from_toml(&text, path.parent().unwrap_or(path));
        let scene = scene.map_err(|error| DocumentError::Damaged {
            path: path.into(),
            error: error.into(),
        })?;
        Ok(Self { path, text, scene })
    }

    /// Makes the file say `scene`.
    fn write(self, scene: Scene) -> Result<()> {
        scene
            .check()
            .map_err(|fault| DocumentError::Invalid(SceneError::from(fault).into()))?;
        let folder = self.path.parent().unwrap_or(self.path);
        let old = relative_tree(self.scene, folder)?;
        let new = relative_tree(scene, folder)?;
        let text = text::rewrite(&self.text, &old, &new)?;
        let written = Destination::File(self.path.to_owned()).write(text.as_bytes());
        Ok(written.map_err(inkcel::Error::from)?)
    }
}

impl Document {
    /// The file that the scene is saved to.
    pub fn scene_file(&self) -> Option<&Path> {
        self.scene_link.as_ref().map(|link| link.path.as_path())
    }

    /// The file that the look last came from, or went to.
    pub fn look_file(&self) -> Option<&Path> {
        self.look_link.as_ref().map(|link| link.path.as_path())
    }

    /// The file that it goes by: that of the scene, or else of its first model.
    pub fn file(&self) -> Option<&Path> {
        self.scene_file()
            .or_else(|| self.scene.model.as_ref()?.first()?.path.as_deref())
    }

    /// Puts `look`, from the file at `path`, at `key`. It follows that file from now on.
    pub fn wear(&mut self, key: Key, path: PathBuf, look: Value) {
        self.set(&key, look.clone());
        self.link_look(Link {
            path,
            key,
            content: look,
        });
    }

    /// Lays `worn` over the scene's look. If it is a file's, it follows that file from now on.
    pub fn lay_over(&mut self, worn: Worn) {
        let tree = |look: Look| {
            tree_of(&Scene {
                look: Some(look),
                ..Scene::default()
            })
            .unwrap_or_default()["look"]
                .take()
        };
        let key = Key::new("look");
        self.set(
            &key,
            tree(self.scene.look.clone().unwrap_or_default().under(&worn.look)),
        );
        match worn.file {
            Some(path) => self.link_look(Link {
                path,
                key,
                content: tree(worn.look),
            }),
            None if self.scene_link.is_none() => self.safe = self.tree.clone(),
            None => {}
        }
    }

    /// Unties the look from its file, once it no longer comes from there.
    pub fn forget_look_file(&mut self) {
        self.look_link = None;
    }

    fn link_look(&mut self, link: Link) {
        // A scene file that lacks the look is out of date, wherever else the look is kept.
        if self.scene_link.is_none() {
            link.key.set(&mut self.safe, link.content.clone());
        }
        self.look_link = Some(link);
    }

    /// Takes in what has changed in the scene's file and the look's, keeping the edits made here.
    pub fn reload(&mut self) -> Result<()> {
        self.mark();
        if let Some(link) = &mut self.scene_link {
            let theirs = read(&link.path)?;
            let merged = merge(&link.content, &self.tree, &theirs);
            link.content = theirs.clone();
            self.safe = theirs;
            self.replace(merged);
        }
        if let Some(link) = &self.look_link {
            let theirs = read(&link.path)?["look"].take();
            let merged = merge(&link.content, self.get(&link.key), &theirs);
            let link = Link {
                path: link.path.clone(),
                key: link.key.clone(),
                content: theirs,
            };
            self.set(&link.key, merged);
            self.link_look(link);
        }
        Ok(())
    }

    /// Readies the look for saving to `path`. `materials` are those of the scene's models.
    fn prepare<'a>(&mut self, path: &'a Path, materials: &[&Material]) -> Result<Existing<'a>> {
        let existing = Existing::read(path)?;
        if [self.scene_file(), self.look_file()].contains(&Some(path)) {
            // The file may have changed since the last look at it. Trouble with the other file stops nothing.
            _ = self.reload();
        }
        let look = prune(&self.tree["look"], &tree_of(&existing.scene)?["look"], materials);
        self.set(&Key::new("look"), look);
        Ok(existing)
    }

    /// Saves the scene to the absolute `path`, whole or not at all.
    pub fn save_scene(&mut self, path: &Path, materials: &[&Material]) -> Result<()> {
        self.prepare(path, materials)?.write(self.scene.clone())?;
        self.take_saved(&Key::default(), path)?;
        self.scene_link = Some(Link {
            path: path.to_owned(),
            key: Key::default(),
            content: self.tree.clone(),
        });
        self.safe = self.tree.clone();
        Ok(())
    }

    /// Saves the look to the absolute `path`, leaving any other tables there as they are.
    pub fn save_look(&mut self, path: &Path, materials: &[&Material]) -> Result<()> {
        let existing = self.prepare(path, materials)?;
        let scene = Scene {
            look: self.scene.look.clone(),
            ..existing.scene.clone()
        };
        existing.write(scene)?;
        let key = Key::new("look");
        self.take_saved(&key, path)?;
        self.link_look(Link {
            path: path.to_owned(),
            content: self.get(&key).clone(),
            key,
        });
        Ok(())
    }

    /// Takes `key` from the file just saved, whose paths may lead to the same files another way.
    fn take_saved(&mut self, key: &Key, path: &Path) -> Result<()> {
        self.set(key, key.get(&read(path)?).clone());
        Ok(())
    }
}
