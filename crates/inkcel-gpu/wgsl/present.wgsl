// Copies a finished plane, and the depth, into the caller's textures.

struct Source {
    // The size of a plane, and where in `words` the colours and the nearness start.
    size: vec2i,
    colors: u32,
    nearness: u32,
    // Drawn pixels along the side of a target pixel, and the reverse.
    shrink: u32,
    enlarge: u32,
    // The distances of the camera's near and far planes.
    clip_planes: vec2f,
    // As in the frame's `Camera`.
    orthographic: u32,
    back: f32,
    // How far ink may lie from its surface, in drawn pixels.
    reach: i32,
    // Whether the target encodes what is written to it.
    srgb: u32,
    // A pixel in which nothing is drawn.
    background: u32,
}

@group(0) @binding(0) var<uniform> source: Source;
@group(0) @binding(1) var<storage> words: array<u32>;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1, index >> 1)) * 4.0 - 1.0, 0.0, 1.0);
}

// One of the drawn pixels that lie under a target's.
fn pixel_under(position: vec4f, index: u32) -> vec2i {
    return vec2i(vec2u(position.xy) * source.shrink / source.enlarge + vec2u(index % source.shrink, index / source.shrink));
}

fn word_at(plane: u32, pixel: vec2i) -> u32 {
    let inside = clamp(pixel, vec2i(0), source.size - 1);
    return words[plane + u32(inside.y * source.size.x + inside.x)];
}

fn color_at(position: vec4f) -> vec4f {
    var sum = vec4f(0.0);
    for (var i = 0u; i < source.shrink * source.shrink; i++) {
        let pixel = unpack4x8unorm(word_at(source.colors, pixel_under(position, i)));
        sum += vec4f(pixel.rgb, 1.0) * pixel.a;
    }
    let mean = sum / f32(source.shrink * source.shrink);
    return vec4f(select(mean.rgb, linear_from_srgb(mean.rgb), source.srgb != 0), mean.a);
}

@fragment
fn without_depth(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return color_at(position);
}

// Ink that lies outside its surface takes the nearness of what is closest, so that it is not overdrawn.
fn nearness_at(pixel: vec2i) -> f32 {
    var bits = word_at(source.nearness, pixel);
    let is_drawn = word_at(source.colors, pixel) != source.background;
    for (var away = 1; is_drawn && bits == 0 && away <= source.reach; away += 1 + away / 4) {
        for (var side = 0; side < 9 && bits == 0; side++) {
            bits = word_at(source.nearness, pixel + away * (vec2i(side % 3, side / 3) - 1));
        }
    }
    return bitcast<f32>(bits);
}

struct Written {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Depth is wgpu's usual one: 0 on the near plane and 1 on the far one.
@fragment
fn with_depth(@builtin(position) position: vec4f) -> Written {
    var nearness = 0.0;
    for (var i = 0u; i < source.shrink * source.shrink; i++) {
        nearness = max(nearness, nearness_at(pixel_under(position, i)));
    }
    let near = source.clip_planes.x;
    let far = source.clip_planes.y;
    let beyond_near = select((1.0 - near * nearness) * far, source.back - nearness - near, source.orthographic != 0);
    let depth = beyond_near / (far - near);
    return Written(color_at(position), select(saturate(depth), 1.0, nearness == 0.0));
}
