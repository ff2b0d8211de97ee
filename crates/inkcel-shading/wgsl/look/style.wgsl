// A look as it applies to one material. docs/reference.md explains the keys that these come from.

const FEATURE_TEXTURES: u32 = 0x1;
const FEATURE_VERTEX_COLOR: u32 = 0x2;
const FEATURE_SECOND_UV: u32 = 0x4;
const FEATURE_FLOW: u32 = 0x8;
const FEATURE_SMOOTH: u32 = 0x10;
const FEATURE_TWO_SIDED: u32 = 0x20;
const FEATURE_NORMAL_MAP: u32 = 0x40;
const FEATURE_SPHERE: u32 = 0x80;
const FEATURE_CEL: u32 = 0x100;
const FEATURE_CLASSIC: u32 = 0x200;
const FEATURE_ADDED_LIGHTS: u32 = 0x400;
const FEATURE_SHADE_MAPS: u32 = 0x800;
const FEATURE_SHADOWS: u32 = 0x1000;
const FEATURE_AMBIENT: u32 = 0x2000;
const FEATURE_SPECULAR: u32 = 0x4000;
const FEATURE_SHEEN: u32 = 0x8000;
const FEATURE_RIM: u32 = 0x10000;
const FEATURE_MATCAP: u32 = 0x20000;
const FEATURE_EMISSION: u32 = 0x40000;
const FEATURE_SCREEN: u32 = 0x80000;
const FEATURE_RECOLOR: u32 = 0x100000;
const FEATURE_HULL: u32 = 0x200000;
const FEATURE_WELD: u32 = 0x400000;
const FEATURE_HULL_WIDTH: u32 = 0x800000;
// The hull's colour or opacity depends on the surface.
const FEATURE_HULL_SHADED: u32 = 0x1000000;
const FEATURE_GROUND: u32 = 0x2000000;
// Some stage needs to know how position and normal change across a pixel.
const FEATURE_SLOPES: u32 = 0x4000000;
const FEATURE_PHYSICAL: u32 = 0x8000000;
// Opacity has a texture of its own.
const FEATURE_OPACITY_MAP: u32 = 0x10000000;
// The mipmaps of the opacity map hold coverage.
const FEATURE_COVERAGE: u32 = 0x20000000;
const FEATURE_BOUNCE: u32 = 0x40000000;

// The features that decide a surface's own colour and opacity.
const FEATURES_OF_PAINT: u32 = FEATURE_TEXTURES | FEATURE_OPACITY_MAP | FEATURE_COVERAGE | FEATURE_VERTEX_COLOR
    | FEATURE_SECOND_UV | FEATURE_FLOW | FEATURE_RECOLOR;
// Those that decide its normal.
const FEATURES_OF_FORM: u32 = FEATURE_SMOOTH | FEATURE_TWO_SIDED | FEATURE_NORMAL_MAP | FEATURE_SPHERE;
// Those that move vertices.
const FEATURES_OF_HULL: u32 = FEATURE_HULL | FEATURE_WELD | FEATURE_HULL_WIDTH;
// The ways to turn light into shade.
const FEATURES_OF_SHADE: u32 = FEATURE_CEL | FEATURE_CLASSIC | FEATURE_PHYSICAL;
// Those that need `FEATURE_SLOPES`.
const FEATURES_WITH_SLOPES: u32 = FEATURE_SMOOTH | FEATURE_SHADOWS | FEATURE_MATCAP | FEATURE_RIM | FEATURE_SHEEN;
// Those that need more of a vertex than its position, normal and first coordinates.
const FEATURES_WITH_EXTRAS: u32 = FEATURE_WELD | FEATURE_HULL_WIDTH | FEATURE_VERTEX_COLOR | FEATURE_SECOND_UV
    | FEATURE_NORMAL_MAP;

// The features that any style of the frame uses. A GPU pipeline is compiled without the rest.
override FEATURES_IN_USE: u32 = 0xffffffffu;

fn has(flags: u32, flag: u32) -> bool {
    return (flags & flag) != 0;
}

fn uses(style: Style, feature: u32) -> bool {
    return has(FEATURES_IN_USE & style.features, feature);
}

struct Style {
    color: vec4f,
    texture: Texture,
    // Its alpha is the opacity. Without `FEATURE_OPACITY_MAP` it is `texture` again.
    opacity_map: Texture,
    features: u32,
    cutoff: f32,
    // Whether the surface's opacity is blended.
    translucent: u32,
    // The order of blended surfaces, from 0 to 255.
    queue: u32,
    depth_write: u32,
    paint: f32,
    saturation: f32,
    ambient: f32,
    ambient_evenness: f32,
    // From 1 to 255 where the style's own shadow does not fall on it, otherwise 0.
    caster: u32,
    // Tells the materials of all models apart.
    material: u32,
    flow: Flow,
    normals: Normals,
    shade: Shade,
    bounce: Bounce,
    specular: Specular,
    sheen: Sheen,
    rim: Rim,
    matcap: Matcap,
    emission: Emission,
    screen: Screen,
    hull: Hull,
    ink: Ink,
}

struct Flow {
    mask: Texture,
    scroll: vec2f,
    spin: f32,
}

struct Normals {
    map: Texture,
    strength: f32,
    sphere: f32,
}

const SHADE_RAMP: u32 = 0;
const SHADE_BANDS: u32 = 1;
const SHADE_STEPS: u32 = 2;
const SHADE_TWO_TONE: u32 = 3;
const SHADE_CUBE: u32 = 4;
const SHADE_SPHERE_MAP: u32 = 5;

struct Shade {
    // Lightest first.
    tones: array<Tone, 4>,
    tone_at: vec4f,
    tone_softness: vec4f,
    // The ramp, the cubemap, the sphere map, or the map of metalness and roughness.
    lookup: Texture,
    // The ramp's tint times its gain, the two-tone shadow, or metalness and roughness.
    color: vec3f,
    kind: u32,
    // A threshold, and the level from there up.
    bands: array<vec2f, 9>,
    // Of tones, or of bands.
    count: u32,
    width: f32,
    steps: f32,
    // The h at which light turns to shade, and that edge's width.
    terminator: f32,
    softness: f32,
    bias: vec2f,
    bias_map: Texture,
    face_map: Texture,
}

const TONE_PAINTER: u32 = 0;
const TONE_MULTIPLY: u32 = 1;
const TONE_REPLACE: u32 = 2;

struct Tone {
    texture: Texture,
    color: vec3f,
    kind: u32,
    depth: f32,
}

struct Bounce {
    color: vec4f,
    at: f32,
    softness: f32,
}

const SPECULAR_CEL: u32 = 0;
const SPECULAR_PHONG: u32 = 1;
const SPECULAR_BLINN: u32 = 2;
const SPECULAR_RAMP: u32 = 3;

struct Specular {
    color: vec4f,
    ramp: Texture,
    mask: Texture,
    kind: u32,
    power: f32,
    threshold: f32,
    scale: f32,
}

struct Sheen {
    color: vec4f,
    position: f32,
    width: f32,
    jag: f32,
    strands: f32,
}

const RIM_CEL: u32 = 0;
const RIM_FRESNEL: u32 = 1;

struct Rim {
    color: vec4f,
    mask: Texture,
    kind: u32,
    width: f32,
    power: f32,
    lift: f32,
    lighting: f32,
}

struct Matcap {
    texture: Texture,
    mask: Texture,
    color: vec3f,
    multiply: u32,
    before_shade: u32,
    lighting: f32,
}

struct Emission {
    texture: Texture,
    color: vec3f,
}

const SCREEN_DOTS: u32 = 0;
const SCREEN_HATCH: u32 = 1;
// An even wash, where the picture is too small for a pattern.
const SCREEN_WASH: u32 = 2;

struct Screen {
    color: vec4f,
    // The cosine and sine of its slant.
    slant: vec2f,
    kind: u32,
    // In pixels.
    size: f32,
    density: f32,
    tone: f32,
    tint: f32,
}

const HULL_EVEN: u32 = 0;
const HULL_OBJECT: u32 = 1;
const HULL_VIEW: u32 = 2;
const HULL_CLIP: u32 = 3;

struct Hull {
    color: vec4f,
    width_map: Texture,
    // 1 in the channel that is read.
    width_channel: vec4f,
    kind: u32,
    normal_z: f32,
    perspective: f32,
    vertex_width: u32,
    // Whether it leaves out open pieces, whose insides it would fill. Ink outlines those.
    solids_only: u32,
    tint: f32,
    lighting: f32,
}

struct Ink {
    silhouette: Stroke,
    overlap: Stroke,
    crease: Stroke,
    intersection: Stroke,
    object: Stroke,
    material: Stroke,
    // Stands in for the hull on the pieces that take none.
    hull: Stroke,
    // Pixels and world units.
    gap: vec2f,
    // The chord between unit normals that makes a crease.
    chord: f32,
    swell: f32,
    taper: f32,
    perspective: f32,
}

struct Stroke {
    // Pixels and world units. At zero it is not drawn.
    width: vec2f,
    // Encoded, with straight alpha.
    color: u32,
    tint: f32,
}
