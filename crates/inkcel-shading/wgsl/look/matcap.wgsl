// A picture of a lit ball, looked up by the normal.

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
