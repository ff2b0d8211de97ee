//! Times each format on toon-like frames, files included. An argument picks the cases whose names contain it.

#[path = "../tests/export/toon.rs"]
mod toon;

use std::{env, fs, time::Instant};

use cpu_time::ProcessTime;
use inkcel_export::*;

const FRAMES: u32 = 12;

/// Writes every frame, and says how many of them the last file holds.
type Job = fn(&[Bitmap], &Destination) -> Result<usize>;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let filter = env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
        .unwrap_or_default();
    let film = |size, background| {
        (0..FRAMES)
            .map(|frame| toon::frame(size, frame, background))
            .collect::<Vec<_>>()
    };
    let large = film([1920, 1080], [143, 163, 184, 255]);
    let small = film([128, 128], [0; 4]);
    let still_cases =
        ["still.png", "still.jpg", "still.webp", "still.exr", "still.psd"].map(|name| (name, stills as Job));
    let film_cases =
        ["film.apng", "film.gif", "film.webp", "film.mp4", "film.webm"].map(|name| (name, animation as Job));
    let cases = still_cases
        .into_iter()
        .chain(film_cases)
        .map(|(name, job)| (name, job, &large));

    let folder = tempfile::tempdir()?;
    println!(
        "A frame on {} threads. CPU time leaves out ffmpeg's.",
        rayon::current_num_threads()
    );
    println!("{:12}{:>10}{:>10}{:>10}", "", "wall ms", "CPU ms", "kB");
    for (name, job, frames) in cases
        .chain([("sheet.png", sheet as Job, &small)])
        .filter(|case| case.0.contains(&filter))
    {
        let path = folder.path().join(name);
        let wall = Instant::now();
        let cpu = ProcessTime::now();
        match job(frames, &Destination::new(&path)) {
            Ok(held) => {
                let [wall, cpu] = [wall.elapsed(), cpu.elapsed()].map(|time| (time / FRAMES).as_secs_f64() * 1000.0);
                println!(
                    "{name:12}{wall:10.2}{cpu:10.2}{:10}",
                    fs::metadata(path)?.len() / 1000 / held as u64
                );
            }
            Err(error) => println!("{name:12}{error}"),
        }
    }
    Ok(())
}

fn stills(frames: &[Bitmap], destination: &Destination) -> Result<usize> {
    frames.iter().try_for_each(|frame| save(frame, destination)).map(|()| 1)
}

fn animation(frames: &[Bitmap], destination: &Destination) -> Result<usize> {
    let size = [frames[0].width, frames[0].height];
    let timeline = Timeline {
        frames: FRAMES,
        fps: 24.0,
    };
    let mut animation = Animation::create(destination, size, timeline, frames, &Options::default())?;
    frames.iter().try_for_each(|frame| animation.push(frame.clone()))?;
    animation.finish().map(|()| frames.len())
}

fn sheet(frames: &[Bitmap], destination: &Destination) -> Result<usize> {
    let strip = Strip {
        clip: "roll".into(),
        direction: "s".into(),
        fps: 24.0,
        frames: frames.into(),
        normals: Vec::new(),
    };
    let options = SheetOptions {
        layout: Layout::Packed,
        padding: 1,
        bleed: 1,
        ..SheetOptions::default()
    };
    Sheet::new(&[strip], [64.0; 2], options)?
        .save(destination)
        .map(|()| frames.len())
}
