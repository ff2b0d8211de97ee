// Texture filtering, by the rules of OpenGL 4.6, section 8.14. A back end only supplies `texel`.

const WRAP_REPEAT: u32 = 0;
const WRAP_CLAMP: u32 = 1;
const WRAP_MIRROR: u32 = 2;
const TEXTURE_NEAREST: u32 = 1;
const TEXTURE_SRGB: u32 = 2;
const TEXTURE_SECOND_UV: u32 = 4;

// The texels at `first` hold the address of each mipmap level, and the levels follow them. With no levels there is no
// texture, and it reads white.
struct Texture {
    // The rows of the matrix from the mesh's coordinates to its own.
    across: vec3f,
    first: u32,
    down: vec3f,
    levels: u32,
    size: vec2i,
    wrap: vec2u,
    flags: u32,
}

fn has_map(t: Texture) -> bool {
    return t.levels != 0;
}

fn color_of_texel(word: u32, flags: u32) -> vec4f {
    let value = unpack4x8unorm(word);
    if has(flags, TEXTURE_SRGB) {
        return vec4f(linear_from_srgb(value.rgb), value.a);
    }
    return value;
}

// The two texels that a coordinate falls between, and the share of the second.
struct Between {
    first: i32,
    second: i32,
    share: f32,
}

fn between(u: f32, size: i32, wrap: u32, flags: u32) -> Between {
    var inside = u;
    if wrap == WRAP_REPEAT {
        inside = fract(u);
    } else if wrap == WRAP_MIRROR {
        inside = 1.0 - abs(2.0 * fract(0.5 * u) - 1.0);
    }
    let x = saturate(inside) * f32(size);
    if has(flags, TEXTURE_NEAREST) {
        let nearest = min(i32(x), size - 1);
        return Between(nearest, nearest, 0.0);
    }
    let left = floor(x - 0.5);
    let first = i32(left);
    if wrap == WRAP_REPEAT {
        return Between(select(first, size - 1, first < 0), select(first + 1, 0, first + 1 >= size), x - 0.5 - left);
    }
    return Between(max(first, 0), min(first + 1, size - 1), x - 0.5 - left);
}

// Blends four texels of the picture at `address`. Toon textures are mostly flat, and then one is enough.
fn bilinear(address: u32, width: i32, x: Between, y: Between, flags: u32) -> vec4f {
    let top = address + u32(y.first * width);
    let bottom = address + u32(y.second * width);
    let a = texel(top + u32(x.first));
    let b = texel(top + u32(x.second));
    let c = texel(bottom + u32(x.first));
    let d = texel(bottom + u32(x.second));
    var color = color_of_texel(a, flags);
    if ((a ^ b) | (a ^ c) | (a ^ d)) != 0 {
        let lower = mix(color_of_texel(c, flags), color_of_texel(d, flags), x.share);
        color = mix(mix(color, color_of_texel(b, flags), x.share), lower, y.share);
    }
    return color;
}

fn sample_level(t: Texture, uv: vec2f, level: u32) -> vec4f {
    let size = max(t.size >> vec2u(level), vec2i(1));
    let x = between(uv.x, size.x, t.wrap.x, t.flags);
    var address = t.first + t.levels;
    if level != 0 {
        address = texel(t.first + level);
    }
    return bilinear(address, size.x, x, between(uv.y, size.y, t.wrap.y, t.flags), t.flags);
}

// Where a pixel lies in a texture.
struct Footprint {
    uv: vec2f,
    // The mipmap level whose texels are the size of the pixel.
    lod: f32,
}

fn footprint_in(t: Texture, coords: Coords) -> Footprint {
    let second = has(t.flags, TEXTURE_SECOND_UV);
    let mesh_uv = vec3f(select(coords.uv.xy, coords.uv.zw, second), 1.0);
    let uv = vec2f(dot(t.across, mesh_uv), dot(t.down, mesh_uv));
    let size = vec2f(t.size);
    let to_texels = mat2x2f(t.across.xy * size.x, t.down.xy * size.y);
    let dx = select(coords.dx.xy, coords.dx.zw, second) * to_texels;
    let dy = select(coords.dy.xy, coords.dy.zw, second) * to_texels;
    let stretch = max(dot(dx, dx), dot(dy, dy));
    var lod = 0.0;
    if stretch > 1.0 {
        // A float's bits are a piecewise-linear log2, which the specification allows and Mesa uses.
        lod = min(0.5 * (f32(bitcast<i32>(stretch)) / 0x800000 - 127.0), f32(t.levels - 1));
    }
    return Footprint(uv, lod);
}

// The texture on a surface, blended between the two mipmap levels nearest to the pixel's size.
fn sample_map(t: Texture, coords: Coords) -> vec4f {
    if t.levels == 0 {
        return vec4f(1.0);
    }
    let footprint = footprint_in(t, coords);
    let uv = footprint.uv;
    let lod = footprint.lod;
    let level = u32(i32(lod));
    var color = sample_level(t, uv, level);
    if fract(lod) > 0.0 {
        color = mix(color, sample_level(t, uv, level + 1), fract(lod));
    }
    return color;
}

// A ramp is read along its diagonal, as the classic shaders do. Most are one texel high.
fn sample_ramp(t: Texture, at: f32) -> vec3f {
    if t.size.y > 1 {
        return sample_level(t, vec2f(at), 0).rgb;
    }
    let x = between(at, t.size.x, t.wrap.x, t.flags);
    let left = texel(t.first + 1 + u32(x.first));
    let right = texel(t.first + 1 + u32(x.second));
    var color = color_of_texel(left, t.flags);
    if left != right {
        color = mix(color, color_of_texel(right, t.flags), x.share);
    }
    return color.rgb;
}

fn sample_cube(t: Texture, n: vec3f) -> vec3f {
    return sample_level(t, cube_uv(n, f32(t.size.x)), 0).rgb;
}

fn sample_ball(t: Texture, uv: vec2f) -> vec3f {
    return sample_level(t, uv, 0).rgb;
}
