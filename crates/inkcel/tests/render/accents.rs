//! Highlights, rims, matcaps, emission and printed patterns.

use glam::Vec3;
use inkcel::{Color, Renderer, scene::model::Material};

use crate::{shapes::*, support::*};

const HEAD_ON: &str = "look.preset=none look.smooth=true light.from=0,0,1";

/// The width of what is white along the middle row of a black globe.
fn bright_width(picture: &inkcel::Picture) -> f64 {
    140.0 - ink_across(picture, 100, 30..170)
}

fn highlights_have_the_size_that_their_formulas_give(renderer: &Renderer) {
    let blinn = draw(
        renderer,
        &globe(Color::BLACK),
        &format!("{HEAD_ON} look.specular.kind=blinn look.specular.scale=0.1"),
    );
    assert_near(bright_width(&blinn), 160.0 * (1.0 - 0.9_f64.powi(2)).sqrt(), 0.5);
    // The reflection turns twice as far as the normal, and the default ramp steps at a half.
    let ramp = draw(
        renderer,
        &globe(Color::BLACK),
        &format!("{HEAD_ON} look.specular.kind=ramp look.specular.power=4"),
    );
    assert_near(
        bright_width(&ramp),
        160.0 * (0.5_f64.powf(0.25).acos() / 2.0).sin(),
        0.5,
    );
}

fn reflected_light_begins_where_its_key_says(renderer: &Renderer) {
    let settings = "light.from=1,0,0 look.shade.tone1.color=black look.bounce.color=white look.bounce.at=0.25";
    let picture = draw(renderer, &globe(Color::WHITE), &format!("{HEAD_ON} {settings}"));
    // The shade begins at the middle, and h is a quarter halfway from there to the edge.
    assert_near(ink_across(&picture, 100, 0..200), 40.0, 0.5);
    assert_color(picture.at(40, 100), [255; 3], 0);
}

fn cel_highlights_leave_flat_faces_alone(renderer: &Renderer) {
    let grey = Color::hex(0x606060);
    let settings = format!("{HEAD_ON} look.specular.kind=cel look.rim.kind=cel");
    assert_color(
        draw(renderer, &painted(grey, [card(Vec3::ZERO, 1.0)]), &settings).at(100, 100),
        [96; 3],
        0,
    );
    assert!(draw(renderer, &globe(grey), &settings).at(100, 100)[0] > 200);
}

fn a_cel_rim_is_a_crescent_towards_the_light(renderer: &Renderer) {
    let picture = draw(
        renderer,
        &globe(Color::hex(0x404040)),
        "look.preset=none light.from=1,0,0.3 look.rim.width=0.5",
    );
    assert!(picture.at(176, 100)[0] > 100);
    assert_eq!([picture.at(150, 100), picture.at(23, 100)], [grey(64); 2]);
}

fn a_fresnel_rim_follows_its_formula(renderer: &Renderer) {
    let rim = "look.rim.kind=fresnel look.rim.color=white look.rim.power=2 look.rim.lift=0.1";
    let facing = (1.0 - (60.5_f64 / 80.0).powi(2)).sqrt();
    let expected = (255.0 * (1.1 - facing).powi(2)).round() as u8;
    assert_color(
        draw(renderer, &globe(Color::BLACK), &format!("{HEAD_ON} {rim}")).at(160, 100),
        [expected; 3],
        1,
    );
}

fn a_matcap_adds_or_multiplies(renderer: &Renderer) {
    let ball = PictureFile::new(64, 64, |x, y| {
        [if x >= 32 { 128 } else { 0 }, if y < 32 { 128 } else { 0 }, 0, 255]
    });
    let seen = |more: &str| {
        draw(
            renderer,
            &globe(Color::hex(0x646464)),
            &format!("{HEAD_ON} look.matcap.texture={ball} {more}"),
        )
        .at(140, 60)
    };
    assert_color(seen(""), [228, 228, 100], 1);
    assert_color(seen("look.matcap.multiply=true"), [50, 50, 0], 1);
}

fn the_hair_band_circles_the_crown(renderer: &Renderer) {
    let picture = draw(
        renderer,
        &globe(Color::hex(0x402010)),
        &format!("{HEAD_ON} look.sheen.position=0.5 look.sheen.width=0.2 look.sheen.jag=0"),
    );
    let lit: Vec<u32> = (22..178).filter(|&y| picture.at(100, y)[0] > 90).collect();
    assert_eq!(lit, (52..68).collect::<Vec<_>>());
}

fn emission_shows_in_the_dark(renderer: &Renderer) {
    let glowing = Material {
        emission: Color::hex(0x204060),
        emission_strength: 2.0,
        ..paint(Color::WHITE)
    };
    let picture = draw(
        renderer,
        &model([(card(Vec3::ZERO, 1.0), glowing)]),
        "light.color=black",
    );
    assert_color(picture.at(100, 100), [64, 128, 192], 0);
}

fn patterns_cover_their_share_of_the_shade_and_none_of_the_light(renderer: &Renderer) {
    for (kind, density, within) in [("dots", 0.2, 0.02), ("dots", 0.7, 0.02), ("hatch", 0.25, 0.03)] {
        let settings =
            format!("look.preset=none look.screen.kind={kind} look.screen.density={density} look.screen.size=8px");
        let share = |from: &str| {
            total_ink(&draw(
                renderer,
                &white([card(Vec3::ZERO, 1.0)]),
                &format!("{settings} light.from={from}"),
            )) / 40000.0
        };
        assert_near(share("0,0,-1"), density, within);
        assert_eq!(share("0,0,1"), 0.0);
    }
}

fn a_palette_allows_only_its_colours_and_dither_keeps_the_tone(renderer: &Renderer) {
    let settings = "look.preset=none look.palette.colors=black,white";
    let plain = draw(
        renderer,
        &painted(Color::hex(0xa0a0a0), [card(Vec3::ZERO, 1.0)]),
        settings,
    );
    let dithered = draw(
        renderer,
        &painted(Color::hex(0xa0a0a0), [card(Vec3::ZERO, 1.0)]),
        &format!("{settings} look.palette.dither=1"),
    );
    assert_eq!((tones(&plain), histogram(&dithered).len()), (vec![WHITE], 2));
    assert_near(total_ink(&dithered) / 40000.0, 1.0 - 160.0 / 255.0, 1.0 / 32.0);
}

on_both!(
    highlights_have_the_size_that_their_formulas_give,
    reflected_light_begins_where_its_key_says,
    cel_highlights_leave_flat_faces_alone,
    a_cel_rim_is_a_crescent_towards_the_light,
    a_fresnel_rim_follows_its_formula,
    a_matcap_adds_or_multiplies,
    the_hair_band_circles_the_crown,
    emission_shows_in_the_dark,
    patterns_cover_their_share_of_the_shade_and_none_of_the_light,
    a_palette_allows_only_its_colours_and_dither_keeps_the_tone
);
