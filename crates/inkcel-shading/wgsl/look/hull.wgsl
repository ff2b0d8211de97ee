// The outline that is drawn by the back faces of an enlarged copy of the mesh.

// The outline of `classic-ramp`: along the normal, before the model is placed.
fn hull_object(view_from_object: mat4x4f, normal: vec3f, width: f32) -> vec3f {
    return (view_from_object * vec4f(normal, 0.0)).xyz * width;
}

// The outline of the Unity Shaders Book, chapter 14: flattening the normal keeps the hull from poking through hollows.
fn hull_view(n: vec3f, normal_z: f32, width: f32) -> vec3f {
    return normalize(vec3f(n.xy, normal_z)) * width;
}

// Unity's outline, which it adds in clip space. Without perspective it keeps the width that it has at the target.
fn hull_clip(camera: Camera, n: vec3f, depth: f32, width: f32) -> vec3f {
    let z = clip_depth(camera, select(depth, camera.target_depth, camera.orthographic != 0));
    return vec3f(n.xy, 0.0) * z * width;
}

// A width in pixels or world units, whatever the model's scale.
fn hull_even(camera: Camera, n: vec3f, depth: f32, width: vec2f, perspective: f32) -> vec3f {
    return n * (width.x * pixel_size(camera, mix(abs(depth), camera.target_depth, perspective)) + width.y);
}

// `offset`, with its step in depth taken along the ray. Perspective then adds nothing to the width, whatever the lens.
fn along_ray(camera: Camera, offset: vec3f, position: vec3f) -> vec3f {
    let lean = clamp(position.xy / min(position.z, -1e-30), vec2f(-4.0), vec2f(4.0));
    return offset + vec3f(lean * select(offset.z, 0.0, camera.orthographic != 0), 0.0);
}

// The share of the hull's width that a vertex has.
fn hull_share(style: Style, uvs: vec4f, vertex_color: vec4f) -> f32 {
    if !uses(style, FEATURE_HULL_WIDTH) {
        return 1.0;
    }
    let mapped = dot(sample_map(style.hull.width_map, Coords(uvs, vec4f(), vec4f())), style.hull.width_channel);
    return mapped * select(1.0, vertex_color.r, style.hull.vertex_width != 0);
}

// Where a mesh is.
struct Placement {
    view_from_object: mat4x4f,
    normal_matrix: mat3x3f,
}

// How far a vertex moves in view space, where it is at `position`. `normal` is in object space. For an even hull
// `width` is pixels and world units, and for the classic ones its x is the shader's own.
fn hull_offset(style: Style, camera: Camera, mesh: Placement, position: vec3f, normal: vec3f, width: vec2f) -> vec3f {
    if style.hull.kind == HULL_OBJECT {
        return hull_object(mesh.view_from_object, normal, width.x);
    }
    // A welded normal is longer at a corner, so that each face there moves by the full width.
    let turned = mesh.normal_matrix * normal;
    let n = turned * sqrt(dot(normal, normal) / max(dot(turned, turned), 1e-30));
    if style.hull.kind == HULL_VIEW {
        return hull_view(n, style.hull.normal_z, width.x);
    }
    if style.hull.kind == HULL_CLIP {
        return hull_clip(camera, n, -position.z, width.x);
    }
    let offset = hull_even(camera, n, -position.z, width, style.hull.perspective);
    return select(offset, along_ray(camera, offset, position), uses(style, FEATURE_WELD));
}

// The outline's colour, with as much of the surface's as the look asks for.
fn hull_color(hull: Hull, lit: vec3f) -> vec3f {
    let own = hull.color.rgb * mix(vec3f(1.0), lit, hull.lighting);
    if hull.tint > 0.0 {
        return decoded(tinted_ink(encoded(own), encoded(lit), hull.tint));
    }
    return own;
}
