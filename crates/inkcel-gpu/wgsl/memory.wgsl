// Where the GPU back end keeps what the shading reads. All but the visibility buffer share one array, `work`, so that
// no pipeline needs more than the eight storage buffers that WebGPU promises.

// The start of each region of `work`, in words, for one band of the picture. `regions.rs` lays them out.
struct WorkLayout {
    // The rows that the band gives to the planes: the first, and one past the last.
    own_rows: vec2i,
    counters: u32,
    // Where the band's first pixel would be in the first plane, and the step to the next plane.
    planes: u32,
    plane_words: u32,
    // For a film, hulls have samples of their own, this far on in `visibility`. Otherwise it is 0.
    hull_samples: u32,
    ink: u32,
    // For each pixel, the address of its last blended layer.
    heads: u32,
    shadows: u32,
    colors: u32,
    normals: u32,
    tags: u32,
    seeds: u32,
    queue: u32,
    queue_capacity: u32,
    layers: u32,
    layer_capacity: u32,
    cluster_count: u32,
    // The base-2 logarithm of the width of `texels`.
    texel_shift: u32,
}

// A band's counters count the queue of each view, then these.
const ID_COUNTER: u32 = MAX_VIEWS;
const BLEND_COUNTER: u32 = MAX_VIEWS + 1;
const LAYER_COUNTER: u32 = MAX_VIEWS + 2;
const COUNTERS: u32 = MAX_VIEWS + 3;
// A layer is the address of the one before it, a triangle's id, its nearness at four samples, and its order.
const LAYER_ID: u32 = 1;
const LAYER_NEARNESS: u32 = 2;
const LAYER_ORDER: u32 = 6;
const LAYER_WORDS: u32 = 7;
const SEED_WORDS: u32 = 3;
const QUEUE_WORDS: u32 = 2;

// What a rasterising pipeline writes.
const TARGET_NEAREST: u32 = 0;
const TARGET_IDS: u32 = 1;
const TARGET_SHADOW: u32 = 2;
const TARGET_BLEND: u32 = 3;

// The pixels along each side of a workgroup.
const PIXEL_GROUP: u32 = 8;

fn greatest(values: vec4f) -> f32 {
    return max(max(values.x, values.y), max(values.z, values.w));
}

@group(0) @binding(8) var<uniform> regions: WorkLayout;
@group(0) @binding(9) var texels: texture_2d<u32>;

fn texel(address: u32) -> u32 {
    return textureLoad(texels, vec2u(address & ((1u << regions.texel_shift) - 1), address >> regions.texel_shift), 0).x;
}

fn shadow_texels(first: u32) -> vec4u {
    let at = regions.shadows + first;
    return vec4u(read(at), read(at + 1), read(at + 2), read(at + 3));
}

fn sample_color(index: u32) -> u32 {
    return read(regions.colors + index);
}

fn sample_normal(index: u32) -> u32 {
    return read(regions.normals + index);
}

fn sample_tag(index: u32) -> u32 {
    return read(regions.tags + index);
}

fn sample_nearness(index: u32) -> f32 {
    return max(bitcast<f32>(nearness_bits(index)), frame.views[0].far);
}

fn seed_at(index: u32) -> Seed {
    let at = regions.seeds + SEED_WORDS * index;
    let sums = read(at);
    if sums == 0 {
        return Seed();
    }
    return Seed(sums, bitcast<f32>(read(at + 1)), read(at + 2));
}
