//! What saved files say.

use eframe::egui::{Key, Modifiers, PointerButton, vec2};
use inkcel::Scene;
use serde_json::{Value, json};

use super::{SMALL, User};
use crate::document::text::rewrite;

#[test]
fn a_saved_scene_renders_to_the_picture_on_screen() {
    let mut user = User::opening("toy.gltf", "");
    user.click(&["Picture tab"]);
    user.enter("image.size.0", "96");
    user.enter("image.size.1", "96");
    user.click(&["Preset comic", "Look tab", "look.shade.tone3", "look.outline"]);
    user.enter("look.outline.color", "#c02060");
    user.drag("Picture", vec2(37.0, 11.0));
    user.drag_with(PointerButton::Middle, "Picture", vec2(13.0, -7.0));
    user.drag_with(PointerButton::Secondary, "Picture", vec2(90.0, 30.0));
    user.click(&["Save scene"]);
    user.enter("Path", "scenes/it's new");
    assert!(user.read("scenes/it's new.toml").contains("path = \"../toy.gltf\""));
    assert!(!user.viewer().document.is_unsaved());
    user.assert_screen_is_scene("scenes/it's new.toml");
}

#[test]
fn saving_changes_only_the_lines_that_were_edited() {
    let text = "# Mine.\n\n[[model]] # the toy\npath = './toy.gltf'\n\n[image]\nsize = [ 96,96 ]\n\n\
                # Darker.\n[look.shade.tone1]\nat = 0.58 # as the preset has it\ndepth = 0.8 # by eye\n";
    let mut user = User::with_scene(text);
    user.enter("look.shade.tone1.depth", "0.25");
    user.press(Modifiers::COMMAND, Key::S);
    assert_eq!(user.read("scene.toml"), text.replace("0.8", "0.25"));
}

#[test]
fn a_saved_look_holds_only_what_differs_from_its_preset() {
    let mut user = User::with_scene(SMALL);
    user.click(&["Preset comic"]);
    user.enter("look.shade.tone1.at", "0.7");
    user.enter("look.shade.tone1.depth", "0.9");
    user.enter("look.shade.tone1.depth", "0.3");
    user.click(&["look.rim", "Save look", "Save"]);
    let expected = "[look]\npreset = \"comic\"\n\n[look.shade]\ntone1 = { at = 0.7 }\n\n[look.rim]\n";
    assert_eq!(user.read("scene.look.toml"), expected);
    let [scene, look] = ["scene.toml", "scene.look.toml"].map(|name| user.path(name).to_str().unwrap().to_owned());
    user.assert_screen_is(&["render", &scene, "--look", &look]);
}

#[test]
fn saving_never_replaces_a_file_that_is_no_scene() {
    let mut user = User::with_scene(SMALL);
    user.write("other.toml", "[package]");
    for name in ["other.toml", "toy.gltf"] {
        let before = user.read(name);
        user.click(&["Save look"]);
        user.enter("Path", name);
        user.click(&["Replace"]);
        assert!(user.read(name) == before && user.viewer().problems.request.is_some());
    }
}

fn meaning(text: &str) -> Value {
    serde_json::to_value(Scene::from_toml(text, "".as_ref()).unwrap_or_else(|error| panic!("{error}\n{text}"))).unwrap()
}

#[test]
fn any_way_of_writing_a_scene_can_become_any_other_and_keeps_its_comments() {
    let texts = [
        "",
        "# a",
        "# a\r\n[camera] # b\r\nfov = 20 # c\r\n",
        "camera.fov = 40 # a\n# b\nlook.rim.width = 0.2\nlook.shade.tone2.at = 0.1\n",
        "look = { rim = { width = 0.5 }, shade.tone2.at = 0.2 } # a\nlight = [{ intensity = 2 }] # b\n",
        "[look.rim]\n[look.shade.tone2] # a\n[ground]\n",
        "[[light]] # a\nintensity = 3\n# b\n[[light]]\n[[light]]\nfrom = [\n  1, # c\n  0, 0,\n]\n",
        "[[model]]\nhide = ['a\"b', \"c\\nd\"]\n[model.look.rim] # a\n[look.materials.\"x.y'\\\"\".shade]\nkind = 'none'\n",
        "[fog]\n[[model]]\nscale = 2\n[look]\npreset = 'flat'\n[[model]]\nexpressions = { 'a b' = 1 }\n",
    ];
    for (from, to) in texts.iter().flat_map(|from| texts.map(|to| (from, to))) {
        let written = rewrite(from, &meaning(from), &meaning(to)).unwrap();
        assert_eq!(meaning(&written), meaning(to), "{from:?} became {written:?}");
        assert_eq!(
            written.matches("# ").count(),
            from.matches("# ").count(),
            "{from:?} became {written:?}"
        );
    }
    assert_eq!(rewrite("", &json!({}), &json!({ "ground": {} })).unwrap(), "[ground]\n");
}

#[test]
fn the_moment_that_was_scrubbed_to_is_saved_and_opened_again() {
    let mut user = User::with_scene(&SMALL.replace("\n\n", "\nclip = \"Hop\"\n"));
    let first = user.screen();
    user.drag("Frame", vec2(10.0, 0.0));
    let scrubbed = user.screen();
    user.press(Modifiers::COMMAND, Key::S);
    assert!(scrubbed != first && user.read("scene.toml").contains("time = "));
    user.assert_screen_is_scene("scene.toml");
    user.open("scene.toml");
    assert!(user.screen() == scrubbed);
}

#[test]
fn a_file_whose_comments_are_not_utf8_is_not_saved_over() {
    let mut user = User::with_scene(SMALL);
    let bytes = [b"# caf\xe9\n", SMALL.as_bytes()].concat();
    std::fs::write(user.path("scene.toml"), &bytes).unwrap();
    user.click(&["Preset comic", "Save scene"]);
    assert!(
        user.viewer()
            .problems
            .request
            .as_ref()
            .is_some_and(|problem| problem.contains("line 1 has letters that are not UTF-8"))
    );
    assert_eq!(std::fs::read(user.path("scene.toml")).unwrap(), bytes);
}

#[test]
fn a_look_is_laid_over_the_input_as_on_the_command_line() {
    let mut user = User::with_scene(SMALL);
    user.viewer()
        .lay_over(crate::document::Worn::read("manga".as_ref()).unwrap());
    user.settle();
    let scene = user.path("scene.toml");
    user.assert_screen_is(&["render", scene.to_str().unwrap(), "--look", "manga"]);
}
