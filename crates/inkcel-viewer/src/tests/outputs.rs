//! Exports, and the copied command line.

use eframe::egui::{Key, Modifiers, vec2};
use serde_json::json;

use super::{SMALL, User, eventually, pixels, read_picture};
use crate::document::command_line;

/// A viewer that is paused in the middle of the toy's clip.
fn mid_hop() -> User {
    let mut user = User::with_scene(&SMALL.replace("\n\n", "\nclip = \"Hop\"\n"));
    let first = user.screen();
    user.drag("Frame", vec2(10.0, 0.0));
    assert!(user.screen() != first);
    user
}

fn export(user: &mut User, choices: &[&str], name: &str) {
    user.click(&["Export…"]);
    user.click(choices);
    user.click(&["Export as…"]);
    user.enter("Path", name);
}

fn finish_export(user: &mut User) {
    user.wait_until("the export ended", |user| user.viewer().export.is_none());
}

#[test]
fn an_exported_picture_is_the_frame_and_pass_on_screen() {
    let mut user = mid_hop();
    user.click(&["Pass", "Lines"]);
    export(&mut user, &[], "lines.png");
    finish_export(&mut user);
    assert!(pixels(&read_picture(&user.path("lines.png"))) == user.screen());
}

#[test]
fn turntables_clips_and_sprites_are_exported() {
    let mut user = mid_hop();
    for (choices, name) in [
        (&["Turntable"][..], "turn.gif"),
        (&["Sprites"], "s.png"),
        (&["Clip", "Frames"], "hop/####.png"),
    ] {
        export(&mut user, choices, name);
        finish_export(&mut user);
        assert_eq!(user.viewer().problems.request, None);
    }
    assert!(std::fs::read(user.path("turn.gif")).unwrap().starts_with(b"GIF89a"));
    assert_eq!(user.path("hop").read_dir().unwrap().count(), 12);
    let sheet: serde_json::Value = serde_json::from_str(&user.read("s.json")).unwrap();
    assert_eq!(sheet["meta"]["frameTags"].as_array().unwrap().len(), 8);
}

#[test]
fn a_look_is_exported_to_an_engine_with_word_of_what_it_cannot_do() {
    let mut user = mid_hop();
    export(&mut user, &["Engine", "three.js"], "site");
    finish_export(&mut user);
    assert!(user.sees("look.lines.intersection"));
    assert!(user.read("site/scene.js").contains("clip: \"Hop\"") && user.read("site/index.html").contains("scene"));
    user.click(&["Export…", "GLB", "Export as…", "Save"]);
    finish_export(&mut user);
    assert!(std::fs::read(user.path("scene.toon.glb")).unwrap().starts_with(b"glTF"));
}

#[test]
fn a_cancelled_export_leaves_no_file() {
    let mut user = User::with_scene(&SMALL.replace("96", "700"));
    user.click(&["Export…", "Turntable"]);
    user.enter("Frames in a turn", "3600");
    user.click(&["Export as…", "Save", "Cancel the export"]);
    finish_export(&mut user);
    assert!(user.sees("cancelled") && !user.path("scene.toon.gif").exists());
}

#[test]
fn choosing_a_clip_plays_it_until_it_is_paused() {
    let mut user = User::with_scene(SMALL);
    user.click(&["model.0.clip"]);
    user.tap(user.rect("Hop").center());
    eventually("the clip played", || {
        user.harness.step();
        user.sees("Pause") && user.sees("7 / 12")
    });
    user.press(Modifiers::NONE, Key::Space);
    assert!(user.sees("Play") && user.get("model.0.clip") == json!("Hop"));
}

#[cfg(unix)]
#[test]
fn the_copied_command_draws_the_picture_whatever_names_it_holds() {
    let mut user = mid_hop();
    let name = "it's $HOME `x` \"a=b\".gltf";
    user.write(name, &user.read("toy.gltf").replace("Felt", "F.e=l't \\\"$(x)"));
    let path = user.path(name);
    let document = &mut user.viewer().document;
    document.set(&crate::key::Key::new("model.0.path"), path.to_str().unwrap());
    let materials = json!({ "F.e=l't \"$(x)": { "color": "#00ff00" } });
    document.set(
        &crate::key::Key::new("look"),
        json!({ "preset": "comic", "rim": {}, "materials": materials }),
    );
    document.set(&crate::key::Key::new("light"), json!([{}, { "from": [1.0, 0.0, 0.0] }]));
    user.click(&["Edit"]);
    user.tap(user.rect("Copy command line").center());
    let copied = user
        .harness
        .output()
        .platform_output
        .commands
        .iter()
        .find_map(|command| match command {
            eframe::egui::OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
    let script = format!("inkcel() {{ printf '%s\\n' \"$@\"; }}; {}", copied.unwrap());
    let words = String::from_utf8(
        std::process::Command::new("sh")
            .args(["-c", &script])
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap();
    user.settle();
    user.assert_screen_is(&words.lines().collect::<Vec<_>>());
}

#[test]
fn the_command_for_a_saved_scene_only_names_it() {
    let mut user = User::with_scene(SMALL);
    let command = command_line(&user.viewer().document, inkcel::Pass::Lines, 0.0);
    assert!(command.contains("scene.toml") && command.ends_with(" --pass lines") && !command.contains("--set"));
}
