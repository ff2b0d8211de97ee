// What an engine calls to draw a surface and its outline, and the hooks that do not depend on the engine.

fn engine_ambient(normal: vec3f) -> vec3f;

fn ambient_light(normal: vec3f, evenness: f32) -> vec3f {
    // MToon evens it out towards its mean from above and below.
    let even = 0.5 * (engine_ambient(engine.up) + engine_ambient(-engine.up));
    return from_engine(mix(engine_ambient(normal), even, evenness));
}

fn light_at(index: u32) -> Light {
    if uses(style, FEATURE_ADDED_LIGHTS) {
        var light = listed_light(index);
        light.color *= light.reach;
        light.shade_color *= light.reach;
        return light;
    }
    return listed_light(index);
}

fn light_balance() -> LightBalance {
    return engine.balance;
}

fn casts_shadow(light: Light) -> bool {
    return true;
}

fn light_visibility(style: Style, light: Light, s: Surface, facing: f32) -> f32 {
    return light.unshadowed;
}

// A texture that a material has takes the place of these.
fn has_map(t: Texture) -> bool {
    return false;
}

fn sample_map(t: Texture, coords: Coords) -> vec4f {
    return vec4f(1.0);
}

fn sample_ramp(t: Texture, at: f32) -> vec3f {
    return vec3f(1.0);
}

fn sample_cube(t: Texture, n: vec3f) -> vec3f {
    return vec3f(1.0);
}

fn sample_ball(t: Texture, uv: vec2f) -> vec3f {
    return vec3f(1.0);
}

// The coordinates in a texture, given the rows of the matrix from the mesh's.
fn placed(coords: Coords, across: vec3f, down: vec3f) -> Coords {
    let m = mat2x2f(across.xy, down.xy);
    return Coords((coords.uv.xy * m + vec2f(across.z, down.z)).xyxy, (coords.dx.xy * m).xyxy, (coords.dy.xy * m).xyxy);
}

fn second_set(coords: Coords) -> Coords {
    return Coords(coords.uv.zwzw, coords.dx.zwzw, coords.dy.zwzw);
}

// An engine may keep only x and y of a normal map: x in red or in alpha, with the other at 1.
fn normal_texel(texel: vec4f) -> vec4f {
    let lean = 2.0 * vec2f(texel.r * texel.a, texel.g) - 1.0;
    return vec4f(0.5 + 0.5 * vec3f(lean, sqrt(saturate(1.0 - dot(lean, lean)))), 1.0);
}

// The turn from view space to the axes of a model, whose `up` and `front` are in the mesh's space.
fn model_axes(view_from_object: mat4x4f, up: vec3f, front: vec3f) -> mat3x3f {
    let y = normalize((view_from_object * vec4f(up, 0.0)).xyz);
    let z = normalize((view_from_object * vec4f(front, 0.0)).xyz);
    return transpose(mat3x3f(cross(y, z), y, z));
}

fn surface_of(at: Point, side: f32) -> Surface {
    var s = surface_from(at, side);
    if uses(style, FEATURE_FLOW) {
        s.coords = flowed(style.flow, s.coords, engine.time);
    }
    if style.has_axes {
        s.model_from_view = model_axes(at.view_from_object, style.up, style.front);
    }
    let center = (at.view_from_object * vec4f(style.center, 1.0)).xyz;
    s.normals = shading_normals(style, s, at.tangent * side, center);
    return s;
}

// The colour and opacity of the surface, in the engine's space.
fn toon_color(at: Point) -> vec4f {
    let color = surface_color(style, surface_of(at, select(1.0, at.side, uses(style, FEATURE_TWO_SIDED))), at.pixel);
    return vec4f(to_engine(color.rgb), color.a);
}

// Its opacity alone, for depth and shadows.
fn toon_opacity(uvs: vec4f, vertex_color: vec4f) -> f32 {
    var coords = coords_from(uvs);
    if uses(style, FEATURE_FLOW) {
        coords = flowed(style.flow, coords, engine.time);
    }
    return paint_of(style, coords, select(vec4f(1.0), vertex_color, uses(style, FEATURE_VERTEX_COLOR))).a;
}

// How much of the ambient light the surface gives back, where an engine adds that by itself.
fn toon_albedo(at: Point) -> vec3f {
    if !uses(style, FEATURE_AMBIENT) {
        return vec3f(0.0);
    }
    let s = surface_of(at, 1.0);
    return to_engine(recolored(style, paint_of(style, s.coords, s.color).rgb) * style.ambient);
}

// Where the hull has a vertex, in view space. Its w is 0 where there is to be no hull. `normal` and `tangent` are in
// the mesh's space.
fn outline_position(mesh: Placement, at: Point, normal: vec3f, tangent: vec4f, weld: vec4f) -> vec4f {
    var width = hull_width(mesh) * hull_share(style, at.uvs, at.color);
    if style.hull.swells {
        width *= swollen(style.ink.swell, normalize(at.normal), style.ink.light);
    }
    let outward = select(normalize(normal), welded_normal(normal, tangent, weld), uses(style, FEATURE_WELD));
    let position = at.position + hull_offset(style, engine.camera, mesh, at.position, outward, width);
    if style.hull.solids_only != 0 {
        // It would fill the inside of an open piece.
        return vec4f(position, f32(weld.w > -WELD_MARK));
    }
    return vec4f(position, 1.0);
}

// The colour and opacity of the outline, in the engine's space.
fn toon_outline(at: Point) -> vec4f {
    let s = surface_of(at, 1.0);
    let paint = paint_of(style, s.coords, s.color);
    let color = hull_color(style.hull, lit_surface(style, s, recolored(style, paint.rgb)).color);
    return vec4f(to_engine(color), style.hull.color.a * select(1.0, paint.a, style.hull.has_holes));
}
