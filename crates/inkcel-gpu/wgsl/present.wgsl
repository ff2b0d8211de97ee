// Copies a finished picture, and its depth, into the caller's textures.

struct Source {
    // The size of the picture, which `words` starts with.
    height: u32,
    width: u32,
    // Drawn pixels along the side of a target pixel, and the reverse.
    shrink: u32,
    enlarge: u32,
    // Where the depth picture starts, and the depths that it spans.
    first_depth: u32,
    // How far ink may lie from its surface, in drawn pixels.
    reach: u32,
    depths: vec2f,
    // The camera's near and far planes.
    planes: vec2f,
    orthographic: u32,
    // Whether the target encodes what is written to it.
    srgb: u32,
    background: u32,
}

@group(0) @binding(0) var<uniform> source: Source;
@group(0) @binding(1) var<storage> words: array<u32>;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1, index >> 1)) * 4.0 - 1.0, 0.0, 1.0);
}

fn first_under(position: vec4f) -> u32 {
    let pixel = vec2u(position.xy) * source.shrink / source.enlarge;
    return pixel.y * source.width + pixel.x;
}

@fragment
fn without_depth(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return color_at(position);
}

fn color_at(position: vec4f) -> vec4f {
    var sum = vec4f(0.0);
    for (var i = 0u; i < source.shrink * source.shrink; i++) {
        let within = i / source.shrink * source.width + i % source.shrink;
        let pixel = unpack4x8unorm(words[first_under(position) + within]);
        sum += vec4f(pixel.rgb, 1.0) * pixel.a;
    }
    let mean = sum / f32(source.shrink * source.shrink);
    return vec4f(select(mean.rgb, linear_from_srgb(mean.rgb), source.srgb != 0), mean.a);
}

struct Written {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// The depth at `index`. Ink that lies outside its surface takes the depth of what is closest, so it is not overdrawn.
fn depth_word(index: u32) -> u32 {
    var word = words[source.first_depth + index];
    let is_drawn = words[index] != source.background;
    let pixel = vec2i(vec2u(index % source.width, index / source.width));
    for (var away = 1; is_drawn && (word >> 24) == 0 && away <= i32(source.reach); away += 1 + away / 4) {
        for (var side = 0; side < 9 && (word >> 24) == 0; side++) {
            let last = vec2i(vec2u(source.width, source.height)) - 1;
            let near = vec2u(clamp(pixel + away * (vec2i(side % 3, side / 3) - 1), vec2i(0), last));
            word = words[source.first_depth + near.y * source.width + near.x];
        }
    }
    return word;
}

// Depth is wgpu's usual one: 0 on the near plane and 1 on the far one.
@fragment
fn with_depth(@builtin(position) position: vec4f) -> Written {
    let word = depth_word(first_under(position));
    let distance = mix(source.depths.x, source.depths.y, f32(word & 0xffffff) / f32(0xffffff));
    let even = (distance - source.planes.x) / (source.planes.y - source.planes.x);
    let depth = select(even * source.planes.y / distance, even, source.orthographic != 0);
    return Written(color_at(position), select(saturate(depth), 1.0, (word >> 24) == 0));
}
