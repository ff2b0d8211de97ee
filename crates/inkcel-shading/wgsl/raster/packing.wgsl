// Values packed into words.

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

// A direction has ten bits an axis, which is a tenth of a degree.
const DIRECTION_SCALE: f32 = 511.0;

fn pack_direction(n: vec3f) -> u32 {
    let bits = vec3u(vec3i(clamp(n, vec3f(-1.0), vec3f(1.0)) * DIRECTION_SCALE + (DIRECTION_SCALE + 0.5)));
    return bits.x | (bits.y << 10) | (bits.z << 20);
}

fn unpack_direction(word: u32) -> vec3f {
    return vec3f(vec3i(vec3u(word, word >> 10, word >> 20) & vec3u(1023))) * (1.0 / DIRECTION_SCALE) - 1.0;
}

// A float with five bits of exponent and eleven of mantissa, and no sign. Its least exponent is this one.
const WIDE_BIAS: u32 = 112 << 23;

// Four numbers from 0 to 65,000 in two words.
fn pack_wide(values: vec4f) -> vec2u {
    let bits = max(bitcast<vec4u>(abs(values)) + 0x800, vec4u(WIDE_BIAS));
    let short = min((bits - WIDE_BIAS) >> vec4u(12), vec4u(0xffff));
    return short.xz | (short.yw << vec2u(16));
}

fn unpack_wide(words: vec2u) -> vec4f {
    let short = vec4u(words.x & 0xffff, words.x >> 16, words.y & 0xffff, words.y >> 16);
    return select(bitcast<vec4f>((short << vec4u(12)) + WIDE_BIAS), vec4f(0.0), short == vec4u(0));
}

// A normal has twenty bits an axis, and four for the share of the pixel that has it.
const WIDE_NORMAL_SCALE: f32 = 524287.0;
const WIDE_COVER_SCALE: f32 = 12.0;

fn pack_normal(n: vec3f, cover: f32) -> vec2u {
    let bits = vec3u(vec3i(clamp(n, vec3f(-1.0), vec3f(1.0)) * WIDE_NORMAL_SCALE + (WIDE_NORMAL_SCALE + 0.5)));
    return vec2u(bits.x | (bits.z << 20), bits.y | ((bits.z >> 12) << 20) | (u32(i32(cover * WIDE_COVER_SCALE)) << 28));
}

fn unpack_normal(words: vec2u) -> vec4f {
    let bits = vec3u(words & vec2u(0xfffff), (words.x >> 20) | (((words.y >> 20) & 255) << 12));
    let n = (vec3f(vec3i(bits)) - WIDE_NORMAL_SCALE) / WIDE_NORMAL_SCALE;
    return vec4f(n, f32(i32(words.y >> 28)) / WIDE_COVER_SCALE);
}
