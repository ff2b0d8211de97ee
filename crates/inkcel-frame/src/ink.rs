//! From a look's outline and lines to the shading's hull and strokes.

use glam::{Vec2, Vec3};
use inkcel_scene::{
    Color, Length, Look,
    look::{self, LinesKind, Outline, OutlineKind},
};
use inkcel_shading::layout::{self, Ink, LINES_NONE, LINES_NORMAL, LINES_PIXEL, LINES_SOBEL, Stroke, Style};

use crate::{Resolution, projection::Projection};

/// The widest stroke, in pixels of the output.
const WIDEST: f32 = 512.0;
/// A smaller gap would be the rounding of depth.
const LEAST_GAP: f32 = 0.25;

/// The look's outline, if it draws one.
pub fn outline(look: &Look) -> Option<&Outline> {
    look.outline
        .as_ref()
        .filter(|it| it.kind() != OutlineKind::None && it.width().amount() > 0.0 && it.color().alpha() > 0.0)
}

pub fn welds(outline: &Outline) -> bool {
    outline.weld.unwrap_or(outline.kind() == OutlineKind::Even)
}

/// Whether the hull is drawn only around closed, unblended pieces, with ink standing in on the rest.
pub fn is_for_solids(outline: &Outline) -> bool {
    outline.kind() == OutlineKind::Even && welds(outline)
}

/// A width of `look`, as drawn pixels and world units.
pub fn measure(width: Length, look: &Look, resolution: &Resolution) -> Vec2 {
    let is_share = matches!(width, Length::Percent(share) if share > 0.0);
    resolution.measure(width).max(resolution.measure(Length::Pixels(if is_share { look.least_width() } else { 0.0 })))
}

fn stroke(width: Vec2, color: Color, tint: f64) -> Stroke {
    Stroke { width, color: u32::from_le_bytes(color.to_bytes()), tint: tint as f32 }
}

/// The strokes of one look.
pub fn strokes(look: &Look, resolution: &Resolution) -> Ink {
    let lines = look.lines.clone().unwrap_or(look::Lines { kind: Some(LinesKind::None), ..Default::default() });
    let kind = |own: &Option<look::Stroke>, by_default: bool| {
        let shown = own.as_ref().map_or(by_default, look::Stroke::show);
        let own = own.clone().unwrap_or_default();
        let width = match lines.kind() {
            LinesKind::Ink if shown => {
                measure(own.width.unwrap_or(lines.width()), look, resolution) * own.weight() as f32
            }
            LinesKind::Pixel if shown => Vec2::X * own.weight() as f32,
            _ => Vec2::ZERO,
        };
        stroke(width, own.color.unwrap_or(lines.color()), if own.color.is_some() { 0.0 } else { lines.tint() })
    };
    let stand_in = outline(look).filter(|outline| is_for_solids(outline));
    Ink {
        silhouette: kind(&lines.silhouette, true),
        overlap: kind(&lines.overlap, true),
        crease: kind(&lines.crease, true),
        intersection: kind(&lines.intersection, true),
        object: kind(&lines.object, false),
        material: kind(&lines.material, false),
        hull: stand_in
            .map(|it| stroke(measure(it.width(), look, resolution), it.color(), it.tint()))
            .unwrap_or_default(),
        gap: resolution.measure(lines.gap()),
        chord: (2.0 * (lines.angle().to_radians() / 2.0).sin() as f32).max(0.02),
        swell: lines.swell() as f32,
        taper: lines.taper() as f32,
        perspective: lines.perspective() as f32,
    }
}

/// The width of the widest stroke, as pixels and world units.
pub fn widest(ink: &Ink) -> Vec2 {
    let strokes = [ink.silhouette, ink.overlap, ink.crease, ink.intersection, ink.object, ink.material, ink.hull];
    strokes.iter().fold(Vec2::ZERO, |widest, stroke| widest.max(stroke.width))
}

/// The settings of the whole picture, from each style and its look.
pub fn settings<'a>(
    styles: impl Iterator<Item = (&'a Style, &'a Look)> + Clone,
    projection: &Projection,
    key_light: Vec3,
) -> layout::Lines {
    let (resolution, [pixel, closest]) = (
        projection.resolution,
        [projection.shot.distance, projection.depths[0]].map(|depth| projection.pixel(depth) as f32),
    );
    let in_pixels = |length: Length| resolution.measure(length).dot(Vec2::new(1.0, 1.0 / pixel));
    let all = styles.clone().filter_map(|(_, look)| look.lines.as_ref());
    let lines = all.clone().find(|lines| !matches!(lines.kind(), LinesKind::None | LinesKind::Ink));
    let (hard, threshold) = match lines.map(|lines| (lines.kind(), lines)) {
        Some((LinesKind::Sobel, lines)) => (LINES_SOBEL, lines.threshold()),
        Some((LinesKind::Normal, lines)) => (LINES_NORMAL, lines.angle().to_radians().cos()),
        Some(_) => (LINES_PIXEL, 0.0),
        None => (LINES_NONE, 0.0),
    };
    let inks = styles.map(|(style, _)| &style.ink).filter(|ink| widest(ink) != Vec2::ZERO);
    let grown = |ink: &Ink| widest(ink).dot(Vec2::new(1.0 + ink.perspective, 1.0 / closest)) * (1.0 + 0.7 * ink.swell);
    let widest_allowed = WIDEST * resolution.shrink as f32;
    let width = inks.clone().map(grown).fold(0.0, f32::max).min(widest_allowed);
    let shaky = all.max_by(|a, b| in_pixels(a.wobble()).total_cmp(&in_pixels(b.wobble())));
    let wobble = shaky.map_or(0.0, |lines| in_pixels(lines.wobble()).min(widest_allowed));
    let ink = width > 0.0 && hard != LINES_PIXEL;
    layout::Lines {
        hard,
        ink: ink.into(),
        color: lines.map_or(0, |lines| u32::from_le_bytes(lines.color().to_bytes())),
        threshold: threshold as f32,
        least_gap: inks.clone().map(|ink| ink.gap.x).fold(f32::MAX, f32::min).max(LEAST_GAP),
        least_crease: inks.map(|ink| ink.chord).fold(2.0, f32::min),
        // The rest is a dab's length, its lean, and how far it may lie from its pixel.
        reach: if ink { width * if wobble > 0.0 { 0.8 } else { 0.5 } + wobble + 4.0 } else { 0.0 },
        wobble,
        seed: shaky.map_or(0, look::Lines::seed),
        light: key_light.truncate().normalize_or(Vec2::Y),
        ..layout::Lines::default()
    }
}
