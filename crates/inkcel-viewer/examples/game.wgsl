// The game's world: a floor and six rows of six pillars, all boxes, made from nothing but their numbers.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) @interpolate(flat) color: vec3f,
}

@vertex
fn place(@builtin(vertex_index) vertex: u32, @builtin(instance_index) box: u32) -> Corner {
    let axis = vertex / 12u;
    let quad = array(0u, 1u, 2u, 2u, 1u, 3u)[vertex % 6u];
    var unit: vec3f;
    unit[axis] = f32(vertex / 6u % 2u) - 0.5;
    unit[(axis + 1u) % 3u] = f32(quad & 1u) - 0.5;
    unit[(axis + 2u) % 3u] = f32(quad >> 1u) - 0.5;

    var world = unit * vec3f(0.7, 1.6, 0.7) + vec3f(4.0 * f32(box % 6u) - 10.0, 0.8, 4.0 * f32(box / 6u) - 10.0);
    var color = vec3f(0.93, 0.78, 0.6) * array(0.68, 1.0, 0.86)[axis];
    if box == 36u {
        world = unit * vec3f(30.0, 1.0, 30.0) - vec3f(0.0, 0.5, 0.0);
        color = vec3f(0.6, 0.78, 0.5);
    }
    return Corner(clip_from_world * vec4f(world, 1.0), world, color);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    let tile = vec2i(floor(corner.world.xz));
    let is_dark = corner.world.y < 0.001 && ((tile.x + tile.y) & 1) == 1;
    return vec4f(corner.color * select(1.0, 0.94, is_dark), 1.0);
}
