use std::fs;

use exr::prelude::{FlatSamples, read_first_flat_layer_from_file};
use fastrand::Rng;
use inkcel_export::*;

use crate::{decode, is_empty, on_threads, toon};

/// Runs of every length among noise, copies of the row above, and single changed bytes.
fn random_picture(random: &mut Rng) -> Bitmap {
    let [width, height] = [1 << random.u32(..12), 1 << random.u32(..9)].map(|most| random.u32(1..=most));
    let mut pixels: Vec<[u8; 4]> = Vec::new();
    let count = (width * height) as usize;
    let longest = 1 << random.u32(..13);
    while pixels.len() < count {
        let kind = random.u8(..5);
        let color = random.u32(..).to_le_bytes();
        for _ in 0..random.usize(1..=longest) {
            let mut above = pixels
                .len()
                .checked_sub(width as usize)
                .map_or([0; 4], |index| pixels[index]);
            above[random.usize(..4)] ^= u8::from(kind == 2);
            pixels.push([color, random.u32(..).to_le_bytes(), above, above, above][usize::from(kind)]);
        }
    }
    pixels.truncate(count);
    Bitmap { width, height, pixels }
}

fn assert_round_trip(picture: &Bitmap) {
    assert_eq!(&decode::png(&encode_png(picture).unwrap()), picture);
}

#[test]
fn random_pngs_decode_to_their_pixels() {
    for seed in 0..600 {
        let picture = random_picture(&mut Rng::with_seed(seed));
        assert_eq!(decode::png(&encode_png(&picture).unwrap()), picture, "seed {seed}");
    }
}

#[test]
fn png_spells_every_length_of_gap() {
    assert_round_trip(&Bitmap::from_fn(300, 600, |x, y| {
        if y % 2 == 1 && x == y / 2 { [9, 8, 7, 6] } else { [0; 4] }
    }));
}

#[test]
fn png_survives_rows_unlike_those_it_sampled() {
    let mut random = Rng::with_seed(1);
    assert_round_trip(&Bitmap::from_fn(900, 2000, |_, y| {
        if y < 9 { random.u32(..).to_le_bytes() } else { [0; 4] }
    }));
}

#[test]
fn png_takes_the_longest_rows_and_columns() {
    assert_round_trip(&toon::frame([Format::Png.max_side(), 3], 0, [1, 2, 3, 255]));
    assert_round_trip(&toon::frame([3, 100_000], 0, [1, 2, 3, 255]));
}

#[test]
#[ignore = "needs 4 GB of memory"]
fn png_takes_print_sizes() {
    assert_round_trip(&Bitmap::from_fn(16_384, 16_384, |x, y| {
        [(x / 64) as u8, (y / 64) as u8, ((x + y) / 99) as u8, 255]
    }));
}

#[test]
fn a_vertical_gradient_stays_small() {
    let picture = Bitmap::from_fn(1024, 256, |_, y| [y as u8, 0, 255 - y as u8, 255]);
    assert!(encode_png(&picture).unwrap().len() < 6000);
}

#[test]
fn grey_pngs_keep_sixteen_bits() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("depth.png");
    for seed in 0..200 {
        let Bitmap { width, height, pixels } = random_picture(&mut Rng::with_seed(seed));
        let expected: Vec<[u8; 2]> = pixels.iter().map(|pixel| [pixel[0], pixel[1]]).collect();
        let pixels = expected.iter().copied().map(u16::from_be_bytes).collect();
        save_grey16(&Bitmap { width, height, pixels }, &Destination::new(&path)).unwrap();
        let (info, samples) = decode::png_samples(&fs::read(&path).unwrap());
        assert_eq!(
            (info.color_type, info.bit_depth),
            (png::ColorType::Grayscale, png::BitDepth::Sixteen)
        );
        assert!(samples == expected.as_flattened(), "seed {seed}");
    }
}

#[test]
fn bytes_do_not_depend_on_the_thread_count() {
    let folder = tempfile::tempdir().unwrap();
    let picture = toon::frame([700, 500], 0, [0; 4]);
    for name in ["a.png", "a.jpg", "a.webp", "a.exr", "a.psd", "a.gif"] {
        let path = folder.path().join(name);
        let [one, many] = [1, 5].map(|threads| {
            on_threads(threads, || save(&picture, &Destination::new(&path))).unwrap();
            fs::read(&path).unwrap()
        });
        assert!(one == many, "{name}");
    }
}

fn exr_channels(destination: &Destination) -> Vec<(String, FlatSamples)> {
    let image = read_first_flat_layer_from_file(destination.path().unwrap()).unwrap();
    image
        .layer_data
        .channel_data
        .list
        .into_iter()
        .map(|channel| (channel.name.to_string(), channel.sample_data))
        .collect()
}

#[test]
fn exr_is_linear_and_premultiplied() {
    let folder = tempfile::tempdir().unwrap();
    let destination = Destination::new(folder.path().join("a.exr"));
    save(&Bitmap::from_fn(1, 1, |_, _| [255, 188, 0, 51]), &destination).unwrap();
    let channels = exr_channels(&destination);
    assert_eq!(channels.len(), 4);
    for ((name, samples), expected) in channels.iter().zip([("A", 0.2), ("B", 0.0), ("G", 0.1006), ("R", 0.2)]) {
        assert!(
            name == expected.0 && (samples.value_by_flat_index(0).to_f32() - expected.1).abs() < 2e-4,
            "{name}"
        );
    }
}

#[test]
fn exr_data_is_kept_exactly_under_valid_names() {
    let folder = tempfile::tempdir().unwrap();
    let destination = Destination::new(folder.path().join("a.exr"));
    let data = Bitmap {
        width: 2,
        height: 1,
        pixels: vec![[1e-7, -0.3], [f32::INFINITY, 12_345.678]],
    };
    save_channels(&data, ["Z", "N.x"], &destination).unwrap();
    let expected = [("N.x", [-0.3, 12_345.678]), ("Z", [1e-7, f32::INFINITY])];
    assert_eq!(
        exr_channels(&destination),
        expected.map(|(name, values)| (name.into(), FlatSamples::F32(values.into())))
    );
    for names in [["Z", "Z"], ["", "Z"], ["深", "Z"]] {
        assert!(matches!(
            save_channels(&data, names, &destination),
            Err(ExportError::Invalid(_))
        ));
    }
}

#[test]
fn bad_pictures_and_options_are_refused_before_anything_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| Destination::new(folder.path().join("new").join(name));
    let dot = toon::frame([1, 1], 0, [0; 4]);
    let short = Bitmap {
        width: 2,
        height: 2,
        pixels: vec![[0; 4]],
    };
    for name in ["a.png", "a.jpg", "a.webp", "a.exr", "a.psd", "a.gif", "a.mp4"] {
        assert!(matches!(
            save(&Bitmap::default(), &at(name)),
            Err(ExportError::Size { .. })
        ));
        assert!(matches!(save(&short, &at(name)), Err(ExportError::PixelCount { .. })));
    }
    let wide = toon::frame([16_385, 1], 0, [0; 4]);
    assert!(matches!(save(&wide, &at("a.webp")), Err(ExportError::Size { .. })));
    let options = Options {
        quality: Some(0),
        ..Options::default()
    };
    assert!(matches!(
        save_with(&dot, &at("a.jpg"), &options),
        Err(ExportError::Invalid(_))
    ));
    let layer = Layer {
        name: "",
        picture: &wide,
        blend: Blend::Add,
    };
    assert!(matches!(
        save_layers(&[layer], &dot, &at("a.psd")),
        Err(ExportError::SizeMismatch { .. })
    ));
    assert!(matches!(
        save_layers(&[], &dot, &at("a.psd")),
        Err(ExportError::Invalid(_))
    ));
    assert!(is_empty(folder.path()));
}
