//! Reading, changing and writing scenes.

mod reference;

use std::path::Path;

use inkcel_scene::{Color, Length, Look, Map, Scene, Setting, look::ShadeKind, model::Material, presets};

fn read(text: &str) -> Scene {
    Scene::from_toml(text, Path::new("art")).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_mistake_is_named_with_its_line_and_likely_fix() {
    for (line, expected) in [
        ("camera.fvo = 30", &["camera.fvo", "Did you mean \"fov\""][..]),
        ("camera.fov = 400", &["camera.fov", "0.1 to 170"]),
        ("camera.fov = 'wide'", &["camera.fov", "a number"]),
        ("camera.position = [1, 2]", &["camera.position", "3"]),
        ("camera.position = [1, 2, 3, 4]", &["camera.position", "3"]),
        (
            "camera.position = [1, nan, 3]",
            &["camera.position.1", "not a usable number"],
        ),
        ("camera = { near = 2, far = 1 }", &["camera.far", "beyond"]),
        ("image.size = [0, 10]", &["image.size", "1 to 16384"]),
        ("image.size = [99999, 10]", &["image.size", "1 to 16384"]),
        ("image.size = [-5, 10]", &["image.size", "whole number"]),
        ("image.samples = 8", &["image.samples", "1, 4, 16 or 64"]),
        ("image.background = 'blu'", &["image.background", "#rrggbb"]),
        ("image.background = #ffcc00", &["needs quotes"]),
        ("look.preset = 'anmie'", &["look.preset", "Did you mean \"anime\""]),
        (
            "look.shade.kind = 'two_tone'",
            &["look.shade.kind", "Did you mean \"two-tone\""],
        ),
        ("look.outline.width = '2 inches'", &["look.outline.width", "2px"]),
        (
            "look.shade.ramp = [[0.9, '#fff'], [0.1, '#000']]",
            &["look.shade.ramp", "rising order"],
        ),
        ("look.texture = \"C:\\art\\skin.png\"", &["single quotes"]),
        (
            "light = [{ from = [0, 1, 0] }, { from = [0, 0, 0] }]",
            &["light.1.from", "no direction"],
        ),
        ("[model]", &["model", "[[name]]"]),
    ] {
        let message = Scene::from_toml(&format!("# A scene\r\n\r\n{line}\r\n"), Path::new(""))
            .expect_err(line)
            .to_string();
        assert!(
            message.starts_with("line 3: ") && expected.iter().all(|part| message.contains(part)),
            "{message}"
        );
    }
}

#[test]
fn paths_are_relative_to_the_file_with_either_slash() {
    let scene = read("look.materials.hair.texture = 'maps\\hair.png'");
    assert_eq!(
        scene.look.unwrap().materials.unwrap()["hair"].texture,
        Some(Map::from("art/maps/hair.png"))
    );
}

#[test]
fn set_reads_values_as_people_type_them() {
    let mut scene = read("light = [{ intensity = 2 }, { intensity = 3 }]");
    let settings = [
        ("camera.fov", "45"),
        ("camera.target", "0, 1.5, 0"),
        ("image.size", "[64, 32]"),
        ("image.background", "102030"),
        ("look.outline.width", "2 px"),
        ("look.materials.\"Face.001\".color", "#F80"),
        ("model.hide", "2H*,Shield"),
        ("light.color", "black"),
        ("light.1.intensity", "0.5"),
    ];
    settings
        .into_iter()
        .for_each(|(key, value)| scene.set(key, value).unwrap());
    let expected = r##"
        camera = { fov = 45, target = [0, 1.5, 0] }
        image = { size = [64, 32], background = "#102030" }
        look = { outline.width = "2px", materials."Face.001".color = "#ff8800" }
        model = [{ hide = ["2H*", "Shield"] }]
        light = [{ intensity = 2, color = "#000" }, { intensity = 0.5, color = "#000" }]
    "##;
    assert_eq!(scene, read(expected));
    assert!(
        scene
            .set("light.5.color", "white")
            .unwrap_err()
            .to_string()
            .contains("the next is 2")
    );
    assert!(
        scene
            .set("camera.zom", "2")
            .unwrap_err()
            .to_string()
            .contains("Did you mean \"zoom\"")
    );
}

#[test]
fn every_preset_reads_checks_and_survives_being_written() {
    for preset in &presets::ALL {
        let scene = Scene {
            look: Some(preset.look().clone()),
            ..Scene::default()
        };
        assert_eq!(
            (scene.check(), read(&scene.to_toml().unwrap())),
            (Ok(()), scene),
            "{}",
            preset.name
        );
        // Printed and used as a look file, a preset is the same look.
        let [named, printed] = [
            Look::preset(preset.name),
            Look::from_toml(preset.text, Path::new("")).unwrap(),
        ]
        .map(|look| Look {
            preset: None,
            ..presets::layered(&[&look], None)
        });
        assert_eq!(named, printed, "{}", preset.name);
    }
}

#[test]
fn a_toon_material_keeps_its_own_look_unless_a_preset_is_named() {
    let authored = read("look.shade.kind = 'steps'").look;
    let toon = Material {
        name: "hair".into(),
        authored,
        ..Material::default()
    };
    let kind = |text: &str, material: &Material| {
        presets::layered(&[&read(text).look.unwrap()], Some(material))
            .shade
            .map(|it| it.kind())
    };
    assert_eq!(kind("look.paint = 1", &toon), Some(ShadeKind::Steps));
    assert_eq!(kind("look.preset = 'authored'", &toon), Some(ShadeKind::Steps));
    assert_eq!(kind("look.paint = 1", &Material::default()), Some(ShadeKind::Cel));
    assert_eq!(kind("look.preset = 'classic-lit'", &toon), Some(ShadeKind::Ramp));
    assert_eq!(
        kind("look = { preset = 'comic', materials.'h*'.preset = 'none' }", &toon),
        None
    );
}

#[test]
fn colours_and_widths_survive_being_written() {
    for level in 0..=255 {
        let color = Color::from_bytes([level, 255 - level, level / 3, level | 1]);
        assert_eq!(color.to_string().parse(), Ok(color));
        let width = Length::Percent(f64::from(level) / 7.0);
        assert_eq!(width.to_string().parse(), Ok(width));
    }
}
