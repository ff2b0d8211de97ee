// From a triangle and a place in the picture to the surface there.

// The weights of a triangle's corners, with their change across and down one pixel.
struct Barycentrics {
    at: vec3f,
    dx: vec3f,
    dy: vec3f,
    clockwise: bool,
}

// Where the ray through `point` meets a triangle in clip space. It needs no clipping, and is correct under perspective
// (Olano and Greer, "Triangle scan conversion using 2D homogeneous coordinates", 1997).
fn barycentrics(view: u32, clip: mat3x4f, point: vec2f) -> Barycentrics {
    let ray = point - 0.5 * vec2f(frame.views[view].size);
    let w = vec3f(clip[0].w, clip[1].w, clip[2].w);
    let x = vec3f(clip[0].x, clip[1].x, clip[2].x) - ray.x * w;
    let y = vec3f(clip[0].y, clip[1].y, clip[2].y) - ray.y * w;
    let areas = cross(x, y);
    let total = areas.x + areas.y + areas.z;
    let inverse = 1.0 / select(total, 1e-20, total == 0.0);
    let at = areas * inverse;
    let dx = cross(y, w) * inverse;
    let dy = cross(w, x) * inverse;
    return Barycentrics(at, dx - at * (dx.x + dx.y + dx.z), dy - at * (dy.x + dy.y + dy.z), total > 0.0);
}

// The camera's clip space. Its matrix is sparse, and barycentric weights have no use for z.
fn in_picture(position: vec3f) -> vec4f {
    let m = frame.views[0].clip_from_view;
    return vec4f(position.x * m[0].x, position.y * m[1].y, 0.0, position.z * m[2].w + m[3].w);
}

// Lifts a point to the tangent planes of the corners (Hanika, "Hacking the shadow terminator", 2021).
fn bulge(position: vec3f, corners: mat3x3f, normals: mat3x3f, weights: vec3f) -> vec3f {
    return normals * (weights * max(dot_columns(corners - thrice(position), normals), vec3f(0.0)));
}

fn vertex_color(word: u32) -> vec4f {
    let color = unpack4x8unorm(word);
    return vec4f(decoded(color.rgb), color.a);
}

// What is painted on a triangle.
struct Attributes {
    coords: Coords,
    color: vec4f,
    // In object space, with the sign of the bitangent.
    tangent: vec4f,
}

fn attributes_at(draw: u32, index: vec3u, uvs: mat3x2f, weights: Barycentrics) -> Attributes {
    let style = style_of(draw);
    var attributes = Attributes(Coords(), vec4f(1.0), vec4f());
    if uses(style, FEATURE_TEXTURES) {
        attributes.coords = Coords((uvs * weights.at).xyxy, (uvs * weights.dx).xyxy, (uvs * weights.dy).xyxy);
    }
    if uses(style, FEATURE_VERTEX_COLOR | FEATURE_SECOND_UV | FEATURE_NORMAL_MAP) {
        let a = extras[index.x];
        let b = extras[index.y];
        let c = extras[index.z];
        if uses(style, FEATURE_VERTEX_COLOR) {
            let colors = mat3x4f(vertex_color(a.color), vertex_color(b.color), vertex_color(c.color));
            attributes.color = saturate(colors * weights.at);
        }
        let second = mat3x2f(a.second_uv, b.second_uv, c.second_uv);
        attributes.coords.uv = vec4f(attributes.coords.uv.xy, second * weights.at);
        attributes.coords.dx = vec4f(attributes.coords.dx.xy, second * weights.dx);
        attributes.coords.dy = vec4f(attributes.coords.dy.xy, second * weights.dy);
        let tangents = mat3x3f(unpack_direction(a.tangent), unpack_direction(b.tangent), unpack_direction(c.tangent));
        attributes.tangent = vec4f(tangents * weights.at, select(1.0, -1.0, a.tangent >= 0x80000000));
    }
    if uses(style, FEATURE_FLOW) {
        attributes.coords = flowed(style.flow, attributes.coords, frame.time);
    }
    return attributes;
}

fn uvs_of(a: Vertex, b: Vertex, c: Vertex) -> mat3x2f {
    return mat3x2f(vec2f(a.u, a.v), vec2f(b.u, b.v), vec2f(c.u, c.v));
}

fn vertex_indices(id: u32, triangle: Triangle) -> vec3u {
    return corners_of(triangle) + clusters[id >> CLUSTER_SHIFT].first_vertex;
}

fn clip_corners(view: u32, draw: u32, id: u32) -> mat3x4f {
    let index = vertex_indices(id, triangle_of(draw, id));
    return mat3x4f(project(view, draw, index.x), project(view, draw, index.y), project(view, draw, index.z));
}

fn surface_at(draw: u32, id: u32, triangle: Triangle, point: vec2f) -> Surface {
    let style = style_of(draw);
    let index = vertex_indices(id, triangle);
    let a = vertices[index.x];
    let b = vertices[index.y];
    let c = vertices[index.z];
    let corners = mat3x3f(place(draw, index.x, a), place(draw, index.y, b), place(draw, index.z, c));
    let weights = barycentrics(0, mat3x4f(in_picture(corners[0]), in_picture(corners[1]), in_picture(corners[2])), point);
    let attributes = attributes_at(draw, index, uvs_of(a, b, c), weights);

    let mirrored = has(draws[draw].flags, DRAW_MIRRORED);
    let flips = uses(style, FEATURE_TWO_SIDED) & !has(draws[draw].flags, DRAW_HULL);
    let side = select(1.0, -1.0, flips & (weights.clockwise != mirrored));
    let normals = mat3x3f(a.normal, b.normal, c.normal);
    let position = corners * weights.at;
    let normal = normalize(draws[draw].normal_matrix * (normals * weights.at) * side);
    let to_eye = select(-normalize(position), vec3f(0.0, 0.0, 1.0), frame.camera.orthographic != 0);
    var s = Surface(
        thrice(position), thrice(normal), normal, to_eye, vec3f(),
        attributes.coords, attributes.color, draws[draw].model_from_view, 0.5 - fract(point),
    );
    if uses(style, FEATURE_SLOPES) {
        let turned = draws[draw].normal_matrix * normals * side;
        let across = weights.at + weights.dx;
        let down = weights.at + weights.dy;
        s.positions = mat3x3f(position, corners * across, corners * down);
        s.normals = mat3x3f(normal, normalize(turned * across), normalize(turned * down));
        if uses(style, FEATURE_SHADOWS) {
            s.bulge = bulge(position, corners, turned, weights.at);
        }
    }
    if uses(style, FEATURE_NORMAL_MAP | FEATURE_SPHERE) {
        let along = normalize((draws[draw].view_from_object * vec4f(attributes.tangent.xyz, 0.0)).xyz);
        let tangent = vec4f(along, select(attributes.tangent.w, -attributes.tangent.w, mirrored)) * side;
        s.normals = shading_normals(style, s, tangent, draws[draw].center);
    }
    return s;
}
