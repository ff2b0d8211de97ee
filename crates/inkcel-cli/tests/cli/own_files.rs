//! No file of the user's is lost, and none is taken for what it is not.

use crate::studio::*;

#[test]
fn a_name_with_a_hash_or_a_brace_can_be_meant_as_it_is() {
    let studio = Studio::new();
    studio.write("take##/{model}/note", "");
    for (output, file) in [
        ("C# Game/out.png", "C# Game/out.png"),
        ("Shot #3/", "Shot #3/figure.toon.png"),
        ("take##/{model}/a.png", "take##/{model}/a.png"),
        ("{#}{{}model}.png", "#{model}.png"),
    ] {
        let ended = studio
            .command("render figure.gltf -s 8 -o")
            .arg(output)
            .output()
            .unwrap();
        assert!(
            ended.status.success() && studio.path(file).is_file(),
            "{output}: {:?}",
            studio.files("")
        );
    }
    assert_eq!(studio.files("").len(), 6);
}

#[test]
fn files_that_a_model_only_names_are_spared() {
    let studio = Studio::new();
    studio.write_card("card", "paint.png\nmap_Ks gloss.png");
    ["paint.png", "gloss.png"]
        .iter()
        .for_each(|name| studio.write_texture(name));
    studio.refuses(1, "render card.obj -o gloss.png", &["would overwrite"]);
    studio.write("card.obj", "mtllib card.mtl\nf 1 2 3");
    studio.write("paint.gltf", FIGURE);
    studio.refuses(
        1,
        "render card.obj paint.gltf -o {model}.png",
        &["paint.png would overwrite"],
    );
}

#[test]
fn the_buffer_of_a_motion_is_spared() {
    let studio = Studio::new();
    let mut motion: serde_json::Value = serde_json::from_str(FIGURE).unwrap();
    motion["buffers"]
        .as_array_mut()
        .unwrap()
        .push(serde_json::json!({ "uri": "walk.bin", "byteLength": 4 }));
    studio.write("walk.gltf", motion.to_string());
    studio.write("walk.bin", "keys");
    studio.refuses(
        1,
        "render figure.gltf --motion walk.gltf --format png -o walk.bin",
        &["would overwrite"],
    );
}

#[test]
fn two_inputs_cannot_reach_one_file_by_two_ways() {
    let studio = Studio::new();
    studio.write("twin.gltf", FIGURE);
    studio.refuses(
        2,
        "render figure.gltf twin.gltf -o {model}/../out.png",
        &["several files to one place"],
    );
}

#[test]
fn a_sheet_replaces_only_an_older_sheet_and_all_of_it() {
    let studio = Studio::new();
    for name in ["hero.json", "hero.tres", "hero.normal.png"] {
        studio.write(name, "{\"health\": 3}");
        studio.refuses(
            1,
            "sprites figure.gltf -s 16 --normals --godot -o hero.png",
            &[name, "no part of it"],
        );
        std::fs::remove_file(studio.path(name)).unwrap();
    }
    studio.run("sprites figure.gltf -s 16 -o out/hero-4.png");
    studio.run("sprites figure.gltf -s 16 --max-size 64 --normals --godot -o out/hero.png");
    assert_eq!(studio.files("out").len(), 2 + 2 * 3 + 1);
    studio.run("sprites figure.gltf -s 16 -o out/hero.png");
    assert_eq!(
        studio.files("out"),
        ["hero-4.json", "hero-4.png", "hero.json", "hero.png"]
    );
}

#[test]
fn a_sheet_that_cannot_be_written_whole_changes_nothing() {
    let studio = Studio::new();
    studio.run("sprites figure.gltf -s 16 -o hero.png");
    std::fs::create_dir(studio.path("hero.tres")).unwrap();
    studio.refuses(1, "sprites figure.gltf -s 24 --godot -o hero.png", &["hero.tres"]);
}

#[test]
fn a_shorter_run_names_the_frames_that_it_leaves() {
    let studio = Studio::new();
    studio.run("render figure.gltf -s 8 --turntable 6 -o f##.png");
    studio
        .run("render figure.gltf -s 8 --turntable 3 -o f##.png")
        .says(&["f04.png to f06.png are left"]);
    assert!(
        !studio
            .run("render figure.gltf -s 8 --turntable 6 --frames 1-2 -o f##.png")
            .messages
            .contains("left")
    );
}

#[test]
fn only_finished_work_is_skipped() {
    let studio = Studio::new();
    studio.write("a.png", "");
    studio
        .run("render figure.gltf -s 8 --skip-existing -o a.png")
        .says(&["wrote a.png"]);
    studio.refuses(1, "render gone.glb --skip-existing -o a.png", &["gone.glb"]);
    studio.run("sprites figure.gltf -s 16 -o s.png");
    let again = "sprites figure.gltf -s 16 --skip-existing --normals --godot -o s.png";
    studio.run(again).says(&["wrote 4 files"]);
    studio.run(again).says(&["skipped 4"]);
}

#[test]
#[cfg(unix)]
fn a_scanned_folder_keeps_its_models_to_themselves() {
    let studio = Studio::new();
    studio.write_card("uploads/eve/card", "../textures/secret.png");
    studio.write_texture("uploads/textures/secret.png");
    std::os::unix::fs::symlink(studio.path("figure.gltf"), studio.path("uploads/eve/link.gltf")).unwrap();
    studio
        .run("render uploads -s 8 -o out/")
        .says(&["link.gltf: it is a link that leads out", "outside the model's folder"]);
    assert_eq!(studio.files("out"), ["card.toon.png"]);
}

#[test]
fn the_demo_never_stands_in_unannounced() {
    let studio = Studio::new();
    for (text, advice) in [
        ("", "[[model]]"),
        ("look.preset = 'comic'", "--look"),
        ("[[model]]\nscale = 2", "`path`"),
    ] {
        studio.write("a.toml", text);
        studio.run("render a.toml -s 8 -o -").says(&["demo", advice]);
        studio.refuses(1, "render a.toml --strict", &["names no model"]);
    }
    studio.write("a.toml", "[[model]]\npath = ''");
    studio.refuses(1, "render a.toml", &["model.0.path: it is empty"]);
    assert!(!studio.run("render -s 8 --strict -o -").messages.contains("warning"));
}

#[test]
fn a_picture_of_back_faces_says_why_it_is_blank() {
    let studio = Studio::new();
    studio.write_card("card", "paint.png");
    studio.write_texture("paint.png");
    studio
        .run("render card.obj -s 16 --view back --set look.cull=back -o -")
        .says(&["nothing shows", "look.cull"]);
    assert!(
        !studio
            .run("render card.obj -s 16 --view front --zoom 9 -o -")
            .messages
            .contains("warning")
    );
}

#[test]
fn a_scene_names_the_moment_of_its_still() {
    let studio = Studio::new();
    studio.write(
        "a.toml",
        "image = { time = 0.25, size = [32, 32] }\nmodel = [{ path = 'figure.gltf', clip = 'Jump' }]",
    );
    assert!(studio.draw("a.toml") == studio.draw("figure.gltf -s 32 --clip Jump --time 0.25"));
    assert!(studio.draw("a.toml --time 0") == studio.draw("figure.gltf -s 32 --clip Jump"));
    studio.run("render a.toml -o f##.png").says(&["12 files"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_and_too_little_memory_are_named() {
    let studio = Studio::new();
    for format in ["gif", "apng", "webp"] {
        let arguments = format!("render figure.gltf -s 512 --turntable 48 --format {format} -o /dev/full");
        studio.refuses(1, &arguments, &["No space left"]);
    }
    studio
        .shell("ulimit -v 5000000; inkcel render figure.gltf -s 16384 -o a.psd")
        .exits(1)
        .says(&["GiB of memory"]);
}

#[test]
fn no_frame_is_so_short_that_a_browser_would_stretch_it() {
    use image::AnimationDecoder;
    let studio = Studio::new();
    for (fps, name) in [90, 100, 240]
        .into_iter()
        .flat_map(|fps| [(fps, "a.apng"), (fps, "a.webp")])
    {
        studio.run(&format!(
            "render figure.gltf -s 8 --turntable {} --fps {fps} -o {name}",
            fps / 2
        ));
        let file = std::io::Cursor::new(studio.read(name));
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
    let studio = Studio::new();
    let mut motion: serde_json::Value = serde_json::from_str(FIGURE).unwrap();
    motion["nodes"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|node| _ = node.as_object_mut().unwrap().remove("mesh"));
    studio.write("walk.gltf", motion.to_string());
    assert!(studio.run("info walk.gltf").text().contains("Jump"));
}
