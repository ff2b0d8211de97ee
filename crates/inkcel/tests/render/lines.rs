//! Lines found in the picture.

use glam::{Affine3A, Vec3, vec3};
use inkcel::{Color, Renderer, scene::model::Primitive};

use crate::{shapes::*, support::*};

const INK: &str = "look.preset=none look.lines.width=2px";

/// Two cards that face each other's way, side by side and touching at x = 0.
fn halves() -> [Primitive; 2] {
    [-0.4, 0.4].map(|x| card(vec3(x, 0.0, 0.0), 0.4))
}

fn each_kind_has_its_own_switch_width_and_colour(renderer: &Renderer) {
    let roof = [-1.0, 1.0].map(|side| quad(vec3(0.4 * side, 0.0, -0.3), vec3(0.4, 0.0, -0.3 * side), Vec3::Y * 0.4));
    let crossed = [-1.0, 1.0].map(|side| quad(Vec3::ZERO, vec3(0.8, 0.0, 0.6 * side), Vec3::Y * 0.4));
    let mut two_materials = white(halves());
    let second = two_materials.meshes[1].primitives.remove(0);
    two_materials.meshes[0].primitives.push(second);
    let mut two_nodes = white(halves());
    two_nodes.meshes[1].primitives[0].material = 0;
    let kinds = [
        ("silhouette", white([card(vec3(0.4, 0.0, 0.0), 0.4)])),
        (
            "overlap",
            white([joined([card(Vec3::ZERO, 0.8), card(vec3(0.4, 0.0, 0.5), 0.4)])]),
        ),
        ("crease", white([joined(roof)])),
        ("intersection", white([joined(crossed)])),
        ("material", two_materials),
        ("object", two_nodes),
    ];
    for (kind, model) in kinds {
        let on = draw(
            renderer,
            &model,
            &format!("{INK} look.lines.{kind}.width=5px look.lines.{kind}.color=#ff0000"),
        );
        assert_near(ink_across(&on, 100, 80..120), 5.0, 0.15);
        assert_color(on.at(99, 100), [255, 0, 0], 0);
        assert_eq!(
            ink_across(
                &draw(renderer, &model, &format!("{INK} look.lines.{kind}.show=false")),
                100,
                80..120
            ),
            0.0,
            "{kind}"
        );
    }
}

fn lines_have_their_width_at_every_slant(renderer: &Renderer) {
    for (width, within) in [(0.5, 0.08), (1.0, 0.1), (3.0, 0.15), (32.0, 0.4)] {
        let picture = draw(
            renderer,
            &white([ball(Vec3::ZERO, 0.7, 256)]),
            &format!("{INK} look.lines.width={width}px"),
        );
        let middle = 70.0 + (width / 2.0 - 0.6_f64).clamp(0.0, 1.0);
        assert_near(total_ink(&picture) / (std::f64::consts::TAU * middle), width, within);
    }
}

fn a_thin_line_fades_and_never_breaks(renderer: &Renderer) {
    let picture = draw(
        renderer,
        &white([card(Vec3::ZERO, 0.7)]),
        &format!("{INK} look.lines.width=0.3px model.rotation=0,0,7"),
    );
    (50..150).for_each(|y| assert_near(ink_across(&picture, y, 0..100), 0.3, 0.08));
}

fn joins_are_round(renderer: &Renderer) {
    let picture = draw(
        renderer,
        &white([card(Vec3::ZERO, 0.5)]),
        &format!("{INK} look.lines.width=30px"),
    );
    assert_eq!(
        [picture.at(40, 40), picture.at(37, 37), picture.at(35, 100)],
        [BLACK, WHITE, BLACK]
    );
}

fn slanted_floors_and_smooth_low_poly_curves_have_no_false_lines(renderer: &Renderer) {
    let floor = white([grid(7, 7, |u, v| {
        (vec3(2e3 * (u - 0.5), -0.3, 11.0 - 2e3 * v), Vec3::Y)
    })]);
    let picture = draw(
        renderer,
        &floor,
        "look.preset=lineart camera.orthographic=false camera.fov=50",
    );
    assert_eq!((0..200).map(|x| ink_down(&picture, x, 104..200)).sum::<f64>(), 0.0);
    for (curve, reach) in [(ball(Vec3::ZERO, 0.9, 8), 50), (tube(0.9, 0.9, 6), 70)] {
        let picture = draw(renderer, &white([curve]), "look.preset=lineart");
        assert_eq!(
            (100 - reach..100 + reach)
                .map(|x| ink_down(&picture, x, 100 - reach..100 + reach))
                .sum::<f64>(),
            0.0
        );
    }
}

fn hull_and_lines_together_draw_one_line(renderer: &Renderer) {
    let model = white([ball(vec3(0.2, 0.0, 0.0), 0.6, 128), ball(vec3(0.5, 0.0, 1.5), 0.3, 128)]);
    let picture = draw(renderer, &model, &format!("{INK} look.outline.width=3px"));
    assert_near(ink_across(&picture, 100, 0..90), 3.0, 0.3);
    assert_near(ink_across(&picture, 100, 90..150), 3.0, 0.3);
}

fn a_line_slides_without_crawling(renderer: &Renderer) {
    let slanted = white([moved(card(Vec3::ZERO, 0.7), Affine3A::from_rotation_z(0.2))]);
    let line = |step: u32| {
        let picture = draw(
            renderer,
            &slanted,
            &format!("{INK} model.position={},0,0", f64::from(step) * 0.001),
        );
        let row = |y: u32| {
            let weight = ink_across(&picture, y, 0..100);
            (
                weight,
                (0..100).map(|x| f64::from(x) * darkness(picture.at(x, y))).sum::<f64>() / weight,
            )
        };
        (70..130).map(row).collect::<Vec<_>>()
    };
    let start = line(0);
    for step in 1..10 {
        for ((weight, middle), (_, first_middle)) in line(step).into_iter().zip(&start) {
            assert_near(weight, 2.0 / 0.2_f64.cos(), 0.2);
            assert_near(middle - first_middle, 0.1 * f64::from(step), 0.2);
        }
    }
}

fn lines_swell_away_from_the_light(renderer: &Renderer) {
    let picture = draw(
        renderer,
        &globe(Color::WHITE),
        &format!("{INK} look.lines.width=4px look.lines.swell=0.7 light.from=-1,0,0"),
    );
    assert!(ink_across(&picture, 100, 100..200) > 2.5 * ink_across(&picture, 100, 0..100));
}

fn an_overlap_tapers_as_it_closes(renderer: &Renderer) {
    let lifting = white([
        card(Vec3::ZERO, 0.9),
        quad(vec3(0.4, 0.0, 0.04), Vec3::X * 0.4, vec3(0.0, 0.8, 0.04)),
    ]);
    let picture = draw(
        renderer,
        &lifting,
        &format!("{INK} look.lines.width=4px look.lines.taper=1"),
    );
    let widths = [170, 140, 120, 40].map(|y| ink_across(&picture, y, 80..120));
    assert!(widths[0] == 0.0 && widths.is_sorted_by(|a, b| a < b), "{widths:?}");
    assert_near(widths[3], 4.0, 0.15);
}

fn wobble_follows_its_seed(renderer: &Renderer) {
    let drawn = |seed: u32| {
        draw(
            renderer,
            &white([card(Vec3::ZERO, 0.7)]),
            &format!("{INK} look.lines.wobble=1.5px look.lines.seed={seed}"),
        )
    };
    assert!(drawn(1) == drawn(1) && drawn(1) != drawn(2));
    let picture = drawn(1);
    assert!(
        (40..160).all(|y| ink_across(&picture, y, 24..36) > 0.5),
        "it strays but stays whole"
    );
}

fn a_pixel_outline_is_one_hard_pixel_outside_the_shape(renderer: &Renderer) {
    let picture = draw(
        renderer,
        &painted(Color::hex(0xff0000), [card(Vec3::ZERO, 0.5)]),
        "look.preset=none look.lines.kind=pixel image.samples=1",
    );
    let counts = histogram(&picture);
    assert_eq!(
        (counts.len(), counts[&[255, 0, 0, 255]], counts[&BLACK]),
        (3, 100 * 100, 4 * 100)
    );
}

fn the_vertices_of_a_faceted_ball_get_no_specks(renderer: &Renderer) {
    let round = ball(Vec3::ZERO, 0.8, 12);
    let facet = |corners: &[u32; 3]| {
        let positions = corners.map(|corner| round.positions[corner as usize]);
        let normal = (positions[1] - positions[0])
            .cross(positions[2] - positions[0])
            .try_normalize()?;
        Some(inkcel::scene::model::Primitive {
            triangles: vec![[0, 1, 2]],
            positions: positions.into(),
            normals: vec![normal; 3],
            ..Default::default()
        })
    };
    let faceted = white([joined(round.triangles.iter().filter_map(facet))]);
    for yaw in (0..30).step_by(3) {
        let picture = draw(
            renderer,
            &faceted,
            &format!("look.preset=none look.lines.width=2px look.lines.angle=35 camera.yaw={yaw} camera.pitch=7"),
        );
        assert_eq!(
            (55..145).map(|y| ink_across(&picture, y, 55..145)).sum::<f64>(),
            0.0,
            "{yaw}"
        );
    }
}

on_both!(
    the_vertices_of_a_faceted_ball_get_no_specks,
    each_kind_has_its_own_switch_width_and_colour,
    lines_have_their_width_at_every_slant,
    a_thin_line_fades_and_never_breaks,
    joins_are_round,
    slanted_floors_and_smooth_low_poly_curves_have_no_false_lines,
    hull_and_lines_together_draw_one_line,
    a_line_slides_without_crawling,
    lines_swell_away_from_the_light,
    an_overlap_tapers_as_it_closes,
    wobble_follows_its_seed,
    a_pixel_outline_is_one_hard_pixel_outside_the_shape
);
