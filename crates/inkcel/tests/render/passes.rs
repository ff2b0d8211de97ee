//! Render passes, picking, and moving things without staging again.

use glam::{Vec3, Vec4, vec3};
use inkcel::{Color, Film, Hit, Moment, Pass, Picture, Precision, Renderer, Stage, presets};

use crate::{shapes::*, support::*};

/// Blends `layer` onto an opaque `picture`.
fn blend(picture: &Picture, layer: &Picture, mix: fn(Vec4, Vec4) -> Vec4) -> Picture {
    Picture::from_fn(picture.width, picture.height, |x, y| {
        let [under, top] = [picture, layer].map(|it| Vec4::from(Color::from_bytes(it.at(x, y)).0));
        Color(under.lerp(mix(under, top), top.w).with_w(1.0).into()).to_bytes()
    })
}

fn steps() -> inkcel::Model {
    white([
        card(vec3(-0.5, 0.0, 0.0), 0.4),
        quad(vec3(0.5, 0.0, 2.0), vec3(0.3, 0.0, -0.4), Vec3::Y * 0.4),
    ])
}

fn expose(renderer: &Renderer, stage: &Stage, passes: &[Pass], precision: Precision) -> Film {
    let mut film = Film::new(passes, precision);
    renderer.expose(stage, Moment::default(), &mut film).unwrap();
    film
}

/// The layers of `film` over `flat`.
fn stacked(film: &Film, flat: &Picture) -> Picture {
    let layer = |pass| film.picture(pass).unwrap();
    let stack = blend(&flat.map(|_| [0xc0, 0xd0, 0xe0, 255]), flat, |_, top| top);
    let stack = blend(&stack, layer(Pass::Shade), |under, top| under * top);
    let stack = blend(&stack, layer(Pass::Highlight), |under, top| {
        (under + top).min(Vec4::ONE)
    });
    blend(&stack, layer(Pass::Lines), |_, top| top)
}

fn layers_stack_to_the_picture(renderer: &Renderer) {
    let presets = presets::ALL.iter().map(|preset| format!("look.preset={}", preset.name));
    let others = [
        "image.samples=16",
        "ground.show=true fog.mode=exp",
        "look.color=#ffffff80",
        "look.lines.kind=sobel",
    ];
    for settings in presets.chain(others.map(String::from)) {
        let stage = demo(&format!("{settings} image.background=#c0d0e0"));
        let film = expose(renderer, &stage, &Pass::ALL, Precision::Bytes);
        let picture = film.picture(Pass::Picture).unwrap();
        assert_agree_within(
            &settings,
            &renderer.render(&stage, Moment::default()).unwrap(),
            picture,
            1,
            0.0,
        );
        assert_agree_within(
            &settings,
            picture,
            &stacked(&film, film.picture(Pass::Flat).unwrap()),
            4,
            0.002,
        );
    }
}

/// The greatest difference between two channels, of the layer as it shows.
fn chroma(pixel: Pixel) -> f32 {
    let color = Color::from_bytes(pixel).premultiplied().truncate();
    color.max_element() - color.min_element()
}

fn shade_and_highlight_hold_the_light_and_not_the_paint(renderer: &Renderer) {
    for paint in [0x20c0b0, 0xff0000, 0x000000, 0x00ff00] {
        let settings = "look.preset=none look.shade.kind=two-tone look.shade.shadow=#808080 look.specular.scale=0.1";
        let stage = stage(
            &globe(Color::hex(paint)),
            scene(FRONT, &format!("{settings} look.ambient=0 image.samples=1")),
        )
        .unwrap();
        let film = expose(renderer, &stage, &Pass::ALL, Precision::Bytes);
        let [shade, highlight] = [Pass::Shade, Pass::Highlight].map(|pass| film.picture(pass).unwrap());
        assert!(count(highlight, |pixel| pixel[0] > 8) > 100);
        assert!(count(shade, |pixel| pixel[3] == 255 && pixel[0] < 200) > 1000);
        assert_eq!(count(highlight, |pixel| chroma(pixel) > 0.05), 0, "{paint:06x}");
        let unlit = shade
            .pixels
            .iter()
            .zip(&highlight.pixels)
            .filter(|(_, light)| light[..3] == [0; 3]);
        assert!(unlit.clone().all(|(shade, _)| chroma(*shade) < 0.1), "{paint:06x}");
    }
}

fn each_pass_alone_is_the_same_as_among_all(renderer: &Renderer) {
    let stage = demo("ground.show=true look.materials.beret.color=#ffffff80");
    let all = renderer.render_passes(&stage, Moment::default(), &Pass::ALL).unwrap();
    for (pass, among) in Pass::ALL.into_iter().zip(all).filter(|(pass, _)| *pass != Pass::Depth) {
        let alone = renderer.render_passes(&stage, Moment::default(), &[pass]).unwrap();
        assert_agree_within(pass.name(), &among, &alone[0], 2, 0.0005);
    }
}

fn floats_are_finer_than_bytes_and_brighter_than_white(renderer: &Renderer) {
    let settings = "look.preset=none look.emission.color=#ffffff look.emission.strength=3 image.background=transparent \
        image.color_space=linear";
    let glowing = stage(&globe(Color::BLACK), scene(FRONT, settings)).unwrap();
    let film = expose(renderer, &glowing, &[Pass::Picture, Pass::Normal], Precision::Floats);
    let [light, normal] = [Pass::Picture, Pass::Normal].map(|pass| film.floats(pass).unwrap());
    assert!(Vec4::from(light.at(100, 100)).abs_diff_eq(Vec4::new(3.0, 3.0, 3.0, 1.0), 0.005));
    assert_eq!(light.at(2, 2), [0.0; 4]);
    assert_near(normal.at(140, 100)[0].into(), 40.5 / 80.0, 1e-3);
    assert_near(Vec4::from(normal.at(140, 100)).truncate().length().into(), 1.0, 1e-5);

    let smooth = stage(
        &globe(Color::WHITE),
        scene(FRONT, "look.preset=none look.shade.kind=physical"),
    )
    .unwrap();
    let film = expose(renderer, &smooth, &[Pass::Picture], Precision::Floats);
    let levels = film
        .floats(Pass::Picture)
        .unwrap()
        .pixels
        .iter()
        .map(|pixel| pixel[0].to_bits());
    assert!(std::collections::HashSet::<u32>::from_iter(levels).len() > 1000);
}

fn data_passes_hold_depth_normal_id_and_mask(renderer: &Renderer) {
    let stage = stage(&steps(), scene(FRONT, "look.preset=none image.samples=16")).unwrap();
    let passes = [Pass::Depth, Pass::Normal, Pass::Id, Pass::Mask];
    let [depth, normal, id, mask] = renderer
        .render_passes(&stage, Moment::default(), &passes)
        .unwrap()
        .try_into()
        .unwrap();
    let distance = |x| f64::from(f32::from_le_bytes(depth.at(x, 100)));
    assert_near(distance(50), 10.0, 1e-5);
    assert_near(distance(150), 8.0, 0.011);
    assert_eq!(distance(100), f64::INFINITY);
    assert_color(normal.at(150, 100), [230, 128, 204], 1);
    assert_eq!(histogram(&id).len(), 3);
    assert_near(40000.0 - total_ink(&mask), 6400.0 + 4800.0, 1.0);
}

on_both!(
    layers_stack_to_the_picture,
    shade_and_highlight_hold_the_light_and_not_the_paint,
    each_pass_alone_is_the_same_as_among_all,
    floats_are_finer_than_bytes_and_brighter_than_white,
    data_passes_hold_depth_normal_id_and_mask
);

#[test]
fn picking_names_the_node_and_material() {
    let stage = stage(&steps(), scene(FRONT, "")).unwrap();
    assert_eq!(
        stage.pick(Moment::default(), [150, 100]),
        Some(Hit {
            model: 0,
            node: 1,
            material: 1
        })
    );
    assert_eq!(
        [[100, 100], [9999, 5]].map(|pixel| stage.pick(Moment::default(), pixel)),
        [None; 2]
    );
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
