//! The inspector and the viewport.

use std::sync::Arc;

use eframe::egui::{Key, Modifiers, PointerButton, vec2};
use inkcel::{
    Look, Picture,
    look::{Shade, Tone},
    scene::{Map, model::Image},
};
use serde_json::json;

use super::{SMALL, User};
use crate::{
    in_force,
    schema::{self, Field, Kind},
    viewport::light,
};

fn all_fields(fields: &'static [Field], prefix: &str) -> Vec<(String, &'static Field)> {
    let with_inner = |field: &'static Field| {
        let key = format!("{prefix}{}", field.name);
        let inner = all_fields(field.kind.fields(), &format!("{key}."));
        [(key, field)].into_iter().chain(inner)
    };
    fields.iter().flat_map(with_inner).collect()
}

#[test]
fn every_key_has_a_tooltip_and_only_names_are_edited_as_text() {
    let fields = all_fields(&schema::SCENE, "");
    assert!(fields.len() > 200 && fields.iter().all(|(_, field)| !field.about.is_empty()));
    let is_text =
        |(key, field): &&(String, &Field)| matches!(field.kind, Kind::Text) && !key.starts_with("model.look.");
    let texts: Vec<&str> = fields.iter().filter(is_text).map(|(key, _)| key.as_str()).collect();
    assert_eq!(
        texts,
        [
            "model.clip",
            "model.expressions",
            "camera.name",
            "look.preset",
            "look.materials"
        ]
    );
}

#[test]
fn a_key_is_hidden_only_by_a_method_that_its_table_has() {
    for (key, table) in all_fields(&schema::SCENE, "") {
        let methods = table.kind.fields().iter().find_map(|field| match &field.kind {
            Kind::Choice(words) if ["kind", "mode"].contains(&field.name.as_str()) => Some(words),
            _ => None,
        });
        for word in table.kind.fields().iter().flat_map(|field| &field.only_for) {
            assert!(
                methods.is_some_and(|words| words.iter().any(|(own, _)| own == word)),
                "{key}: {word}"
            );
        }
    }
}

#[test]
fn the_values_shown_as_in_force_draw_the_same_picture_when_written_down() {
    let mut user = User::with_scene("[image]\nsize = [96, 96]\n[look.shade]\ntone2 = {}\ntone3 = {}\ntone4 = {}");
    let before = user.screen();
    let document = &mut user.viewer().document;
    let mut look = in_force::look(&Vec::from_iter(&document.scene().look), None);
    look["preset"] = json!("none");
    document.set(&crate::key::Key::new("look"), look);
    light::list_default(document);
    user.settle();
    assert_eq!(user.get("look.shade.tone4.at"), 0.08);
    assert!(user.screen() == before && user.viewer().problems.picture.is_none());
}

#[test]
fn a_light_is_shown_as_the_kind_that_is_drawn() {
    let text = "light = [{ position = [1, 1, 1], target = [0, 0, 0] }, { position = [1, 1, 1] }, {}]";
    let shown = in_force::scene(&inkcel::Scene::from_toml(text, "".as_ref()).unwrap(), None);
    assert_eq!(
        [0, 1, 2].map(|index| shown["light"][index]["kind"].clone()),
        ["spot", "point", "directional"]
    );
}

#[test]
fn a_look_with_pictures_from_inside_a_model_is_shown_whole() {
    let picture = Map::Loaded(Image::new("inside", || Ok(Picture::default())).into());
    let tone1 = Some(Tone {
        texture: Some(picture.clone()),
        at: Some(0.25),
        ..Tone::default()
    });
    let look = Look {
        texture: Some(picture),
        shade: Some(Shade {
            tone1,
            ..Shade::default()
        }),
        ..Look::default()
    };
    let shown = in_force::look(&[&look], None);
    assert!(shown["texture"] == in_force::EMBEDDED && shown["shade"]["tone1"]["texture"] == in_force::EMBEDDED);
    assert_eq!(shown["shade"]["tone1"]["at"], 0.25);
}

#[test]
fn a_drag_of_a_slider_is_one_step_of_undo_and_keeps_the_model() {
    let mut user = User::with_scene(SMALL);
    let before = user.screen();
    let model = user.viewer().viewport.info().unwrap().models[0].clone();
    user.drag("look.shade.tone1.at slider", vec2(75.0, 0.0));
    let edited = user.screen();
    let at = user.get("look.shade.tone1.at");
    assert!(at.as_f64().unwrap() > 0.9 && edited != before);
    assert!(Arc::ptr_eq(&model, &user.viewer().viewport.info().unwrap().models[0]));

    user.press(Modifiers::COMMAND, Key::Z);
    assert!(user.screen() == before && !user.viewer().document.is_unsaved());
    user.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert!(user.screen() == edited && user.get("look.shade.tone1.at") == at);
    user.click(&["Reset look.shade.tone1.at"]);
    assert!(user.screen() == before);
}

#[test]
fn the_picker_keeps_a_hue_that_is_chosen_for_white() {
    let mut user = User::with_scene(SMALL);
    user.click(&["Surface", "look.color swatch", "Hue"]);
    user.drag("Tone", vec2(150.0, -100.0));
    assert_eq!(user.get("look.color"), "#00ffff");
}

#[test]
fn a_mistyped_colour_is_explained_and_changes_nothing() {
    let mut user = User::with_scene(SMALL);
    user.click(&["look.lines"]);
    user.enter("look.lines.color", "reddish");
    assert!(user.sees("is not a colour") && !user.viewer().document.is_unsaved());
}

#[test]
fn a_click_on_a_surface_edits_its_material_and_hides_its_part() {
    let mut user = User::with_scene(SMALL);
    let picture = user.rect("Picture");
    user.click_at(picture.center() - vec2(0.0, 50.0));
    user.click(&["Surface"]);
    user.enter("look.materials.Felt.color", "#00ff00");
    assert_eq!(
        user.get("look"),
        json!({ "materials": { "Felt": { "color": "#00ff00" } } })
    );
    user.click(&["Hide Hat"]);
    assert_eq!(user.get("model.0.hide"), json!(["Hat"]));
    assert!(user.sees("look.color"));
}

#[test]
fn showing_one_part_of_a_glob_keeps_the_others_hidden() {
    let mut user = User::with_scene(&SMALL.replace("\n\n", "\nhide = [\"*\"]\n"));
    user.click(&["Models tab", "Body"]);
    assert_eq!(user.get("model.0.hide"), json!(["Hat"]));
    let before = user.screen();
    user.enter("model.0.expressions.Tall", "0.75");
    assert!(user.get("model.0.expressions.Tall") == 0.75 && user.screen() != before);
}

#[test]
fn gestures_move_camera_and_light_and_framing_fits_again() {
    let mut user = User::with_scene(SMALL);
    user.drag("Picture", vec2(-100.0, 20.0));
    let orbited = user.screen();
    let camera = user.get("camera");
    assert_eq!(camera["yaw"], 65.0);
    user.drag_with(PointerButton::Middle, "Picture", vec2(40.0, 0.0));
    assert!(user.get("camera.target").is_array() && user.screen() != orbited);
    user.click(&["Frame all"]);
    assert!(user.get("camera") == camera && user.screen() == orbited);
    user.drag("Light direction", vec2(26.0, 0.0));
    assert_eq!(
        user.get("light"),
        json!([{ "from": [1.0, 0.0, 0.0], "follow_camera": true }])
    );
    assert!(user.screen() != orbited);
}

#[test]
fn a_named_view_takes_the_place_of_an_orbit() {
    let mut user = User::with_scene(SMALL);
    user.drag("Picture", vec2(-100.0, 20.0));
    user.click(&["Picture tab", "camera.view", "Back"]);
    assert_eq!(user.get("camera"), json!({ "view": "back" }));
}

#[test]
fn a_hard_edge_of_a_ramp_moves_whole_and_its_png_draws_the_same() {
    let ramp = "[look.shade]\nkind = \"ramp\"\nramp = [[0, \"#203\"], [0.4, \"#a68\"], [0.4, \"#fdb\"], [1, \"#fff\"]]";
    let mut user = User::with_scene(&format!("[image]\nsize = [96, 96]\n{ramp}"));
    user.drag("look.shade.ramp stop 1", vec2(70.0, 0.0));
    let stops = user.get("look.shade.ramp");
    assert!(
        stops[1][0] == stops[2][0] && stops[1][0].as_f64().unwrap() > 0.5,
        "{stops}"
    );
    user.click(&["Export PNG…", "Save"]);
    let [scene, png] = ["scene.toml", "ramp.png"].map(|name| user.path(name).to_str().unwrap().to_owned());
    user.assert_screen_is(&["render", &scene, "--set", &format!("look.shade.ramp={png}")]);
}

#[test]
fn a_value_that_breaks_the_scene_is_explained_and_the_picture_stays() {
    let mut user = User::with_scene(SMALL);
    let before = user.screen();
    user.click(&["Lighting tab", "light.0.kind", "Spot"]);
    assert!(user.sees("needs a `position`") && user.screen() == before);
    user.press(Modifiers::COMMAND, Key::S);
    assert!(user.sees("nothing was saved") && user.read("scene.toml") == SMALL);
    user.click(&["light.0.position"]);
    assert!(user.viewer().problems.picture.is_none() && user.screen() != before);
}

#[test]
fn a_split_view_keeps_the_look_from_before() {
    let mut user = User::with_scene(SMALL);
    let before = user.screen();
    user.click(&["Compare", "Preset manga"]);
    assert!(user.screens()[1] == before && user.sees("Divider"));
    user.assert_screen_is(&["render", user.path("scene.toml").to_str().unwrap(), "--look", "manga"]);
}

#[test]
fn an_idle_window_asks_for_no_frames() {
    let mut user = User::with_scene(SMALL);
    user.drag("Picture", vec2(30.0, 0.0));
    user.wait_until("the thumbnails were drawn", |user| user.viewer().presets.is_complete());
    assert_eq!(user.harness.run(), 1);
    assert!(!user.viewer().viewport.shown.as_ref().unwrap().is_draft);
}
