//! Stills, and what each flag does to one.

use crate::folder::*;

const SMALL: &str = "figure.gltf --size 96 --background transparent";

#[test]
fn with_no_flags_the_demo_is_a_finished_picture() {
    let folder = Folder::new();
    let ended = folder.run("render").says(&["wrote demo.toon.png"]);
    assert!(
        ended.out.is_empty() && !ended.messages.contains(['\x1b', '\r']),
        "a pipe gets no colour and no bar"
    );
    let picture = folder.picture("demo.toon.png");
    let [left, top, right, bottom] = extent(&picture, |pixel| pixel != picture[(0, 0)].0).unwrap();
    assert_eq!(picture.dimensions(), (1024, 1024));
    assert!((right - left).max(bottom - top) > 600);
}

#[test]
fn default_names_tell_frames_and_passes_apart() {
    let folder = Folder::new();
    for flags in ["", "--turntable 2", "--pass lines", "--turntable 2 --format gif"] {
        assert_eq!(
            folder
                .run(&format!("render {SMALL} --quiet -o new/folder/ {flags}"))
                .messages,
            ""
        );
    }
    let endings = ["0001.png", "0002.png", "gif", "lines.png", "png"];
    assert_eq!(
        folder.files("new/folder"),
        endings.map(|ending| format!("figure.toon.{ending}"))
    );
}

#[test]
fn the_extension_picks_the_format() {
    let folder = Folder::new();
    let signatures: [(&str, &[u8]); 6] = [
        ("a.PNG", b"\x89PNG"),
        ("a.jpg", b"\xff\xd8"),
        ("a.webp", b"RIFF"),
        ("a.exr", b"v/1\x01"),
        ("a.gif", b"GIF89a"),
        ("a.psd", b"8BPS"),
    ];
    for (name, signature) in signatures {
        folder.run(&format!("render {SMALL} -o {name}"));
        assert!(folder.read(name).starts_with(signature), "{name}");
    }
    assert!(folder.picture("a.webp") == folder.picture("a.PNG") && folder.draw(SMALL) == folder.picture("a.PNG"));
    assert!(folder.run(&format!("render {SMALL} --format jpg -o -")).out == folder.read("a.jpg"));
    folder.run(&format!("render {SMALL} --quality 20 --matte black -o coarse.jpg"));
    assert!(folder.read("coarse.jpg").len() < folder.read("a.jpg").len());
    assert!(folder.picture("coarse.jpg")[(0, 0)][0] < 8 && folder.picture("a.jpg")[(0, 0)][0] > 247);
}

#[test]
fn each_flag_is_a_scene_key() {
    let folder = Folder::new();
    let plain = folder.draw(SMALL);
    for (flag, key) in [
        ("--look comic", "look.preset=comic"),
        ("--samples 1", "image.samples=1"),
        ("--yaw -40", "camera.yaw=-40"),
        ("--pitch -20", "camera.pitch=-20"),
        ("--zoom 2", "camera.zoom=2"),
        ("--orthographic", "camera.orthographic=true"),
        ("--view isometric", "camera.view=isometric"),
        ("--frame head", "camera.frame=head"),
        ("--camera Above", "camera.name=Above"),
        ("--hide 'Sw*'", "model.hide=Sword"),
        ("--expression happy=0.5", "model.expressions.happy=0.5"),
        ("--clip Walk", "model.clip=1"),
    ] {
        let flagged = folder.draw(&format!("{SMALL} {flag}"));
        assert!(flagged != plain, "{flag} changes nothing");
        assert!(
            flagged == folder.draw(&format!("{SMALL} --set {key}")),
            "{flag} is not {key}"
        );
    }
}

#[test]
fn flags_change_the_scene_file_and_set_comes_last() {
    let folder = Folder::new();
    folder.write(
        "in/scene.toml",
        "[[model]]\npath = '../figure.gltf'\nhide = ['Nose']\n[image]\nsize = [90, 70]\n",
    );
    assert_eq!(folder.draw("in/scene.toml").dimensions(), (90, 70));
    assert_eq!(folder.draw("in/scene.toml --size 40x30").dimensions(), (40, 30));
    assert_eq!(
        folder
            .draw("in/scene.toml --set image.size=20,10 --size 40x30")
            .dimensions(),
        (20, 10)
    );
    assert_eq!(
        folder.draw("in/scene.toml --background '#102030'")[(0, 0)].0,
        [0x10, 0x20, 0x30, 255]
    );
    assert!(extent(&folder.draw("in/scene.toml --look none"), is_sword).is_some());
    let both_hidden = folder.draw("in/scene.toml --look none --hide Sword");
    assert_eq!(
        (extent(&both_hidden, is_sword), extent(&both_hidden, is_nose)),
        (None, None)
    );
}

#[test]
fn a_look_replaces_the_preset_and_keeps_the_other_keys() {
    let folder = Folder::new();
    folder.write(
        "scene.toml",
        "[image]\nsize = [64, 64]\n[look]\npreset = 'manga'\ncolor = '#80ff80'\n",
    );
    folder.write("pale.toml", "[look]\nsaturation = 0.3\n");
    let tinted = "--size 64 --set 'look.color=#80ff80'";
    assert!(folder.draw("scene.toml --look comic") == folder.draw(&format!("{tinted} --look comic")));
    assert!(folder.draw("scene.toml --look pale.toml") == folder.draw(&format!("{tinted} --set look.saturation=0.3")));
}

#[test]
fn a_printed_look_draws_what_its_name_does() {
    let folder = Folder::new();
    folder.write("Toon.mat", include_str!("../fixtures/Toon.mat"));
    let list = folder.run("looks");
    let names: Vec<&str> = list
        .text()
        .lines()
        .map(|line| line.split(' ').next().unwrap())
        .collect();
    assert_eq!(names.len(), inkcel::presets::ALL.len());
    for name in names.into_iter().chain(["Toon.mat"]) {
        folder.write("mine.toml", folder.run(&format!("looks {name}")).out);
        let [named, printed] = [name, "mine.toml"].map(|look| folder.draw(&format!("{SMALL} --look {look}")));
        assert!(named == printed, "{name}");
    }
}

#[test]
fn a_missing_texture_warns_unless_strict_and_assets_finds_it() {
    let folder = Folder::new();
    folder.write_card("model/card", "paint.png");
    folder.write_texture("elsewhere/paint.png");
    folder.refuses(1, "render model/card.obj --strict", &["paint.png", "--assets"]);
    folder
        .run("render model/card.obj --size 32 --quiet")
        .says(&["warning: model/card.obj", "paint.png"]);
    let found = folder.draw("model/card.obj --size 32 --look flat --view front --strict --assets elsewhere");
    assert_eq!(found[(16, 16)].0, [255, 128, 0, 255]);
}

#[test]
fn a_side_may_be_16384_pixels() {
    let picture = Folder::new().draw("figure.gltf --size 16384x64 --background transparent");
    assert!(picture.dimensions() == (16384, 64) && is_uncropped(&picture));
}

#[test]
fn info_lists_what_a_model_holds() {
    let folder = Folder::new();
    let report = folder.run("info figure.gltf");
    ["Sword", "Steel", "Walk", "Above", "happy", "Made for"]
        .iter()
        .for_each(|word| assert!(report.text().contains(word)));
    folder.write("info.json", folder.run("info figure.gltf --json").out);
    let info = folder.json("info.json");
    assert_eq!(
        (&info["triangles"], &info["clips"][1]["seconds"]),
        (&48.into(), &1.0.into())
    );
    folder.write("two.toml", "[[model]]\npath = 'figure.gltf'\n".repeat(2));
    folder.write("info.json", folder.run("info two.toml --json").out);
    assert_eq!(folder.json("info.json"), serde_json::json!([info, info]));
}
