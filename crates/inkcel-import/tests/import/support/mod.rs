pub mod document;
pub mod glb;
pub mod person;
pub mod promises;
pub mod shapes;

use std::{fs, io::Cursor, path::PathBuf};

use glam::DVec3;
use inkcel_import::{Error, Importer, Loaded, Memory, Options, load_model, load_model_bytes};
use inkcel_scene::{
    Model, Placement,
    model::{Primitive, Texture},
    pose::Player,
};

pub fn load(bytes: impl AsRef<[u8]>, name: &str) -> Model {
    let model = load_model_bytes(bytes.as_ref(), name, &Options::default())
        .unwrap()
        .model;
    promises::check_model(&model);
    model
}

/// Loads the first of `files`, which are all in memory.
pub fn load_among(files: &[(&str, &[u8])]) -> Loaded {
    let importer = Importer::with_assets(Memory::from_iter(files.iter().copied()), Options::default());
    let loaded = importer.model(files[0].0.as_ref()).unwrap();
    promises::check_model(&loaded.model);
    loaded
}

/// A triangle with the material `paint` of `a.mtl`.
pub const PAINTED_OBJ: &[u8] =
    b"mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";

/// A PNG file of one row.
pub fn png(row: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_fn(row.len() as u32, 1, |x, _| row[x as usize].into());
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn texels(texture: &Option<Texture>) -> Vec<[u8; 4]> {
    texture.as_ref().unwrap().image.decode().unwrap().pixels
}

/// The names of the nodes that show a mesh.
pub fn shown(model: &Model) -> Vec<&str> {
    model
        .nodes
        .iter()
        .filter(|node| node.mesh.is_some())
        .map(|node| node.name.as_str())
        .collect()
}

pub const WHITE: [u8; 4] = [255; 4];
pub const BLACK: [u8; 4] = [0, 0, 0, 255];

pub fn refusal(bytes: impl AsRef<[u8]>, name: &str) -> Error {
    load_model_bytes(bytes.as_ref(), name, &Options::default())
        .map(drop)
        .unwrap_err()
}

pub fn first_primitive(model: &Model) -> &Primitive {
    &model.meshes[0].primitives[0]
}

pub fn first_texel(texture: &Option<Texture>) -> [u8; 4] {
    texture.as_ref().unwrap().image.decode().unwrap().at(0, 0)
}

/// The placement that these lines of a `[[model]]` table describe.
pub fn placement(lines: &str) -> Placement {
    toml::from_str(lines).unwrap()
}

pub fn player(model: &Model, lines: &str) -> Player {
    Player::new(model, &placement(lines)).unwrap()
}

#[track_caller]
pub fn assert_near(actual: impl Into<DVec3>, expected: impl Into<DVec3>, tolerance: f64) {
    let actual = actual.into();
    let expected = expected.into();
    assert!(actual.abs_diff_eq(expected, tolerance), "{actual} is not {expected}");
}

#[track_caller]
pub fn assert_says(message: impl ToString, words: &str) {
    assert!(
        message.to_string().contains(words),
        "{:?} does not say {words:?}",
        message.to_string()
    );
}

/// A picture of two rows: `top`, over opaque blue.
pub fn picture(top: [u8; 4], format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::RgbaImage::from_fn(2, 2, |_, y| if y == 0 { top } else { [0, 0, 255, 255] }.into())
        .write_to(&mut bytes, format)
        .unwrap();
    bytes.into_inner()
}

pub const RED: [u8; 4] = [255, 0, 0, 255];

pub fn red_png() -> Vec<u8> {
    picture(RED, image::ImageFormat::Png)
}

/// A folder that lasts as long as a test.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    /// Loads `models/one/model.obj`, a triangle whose material has these statements.
    pub fn load_with_material(&self, statements: &str, options: &Options) -> Result<Loaded, Error> {
        self.write("models/one/model.mtl", format!("newmtl paint\n{statements}\n"));
        let obj = "mtllib model.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";
        load_model(&self.write("models/one/model.obj", obj), options)
    }
}
