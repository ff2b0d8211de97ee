//! What the screen effect knows: the lines of the whole picture, and its palette.

use glam::{IVec2, Vec3};
use inkcel_scene::{
    Length,
    look::{LinesKind, ResolvedLines},
};
use inkcel_shading::layout::{TEXTURE_NEAREST, Texture, WRAP_CLAMP};

use super::{
    Pictures, Value,
    knowledge::{Knowledge, Maps},
    pictures::Content,
};
use crate::{source::Source, template::number};

pub fn target_depth(source: &Source, known: &mut Knowledge) {
    let distance = source.camera().distance;
    let about = "The distance from the camera at which a width that follows perspective is as given.";
    let value = known.other(
        "target_depth",
        about,
        Value::Number(distance as f32),
        [0.0, 10.0 * distance],
    );
    known.fact("target_depth", value);
}

/// Neither a vertex nor a screen effect is told of the lights, so the way to the light is a property.
pub fn swell(source: &Source, lines: &ResolvedLines, known: &mut Knowledge) {
    let swell = known.number_if_any("lines.swell", lines.swell);
    known.fact("ink.swell", swell);
    let light = Value::Vector(source.frame.uniforms.lines.light.to_array().into());
    let light = known.other(
        "lines_light",
        "The way across the picture towards which lines thin.",
        light,
        [-1.0, 1.0],
    );
    known.fact("ink.light", light);
}

fn strokes(source: &Source, lines: &ResolvedLines, least_width: f64, known: &mut Knowledge) {
    let is_hard = lines.kind == LinesKind::Pixel;
    known.fact("ink.is_hard", is_hard);
    let width = if is_hard {
        "vec2f(1.0, 0.0)".to_owned()
    } else {
        known.length("lines.width", lines.width, least_width)
    };
    known.fact("ink.width", width);
    let camera = source.frame.uniforms.camera;
    let in_pixels = |length: Length| match length {
        Length::Bare(pixels) | Length::Pixels(pixels) => pixels,
        Length::Percent(share) => share / 100.0 * f64::from(source.prepared.resolution().output.y),
        Length::World(units) => units / f64::from(camera.pixel.x + camera.pixel.y * camera.target_depth),
    };
    // Without ids, pieces that run through each other are known only by the fold that they make.
    let crease = if lines.crease.show {
        &lines.crease
    } else {
        &lines.intersection
    };
    let kinds = [
        ("silhouette", &lines.silhouette),
        ("overlap", &lines.overlap),
        ("crease", crease),
    ];
    let weights = kinds.map(|(kind, stroke)| {
        let color = stroke
            .color
            .map_or("lines.color".to_owned(), |_| format!("lines.{kind}.color"));
        let color = known.color(&color, stroke.color.unwrap_or(lines.color));
        known.fact(&format!("ink.{kind}.color"), color);
        let tint = if stroke.color.is_some() {
            "0.0".to_owned()
        } else {
            known.number("lines.tint", lines.tint)
        };
        known.fact(&format!("ink.{kind}.tint"), tint);
        let own = stroke
            .width
            .map_or(1.0, |width| in_pixels(width) / in_pixels(lines.width).max(1e-6));
        known.number(
            &format!("lines.{kind}.weight"),
            stroke.weight * own * f64::from(stroke.show),
        )
    });
    known.fact("ink.widths", format!("vec3f({})", weights.join(", ")));
    known.fact("ink.has_creases", crease.show);
    let gap = known.length("lines.gap", lines.gap, 0.0);
    known.fact("ink.gap", gap);
    let angle = known.number("lines.angle", lines.angle);
    known.fact(
        "ink.chord",
        format!("max(2.0 * sin(0.5 * radians({angle})), least_fold())"),
    );
    for (key, value) in [("taper", lines.taper), ("perspective", lines.perspective)] {
        let value = known.number_if_any(&format!("lines.{key}"), value);
        known.fact(&format!("ink.{key}"), value);
    }
    swell(source, lines, known);
    known.fact("ink.wobbles", lines.wobble.amount() > 0.0);
    known.whole("ink.seed", lines.seed);
    let wobble = known.length("lines.wobble", lines.wobble, 0.0);
    known.fact("ink.wobble", format!("{wobble}.x"));
    target_depth(source, known);
}

fn palette(maps: &mut Maps) {
    let palette = maps.source.frame.uniforms.palette;
    let texture = Texture {
        // A texture's texels follow the address of its one level.
        first: palette.first - 1,
        levels: 1,
        size: IVec2::new(palette.count as i32, 1),
        wrap: glam::UVec2::splat(WRAP_CLAMP),
        flags: TEXTURE_NEAREST,
        across: Vec3::X,
        down: Vec3::Y,
        ..Texture::default()
    };
    let place = format!("vec2f((f32(index) + 0.5) / {}, 0.5), 0.0", number(palette.count));
    let texel = maps.texel("palette.colors", &texture, Content::Numbers, "Level", &place);
    maps.known.function(&format!(
        "fn palette_count() -> u32 {{ return {}; }}\nfn palette_color(index: u32) -> vec3f {{ return {texel}.rgb; }}",
        palette.count
    ));
    let dither = maps.known.number("palette.dither", palette.dither);
    maps.known.fact("dither", dither);
    maps.known.fact(
        "is_transparent",
        maps.source.prepared.scene().image.background.alpha() < 0.5,
    );
}

/// Nothing, if the picture has neither lines nor a palette.
pub fn knowledge(source: &Source, pictures: &mut Pictures) -> Option<Knowledge> {
    let mut known = Knowledge::default();
    let lined = source
        .lined()
        .and_then(|material| Some((material.lines()?, material.look.least_width)));
    let kind = lined.map_or(LinesKind::None, |(lines, _)| lines.kind);
    known.fact("ink.is_sobel", kind == LinesKind::Sobel);
    known.fact("ink.is_by_normal", kind == LinesKind::Normal);
    known.fact("ink.has_strokes", matches!(kind, LinesKind::Ink | LinesKind::Pixel));
    known.fact("ink.color", "vec4f(0.0)");
    if let Some((lines, least_width)) = lined {
        let color = known.color("lines.color", lines.color);
        known.fact("ink.color", color);
        let threshold = match kind {
            LinesKind::Sobel => known.number("lines.threshold", lines.threshold),
            _ => format!("cos(radians({}))", known.number("lines.angle", lines.angle)),
        };
        known.fact("ink.threshold", threshold);
        strokes(source, lines, least_width, &mut known);
    }
    let has_palette = source.frame.uniforms.palette.count > 0;
    known.fact("has_palette", has_palette);
    if has_palette {
        palette(&mut Maps {
            source,
            known: &mut known,
            pictures,
        });
    }
    (lined.is_some() || has_palette).then_some(known)
}
