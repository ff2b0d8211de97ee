// What a frame is made of. `inkcel-frame` fills these in, and the Rust structs are generated from them.
// Lighting is in view space: the camera is at the origin and looks along -Z. Pixels count from the top left.

@group(0) @binding(0) var<uniform> frame: Uniforms;
@group(0) @binding(1) var<uniform> viewport: Viewport;
@group(0) @binding(2) var<storage> draws: array<Draw>;
@group(0) @binding(3) var<storage> styles: array<Style>;
@group(0) @binding(4) var<storage> clusters: array<Cluster>;
@group(0) @binding(5) var<storage> triangles: array<Triangle>;
@group(0) @binding(6) var<storage> vertices: array<Vertex>;
@group(0) @binding(7) var<storage> extras: array<Extra>;

const MAX_LIGHTS: u32 = 64;
// The camera's view, then those of the shadow maps.
const MAX_VIEWS: u32 = 13;

struct Uniforms {
    views: array<View, MAX_VIEWS>,
    lights: array<Light, MAX_LIGHTS>,
    light_count: u32,
    // Whether shading works in linear light.
    linear: u32,
    // Encoded, with premultiplied alpha.
    background: u32,
    time: f32,
    // A bit for each plane that is wanted.
    planes: u32,
    @align(16) camera: Camera,
    @align(16) balance: LightBalance,
    @align(16) world_from_view: mat3x3f,
    ambient: array<vec4f, 9>,
    fog: Fog,
    @align(16) lines: Lines,
    @align(16) palette: Palette,
}

// A projection. Clip space is (x w, y w, nearness w, w), with x and y in pixels from the picture's centre.
// Nearness is positive, greater towards the eye and linear across the picture: 1 / w, or without perspective
// `Camera.back` - depth.
struct View {
    clip_from_view: mat4x4f,
    size: vec2i,
    // The size of a pixel, in world units, is x + y w.
    pixel: vec2f,
    // The nearness of the near and far planes.
    near: f32,
    far: f32,
    // The base-2 logarithm of the samples in a pixel: 0 or 2.
    sample_shift: u32,
    // Where a shadow map starts among all the shadow texels.
    first_texel: u32,
}

// The rectangle of pixels whose samples a back end holds at present.
struct Viewport {
    origin: vec2i,
    // Its first and last pixels that lie in the picture.
    low: vec2i,
    high: vec2i,
    // Pixels from one row to the next.
    stride: i32,
    // The view being rasterised.
    view: u32,
}

const LINES_NONE: u32 = 0;
const LINES_PIXEL: u32 = 1;
const LINES_SOBEL: u32 = 2;
const LINES_NORMAL: u32 = 3;

struct Lines {
    // The kind of line that replaces samples.
    hard: u32,
    // Whether smooth strokes are drawn.
    ink: u32,
    color: u32,
    // Sobel's threshold, or the cosine of the angle between normals.
    threshold: f32,
    // The least gap (pixels) and crease (chord between unit normals) that any style draws.
    least_gap: f32,
    least_crease: f32,
    // No stroke reaches further than this from its edge, in pixels.
    reach: f32,
    // In pixels.
    wobble: f32,
    seed: u32,
    // The unit direction towards the key light, across the view.
    light: vec2f,
}

struct Palette {
    // The address of its first colour among the texels.
    first: u32,
    count: u32,
    dither: f32,
}

const DRAW_HULL: u32 = 1;
// Which winding, as seen in the picture, is left out.
const DRAW_CULL_CLOCKWISE: u32 = 2;
const DRAW_CULL_COUNTER_CLOCKWISE: u32 = 4;
const DRAW_MIRRORED: u32 = 8;
const DRAW_CUTOUT: u32 = 16;
const DRAW_BLEND: u32 = 32;
const DRAW_CASTS_SHADOW: u32 = 64;

// One primitive in one place: its surface, or its hull.
struct Draw {
    view_from_object: mat4x4f,
    normal_matrix: mat3x3f,
    // Turns a direction into the model's own axes.
    model_from_view: mat3x3f,
    // The centre of the sphere that normals are blended towards.
    center: vec3f,
    flags: u32,
    // For an even hull, pixels and world units. For the classic ones, x is the shader's own width.
    hull_width: vec2f,
    style: u32,
    // The node that it belongs to and its primitive there, each counted through all models.
    object: u32,
    part: u32,
    // Its triangles have the ids from `first_id` on, which is a multiple of the cluster size.
    first_id: u32,
    first_triangle: u32,
    triangle_count: u32,
    // How many layers of coplanar faces it lies on.
    lift: f32,
}

const CLUSTER_SHIFT: u32 = 7;
const CLUSTER_SIZE: u32 = 128;
const NO_TRIANGLE: u32 = 0xffffffff;

// Neighbouring triangles with their own run of vertices. Triangle `id` is in cluster `id >> CLUSTER_SHIFT`.
struct Cluster {
    draw: u32,
    first_vertex: u32,
}

const PIECE_OPEN: u32 = 1;

struct Triangle {
    // Three 10-bit positions in the cluster's run of vertices.
    corners: u32,
    // Twice the number of the connected piece that it is part of, plus `PIECE_OPEN` if that is not a closed solid.
    piece: u32,
}

struct Vertex {
    position: vec3f,
    u: f32,
    normal: vec3f,
    v: f32,
}

// What only some looks need of a vertex. There is one for each vertex, or none at all.
struct Extra {
    // Moves every face around the vertex out by one unit.
    welded: vec3f,
    color: u32,
    second_uv: vec2f,
    // Packed as a direction, with the top bit set where the bitangent is flipped.
    tangent: u32,
    unused: u32,
}

fn style_of(draw: u32) -> Style {
    return styles[draws[draw].style];
}
