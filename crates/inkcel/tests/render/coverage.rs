//! Which samples triangles cover.

use glam::{Vec3, vec3};
use inkcel::{
    Color, Renderer,
    scene::model::{Alpha, Material},
};

use crate::{shapes::*, support::*};

/// Half-transparent black shows a sample that is drawn twice as well as one that is missed.
fn smoke() -> Material {
    Material {
        alpha: Alpha::Blend,
        double_sided: true,
        ..paint(Color::BLACK.with_alpha(0.5))
    }
}

fn shared_edges_cover_each_sample_once(renderer: &Renderer) {
    let mut random = fastrand::Rng::with_seed(7);
    for (cells, reach, samples) in [(3, 1.5, 4), (40, 1.2, 4), (150, 1.1, 4), (40, 1.2, 1), (4, 900.0, 4)] {
        // Half of the corners lie exactly on the grid of samples, where only the fill rule decides.
        let mut mesh = grid(cells, cells, |u, v| {
            (vec3(2.0 * u - 1.0, 2.0 * v - 1.0, 0.0) * reach * 2.0, Vec3::Z)
        });
        for position in &mut mesh.positions {
            *position += vec3(random.f32() - 0.5, random.f32() - 0.5, 0.0) * (1.6 * reach / cells as f32);
            *position = if random.bool() {
                (*position * 800.0).round() / 800.0
            } else {
                *position
            };
        }
        let picture = draw(
            renderer,
            &model([(mesh, smoke())]),
            &format!("look.preset=none image.samples={samples}"),
        );
        assert_eq!(
            histogram(&picture).into_keys().collect::<Vec<_>>(),
            [grey(127)],
            "{cells} cells"
        );
    }
}

fn a_camera_inside_a_model_sees_no_crack(renderer: &Renderer) {
    let mut random = fastrand::Rng::with_seed(11);
    for mesh in [cube(1.0), ball(Vec3::ZERO, 1.0, 12), ball(Vec3::ZERO, 1.0, 64)] {
        let [x, y, z] = [(); 3].map(|()| random.f32() - 0.5);
        let camera = format!(
            "camera.orthographic=false camera.fov=140 camera.near=0.001 camera.position={x},{y},{z} camera.target=1,0.3,0.2"
        );
        let picture = draw(
            renderer,
            &model([(mesh, smoke())]),
            &format!("look.preset=none {camera}"),
        );
        assert_eq!(histogram(&picture).into_keys().collect::<Vec<_>>(), [grey(127)]);
    }
}

fn a_huge_floor_ends_at_the_horizon(renderer: &Renderer) {
    let floor = painted(Color::BLACK, [quad(Vec3::NEG_Y, Vec3::X * 1e6, Vec3::NEG_Z * 1e6)]);
    let picture = draw(
        renderer,
        &floor,
        "look.preset=none camera.orthographic=false camera.fov=60",
    );
    assert_near(ink_down(&picture, 17, 0..200), 100.0, 0.26);
    assert_eq!(count(&picture, |pixel| pixel == BLACK), 200 * 100);
}

fn near_and_far_planes_cut_where_they_say(renderer: &Renderer) {
    let slope = painted(Color::BLACK, [quad(Vec3::ZERO, vec3(1.0, 0.0, 1.0), Vec3::Y)]);
    let picture = draw(renderer, &slope, "look.preset=none camera.near=9.75 camera.far=10.5");
    assert_near(ink_across(&picture, 100, 0..100), 50.0, 0.26);
    assert_near(ink_across(&picture, 100, 100..200), 25.0, 0.26);
}

fn textures_follow_perspective(renderer: &Renderer) {
    let halves = PictureFile::new(512, 1, |x, _| if x < 256 { BLACK } else { WHITE });
    // The wall runs from depth 2 to depth 6, so its middle is at x = 0 and its near end at x / depth = -0.5.
    let wall = white([quad(vec3(0.0, 0.0, 6.0), vec3(1.0, 0.0, -2.0), Vec3::Y)]);
    let picture = draw(
        renderer,
        &wall,
        &format!("look.preset=none look.texture={halves} camera.orthographic=false camera.fov=90"),
    );
    assert_near(ink_across(&picture, 100, 52..114), 48.0, 0.3);
}

fn finer_samples_measure_an_area_more_closely(renderer: &Renderer) {
    let sliver = painted(Color::BLACK, [quad(vec3(0.003, 0.0, 0.0), Vec3::X * 0.0117, Vec3::Y)]);
    for (samples, within) in [(1, 1.0), (4, 0.25), (16, 0.125), (64, 0.0625)] {
        let picture = draw(renderer, &sliver, &format!("look.preset=none image.samples={samples}"));
        assert_near(ink_across(&picture, 50, 0..200), 2.34, within);
    }
}

fn a_model_looks_the_same_at_any_size_and_place(renderer: &Renderer) {
    let draw = |settings| renderer.render(&demo(settings), inkcel::Moment::default()).unwrap();
    let usual = draw("");
    for (name, settings) in [
        ("tiny", "model.scale=1e-5"),
        ("vast", "model.scale=1e6"),
        ("far", "model.position=4e6,900,-7e6"),
    ] {
        assert_agree_within(name, &usual, &draw(settings), 8, 0.005);
    }
}

on_both!(
    shared_edges_cover_each_sample_once,
    a_camera_inside_a_model_sees_no_crack,
    a_huge_floor_ends_at_the_horizon,
    near_and_far_planes_cut_where_they_say,
    textures_follow_perspective,
    finer_samples_measure_an_area_more_closely,
    a_model_looks_the_same_at_any_size_and_place
);
