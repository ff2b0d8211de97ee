//! Drawing small scenes, and measuring the pictures.

use std::{collections::HashMap, path::Path, sync::LazyLock};

use inkcel::{Backend, Loader, Model, Moment, Picture, Renderer, Scene, Stage};

pub type Pixel = [u8; 4];
pub const WHITE: Pixel = [255; 4];
pub const BLACK: Pixel = [0, 0, 0, 255];

pub static CPU: LazyLock<Renderer> = LazyLock::new(|| Renderer::new(Backend::Cpu).unwrap());
#[cfg(feature = "gpu")]
pub static GPU: LazyLock<Renderer> = LazyLock::new(|| Renderer::new(Backend::Gpu).unwrap());

/// 200x200 white pixels that show x and y from -1 to 1, without perspective, in gamma space: a unit is 100 pixels.
pub const FRONT: &str = r#"
    image = { size = [200, 200], background = "white", color_space = "gamma" }
    camera = { position = [0, 0, 10], target = [0, 0, 0], fov = 11.421186, orthographic = true }
"#;

/// The scene `text`, changed by each `KEY=VALUE` of `settings`.
pub fn scene(text: &str, settings: &str) -> Scene {
    let mut scene = Scene::from_toml(text, Path::new("")).unwrap_or_else(|error| panic!("{error}"));
    for (key, value) in settings.split_whitespace().map(|pair| pair.split_once('=').unwrap()) {
        scene.set(key, value).unwrap_or_else(|error| panic!("{error}"));
    }
    scene
}

pub fn stage(model: &Model, mut scene: Scene) -> inkcel::Result<Stage> {
    let mut loader = Loader::default();
    loader.insert("model", model.clone());
    scene.set("model.path", "model")?;
    loader.stage(&scene)
}

pub fn draw_scene(renderer: &Renderer, model: &Model, scene: Scene) -> Picture {
    renderer
        .render(
            &stage(model, scene).unwrap_or_else(|error| panic!("{error}")),
            Moment::default(),
        )
        .unwrap()
}

/// `model` in [`FRONT`], changed by `settings`.
pub fn draw(renderer: &Renderer, model: &Model, settings: &str) -> Picture {
    draw_scene(renderer, model, scene(FRONT, settings))
}

pub fn demo(settings: &str) -> Stage {
    Loader::default()
        .stage(&scene("image.size = [240, 200]", settings))
        .unwrap()
}

pub fn distance(a: Pixel, b: Pixel) -> u8 {
    (0..4).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}

#[track_caller]
pub fn assert_color(actual: Pixel, expected: [u8; 3], within: u8) {
    assert!(
        distance(actual, [expected[0], expected[1], expected[2], 255]) <= within,
        "{actual:?} is not {expected:?}"
    );
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, within: f64) {
    assert!(
        (actual - expected).abs() <= within,
        "{actual} is not within {within} of {expected}"
    );
}

/// How far a pixel is from white to black, by its green.
pub fn darkness(pixel: Pixel) -> f64 {
    1.0 - f64::from(pixel[1]) / 255.0
}

/// The darkness summed along a stretch of row `y`: the width of a black line that crosses it.
pub fn ink_across(picture: &Picture, y: u32, columns: std::ops::Range<u32>) -> f64 {
    columns.map(|x| darkness(picture.at(x, y))).sum()
}

pub fn ink_down(picture: &Picture, x: u32, rows: std::ops::Range<u32>) -> f64 {
    rows.map(|y| darkness(picture.at(x, y))).sum()
}

pub fn total_ink(picture: &Picture) -> f64 {
    picture.pixels.iter().map(|pixel| darkness(*pixel)).sum()
}

pub fn count(picture: &Picture, counts: impl Fn(Pixel) -> bool) -> usize {
    picture.pixels.iter().filter(|pixel| counts(**pixel)).count()
}

pub fn histogram(picture: &Picture) -> HashMap<Pixel, usize> {
    let mut counts = HashMap::new();
    picture
        .pixels
        .iter()
        .for_each(|pixel| *counts.entry(*pixel).or_default() += 1);
    counts
}

/// The colours that fill areas, and not just the edges between them.
pub fn tones(picture: &Picture) -> Vec<Pixel> {
    let mut tones: Vec<Pixel> = histogram(picture)
        .into_iter()
        .filter(|(_, count)| *count >= 60)
        .map(|(pixel, _)| pixel)
        .collect();
    tones.sort();
    tones
}

/// Whether dark pixels wall off the middle of the picture from its corner.
pub fn is_enclosed(picture: &Picture) -> bool {
    let mut reached = vec![false; picture.pixels.len()];
    let mut open = vec![(0_u32, 0_u32)];
    while let Some((x, y)) = open.pop() {
        let inside = x < picture.width && y < picture.height;
        if inside
            && darkness(picture.at(x, y)) < 0.5
            && !std::mem::replace(&mut reached[(y * picture.width + x) as usize], true)
        {
            open.extend([(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))]);
        }
    }
    !reached[(picture.height / 2 * picture.width + picture.width / 2) as usize]
}

/// Passes where at most 0.2% of the pixels that are not background differ by more than 3. Otherwise it saves the
/// expected picture, the differences and the actual one side by side.
#[track_caller]
pub fn assert_agree(name: &str, expected: &Picture, actual: &Picture) {
    assert_agree_within(name, expected, actual, 3, 0.002);
}

#[track_caller]
pub fn assert_agree_within(name: &str, expected: &Picture, actual: &Picture, level: u8, limit: f64) {
    if let Some(problem) = disagreement(name, expected, actual, level, limit) {
        panic!("{problem}");
    }
}

/// What is wrong, if over `limit` of the drawn pixels differ by more than `level`.
#[track_caller]
pub fn disagreement(name: &str, expected: &Picture, actual: &Picture, level: u8, limit: f64) -> Option<String> {
    assert_eq!(
        (expected.width, expected.height),
        (actual.width, actual.height),
        "{name}"
    );
    let differs = |x: u32, y: u32| distance(expected.at(x, y), actual.at(x, y)) > level;
    let marks = Picture::from_fn(expected.width, expected.height, |x, y| {
        if differs(x, y) { [255, 0, 0, 255] } else { WHITE }
    });
    let drawn = expected.pixels.len() - histogram(expected).values().max().unwrap();
    let share = count(&marks, |pixel| pixel != WHITE) as f64 / drawn.max(1) as f64;
    (share > limit).then(|| {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        let side_by_side =
            |x: u32, y: u32| [expected, &marks, actual][(x / expected.width) as usize].at(x % expected.width, y);
        inkcel::save(
            &Picture::from_fn(3 * expected.width, expected.height, side_by_side),
            &path,
        )
        .unwrap();
        format!(
            "{name}: {:.3}% of the pixels differ. See {}",
            100.0 * share,
            path.display()
        )
    })
}

/// A picture in a file that lasts as long as this does. It prints as its path.
pub struct PictureFile(tempfile::TempDir);

impl PictureFile {
    pub fn new(width: u32, height: u32, pixel: impl FnMut(u32, u32) -> Pixel) -> Self {
        let file = Self(tempfile::tempdir().unwrap());
        inkcel::save(&Picture::from_fn(width, height, pixel), file.to_string()).unwrap();
        file
    }
}

impl std::fmt::Display for PictureFile {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.path().join("picture.png").display().fmt(out)
    }
}

pub fn grey(level: u8) -> Pixel {
    [level, level, level, 255]
}
