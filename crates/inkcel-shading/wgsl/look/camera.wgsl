// What depends on the distance from the camera.

struct Camera {
    // The size of a pixel, in world units, is x + y depth.
    pixel: vec2f,
    orthographic: u32,
    // The depth at which an orthographic camera's nearness is 0.
    back: f32,
    target_depth: f32,
    // Clip depth is (depth - near) * depth_scale.
    near: f32,
    depth_scale: f32,
    // There is nothing to see outside these depths.
    depths: vec2f,
}

// The size of a pixel of the picture, in world units, at `depth`.
fn pixel_size(camera: Camera, depth: f32) -> f32 {
    return camera.pixel.x + camera.pixel.y * depth;
}

// Clip-space z in Direct3D's convention, which Unity's fog and clip-space outline use.
fn clip_depth(camera: Camera, depth: f32) -> f32 {
    return (depth - camera.near) * camera.depth_scale;
}

const FOG_NONE: u32 = 0;
const FOG_LINEAR: u32 = 1;
const FOG_EXP: u32 = 2;
const FOG_EXP2: u32 = 3;

struct Fog {
    color: vec3f,
    mode: u32,
    start: f32,
    end: f32,
    density: f32,
}

// Unity's three fogs, over its planar clip depth.
fn fogged(fog: Fog, camera: Camera, color: vec3f, depth: f32) -> vec3f {
    if fog.mode == FOG_NONE {
        return color;
    }
    let z = clip_depth(camera, depth);
    var clear = (fog.end - z) / (fog.end - fog.start);
    if fog.mode != FOG_LINEAR {
        let thickness = fog.density * z;
        clear = exp(-select(thickness, thickness * thickness, fog.mode == FOG_EXP2));
    }
    return mix(fog.color, color, saturate(clear));
}
