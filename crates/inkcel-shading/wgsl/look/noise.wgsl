// Noise that depends only on the place.

// From 0 to 1, and unrelated from one cell to the next. The constants are those of MurmurHash3's finaliser.
fn random(cell: vec2i, seed: u32) -> f32 {
    var bits = u32(cell.x) * 0x9e3779b1 + u32(cell.y) * 0x7feb352d + seed * 0x846ca68b;
    bits = (bits ^ (bits >> 16)) * 0x85ebca6b;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35;
    return f32(i32(bits >> 8)) * (1.0 / 16777216.0);
}

// Smooth value noise from -1 to 1, with features one unit wide.
fn noise(p: vec2f, seed: u32) -> f32 {
    let cell = vec2i(floor(p));
    let t = smoothstep(vec2f(0.0), vec2f(1.0), fract(p));
    let top = mix(random(cell, seed), random(cell + vec2i(1, 0), seed), t.x);
    let bottom = mix(random(cell + vec2i(0, 1), seed), random(cell + vec2i(1, 1), seed), t.x);
    return 2.0 * mix(top, bottom, t.y) - 1.0;
}
