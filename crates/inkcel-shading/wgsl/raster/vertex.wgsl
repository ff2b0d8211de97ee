// Moving vertices: into view space, out to the hull, and onto the pixel grid.

// Vertices are snapped to 1/256 of a pixel, as on a GPU.
const SUBPIXEL_SHIFT: u32 = 8;
// Triangles are clipped this many pixels from the centre, which keeps snapped positions exact in a float.
const GUARD_BAND: f32 = 20000.0;
const CLIP_PLANES: u32 = 5;

fn depth_from_nearness(nearness: f32) -> f32 {
    return select(1.0 / nearness, frame.camera.back - nearness, frame.camera.orthographic != 0);
}

fn hull_offset_of(draw: u32, index: u32, vertex: Vertex, position: vec3f) -> vec3f {
    let style = style_of(draw);
    var extra: Extra;
    if uses(style, FEATURE_WELD | FEATURE_HULL_WIDTH) {
        extra = extras[index];
    }
    var width = draws[draw].hull_width;
    if uses(style, FEATURE_HULL_WIDTH) {
        width *= hull_share(style, vec4f(vertex.u, vertex.v, extra.second_uv), unpack4x8unorm(extra.color));
    }
    let normal = select(vertex.normal, extra.welded, uses(style, FEATURE_WELD));
    let mesh = Placement(draws[draw].view_from_object, draws[draw].normal_matrix);
    return hull_offset(style, frame.camera, mesh, position, normal, width);
}

// Where a draw puts a vertex, in view space.
fn place(draw: u32, index: u32, vertex: Vertex) -> vec3f {
    let position = (draws[draw].view_from_object * vec4f(vertex.position, 1.0)).xyz;
    if has(FEATURES_IN_USE, FEATURE_HULL) & has(draws[draw].flags, DRAW_HULL) {
        return position + hull_offset_of(draw, index, vertex, position);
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

fn sample_offset(sample: u32) -> vec2f {
    return vec2f(sample_eighths(sample, frame.views[0].sample_shift)) / 8.0;
}

fn triangle_of(draw: u32, id: u32) -> Triangle {
    return triangles[id + (draws[draw].first_triangle - draws[draw].first_id)];
}

fn corners_of(triangle: Triangle) -> vec3u {
    return vec3u(triangle.corners, triangle.corners >> 10, triangle.corners >> 20) & vec3u(1023);
}

fn takes_hull(style: Style, piece: u32) -> bool {
    return uses(style, FEATURE_HULL) & !((style.hull.solids_only != 0) & has(piece, PIECE_OPEN));
}

fn is_drawn(draw: u32, triangle: Triangle) -> bool {
    return !has(draws[draw].flags, DRAW_HULL) | takes_hull(style_of(draw), triangle.piece);
}
