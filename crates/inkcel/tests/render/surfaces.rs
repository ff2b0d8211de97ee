//! Materials: sides, textures and opacity.

use glam::{DVec3, Vec3};
use inkcel::{
    Color, Renderer,
    scene::model::{Alpha, Filter, Material, Sampler, Texture, Wrap},
};

use crate::{shapes::*, support::*};

const RED: Color = Color::hex(0xff0000);
const BLUE: Color = Color::hex(0x0000ff);

fn textured(width: u32, height: u32, pixel: impl FnMut(u32, u32) -> Pixel, sampler: Sampler) -> Material {
    let image = inkcel::scene::model::Image::from(inkcel::Picture::from_fn(width, height, pixel));
    Material {
        texture: Some(Texture {
            sampler,
            ..image.into()
        }),
        ..paint(Color::WHITE)
    }
}

fn glass(color: Color, alpha: f32) -> Material {
    Material {
        alpha: Alpha::Blend,
        ..paint(color.with_alpha(alpha))
    }
}

fn back_faces_show_only_when_double_sided(renderer: &Renderer) {
    let away = || quad(Vec3::ZERO, Vec3::NEG_X, Vec3::Y);
    let light = "look.preset=none look.shade.kind=two-tone look.shade.shadow=black light.from=0,0,1";
    assert_eq!(draw(renderer, &painted(RED, [away()]), light).at(100, 100), WHITE);
    let both = model([(
        away(),
        Material {
            double_sided: true,
            ..paint(RED)
        },
    )]);
    assert_color(draw(renderer, &both, light).at(100, 100), [255, 0, 0], 0);
}

fn a_mirrored_node_keeps_its_outside_out(renderer: &Renderer) {
    let settings = "look.preset=classic-lit-outline light.from=0,1,1";
    let mut mirrored = globe(RED);
    mirrored.nodes[0].transform.scale = DVec3::new(-1.0, 1.0, 1.0);
    assert_agree_within(
        "mirrored",
        &draw(renderer, &globe(RED), settings),
        &draw(renderer, &mirrored, settings),
        8,
        0.005,
    );
}

fn vertex_colours_multiply_the_material(renderer: &Renderer) {
    let mut mesh = card(Vec3::ZERO, 1.0);
    mesh.colors = vec![[255, 0, 0, 255], [0, 255, 0, 255], [255, 0, 0, 255], [0, 255, 0, 255]];
    assert_color(
        draw(renderer, &painted(Color::hex(0xff8080), [mesh]), "look.preset=none").at(49, 70),
        [192, 32, 0],
        1,
    );
}

fn samplers_repeat_clamp_and_mirror(renderer: &Renderer) {
    for (wrap, expected) in [
        (Wrap::Repeat, [0, 255, 0, 255]),
        (Wrap::Clamp, [0, 0, 0, 255]),
        (Wrap::Mirror, [255, 0, 0, 255]),
    ] {
        let sampler = Sampler {
            wrap: [wrap; 2],
            filter: Filter::Nearest,
            mipmaps: false,
        };
        let strip = model([(
            card(Vec3::ZERO, 1.0),
            textured(2, 1, |x, _| grey(255 * x as u8), sampler),
        )]);
        let picture = draw(renderer, &strip, "look.preset=none look.tiling=2,1 look.offset=-1,0");
        assert_eq!([48, 52, 148, 152].map(|x| picture.at(x, 100)[0]), expected, "{wrap:?}");
    }
}

fn distant_textures_average_as_light(renderer: &Renderer) {
    let checks = textured(1024, 1024, |x, y| grey(255 * ((x + y) % 2) as u8), Sampler::default());
    let checks = model([(card(Vec3::ZERO, 1.0), checks)]);
    assert_color(draw(renderer, &checks, "look.preset=none").at(31, 77), [128; 3], 1);
    assert_color(
        draw(renderer, &checks, "look.preset=none image.color_space=linear").at(31, 77),
        [188; 3],
        1,
    );
}

fn every_level_survives_linear_light(renderer: &Renderer) {
    let nearest = Sampler {
        filter: Filter::Nearest,
        mipmaps: false,
        ..Sampler::default()
    };
    let levels = model([(card(Vec3::ZERO, 1.0), textured(256, 1, |x, _| grey(x as u8), nearest))]);
    let picture = draw(
        renderer,
        &levels,
        "look.preset=none image.color_space=linear image.size=256,256",
    );
    assert!((0..256).all(|x| picture.at(x, 9) == grey(x as u8)));
}

fn a_mask_cuts_at_its_cutoff(renderer: &Renderer) {
    let fading = Material {
        alpha: Alpha::Mask(0.25),
        ..textured(
            256,
            1,
            |x, _| [0, 0, 0, x as u8],
            Sampler {
                wrap: [Wrap::Clamp; 2],
                ..Sampler::default()
            },
        )
    };
    let picture = draw(renderer, &model([(card(Vec3::ZERO, 1.0), fading)]), "look.preset=none");
    assert_near(ink_across(&picture, 60, 0..200), 150.0, 0.5);
}

fn blended_surfaces_stack_by_distance(renderer: &Renderer) {
    let pieces = [
        (card(Vec3::Z, 1.0), glass(RED, 0.5)),
        (card(Vec3::ZERO, 1.0), glass(BLUE, 0.5)),
        (card(Vec3::NEG_Z * 2.0, 1.0), glass(Color::BLACK, 1.0)),
    ];
    let picture = draw(
        renderer,
        &model(
            pieces
                .into_iter()
                .chain([(card(Vec3::NEG_Z, 0.5), paint(Color::WHITE))]),
        ),
        "look.preset=none",
    );
    assert_color(picture.at(100, 100), [191, 64, 128], 1);
    assert_color(picture.at(10, 10), [128, 0, 64], 1);
}

fn eyebrows_draw_over_hair_but_not_over_glasses(renderer: &Renderer) {
    let face = model([
        (card(Vec3::Z, 1.0), glass(BLUE, 1.0)),
        (card(Vec3::ZERO, 1.0), glass(RED, 1.0)),
    ]);
    let seen = |settings: &str| draw(renderer, &face, &format!("look.preset=none {settings}")).at(100, 100);
    assert_color(seen(""), [0, 0, 255], 0);
    assert_color(seen("look.materials.paint1.queue=1"), [255, 0, 0], 0);
    assert_color(
        seen("look.materials.paint1.queue=1 look.materials.paint0.depth_write=true"),
        [0, 0, 255],
        0,
    );
}

fn a_transparent_picture_has_no_fringe(renderer: &Renderer) {
    for samples in [4, 16] {
        let picture = draw(
            renderer,
            &globe(Color::hex(0xe08020)),
            &format!("look.preset=none image.background=transparent image.samples={samples}"),
        );
        assert!(count(&picture, |pixel| (1..255).contains(&pixel[3])) > 200);
        assert_eq!(
            count(&picture, |pixel| pixel[3] > 0 && pixel[..3] != [0xe0, 0x80, 0x20]),
            0
        );
    }
}

on_both!(
    back_faces_show_only_when_double_sided,
    a_mirrored_node_keeps_its_outside_out,
    vertex_colours_multiply_the_material,
    samplers_repeat_clamp_and_mirror,
    distant_textures_average_as_light,
    every_level_survives_linear_light,
    a_mask_cuts_at_its_cutoff,
    blended_surfaces_stack_by_distance,
    eyebrows_draw_over_hair_but_not_over_glasses,
    a_transparent_picture_has_no_fringe
);
