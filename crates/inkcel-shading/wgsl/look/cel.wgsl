// The cel tones. The numbers of the painter's shade were chosen by eye.

// Below this a colour has no hue to speak of.
const NEAR_BLACK: f32 = 0.02;
// A hue is wholly warm once its red exceeds its blue by the inverse of this.
const WARMTH_GAIN: f32 = 3.5;
// What multiplies a cool and a warm colour in the deepest shade.
const COOL_GLAZE = vec3f(0.50, 0.52, 0.76);
const WARM_GLAZE = vec3f(0.73, 0.54, 0.62);
// What is added there, so that a pure colour shifts too.
const SKYLIGHT = vec3f(0.03, 0.02, 0.10);
// How far the colour also multiplies itself.
const RICHNESS: f32 = 0.25;

// Shade as a painter mixes it: richer as well as darker, towards red for warm colours and violet for the rest.
// It works on encoded values, where equal steps look equal.
fn painters_shade(color: vec3f, depth: f32) -> vec3f {
    let peak = strongest(color);
    let hue = (color + NEAR_BLACK) / (peak + NEAR_BLACK);
    let warmth = saturate(WARMTH_GAIN * (hue.r - hue.b));
    let glaze = mix(COOL_GLAZE, WARM_GLAZE, warmth);
    let skylight = SKYLIGHT * peak;
    return mix(color, color * glaze * mix(vec3f(1.0), hue, RICHNESS) + skylight, depth);
}

// Ink is x of the deepest shade on a dark surface, and y less on a white one.
const INK_DEPTH = vec2f(0.52, 0.14);
const LIGHTEST_INK: f32 = 0.7;

// Ink of the colour `own` that takes `tint` of a dark shade of the surface `under` it, all encoded. Tinted ink is never
// lighter than its surface, so it cannot glow in a dark scene.
fn tinted_ink(own: vec3f, under: vec3f, tint: f32) -> vec3f {
    let ink = mix(own, painters_shade(under, 1.0) * (INK_DEPTH.x - INK_DEPTH.y * strongest(under)), tint);
    return ink * select(1.0, min(LIGHTEST_INK * strongest(under) / max(strongest(ink), 1e-4), 1.0), tint > 0.0);
}

fn tone_color(tone: Tone, s: Surface, albedo: vec3f) -> vec3f {
    if tone.kind == TONE_PAINTER {
        return decoded(painters_shade(encoded(albedo), tone.depth));
    }
    return tone.color * sample_map(tone.texture, s.coords).rgb * select(vec3f(1.0), albedo, tone.kind == TONE_MULTIPLY);
}

// The painted colour in the light, and each tone below its edge.
fn shade_cel(style: Style, s: Surface, l: Lighting, albedo: vec3f) -> vec3f {
    var color = albedo;
    let above = l.above_tones;
    for (var i = 0u; i < style.shade.count; i++) {
        if above[i] < 1.0 {
            color = mix(tone_color(style.shade.tones[i], s, albedo), color, above[i]);
        }
    }
    return color * l.color;
}
