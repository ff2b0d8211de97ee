use std::{collections::HashMap, fs, path::Path};

use inkcel_export::*;

use crate::{animate, decode, is_empty, on_threads, short_film, toon};

fn start(path: &Path, frames: u32, fps: f64, options: &Options) -> Result<Animation> {
    Animation::create(
        &Destination::new(path),
        [101, 75],
        Timeline { frames, fps },
        &short_film(),
        options,
    )
}

fn seconds(frames: &[decode::Shown]) -> f64 {
    frames.iter().map(|(_, seconds)| seconds).sum()
}

#[test]
fn apng_and_webp_are_lossless_and_on_time() {
    let folder = tempfile::tempdir().unwrap();
    let film = short_film();
    for (name, decode) in [
        ("a.apng", decode::apng as fn(&Path) -> _),
        ("a.png", decode::apng),
        ("a.webp", decode::webp),
    ] {
        let path = folder.path().join(name);
        animate(&path, &film, 29.97).unwrap();
        let shown = decode(&path);
        assert!(shown.iter().map(|(frame, _)| frame).eq(&film), "{name}");
        assert!((seconds(&shown) - 7.0 / 29.97).abs() <= 0.0005, "{name}");
    }
}

#[test]
fn a_gif_gives_each_colour_one_close_entry_throughout() {
    let folder = tempfile::tempdir().unwrap();
    let film = short_film();
    let path = folder.path().join("a.gif");
    animate(&path, &film, 10.0).unwrap();
    let shown = decode::gif(&path);
    let mut entries = HashMap::new();
    assert_eq!(shown.len(), film.len());
    for (given, got) in film
        .iter()
        .zip(&shown)
        .flat_map(|(given, got)| given.pixels.iter().zip(&got.0.pixels))
    {
        assert_eq!(got[3], if given[3] < 128 { 0 } else { 255 });
        assert_eq!(*entries.entry(given).or_insert(got), got);
        assert!(
            got[3] == 0 || (0..3).all(|channel| given[channel].abs_diff(got[channel]) <= 20),
            "{given:?} {got:?}"
        );
    }
    assert_eq!(
        entries[&[40, 16, 24, 255]],
        &[40, 16, 24, 255],
        "the ink is a flat colour"
    );
}

#[test]
fn a_gif_of_few_colours_is_exact() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    let greys = Bitmap::from_fn(255, 2, |x, _| [x as u8, x as u8, x as u8, 255]);
    for picture in [greys, Bitmap::from_fn(1, 1, |_, _| [0; 4])] {
        save(&picture, &Destination::new(&path)).unwrap();
        assert_eq!(decode::gif(&path)[0].0, picture);
    }
}

#[test]
fn a_gif_keeps_its_length_with_delays_that_browsers_honour() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    for fps in [12, 24, 30, 50, 60, 144] {
        animate(&path, &vec![toon::frame([4, 4], 0, [0; 4]); 2 * fps], fps as f64).unwrap();
        let shown = decode::gif(&path);
        assert!((seconds(&shown) - 2.0).abs() < 1e-9, "{fps}");
        assert!(
            shown.len() == 2 * fps.min(50) && shown.iter().all(|(_, seconds)| *seconds >= 0.02),
            "{fps}"
        );
    }
}

#[test]
fn samples_are_spread_over_a_gif_and_not_needed_elsewhere() {
    assert_eq!(
        Animation::sample_frames(Format::Gif, 80),
        [0, 10, 20, 30, 40, 50, 60, 70]
    );
    assert_eq!(Animation::sample_frames(Format::Gif, 2), [0, 1]);
    assert!(Animation::sample_frames(Format::WebP, 80).is_empty());
}

#[test]
fn bytes_do_not_depend_on_the_thread_count() {
    let folder = tempfile::tempdir().unwrap();
    for path in ["a.apng", "a.webp", "a.gif"].map(|name| folder.path().join(name)) {
        let [one, many] = [1, 3].map(|threads| {
            on_threads(threads, || animate(&path, &short_film(), 24.0)).unwrap();
            fs::read(&path).unwrap()
        });
        assert!(one == many, "{path:?}");
    }
}

#[test]
fn an_unfinished_animation_leaves_the_old_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    for path in ["a.apng", "a.webp", "a.gif"].map(|name| folder.path().join(name)) {
        fs::write(&path, "old").unwrap();
        let mut animation = start(&path, 8, 24.0, &Options::default()).unwrap();
        short_film()
            .into_iter()
            .for_each(|frame| animation.push(frame).unwrap());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert!(matches!(
            animation.finish(),
            Err(ExportError::FrameCount { expected: 8, found: 7 })
        ));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        fs::remove_file(path).unwrap();
        assert!(is_empty(folder.path()));
    }
}

#[test]
fn misuse_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options::default();
    let path = folder.path().join("a.gif");
    for (frames, fps) in [(0, 24.0), (1, 0.0), (1, f64::NAN), (1, 1e9)] {
        assert!(matches!(
            start(&path, frames, fps, &options),
            Err(ExportError::Invalid(_))
        ));
    }
    assert!(matches!(
        start(&path.with_extension("jpg"), 2, 24.0, &options),
        Err(ExportError::NotAnimated(_))
    ));
    let mut animation = start(&path, 1, 24.0, &options).unwrap();
    assert!(matches!(
        animation.push(Bitmap::default()),
        Err(ExportError::SizeMismatch { .. })
    ));
    animation.push(short_film().remove(0)).unwrap();
    assert!(matches!(
        animation.push(short_film().remove(0)),
        Err(ExportError::FrameCount { .. })
    ));
}

#[test]
fn a_missing_ffmpeg_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options {
        ffmpeg: folder.path().join("no-such-program"),
        ..Options::default()
    };
    let message = start(&folder.path().join("a.mp4"), 1, 24.0, &options)
        .err()
        .unwrap()
        .to_string();
    assert!(
        message.contains("no-such-program") && message.contains("install"),
        "{message}"
    );
    assert!(is_empty(folder.path()));
}

#[cfg(unix)]
#[test]
fn a_failing_ffmpeg_is_quoted_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options {
        ffmpeg: crate::beside_tests("failing-ffmpeg.sh"),
        ..Options::default()
    };
    let mut animation = start(&folder.path().join("a.webm"), 7, 24.0, &options).unwrap();
    let error = short_film()
        .into_iter()
        .try_for_each(|frame| animation.push(frame))
        .and(animation.finish());
    assert_eq!(
        error.unwrap_err().to_string(),
        "ffmpeg failed: Unknown encoder 'libvpx-vp9'"
    );
    assert!(is_empty(folder.path()));
}
