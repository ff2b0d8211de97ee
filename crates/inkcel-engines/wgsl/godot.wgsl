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


// Godot does not tell a lamp's shadow from the end of its range. The shade's tone is there beneath both.
fn under_no_light(normal: vec3f) -> Engine {
    var dark = engine;
    dark.light = light_of(normalize(normal), converted(shade_light.rgb, materials_are_linear(), true), 1.0, 0.0);
    return dark;
}

fn seen_normal(pixel: vec2i) -> vec3f {
    if has_normals() {
        return normal_at(pixel);
    }
    return normal_from_depth(engine.camera, pixel);
}

// Normals from depth are those of flat faces. Only a fold of 70 degrees is surely not part of a smooth surface.
fn least_fold() -> f32 {
    return select(1.15, 0.02, has_normals());
}

fn depth_is_mixed() -> bool;
fn has_normals() -> bool;
fn normal_at(pixel: vec2i) -> vec3f;
