//! Render passes, picking, and moving things without staging again.

use glam::{Vec3, Vec4, vec3};
use inkcel::{Color, Hit, Moment, Pass, Picture, Renderer};

use crate::{shapes::*, support::*};

/// Blends `layer` onto an opaque `picture`.
fn blend(picture: &Picture, layer: &Picture, mix: fn(Vec4, Vec4) -> Vec4) -> Picture {
    Picture::from_fn(picture.width, picture.height, |x, y| {
        let [under, top] = [picture, layer].map(|it| Vec4::from(Color::from_bytes(it.at(x, y)).0));
        Color(under.lerp(mix(under, top), top.w).with_w(1.0).into()).to_bytes()
    })
}

fn steps() -> inkcel::Model {
    white([card(vec3(-0.5, 0.0, 0.0), 0.4), quad(vec3(0.5, 0.0, 2.0), vec3(0.3, 0.0, -0.4), Vec3::Y * 0.4)])
}

fn layers_stack_to_the_picture(renderer: &Renderer) {
    for look in ["anime", "comic", "classic-ramp"] {
        let stage = demo(&format!("look.preset={look} image.background=#c0d0e0"));
        let passes = [Pass::Picture, Pass::Flat, Pass::Shade, Pass::Highlight, Pass::Lines];
        let [picture, flat, shade, highlight, lines] =
            renderer.render_passes(&stage, Moment::default(), &passes).unwrap().try_into().unwrap();
        let stack = blend(&Picture::from_fn(240, 200, |_, _| [0xc0, 0xd0, 0xe0, 255]), &flat, |_, top| top);
        let stack = blend(&blend(&stack, &shade, |under, top| under * top), &highlight, |under, top| under + top);
        assert_agree_within(look, &picture, &blend(&stack, &lines, |_, top| top), 4, 0.002);
        assert!([shade, highlight, lines].iter().all(|layer| count(layer, |pixel| pixel[3] > 8) > 30), "{look}");
    }
}

fn data_passes_hold_depth_normal_id_and_mask(renderer: &Renderer) {
    let stage = stage(&steps(), scene(FRONT, "look.preset=none image.samples=16")).unwrap();
    let passes = [Pass::Depth, Pass::Normal, Pass::Id, Pass::Mask];
    let [depth, normal, id, mask] =
        renderer.render_passes(&stage, Moment::default(), &passes).unwrap().try_into().unwrap();
    let distance = |x| f64::from(f32::from_le_bytes(depth.at(x, 100)));
    assert_near(distance(50), 10.0, 1e-5);
    assert_near(distance(150), 8.0, 0.011);
    assert_eq!(distance(100), f64::INFINITY);
    assert_color(normal.at(150, 100), [230, 128, 204], 1);
    assert_eq!(histogram(&id).len(), 3);
    assert_near(40000.0 - total_ink(&mask), 6400.0 + 4800.0, 1.0);
}

on_both!(layers_stack_to_the_picture, data_passes_hold_depth_normal_id_and_mask);

#[test]
fn picking_names_the_node_and_material() {
    let stage = stage(&steps(), scene(FRONT, "")).unwrap();
    assert_eq!(stage.pick(Moment::default(), [150, 100]), Some(Hit { model: 0, node: 1, material: 1 }));
    assert_eq!([[100, 100], [9999, 5]].map(|pixel| stage.pick(Moment::default(), pixel)), [None; 2]);
    let [x, y] = stage.to_pixel(Moment::default(), [0.5, 0.25, 2.0]);
    assert_near(x, 150.0, 1e-3);
    assert_near(y, 75.0, 1e-3);
}

#[test]
fn moving_a_model_and_the_camera_equals_staging_them_there() {
    let wanted = scene(FRONT, "model.position=0.2,0.1,0 model.rotation=0,20,5 camera.yaw=10");
    let mut moved = stage(&steps(), scene(FRONT, "")).unwrap();
    moved.place(0, &wanted.model.as_ref().unwrap()[0]).unwrap();
    moved.set_camera(&wanted.camera()).unwrap();
    assert!(CPU.render(&moved, Moment::default()).unwrap() == draw_scene(&CPU, &steps(), wanted));
}
