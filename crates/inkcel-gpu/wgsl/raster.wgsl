// Rasterising in compute. A thread draws a small triangle. It queues any other, once for each block that it may touch,
// and a second dispatch gives each of those a workgroup.
//
// A few clusters cannot keep a GPU busy, so each is then dispatched several times along z, as *slices* that take a
// triangle's rows in turn.

override TARGET: u32;
override HAS_CUTOUTS: bool;
override SAMPLE_SHIFT: u32;

// The most pixels that one thread walks.
const THREAD_PIXELS: i32 = 128;
const BLOCK_SHIFT: u32 = 5;

// Which of how many slices a thread is in.
struct Slice {
    index: i32,
    count: i32,
}

fn counter() -> u32 {
    let of_pass = select(select(viewport.view, ID_COUNTER, TARGET == TARGET_IDS), BLEND_COUNTER, TARGET == TARGET_BLEND);
    return regions.counters + of_pass;
}

fn belongs_to_target(draw: u32) -> bool {
    if TARGET == TARGET_SHADOW {
        return has(draws[draw].flags, DRAW_CASTS_SHADOW);
    }
    return has(draws[draw].flags, DRAW_BLEND) == (TARGET == TARGET_BLEND);
}

fn add_layer(draw: u32, pixel: vec2i, id: u32, nearness: vec4f) {
    let number = atomicAdd(&work[regions.counters + LAYER_COUNTER], 1u);
    if number < regions.layer_capacity {
        let at = regions.layers + LAYER_WORDS * number;
        atomicStore(&work[at], atomicExchange(&work[regions.heads + pixel_index(pixel)], at));
        atomicStore(&work[at + LAYER_ID], id);
        atomicStore(&work[at + LAYER_ORDER], layer_order(draw, greatest(nearness)));
        for (var sample = 0u; sample < 4; sample++) {
            atomicStore(&work[at + LAYER_NEARNESS + sample], bitcast<u32>(nearness[sample]));
        }
    }
}

fn sample_position(pixel: vec2i, sample: u32) -> vec2i {
    return (pixel << vec2u(SUBPIXEL_SHIFT)) + (sample_eighths(sample, SAMPLE_SHIFT) << vec2u(SUBPIXEL_SHIFT - 3));
}

fn sample_positions(p: vec2i) -> array<vec2i, 4> {
    return array(sample_position(p, 0), sample_position(p, 1), sample_position(p, 2), sample_position(p, 3));
}

// Draws one covered sample, whose pixel's samples start at `first`. A blended one is not drawn yet: this gives its
// nearness if it shows.
fn draw_sample(draw: u32, id: u32, t: Setup, pixel: vec2i, first: u32, sample: u32) -> f32 {
    let at = sample_position(pixel, sample);
    let nearness = nearness_at(t.nearness, t.slope, vec2f(at - t.anchor));
    if TARGET == TARGET_BLEND {
        var opaque = sample_nearness(first + sample);
        if has_film() {
            opaque = max(opaque, sample_nearness(first + sample + regions.hull_samples));
        }
        return select(0.0, nearness, nearness >= opaque);
    }
    if !(nearness >= select(frame.views[0].far, 0.0, TARGET == TARGET_SHADOW)) {
        return 0.0;
    }
    if TARGET == TARGET_SHADOW {
        let at = regions.shadows + frame.views[viewport.view].first_texel + first;
        atomicMax(&work[at], shadow_texel(nearness, styles[draws[draw].style].caster));
    } else {
        let is_apart = has_film() && has(draws[draw].flags, DRAW_HULL);
        let index = first + sample + select(0u, regions.hull_samples, is_apart);
        keep_nearest(index, bitcast<u32>(nearness), id, TARGET == TARGET_IDS);
    }
    return 0.0;
}

// Those of the samples `covered` where a cut-out surface is there.
fn solid_samples(draw: u32, id: u32, pixel: vec2i, covered: vec4<bool>) -> vec4<bool> {
    var solid = covered;
    for (var sample = 0u; sample < (1u << SAMPLE_SHIFT); sample++) {
        let point = vec2f(sample_position(pixel, sample)) / f32(1 << SUBPIXEL_SHIFT);
        if covered[sample] && !is_solid(viewport.view, draw, id, point) {
            solid &= vec4u(0, 1, 2, 3) != vec4u(sample);
        }
    }
    return solid;
}

fn draw_pixel(draw: u32, id: u32, t: Setup, pixel: vec2i, covered: vec4<bool>) {
    var drawn = covered & vec4(true, vec3(SAMPLE_SHIFT != 0));
    if !any(drawn) {
        return;
    }
    if HAS_CUTOUTS && has(draws[draw].flags, DRAW_CUTOUT | DRAW_BLEND) {
        drawn = solid_samples(draw, id, pixel, drawn);
    }
    let inside = pixel - viewport.origin;
    let first = u32(inside.y * viewport.stride + inside.x) << SAMPLE_SHIFT;
    var shown = vec4f(0.0);
    if drawn.x {
        shown.x = draw_sample(draw, id, t, pixel, first, 0);
    }
    if drawn.y {
        shown.y = draw_sample(draw, id, t, pixel, first, 1);
    }
    if drawn.z {
        shown.z = draw_sample(draw, id, t, pixel, first, 2);
    }
    if drawn.w {
        shown.w = draw_sample(draw, id, t, pixel, first, 3);
    }
    if any(shown > vec4f(0.0)) {
        add_layer(draw, pixel, id, shown);
    }
}

fn draw_small(draw: u32, id: u32, t: Setup, slice: Slice) {
    let corner = t.low << vec2u(SUBPIXEL_SHIFT);
    let ab = small_edge(t.a, t.b, corner);
    let bc = small_edge(t.b, t.c, corner);
    let ca = small_edge(t.c, t.a, corner);
    let size = t.high - t.low;
    var pixel = vec2i(0, slice.index);
    // One loop over all pixels keeps the threads of a warp together, whatever the shapes of their triangles.
    while pixel.y < size.y {
        let s = sample_positions(pixel);
        let x = vec4i(s[0].x, s[1].x, s[2].x, s[3].x);
        let y = vec4i(s[0].y, s[1].y, s[2].y, s[3].y);
        let values = (ab.x + ab.y * x + ab.z * y) | (bc.x + bc.y * x + bc.z * y) | (ca.x + ca.y * x + ca.z * y);
        draw_pixel(draw, id, t, t.low + pixel, values >= vec4i(0));
        pixel = select(pixel + vec2i(1, 0), vec2i(0, pixel.y + slice.count), pixel.x + 1 == size.x);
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
            let depths = vec2f(inside_plane(viewport.view, plane, point), inside_plane(viewport.view, plane, next));
            let inside = depths.x >= 0.0;
            if inside & (polygon.count < 3 + CLIP_PLANES) {
                polygon.points[polygon.count] = point;
                polygon.count++;
            }
            if (inside != (depths.y >= 0.0)) & (polygon.count < 3 + CLIP_PLANES) {
                let ordered = select(depths.yx, depths, inside);
                let inner = select(next, point, inside);
                polygon.points[polygon.count] = cut_edge(inner, select(point, next, inside), ordered.x, ordered.y);
                polygon.count++;
            }
        }
    }
    return polygon;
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
    return set_up(draw, snap(viewport.view, corners[0]), snap(viewport.view, corners[1]), snap(viewport.view, corners[2]));
}

// The least x and the negative of the greatest x of an edge between two heights, or far outside if it is not there.
fn span_of(start: vec2i, end: vec2i, heights: vec2i) -> vec2f {
    let top = max(heights.x, min(start.y, end.y));
    let bottom = min(heights.y, max(start.y, end.y));
    let x = f32(start.x) + vec2f(vec2i(top, bottom) - start.y) * (f32(end.x - start.x) / f32(end.y - start.y));
    return select(vec2f(min(x.x, x.y), -max(x.x, x.y)), vec2f(1e9), (top > bottom) | (start.y == end.y));
}

// An entry of the queue is an id, then the piece and the block's row and column.
fn enqueue(id: u32, piece: u32, t: Setup, slice: Slice) {
    if any(t.high <= t.low) {
        return;
    }
    for (var row = (t.low.y >> BLOCK_SHIFT) + slice.index; row <= ((t.high.y - 1) >> BLOCK_SHIFT); row += slice.count) {
        let heights = vec2i(row, row + 1) << vec2u(BLOCK_SHIFT + SUBPIXEL_SHIFT);
        let span = min(span_of(t.a, t.b, heights), min(span_of(t.b, t.c, heights), span_of(t.c, t.a, heights)));
        let pixels = vec2i(span / f32(1 << SUBPIXEL_SHIFT));
        let first = max(pixels.x - 1, t.low.x) >> BLOCK_SHIFT;
        let count = u32(max((min(1 - pixels.y, t.high.x - 1) >> BLOCK_SHIFT) + 1 - first, 0));
        let next = atomicAdd(&work[counter()], count);
        for (var i = 0u; (i < count) & (next + i < regions.queue_capacity); i++) {
            let at = regions.queue + QUEUE_WORDS * (next + i);
            atomicStore(&work[at], id);
            atomicStore(&work[at + 1], (piece << 28) | (u32(row) << 14) | (u32(first) + i));
        }
    }
}

@compute @workgroup_size(CLUSTER_SIZE)
fn draw_clusters(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let cluster = group.y * groups.x + group.x;
    if cluster >= regions.cluster_count {
        return;
    }
    let draw = clusters[cluster].draw;
    let id = (cluster << CLUSTER_SHIFT) | thread;
    let exists = id - draws[draw].first_id < draws[draw].triangle_count;
    if !belongs_to_target(draw) || !exists || !is_drawn(draw, triangle_of(draw, id)) {
        return;
    }
    let slice = Slice(i32(group.z), i32(groups.z));
    let clip = clip_corners(viewport.view, draw, id);
    let a = snap(viewport.view, clip[0]);
    let b = snap(viewport.view, clip[1]);
    let c = snap(viewport.view, clip[2]);
    if (a.outside | b.outside | c.outside) == 0 {
        let t = set_up(draw, a, b, c);
        let size = t.high - t.low;
        if any(size <= vec2i(0)) {
            return;
        }
        if is_small(t.a, t.b, t.c) & (size.x * size.y <= THREAD_PIXELS * slice.count) {
            draw_small(draw, id, t, slice);
        } else {
            enqueue(id, 0, t, slice);
        }
    } else if (a.outside & b.outside & c.outside) == 0 {
        for (var piece = 1u; piece <= CLIP_PLANES + 1; piece++) {
            enqueue(id, piece, set_up_piece(draw, clip, piece), slice);
        }
    }
}

@compute @workgroup_size(8, 8)
fn draw_queue(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_id) thread: vec3u,
) {
    let count = min(read(counter()), regions.queue_capacity);
    for (var entry = group.x; entry < count; entry += groups.x) {
        let id = read(regions.queue + QUEUE_WORDS * entry);
        let place = read(regions.queue + QUEUE_WORDS * entry + 1);
        let draw = clusters[id >> CLUSTER_SHIFT].draw;
        let t = set_up_piece(draw, clip_corners(viewport.view, draw, id), place >> 28);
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
                draw_pixel(draw, id, t, pixel, covered);
            }
        }
    }
}
