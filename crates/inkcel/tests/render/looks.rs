//! The built-in looks, looks by name, and the fitted camera.

use glam::{Vec3, vec3};
use inkcel::{Color, Moment, presets};

use crate::{shapes::*, support::*};

fn pair() -> inkcel::Model {
    painted(Color::hex(0x808080), [-0.5, 0.5].map(|x| card(vec3(x, 0.0, 0.0), 0.4)))
}

#[test]
fn every_preset_draws_its_own_picture() {
    let pictures = presets::ALL.each_ref().map(|it| {
        CPU.render(&demo(&format!("look.preset={}", it.name)), Moment::default())
            .unwrap()
    });
    for (index, (picture, preset)) in pictures.iter().zip(&presets::ALL).enumerate() {
        let drawn = count(picture, |pixel| pixel != picture.at(0, 0));
        assert!(drawn > 1500 && !pictures[..index].contains(picture), "{}", preset.name);
    }
}

#[test]
#[cfg(feature = "gpu")]
#[ignore = "needs a GPU or a software Vulkan driver"]
fn both_back_ends_agree_on_every_preset() {
    for preset in &presets::ALL {
        let stage = demo(&format!(
            "look.preset={} image.size=480,400 ground.show=true",
            preset.name
        ));
        let [cpu, gpu] = [&CPU, &GPU].map(|renderer| renderer.render(&stage, Moment::default()).unwrap());
        assert_agree(preset.name, &cpu, &gpu);
    }
}

#[test]
fn manga_is_black_and_white() {
    let picture = CPU.render(&demo("look.preset=manga"), Moment::default()).unwrap();
    assert_eq!(count(&picture, |[r, g, b, _]| r != g || g != b), 0);
}

#[test]
fn pixel_art_has_hard_pixels_and_one_small_palette_for_all_frames() {
    let stage = demo("look.preset=pixel image.size=512,512");
    let mut colors = std::collections::HashSet::new();
    for turn in [0.0, 0.3, 0.6] {
        let picture = CPU.render(&stage, Moment { turn, time: 0.0 }).unwrap();
        assert!(picture == inkcel::Picture::from_fn(512, 512, |x, y| picture.at(x & !3, y & !3)));
        colors.extend(picture.pixels);
    }
    assert!((8..=16).contains(&colors.len()), "{}", colors.len());
}

#[test]
fn looks_apply_by_material_and_by_model() {
    let picture = draw(
        &CPU,
        &pair(),
        "look.preset=none look.color=#ff0000 look.materials.*T1.color=#0000ff",
    );
    assert_eq!(
        [picture.at(50, 100), picture.at(150, 100)],
        [[128, 0, 0, 255], [0, 0, 128, 255]]
    );
    let two = "look.preset=none model.0.position=0,0.5,0 model.1.position=0,-0.5,0 model.1.look.color=#00ff00";
    let picture = draw(&CPU, &pair(), two);
    assert_eq!([picture.at(50, 50), picture.at(50, 150)], [grey(128), [0, 128, 0, 255]]);
}

#[test]
fn hiding_a_node_hides_what_hangs_on_it() {
    let mut family = pair();
    assert_eq!(
        draw(&CPU, &family, "look.preset=none model.hide=NODE0").at(150, 100),
        grey(128)
    );
    family.nodes[1].parent = Some(0);
    assert_eq!(total_ink(&draw(&CPU, &family, "model.hide=n?de0")), 0.0);
}

#[test]
fn a_pattern_that_matches_nothing_lists_the_names() {
    for (settings, names) in [
        ("model.hide=sword*", "node0, node1"),
        ("look.materials.hair.paint=0", "paint0, paint1"),
    ] {
        let message = stage(&pair(), scene(FRONT, settings)).err().unwrap().to_string();
        assert!(message.contains(names), "{message}");
    }
}

#[test]
fn a_fitted_camera_centres_the_still_and_never_crops_the_turntable() {
    let shapes = [
        cube(1.0),
        quad(Vec3::ZERO, Vec3::X * 9.0, Vec3::Y),
        joined([ball(Vec3::ZERO, 1.0, 16), ball(vec3(1.0, 2.0, 7.0), 0.2, 8)]),
    ];
    for (shape, settings) in shapes.into_iter().flat_map(|it| {
        [
            (it.clone(), "image.size=200,120"),
            (it, "image.size=120,200 camera.orthographic=true"),
        ]
    }) {
        let stage = stage(
            &painted(Color::BLACK, [shape]),
            scene(
                "look = { preset = 'none', cull = 'off', background = 'white' }",
                settings,
            ),
        )
        .unwrap();
        let gaps = |turn: f64| {
            let picture = CPU.render(&stage, Moment { turn, time: 0.0 }).unwrap();
            let columns: Vec<u32> = (0..picture.width)
                .filter(|&x| ink_down(&picture, x, 0..picture.height) > 0.0)
                .collect();
            let rows: Vec<u32> = (0..picture.height)
                .filter(|&y| ink_across(&picture, y, 0..picture.width) > 0.0)
                .collect();
            [
                columns[0],
                picture.width - 1 - columns[columns.len() - 1],
                rows[0],
                picture.height - 1 - rows[rows.len() - 1],
            ]
        };
        let [left, right, top, bottom] = gaps(0.0);
        assert!(
            left.abs_diff(right) <= 6 && top.abs_diff(bottom) <= 6,
            "{:?}",
            gaps(0.0)
        );
        let tightest = (0..24).flat_map(|step| gaps(f64::from(step) / 24.0)).min().unwrap();
        assert!((1..=12).contains(&tightest), "{tightest}");
    }
}

#[test]
fn yaw_turns_the_camera_as_a_turntable_does() {
    let turned = CPU
        .render(
            &demo("camera.position=0,2,6 camera.target=0,1,0"),
            Moment { turn: 0.25, time: 0.0 },
        )
        .unwrap();
    assert_agree(
        "yaw",
        &turned,
        &CPU.render(&demo("camera.position=6,2,0 camera.target=0,1,0"), Moment::default())
            .unwrap(),
    );
    assert_agree(
        "yaw",
        &turned,
        &CPU.render(
            &demo("camera.position=0,2,6 camera.target=0,1,0 camera.yaw=90"),
            Moment::default(),
        )
        .unwrap(),
    );
}

#[test]
fn an_icon_keeps_its_outline() {
    let picture = draw(&CPU, &globe(Color::WHITE), "look.preset=lineart image.size=48,48");
    assert!(ink_across(&picture, 24, 0..24) > 0.9 && ink_across(&picture, 24, 24..48) > 0.9);
}

#[test]
fn an_idle_key_is_reported_and_its_file_is_guarded() {
    let ramp = PictureFile::new(2, 1, |_, _| WHITE);
    let stage = stage(&pair(), scene(FRONT, &format!("look.shade.ramp={ramp}"))).unwrap();
    assert_eq!(
        stage.warnings(),
        ["look.shade.ramp has no effect while its kind is \"cel\": set shade.kind = \"ramp\""]
    );
    assert!(stage.sources().contains(&ramp.to_string().into()));
}
