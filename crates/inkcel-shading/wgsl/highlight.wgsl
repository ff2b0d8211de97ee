// Highlights, rim light and matcaps.

// The cosine between the eye and the light's reflection.
fn mirror_cosine(n: vec3f, to_light: vec3f, to_eye: vec3f) -> f32 {
    return max(dot(to_eye, reflect(-to_light, n)), 1e-20);
}

// The first tutorial's highlight: each channel is on or off.
fn specular_phong(cosine: f32, power: f32, albedo: vec3f, threshold: f32) -> vec3f {
    // c^p is at most 1 / (1 + p (1 - c)), which spares most of the surface the power.
    if strongest(albedo) < threshold * (1.0 + power * (1.0 - cosine)) {
        return vec3f(0.0);
    }
    return step(vec3f(threshold), pow(cosine, power) * albedo);
}

// The book's highlight, whose edge is two `fwidth`s wide on either side.
fn specular_blinn(n_dot_h: vec3f, scale: f32) -> f32 {
    let w = max(2.0 * (abs(n_dot_h.y - n_dot_h.x) + abs(n_dot_h.z - n_dot_h.x)), 1e-7);
    return smoothstep(-w, w, n_dot_h.x + scale - 1.0) * step(0.0001, scale);
}

// 1 on a rounded form and 0 on a flat one, which would flash all over at once.
fn roundness(s: Surface) -> f32 {
    let turn = length(s.normals[1] - s.normals[0]) + length(s.normals[2] - s.normals[0]);
    return saturate(turn * f32(frame.views[0].size.y) - 1.0);
}

// Paints `share` of a lighter version of the surface's colour over it. The alpha of `tint` is its strength.
fn lightened(color: vec3f, albedo: vec3f, tint: vec4f, share: f32) -> vec3f {
    let hue = (albedo + 0.01) / (strongest(albedo) + 0.01);
    let lighter = mix(hue, vec3f(1.0), 0.45) * min(0.25 + 3.0 * strongest(albedo), 1.0) * tint.rgb;
    return mix(color, max(color, lighter), share * tint.a);
}

// N.H, as a field.
fn half_cosine(s: Surface, l: Lighting) -> vec3f {
    return normalize(l.direction + s.to_eye) * s.normals;
}

fn with_specular(style: u32, s: Surface, l: Lighting, albedo: vec3f, color: vec3f) -> vec3f {
    let specular = styles[style].specular;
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
    let half_width = 0.5 * sheen.width * (1.0 + sheen.jag * (0.8 - 2.0 * tooth) * (0.4 + strand));
    // It narrows to nothing before it reaches the silhouette.
    return half_width * saturate(3.0 * dot(n, to_eye) - 0.6) - abs(n.y - sheen.position - 0.4 * to_eye.y);
}

fn with_sheen(draw: u32, s: Surface, l: Lighting, albedo: vec3f, color: vec3f) -> vec3f {
    let style = draws[draw].style;
    let sheen = styles[style].sheen;
    let n = draws[draw].model_from_view * s.normals;
    let v = draws[draw].model_from_view * s.to_eye;
    let field = vec3f(sheen_field(sheen, n[0], v), sheen_field(sheen, n[1], v), sheen_field(sheen, n[2], v));
    let share = edge(smoothed(style, s, field), 0.0) * mix(0.3, 1.0, l.lit);
    return lightened(color, albedo, sheen.color * vec4f(l.color, 1.0), share);
}

// MToon's parametric rim.
fn rim_fresnel(n_dot_v: f32, lift: f32, power: f32) -> f32 {
    return pow(max(saturate(1.0 - n_dot_v + lift), 1e-20), max(power, 1e-5));
}

// `light` is all the light that arrives.
fn with_rim(style: u32, s: Surface, l: Lighting, light: vec3f, albedo: vec3f, color: vec3f) -> vec3f {
    let rim = styles[style].rim;
    let tint = rim.color.rgb * sample_map(rim.mask, s.coords).rgb * mix(vec3f(1.0), light, rim.lighting);
    let n_dot_v = s.to_eye * s.normals;
    if rim.kind == RIM_FRESNEL {
        return color + tint * (rim.color.a * rim_fresnel(n_dot_v.x, rim.lift, rim.power));
    }
    // A crescent: widest towards the light, and gone on the far side.
    let towards = vec3f(l.direction.xy, 0.0) * s.normals / max(length(l.direction.xy), 0.1);
    let field = rim.width * (0.5 + 0.5 * towards) - n_dot_v;
    let share = edge(smoothed(style, s, field), 0.0) * l.lit;
    if share > 0.0 {
        return lightened(color, albedo, vec4f(tint, rim.color.a), share * roundness(s));
    }
    return color;
}

// The N.V at the inner edge of the rim that a light from straight behind draws.
const BACK_RIM: f32 = 0.45;

// A light behind a form would reach nothing that is seen, so it is drawn as a bright rim, wider on its own side.
fn with_back_lights(style: u32, s: Surface, albedo: vec3f, lit: vec3f) -> vec3f {
    var best = vec4f(0.0);
    for (var index = 0u; index < frame.light_count; index++) {
        let light = frame.lights[index];
        if light.rim > 0.0 {
            var arriving = vec4f(light.place, 1.0);
            if light.kind != LIGHT_DIRECTIONAL {
                arriving = lamp_at(light, s.positions[0]);
            }
            let towards = vec3f(arriving.xy, 0.0) * s.normals;
            let field = BACK_RIM * arriving.w * min(1.0 + 2.0 * towards, vec3f(1.2)) - s.to_eye * s.normals;
            let hue = light.color / max(strongest(light.color), 1e-6);
            let strength = edge(smoothed(style, s, field), 0.0) * light.rim;
            best = select(best, vec4f(hue, strength), strength > best.a);
        }
    }
    return lightened(lit, albedo, best, roundness(s));
}

// MToon's lookup, which follows the ray and not the camera's axis, so the ball stays whole at the picture's edge.
fn matcap_uv(n: vec3f, to_eye: vec3f) -> vec2f {
    let right = normalize(vec3f(to_eye.z, 0.0, -to_eye.x));
    return 0.5 + 0.495 * vec2f(dot(right, n), -dot(cross(to_eye, right), n));
}

fn sample_matcap(matcap: Matcap, s: Surface) -> vec3f {
    let uv = matcap_uv(s.normals[0], s.to_eye).xyxy;
    let coords = Coords(uv, matcap_uv(s.normals[1], s.to_eye).xyxy - uv, matcap_uv(s.normals[2], s.to_eye).xyxy - uv);
    return matcap.color * sample_map(matcap.texture, coords).rgb;
}

// MikuMikuDance's sphere map, which works on stored values.
fn with_sphere_map(matcap: Matcap, s: Surface, albedo: vec3f) -> vec3f {
    let ball = encoded(sample_matcap(matcap, s));
    let stored = encoded(albedo);
    let changed = saturate(select(stored + ball, stored * ball, matcap.multiply != 0));
    return decoded(mix(stored, changed, sample_map(matcap.mask, s.coords).rgb));
}

fn with_matcap(matcap: Matcap, s: Surface, light: vec3f, color: vec3f) -> vec3f {
    let ball = sample_matcap(matcap, s);
    let mask = sample_map(matcap.mask, s.coords).rgb;
    if matcap.multiply != 0 {
        return color * mix(vec3f(1.0), ball, mask);
    }
    return color + ball * mask * mix(vec3f(1.0), light, matcap.lighting);
}
