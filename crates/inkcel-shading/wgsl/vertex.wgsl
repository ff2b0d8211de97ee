// Moving vertices: into view space, out to the hull, and onto the pixel grid.

// Vertices are snapped to 1/256 of a pixel, as on a GPU.
const SUBPIXEL_SHIFT: u32 = 8;
// Triangles are clipped this many pixels from the centre, which keeps snapped positions exact in a float.
const GUARD_BAND: f32 = 20000.0;
const CLIP_PLANES: u32 = 5;

// The size of a pixel of the picture, in world units, at `depth`.
fn pixel_size(depth: f32) -> f32 {
    return frame.views[0].pixel.x + frame.views[0].pixel.y * depth;
}

// Clip-space z in Direct3D's convention, which Unity's fog and clip-space outline use.
fn clip_depth(depth: f32) -> f32 {
    return (depth - frame.camera.near) * frame.camera.depth_scale;
}

fn depth_from_nearness(nearness: f32) -> f32 {
    return select(1.0 / nearness, frame.camera.back - nearness, frame.camera.orthographic != 0);
}

// The first tutorial's outline: along the normal, before the model is placed.
fn hull_object(draw: u32, normal: vec3f, width: f32) -> vec3f {
    return (draws[draw].view_from_object * vec4f(normal, 0.0)).xyz * width;
}

// The book's outline: flattening the normal keeps the hull from poking through hollows.
fn hull_view(n: vec3f, normal_z: f32, width: f32) -> vec3f {
    return normalize(vec3f(n.xy, normal_z)) * width;
}

// Unity's outline, which it adds in clip space. Without perspective it keeps the width that it has at the target.
fn hull_clip(n: vec3f, depth: f32, width: f32) -> vec3f {
    let z = clip_depth(select(depth, frame.camera.target_depth, frame.camera.orthographic != 0));
    return vec3f(n.xy, 0.0) * z * width;
}

// A width in pixels or world units, whatever the model's scale.
fn hull_even(n: vec3f, depth: f32, width: vec2f, perspective: f32) -> vec3f {
    return n * (width.x * pixel_size(mix(abs(depth), frame.camera.target_depth, perspective)) + width.y);
}

// `offset`, with its step in depth taken along the ray. Perspective then adds nothing to the width, whatever the lens.
fn along_ray(offset: vec3f, position: vec3f) -> vec3f {
    let lean = clamp(position.xy / min(position.z, -1e-30), vec2f(-4.0), vec2f(4.0));
    return offset + vec3f(lean * select(offset.z, 0.0, frame.camera.orthographic != 0), 0.0);
}

fn hull_offset(draw: u32, index: u32, vertex: Vertex, position: vec3f) -> vec3f {
    let style = draws[draw].style;
    var extra: Extra;
    if uses(style, FEATURE_WELD | FEATURE_HULL_WIDTH) {
        extra = extras[index];
    }
    var width = draws[draw].hull_width;
    if uses(style, FEATURE_HULL_WIDTH) {
        let coords = Coords(vec4f(vertex.u, vertex.v, extra.second_uv), vec4f(), vec4f());
        width *= dot(sample_map(styles[style].hull.width_map, coords), styles[style].hull.width_channel);
        width *= select(1.0, unpack4x8unorm(extra.color).r, styles[style].hull.vertex_width != 0);
    }
    let normal = select(vertex.normal, extra.welded, uses(style, FEATURE_WELD));
    let kind = styles[style].hull.kind;
    if kind == HULL_OBJECT {
        return hull_object(draw, normal, width.x);
    }
    // A welded normal is longer at a corner, so that each face there moves by the full width.
    let turned = draws[draw].normal_matrix * normal;
    let n = turned * sqrt(dot(normal, normal) / max(dot(turned, turned), 1e-30));
    if kind == HULL_VIEW {
        return hull_view(n, styles[style].hull.normal_z, width.x);
    }
    if kind == HULL_CLIP {
        return hull_clip(n, -position.z, width.x);
    }
    let offset = hull_even(n, -position.z, width, styles[style].hull.perspective);
    return select(offset, along_ray(offset, position), uses(style, FEATURE_WELD));
}

// Where a draw puts a vertex, in view space.
fn place(draw: u32, index: u32, vertex: Vertex) -> vec3f {
    let position = (draws[draw].view_from_object * vec4f(vertex.position, 1.0)).xyz;
    if has(FEATURES_IN_USE, FEATURE_HULL) & has(draws[draw].flags, DRAW_HULL) {
        return position + hull_offset(draw, index, vertex, position);
    }
    return position;
}

fn project(view: u32, draw: u32, index: u32) -> vec4f {
    return frame.views[view].clip_from_view * vec4f(place(draw, index, vertices[index]), 1.0);
}

// Positive inside a clipping plane: the near one, then the four of the guard band.
fn inside_plane(view: u32, plane: u32, clip: vec4f) -> f32 {
    let reach = GUARD_BAND * clip.w;
    let sides = vec4f(reach - clip.x, reach + clip.x, reach - clip.y, reach + clip.y);
    return select(sides[(plane - 1) & 3], frame.views[view].near * clip.w - clip.z, plane == 0);
}

// Where an edge leaves a plane. Starting from the inner end gives both triangles on the edge the same point.
fn cut_edge(inner: vec4f, outer: vec4f, inner_distance: f32, outer_distance: f32) -> vec4f {
    return inner + (outer - inner) * (inner_distance / (inner_distance - outer_distance));
}

// A vertex on the pixel grid.
struct Corner {
    at: vec2i,
    nearness: f32,
    // A bit for each clipping plane that it lies outside. With any, the rest means nothing.
    outside: u32,
}

fn snap(view: u32, clip: vec4f) -> Corner {
    let point = clip.xyz * (1.0 / clip.w);
    let limited = clamp(point.xy, vec2f(-GUARD_BAND), vec2f(GUARD_BAND));
    let at = vec2i(round(limited * f32(1 << SUBPIXEL_SHIFT))) + (frame.views[view].size << vec2u(SUBPIXEL_SHIFT - 1));
    let outside = u32(!(inside_plane(view, 0, clip) >= 0.0)) | (u32(inside_plane(view, 1, clip) < 0.0) << 1)
        | (u32(inside_plane(view, 2, clip) < 0.0) << 2) | (u32(inside_plane(view, 3, clip) < 0.0) << 3)
        | (u32(inside_plane(view, 4, clip) < 0.0) << 4);
    return Corner(at, point.z, outside);
}

// The standard positions of one or four samples, in eighths of a pixel.
fn sample_eighths(sample: u32, sample_shift: u32) -> vec2i {
    let four = vec2i((vec2u(0x5173, 0x7531) >> vec2u(4 * sample)) & vec2u(15));
    return select(vec2i(4), four, sample_shift != 0);
}

fn sample_offset(sample: u32) -> vec2f {
    return vec2f(sample_eighths(sample, frame.views[0].sample_shift)) / 8.0;
}

fn triangle_of(draw: u32, id: u32) -> Triangle {
    return triangles[id + (draws[draw].first_triangle - draws[draw].first_id)];
}

fn corners_of(triangle: Triangle) -> vec3u {
    return vec3u(triangle.corners, triangle.corners >> 10, triangle.corners >> 20) & vec3u(1023);
}

// An even, welded hull leaves out open pieces, whose insides it would fill. Ink outlines those.
fn takes_hull(style: u32, piece: u32) -> bool {
    let solids_only = uses(style, FEATURE_WELD) & (styles[style].hull.kind == HULL_EVEN);
    return uses(style, FEATURE_HULL) & !(solids_only & has(piece, PIECE_OPEN));
}

fn is_drawn(draw: u32, triangle: Triangle) -> bool {
    return !has(draws[draw].flags, DRAW_HULL) | takes_hull(draws[draw].style, triangle.piece);
}
