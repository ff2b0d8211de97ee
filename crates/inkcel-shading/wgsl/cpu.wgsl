// Where the CPU back end keeps what the shading reads. `inkcel-gpu` has its own version of these functions.

@group(1) @binding(0) var<storage> texels: array<u32>;
// Element i is the four texels from i on.
@group(1) @binding(1) var<storage> shadows: array<vec4u>;
@group(1) @binding(2) var<storage> colors: array<u32>;
@group(1) @binding(3) var<storage> nearnesses: array<f32>;
@group(1) @binding(4) var<storage> normals: array<u32>;
@group(1) @binding(5) var<storage> tags: array<u32>;
@group(1) @binding(6) var<storage> seeds: array<vec4u>;

fn texel(address: u32) -> u32 {
    return texels[address];
}

fn shadow_texels(first: u32) -> vec4u {
    return shadows[first];
}

fn sample_color(index: u32) -> u32 {
    return colors[index];
}

fn sample_nearness(index: u32) -> f32 {
    return nearnesses[index];
}

fn sample_normal(index: u32) -> u32 {
    return normals[index];
}

fn sample_tag(index: u32) -> u32 {
    return tags[index];
}

fn seed_at(index: u32) -> Seed {
    let words = seeds[index];
    return Seed(words.x, bitcast<f32>(words.y), words.z);
}
