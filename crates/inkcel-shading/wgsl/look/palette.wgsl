// Limiting the picture's colours.

// Bayer's 4x4 thresholds, from 0 to 1.
fn bayer(pixel: vec2i) -> f32 {
    let mixed = pixel.x ^ pixel.y;
    return (f32(((mixed & 1) << 3) | ((pixel.y & 1) << 2) | (mixed & 2) | ((pixel.y & 2) >> 1)) + 0.5) / 16.0;
}

// Brightness and two colour differences, scaled so that distances are about as the eye finds them.
fn opponent(color: vec3f) -> vec3f {
    return vec3f(luma(color), 0.55 * (color.r - color.g), 0.4 * (0.5 * (color.r + color.g) - color.b));
}

fn nearest_in_palette(seen: vec3f) -> u32 {
    var best = 0u;
    var least = 1e9;
    for (var i = 0u; i < palette_count(); i++) {
        let miss = seen - opponent(palette_color(i));
        best = select(best, i, dot(miss, miss) < least);
        least = min(dot(miss, miss), least);
    }
    return best;
}

// The nearest colour of the palette, or by an ordered dither the one beyond.
fn paletted(pixel: vec2i, color: vec3f, dither: f32) -> vec3f {
    let seen = opponent(color);
    var chosen = palette_color(nearest_in_palette(seen));
    if dither > 0.0 {
        let miss = seen - opponent(chosen);
        let other = palette_color(nearest_in_palette(seen + 3.0 * miss));
        let span = opponent(other) - (seen - miss);
        let share = dot(miss, span) / max(dot(span, span), 1e-9);
        chosen = select(chosen, other, share > mix(0.5, bayer(pixel), dither));
    }
    return chosen;
}
