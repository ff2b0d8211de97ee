// Cast shadows. A back end rasterises the maps and supplies `shadow_texels`.

// A shadow texel is the nearness of what is closest to the light, with the low byte given to its style's `caster`.
fn shadow_texel(nearness: f32, caster: u32) -> u32 {
    return (bitcast<u32>(nearness) & 0xffffff00) | caster;
}

fn unblocked(texels: vec4u, own: u32, caster: u32) -> vec4f {
    let own_shadow = ((texels & vec4u(255)) == vec4u(caster)) & vec4<bool>(caster != 0);
    return select(vec4f(0.0), vec4f(1.0), (texels <= vec4u(own)) | own_shadow);
}

const HALVES = mat4x4f(vec4f(0.5), vec4f(0.5), vec4f(0.5), vec4f(0.5));
// The sum of the filter's weights: (64 / 15) squared.
const BELL_VOLUME = 18.204;

// The filter's weights for four texels at these distances from its middle, and their slopes. It is eight texels wide.
fn bell(distances: vec4f) -> mat2x4f {
    let rest = max(1.0 - distances * distances / 16.0, vec4f(0.0));
    return mat2x4f(rest * rest, 0.25 * distances * rest);
}

// Whether each of 4x4 texels lets the light through.
fn unblocked_square(first: u32, width: u32, own: u32, caster: u32) -> mat4x4f {
    return mat4x4f(
        unblocked(shadow_texels(first), own, caster),
        unblocked(shadow_texels(first + width), own, caster),
        unblocked(shadow_texels(first + 2 * width), own, caster),
        unblocked(shadow_texels(first + 3 * width), own, caster),
    );
}

fn in_map(view: u32, position: vec3f) -> vec4f {
    let clip = frame.views[view].clip_from_view * vec4f(position, 1.0);
    return vec4f(clip.xyz * (1.0 / clip.w) + vec3f(0.5 * vec2f(frame.views[view].size), 0.0), clip.w);
}

// A surface is lifted by this many texels, which clears the middle of the filter on a slope.
const NORMAL_OFFSET: f32 = 2.25;

// A field that is above zero in the light. The map is blurred and cut at its middle, which turns its steps into a
// curve.
fn lit_in_view(view: u32, positions: mat3x3f, normal: vec3f, caster: u32) -> vec3f {
    let texel_size = dot(frame.views[view].pixel, vec2f(1.0, in_map(view, positions[0]).w));
    let lift = normal * (NORMAL_OFFSET * texel_size);
    let here = in_map(view, positions[0] + lift);
    let corner = floor(here.xy - 3.5);
    let size = frame.views[view].size;
    if !((here.w > 0.0) & all(corner >= vec2f(0.0)) & all(corner <= vec2f(size - 8))) {
        return vec3f(0.5);
    }
    let width = u32(size.x);
    let first = frame.views[view].first_texel + u32(i32(corner.y) * size.x + i32(corner.x));
    let own = bitcast<u32>(max(here.z, 0.0)) | 255;
    // Away from an edge the middle texels agree, and settle it.
    let middle = dot(unblocked_square(first + 2 * width + 2, width, own, caster) * vec4f(1.0), vec4f(1.0));
    if (middle == 0.0) | (middle == 16.0) {
        return vec3f(middle / 16.0 - 0.5);
    }
    var sums = vec3f(0.0);
    for (var quarter = 0u; quarter < 4; quarter++) {
        let offset = vec2u(quarter & 1, quarter >> 1) * 4;
        let rows = unblocked_square(first + offset.y * width + offset.x, width, own, caster) - HALVES;
        let start = corner + vec2f(offset) + 0.5 - here.xy;
        let x = bell(start.x + vec4f(0.0, 1.0, 2.0, 3.0));
        let y = bell(start.y + vec4f(0.0, 1.0, 2.0, 3.0));
        let along_rows = x[0] * rows;
        sums += vec3f(dot(along_rows, y[0]), dot(x[1] * rows, y[0]), dot(along_rows, y[1]));
    }
    let filtered = sums / BELL_VOLUME;
    let across = in_map(view, positions[1] + lift).xy - here.xy;
    let down = in_map(view, positions[2] + lift).xy - here.xy;
    let slope = vec2f(dot(filtered.yz, across), dot(filtered.yz, down));
    // The edge must be over before the middle texels agree, so it cannot soften over more than they span.
    return filtered.x + vec3f(0.0, clamp(slope, vec2f(-0.5), vec2f(0.5)));
}

fn casts_shadow(light: Light) -> bool {
    return light.view_count != 0;
}

// The share of the pixel that a light reaches. `facing` is N.L.
fn light_visibility(style: Style, light: Light, s: Surface, facing: f32) -> f32 {
    // Facets shadow each other only where light grazes them. Elsewhere the bulge would warp a true shadow.
    let positions = s.positions + thrice(s.bulge * smoothstep(-0.9, -0.5, -facing));
    var share = 1.0;
    for (var view = light.first_view; view < light.first_view + light.view_count; view++) {
        let field = lit_in_view(view, positions, s.mesh_normal, style.caster);
        share = min(share, edge(smoothed(style, s, field), 0.0));
    }
    return share;
}
