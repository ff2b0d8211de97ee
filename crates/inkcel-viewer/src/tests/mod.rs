//! The viewer as a user meets it: clicks, drags and keys go in, and files and pixels come out.

mod editing;
mod files;
mod outputs;
mod saving;
mod window;

use std::{
    cell::RefCell,
    collections::BTreeMap,
    path::{Path, PathBuf},
    rc::Rc,
    time::Duration,
};

use eframe::egui::{
    Color32, Event, ImageData, Key, Modifiers, PointerButton, Pos2, Rect, TextureId, TexturesDelta, Ui, Vec2,
};
use egui_kittest::{Harness, kittest::Queryable};
use inkcel::Picture;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{app::Viewer, chooser::Chooser};

/// A small picture keeps the tests quick.
const SMALL: &str = "[[model]]\npath = \"toy.gltf\"\n\n[image]\nsize = [96, 96]\n";

/// Writes `toy.gltf`: the pyramids `Body` and `Hat` in the materials `Coat` and `Felt`, with the morph target `Tall`
/// and the clip `Hop`, which lasts half a second.
fn write_toy(folder: &Path, coat: [f32; 4]) {
    let corners = [[0., 1., 0.], [-1., 0., 1.], [1., 0., 1.], [1., 0., -1.], [-1., 0., -1.]];
    let positions = [0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1].map(|corner: usize| corners[corner]);
    let taller = positions.map(|[_, y, _]: [f32; 3]| [0.0, y, 0.0]);
    let numbers = [
        positions.as_flattened(),
        taller.as_flattened(),
        &[0.0, 0.5],
        &[0., 1., 0., 0.5, 2., 0.],
    ]
    .concat();
    std::fs::write(
        folder.join("toy.bin"),
        numbers.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>(),
    )
    .unwrap();
    let accessor = |first: usize, count: usize, kind: &str| json!({ "bufferView": 0, "byteOffset": 4 * first, "componentType": 5126, "count": count, "type": kind });
    let mesh = |material: usize| {
        let primitive =
            json!({ "attributes": { "POSITION": 0 }, "targets": [{ "POSITION": 1 }], "material": material });
        json!({ "primitives": [primitive], "extras": { "targetNames": ["Tall"] } })
    };
    let material = |name: &str, color| json!({ "name": name, "pbrMetallicRoughness": { "baseColorFactor": color } });
    let gltf = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "toy.bin", "byteLength": 4 * numbers.len() }],
        "bufferViews": [{ "buffer": 0, "byteLength": 4 * numbers.len() }],
        "accessors": [accessor(0, 12, "VEC3"), accessor(36, 12, "VEC3"), accessor(72, 2, "SCALAR"), accessor(74, 2, "VEC3")],
        "materials": [material("Coat", coat), material("Felt", [0.1, 0.3, 0.9, 1.0])],
        "meshes": [mesh(0), mesh(1)],
        "nodes": [{ "name": "Body", "mesh": 0 }, { "name": "Hat", "mesh": 1, "translation": [0, 1, 0] }],
        "scenes": [{ "nodes": [0, 1] }],
        "animations": [{
            "name": "Hop",
            "samplers": [{ "input": 2, "output": 3 }],
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": "translation" } }],
        }],
    });
    std::fs::write(folder.join("toy.gltf"), gltf.to_string()).unwrap();
}

/// A new folder with the toy, and `scene.toml` that says `scene`.
fn project(scene: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_toy(folder.path(), [0.9, 0.3, 0.2, 1.0]);
    std::fs::write(folder.path().join("scene.toml"), scene).unwrap();
    folder
}

fn read_picture(path: &Path) -> Picture {
    inkcel::import::Importer::default()
        .image(path)
        .unwrap()
        .decode()
        .unwrap()
}

/// What `inkcel` writes to `output` when it is given `arguments`.
fn render_command(arguments: &[&str], output: &Path) -> Picture {
    let words = ["inkcel"]
        .iter()
        .chain(arguments)
        .copied()
        .chain(["-q", "-o", output.to_str().unwrap()]);
    assert_eq!(inkcel_cli::run(words.map(Into::into)), 0, "{arguments:?}");
    read_picture(output)
}

fn pixels(picture: &Picture) -> Vec<Color32> {
    picture
        .pixels
        .iter()
        .map(|&[r, g, b, a]| Color32::from_rgba_unmultiplied(r, g, b, a))
        .collect()
}

/// Calls `is_done` until it says so. The limit only keeps a broken viewer from hanging the tests.
fn eventually(what: &str, mut is_done: impl FnMut() -> bool) {
    for _ in 0..12_000 {
        if is_done() {
            return;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    panic!("this never happened: {what}");
}

/// The pictures that egui holds for the viewport, known by their size.
#[derive(Clone, Default)]
struct Monitor(Rc<RefCell<BTreeMap<TextureId, Vec<Color32>>>>);

impl egui_kittest::TestRenderer for Monitor {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        let mut pictures = self.0.borrow_mut();
        for (id, changes) in &delta.set {
            let images = changes
                .iter()
                .map(|change| &change.image)
                .map(|ImageData::Color(image)| image);
            pictures.extend(
                images
                    .filter(|image| image.resolution() == [96, 96])
                    .map(|it| (*id, it.pixels().to_vec())),
            );
        }
        pictures.retain(|id, _| !delta.free.contains(id));
        delta.clear();
    }
}

/// A viewer with no window, on a folder of its own.
struct User {
    harness: Harness<'static, Option<Viewer>>,
    folder: TempDir,
    monitor: Monitor,
}

impl User {
    /// Opens `file` of a [`project`].
    fn opening(file: &str, scene: &str) -> Self {
        let show = |ui: &mut Ui, viewer: &mut Option<Viewer>| {
            let viewer = viewer.get_or_insert_with(|| Viewer::new(ui.ctx(), None, Chooser::typed()));
            viewer.attend();
            viewer.show(ui);
        };
        let monitor = Monitor::default();
        let builder = Harness::builder().with_size([1200.0, 1800.0]).renderer(monitor.clone());
        let mut user = Self {
            harness: builder.build_ui_state(show, None),
            folder: project(scene),
            monitor,
        };
        user.open(file);
        user
    }

    fn with_scene(scene: &str) -> Self {
        Self::opening("scene.toml", scene)
    }

    fn viewer(&mut self) -> &mut Viewer {
        self.harness.state_mut().as_mut().unwrap()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    fn open(&mut self, name: &str) {
        let path = self.path(name);
        self.viewer().open(&path);
        self.settle();
    }

    fn get(&mut self, key: &str) -> Value {
        self.viewer().document.get(&crate::key::Key::new(key)).clone()
    }

    fn wait_until(&mut self, what: &str, is_done: impl Fn(&mut Self) -> bool) {
        eventually(what, || {
            self.harness.step();
            is_done(self)
        });
        self.settle();
    }

    /// Runs until the picture is that of the scene, and the panels have stopped moving.
    fn settle(&mut self) {
        let mut calm = 0;
        eventually("the viewer came to rest", || {
            self.harness.step();
            calm = if self.viewer().render_thread.is_busy() {
                0
            } else {
                calm + 1
            };
            calm > 3
        });
    }

    /// The scene's own picture, then the one that it is compared with.
    fn screens(&self) -> Vec<Vec<Color32>> {
        self.monitor.0.borrow().values().cloned().collect()
    }

    fn screen(&self) -> Vec<Color32> {
        self.screens().swap_remove(0)
    }

    fn sees(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Where the widget called `name` is. Of several, the last lies on top.
    fn rect(&self, name: &str) -> Rect {
        self.harness.get_all_by_label(name).last().unwrap().rect()
    }

    fn button(&mut self, at: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerMoved(at));
        self.harness.event(Event::PointerButton {
            pos: at,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness.step();
    }

    /// Clicks, and runs only the frame that takes the click.
    fn tap(&mut self, at: Pos2) {
        self.harness.event(Event::PointerMoved(at));
        self.harness.step();
        let events = [true, false].map(|pressed| Event::PointerButton {
            pos: at,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.harness
            .input_mut()
            .events
            .extend(events.into_iter().chain([Event::PointerGone]));
        self.harness.step();
    }

    fn click_at(&mut self, at: Pos2) {
        self.tap(at);
        self.settle();
    }

    fn click(&mut self, names: &[&str]) {
        names.iter().for_each(|name| self.click_at(self.rect(name).center()));
    }

    fn drag_with(&mut self, button: PointerButton, name: &str, by: Vec2) {
        let from = self.rect(name).center();
        self.button(from, button, true);
        for step in 1..=4 {
            self.harness.event(Event::PointerMoved(from + by * step as f32 / 4.0));
            self.harness.step();
        }
        self.button(from + by, button, false);
        self.harness.remove_cursor();
        self.settle();
    }

    fn drag(&mut self, name: &str, by: Vec2) {
        self.drag_with(PointerButton::Primary, name, by);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Puts `text` in the place of what the field `name` holds, and presses Enter.
    fn enter(&mut self, name: &str, text: &str) {
        self.click(&[name]);
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.to_owned()));
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Checks that `inkcel` with `arguments` writes the picture that is on screen.
    fn assert_screen_is(&self, arguments: &[&str]) {
        let written = render_command(arguments, &self.path("check.png"));
        assert!(
            pixels(&written) == self.screen(),
            "the screen differs from inkcel {arguments:?}"
        );
    }

    fn assert_screen_is_scene(&self, name: &str) {
        self.assert_screen_is(&["render", self.path(name).to_str().unwrap()]);
    }
}
