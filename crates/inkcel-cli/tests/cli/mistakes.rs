//! What goes wrong gets a message with the file, the place and the fix, and leaves no file behind.

use crate::folder::*;

#[test]
fn wrong_usage_exits_with_2() {
    let folder = Folder::new();
    for (flags, words) in [
        ("--sise 64", &["--size"][..]),
        ("--size big", &["1920x1080"]),
        ("--size 0x100", &["image.size", "1 to 16384"]),
        ("--size 100000x100000", &["image.size", "1 to 16384"]),
        ("--size 99999999999x1", &["--size"]),
        ("--samples 3", &["1, 4, 16 or 64"]),
        ("--background reddish", &["#rrggbb"]),
        ("--backend gpuu", &["Did you mean \"gpu\""]),
        ("--look comci", &["Did you mean \"comic\""]),
        ("--set camera.fvo=30", &["camera.fvo", "fov"]),
        ("--set camera.fov=wide", &["camera.fov", "a number"]),
        ("--set camera.fov=500", &["camera.fov", "0.1 to 170"]),
        ("--set camera.fov", &["KEY=VALUE"]),
        ("--zoom nan", &["camera.zoom"]),
        ("--view isometrik", &["Did you mean \"isometric\""]),
        ("--pass line", &["Did you mean \"lines\""]),
        ("--pass lines,depth -o a.png", &["{pass}"]),
        ("--turntable 0", &["turntable", "1 to"]),
        ("--turntable 4000000000", &["turntable", "1 to"]),
        ("--turntable 4 -o a.jpg", &["####"]),
        ("--turntable 4 --frames 3-5", &["1 to 4"]),
        ("--frames 0-3", &["from 1"]),
        ("--frames 5-2", &["2-5"]),
        ("--frames soon", &["5-12"]),
        ("--fps 0", &["fps"]),
        ("--step 0", &["step"]),
        ("--time -1", &["time"]),
        ("--quality 0 -o a.jpg", &["1 to 100"]),
        ("-o a.bmp", &["a.bmp", ".png"]),
    ] {
        folder.refuses(2, &format!("render figure.gltf {flags}"), words);
    }
    folder.refuses(2, "sprites figure.gltf --directions 0", &["1 to 360"]);
    folder.refuses(2, "sprites figure.gltf -o sheet.gif", &[".png or .webp"]);
    folder.refuses(2, "looks comci", &["comic"]);
    folder.refuses(2, "", &["Usage"]);
}

#[test]
fn a_mistake_in_a_scene_file_is_shown_in_its_line() {
    let folder = Folder::new();
    for (text, words) in [
        ("[camera]\nfvo = 30", &["line 2", "camera.fvo", "fov"][..]),
        ("[camera]\nfov = 'wide'", &["line 2", "a number"]),
        ("[look.shade]\nkind = 'rmap'", &["line 2", "ramp"]),
        ("[image]\n\nsize = [0, 10]", &["line 3", "1 to 16384"]),
        ("[image]\nsize = [100000, 100000]", &["line 2", "1 to 16384"]),
        ("[image]\nbackground = #fff", &["line 2", "quotes"]),
        ("[image]\nsize = [64, ", &["line 2"]),
        ("[[model]]\npath = 'figure.gltf'\nclip = 'Wlak'", &["line 3", "Walk"]),
        ("[[model]]\npath = 'gone.glb'", &["gone.glb", "no such file"]),
        ("[look]\ntexture = 'gone.png'", &["gone.png", "no such file"]),
    ] {
        folder.write("scene.toml", text);
        folder.refuses(1, "render scene.toml", &[&["scene.toml"], words].concat());
    }
    folder.write("look.toml", "[look]\ncolour = '#fff'");
    folder.refuses(
        1,
        "render figure.gltf --look look.toml",
        &["look.toml", "line 2", "\"color\""],
    );
}

#[test]
fn a_file_that_cannot_be_used_is_named() {
    let folder = Folder::new();
    folder.write("cut.gltf", &FIGURE[..FIGURE.len() / 2]);
    folder.write("empty.glb", "");
    folder.write("notes/readme.txt", "no models here");
    folder.refuses(1, "render cut.gltf", &["cut.gltf", "again"]);
    folder.refuses(1, "render empty.glb", &["empty.glb", "empty"]);
    folder.refuses(1, "render notes", &["notes", "no model"]);
    for arguments in [
        "render gone.glb",
        "sprites gone.glb",
        "info gone.glb",
        "render figure.gltf --motion gone.glb",
    ] {
        folder.refuses(1, arguments, &["gone.glb", "Check the path"]);
    }
    folder.refuses(
        1,
        "render figure.gltf --look gone.toml",
        &["gone.toml", "Check the path"],
    );
    folder.refuses(
        1,
        "render figure.gltf --clip Wlak",
        &["figure.gltf", "Did you mean \"Walk\""],
    );
    folder.refuses(
        1,
        "sprites figure.gltf --clip Idle,Wlak",
        &["figure.gltf", "Did you mean \"Walk\""],
    );
    folder.refuses(1, "render figure.gltf --clip Walk --frames 30-", &["the last is 24"]);
    folder.refuses(
        1,
        "render figure.gltf --size 32 -o figure.gltf/a.png",
        &["cannot write figure.gltf/a.png"],
    );
    folder.refuses(
        1,
        "render --size 32 --turntable 2 --ffmpeg ./absent -o a.mp4",
        &["needs ffmpeg", ".gif"],
    );
}

#[test]
fn no_output_replaces_a_file_that_the_job_read() {
    let folder = Folder::new();
    folder.write_card("card", "card.png");
    ["card.png", "ramp2.png"]
        .iter()
        .for_each(|name| folder.write_texture(name));
    folder.write("look.toml", "[look]\ntexture = 'ramp2.png'");
    folder.write("walker.json", FIGURE);
    for arguments in [
        "render card.obj -o card.png",
        "render card.obj -o ./new/../{model}.png",
        "render card.obj --format png -o card.obj",
        "render card.obj --format png -o card.mtl",
        "render figure.gltf --look look.toml -o ramp2.png",
        "render figure.gltf --look look.toml --format png -o look.toml",
        "render figure.gltf --look look.toml --turntable 3 -o ramp#.png",
        "render card.obj --turntable 3 -o card.png",
        "sprites card.obj -o card.png",
        "sprites walker.json -o walker.png",
    ] {
        folder.refuses(
            1,
            &format!("{arguments} --size 16"),
            &["would overwrite", "which this job reads"],
        );
    }
}

#[test]
fn names_cannot_steer_the_terminal() {
    let folder = Folder::new();
    folder.write("evil.gltf", FIGURE.replace("Walk", r"W\u001b[2J\u009b\u202ealk"));
    for arguments in [
        "info evil.gltf",
        "info evil.gltf --json",
        "render evil.gltf --clip Run",
        "render '\x1b[2J\u{9b}.glb' other.glb",
        "render --size '\x1b[2J\u{9b}'",
        "render --set '\x1b[2J\u{9b}=1'",
        "render -o '\x1b[2J\u{9b}.bmp'",
    ] {
        let ended: Ended = folder
            .command(arguments)
            .env("CLICOLOR_FORCE", "1")
            .output()
            .unwrap()
            .into();
        let printed = format!("{}{}", ended.text(), ended.messages);
        assert!(
            !printed.is_empty() && !printed.contains("\x1b[2J") && !printed.contains(['\u{9b}', '\u{202e}']),
            "{printed:?}"
        );
    }
    folder.write("info.json", folder.run("info evil.gltf --json").out);
    assert_eq!(
        folder.json("info.json")["clips"][1]["name"],
        "W\x1b[2J\u{9b}\u{202e}alk"
    );
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let folder = Folder::new();
    let closed = || std::io::pipe().unwrap().1;
    for arguments in [
        "looks",
        "schema",
        "info figure.gltf",
        "completions bash",
        "man",
        "--help",
    ] {
        let ended: Ended = folder.command(arguments).stdout(closed()).output().unwrap().into();
        assert_eq!(ended.exits(0).messages, "");
    }
    let ended: Ended = folder
        .command("render --size 32 -o -")
        .stdout(closed())
        .output()
        .unwrap()
        .into();
    ended.exits(1).says(&["cannot write standard output"]);
    assert_eq!(
        folder
            .command("render gone.glb")
            .stderr(closed())
            .status()
            .unwrap()
            .code(),
        Some(1)
    );
}
