//! Sprite sheets.

use image::{GenericImageView, RgbaImage, imageops};
use serde_json::Value;

use crate::folder::*;

/// Each tag of the page `stem`, with its frames as an engine would show them.
fn strips(folder: &Folder, stem: &str, ending: &str) -> Vec<(String, Vec<RgbaImage>)> {
    let json = folder.json(&format!("{stem}.json"));
    let page = folder.picture(&format!("{stem}.{ending}"));
    let number = |value: &Value| value.as_u64().unwrap() as u32;
    let frame = |index: u32| {
        let about = &json["frames"][index.to_string()];
        let [x, y, width, height] = ["x", "y", "w", "h"].map(|key| number(&about["frame"][key]));
        let [left, top] = ["x", "y"].map(|key| number(&about["spriteSourceSize"][key]).into());
        let mut frame = RgbaImage::new(number(&about["sourceSize"]["w"]), number(&about["sourceSize"]["h"]));
        imageops::replace(&mut frame, &page.view(x, y, width, height).to_image(), left, top);
        frame
            .pixels_mut()
            .filter(|pixel| pixel[3] == 0)
            .for_each(|pixel| pixel.0 = [0; 4]);
        frame
    };
    let strip = |tag: &Value| {
        (
            tag["name"].as_str().unwrap().into(),
            (number(&tag["from"])..=number(&tag["to"])).map(frame).collect(),
        )
    };
    json["meta"]["frameTags"]
        .as_array()
        .unwrap()
        .iter()
        .map(strip)
        .collect()
}

fn sheet(folder: &Folder, arguments: &str) -> Vec<(String, Vec<RgbaImage>)> {
    folder.run(&format!("sprites {arguments} -o sheet.png"));
    strips(folder, "sheet", "png")
}

fn tags(strips: &[(String, Vec<RgbaImage>)]) -> Vec<&str> {
    strips.iter().map(|(name, _)| name.as_str()).collect()
}

/// In pixels.
fn pivot(folder: &Folder) -> [f64; 2] {
    let frame = &folder.json("sheet.json")["frames"]["0"];
    [("x", "w"), ("y", "h")]
        .map(|(at, side)| frame["pivot"][at].as_f64().unwrap() * frame["sourceSize"][side].as_f64().unwrap())
}

#[test]
fn a_clip_is_seen_from_eight_sides_that_are_named_for_the_way_it_faces() {
    let folder = Folder::new();
    let strips = sheet(&folder, "figure.gltf --clip Walk --look none");
    assert_eq!(
        tags(&strips),
        ["s", "sw", "w", "nw", "n", "ne", "e", "se"].map(|side| format!("Walk_{side}"))
    );
    assert_eq!(folder.picture("sheet.png").dimensions(), (12 * 128, 8 * 128));
    assert_eq!(folder.json("sheet.json")["frames"]["0"]["duration"], 83);
    assert!(strips.iter().flat_map(|(_, frames)| frames).all(is_uncropped));
    let nose = |strip: usize| extent(&strips[strip].1[0], is_nose).unwrap();
    assert!(nose(2)[2] < 64 && nose(6)[0] > 64 && nose(0)[0] + nose(0)[2] == 128);
}

#[test]
fn clips_share_one_scale_and_stand_on_one_pivot_without_jitter() {
    let folder = Folder::new();
    let strips = sheet(
        &folder,
        "figure.gltf --clip '*' --view front --directions 4 --size 60x90 --look none --hide Sword",
    );
    let [x, y] = pivot(&folder);
    assert!((x - 30.0).abs() < 1e-6 && (y - y.round()).abs() < 1e-6, "{x} {y}");
    assert!(strips.len() == 12 && strips.iter().flat_map(|(_, frames)| frames).all(is_uncropped));
    for (name, frames) in &strips {
        assert_eq!(
            extent(&frames[0], is_drawn).unwrap()[3],
            y.round() as u32,
            "{name} stands on the pivot"
        );
    }
    for ((_, idle), (name, walk)) in strips[..4].iter().zip(&strips[4..8]) {
        assert!(
            walk.iter().all(|frame| *frame == idle[0]),
            "what does not move in {name} keeps its pixels"
        );
    }
}

#[test]
fn hard_pixels_get_a_pivot_on_their_own_grid() {
    let folder = Folder::new();
    sheet(
        &folder,
        "figure.gltf --directions 1 --size 120 --look pixel --set look.pixels=30",
    );
    assert_eq!(pivot(&folder).map(|at| (at * 1000.0).round() % 4000.0), [0.0; 2]);
}

#[test]
fn a_model_far_from_its_origin_still_fills_the_frame() {
    let folder = Folder::new();
    folder.write(
        "far.gltf",
        FIGURE.replace("\"name\": \"Figure\",", "\"translation\": [500, 70, 0],"),
    );
    for (name, frames) in sheet(&folder, "far.gltf") {
        let [_, top, _, bottom] = extent(&frames[0], is_drawn).unwrap();
        assert!(
            name.starts_with("still_") && is_uncropped(&frames[0]) && bottom - top > 90,
            "{name}"
        );
    }
}

#[test]
fn views_and_clips_are_chosen_by_name() {
    let folder = Folder::new();
    let small = "figure.gltf --size 16 --directions 2";
    assert_eq!(
        tags(&sheet(&folder, &format!("{small} --view side --clip jump,0"))),
        ["Jump_e", "Jump_w", "Idle_e", "Idle_w"]
    );
    assert_eq!(
        tags(&sheet(&folder, &format!("{small} --view isometric --clip 'W*'"))),
        ["Walk_sw", "Walk_ne"]
    );
    assert_eq!(
        tags(&sheet(
            &folder,
            &format!("{small} --view top-down --set model.clip=Jump")
        )),
        ["Jump_s", "Jump_n"]
    );
}

#[test]
fn packing_and_pages_keep_every_frame() {
    let folder = Folder::new();
    let job = "figure.gltf --clip Idle,Jump --size 48 --directions 4";
    let grid = sheet(&folder, job);
    let grid_pixels = folder.picture("sheet.png").len();
    assert!(sheet(&folder, &format!("{job} --pack --padding 2 --bleed 1")) == grid);
    assert!(folder.picture("sheet.png").len() < grid_pixels);

    folder.run(&format!(
        "sprites {job} --max-size 288 --normals --godot -o pages/a.png"
    ));
    let files = [
        "a-2.json",
        "a-2.normal.png",
        "a-2.png",
        "a.json",
        "a.normal.png",
        "a.png",
        "a.tres",
    ];
    assert_eq!(folder.files("pages"), files);
    assert!([strips(&folder, "pages/a", "png"), strips(&folder, "pages/a-2", "png")].concat() == grid);
    assert!(
        String::from_utf8(folder.read("pages/a.tres"))
            .unwrap()
            .contains("Jump_e")
    );
    let normals = strips(&folder, "pages/a", "normal.png");
    for (normal, frame) in normals.iter().zip(&grid).flat_map(|(a, b)| a.1.iter().zip(&b.1)) {
        let [normal, frame] = [normal, frame].map(|picture| extent(picture, is_drawn).unwrap());
        assert!(
            normal.iter().zip(frame).all(|(a, b)| a.abs_diff(b) <= 2),
            "{normal:?} {frame:?}"
        );
    }
}

#[test]
fn a_sheet_is_skipped_only_if_it_is_whole() {
    let folder = Folder::new();
    let job = "sprites figure.gltf --size 16 --skip-existing";
    folder.write("figure.sheet.png", "left by a stopped job");
    folder.run(job).says(&["wrote figure.sheet.json and figure.sheet.png"]);
    folder.run(job).says(&["wrote nothing", "skipped 2"]);
}
