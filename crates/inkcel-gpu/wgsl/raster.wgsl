// Rasterising in compute. One thread draws a small triangle. It queues any other, once for each block that it may
// touch, and a second dispatch gives each of those a workgroup.

const PASS_NEAREST: u32 = 0;
const PASS_IDS: u32 = 1;
const PASS_SHADOW: u32 = 2;
const PASS_BLEND: u32 = 3;
override PASS: u32;
override HAS_CUTOUTS: bool;

// The most pixels that one thread walks.
const THREAD_PIXELS: i32 = 160;
const BLOCK_SHIFT: u32 = 6;

fn counter() -> u32 {
    return select(select(sheet.view, ID_COUNTER, PASS == PASS_IDS), BLEND_COUNTER, PASS == PASS_BLEND);
}

fn belongs_to_pass(draw: u32) -> bool {
    if PASS == PASS_SHADOW {
        return has(draws[draw].flags, DRAW_CASTS_SHADOW);
    }
    return has(draws[draw].flags, DRAW_BLEND) == (PASS == PASS_BLEND);
}

fn add_layer(pixel: vec2i, id: u32, nearness: vec4f) {
    let number = atomicAdd(&work[LAYER_COUNTER], 1u);
    if number < plan.layer_capacity {
        let at = plan.layers + LAYER_WORDS * number;
        atomicStore(&work[at], atomicExchange(&work[plan.heads + pixel_index(pixel)], at));
        atomicStore(&work[at + 1], id);
        for (var sample = 0u; sample < 4; sample++) {
            atomicStore(&work[at + 2 + sample], bitcast<u32>(nearness[sample]));
        }
    }
}

// Draws the samples `covered` of a pixel.
fn draw_pixel(draw: u32, id: u32, t: Setup, pixel: vec2i, covered: u32) {
    let sample_shift = frame.views[sheet.view].sample_shift;
    let first = pixel_index(pixel) << sample_shift;
    var shown = vec4f(0.0);
    for (var left = covered; left != 0; left &= left - 1) {
        let sample = firstTrailingBit(left);
        let at = sample_position(pixel, sample);
        let nearness = nearness_at(t.nearness, t.slope, vec2f(at - t.anchor));
        if !(nearness >= frame.views[sheet.view].far) {
            continue;
        }
        if PASS == PASS_BLEND {
            shown = select(shown, vec4f(nearness), (vec4u(0, 1, 2, 3) == vec4u(sample)) & vec4(nearness >= sample_nearness(first + sample)));
            continue;
        }
        if HAS_CUTOUTS && has(draws[draw].flags, DRAW_CUTOUT | DRAW_BLEND) {
            if !is_solid(sheet.view, draw, id, vec2f(at) / f32(1 << SUBPIXEL_SHIFT)) {
                continue;
            }
        }
        if PASS == PASS_SHADOW {
            let at = plan.shadows + frame.views[sheet.view].first_texel + first;
            atomicMax(&work[at], shadow_texel(nearness, styles[draws[draw].style].caster));
        } else {
            keep_nearest(first + sample, bitcast<u32>(nearness), id, PASS == PASS_IDS);
        }
    }
    if any(shown > vec4f(0.0)) {
        add_layer(pixel, id, shown);
    }
}

fn sample_position(pixel: vec2i, sample: u32) -> vec2i {
    return (pixel << vec2u(SUBPIXEL_SHIFT)) + (sample_eighths(sample, frame.views[sheet.view].sample_shift) << vec2u(SUBPIXEL_SHIFT - 3));
}

// A bit for each sample that the view has.
fn all_samples() -> u32 {
    return select(1u, 15u, frame.views[sheet.view].sample_shift != 0);
}

fn bits_of(flags: vec4<bool>) -> u32 {
    return dot(vec4u(flags), vec4u(1, 2, 4, 8)) & all_samples();
}

fn draw_small(draw: u32, id: u32, t: Setup) {
    let corner = t.low << vec2u(SUBPIXEL_SHIFT);
    let ab = small_edge(t.a, t.b, corner);
    let bc = small_edge(t.b, t.c, corner);
    let ca = small_edge(t.c, t.a, corner);
    let s = array(sample_position(vec2i(), 0), sample_position(vec2i(), 1), sample_position(vec2i(), 2), sample_position(vec2i(), 3));
    let xs = vec4i(s[0].x, s[1].x, s[2].x, s[3].x);
    let ys = vec4i(s[0].y, s[1].y, s[2].y, s[3].y);
    let size = t.high - t.low;
    var pixel = vec2i(0);
    // One loop over all pixels keeps the threads of a warp together, whatever the shapes of their triangles.
    while pixel.y < size.y {
        let x = xs + (pixel.x << SUBPIXEL_SHIFT);
        let y = ys + (pixel.y << SUBPIXEL_SHIFT);
        let values = (ab.x + ab.y * x + ab.z * y) | (bc.x + bc.y * x + bc.z * y) | (ca.x + ca.y * x + ca.z * y);
        draw_pixel(draw, id, t, t.low + pixel, bits_of(values >= vec4i(0)));
        pixel = select(pixel + vec2i(1, 0), vec2i(0, pixel.y + 1), pixel.x + 1 == size.x);
    }
}

// What clipping leaves of a triangle (Sutherland and Hodgman). Each plane can add one corner.
struct Polygon {
    points: array<vec4f, 3 + CLIP_PLANES>,
    count: u32,
}

fn clipped(clip: mat3x4f) -> Polygon {
    var polygon = Polygon(array(clip[0], clip[1], clip[2], vec4f(), vec4f(), vec4f(), vec4f(), vec4f()), 3);
    for (var plane = 0u; plane < CLIP_PLANES; plane++) {
        var before = polygon;
        polygon.count = 0;
        for (var i = 0u; i < before.count; i++) {
            let point = before.points[i];
            let next = before.points[select(i + 1, 0u, i + 1 == before.count)];
            let depths = vec2f(inside_plane(sheet.view, plane, point), inside_plane(sheet.view, plane, next));
            let inside = depths.x >= 0.0;
            if inside & (polygon.count < 3 + CLIP_PLANES) {
                polygon.points[polygon.count] = point;
                polygon.count++;
            }
            if (inside != (depths.y >= 0.0)) & (polygon.count < 3 + CLIP_PLANES) {
                let ordered = select(depths.yx, depths, inside);
                polygon.points[polygon.count] = cut_edge(select(next, point, inside), select(point, next, inside), ordered.x, ordered.y);
                polygon.count++;
            }
        }
    }
    return polygon;
}

fn clip_corners(draw: u32, id: u32) -> mat3x4f {
    let index = vertex_indices(id, triangle_of(draw, id));
    return mat3x4f(project(sheet.view, draw, index.x), project(sheet.view, draw, index.y), project(sheet.view, draw, index.z));
}

// Piece 0 is the whole triangle. The others are the fan of what clipping leaves.
fn set_up_piece(draw: u32, clip: mat3x4f, piece: u32) -> Setup {
    var corners = clip;
    if piece > 0 {
        var polygon = clipped(clip);
        if piece + 1 >= polygon.count {
            return Setup();
        }
        corners = mat3x4f(polygon.points[0], polygon.points[piece], polygon.points[piece + 1]);
    }
    return set_up(draw, snap(sheet.view, corners[0]), snap(sheet.view, corners[1]), snap(sheet.view, corners[2]));
}

// Whether the corner of a block that lies furthest inside an edge is inside it.
fn edge_reaches(start: vec2i, end: vec2i, block: vec2i) -> bool {
    let corner = block + vec2i(vec2((end.y < start.y), (end.x > start.x)));
    return inside_edge(start, end, corner << vec2u(BLOCK_SHIFT + SUBPIXEL_SHIFT));
}

// An entry of the queue is an id, then the piece and the block's row and column.
fn enqueue(id: u32, piece: u32, t: Setup) {
    if any(t.high <= t.low) {
        return;
    }
    let first = t.low >> vec2u(BLOCK_SHIFT);
    let last = (t.high - 1) >> vec2u(BLOCK_SHIFT);
    // The first round counts, so that one atomic reserves the room for the second to fill.
    var next = 0u;
    for (var round = 0; round < 2; round++) {
        for (var y = first.y; y <= last.y; y++) {
            for (var x = first.x; x <= last.x; x++) {
                let block = vec2i(x, y);
                if edge_reaches(t.a, t.b, block) & edge_reaches(t.b, t.c, block) & edge_reaches(t.c, t.a, block) {
                    if (round == 1) & (next < plan.queue_capacity) {
                        atomicStore(&work[plan.queue + 2 * next], id);
                        atomicStore(&work[plan.queue + 2 * next + 1], (piece << 28) | (u32(y) << 14) | u32(x));
                    }
                    next++;
                }
            }
        }
        if round == 0 {
            next = atomicAdd(&work[counter()], next);
        }
    }
}

@compute @workgroup_size(CLUSTER_SIZE)
fn draw_clusters(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) thread: u32) {
    let cluster = group.y * groups.x + group.x;
    if cluster >= plan.cluster_count {
        return;
    }
    let draw = clusters[cluster].draw;
    let id = (cluster << CLUSTER_SHIFT) | thread;
    if !belongs_to_pass(draw) || id - draws[draw].first_id >= draws[draw].triangle_count || !is_drawn(draw, triangle_of(draw, id)) {
        return;
    }
    let clip = clip_corners(draw, id);
    let a = snap(sheet.view, clip[0]);
    let b = snap(sheet.view, clip[1]);
    let c = snap(sheet.view, clip[2]);
    if (a.outside | b.outside | c.outside) == 0 {
        let t = set_up(draw, a, b, c);
        let size = t.high - t.low;
        if any(size <= vec2i(0)) {
            return;
        }
        if is_small(t.a, t.b, t.c) & (size.x * size.y <= THREAD_PIXELS) {
            draw_small(draw, id, t);
        } else {
            enqueue(id, 0, t);
        }
    } else if (a.outside & b.outside & c.outside) == 0 {
        for (var piece = 1u; piece <= CLIP_PLANES + 1; piece++) {
            enqueue(id, piece, set_up_piece(draw, clip, piece));
        }
    }
}

@compute @workgroup_size(8, 8)
fn draw_queue(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let count = min(read(counter()), plan.queue_capacity);
    for (var entry = group.x; entry < count; entry += groups.x) {
        let id = read(plan.queue + 2 * entry);
        let place = read(plan.queue + 2 * entry + 1);
        let draw = clusters[id >> CLUSTER_SHIFT].draw;
        let t = set_up_piece(draw, clip_corners(draw, id), place >> 28);
        let block = vec2i(vec2u(place, place >> 14) & vec2u(0x3fff)) << vec2u(BLOCK_SHIFT);
        let low = max(t.low, block) + vec2i(thread.xy);
        let high = min(t.high, block + (1 << BLOCK_SHIFT));
        for (var y = low.y; y < high.y; y += 8) {
            for (var x = low.x; x < high.x; x += 8) {
                let pixel = vec2i(x, y);
                let covered = vec4(
                    covers(t.a, t.b, t.c, sample_position(pixel, 0)),
                    covers(t.a, t.b, t.c, sample_position(pixel, 1)),
                    covers(t.a, t.b, t.c, sample_position(pixel, 2)),
                    covers(t.a, t.b, t.c, sample_position(pixel, 3)),
                );
                draw_pixel(draw, id, t, pixel, bits_of(covered));
            }
        }
    }
}
