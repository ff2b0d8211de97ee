//! Picks a palette that suits the models, once for all frames, so that colours cannot flicker.

use std::{borrow::Cow, collections::BTreeMap};

use glam::Vec3;
use inkcel_cpu::Cpu;
use inkcel_frame::{Moment, PreparedScene};
use inkcel_scene::{Camera, Color, Fault, Scene, SceneAt, Setting, look::Palette};

const PREVIEW_SIDE: u32 = 96;
const PREVIEW_TURNS: [f64; 4] = [0.0, 0.25, 0.5, 0.75];
const ROUNDS: usize = 8;

/// How many colours the palette of `scene` lacks, if it leaves them to be picked.
pub(crate) fn open_count(scene: &SceneAt) -> Option<u32> {
    let open = scene.look.palette.as_ref().filter(|palette| palette.colors.is_none());
    open.map(|palette| palette.count).filter(|count| *count > 0)
}

/// `scene`, with `colors` in its palette.
pub(crate) fn with_colors(scene: &Scene, colors: Vec<Color>) -> Scene {
    let mut scene = scene.clone();
    let palette = Palette {
        colors: Some(colors),
        ..Palette::default()
    };
    scene.look.get_or_insert_default().palette.overlay(&Some(palette));
    scene
}

/// `scene`, with colours in its palette if it has one that lacks them. `stage` prepares a scene for drawing.
pub(crate) fn chosen_for(
    scene: &Scene,
    stage: impl FnOnce(&Scene) -> Result<PreparedScene, Fault>,
) -> Result<Cow<'_, Scene>, Fault> {
    let resolved = scene.at(0.0);
    let Some(count) = open_count(&resolved) else {
        return Ok(Cow::Borrowed(scene));
    };
    // The previews depend on neither camera nor size, so neither does the palette.
    let mut preview = Scene {
        camera: Some(Camera::default()),
        ..scene.clone()
    };
    let image = preview.image.get_or_insert_default();
    image.size = Some([PREVIEW_SIDE; 2]);
    image.samples = Some(1);
    image.background = Some(Color::TRANSPARENT);
    let preview = stage(&preview)?;
    let mut cpu = Cpu::default();
    let mut pixels = Vec::new();
    let mut counts = BTreeMap::new();
    for frame in PREVIEW_TURNS.map(|turn| preview.frame(Moment { turn, time: 0.0 })) {
        pixels.resize(frame.bounds().area(), 0);
        cpu.prepare(&frame);
        cpu.draw(&frame, frame.bounds(), &mut [&mut pixels]);
        pixels
            .iter()
            .filter(|pixel| **pixel >> 24 >= 128)
            .for_each(|pixel| *counts.entry(pixel & 0xff_ffff).or_insert(0) += 1);
    }
    let background = Some(resolved.image.background).filter(|color| color.alpha() > 0.0 && count > 1);
    let mut colors = pick(&counts, count as usize - usize::from(background.is_some()));
    colors.extend(background);
    if colors.is_empty() {
        colors.push(Color::BLACK);
    }
    Ok(Cow::Owned(with_colors(scene, colors)))
}

/// At most `count` colours near those counted, by k-means. A colour weighs the square root of its pixels, so that a
/// small accent, such as an eye, still gets a place. The quantiser of GIFs takes no weights, and would lose it.
fn pick(counts: &BTreeMap<u32, u32>, count: usize) -> Vec<Color> {
    let rgb = |pixel: u32| Vec3::from_slice(&Color::from_bytes(pixel.to_le_bytes()).0);
    let points: Vec<(Vec3, f32)> = counts
        .iter()
        .map(|(&pixel, &pixels)| (rgb(pixel), (pixels as f32).sqrt()))
        .collect();
    let mut centers = Vec::new();
    let mut misses = vec![3.0_f32; points.len()];
    while centers.len() < count.min(points.len()) {
        let worst = (0..points.len()).max_by(|&a, &b| (misses[a] * points[a].1).total_cmp(&(misses[b] * points[b].1)));
        let center = points[worst.unwrap_or_default()].0;
        misses
            .iter_mut()
            .zip(&points)
            .for_each(|(miss, (color, _))| *miss = miss.min(color.distance_squared(center)));
        centers.push(center);
    }
    for _ in 0..ROUNDS {
        let mut sums = vec![(Vec3::ZERO, 0.0); centers.len()];
        for &(color, weight) in &points {
            let distances = centers.iter().map(|center| center.distance_squared(color));
            if let Some((sum, _)) = sums.iter_mut().zip(distances).min_by(|a, b| a.1.total_cmp(&b.1)) {
                *sum = (sum.0 + color * weight, sum.1 + weight);
            }
        }
        centers = sums
            .into_iter()
            .filter(|(_, weight)| *weight > 0.0)
            .map(|(sum, weight)| sum / weight)
            .collect();
    }
    centers
        .into_iter()
        .map(|center| Color(center.extend(1.0).into()))
        .collect()
}
