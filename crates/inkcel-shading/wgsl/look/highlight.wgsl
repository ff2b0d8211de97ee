// Highlights, and the band of light across hair.

// The cosine between the eye and the light's reflection.
fn mirror_cosine(n: vec3f, to_light: vec3f, to_eye: vec3f) -> f32 {
    return max(dot(to_eye, reflect(-to_light, n)), 1e-20);
}

// The highlight of `classic-ramp`: each channel is on or off.
fn specular_phong(cosine: f32, power: f32, albedo: vec3f, threshold: f32) -> vec3f {
    // c^p is at most 1 / (1 + p (1 - c)), which spares most of the surface the power.
    if strongest(albedo) < threshold * (1.0 + power * (1.0 - cosine)) {
        return vec3f(0.0);
    }
    return step(vec3f(threshold), pow(cosine, power) * albedo);
}

// The highlight of the Unity Shaders Book, chapter 14, whose edge is two `fwidth`s wide on either side.
fn specular_blinn(n_dot_h: vec3f, scale: f32) -> f32 {
    let w = max(2.0 * (abs(n_dot_h.y - n_dot_h.x) + abs(n_dot_h.z - n_dot_h.x)), 1e-7);
    return smoothstep(-w, w, n_dot_h.x + scale - 1.0) * step(0.0001, scale);
}

// 1 on a rounded form and 0 on a flat one, which would flash all over at once.
fn roundness(s: Surface) -> f32 {
    let bend = length(s.normals[1] - s.normals[0]) + length(s.normals[2] - s.normals[0]);
    return saturate(bend * picture_height() - 1.0);
}

// Lighter paint is this much white.
const PALENESS: f32 = 0.45;
// Its brightness is x on black, and grows y times as fast as the surface's own.
const GLINT = vec2f(0.25, 3.0);

// Paints `share` of a lighter version of the surface's colour over it. The alpha of `tint` is its strength.
fn lightened(color: vec3f, albedo: vec3f, tint: vec4f, share: f32) -> vec3f {
    let hue = (albedo + 0.01) / (strongest(albedo) + 0.01);
    let lighter = mix(hue, vec3f(1.0), PALENESS) * min(GLINT.x + GLINT.y * strongest(albedo), 1.0) * tint.rgb;
    return mix(color, max(color, lighter), share * tint.a);
}

// N.H, as a field.
fn half_cosine(s: Surface, l: Lighting) -> vec3f {
    return normalize(l.direction + s.to_eye) * s.normals;
}

fn with_specular(style: Style, s: Surface, l: Lighting, albedo: vec3f, color: vec3f) -> vec3f {
    let specular = style.specular;
    let mask = sample_map(specular.mask, s.coords).r;
    if specular.kind == SPECULAR_CEL {
        let field = smoothed(style, s, half_cosine(s, l) + specular.scale * mask - 1.0);
        return lightened(color, albedo, specular.color * vec4f(l.color, 1.0), edge(field, 0.0) * l.lit * roundness(s));
    }
    if specular.kind == SPECULAR_BLINN {
        return color + specular.color.rgb * (specular_blinn(half_cosine(s, l), specular.scale) * mask * l.unshadowed);
    }
    var sum = vec3f(0.0);
    for (var tap = 0u; tap < tap_count(style); tap++) {
        let cosine = mirror_cosine(s.normals * tap_weights(style, tap), l.direction, s.to_eye);
        if specular.kind == SPECULAR_PHONG {
            sum += specular_phong(cosine, specular.power, albedo, specular.threshold);
        } else {
            sum += sample_ramp(specular.ramp, pow(cosine, specular.power)) * l.color;
        }
    }
    return color + sum * specular.color.rgb * (mask * l.unshadowed / f32(tap_count(style)));
}

// Above zero within the band across hair. `n` and `to_eye` are in the model's axes.
fn sheen_field(sheen: Sheen, n: vec3f, to_eye: vec3f) -> f32 {
    let around = atan2(n.x, n.z) * (sheen.strands / (2.0 * PI));
    let strand = random(vec2i(i32(floor(around)), 0), 0);
    let tooth = abs(2.0 * fract(around) - 1.0);
    // Each strand bulges at its middle and is cut at its sides, and no two reach alike.
    let half_width = 0.5 * sheen.width * (1.0 + sheen.jag * (0.8 - 2.0 * tooth) * (0.4 + strand));
    // It narrows to nothing at an N.V of 0.2, short of the silhouette, and slides as the eye rises.
    return half_width * saturate(3.0 * dot(n, to_eye) - 0.6) - abs(n.y - sheen.position - 0.4 * to_eye.y);
}

fn with_sheen(style: Style, s: Surface, l: Lighting, albedo: vec3f, color: vec3f) -> vec3f {
    let sheen = style.sheen;
    let n = s.model_from_view * s.normals;
    let v = s.model_from_view * s.to_eye;
    let field = vec3f(sheen_field(sheen, n[0], v), sheen_field(sheen, n[1], v), sheen_field(sheen, n[2], v));
    let share = edge(smoothed(style, s, field), 0.0) * mix(0.3, 1.0, l.lit);
    return lightened(color, albedo, sheen.color * vec4f(l.color, 1.0), share);
}
