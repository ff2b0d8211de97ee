//! Outlines drawn by a hull.

use glam::{DAffine3, DQuat, Vec3, vec3};
use inkcel::{
    Color, Renderer,
    scene::model::{Alpha, Influence, Material, Node, Skin},
};

use crate::{shapes::*, support::*};

const HULL: &str = "look.preset=none look.outline.width=4px";

fn a_split_normal_box_keeps_its_outline_at_any_scale_and_lens(renderer: &Renderer) {
    for look in [
        HULL,
        "look.preset=none look.lines.width=4px look.lines.crease.show=false",
        "look.preset=lineart look.lines.width=4px look.lines.swell=0",
    ] {
        for (scale, fov) in [(0.002, 30), (900.0, 30), (0.002, 75), (900.0, 75)] {
            let fitted = |angles: &str| {
                let settings =
                    format!("{look} model.scale={scale} camera.fov={fov} camera.margin=0.15 camera.fit=view {angles}");
                draw_scene(
                    renderer,
                    &white([cube(1.0)]),
                    scene("image = { size = [200, 200], background = 'white' }", &settings),
                )
            };
            assert!(
                is_enclosed(&fitted("camera.yaw=33 camera.pitch=24")),
                "{look} at {scale} and {fov}"
            );
            let picture = fitted("camera.yaw=0 camera.pitch=0");
            assert_near(ink_across(&picture, 100, 0..100), 4.0, 0.3);
            assert_near(ink_down(&picture, 90, 100..200), 4.0, 0.3);
        }
    }
}

fn an_unwelded_hull_tears_and_a_welded_one_does_not(renderer: &Renderer) {
    let turned = "model.rotation=25,35,0 look.outline.kind=object look.outline.width=0.04";
    assert!(!is_enclosed(&draw(
        renderer,
        &white([cube(0.5)]),
        &format!("{HULL} {turned}")
    )));
    assert!(is_enclosed(&draw(
        renderer,
        &white([cube(0.5)]),
        &format!("{HULL} {turned} look.outline.weld=true")
    )));
}

fn a_skinned_hull_turns_with_its_joints(renderer: &Renderer) {
    let mut mesh = cube(0.5);
    mesh.influences = vec![Influence::new([(1, 1.0)]); mesh.positions.len()];
    let mut skinned = white([mesh]);
    skinned.nodes.extend([Node::default(), Node::default()]);
    skinned.nodes[2].transform.rotation = DQuat::from_rotation_y(2.5) * DQuat::from_rotation_x(0.5);
    skinned.nodes[0].skin = Some(0);
    skinned.skins.push(Skin {
        joints: vec![1, 2],
        inverse_binds: vec![DAffine3::IDENTITY; 2],
    });
    let rigid = draw(
        renderer,
        &white([cube(0.5)]),
        &format!(
            "{HULL} model.rotation={},{},0",
            0.5_f64.to_degrees(),
            2.5_f64.to_degrees()
        ),
    );
    assert!(is_enclosed(&rigid));
    assert_agree_within("skinned", &rigid, &draw(renderer, &skinned, HULL), 3, 0.01);
}

fn widths_follow_their_units(renderer: &Renderer) {
    for stage in ["outline", "lines"] {
        // At twice the size and twice the zoom, a share of the height doubles and a world unit quadruples.
        for (width, grown) in [("3px", 3.0), ("1.5%", 6.0), ("0.03m", 12.0)] {
            let settings = format!("look.preset=none look.{stage}.width={width}");
            let small = white([ball(Vec3::ZERO, 0.4, 128)]);
            assert_near(ink_across(&draw(renderer, &small, &settings), 100, 0..100), 3.0, 0.3);
            assert_near(
                ink_across(
                    &draw(
                        renderer,
                        &small,
                        &format!("{settings} image.size=400,400 camera.zoom=2"),
                    ),
                    200,
                    0..200,
                ),
                grown,
                0.3,
            );
        }
    }
}

fn classic_hulls_take_a_width_in_pixels_with_or_without_perspective(renderer: &Renderer) {
    for (kind, flat) in ["object", "view", "clip"]
        .into_iter()
        .flat_map(|kind| [(kind, true), (kind, false)])
    {
        let picture = draw(
            renderer,
            &globe(Color::WHITE),
            &format!("{HULL} look.outline.kind={kind} camera.orthographic={flat}"),
        );
        assert_near(ink_across(&picture, 100, 0..100), 4.0, 0.35);
    }
}

fn perspective_thins_what_is_far(renderer: &Renderer) {
    let far = white([ball(vec3(0.0, 0.0, -10.0), 1.0, 128)]);
    for stage in ["outline", "lines"] {
        let picture = draw(
            renderer,
            &far,
            &format!("look.preset=none camera.orthographic=false look.{stage}.width=6px look.{stage}.perspective=1"),
        );
        assert_near(ink_across(&picture, 100, 0..100), 3.0, 0.3);
    }
}

fn a_map_or_vertex_colour_scales_the_width(renderer: &Renderer) {
    let half = PictureFile::new(1, 1, |_, _| [0, 128, 0, 255]);
    assert_near(
        ink_across(
            &draw(
                renderer,
                &globe(Color::WHITE),
                &format!("{HULL} look.outline.width_map={half}"),
            ),
            100,
            0..100,
        ),
        2.0,
        0.3,
    );
    let mut mesh = ball(Vec3::ZERO, 0.8, 128);
    mesh.colors = vec![[64, 0, 0, 255]; mesh.positions.len()];
    assert_near(
        ink_across(
            &draw(
                renderer,
                &white([mesh]),
                &format!("{HULL} look.outline.vertex_width=true"),
            ),
            100,
            0..100,
        ),
        1.0,
        0.3,
    );
}

fn an_outline_can_be_translucent(renderer: &Renderer) {
    let picture = draw(
        renderer,
        &globe(Color::WHITE),
        &format!("{HULL} look.outline.color=#00000080"),
    );
    assert_eq!([picture.at(17, 100), picture.at(100, 100)], [grey(127), WHITE]);
}

fn skirts_leaves_and_glass_are_outlined_and_not_filled(renderer: &Renderer) {
    let skirt = white([tube(0.6, 0.3, 48)]);
    let leaf = model([(
        quad(Vec3::ZERO, Vec3::NEG_X * 0.6, Vec3::Y * 0.6),
        Material {
            double_sided: true,
            ..paint(Color::WHITE)
        },
    )]);
    let glass = model([(
        ball(Vec3::ZERO, 0.6, 64),
        Material {
            alpha: Alpha::Blend,
            ..paint(Color::WHITE.with_alpha(0.4))
        },
    )]);
    for (model, row) in [(skirt, 130), (leaf, 100), (glass, 100)] {
        let picture = draw(renderer, &model, &format!("{HULL} model.rotation=40,0,0"));
        assert!(ink_across(&picture, row, 0..100) > 3.5);
        assert!(
            ink_down(&picture, 100, 0..200) < 9.0,
            "only the top and bottom lines cross the middle"
        );
    }
}

fn a_hull_is_cut_out_with_its_surface(renderer: &Renderer) {
    let top_only = PictureFile::new(1, 64, |_, y| [255, 255, 255, if y < 32 { 255 } else { 0 }]);
    let picture = draw(
        renderer,
        &globe(Color::WHITE),
        &format!("{HULL} look.alpha=mask look.texture={{path='{top_only}',wrap='clamp'}}"),
    );
    assert_near(ink_down(&picture, 100, 0..50), 4.0, 0.3);
    assert_eq!(ink_down(&picture, 100, 110..200), 0.0);
}

fn ink_does_not_glow_in_the_dark(renderer: &Renderer) {
    for look in [
        "look.preset=anime",
        "look.lines.kind=none look.outline.width=4px look.outline.color=#806040 look.outline.tint=0.5",
    ] {
        let picture = draw(
            renderer,
            &globe(Color::hex(0xffe0c0)),
            &format!("{look} light.color=#080808 image.background=black"),
        );
        assert_eq!(
            count(&picture, |pixel| pixel[..3].iter().any(|channel| *channel > 8)),
            0,
            "{look}"
        );
    }
}

on_both!(
    a_split_normal_box_keeps_its_outline_at_any_scale_and_lens,
    an_unwelded_hull_tears_and_a_welded_one_does_not,
    a_skinned_hull_turns_with_its_joints,
    widths_follow_their_units,
    classic_hulls_take_a_width_in_pixels_with_or_without_perspective,
    perspective_thins_what_is_far,
    a_map_or_vertex_colour_scales_the_width,
    an_outline_can_be_translucent,
    skirts_leaves_and_glass_are_outlined_and_not_filled,
    a_hull_is_cut_out_with_its_surface,
    ink_does_not_glow_in_the_dark
);
