// What is particular to Godot.

fn lights_are_linear() -> bool {
    return true;
}

fn texture_uv(uv: vec2f) -> vec2f {
    return uv;
}

// Godot shows no shader its ambient light, so the material says what to expect.
fn engine_ambient(normal: vec3f) -> vec3f {
    return converted(mix(ambient_below.rgb, ambient_above.rgb, 0.5 + 0.5 * dot(normal, engine.up)), materials_are_linear(), true);
}


fn seen_normal(pixel: vec2i) -> vec3f {
    if has_normals() {
        return normal_at(pixel);
    }
    return normal_from_depth(engine.camera, pixel);
}

fn has_normals() -> bool;
fn normal_at(pixel: vec2i) -> vec3f;
