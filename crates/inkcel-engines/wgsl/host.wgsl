// What every engine gives a look. These take the place of the look's own structs of the same names, which have fields
// that only inkcel's rasterisers fill.

struct Light {
    // The direction towards it.
    place: vec3f,
    color: vec3f,
    // How far its band reaches round a form, from 0 to 1 for the strongest light in front.
    weight: f32,
    // What it gives to places that face away from it.
    shade_color: vec3f,
    // How strong a rim it draws from behind.
    rim: f32,
    // How much of a lamp is left here, and the share of the pixel that is not in its shadow.
    reach: f32,
    unshadowed: f32,
}

// A surface in view space. What makes an edge is known at three places: here, one pixel across and one down. Such a
// *field* has an element or a column for each, and its slope tells how wide one pixel of the edge is.
struct Surface {
    positions: mat3x3f,
    normals: mat3x3f,
    to_eye: vec3f,
    coords: Coords,
    color: vec4f,
    // Turns a direction into the model's own axes.
    model_from_view: mat3x3f,
}

struct Camera {
    // The size of a pixel, in world units, is x + y depth.
    pixel: vec2f,
    orthographic: u32,
    near: f32,
    far: f32,
    depth_scale: f32,
}

struct Engine {
    // Of the picture, in pixels.
    size: vec2f,
    time: f32,
    // The world's, in view space.
    up: vec3f,
    // For outlines and the screen effect.
    camera: Camera,
    // The light at hand, in an engine that gives one at a time.
    light: Light,
    balance: LightBalance,
}

// A vertex, or a place between vertices. All but `weld` is in view space.
struct Point {
    position: vec3f,
    normal: vec3f,
    // With the sign of the bitangent in w.
    tangent: vec4f,
    // Two sets of texture coordinates, with v = 0 at the top.
    uvs: vec4f,
    // In linear light.
    color: vec4f,
    view_from_object: mat4x4f,
    // From the top left.
    pixel: vec2f,
    // 1 on the front of a face, and -1 on its back.
    side: f32,
    orthographic: bool,
}

var<private> engine: Engine;
// Whether the engine has decoded a material's colours and textures, and whether it works in linear light.
var<private> MATERIALS_ARE_LINEAR: bool;
var<private> LIGHTS_ARE_LINEAR: bool;

fn materials_are_linear() -> bool {
    return MATERIALS_ARE_LINEAR;
}

fn lights_are_linear() -> bool {
    return LIGHTS_ARE_LINEAR;
}

// A colour that is or is not in linear light, as it is when it is or is not.
fn converted(color: vec3f, from_linear: bool, to_linear: bool) -> vec3f {
    if from_linear == to_linear {
        return color;
    }
    return select(srgb_from_linear(color), linear_from_srgb(color), to_linear);
}

// A colour of a material, in the space that shading works in.
fn material_color(color: vec4f) -> vec4f {
    if materials_are_linear() == is_linear() {
        return color;
    }
    return vec4f(converted(color.rgb, materials_are_linear(), is_linear()), color.a);
}

fn from_engine(color: vec3f) -> vec3f {
    if lights_are_linear() == is_linear() {
        return color;
    }
    return converted(color, lights_are_linear(), is_linear());
}

fn to_engine(color: vec3f) -> vec3f {
    if lights_are_linear() == is_linear() {
        return color;
    }
    return converted(max(color, vec3f(0.0)), is_linear(), lights_are_linear());
}

// A pixel of the engine's picture, with encoded `ink` laid over it. Mixing encoded values lets thin ink keep its weight.
fn inked(under: vec4f, ink: vec4f) -> vec4f {
    if ink.a <= 0.0 {
        return under;
    }
    let mixed = mix(converted(max(under.rgb, vec3f(0.0)), lights_are_linear(), false), ink.rgb, ink.a);
    return vec4f(converted(mixed, false, lights_are_linear()), mix(under.a, 1.0, ink.a));
}

fn picture_height() -> f32 {
    return engine.size.y;
}

// `focal` is the projection's scale of y.
fn camera_from(focal: f32, height: f32, orthographic: bool, near: f32, far: f32) -> Camera {
    let pixel = 2.0 / (abs(focal) * height);
    return Camera(select(vec2f(0.0, pixel), vec2f(pixel, 0.0), orthographic), u32(orthographic), near, far, far / (far - near));
}

// `falloff` is 1 for a sun. A lamp's band shrinks as its light falls off, and a brighter lamp reaches further.
fn light_of(direction: vec3f, color: vec3f, falloff: f32, shadow: f32) -> Light {
    let excess = select(max(strongest(color), 1.0), 1.0, falloff == 1.0);
    let reach = sqrt(saturate(falloff * excess));
    // It fades away before the engine stops listing it.
    let arriving = from_engine(color / excess) * saturate(4.0 * reach);
    return Light(direction, arriving, reach, arriving, 0.0, reach, smoothstep(0.3, 0.7, shadow));
}

// With no light.
fn engine_from(size: vec2f, time: f32, up: vec3f, normal: vec3f) -> Engine {
    var camera: Camera;
    var balance: LightBalance;
    return Engine(size, time, up, camera, light_of(-normalize(normal), vec3f(0.0), 1.0, 1.0), balance);
}

// At a pixel every light has a direction, so it does not matter where the models' middle is.
fn balance_of_lights() -> LightBalance {
    return light_balance_at(vec3f(0.0));
}

fn balanced_light(index: u32, balance: LightBalance) -> Light {
    return balanced(index, balance, vec3f(0.0));
}

// The engine, with `engine.light` as its only light.
fn under_one_light() -> Engine {
    var alone = engine;
    alone.balance = balance_of_lights();
    alone.light = balanced_light(0, alone.balance);
    return alone;
}

// A mesh's tangent, in view space. A mirror turns the bitangent over.
fn turned_tangent(m: mat4x4f, tangent: vec4f) -> vec4f {
    let mirrored = dot(cross(m[0].xyz, m[1].xyz), m[2].xyz) < 0.0;
    return vec4f((m * vec4f(tangent.xyz, 0.0)).xyz, select(tangent.w, -tangent.w, mirrored));
}

fn coords_from(uvs: vec4f) -> Coords {
    return Coords(uvs, dpdx(uvs), dpdy(uvs));
}

fn surface_from(at: Point, side: f32) -> Surface {
    let p = at.position;
    let n = normalize(at.normal) * side;
    let normals = mat3x3f(n, normalize(n + dpdx(n)), normalize(n + dpdy(n)));
    let to_eye = select(-normalize(p), vec3f(0.0, 0.0, 1.0), at.orthographic);
    let color = vec4f(converted(at.color.rgb, true, is_linear()), at.color.a);
    return Surface(mat3x3f(p, p + dpdx(p), p + dpdy(p)), normals, to_eye, coords_from(at.uvs), color, mat3x3f());
}

// No ordinary texture coordinate is this far from 0, so a mesh that has not been welded is known.
const WELD_MARK: f32 = 1000.0;

// `weld` holds the normal that all vertices at one place share, in the vertex's own tangent space, so that it bends as
// the skin does. Its w is above the mark on a closed piece, and below minus that on an open one.
fn welded_normal(normal: vec3f, tangent: vec4f, weld: vec4f) -> vec3f {
    let n = normalize(normal);
    if abs(weld.w) < WELD_MARK {
        return n;
    }
    let t = normalize(tangent.xyz - n * dot(n, tangent.xyz));
    return mat3x3f(t, cross(n, t) * tangent.w, n) * weld.xyz;
}
