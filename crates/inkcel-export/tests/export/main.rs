//! The crate through its public API. The ignored tests read its files back with other people's tools.

mod animations;
mod decode;
mod output;
mod readers;
mod sheets;
mod stills;
mod toon;

use std::{
    fs,
    path::{Path, PathBuf},
};

use inkcel_export::{Animation, Bitmap, Destination, Options, Result, Timeline};

/// Writes `frames` to `path`, all of them serving as samples.
fn animate(path: &Path, frames: &[Bitmap], fps: f64) -> Result<()> {
    let size = [frames[0].width, frames[0].height];
    let timeline = Timeline {
        frames: frames.len() as u32,
        fps,
    };
    let mut animation = Animation::create(&Destination::new(path), size, timeline, frames, &Options::default())?;
    frames.iter().try_for_each(|frame| animation.push(frame.clone()))?;
    animation.finish()
}

/// A few frames of an odd size on a transparent background, two of them alike.
fn short_film() -> Vec<Bitmap> {
    [0, 1, 2, 2, 3, 4, 5]
        .map(|frame| toon::frame([101, 75], frame, [0; 4]))
        .into()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap()
        .install(work)
}

fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).unwrap().next().is_none()
}

fn beside_tests(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/export").join(name)
}
