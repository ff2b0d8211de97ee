//! Textures with holes, and the other pictures that a material brings.

use glam::Vec3;
use inkcel::{
    Color, Model, Picture, Renderer,
    scene::model::{Alpha, Image, Material, Texture},
};

use crate::{shapes::*, support::*};

fn texture(side: u32, texel: impl FnMut(u32, u32) -> Pixel) -> Option<Texture> {
    Some(Image::from(Picture::from_fn(side, side, texel)).into())
}

/// A card of 100 pixels.
fn card_of(material: Material) -> Model {
    model([(card(Vec3::ZERO, 0.5), material)])
}

/// Black strands that cover 5 texels in 16, with red under the clear ones.
fn strands(side: u32, alpha: Alpha) -> Model {
    let texture = texture(side, |x, _| if x % 16 < 5 { BLACK } else { [255, 0, 0, 0] });
    card_of(Material {
        texture,
        alpha,
        ..paint(Color::WHITE)
    })
}

fn strands_keep_their_cover_and_their_colour_at_any_size(renderer: &Renderer) {
    for (side, alpha) in [64, 256, 512, 1024, 2048]
        .into_iter()
        .flat_map(|side| [(side, Alpha::Mask(0.5)), (side, Alpha::Blend)])
    {
        for samples in [1, 4] {
            let picture = draw(
                renderer,
                &strands(side, alpha),
                &format!("look.preset=none image.samples={samples}"),
            );
            assert_near(total_ink(&picture) / 1e4, 5.0 / 16.0, 0.04);
            assert_eq!(
                count(&picture, |pixel| pixel[0] > pixel[1].saturating_add(2)),
                0,
                "{side} {alpha:?}"
            );
        }
    }
}

fn strands_too_fine_to_see_are_not_inked(renderer: &Renderer) {
    let picture = draw(
        renderer,
        &strands(2048, Alpha::Mask(0.5)),
        "look.preset=none look.lines.width=2px",
    );
    assert_near(total_ink(&picture) / 1e4, 5.0 / 16.0, 0.04);
}

fn a_small_shape_keeps_a_clean_edge(renderer: &Renderer) {
    let disc = texture(1024, |x, y| {
        [
            0,
            0,
            0,
            if (x as f32 - 512.0).hypot(y as f32 - 512.0) < 410.0 {
                255
            } else {
                0
            },
        ]
    });
    let model = card_of(Material {
        texture: disc,
        alpha: Alpha::Mask(0.5),
        ..paint(Color::WHITE)
    });
    assert_agree_within(
        "disc",
        &draw(
            renderer,
            &painted(Color::BLACK, [ball(Vec3::ZERO, 0.4, 128)]),
            "look.preset=none",
        ),
        &draw(renderer, &model, "look.preset=none"),
        130,
        0.001,
    );
}

fn a_separate_opacity_map_cuts_and_blends(renderer: &Renderer) {
    for alpha in [Alpha::Mask(0.5), Alpha::Blend] {
        let opacity_texture = texture(64, |x, _| [255, 255, 255, if x < 16 { 255 } else { 0 }]);
        let picture = draw(
            renderer,
            &card_of(Material {
                opacity_texture,
                alpha,
                ..paint(Color::BLACK)
            }),
            "look.preset=none",
        );
        assert_near(ink_across(&picture, 100, 0..200), 25.0, 1.0);
    }
}

fn a_normal_map_of_two_channels_gets_its_third(renderer: &Renderer) {
    let lit = |texel: Pixel| {
        let model = card_of(Material {
            normal_texture: texture(2, |_, _| texel),
            ..paint(Color::WHITE)
        });
        draw(
            renderer,
            &model,
            "look.preset=none look.shade.kind=physical light.from=0,0,1",
        )
        .at(100, 100)
    };
    for packed in [[204, 128, 0, 255], [255, 128, 128, 204]] {
        assert!(distance(lit(packed), lit([204, 128, 230, 255])) <= 1);
    }
}

fn a_matcap_before_the_shade_adds_stored_values(renderer: &Renderer) {
    let ball = PictureFile::new(2, 2, |_, _| grey(64));
    let settings =
        format!("look.preset=none image.color_space=linear look.matcap.texture={ball} look.matcap.before_shade=true");
    assert_color(
        draw(renderer, &globe(Color::hex(0x808080)), &settings).at(100, 100),
        [192; 3],
        1,
    );
}

on_both!(
    strands_keep_their_cover_and_their_colour_at_any_size,
    strands_too_fine_to_see_are_not_inked,
    a_small_shape_keeps_a_clean_edge,
    a_separate_opacity_map_cuts_and_blends,
    a_normal_map_of_two_channels_gets_its_third,
    a_matcap_before_the_shade_adds_stored_values,
);
