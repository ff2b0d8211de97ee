//! Faces that lie in one plane.

use glam::{Affine3A, Quat, Vec3, vec3};
use inkcel::{Color, Model, Renderer, scene::model::Primitive};

use crate::{shapes::*, support::*};

const RED: Color = Color::hex(0xff0000);

/// A wall and a sign, turned so that no coordinate is exact.
fn wall_and_sign() -> [Primitive; 2] {
    let turn = Affine3A::from_quat(Quat::from_euler(glam::EulerRot::XYZ, 0.13, 0.07, 0.4));
    [card(Vec3::ZERO, 0.7), card(vec3(0.11, 0.05, 0.0), 0.33)].map(|card| moved(card, turn))
}

fn red_pixels(renderer: &Renderer, model: &Model, settings: &str) -> f64 {
    count(
        &draw(renderer, model, &format!("look.preset=none {settings}")),
        |pixel| pixel == [255, 0, 0, 255],
    ) as f64
}

fn the_later_face_wins_from_every_side(renderer: &Renderer) {
    let apart = model(wall_and_sign().into_iter().zip([Color::BLACK, RED].map(paint)));
    let [_, sign] = wall_and_sign();
    let mut one = joined(wall_and_sign());
    one.colors = [[0, 0, 0, 255], [255, 0, 0, 255]]
        .iter()
        .flat_map(|&color| [color; 4])
        .collect();
    for (yaw, orthographic) in [-70, -31, 0, 17, 55]
        .into_iter()
        .flat_map(|yaw| [(yaw, true), (yaw, false)])
    {
        let side = format!("camera.yaw={yaw} camera.orthographic={orthographic}");
        let expected = red_pixels(renderer, &painted(RED, [sign.clone()]), &side);
        assert!(expected > 500.0);
        for model in [apart.clone(), white([one.clone()])] {
            assert_eq!(red_pixels(renderer, &model, &side), expected, "{side}");
        }
    }
}

fn an_earlier_face_stays_hidden(renderer: &Renderer) {
    let [wall, sign] = wall_and_sign();
    assert_eq!(
        red_pixels(
            renderer,
            &model([(sign, paint(RED)), (wall, paint(Color::BLACK))]),
            "camera.yaw=20"
        ),
        0.0
    );
}

fn many_veils_blend_from_far_to_near_whatever_their_order(renderer: &Renderer) {
    let veil = |layer: u32| {
        let color = Color::hex(0x1f_4d_83_u32.wrapping_mul(layer) & 0xff_ffff).with_alpha(0.1);
        (card(Vec3::Z * layer as f32 / 300.0, 0.1), paint(color))
    };
    let [ordered, shuffled] = [1, 77].map(|step| model((0..300).map(|layer| veil(layer * step % 300))));
    assert!(draw(renderer, &ordered, "look.preset=none") == draw(renderer, &shuffled, "look.preset=none"));
}

on_both!(
    the_later_face_wins_from_every_side,
    an_earlier_face_stays_hidden,
    many_veils_blend_from_far_to_near_whatever_their_order
);
