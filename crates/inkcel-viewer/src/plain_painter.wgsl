// egui's triangles with no branch, since a software driver runs both sides of each for every pixel.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var filtering: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn place(@location(0) clip: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Corner {
    return Corner(vec4f(clip, 0.0, 1.0), uv, color);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    return corner.color * textureSample(picture, filtering, corner.uv);
}
