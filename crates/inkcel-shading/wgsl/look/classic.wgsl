// The classic shaders: light through a ramp, in bands, in steps or from a cubemap.

// A level of light between each two thresholds.
fn shade_bands(style: Style, h: f32) -> f32 {
    var level = style.shade.bands[0].y;
    for (var i = 1u; i < style.shade.count; i++) {
        level = select(level, style.shade.bands[i].y, h >= style.shade.bands[i].x);
    }
    return level;
}

// N.L rounded up to a step, as in the `classic-steps` of docs/classic.md.
fn stepped(h: f32, width: f32, steps: f32) -> f32 {
    return ceil(saturate(2.0 * h - 1.0) * width) / steps;
}

// The light on one side and a shadow colour on the other, as in `classic-two-tone`.
fn shade_two_tone(h: f32, light: vec3f, shadow: vec3f) -> vec3f {
    return select(shadow, light, h > 0.5);
}

// Where a direction lies in a cubemap that is one picture, `side` texels wide. The faces +X, -X, +Y, -Y, +Z and -Z are
// stacked, each with a border from its neighbours (OpenGL 4.6, table 8.19).
fn cube_uv(n: vec3f, side: f32) -> vec2f {
    let extent = abs(n);
    let way = select(vec3f(1.0), vec3f(-1.0), n < vec3f(0.0));
    var on_face = vec4f(n.x * way.z, -n.y, extent.z, 4.5 - 0.5 * way.z);
    on_face = select(on_face, vec4f(n.x, n.z * way.y, extent.y, 2.5 - 0.5 * way.y), extent.y > extent.z);
    on_face = select(on_face, vec4f(-n.z * way.x, -n.y, extent.x, 0.5 - 0.5 * way.x), extent.x > on_face.z);
    let inside = ((0.5 * on_face.xy / on_face.z + 0.5) * (side - 2.0) + 1.0) / side;
    return vec2f(inside.x, (inside.y + on_face.w) / 6.0);
}

// What multiplies the surface's colour. Toon/Basic doubles its cubemap, so that mid-grey changes nothing.
fn classic_light(style: Style, h: f32, n: vec3f, light: vec3f) -> vec3f {
    if style.shade.kind == SHADE_RAMP {
        return sample_ramp(style.shade.lookup, h) * style.shade.color * light;
    }
    if style.shade.kind == SHADE_BANDS {
        return shade_bands(style, h) * light;
    }
    if style.shade.kind == SHADE_STEPS {
        return stepped(h, style.shade.width, style.shade.steps) * light;
    }
    if style.shade.kind == SHADE_TWO_TONE {
        return shade_two_tone(h, light, style.shade.color);
    }
    if style.shade.kind == SHADE_CUBE {
        return 2.0 * sample_cube(style.shade.lookup, n);
    }
    return 2.0 * sample_ball(style.shade.lookup, vec2f(0.5, -0.5) * n.xy + 0.5);
}

// The classic shaders step wherever their data does, so they are smoothed by shading at four places in the pixel.
fn tap_count(style: Style) -> u32 {
    return select(1u, 4u, uses(style, FEATURE_SMOOTH));
}

// What a field is multiplied by to give its value at a tap.
fn tap_weights(style: Style, tap: u32) -> vec3f {
    let offset = vec2f(sample_eighths(tap, tap_count(style) >> 1)) / 8.0 - 0.5;
    return vec3f(1.0 - offset.x - offset.y, offset);
}

// A cast shadow takes the light of an h this far below the terminator.
const INTO_SHADE: f32 = 0.02;

fn shade_classic(style: Style, s: Surface, l: Lighting) -> vec3f {
    let taps = tap_count(style);
    var sum = vec3f(0.0);
    for (var tap = 0u; tap < taps; tap++) {
        let weights = tap_weights(style, tap);
        let h = dot(l.h, weights);
        let shadowed = l.unshadowed * f32(taps) < f32(tap) + 0.5;
        let in_shade = min(h, style.shade.terminator - INTO_SHADE);
        sum += classic_light(style, select(h, in_shade, shadowed), s.normals * weights, l.color);
    }
    return sum / f32(taps);
}
