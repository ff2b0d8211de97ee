//! From a look's outline and lines to the shading's hull and strokes.

use std::sync::LazyLock;

use glam::{Vec2, Vec3};
use inkcel_scene::{
    Color, Length,
    look::{Lines, LinesKind, OutlineKind, ResolvedLines, ResolvedLook, ResolvedOutline, ResolvedStroke},
};
use inkcel_shading::layout::{self, Ink, LINES_NONE, LINES_NORMAL, LINES_PIXEL, LINES_SOBEL, Stroke, Style};

use crate::{Resolution, projection::Projection};

/// The widest stroke, in pixels of the output.
const WIDEST: f32 = 512.0;
/// A smaller gap would be the rounding of depth.
const LEAST_GAP: f32 = 0.25;

/// The look's outline, if it draws one.
pub fn outline(look: &ResolvedLook) -> Option<&ResolvedOutline> {
    look.outline
        .as_ref()
        .filter(|it| it.kind != OutlineKind::None && it.width.amount() > 0.0 && it.color.alpha() > 0.0)
}

/// Whether the hull is drawn only around closed, unblended pieces, with ink standing in on the rest.
pub fn is_for_solids(outline: &ResolvedOutline) -> bool {
    outline.kind == OutlineKind::Even && outline.weld
}

/// A width of `look`, as drawn pixels and world units.
pub fn measure(width: Length, look: &ResolvedLook, resolution: &Resolution) -> Vec2 {
    let is_share = matches!(width, Length::Percent(share) if share > 0.0);
    resolution
        .measure(width)
        .max(resolution.measure(Length::Pixels(if is_share { look.least_width } else { 0.0 })))
}

fn stroke(width: Vec2, color: Color, tint: f64) -> Stroke {
    Stroke {
        width,
        color: u32::from_le_bytes(color.to_bytes()),
        tint: tint as f32,
    }
}

/// The strokes of one look.
pub fn strokes(look: &ResolvedLook, resolution: &Resolution) -> Ink {
    let stand_in = outline(look).filter(|outline| is_for_solids(outline));
    let hull = stand_in
        .map(|it| stroke(measure(it.width, look, resolution), it.color, it.tint))
        .unwrap_or_default();
    // The hull's ink needs a gap and a crease, even where the look has no lines.
    static IDLE: LazyLock<ResolvedLines> = LazyLock::new(|| {
        Lines {
            kind: Some(LinesKind::None),
            ..Lines::default()
        }
        .resolved()
    });
    let lines = look.lines.as_ref().unwrap_or_else(|| &IDLE);
    let kind = |own: &ResolvedStroke| {
        let width = match lines.kind {
            LinesKind::Ink if own.show => measure(own.width.unwrap_or(lines.width), look, resolution),
            LinesKind::Pixel if own.show => Vec2::X,
            _ => Vec2::ZERO,
        };
        let tint = if own.color.is_some() { 0.0 } else { lines.tint };
        stroke(width * own.weight as f32, own.color.unwrap_or(lines.color), tint)
    };
    Ink {
        silhouette: kind(&lines.silhouette),
        overlap: kind(&lines.overlap),
        crease: kind(&lines.crease),
        intersection: kind(&lines.intersection),
        object: lines.object.as_ref().map(kind).unwrap_or_default(),
        material: lines.material.as_ref().map(kind).unwrap_or_default(),
        hull,
        gap: resolution.measure(lines.gap),
        chord: (2.0 * (lines.angle.to_radians() / 2.0).sin() as f32).max(0.02),
        swell: lines.swell as f32,
        taper: lines.taper as f32,
        perspective: lines.perspective as f32,
    }
}

/// The width of the widest stroke, as pixels and world units.
pub fn widest(ink: &Ink) -> Vec2 {
    let strokes = [
        ink.silhouette,
        ink.overlap,
        ink.crease,
        ink.intersection,
        ink.object,
        ink.material,
        ink.hull,
    ];
    strokes
        .iter()
        .fold(Vec2::ZERO, |widest, stroke| widest.max(stroke.width))
}

/// The settings of the whole picture, from each style and its look.
pub fn settings<'a>(
    styles: impl Iterator<Item = (&'a Style, &'a ResolvedLook)> + Clone,
    projection: &Projection,
    key_light: Vec3,
) -> layout::Lines {
    let resolution = projection.resolution;
    let pixel = projection.pixel(projection.shot.distance) as f32;
    let closest = projection.pixel(projection.depths[0]) as f32;
    let in_pixels = |length: Length| resolution.measure(length).dot(Vec2::new(1.0, 1.0 / pixel));
    let all = styles.clone().filter_map(|(_, look)| look.lines.as_ref());
    let lines = all
        .clone()
        .find(|lines| !matches!(lines.kind, LinesKind::None | LinesKind::Ink));
    let (hard, threshold) = match lines.map(|lines| (lines.kind, lines)) {
        Some((LinesKind::Sobel, lines)) => (LINES_SOBEL, lines.threshold),
        Some((LinesKind::Normal, lines)) => (LINES_NORMAL, lines.angle.to_radians().cos()),
        Some(_) => (LINES_PIXEL, 0.0),
        None => (LINES_NONE, 0.0),
    };
    let inks = styles
        .map(|(style, _)| &style.ink)
        .filter(|ink| widest(ink) != Vec2::ZERO);
    let grown = |ink: &Ink| {
        widest(ink).dot(Vec2::new(1.0 + ink.perspective, 1.0 / closest)) * (1.0 + layout::SWELL * ink.swell)
    };
    let widest_allowed = WIDEST * resolution.shrink as f32;
    let width = inks.clone().map(grown).fold(0.0, f32::max).min(widest_allowed);
    let shaky = all.max_by(|a, b| in_pixels(a.wobble).total_cmp(&in_pixels(b.wobble)));
    let wobble = shaky.map_or(0.0, |lines| in_pixels(lines.wobble).min(widest_allowed));
    let ink = width > 0.0 && hard != LINES_PIXEL;
    let pressure = if wobble > 0.0 {
        1.0 + layout::WOBBLE_PRESSURE
    } else {
        1.0
    };
    layout::Lines {
        hard,
        ink: ink.into(),
        color: lines.map_or(0, |lines| u32::from_le_bytes(lines.color.to_bytes())),
        threshold: threshold as f32,
        least_gap: inks
            .clone()
            .map(|ink| ink.gap.x)
            .fold(f32::MAX, f32::min)
            .max(LEAST_GAP),
        least_crease: inks.map(|ink| ink.chord).fold(2.0, f32::min),
        reach: if ink {
            width / 2.0 * pressure + wobble + layout::DAB_SLACK
        } else {
            0.0
        },
        wobble,
        seed: shaky.map_or(0, |lines| lines.seed),
        light: key_light.truncate().normalize_or(Vec2::Y),
        ..layout::Lines::default()
    }
}
