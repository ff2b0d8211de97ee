// A paint program stacks whole pixels, but the picture was mixed from samples, and may keep to a palette. Where the
// two would differ, the shade and the highlight take up the difference.

// A difference of no more than this is the rounding of the layers.
const STACK_TOLERANCE: f32 = 1.5 / 255.0;
// Less than half a level of eight bits.
const UNSEEN: f32 = 0.002;
// Under more ink than this, any colour would do.
const FULL_INK: f32 = 0.98;

fn premultiplied(pixel: u32) -> vec4f {
    let color = unpack4x8unorm(pixel);
    return vec4f(color.rgb * color.a, color.a);
}

// Where a layer lies on nothing it shows as it is, as if it multiplied white.
fn on_white(color: vec4f) -> vec3f {
    return color.rgb + (1.0 - color.a);
}

// The shade and the highlight of a pixel, given its word in each of the `STACKED_PLANES`.
fn fitted_light(picture: u32, lines: u32, flats: u32, shade: u32, highlight: u32) -> vec2u {
    let ink = premultiplied(lines);
    let paint = premultiplied(flats);
    let under_ink = (premultiplied(picture) - ink) / (1.0 - min(ink.a, FULL_INK));
    let under_shade = paint + unpack4x8unorm(frame.background) * (1.0 - paint.a);
    let wanted = on_white(under_ink);
    let base = on_white(under_shade);
    let factor = on_white(premultiplied(shade));
    let added = premultiplied(highlight).rgb;
    // Paint programs cut the sum off at white first, and apply the layer's alpha to that.
    let light = unpack4x8unorm(highlight);
    let stacked = mix(base * factor, min(base * factor + light.rgb, vec3f(1.0)), light.a);
    let miss = strongest(abs(wanted - stacked)) * (1.0 - ink.a);
    // Over flats that can be seen through, both must add as little opacity as they can.
    let is_sheer = (paint.a > 0.0) & (under_shade.a < 1.0 - UNSEEN);
    if (ink.a >= FULL_INK) | ((miss <= STACK_TOLERANCE) & !is_sheer) {
        return vec2u(shade, highlight);
    }
    let new_factor = saturate((wanted - added + UNSEEN * factor) / (base + UNSEEN));
    let new_added = saturate(wanted - base * new_factor);
    let usual_cover = select(paint.a, 0.0, is_sheer);
    let darkening = max(strongest(1.0 - new_factor), select(0.0, under_ink.a, under_shade.a == 0.0));
    let cover = max(darkening, usual_cover);
    let headroom = max(1.0 - base * new_factor, vec3f(UNSEEN));
    let light_cover = max(saturate(strongest(max(new_added - UNSEEN, vec3f(0.0)) / headroom)), usual_cover);
    return vec2u(
        select(straight(vec4f(new_factor - (1.0 - cover), cover)), 0u, cover < UNSEEN),
        select(straight(vec4f(new_added, light_cover)), 0u, light_cover < UNSEEN),
    );
}
