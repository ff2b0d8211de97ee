//! Clips, turntables and ranges of frames.

use std::io::Cursor;

use image::{
    AnimationDecoder, Frame,
    codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder},
};

use crate::folder::*;

const WALK: &str = "figure.gltf --size 64 --background transparent --clip Walk";

fn frames_of(folder: &Folder, name: &str) -> Vec<Frame> {
    let bytes = Cursor::new(folder.read(name));
    let frames = match name.rsplit('.').next() {
        Some("gif") => GifDecoder::new(bytes).unwrap().into_frames(),
        Some("webp") => WebPDecoder::new(bytes).unwrap().into_frames(),
        _ => PngDecoder::new(bytes).unwrap().apng().unwrap().into_frames(),
    };
    frames.collect_frames().unwrap()
}

#[test]
fn frame_one_of_a_turntable_is_the_still() {
    let folder = Folder::new();
    folder.run("render figure.gltf --size 64 --yaw 0 --look none --turntable 4 -o turn/##.png");
    assert_eq!(folder.files("turn"), ["01.png", "02.png", "03.png", "04.png"]);
    assert!(folder.picture("turn/01.png") == folder.draw("figure.gltf --size 64 --yaw 0 --look none"));
    assert_eq!(
        extent(&folder.picture("turn/03.png"), is_nose),
        None,
        "half way round, the back shows"
    );
}

#[test]
fn a_clip_lasts_its_length_and_is_never_cropped() {
    let folder = Folder::new();
    folder.run(&format!("render {WALK} --view side --fps 10 -o walk/##.png"));
    let frames: Vec<_> = folder
        .files("walk")
        .iter()
        .map(|name| folder.picture(&format!("walk/{name}")))
        .collect();
    assert!(frames.len() == 10 && frames.iter().all(is_uncropped));
    let extents: Vec<_> = frames.iter().map(|frame| extent(frame, is_drawn).unwrap()).collect();
    assert!(
        extents.is_sorted_by(|a, b| a[0] < b[0]),
        "it walks to the right: {extents:?}"
    );
    assert!(
        extents
            .iter()
            .all(|it| (it[1], it[3]) == (extents[0][1], extents[0][3])),
        "it breathes: {extents:?}"
    );
    assert!(frames[5] == folder.draw(&format!("{WALK} --view side --fps 10 --time 0.5")));
    assert!(frames[0] == folder.draw(&format!("{WALK} --view side --fps 10")));
}

#[test]
fn in_place_takes_the_travel_out() {
    let folder = Folder::new();
    let nose = |time: &str| {
        extent(
            &folder.draw(&format!("{WALK} --look none --in-place --time {time}")),
            is_nose,
        )
        .unwrap()
    };
    assert_eq!(nose("0"), nose("0.75"));
}

#[test]
fn any_range_has_the_bytes_of_a_whole_run() {
    let folder = Folder::new();
    let job = format!("render {WALK} --look pixel --turntable 12 --step 2 --pass picture,depth");
    folder.run(&format!("{job} -o whole/{{pass}}##.png"));
    for range in ["8-", "1-3", "4", "5-7"] {
        folder.run(&format!("{job} --frames {range} -o parts/{{pass}}##.png"));
    }
    assert!(folder.files("whole").len() == 24 && folder.contents("parts") == folder.contents("whole"));
}

#[test]
#[ignore = "needs a VRM with spring bones and a VRMA, named by INKCEL_TEST_VRM and INKCEL_TEST_VRMA"]
fn a_range_matches_with_spring_bones_too() {
    let folder = Folder::new();
    for (variable, name) in [("INKCEL_TEST_VRM", "avatar.vrm"), ("INKCEL_TEST_VRMA", "dance.vrma")] {
        folder.write(
            name,
            std::fs::read(std::env::var_os(variable).expect(variable)).unwrap(),
        );
    }
    assert!(folder.run("info avatar.vrm").text().contains("spring bones"));
    let job = "render avatar.vrm --motion dance.vrma --size 128";
    folder.run(&format!("{job} --frames 1-30 -o whole/##.png"));
    folder.run(&format!("{job} --frames 25-30 -o part/##.png"));
    assert!(folder.contents("part") == folder.contents("whole")[24..]);
    assert!(folder.read("part/25.png") != folder.read("part/30.png"));
}

#[test]
fn steps_hold_each_drawing() {
    let folder = Folder::new();
    folder.run(&format!("render {WALK} --fps 7 -o ones/#.png"));
    folder.run(&format!("render {WALK} --fps 7 --step 3 -o threes/#.png"));
    for (frame, drawing) in (1..).zip([1, 1, 1, 4, 4, 4, 7]) {
        assert!(
            folder.read(&format!("threes/{frame}.png")) == folder.read(&format!("ones/{drawing}.png")),
            "{frame}"
        );
    }
}

#[test]
fn animations_hold_the_numbered_frames_in_order_and_in_time() {
    let folder = Folder::new();
    let job = "render figure.gltf --size 64 --clip Walk --fps 30";
    folder.run(&format!("{job} -o ##.png"));
    for (name, tolerance) in [("a.apng", 0.0), ("a.webp", 0.0), ("a.gif", 0.2)] {
        folder.run(&format!("{job} -o {name}"));
        let frames = frames_of(&folder, name);
        let seconds: f64 = frames
            .iter()
            .map(|frame| std::time::Duration::from(frame.delay()).as_secs_f64())
            .sum();
        assert!(
            frames.len() == 30 && (seconds - 1.0).abs() < 0.002,
            "{name}: {} in {seconds}",
            frames.len()
        );
        for (number, frame) in (1..).zip(&frames) {
            assert!(
                difference(frame.buffer(), &folder.picture(&format!("{number:02}.png"))) <= tolerance,
                "{name}"
            );
        }
    }
    folder.run(&format!("{job} --frames 11-13 -o part.gif"));
    let [whole, part] = ["a.gif", "part.gif"].map(|name| frames_of(&folder, name));
    assert!(
        part.iter()
            .map(Frame::buffer)
            .eq(whole[10..13].iter().map(Frame::buffer)),
        "parts share the palette"
    );
}

#[test]
fn an_animation_with_no_clip_named_plays_the_first() {
    let folder = Folder::new();
    folder
        .run("render figure.gltf --size 32 -o unnamed.gif")
        .says(&["warning", "--clip"]);
    folder.run("render figure.gltf --size 32 --clip Idle -o idle.gif");
    assert!(folder.read("unnamed.gif") == folder.read("idle.gif"));
    folder
        .run("render --size 32 -o still.gif")
        .says(&["one frame", "--turntable"]);
}

#[test]
fn a_clip_may_come_from_another_file_and_passes_over_props() {
    let folder = Folder::new();
    folder.write("moves.gltf", FIGURE.replace("\"Walk\"", "\"Stroll\""));
    let borrowed =
        folder.draw("figure.gltf --size 64 --background transparent --motion moves.gltf --clip Stroll --time 0.5");
    assert!(difference(&borrowed, &folder.draw(&format!("{WALK} --time 0.5"))) < 0.05);
    folder.write(
        "scene.toml",
        "[[model]]\nposition = [-3, 0, 0]\n[[model]]\npath = 'figure.gltf'\n",
    );
    folder.run("render scene.toml --size 32 --clip Jump -o jump/##.png");
    assert_eq!(folder.files("jump").len(), 12);
}
