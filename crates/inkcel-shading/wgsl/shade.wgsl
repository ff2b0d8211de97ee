// Turning light into bands: the classic shaders, and the cel tones.

// A level of light between each two thresholds.
fn shade_bands(style: u32, h: f32) -> f32 {
    var level = styles[style].shade.bands[0].y;
    for (var i = 1u; i < styles[style].shade.count; i++) {
        level = select(level, styles[style].shade.bands[i].y, h >= styles[style].shade.bands[i].x);
    }
    return level;
}

// The third tutorial's stepped light.
fn shade_steps(h: f32, width: f32, steps: f32) -> f32 {
    return ceil(saturate(2.0 * h - 1.0) * width) / steps;
}

// The third tutorial's two tones.
fn shade_two_tone(h: f32, light: vec3f, shadow: vec3f) -> vec3f {
    return select(shadow, light, h > 0.5);
}

// What multiplies the surface's colour. Toon/Basic doubles its cubemap, so that mid-grey changes nothing.
fn classic_light(style: u32, h: f32, n: vec3f, light: vec3f) -> vec3f {
    let kind = styles[style].shade.kind;
    let lookup = styles[style].shade.lookup;
    if kind == SHADE_RAMP {
        return sample_ramp(lookup, h) * styles[style].shade.color * light;
    }
    if kind == SHADE_BANDS {
        return shade_bands(style, h) * light;
    }
    if kind == SHADE_STEPS {
        return shade_steps(h, styles[style].shade.width, styles[style].shade.steps) * light;
    }
    if kind == SHADE_TWO_TONE {
        return shade_two_tone(h, light, styles[style].shade.color);
    }
    if kind == SHADE_CUBE {
        return 2.0 * sample_cube(lookup, n);
    }
    return 2.0 * sample_level(lookup, vec2f(0.5, -0.5) * n.xy + 0.5, 0).rgb;
}

// The classic shaders step wherever their data does, so they are smoothed by shading at four places in the pixel.
fn tap_count(style: u32) -> u32 {
    return select(1u, 4u, uses(style, FEATURE_SMOOTH));
}

// What a field is multiplied by to give its value at a tap.
fn tap_weights(style: u32, tap: u32) -> vec3f {
    let offset = vec2f(sample_eighths(tap, tap_count(style) >> 1)) / 8.0 - 0.5;
    return vec3f(1.0 - offset.x - offset.y, offset);
}

fn shade_classic(style: u32, s: Surface, l: Lighting) -> vec3f {
    let taps = tap_count(style);
    var sum = vec3f(0.0);
    for (var tap = 0u; tap < taps; tap++) {
        let weights = tap_weights(style, tap);
        let h = dot(l.h, weights);
        let shadowed = l.unshadowed * f32(taps) < f32(tap) + 0.5;
        let in_shade = min(h, styles[style].shade.terminator - 0.02);
        sum += classic_light(style, select(h, in_shade, shadowed), s.normals * weights, l.color);
    }
    return sum / f32(taps);
}

// Shade as a painter mixes it: richer as well as darker, towards red for warm colours and violet for the rest.
// It works on encoded values, where equal steps look equal.
fn painters_shade(color: vec3f, depth: f32) -> vec3f {
    let peak = strongest(color);
    let hue = (color + 0.02) / (peak + 0.02);
    let warmth = saturate(3.5 * (hue.r - hue.b));
    let glaze = mix(vec3f(0.50, 0.52, 0.76), vec3f(0.73, 0.54, 0.62), warmth);
    let skylight = vec3f(0.03, 0.02, 0.10) * peak;
    return mix(color, color * glaze * mix(vec3f(1.0), hue, 0.25) + skylight, depth);
}

// Ink of the colour `own` that takes `tint` of a dark shade of the surface `under` it, all encoded. Tinted ink is never
// lighter than its surface, so it cannot glow in a dark scene.
fn tinted_ink(own: vec3f, under: vec3f, tint: f32) -> vec3f {
    let ink = mix(own, painters_shade(under, 1.0) * (0.52 - 0.14 * strongest(under)), tint);
    return ink * select(1.0, min(0.7 * strongest(under) / max(strongest(ink), 1e-4), 1.0), tint > 0.0);
}

fn tone_color(tone: Tone, s: Surface, albedo: vec3f) -> vec3f {
    if tone.kind == TONE_PAINTER {
        return decoded(painters_shade(encoded(albedo), tone.depth));
    }
    return tone.color * sample_map(tone.texture, s.coords).rgb * select(vec3f(1.0), albedo, tone.kind == TONE_MULTIPLY);
}

// The painted colour in the light, and each tone below its edge.
fn shade_cel(style: u32, s: Surface, l: Lighting, albedo: vec3f) -> vec3f {
    var color = albedo;
    for (var i = 0u; i < styles[style].shade.count; i++) {
        let above = l.above_tones;
        if above[i] < 1.0 {
            color = mix(tone_color(styles[style].shade.tones[i], s, albedo), color, above[i]);
        }
    }
    return color * l.color;
}

// The metallic-roughness model of glTF 2.0, appendix B, under light of which a white matt surface gives back all.
fn shade_physical(s: Surface, l: Lighting, albedo: vec3f, metal: f32, roughness: f32) -> vec3f {
    let halfway = normalize(l.direction + s.to_eye);
    let cosines = saturate(s.normals[0] * mat3x3f(l.direction, s.to_eye, halfway));
    let alpha = max(roughness * roughness, 0.003);
    let a2 = alpha * alpha;
    let spread = cosines.z * cosines.z * (a2 - 1.0) + 1.0;
    let masking = cosines.xy + sqrt(a2 + (1.0 - a2) * cosines.xy * cosines.xy);
    let grazing = 1.0 - saturate(dot(s.to_eye, halfway));
    let fresnel = grazing * grazing * grazing * grazing * grazing;
    let reflected = mix(mix(vec3f(0.04), albedo, metal), vec3f(1.0), fresnel);
    let diffuse = albedo * ((1.0 - metal) * 0.96 * (1.0 - fresnel));
    let specular = reflected * (a2 / (spread * spread * masking.x * masking.y));
    return (diffuse + specular) * l.color * (cosines.x * l.unshadowed);
}
