// Cast shadows. A back end rasterises the maps and supplies `shadow_texels`.

// A shadow texel is the nearness of what is closest to the light, with the low byte given to its style's `caster`.
fn shadow_texel(nearness: f32, caster: u32) -> u32 {
    return (bitcast<u32>(nearness) & 0xffffff00) | caster;
}

fn unblocked(texels: vec4u, own: u32, caster: u32) -> vec4f {
    let own_shadow = ((texels & vec4u(255)) == vec4u(caster)) & vec4<bool>(caster != 0);
    return select(vec4f(0.0), vec4f(1.0), (texels <= vec4u(own)) | own_shadow);
}

// The cubic B-spline's four weights, and their derivatives.
fn spline(t: f32) -> mat2x4f {
    let s = 1.0 - t;
    let weights = vec4f(s * s * s, 4.0 + t * t * (3.0 * t - 6.0), 4.0 + s * s * (3.0 * s - 6.0), t * t * t) / 6.0;
    return mat2x4f(weights, vec4f(-s * s, t * (3.0 * t - 4.0), s * (4.0 - 3.0 * s), t * t) / 2.0);
}

fn in_map(view: u32, position: vec3f) -> vec4f {
    let clip = frame.views[view].clip_from_view * vec4f(position, 1.0);
    return vec4f(clip.xyz * (1.0 / clip.w) + vec3f(0.5 * vec2f(frame.views[view].size), 0.0), clip.w);
}

// A field that is above zero in the light. The map is blurred and cut at its middle, which turns its steps into a curve.
fn lit_in_view(view: u32, positions: mat3x3f, normal: vec3f, caster: u32) -> vec3f {
    let texel_size = dot(frame.views[view].pixel, vec2f(1.0, in_map(view, positions[0]).w));
    let lift = normal * (1.75 * texel_size);
    let here = in_map(view, positions[0] + lift);
    let corner = floor(here.xy - 1.5);
    let size = frame.views[view].size;
    if !((here.w > 0.0) & all(corner >= vec2f(0.0)) & all(corner <= vec2f(size - 4))) {
        return vec3f(0.5);
    }
    let first = frame.views[view].first_texel + u32(i32(corner.y) * size.x + i32(corner.x));
    let own = bitcast<u32>(max(here.z, 0.0)) | 255;
    let rows = mat4x4f(
        unblocked(shadow_texels(first), own, caster),
        unblocked(shadow_texels(first + u32(size.x)), own, caster),
        unblocked(shadow_texels(first + u32(2 * size.x)), own, caster),
        unblocked(shadow_texels(first + u32(3 * size.x)), own, caster),
    );
    let x = spline(here.x - 1.5 - corner.x);
    let y = spline(here.y - 1.5 - corner.y);
    let along_rows = x[0] * rows;
    let value = dot(along_rows, y[0]) - 0.5;
    if abs(value) > 0.499 {
        return vec3f(value);
    }
    let slope = vec2f(dot(x[1] * rows, y[0]), dot(along_rows, y[1]));
    let across = in_map(view, positions[1] + lift).xy - here.xy;
    let down = in_map(view, positions[2] + lift).xy - here.xy;
    // The filter knows nothing beyond its own width, so it cannot soften over more.
    return value + vec3f(0.0, clamp(vec2f(dot(slope, across), dot(slope, down)), vec2f(-0.7), vec2f(0.7)));
}

// The share of the pixel that a light reaches. `facing` is N.L.
fn unshadowed(style: u32, light: Light, s: Surface, facing: f32) -> f32 {
    // Facets shadow each other only where light grazes them. Elsewhere the bulge would warp a true shadow.
    let positions = s.positions + thrice(s.bulge * smoothstep(-0.9, -0.5, -facing));
    var share = 1.0;
    for (var view = light.first_view; view < light.first_view + light.view_count; view++) {
        share = min(share, edge(smoothed(style, lit_in_view(view, positions, s.mesh_normal, styles[style].caster)), 0.0));
    }
    return share;
}
