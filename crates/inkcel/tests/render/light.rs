//! Bands and tones, under one light and under many.

use glam::Vec3;
use inkcel::{Color, Picture, Renderer, scene::model::Material};

use crate::{shapes::*, support::*};

const CLAY: Color = Color::hex(0xd89060);
/// Two tones, white and black, with nothing else.
const STARK: &str = "look.preset=none look.smooth=true look.shade.tone1.color=black";

/// How far across the middle row of a globe the black tone reaches, as x / radius.
fn terminator(picture: &Picture) -> f64 {
    (ink_across(picture, 100, 0..200) - 80.0) / 80.0
}

/// A cubemap's sheet, in which each face is one grey.
fn sheet(columns: u32, rows: u32, cells: [(u32, u32); 6]) -> PictureFile {
    let face = |x: u32, y: u32| cells.iter().position(|cell| *cell == (x / 16, y / 16));
    PictureFile::new(16 * columns, 16 * rows, |x, y| {
        grey(face(x, y).map_or(0, |face| 20 * (face as u8 + 1)))
    })
}

fn a_tone_begins_where_it_says(renderer: &Renderer) {
    for at in [0.3, 0.5, 0.8] {
        let picture = draw(
            renderer,
            &globe(Color::WHITE),
            &format!("{STARK} light.from=1,0,0 look.shade.tone1.at={at}"),
        );
        assert_near(terminator(&picture), 2.0 * at - 1.0, 0.005);
    }
}

fn bands_and_inline_ramps_step_where_they_say(renderer: &Renderer) {
    let bands = "look.shade.kind=bands look.shade.thresholds=0.25,0.75 look.shade.levels=0.2,0.6,1";
    let ramp = r##"look.shade.kind=ramp look.shade.ramp=[[0.25,"#333"],[0.25,"#999"],[0.75,"#999"],[0.75,"#fff"]]"##;
    for shade in [bands, ramp] {
        let picture = draw(
            renderer,
            &globe(Color::WHITE),
            &format!("look.preset=none light.from=1,0,0 {shade}"),
        );
        assert_eq!([58, 61, 138, 141].map(|x| picture.at(x, 100)[0]), [51, 153, 153, 255]);
    }
}

fn four_tones_make_five_colours(renderer: &Renderer) {
    let tones_at = "look.shade.tone1.at=0.8 look.shade.tone2.at=0.6 look.shade.tone3.at=0.4 look.shade.tone4.at=0.2";
    let picture = draw(
        renderer,
        &globe(CLAY),
        &format!("look.preset=none light.from=1,0,0 {tones_at}"),
    );
    assert_eq!(tones(&picture).len(), 6, "with the background");
    assert!(
        [30, 70, 100, 130, 170]
            .map(|x| picture.at(x, 100)[1])
            .is_sorted_by(|a, b| a < b)
    );
}

fn band_edges_soften_over_one_pixel(renderer: &Renderer) {
    let picture = draw(renderer, &globe(Color::WHITE), &format!("{STARK} light.from=1,0.13,0"));
    for y in 50..150 {
        assert!((80..120).filter(|&x| (8..248).contains(&picture.at(x, y)[0])).count() <= 2);
        // The edge is a straight line, so any stair shows as a miss.
        assert_near(
            ink_across(&picture, y, 80..120),
            20.0 + 0.13 * (f64::from(y) - 99.5),
            0.08,
        );
    }
}

fn full_light_shows_the_painted_colour(renderer: &Renderer) {
    let swatches = PictureFile::new(2, 1, |x, _| [[250, 240, 200, 255], [30, 90, 160, 255]][x as usize]);
    let picture = draw(
        renderer,
        &white([card(Vec3::ZERO, 1.0)]),
        &format!("image.color_space=linear look.texture={{path='{swatches}',filter='nearest'}}"),
    );
    assert_color(picture.at(50, 100), [250, 240, 200], 0);
    assert_color(picture.at(150, 100), [30, 90, 160], 0);
}

fn shade_shifts_hue_and_gains_saturation(renderer: &Renderer) {
    let shade = |color| {
        draw(
            renderer,
            &globe(color),
            "look.preset=none look.shade.kind=cel light.from=1,0,0",
        )
        .at(50, 100)
        .map(f64::from)
    };
    let [r, g, b, _] = shade(Color::hex(0xcccccc));
    let [skin_r, skin_g, ..] = shade(Color::hex(0xffd0b0));
    assert!(b > r + 15.0 && b > g + 15.0 && b < 204.0, "grey turns violet");
    assert!(skin_g / skin_r < 0.9 * (208.0 / 255.0), "skin turns red");
}

fn six_lights_give_no_more_tones_than_one(renderer: &Renderer) {
    // Half-covered pixels of the silhouette are numerous enough to pass for a tone.
    let tones = |picture: &Picture| Vec::from_iter(tones(picture).into_iter().filter(|tone| tone[3] == 255));
    let plain = "image.color_space=linear image.background=transparent look.rim.kind=none look.lines.kind=none light.0.from=1,1,1";
    let one = tones(&draw(renderer, &globe(CLAY), plain));
    let more = "light.1.from=1,0.2,0.1 light.2.from=0,1,0.3 light.3.from=1,1,0.5 light.4.from=0.5,0.5,1 light.5.from=1,-0.3,0.2 light.5.intensity=3";
    let six = tones(&draw(renderer, &globe(CLAY), &format!("{plain} {more}")));
    assert!(
        six.len() >= 2 && six.iter().all(|tone| one.contains(tone)),
        "{six:?} and {one:?}"
    );
    let behind = tones(&draw(
        renderer,
        &globe(CLAY),
        &format!("{plain} {more} light.3.from=1,1,-1 light.6.from=0,1,-1"),
    ));
    let rims = behind.iter().filter(|tone| !one.contains(tone)).count();
    assert!(
        (1..=one.len()).contains(&rims),
        "lights behind add one rim, which may cross each tone"
    );
}

fn a_coloured_lamp_tints_only_its_patch(renderer: &Renderer) {
    let lamp = "light.0.from=0,0,1 light.1.position=0.5,0,0.3 light.1.range=0.6 light.1.color=#ff0000";
    let picture = draw(
        renderer,
        &painted(Color::hex(0xc0c0c0), [card(Vec3::ZERO, 1.0)]),
        &format!("{STARK} {lamp}"),
    );
    assert_color(picture.at(150, 100), [192, 128, 128], 1);
    assert_color(picture.at(50, 100), [192; 3], 0);
}

fn a_spot_light_makes_a_round_patch(renderer: &Renderer) {
    let spot = "light.kind=spot light.position=0,0,2 light.target=0,0,0 light.angle=14.036 light.softness=0";
    let picture = draw(renderer, &white([card(Vec3::ZERO, 1.0)]), &format!("{STARK} {spot}"));
    assert_near(200.0 - ink_across(&picture, 100, 0..200), 100.0, 1.0);
    assert_near(200.0 - ink_down(&picture, 100, 0..200), 100.0, 1.0);
}

fn a_models_own_lamp_lights_it_unless_told_not_to(renderer: &Renderer) {
    let mut lit = white([card(Vec3::ZERO, 1.0)]);
    let lamp = inkcel::scene::model::Lamp {
        kind: inkcel::scene::LightKind::Directional,
        color: Color::hex(0x00ff00),
        intensity: 683.0,
        range: None,
        cone: [0.0, 45.0],
    };
    lit.nodes[0].lamp = Some(lamp);
    assert_color(
        draw(renderer, &lit, &format!("{STARK} look.ambient=0")).at(100, 100),
        [0, 255, 0],
        0,
    );
    assert_color(
        draw(renderer, &lit, &format!("{STARK} model.lights=false")).at(100, 100),
        [255; 3],
        0,
    );
}

fn sphere_normals_clear_a_blotchy_face(renderer: &Renderer) {
    let mut bumpy = ball(Vec3::ZERO, 0.8, 64);
    bumpy
        .normals
        .iter_mut()
        .for_each(|normal| *normal = (*normal + Vec3::X * 0.5 * (25.0 * normal.x).sin()).normalize());
    let changes = |settings: &str| {
        let picture = draw(
            renderer,
            &white([bumpy.clone()]),
            &format!("{STARK} light.from=1,0,0 {settings}"),
        );
        (25..175)
            .filter(|&x| (picture.at(x, 100)[0] > 128) != (picture.at(x + 1, 100)[0] > 128))
            .count()
    };
    assert!(changes("") >= 5);
    assert_eq!(changes("look.normals.sphere=1"), 1);
}

fn a_bias_map_moves_the_terminator(renderer: &Renderer) {
    let light = PictureFile::new(1, 1, |_, _| grey(179));
    let picture = draw(
        renderer,
        &globe(Color::WHITE),
        &format!("{STARK} light.from=1,0,0 look.shade.bias_map={light}"),
    );
    assert_near(terminator(&picture), -0.404, 0.005);
}

fn a_face_map_sweeps_with_the_light_from_either_side(renderer: &Renderer) {
    let map = PictureFile::new(256, 1, |x, _| grey(x as u8));
    let face = |from: &str| {
        draw(
            renderer,
            &white([card(Vec3::ZERO, 1.0)]),
            &format!("{STARK} light.from={from} look.shade.face_map={{path='{map}',wrap='clamp'}}"),
        )
    };
    assert_near(ink_across(&face("1,0,1"), 100, 0..100), 50.0, 1.0);
    assert_near(ink_across(&face("-1,0,1"), 100, 100..200), 50.0, 1.0);
    assert_near(ink_across(&face("1,0,-1"), 100, 0..200), 150.0, 1.0);
}

fn a_normal_map_tilts_right_with_red_and_up_with_green(renderer: &Renderer) {
    for (tilt, from) in [([218, 128, 218, 255], "1,0,0"), ([128, 218, 218, 255], "0,1,0")] {
        let map = PictureFile::new(1, 1, |_, _| tilt);
        let lit = |map: &str| {
            draw(
                renderer,
                &white([card(Vec3::ZERO, 1.0)]),
                &format!("{STARK} light.from={from} look.shade.tone1.at=0.8 {map}"),
            )
            .at(80, 80)
        };
        assert_eq!([lit(""), lit(&format!("look.normals.map={map}"))], [BLACK, WHITE]);
    }
}

fn every_cubemap_layout_puts_its_faces_in_place(renderer: &Renderer) {
    let in_a_row = [0, 1, 2, 3, 4, 5];
    let cross = |back| [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), back];
    for file in [
        sheet(4, 3, cross((3, 1))),
        sheet(3, 4, cross((1, 3))),
        sheet(6, 1, in_a_row.map(|x| (x, 0))),
        sheet(1, 6, in_a_row.map(|y| (0, y))),
    ] {
        let picture = draw(
            renderer,
            &globe(Color::WHITE),
            &format!("look.preset=none look.ambient=0 look.shade.kind=cube look.shade.cube={file}"),
        );
        assert_eq!(
            [(175, 100), (25, 100), (100, 25), (100, 175), (100, 100)].map(|(x, y)| picture.at(x, y)[0]),
            [40, 80, 120, 160, 200]
        );
    }
    let sphere_map = PictureFile::new(64, 64, |x, y| [2 * x as u8, 2 * y as u8, 0, 255]);
    let picture = draw(
        renderer,
        &globe(Color::WHITE),
        &format!("look.preset=none look.ambient=0 look.shade.kind=cube look.shade.cube={sphere_map}"),
    );
    assert_color(picture.at(140, 59), [191, 61, 0], 2);
}

fn an_unlit_material_ignores_the_light(renderer: &Renderer) {
    let unlit = model([(
        ball(Vec3::ZERO, 0.8, 64),
        Material {
            unlit: true,
            ..paint(CLAY)
        },
    )]);
    let picture = draw(renderer, &unlit, "");
    assert!((26..174).all(|along| [picture.at(along, 100), picture.at(100, along)] == [CLAY.to_bytes(); 2]));
}

fn a_light_from_behind_draws_a_rim_and_leaves_the_front_alone(renderer: &Renderer) {
    let fill = "look.preset=none look.smooth=true look.shade.kind=cel image.background=black \
                light.0.from=0.8,0,0.6 light.0.color=#6080ff light.0.intensity=0.5";
    let back = "light.1.from=0,0,-1 light.1.color=#ff8020 light.1.intensity=2";
    for mix in ["merged", "added"] {
        let picture = draw(
            renderer,
            &globe(Color::hex(0xa0a0a0)),
            &format!("{fill} {back} look.lights={mix}"),
        );
        let [rim, shade, lit] = [23, 40, 130].map(|x| picture.at(x, 100));
        assert!(
            shade[2] > shade[0] && lit[2] > lit[0] && lit[2] > shade[2],
            "{mix}: {shade:?} {lit:?}"
        );
        assert!(rim[0] > 220 && rim[0] > rim[2], "{mix}: {rim:?}");
    }
}

on_both!(
    a_light_from_behind_draws_a_rim_and_leaves_the_front_alone,
    a_tone_begins_where_it_says,
    bands_and_inline_ramps_step_where_they_say,
    four_tones_make_five_colours,
    band_edges_soften_over_one_pixel,
    full_light_shows_the_painted_colour,
    shade_shifts_hue_and_gains_saturation,
    six_lights_give_no_more_tones_than_one,
    a_coloured_lamp_tints_only_its_patch,
    a_spot_light_makes_a_round_patch,
    a_models_own_lamp_lights_it_unless_told_not_to,
    sphere_normals_clear_a_blotchy_face,
    a_bias_map_moves_the_terminator,
    a_face_map_sweeps_with_the_light_from_either_side,
    a_normal_map_tilts_right_with_red_and_up_with_green,
    every_cubemap_layout_puts_its_faces_in_place,
    an_unlit_material_ignores_the_light
);
