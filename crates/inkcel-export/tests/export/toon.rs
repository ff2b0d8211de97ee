//! Pictures with what a toon frame has: a flat background, ink, bands, smooth ramps and a texture.

use inkcel_export::Bitmap;

/// An inked ball that moves with `frame`.
pub fn frame([width, height]: [u32; 2], frame: u32, background: [u8; 4]) -> Bitmap {
    let radius = 0.42 * width.min(height) as f32;
    let turn = frame as f32 * 0.4;
    let center = [
        width as f32 / 2.0 + 0.2 * radius * turn.sin(),
        height as f32 / 2.0 + 0.1 * radius * turn.cos(),
    ];
    Bitmap::from_fn(width, height, |x, y| {
        let [u, v] = [(x as f32 - center[0]) / radius, (y as f32 - center[1]) / radius];
        let distance = u.hypot(v);
        let coverage = ((1.0 - distance) * radius).clamp(0.0, 1.0);
        if coverage == 0.0 {
            return background;
        }
        let [r, g, b] = if distance > 0.96 {
            [40, 16, 24]
        } else {
            surface(u, v, turn)
        };
        if background[3] == 0 {
            return [r, g, b, (coverage * 255.0).ceil() as u8];
        }
        let mix = |over: u8, under: u8| (f32::from(over) * coverage + f32::from(under) * (1.0 - coverage)) as u8;
        [mix(r, background[0]), mix(g, background[1]), mix(b, background[2]), 255]
    })
}

fn surface(u: f32, v: f32, turn: f32) -> [u8; 3] {
    let light = 0.6 * (1.0 - u * u - v * v).sqrt() - 0.5 * u - 0.6 * v;
    let band = if light > 0.2 { 1.0 } else { 0.6 };
    let stripe = (5.0 * (u + v) + turn).sin();
    [200.0 + 40.0 * stripe, 120.0 + 70.0 * v, 100.0 - 80.0 * u].map(|value| (value * band) as u8)
}
