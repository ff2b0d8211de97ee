//! A scratch folder with models in it, and the command run there.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use image::RgbaImage;
use inkcel::{export::encode_png, scene::model::Bitmap};
use serde_json::Value;
use tempfile::TempDir;

pub const INKCEL: &str = env!("CARGO_BIN_EXE_inkcel");
pub const FIGURE: &str = include_str!("../fixtures/figure.gltf");

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub struct Folder(TempDir);

/// How a command ended.
pub struct Ended {
    pub status: Option<i32>,
    pub out: Vec<u8>,
    pub messages: String,
}

impl From<Output> for Ended {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code(),
            out: output.stdout,
            messages: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Ended {
    pub fn text(&self) -> &str {
        str::from_utf8(&self.out).unwrap()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.messages);
        self
    }

    #[track_caller]
    pub fn says(self, words: &[&str]) -> Self {
        words
            .iter()
            .for_each(|word| assert!(self.messages.contains(word), "no {word:?} in: {}", self.messages));
        self
    }
}

impl Folder {
    /// It holds `figure.gltf`.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("figure.gltf", FIGURE);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Writes `STEM.obj`, a square, and `STEM.mtl`, which names `texture`.
    pub fn write_card(&self, stem: &str, texture: &str) {
        let library = stem.rsplit('/').next().unwrap();
        let square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nusemtl paint\nf 1/1 2/1 3/1 4/1\n";
        self.write(&format!("{stem}.obj"), format!("mtllib {library}.mtl\n{square}"));
        self.write(
            &format!("{stem}.mtl"),
            format!("newmtl paint\nKd 1 1 1\nmap_Kd {texture}\n"),
        );
    }

    pub fn write_texture(&self, name: &str) {
        self.write(
            name,
            encode_png(&Bitmap::from_fn(4, 4, |_, _| [255, 128, 0, 255])).unwrap(),
        );
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}, among {:?}", self.files("")))
    }

    #[track_caller]
    pub fn picture(&self, name: &str) -> RgbaImage {
        image::load_from_memory(&self.read(name)).unwrap().into_rgba8()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// The files in and below `folder`, hidden ones too, in order.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let mut names = Vec::new();
        for entry in fs::read_dir(self.path(folder))
            .into_iter()
            .flatten()
            .map(Result::unwrap)
        {
            let name = entry.file_name().into_string().unwrap();
            if entry.path().is_dir() {
                let below = self.files(Path::new(folder).join(&name).to_str().unwrap());
                names.extend(below.iter().map(|below| format!("{name}/{below}")));
            } else {
                names.push(name);
            }
        }
        names.sort();
        names
    }

    /// The name and the bytes of each file in and below `folder`.
    pub fn contents(&self, folder: &str) -> Vec<(String, Vec<u8>)> {
        let content = |name: String| (name.clone(), fs::read(self.path(folder).join(name)).unwrap());
        self.files(folder).into_iter().map(content).collect()
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    /// The command with `arguments`, which are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(INKCEL);
        command.args(shlex::split(&arguments.replace(" #", " \\#")).unwrap());
        command
    }

    pub fn attempt(&self, arguments: &str) -> Ended {
        self.command(arguments).output().unwrap().into()
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Ended {
        self.attempt(arguments).exits(0)
    }

    /// Runs a command that must end with `status`, say `words`, and leave every file as it was.
    #[track_caller]
    pub fn refuses(&self, status: i32, arguments: &str, words: &[&str]) {
        let before = self.contents("");
        let ended = self.attempt(arguments).exits(status).says(words);
        assert!(
            ended.out.is_empty() && self.contents("") == before,
            "{arguments} left something behind"
        );
    }

    /// The picture that `render` gives with `arguments`.
    #[track_caller]
    pub fn draw(&self, arguments: &str) -> RgbaImage {
        image::load_from_memory(&self.run(&format!("render {arguments} -o -")).out)
            .unwrap()
            .into_rgba8()
    }

    /// Runs `script` in a shell that finds the command.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Ended {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = Path::new(INKCEL)
            .parent()
            .map(Path::to_owned)
            .into_iter()
            .chain(std::env::split_paths(&path));
        let path = std::env::join_paths(folders).unwrap();
        self.program("sh")
            .args(["-ec", script])
            .env("PATH", path)
            .output()
            .unwrap()
            .into()
    }
}

/// Left, top, right and bottom of the pixels that are `wanted`, if any are. The last two lie just outside.
pub fn extent(picture: &RgbaImage, wanted: impl Fn([u8; 4]) -> bool) -> Option<[u32; 4]> {
    let found = picture
        .enumerate_pixels()
        .filter(|(_, _, pixel)| wanted(pixel.0))
        .map(|(x, y, _)| [x, y, x + 1, y + 1]);
    found.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}

pub fn is_drawn(pixel: [u8; 4]) -> bool {
    pixel[3] > 0
}

pub fn is_nose([red, green, blue, alpha]: [u8; 4]) -> bool {
    alpha > 128 && blue > 100 && red < 60 && green < 60
}

pub fn is_sword([red, green, blue, alpha]: [u8; 4]) -> bool {
    alpha > 128 && green > 100 && red < 60 && blue < 60
}

/// Whether something is drawn, and none of it touches an edge.
pub fn is_uncropped(picture: &RgbaImage) -> bool {
    extent(picture, is_drawn).is_some_and(|[left, top, right, bottom]| {
        left > 0 && top > 0 && right < picture.width() && bottom < picture.height()
    })
}

/// The mean difference of a channel.
pub fn difference(a: &RgbaImage, b: &RgbaImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    a.iter()
        .zip(b.iter())
        .map(|(a, b)| f64::from(a.abs_diff(*b)))
        .sum::<f64>()
        / a.len() as f64
}
