//! No file of the user's is lost, and none is taken for what it is not.

use crate::folder::*;

#[test]
fn a_name_with_a_hash_or_a_brace_can_be_meant_as_it_is() {
    let folder = Folder::new();
    folder.write("take##/{model}/note", "");
    for (output, file) in [
        ("C# Game/out.png", "C# Game/out.png"),
        ("Shot #3/", "Shot #3/figure.toon.png"),
        ("take##/{model}/a.png", "take##/{model}/a.png"),
        ("{#}{{}model}.png", "#{model}.png"),
    ] {
        let ended = folder
            .command("render figure.gltf -s 8 -o")
            .arg(output)
            .output()
            .unwrap();
        assert!(
            ended.status.success() && folder.path(file).is_file(),
            "{output}: {:?}",
            folder.files("")
        );
    }
    assert_eq!(folder.files("").len(), 6);
}

#[test]
fn files_that_a_model_only_names_are_spared() {
    let folder = Folder::new();
    folder.write_card("card", "paint.png\nmap_Ks gloss.png");
    ["paint.png", "gloss.png"]
        .iter()
        .for_each(|name| folder.write_texture(name));
    folder.refuses(1, "render card.obj -o gloss.png", &["would overwrite"]);
    folder.write("card.obj", "mtllib card.mtl\nf 1 2 3");
    folder.write("paint.gltf", FIGURE);
    folder.refuses(
        1,
        "render card.obj paint.gltf -o {model}.png",
        &["paint.png would overwrite"],
    );
}

#[test]
fn the_buffer_of_a_motion_is_spared() {
    let folder = Folder::new();
    let mut motion: serde_json::Value = serde_json::from_str(FIGURE).unwrap();
    motion["buffers"]
        .as_array_mut()
        .unwrap()
        .push(serde_json::json!({ "uri": "walk.bin", "byteLength": 4 }));
    folder.write("walk.gltf", motion.to_string());
    folder.write("walk.bin", "keys");
    folder.refuses(
        1,
        "render figure.gltf --motion walk.gltf --format png -o walk.bin",
        &["would overwrite"],
    );
}

#[test]
fn two_inputs_cannot_reach_one_file_by_two_ways() {
    let folder = Folder::new();
    folder.write("twin.gltf", FIGURE);
    folder.refuses(
        2,
        "render figure.gltf twin.gltf -o {model}/../out.png",
        &["several files to one place"],
    );
}

#[test]
fn a_sheet_replaces_only_an_older_sheet_and_all_of_it() {
    let folder = Folder::new();
    for name in ["hero.json", "hero.tres", "hero.normal.png"] {
        folder.write(name, "{\"health\": 3}");
        folder.refuses(
            1,
            "sprites figure.gltf -s 16 --normals --godot -o hero.png",
            &[name, "no part of it"],
        );
        std::fs::remove_file(folder.path(name)).unwrap();
    }
    folder.run("sprites figure.gltf -s 16 -o out/hero-4.png");
    folder.run("sprites figure.gltf -s 16 --max-size 64 --normals --godot -o out/hero.png");
    assert_eq!(folder.files("out").len(), 2 + 2 * 3 + 1);
    folder.run("sprites figure.gltf -s 16 -o out/hero.png");
    assert_eq!(
        folder.files("out"),
        ["hero-4.json", "hero-4.png", "hero.json", "hero.png"]
    );
}

#[test]
fn a_sheet_that_cannot_be_written_whole_changes_nothing() {
    let folder = Folder::new();
    folder.run("sprites figure.gltf -s 16 -o hero.png");
    std::fs::create_dir(folder.path("hero.tres")).unwrap();
    folder.refuses(1, "sprites figure.gltf -s 24 --godot -o hero.png", &["hero.tres"]);
}

#[test]
fn a_shorter_run_names_the_frames_that_it_leaves() {
    let folder = Folder::new();
    folder.run("render figure.gltf -s 8 --turntable 6 -o f##.png");
    folder
        .run("render figure.gltf -s 8 --turntable 3 -o f##.png")
        .says(&["f04.png to f06.png are left"]);
    assert!(
        !folder
            .run("render figure.gltf -s 8 --turntable 6 --frames 1-2 -o f##.png")
            .messages
            .contains("left")
    );
}

#[test]
fn only_finished_work_is_skipped() {
    let folder = Folder::new();
    folder.write("a.png", "");
    folder
        .run("render figure.gltf -s 8 --skip-existing -o a.png")
        .says(&["wrote a.png"]);
    folder.refuses(1, "render gone.glb --skip-existing -o a.png", &["gone.glb"]);
    folder.run("sprites figure.gltf -s 16 -o s.png");
    let again = "sprites figure.gltf -s 16 --skip-existing --normals --godot -o s.png";
    folder.run(again).says(&["wrote 4 files"]);
    folder.run(again).says(&["skipped 4"]);
}

#[test]
#[cfg(unix)]
fn a_scanned_folder_keeps_its_models_to_themselves() {
    let folder = Folder::new();
    folder.write_card("uploads/eve/card", "../textures/secret.png");
    folder.write_texture("uploads/textures/secret.png");
    std::os::unix::fs::symlink(folder.path("figure.gltf"), folder.path("uploads/eve/link.gltf")).unwrap();
    folder
        .run("render uploads -s 8 -o out/")
        .says(&["link.gltf: it is a link that leads out", "outside the model's folder"]);
    assert_eq!(folder.files("out"), ["card.toon.png"]);
}

#[test]
fn the_demo_never_stands_in_unannounced() {
    let folder = Folder::new();
    for (text, advice) in [
        ("", "[[model]]"),
        ("look.preset = 'comic'", "--look"),
        ("[[model]]\nscale = 2", "`path`"),
    ] {
        folder.write("a.toml", text);
        folder.run("render a.toml -s 8 -o -").says(&["demo", advice]);
        folder.refuses(1, "render a.toml --strict", &["names no model"]);
    }
    folder.write("a.toml", "[[model]]\npath = ''");
    folder.refuses(1, "render a.toml", &["model.0.path: it is empty"]);
    assert!(!folder.run("render -s 8 --strict -o -").messages.contains("warning"));
}

#[test]
fn a_picture_of_back_faces_says_why_it_is_blank() {
    let folder = Folder::new();
    folder.write_card("card", "paint.png");
    folder.write_texture("paint.png");
    folder
        .run("render card.obj -s 16 --view back --set look.cull=back -o -")
        .says(&["nothing shows", "look.cull"]);
    assert!(
        !folder
            .run("render card.obj -s 16 --view front --zoom 9 -o -")
            .messages
            .contains("warning")
    );
}

#[test]
fn a_scene_names_the_moment_of_its_still() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        "image = { time = 0.25, size = [32, 32] }\nmodel = [{ path = 'figure.gltf', clip = 'Jump' }]",
    );
    assert!(folder.draw("a.toml") == folder.draw("figure.gltf -s 32 --clip Jump --time 0.25"));
    assert!(folder.draw("a.toml --time 0") == folder.draw("figure.gltf -s 32 --clip Jump"));
    folder.run("render a.toml -o f##.png").says(&["12 files"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_and_too_little_memory_are_named() {
    let folder = Folder::new();
    for format in ["gif", "apng", "webp"] {
        let arguments = format!("render figure.gltf -s 512 --turntable 48 --format {format} -o /dev/full");
        folder.refuses(1, &arguments, &["No space left"]);
    }
    folder
        .shell("ulimit -v 5000000; inkcel render figure.gltf -s 16384 -o a.psd")
        .exits(1)
        .says(&["GiB of memory"]);
}

#[test]
fn no_frame_is_so_short_that_a_browser_would_stretch_it() {
    use image::AnimationDecoder;
    let folder = Folder::new();
    for (fps, name) in [90, 100, 240]
        .into_iter()
        .flat_map(|fps| [(fps, "a.apng"), (fps, "a.webp")])
    {
        folder.run(&format!(
            "render figure.gltf -s 8 --turntable {} --fps {fps} -o {name}",
            fps / 2
        ));
        let file = std::io::Cursor::new(folder.read(name));
        let frames = match name {
            "a.apng" => image::codecs::png::PngDecoder::new(file)
                .unwrap()
                .apng()
                .unwrap()
                .into_frames(),
            _ => image::codecs::webp::WebPDecoder::new(file).unwrap().into_frames(),
        };
        let delays: Vec<f64> = frames
            .map(|frame| std::time::Duration::from(frame.unwrap().delay()).as_secs_f64())
            .collect();
        assert!(
            delays.iter().all(|delay| *delay > 0.0105) && (delays.iter().sum::<f64>() - 0.5).abs() < 0.002,
            "{delays:?}"
        );
    }
}

#[test]
fn info_lists_the_clips_of_a_motion() {
    let folder = Folder::new();
    let mut motion: serde_json::Value = serde_json::from_str(FIGURE).unwrap();
    motion["nodes"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|node| _ = node.as_object_mut().unwrap().remove("mesh"));
    folder.write("walk.gltf", motion.to_string());
    assert!(folder.run("info walk.gltf").text().contains("Jump"));
}
