// Colour encoding, and the packing of values into words.

// The sRGB curve (IEC 61966-2-1).
fn srgb_from_linear(c: vec3f) -> vec3f {
    // c^(1 / 2.4) as a cubic in the fourth root of c, within a tenth of an 8-bit level.
    let root = sqrt(c);
    let r = sqrt(root);
    let curve = (0.2594493 * r - 0.0723013) + (0.9452506 - 0.1323986 * r) * root;
    return select(curve, 12.92 * c, c < vec3f(0.0031308));
}

// Its inverse. Filtering decodes up to eight texels a pixel, so the power is a polynomial, as close as the above.
fn linear_from_srgb(c: vec3f) -> vec3f {
    let square = c * c;
    let upper = (0.5208299 + 0.6615805 * c) + square * (0.0829433 * c - 0.2988813);
    let curve = (0.0009208 + 0.0326068 * c) + square * upper;
    return select(curve, c * (1.0 / 12.92), c <= vec3f(0.04045));
}

// From the space that shading works in to the picture's.
fn encoded(c: vec3f) -> vec3f {
    if frame.linear != 0 {
        return srgb_from_linear(saturate(c));
    }
    return saturate(c);
}

fn decoded(c: vec3f) -> vec3f {
    if frame.linear != 0 {
        return linear_from_srgb(c);
    }
    return c;
}

// Rec. 709 weights.
fn luma(c: vec3f) -> f32 {
    return dot(c, vec3f(0.2126, 0.7152, 0.0722));
}

fn strongest(c: vec3f) -> f32 {
    return max(c.r, max(c.g, c.b));
}

// A sample's colour is encoded, then premultiplied: averaging after encoding lets thin ink keep its weight.
fn sample_from(color: vec3f, alpha: f32) -> u32 {
    return pack4x8unorm(vec4f(encoded(color) * alpha, alpha));
}

// One premultiplied sample over another. Two channels share each multiplication.
fn over(top: u32, bottom: u32) -> u32 {
    let rest = 255 - (top >> 24);
    let scaled = (vec2u(bottom, bottom >> 8) & vec2u(0x00ff00ff)) * rest + 0x00800080;
    let bytes = ((scaled + ((scaled >> vec2u(8)) & vec2u(0x00ff00ff))) >> vec2u(8)) & vec2u(0x00ff00ff);
    return top + (bytes.x | (bytes.y << 8));
}

// The pixel, with straight alpha, of four premultiplied samples.
fn resolve(samples: vec4u) -> u32 {
    let even = samples & vec4u(0x00ff00ff);
    let odd = (samples >> vec4u(8)) & vec4u(0x00ff00ff);
    let red_blue = even.x + even.y + even.z + even.w;
    let green_alpha = odd.x + odd.y + odd.z + odd.w;
    let alpha = green_alpha >> 16;
    if (alpha != 0) & (alpha != 4 * 255) {
        let sums = vec3f(vec3i(vec3u(red_blue & 0xffff, green_alpha & 0xffff, red_blue >> 16)));
        let cover = f32(i32(alpha));
        return pack4x8unorm(vec4f(sums / cover, cover / (4.0 * 255.0)));
    }
    return (((red_blue + 0x00020002) >> 2) & 0x00ff00ff) | (((green_alpha + 0x00020002) << 6) & 0xff00ff00);
}

// Ten bits an axis, a tenth of a degree.
fn pack_direction(n: vec3f) -> u32 {
    let bits = vec3u(vec3i(clamp(n, vec3f(-1.0), vec3f(1.0)) * 511.0 + 511.5));
    return bits.x | (bits.y << 10) | (bits.z << 20);
}

fn unpack_direction(word: u32) -> vec3f {
    return vec3f(vec3i(vec3u(word, word >> 10, word >> 20) & vec3u(1023))) * (1.0 / 511.0) - 1.0;
}

// From 0 to 1, and unrelated from one cell to the next. The constants are those of MurmurHash3's finaliser.
fn random(cell: vec2i, seed: u32) -> f32 {
    var bits = u32(cell.x) * 0x9e3779b1 + u32(cell.y) * 0x7feb352d + seed * 0x846ca68b;
    bits = (bits ^ (bits >> 16)) * 0x85ebca6b;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35;
    return f32(i32(bits >> 8)) * (1.0 / 16777216.0);
}

// Bayer's 4x4 thresholds, from 0 to 1.
fn bayer(pixel: vec2i) -> f32 {
    let mixed = pixel.x ^ pixel.y;
    return (f32(((mixed & 1) << 3) | ((pixel.y & 1) << 2) | (mixed & 2) | ((pixel.y & 2) >> 1)) + 0.5) / 16.0;
}

// Smooth value noise from -1 to 1, with features one unit wide.
fn noise(p: vec2f, seed: u32) -> f32 {
    let cell = vec2i(floor(p));
    let t = smoothstep(vec2f(0.0), vec2f(1.0), fract(p));
    let top = mix(random(cell, seed), random(cell + vec2i(1, 0), seed), t.x);
    let bottom = mix(random(cell + vec2i(0, 1), seed), random(cell + vec2i(1, 1), seed), t.x);
    return 2.0 * mix(top, bottom, t.y) - 1.0;
}
