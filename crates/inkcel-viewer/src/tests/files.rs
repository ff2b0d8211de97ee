//! Files that change, break and get dropped, and edits that must outlive all that.

use eframe::egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId, vec2};
use serde_json::json;

use super::{SMALL, User, write_toy};

#[test]
fn a_changed_scene_file_is_merged_with_unsaved_edits() {
    let mut user = User::with_scene(SMALL);
    user.enter("look.shade.tone1.depth", "0.9");
    user.write(
        "scene.toml",
        &format!("{SMALL}[look.shade]\ntone1 = {{ at = 0.7, depth = 0.1 }}"),
    );
    user.wait_until("the file was reloaded", |user| user.get("look.shade.tone1.at") == 0.7);
    assert!(user.get("look.shade.tone1.depth") == 0.9 && user.viewer().document.is_unsaved());
}

#[test]
fn a_broken_scene_file_keeps_the_picture_and_is_not_saved_over() {
    let mut user = User::with_scene(SMALL);
    user.drag("Picture", vec2(50.0, 0.0));
    let before = user.screen();
    let broken = format!("{SMALL}[camera]\nfvo = 20");
    user.write("scene.toml", &broken);
    user.wait_until("the error was shown", |user| user.sees("line 7"));
    user.press(Modifiers::COMMAND, Key::S);
    assert!(user.screen() == before && user.read("scene.toml") == broken && user.sees("was left as it is"));
    user.write("scene.toml", &broken.replace("fvo = 20", "fov = 20.0"));
    user.wait_until("the file was reloaded", |user| user.get("camera.fov") == 20.0);
    assert!(user.get("camera.yaw") == 5.0 && user.viewer().problems.file.is_none());
}

#[test]
fn a_model_that_breaks_keeps_its_picture_and_reloads_when_mended() {
    let mut user = User::with_scene(SMALL);
    let before = user.screen();
    user.write("toy.gltf", "{ \"asset\": ");
    user.wait_until("the error was shown", |user| user.viewer().problems.picture.is_some());
    assert!(user.screen() == before);
    write_toy(user.folder.path(), [0.0, 1.0, 0.0, 1.0]);
    user.wait_until("the model was reloaded", |user| user.screen() != before);
    user.assert_screen_is_scene("scene.toml");
}

#[test]
fn a_texture_and_a_look_file_reload() {
    let mut user = User::with_scene(SMALL);
    let paint = |user: &User, side, grey| {
        inkcel::save(
            &inkcel::Picture::from_fn(side, side, |_, _| [grey, grey, grey, 255]),
            user.path("t.png"),
        )
        .unwrap();
    };
    paint(&user, 1, 255);
    user.write("look.toml", "[look]\ntexture = \"t.png\"");
    user.open("look.toml");
    let before = user.screen();
    paint(&user, 9, 60);
    user.wait_until("the texture was reloaded", |user| user.screen() != before);
    user.write("look.toml", "[look]\npreset = \"comic\"");
    user.wait_until("the look was reloaded", |user| {
        user.get("look") == json!({ "preset": "comic" })
    });
}

#[test]
fn opening_another_file_asks_before_it_drops_edits() {
    let mut user = User::with_scene(SMALL);
    user.click(&["Preset comic"]);
    user.open("toy.gltf");
    user.click(&["Cancel"]);
    assert_eq!(user.get("look.preset"), "comic");
    user.open("toy.gltf");
    user.click(&["Save scene"]);
    assert!(user.read("scene.toml").contains("comic") && user.get("look").is_null());
}

#[test]
fn a_file_of_no_known_kind_is_refused() {
    let mut user = User::with_scene(SMALL);
    user.open("toy.bin");
    assert!(user.sees("is not a model") && user.get("image.size") == json!([96, 96]));
}

#[test]
fn closing_is_held_back_only_by_unsaved_edits() {
    let mut user = User::with_scene(SMALL);
    let is_held_back = |user: &mut User| {
        user.harness
            .input_mut()
            .viewports
            .entry(ViewportId::ROOT)
            .or_default()
            .events
            .push(ViewportEvent::Close);
        user.harness.step();
        user.harness.output().viewport_output[&ViewportId::ROOT]
            .commands
            .contains(&ViewportCommand::CancelClose)
    };
    assert!(!is_held_back(&mut user));
    user.click(&["Preset flat"]);
    assert!(is_held_back(&mut user));
    user.settle();
    user.click(&["Discard changes"]);
    assert!(!is_held_back(&mut user));
}
