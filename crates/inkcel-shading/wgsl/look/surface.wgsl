// A surface as a look sees it, in view space: the camera is at the origin and looks along -Z.
//
// What makes an edge is known at three places: here, one pixel across and one down. Such a *field* is a vec3f, or a
// mat3x3f with a column for each place, and its slope tells how wide one pixel of the edge is.

// Both sets of texture coordinates (xy and zw), and how they change across and down one pixel.
struct Coords {
    uv: vec4f,
    dx: vec4f,
    dy: vec4f,
}

struct Surface {
    positions: mat3x3f,
    // Unit normals, for shading.
    normals: mat3x3f,
    // The mesh's own unit normal, on the side that is seen.
    mesh_normal: vec3f,
    to_eye: vec3f,
    // From the flat triangle to the smooth shape that its normals describe.
    bulge: vec3f,
    coords: Coords,
    color: vec4f,
    // Turns a direction into the model's own axes.
    model_from_view: mat3x3f,
    // In pixels, from here to the centre of the pixel.
    to_center: vec2f,
}

// The share of a pixel in which a field is above zero, with an edge at least `softness` wide.
fn edge(field: vec3f, softness: f32) -> f32 {
    let slope = field.yz - field.x;
    let width_squared = max(dot(slope, slope), max(softness * softness, 1e-14));
    // Most pixels are well to one side.
    if 4.0 * field.x * field.x >= width_squared {
        return f32(field.x > 0.0);
    }
    return saturate(field.x * inverseSqrt(width_squared) + 0.5);
}

// A field as it is at the pixel's centre, so that all triangles in a pixel agree on an edge. In a look that is not
// smooth it has no slope, which makes a hard edge.
fn smoothed(style: Style, s: Surface, field: vec3f) -> vec3f {
    return select(field.xxx, field + dot(field.yz - field.x, s.to_center), uses(style, FEATURE_SMOOTH));
}

fn normalize_columns(m: mat3x3f) -> mat3x3f {
    return mat3x3f(normalize(m[0]), normalize(m[1]), normalize(m[2]));
}

fn dot_columns(a: mat3x3f, b: mat3x3f) -> vec3f {
    return vec3f(dot(a[0], b[0]), dot(a[1], b[1]), dot(a[2], b[2]));
}

fn thrice(v: vec3f) -> mat3x3f {
    return mat3x3f(v, v, v);
}

// The standard positions of one or four samples, in eighths of a pixel.
fn sample_eighths(sample: u32, sample_shift: u32) -> vec2i {
    let four = vec2i((vec2u(0x5173, 0x7531) >> vec2u(4 * sample)) & vec2u(15));
    return select(vec2i(4), four, sample_shift != 0);
}

// A map at the pixel, one pixel across and one down, so that an edge made from it can be softened.
fn sample_map_thrice(t: Texture, coords: Coords) -> mat3x4f {
    let across = Coords(coords.uv + coords.dx, coords.dx, coords.dy);
    let down = Coords(coords.uv + coords.dy, coords.dx, coords.dy);
    return mat3x4f(sample_map(t, coords), sample_map(t, across), sample_map(t, down));
}

// MToon's UV animation: scroll, then turn about the centre.
fn flowed(flow: Flow, coords: Coords, seconds: f32) -> Coords {
    let time = seconds * sample_map(flow.mask, coords).b;
    let turn = vec2f(cos(flow.spin * time), sin(flow.spin * time));
    let centered = coords.uv - 0.5;
    let turned = centered * turn.x + vec4f(centered.y, -centered.x, centered.w, -centered.z) * turn.y;
    return Coords(turned + 0.5 + flow.scroll.xyxy * time, coords.dx, coords.dy);
}

// glTF's tangent space.
fn bumped(normals: Normals, coords: Coords, n: mat3x3f, tangent: vec4f) -> mat3x3f {
    let t = normalize(tangent.xyz - n[0] * dot(n[0], tangent.xyz));
    let b = cross(n[0], t) * tangent.w;
    let maps = sample_map_thrice(normals.map, coords);
    let scale = vec3f(normals.strength, normals.strength, 1.0);
    return normalize_columns(mat3x3f(
        mat3x3f(t, b, n[0]) * ((2.0 * maps[0].xyz - 1.0) * scale),
        mat3x3f(t, b, n[1]) * ((2.0 * maps[1].xyz - 1.0) * scale),
        mat3x3f(t, b, n[2]) * ((2.0 * maps[2].xyz - 1.0) * scale),
    ));
}

// The normals that shading sees. `tangent` has the sign of the bitangent in w, and `center` is that of the sphere that
// they are blended towards.
fn shading_normals(style: Style, s: Surface, tangent: vec4f, center: vec3f) -> mat3x3f {
    var normals = s.normals;
    if uses(style, FEATURE_NORMAL_MAP) {
        normals = bumped(style.normals, s.coords, normals, tangent);
    }
    if uses(style, FEATURE_SPHERE) {
        let share = style.normals.sphere;
        let ball = normalize_columns(s.positions - thrice(center));
        normals = normalize_columns(normals * (1.0 - share) + ball * share);
    }
    return normals;
}

// The surface's own colour and opacity.
fn paint_of(style: Style, coords: Coords, vertex_color: vec4f) -> vec4f {
    var color = style.color * vertex_color;
    if uses(style, FEATURE_TEXTURES) {
        color *= sample_map(style.texture, coords);
    }
    if uses(style, FEATURE_OPACITY_MAP) {
        color.a *= sample_map(style.opacity_map, coords).a;
    }
    return color;
}

fn recolored(style: Style, paint: vec3f) -> vec3f {
    if !uses(style, FEATURE_RECOLOR) {
        return paint;
    }
    let seen = encoded(paint);
    let graded = saturate(mix(vec3f(luma(seen)), seen, style.saturation));
    return decoded(mix(vec3f(1.0), graded, style.paint));
}
