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

fn palette_count() -> u32 {
    return frame.palette.count;
}

fn palette_color(index: u32) -> vec3f {
    return unpack4x8unorm(texel(frame.palette.first + index)).rgb;
}

// Opacity becomes all or nothing.
fn with_palette(pixel: vec2i, color: u32) -> u32 {
    let chosen = paletted(pixel, unpack4x8unorm(color).rgb, frame.palette.dither);
    return select(0u, pack4x8unorm(vec4f(chosen, 1.0)), (color >> 24) >= 128);
}
