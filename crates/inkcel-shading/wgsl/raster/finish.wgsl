// The last steps, on whole pixels with straight alpha.

// `ink` has its colour inverted, as `ink_of` gives it.
fn with_ink(pixel: u32, ink: u32) -> u32 {
    if (ink >> 24) == 0 {
        return pixel;
    }
    let top = unpack4x8unorm(ink ^ 0xffffff);
    let under = unpack4x8unorm(pixel);
    let alpha = top.a + under.a * (1.0 - top.a);
    return pack4x8unorm(vec4f(mix(under.rgb, top.rgb, top.a / alpha), alpha));
}

// A pixel of one of the `INKED_PLANES`, with ink. In the mask all ink is white.
fn with_ink_in(plane: u32, pixel: u32, ink: u32) -> u32 {
    return with_ink(pixel, select(ink, ink & 0xff000000, plane == PLANE_MASK));
}

// The same, with the hard lines of its four samples.
fn with_hard_lines_in(plane: u32, pixel: u32, lines: vec4u) -> u32 {
    return with_ink_in(plane, pixel, resolve(lines) ^ 0xffffff);
}

// The planes that keep to the palette. Lines do where they are whole pixels.
fn planes_with_palette() -> u32 {
    let planes = (1u << PLANE_PICTURE) | select(0u, 1u << PLANE_LINES, frame.lines.hard == LINES_PIXEL);
    return select(0u, planes, frame.palette.count != 0);
}

// Brightness and two colour differences, scaled so that distances are about as the eye finds them.
fn opponent(color: vec3f) -> vec3f {
    return vec3f(luma(color), 0.55 * (color.r - color.g), 0.4 * (0.5 * (color.r + color.g) - color.b));
}

fn nearest_in_palette(seen: vec3f) -> u32 {
    var best = 0u;
    var least = 1e9;
    for (var i = 0u; i < frame.palette.count; i++) {
        let entry = texel(frame.palette.first + i);
        let miss = seen - opponent(unpack4x8unorm(entry).rgb);
        best = select(best, entry, dot(miss, miss) < least);
        least = min(dot(miss, miss), least);
    }
    return best;
}

// The nearest colour of the palette, or by an ordered dither the one beyond. Opacity becomes all or nothing.
fn with_palette(pixel: vec2i, color: u32) -> u32 {
    let seen = opponent(unpack4x8unorm(color).rgb);
    var chosen = nearest_in_palette(seen);
    if frame.palette.dither > 0.0 {
        let miss = seen - opponent(unpack4x8unorm(chosen).rgb);
        let other = nearest_in_palette(seen + 3.0 * miss);
        let span = opponent(unpack4x8unorm(other).rgb) - (seen - miss);
        let share = dot(miss, span) / max(dot(span, span), 1e-9);
        chosen = select(chosen, other, share > mix(0.5, bayer(pixel), frame.palette.dither));
    }
    return select(0u, chosen | 0xff000000, (color >> 24) >= 128);
}
