//! Cast shadows.

use glam::{Vec3, vec3};
use inkcel::{Color, Renderer};

use crate::{shapes::*, support::*};

const STARK: &str = "look.preset=none look.smooth=true look.shade.tone1.color=black look.shadow.cast=true";

/// A wall, and a card one unit before it that covers x from -0.8 to -0.4.
fn card_and_wall() -> inkcel::Model {
    white([card(Vec3::ZERO, 1.0), card(vec3(-0.6, 0.0, 1.0), 0.2)])
}

fn a_shadow_falls_where_the_light_puts_it(renderer: &Renderer) {
    let picture = draw(renderer, &card_and_wall(), &format!("{STARK} light.from=-1,0,1"));
    assert_near(ink_across(&picture, 100, 0..140), 20.0, 2.0);
    assert_near(ink_across(&picture, 100, 0..200), 40.0, 0.7);
    assert_near(ink_down(&picture, 140, 0..200), 40.0, 0.7);
}

fn a_lamp_throws_a_larger_shadow_from_outside_or_inside(renderer: &Renderer) {
    for (position, magnified) in [("-1.8,0,5", 1.25), ("-1,0,2", 2.0)] {
        let mut room = card_and_wall();
        if magnified == 2.0 {
            room = white([
                card(Vec3::ZERO, 1.0),
                card(vec3(-0.6, 0.0, 1.0), 0.2),
                card(vec3(0.0, 3.0, 4.0), 0.1),
            ]);
        }
        let picture = draw(renderer, &room, &format!("{STARK} light.position={position}"));
        assert_near(ink_down(&picture, 80, 0..200), 40.0 * magnified, 1.5);
    }
}

fn a_shadow_has_the_shade_tone(renderer: &Renderer) {
    let scene = painted(
        Color::hex(0xd89060),
        [card(Vec3::ZERO, 1.0), ball(vec3(-0.4, 0.0, 0.5), 0.3, 64)],
    );
    let picture = draw(
        renderer,
        &scene,
        "light.from=-1,0,0.6 look.lines.kind=none look.rim.kind=none",
    );
    assert_eq!(
        picture.at(140, 100),
        picture.at(85, 100),
        "on the wall, and on the ball's far side"
    );
    assert_ne!(picture.at(140, 100), picture.at(140, 20));
}

fn a_convex_model_has_no_acne(renderer: &Renderer) {
    for (sides, from) in [(12, "1,0.4,0.5"), (24, "-0.3,1,0.2"), (128, "1,1,-0.3")] {
        let draw = |more: &str| {
            draw(
                renderer,
                &white([ball(Vec3::ZERO, 0.8, sides)]),
                &format!("{STARK} light.from={from} look.shade.tone1.at=0.54 {more}"),
            )
        };
        assert_agree("acne", &draw("look.shadow.receive=false"), &draw(""));
    }
    let grazed = draw(
        renderer,
        &white([card(Vec3::ZERO, 1.0)]),
        &format!("{STARK} light.from=1,0.3,0.1"),
    );
    assert_eq!(total_ink(&grazed), 0.0);
}

fn a_shadows_edge_is_straight_and_crisp(renderer: &Renderer) {
    let blade = white([
        card(Vec3::ZERO, 1.0),
        quad(vec3(-1.2, 0.0, 0.6), Vec3::X * 0.6, vec3(0.26, 2.0, 0.0)),
    ]);
    let picture = draw(renderer, &blade, &format!("{STARK} light.from=-1,0.2,1"));
    let edge = |y: u32| ink_across(&picture, y, 70..130) + 0.13 * f64::from(y);
    for y in 20..180 {
        assert_near(edge(y), edge(100), 0.5);
        assert!((70..130).filter(|&x| (8..248).contains(&picture.at(x, y)[0])).count() <= 2);
    }
}

fn switches_choose_who_casts_and_who_receives(renderer: &Renderer) {
    let shadow = |model: &inkcel::Model, settings: &str| {
        total_ink(&draw(renderer, model, &format!("{STARK} light.from=-1,0,1 {settings}")))
    };
    let two = card_and_wall();
    let one = white([joined([card(Vec3::ZERO, 1.0), card(vec3(-0.6, 0.0, 1.0), 0.2)])]);
    for off in [
        "light.shadow=false",
        "look.materials.paint1.shadow.cast=false",
        "look.materials.paint0.shadow.receive=false",
    ] {
        assert_eq!(shadow(&two, off), 0.0, "{off}");
    }
    assert_eq!(shadow(&one, "look.shadow.self_shadow=false"), 0.0);
    assert_near(shadow(&two, "look.shadow.self_shadow=false"), 1600.0, 60.0);
}

fn a_cut_out_throws_only_what_is_left_of_it(renderer: &Renderer) {
    let half = PictureFile::new(64, 1, |x, _| [255, 255, 255, if x < 32 { 0 } else { 255 }]);
    let cut = format!("look.materials.paint1.texture={{path='{half}',wrap='clamp'}} look.materials.paint1.alpha=mask");
    assert_near(
        ink_across(
            &draw(renderer, &card_and_wall(), &format!("{STARK} light.from=-1,0,1 {cut}")),
            100,
            0..200,
        ),
        20.0,
        0.7,
    );
}

fn the_ground_shows_only_its_shadow(renderer: &Renderer) {
    let above = "camera.position=0,10,0.001 light.from=-1,1,0 ground.color=#00004080 image.background=transparent";
    let picture = draw(renderer, &white([cube(0.25)]), above);
    assert_eq!(picture.at(150, 100), [0, 0, 64, 128]);
    assert_eq!(
        [picture.at(50, 100), picture.at(185, 100), picture.at(150, 60)],
        [[0; 4]; 3]
    );
    let spot = draw(
        renderer,
        &white([cube(0.25)]),
        &format!("{above} light.position=0,5,0 light.angle=6"),
    );
    assert_eq!(spot.at(5, 5), [0; 4], "what a light never reaches is not in its shadow");
}

fn the_ground_adds_a_shadow_and_moves_nothing(renderer: &Renderer) {
    let draw = |show: bool| {
        let stage = demo(&format!(
            "ground.show={show} light.from=-1,0.6,0 image.background=transparent"
        ));
        renderer.render(&stage, inkcel::Moment::default()).unwrap()
    };
    let [bare, grounded] = [false, true].map(draw);
    assert!(count(&grounded, |pixel| pixel[3] == 64) > 300);
    assert_near(
        count(&grounded, |pixel| pixel[3] == 255) as f64 / count(&bare, |pixel| pixel[3] == 255) as f64,
        1.0,
        0.005,
    );
}

on_both!(
    a_shadow_falls_where_the_light_puts_it,
    a_lamp_throws_a_larger_shadow_from_outside_or_inside,
    a_shadow_has_the_shade_tone,
    a_convex_model_has_no_acne,
    a_shadows_edge_is_straight_and_crisp,
    switches_choose_who_casts_and_who_receives,
    a_cut_out_throws_only_what_is_left_of_it,
    the_ground_shows_only_its_shadow,
    the_ground_adds_a_shadow_and_moves_nothing
);
