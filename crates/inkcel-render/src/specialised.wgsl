// A host for the tests of specialised looks. It is nothing like inkcel's rasteriser: its maps and lights are formulas.

struct Texture {
    levels: u32,
}

fn is_linear() -> bool {
    return true;
}

fn picture_height() -> f32 {
    return 400.0;
}

fn has_map(t: Texture) -> bool {
    return t.levels > 0;
}

fn sample_map(t: Texture, coords: Coords) -> vec4f {
    return select(vec4f(1.0), 0.6 + 0.3 * sin(9.0 * coords.uv), has_map(t));
}

fn sample_ramp(t: Texture, at: f32) -> vec3f {
    return vec3f(at, at * at, 0.5);
}

fn sample_cube(t: Texture, direction: vec3f) -> vec3f {
    return 0.5 + 0.5 * direction;
}

fn sample_ball(t: Texture, at: vec2f) -> vec3f {
    return vec3f(at, 0.3);
}

fn light_count() -> u32 {
    return 2;
}

fn light_at(index: u32) -> Light {
    var light: Light;
    light.place = normalize(vec3f(-0.4 + f32(index), 0.6, 0.7 - f32(index)));
    light.color = vec3f(1.0, 0.9, 0.8) / f32(1 + index);
    light.weight = 1.0;
    light.shade_color = light.color;
    return light;
}

fn light_balance() -> LightBalance {
    return LightBalance(vec3f(1.0), 1.0, 0);
}

fn light_visibility(style: Style, light: Light, s: Surface, n_dot_l: f32) -> f32 {
    return step(-0.5, s.positions[0].x);
}

fn ambient_light(normal: vec3f, evenness: f32) -> vec3f {
    return 0.1 + 0.05 * normal * (1.0 - evenness);
}

// The colour of a ball at a pixel of a picture that is 32 pixels square.
fn ball_color(style: Style, pixel: vec2f) -> vec4f {
    let at = pixel / 24.0 - 0.66;
    let n = vec3f(at, sqrt(1.0 - dot(at, at)));
    var s: Surface;
    s.normals = mat3x3f(n, normalize(n + vec3f(0.02, 0.0, 0.0)), normalize(n + vec3f(0.0, 0.02, 0.0)));
    s.positions = s.normals;
    s.to_eye = vec3f(0.0, 0.0, 1.0);
    s.coords.uv = at.xyxy;
    s.color = vec4f(1.0);
    s.normals = shading_normals(style, s, vec4f(1.0, 0.0, 0.0, 1.0), vec3f(0.1));
    return surface_color(style, s, pixel);
}
