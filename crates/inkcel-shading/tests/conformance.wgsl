// Every kind of thing that the translator supports, as numbered questions about two vectors from -2 to 2.

struct Record {
    direction: vec3f,
    bits: u32,
    turn: mat3x3f,
}

@group(0) @binding(0) var<storage> records: array<Record>;
@group(0) @binding(1) var<storage> quads: array<vec4f>;

const QUESTIONS: u32 = 18;

fn early_returns(a: vec4f, limit: f32) -> vec2f {
    if a.x > limit {
        if a.y > 0.0 {
            return a.zw;
        }
    } else if a.x < -limit {
        return vec2f(limit);
    }
    if limit > 1.0 {
        return a.yx;
    }
    return a.xy + 10.0;
}

fn masked_stores(a: vec4f, rounds: u32) -> vec4f {
    var kept = vec4f(1.0, 2.0, 3.0, 4.0);
    var carried = 0.0;
    for (var round = 0u; round < rounds; round++) {
        if a[round & 3] > 0.0 && a.w < 1.0 {
            var inner = 0.5;
            for (var i = 0u; i <= round; i++) {
                inner += a.x;
            }
            carried += 1.0;
            kept.y += inner * carried;
        } else {
            kept.z -= 1.0;
        }
    }
    return kept;
}

fn answer(question: u32, a: vec4f, b: vec4f) -> vec4f {
    let whole = vec4i(a * 1000.0);
    let bits = bitcast<vec4u>(b);
    let record = records[bits.x & 3];
    if question == 0 { return vec4f(floor(a.x), ceil(a.y), fract(a.z), round(floor(a.w * 4.0) / 2.0)); }
    if question == 1 { return vec4f(sqrt(abs(a.x)), inverseSqrt(abs(a.y) + 0.1), exp2(3.0 * a.z), exp(a.w)); }
    if question == 2 { return vec4f(log2(abs(a.x) + 1e-3), log(abs(a.y) + 0.1), pow(abs(a.zw) + 0.01, b.zw)); }
    if question == 3 { return vec4f(sin(1.5 * a.x), cos(1.5 * a.y), atan2(a.zw, b.zw)); }
    if question == 4 { return vec4f(min(a.x, b.x), max(a.y, 0.3), clamp(a.z, -0.5, 0.25), saturate(a.w)); }
    if question == 5 { return vec4f(mix(a.xy, b.xy, b.z), step(a.z, b.z), smoothstep(-1.0, 0.5, a.w)); }
    if question == 6 { return vec4f(dot(a, b), length(a.xyz), distance(a, b), -a.x / (abs(b.x) + 0.1)); }
    if question == 7 { return vec4f(cross(a.xyz, b.xyz) + reflect(a.xyz, normalize(b.yzw)), 0.0); }
    if question == 8 { return unpack4x8unorm(bits.x) + unpack4x8unorm(pack4x8unorm(floor(a * 85.0) / 255.0)); }
    if question == 9 { return vec4f(vec4i(whole.x >> 3, whole.y << (bits.y & 7), abs(whole.z), -whole.w)); }
    if question == 10 { return vec4f((vec4u(bits.x * bits.y, bits.z - bits.w, ~bits.x ^ bits.y, min(bits.z, bits.w)) >> vec4u(7)) & vec4u(1023)); }
    if question == 11 { return vec4f(vec4(all(a < b), any(a > vec4f(1.5)), bits.x >= bits.y, !(whole.x == whole.y) || a.z <= b.z)); }
    if question == 12 { return vec4f(record.turn * a.xyz + record.direction, f32(record.bits & 255)); }
    if question == 13 { return vec4f(a.xyz * (records[1].turn * record.turn), records[question - 11].direction.y); }
    if question == 14 { return select(quads[bits.y & 7], quads[bits.z & 7].wzyx, a > b) + a[bits.w & 3]; }
    if question == 15 { return vec4f(early_returns(a, 0.5), early_returns(b, 1.5)); }
    if question == 16 { return vec4f(early_returns(a, b.x), sin(f32(question)), exp2(-f32(question - 14))); }
    return masked_stores(a, question - 11);
}
