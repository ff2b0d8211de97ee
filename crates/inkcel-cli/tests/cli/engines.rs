//! `inkcel export`, and Unity's materials and names on the way in. The engines themselves draw the exports in
//! `inkcel-engines/tests/engines`.

use crate::folder::*;

const FOLDERS: [&str; 4] = ["godot", "three", "unity", "unity-urp"];
const SMALL: &str = "--size 96x96 --background transparent";

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn an_export_has_a_name_by_default_and_the_same_bytes_each_time() {
    let folder = Folder::new();
    for target in FOLDERS {
        folder.run(&format!("export figure.gltf --to {target}"));
        folder.run(&format!("export figure.gltf --to {target} -o again/{target}"));
        let first = folder.contents(&format!("figure-{target}"));
        assert!(first.len() > 10 && first == folder.contents(&format!("again/{target}")));
    }
}

#[test]
fn exporting_again_spares_what_the_user_has_made_or_edited() {
    let folder = Folder::new();
    folder.write("game/project.godot", "mine");
    folder
        .run("export figure.gltf --to godot -o game")
        .says(&["project.godot is left as it is"]);
    assert!(folder.path("game/ink.tscn").exists());
    folder.write("game/main.tscn", "edited");
    folder.write("game/shaders/ink.gdshader", "edited");
    folder.write("game/notes.txt", "mine");
    folder
        .run("export figure.gltf --to godot -o game --look classic-book")
        .says(&["main.tscn is left as it is"]);
    let kept = ["project.godot", "notes.txt", "main.tscn", "shaders/ink.gdshader"];
    assert_eq!(
        kept.map(|name| text(&folder, &format!("game/{name}"))),
        ["mine", "mine", "edited", "edited"]
    );
    assert!(!folder.path("game/ink.tscn").exists());
    assert!(text(&folder, "game/shaders/toon.gdshader").contains("shade_ramp"));

    // An edit is not forgotten by an export that left it alone.
    folder.run("export figure.gltf --to godot -o game");
    assert_eq!(text(&folder, "game/shaders/ink.gdshader"), "edited");
}

#[test]
fn a_record_from_elsewhere_removes_nothing_outside_its_folder() {
    let folder = Folder::new();
    folder.write("empty.txt", "");
    folder.write("game/.inkcel-export", "00000000 0 ../empty.txt\n");
    folder.run("export figure.gltf --to three -o game");
    assert!(folder.path("empty.txt").exists());
}

#[test]
fn a_model_file_is_replaced_only_while_it_is_as_it_was_written() {
    let folder = Folder::new();
    folder.run("export figure.gltf -o toon.glb");
    let first = folder.read("toon.glb");
    folder.run("export figure.gltf -o toon.glb --look comic");
    let mut edited = folder.read("toon.glb");
    assert!(edited != first);
    *edited.last_mut().unwrap() ^= 1;
    folder.write("toon.glb", edited);
    folder.refuses(1, "export figure.gltf -o toon.glb", &["toon.glb"]);
}

#[test]
fn mistakes_are_named() {
    let folder = Folder::new();
    folder.refuses(2, "export figure.gltf", &["--to godot"]);
    folder.refuses(2, "export figure.gltf --to gdot", &["godot"]);
    folder.refuses(2, "export figure.gltf --to vrm -o a.glb", &[".glb", "vrm"]);
    folder.refuses(2, "export figure.gltf --to three -o -", &["standard output"]);
    folder.refuses(2, "export figure.gltf --to three -o figure.gltf", &["needs a folder"]);
    folder.refuses(1, "export figure.gltf --to vrm", &["humanoid"]);
}

#[test]
fn what_a_target_cannot_do_is_named_by_its_key() {
    let folder = Folder::new();
    folder
        .run("export figure.gltf --to glb --look manga")
        .says(&["look.screen", "look.lines"]);
    folder
        .run("export figure.gltf --to unity --look pixel")
        .says(&["look.pixels"]);
    assert!(
        !folder
            .run("export figure.gltf --to three --look classic-book")
            .messages
            .contains("warning")
    );
}

#[test]
fn a_glb_keeps_its_clips_and_is_drawn_like_the_original() {
    let folder = Folder::new();
    let look = "--look none --set look.shade.tone1.color=#806080";
    folder.run(&format!("export figure.gltf {look} -o toon.glb"));
    for pose in ["", "--clip Jump --time 0.2"] {
        let original = folder.draw(&format!("figure.gltf {look} {pose} {SMALL} --set look.ambient=0"));
        let copy = folder.draw(&format!("toon.glb {pose} {SMALL} --set look.ambient=0"));
        assert!(difference(&original, &copy) < 0.3, "{pose}");
    }
}

#[test]
fn a_classic_look_is_short_and_has_only_its_own_stages() {
    let folder = Folder::new();
    for preset in inkcel::presets::ALL
        .iter()
        .filter(|preset| preset.name.starts_with("classic"))
    {
        for (target, file) in [
            ("godot", "shaders/toon.gdshader"),
            ("three", "shaders/toon.js"),
            ("unity-urp", "Shaders/toon.hlsl"),
        ] {
            folder.run(&format!(
                "export figure.gltf --to {target} --look {} -o {target}",
                preset.name
            ));
            let shader = text(&folder, &format!("{target}/{file}"));
            assert!(
                shader.lines().count() <= 200,
                "{} for {target}: {}",
                preset.name,
                shader.lines().count()
            );
            assert!(shader.contains("// The surface's own colour and opacity.") && shader.contains(" paint_of("));
            assert!(
                ["matcap", "rim_", "sheen", "style"]
                    .iter()
                    .all(|word| !shader.contains(word)),
                "{shader}"
            );
        }
    }
}

#[test]
fn names_from_a_file_stay_text() {
    let folder = Folder::new();
    let name = "../a\"b\\`${c}*/</script>\n{{look}}";
    let mut model: serde_json::Value = serde_json::from_str(FIGURE).unwrap();
    model["materials"][0]["name"] = name.into();
    model["materials"][0]["doubleSided"] = true.into();
    folder.write("in/x'`${y}{{z}}.gltf", model.to_string());
    for target in FOLDERS {
        folder.run(&format!("export in --to {target} -o out/{target}"));
    }
    let is_plain = |letter: char| letter.is_alphanumeric() || " -_./".contains(letter);
    assert!(
        folder
            .files("out")
            .iter()
            .all(|path| path.chars().all(is_plain) && !path.contains("../"))
    );
    assert!(text(&folder, "out/three/look.js").contains(&serde_json::Value::from(name).to_string()));
    assert!(text(&folder, "out/godot/model.tscn").contains("\"../a\\\"b\\\\`${c}*/</script>\n{{look}}\": "));
    for (path, bytes) in folder.contents("out") {
        let is_code = path.to_lowercase().contains("/shaders/") || path.ends_with(".html") || path.ends_with(".cs");
        assert!(!is_code || !String::from_utf8_lossy(&bytes).contains("${"), "{path}");
    }
}

#[test]
fn a_unity_material_is_the_preset_of_one_material() {
    let folder = Folder::new();
    folder.write("looks/Toon.mat", include_str!("../fixtures/Toon.mat"));
    folder.write("looks/all.toml", "[look.materials.\"*\"]\npreset = \"Toon.mat\"\n");
    let flags = format!("figure.gltf {SMALL} --set image.color_space=gamma");
    let whole = folder.draw(&format!("{flags} --look looks/Toon.mat"));
    assert!(difference(&whole, &folder.draw(&format!("{flags} --look looks/all.toml"))) < 0.1);
    assert!(difference(&whole, &folder.draw(&flags)) > 1.0);
}

#[test]
fn a_property_of_a_tutorial_leads_to_its_key() {
    let folder = Folder::new();
    let manual = std::fs::read_to_string(in_project("docs/classic.md")).unwrap();
    for (name, key, _) in inkcel_scene::unity_names::ALL {
        folder
            .attempt(&format!("render --set {name}=1 -o -"))
            .exits(2)
            .says(&[key]);
        let has_both = |line: &str| line.contains(&format!("`{name}`")) && line.contains(&format!("`{key}`"));
        assert!(manual.lines().any(has_both), "{name}");
    }
}
