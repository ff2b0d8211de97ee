//! Files read back by Pillow, psd-tools and ffmpeg.

use std::{path::Path, process::Command};

use inkcel_export::*;
use serde_json::{Value, json};

use crate::{animate, beside_tests, decode, short_film, toon};

fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn read_back(reader: &str, path: &Path) -> Vec<(Bitmap, Value)> {
    let output = run(Command::new("python3")
        .arg(beside_tests("read_back.py"))
        .arg(reader)
        .arg(path));
    let (header, mut pixels) = output.split_at(output.iter().position(|&byte| byte == b'\n').unwrap() + 1);
    let picture = |facts: Value| {
        let [width, height] = [0, 1].map(|axis| facts["size"][axis].as_u64().unwrap() as u32);
        (
            decode::bitmap(
                width,
                height,
                pixels.split_off(..4 * (width * height) as usize).unwrap(),
            ),
            facts,
        )
    };
    serde_json::from_slice::<Vec<Value>>(header)
        .unwrap()
        .into_iter()
        .map(picture)
        .collect()
}

/// The mean difference of a channel between the pictures, both laid over `matte`. `got` may be the larger.
fn mean_error(given: &Bitmap, got: &Bitmap, matte: f32) -> f32 {
    let over =
        |pixel: [u8; 4], channel: usize| matte + (f32::from(pixel[channel]) - matte) * f32::from(pixel[3]) / 255.0;
    let errors = Bitmap::from_fn(given.width, given.height, |x, y| {
        (0..3)
            .map(|channel| (over(given.at(x, y), channel) - over(got.at(x, y), channel)).abs())
            .sum::<f32>()
    });
    errors.pixels.iter().sum::<f32>() / (3 * errors.pixels.len()) as f32
}

#[test]
#[ignore = "needs Pillow"]
fn pillow_reads_stills() {
    let folder = tempfile::tempdir().unwrap();
    let picture = toon::frame([701, 715], 0, [0; 4]);
    let read = |name: &str, quality| {
        let path = folder.path().join(name);
        let options = Options {
            quality,
            matte: inkcel_scene::Color::hex(0x646464),
            ..Options::default()
        };
        save_with(&picture, &Destination::new(&path), &options).unwrap();
        read_back("pillow", &path).remove(0).0
    };
    assert_eq!(read("a.png", None), picture);
    assert_eq!(read("a.webp", None), picture);
    let [fine, coarse] = [None, Some(20)].map(|quality| mean_error(&picture, &read("a.jpg", quality), 100.0));
    assert!(fine < 1.5 && fine < coarse, "{fine} {coarse}");
}

#[test]
#[ignore = "needs Pillow"]
fn pillow_plays_animations() {
    let folder = tempfile::tempdir().unwrap();
    let film = short_film();
    for name in ["a.apng", "a.webp", "a.gif"] {
        let path = folder.path().join(name);
        animate(&path, &film, 20.0).unwrap();
        let shown = read_back("pillow", &path);
        // A GIF is lossy, so there Pillow must see exactly what another decoder sees.
        let quantized = || decode::gif(&path).into_iter().map(|(frame, _)| frame).collect();
        let expected = if name == "a.gif" { quantized() } else { film.clone() };
        assert_eq!(shown.len(), film.len());
        for (expected, (got, facts)) in expected.iter().zip(&shown) {
            assert_eq!(got, expected, "{name}");
            assert_eq!(facts["milliseconds"].as_f64(), Some(50.0), "{name}");
        }
    }
}

#[test]
#[ignore = "needs psd-tools"]
fn psd_tools_reads_layers_and_the_merged_picture() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.psd");
    let mut pictures = short_film();
    pictures[3].pixels.fill([0; 4]);
    let stack = [
        ("flats", Blend::Normal, "NORMAL"),
        ("影 🖌", Blend::Multiply, "MULTIPLY"),
        ("rim", Blend::Add, "LINEAR_DODGE"),
        ("empty", Blend::Screen, "SCREEN"),
    ];
    let layers: Vec<_> = stack
        .iter()
        .zip(&pictures)
        .map(|(&(name, blend, _), picture)| Layer { name, picture, blend })
        .collect();
    for (background, tolerance) in [([9, 99, 199, 255], 0.0), ([0; 4], 0.05)] {
        let merged = toon::frame([101, 75], 0, background);
        save_layers(&layers, &merged, &Destination::new(&path)).unwrap();
        let read = read_back("psd", &path);
        assert_eq!(read.len(), layers.len() + 1);
        for (((name, _, blend), given), (got, facts)) in stack.iter().zip(&pictures).zip(&read) {
            assert_eq!(got, given);
            assert_eq!(
                *facts,
                json!({ "size": [101, 75], "name": name, "blend": blend, "visible": true })
            );
        }
        assert!(mean_error(&merged, &read[layers.len()].0, 0.0) <= tolerance);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_plays_videos_in_their_colours() {
    let folder = tempfile::tempdir().unwrap();
    let film = short_film();
    let videos = [("mp4", "h264", [102, 76], 255), ("webm", "libvpx-vp9", [101, 75], 0)];
    for (extension, decoder, [width, height], corner_alpha) in videos {
        let path = folder.path().join(format!("-i concat:%d a.{extension}"));
        animate(&path, &film, 24.0).unwrap();

        let probe = run(Command::new("ffprobe")
            .args("-v error -of json -show_streams".split(' '))
            .arg(&path));
        let stream = &serde_json::from_slice::<Value>(&probe).unwrap()["streams"][0];
        let keys = [
            "width",
            "height",
            "r_frame_rate",
            "color_space",
            "color_primaries",
            "color_transfer",
            "color_range",
        ];
        assert_eq!(
            json!(keys.map(|key| &stream[key])),
            json!([width, height, "24/1", "bt709", "bt709", "iec61966-2-1", "tv"])
        );

        let mut ffmpeg = Command::new("ffmpeg");
        let raw = run(ffmpeg
            .args(["-c:v", decoder, "-i"])
            .arg(&path)
            .args("-f rawvideo -pix_fmt rgba -".split(' ')));
        let shown: Vec<_> = raw
            .chunks(4 * (width * height) as usize)
            .map(|raw| decode::bitmap(width, height, raw))
            .collect();
        assert_eq!(shown.len(), film.len());
        for (given, got) in film.iter().zip(&shown) {
            assert!(
                mean_error(given, got, 255.0) < 4.0,
                "{extension}: {}",
                mean_error(given, got, 255.0)
            );
            assert_eq!(got.at(0, 0)[3], corner_alpha);
        }
    }
}
