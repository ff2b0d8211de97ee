// The passes with a thread for each pixel.

override HAS_LAYERS: bool;
override HAS_LINES: bool;
override HAS_HARD_LINES: bool;

// The four samples of a pixel. With one sample, all four are that one.
struct Samples {
    colors: vec4u,
    normals: vec4u,
    tags: vec4u,
    nearness: vec4f,
}

fn bits_of(flags: vec4<bool>) -> u32 {
    return dot(vec4u(flags), vec4u(1, 2, 4, 8));
}

fn read_four(at: u32) -> vec4u {
    let step = u32(frame.views[0].sample_shift != 0);
    return vec4u(work[at], work[at + step], work[at + 2 * step], work[at + 3 * step]);
}

fn write_four(at: u32, values: vec4u) {
    work[at] = values.x;
    if frame.views[0].sample_shift != 0 {
        work[at + 1] = values.y;
        work[at + 2] = values.z;
        work[at + 3] = values.w;
    }
}

// Shades each triangle of a pixel once.
fn shade_nearest(pixel: vec2i, first: u32) -> Samples {
    let step = u32(frame.views[0].sample_shift != 0);
    let found = array(visibility[first], visibility[first + step], visibility[first + 2 * step], visibility[first + 3 * step]);
    let ids = ~vec4u(found[0].x, found[1].x, found[2].x, found[3].x);
    let nearness = bitcast<vec4f>(vec4u(found[0].y, found[1].y, found[2].y, found[3].y));
    var s = Samples(vec4u(frame.background), vec4u(0), vec4u(TAG_BACKGROUND), nearness);
    var left = ids != vec4u(NO_TRIANGLE);
    while any(left) {
        let id = select(select(ids.w, ids.z, left.z), select(ids.y, ids.x, left.x), left.x | left.y);
        let same = ids == vec4u(id);
        let fragment = shade_fragment(clusters[id >> CLUSTER_SHIFT].draw, id, pixel, bits_of(same));
        s.colors = select(s.colors, vec4u(fragment.color), same);
        s.normals = select(s.normals, vec4u(fragment.normal), same);
        s.tags = select(s.tags, vec4u(fragment.tag), same);
        left &= !same;
    }
    return s;
}

// Takes the first layer to draw out of the list at `head`. The list is in no order, and short.
fn take_first_layer(head: u32) -> u32 {
    var link = head;
    var least = vec2u(0xffffffff);
    for (var at = head; work[at] != 0; at = work[at]) {
        // The id settles a tie.
        let own = vec2u(work[work[at] + 6], work[work[at] + 1]);
        if (own.x < least.x) | ((own.x == least.x) & (own.y < least.y)) {
            least = own;
            link = at;
        }
    }
    let layer = work[link];
    work[link] = work[layer];
    return layer;
}

fn blend_layers(pixel: vec2i, opaque: Samples) -> Samples {
    let head = plan.heads + pixel_index(pixel);
    var s = opaque;
    var wall = vec4f(0.0);
    while work[head] != 0 {
        let layer = take_first_layer(head);
        let id = work[layer + 1];
        let draw = clusters[id >> CLUSTER_SHIFT].draw;
        let nearness = bitcast<vec4f>(read_four(layer + 2));
        let fragment = shade_fragment(draw, id, pixel, bits_of(nearness > vec4f(0.0)));
        let shown = (nearness > vec4f(0.0)) & (nearness >= wall) & vec4((fragment.color >> 24) != 0);
        wall = select(wall, nearness, shown & vec4(styles[draws[draw].style].depth_write != 0));
        let top = fragment.color;
        s.colors = select(s.colors, vec4u(over(top, s.colors.x), over(top, s.colors.y), over(top, s.colors.z), over(top, s.colors.w)), shown);
        let takes = shown & vec4(takes_lines(fragment, s.tags.x), takes_lines(fragment, s.tags.y), takes_lines(fragment, s.tags.z), takes_lines(fragment, s.tags.w));
        s.normals = select(s.normals, vec4u(fragment.normal), takes);
        s.tags = select(s.tags, vec4u(fragment.tag), takes);
        s.nearness = select(s.nearness, nearness, takes);
    }
    return s;
}

@compute @workgroup_size(8, 8)
fn shade(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = sheet.origin + vec2i(thread.xy);
    if any(pixel > sheet.high) {
        return;
    }
    let first = sample_index(pixel, 0);
    var s = shade_nearest(pixel, first);
    let used = any(s.nearness != vec4f(0.0));
    if HAS_LAYERS {
        s = blend_layers(pixel, s);
    }
    work[plan.picture + pixel_index(pixel)] = resolve(s.colors);
    if HAS_LINES {
        write_four(plan.colors + first, s.colors);
        write_four(plan.normals + first, s.normals);
        write_four(plan.tags + first, s.tags);
    }
    // Lines read nearness later. Without them the samples are cleared here, which skips all that stayed empty.
    if select(used, HAS_LAYERS, HAS_LINES) {
        let kept = select(vec4u(0), bitcast<vec4u>(s.nearness), HAS_LINES);
        for (var sample = 0u; sample < (1u << frame.views[0].sample_shift); sample++) {
            visibility[first + sample] = vec2u(0, kept[sample]);
        }
    }
}

@compute @workgroup_size(8, 8)
fn find_lines(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = sheet.origin + vec2i(thread.xy);
    if any(pixel > sheet.high) {
        return;
    }
    if frame.lines.ink != 0 {
        let seed = seed_of(pixel);
        let at = plan.seeds + 3 * pixel_index(pixel);
        work[at] = seed.sums;
        if seed.sums != 0 {
            work[at + 1] = bitcast<u32>(seed.width);
            work[at + 2] = seed.color;
        }
    }
    if HAS_HARD_LINES {
        var colors = vec4u(0);
        for (var sample = 0u; sample < (1u << frame.views[0].sample_shift); sample++) {
            colors = select(colors, vec4u(with_hard_lines(pixel, sample)), vec4u(0, 1, 2, 3) >= vec4u(sample));
        }
        work[plan.picture + pixel_index(pixel)] = resolve(colors);
    }
}

@compute @workgroup_size(8, 8)
fn finish(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = sheet.origin + vec2i(thread.xy);
    if any(pixel > sheet.high) {
        return;
    }
    var color = work[plan.picture + pixel_index(pixel)];
    if frame.lines.ink != 0 {
        color = with_ink(color, work[plan.ink + pixel_index(pixel)]);
    }
    if frame.palette.count != 0 {
        color = with_palette(pixel, color);
    }
    work[plan.picture + pixel_index(pixel)] = color;
}
