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
    let at = first + step * vec4u(0, 1, 2, 3);
    let found = array(visibility[at.x], visibility[at.y], visibility[at.z], visibility[at.w]);
    let ids = vec4u(found[0].x, found[1].x, found[2].x, found[3].x) - 1;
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

// Whether layer `a` is drawn before `b`. The id settles a tie.
fn comes_before(a: u32, b: u32) -> bool {
    return (work[a + 6] < work[b + 6]) | ((work[a + 6] == work[b + 6]) & (work[a + 1] < work[b + 1]));
}

// Merges each two runs of `run` layers of the list at `head`, and gives the length of the list.
fn merge_runs(head: u32, run: u32) -> u32 {
    var tail = head;
    var rest = work[head];
    var count = 0u;
    while rest != 0 {
        var next = vec2u(rest);
        var left = vec2u(0, run);
        for (; (left.x < run) & (next.y != 0); left.x++) {
            next.y = work[next.y];
        }
        while (left.x > 0) | ((left.y > 0) & (next.y != 0)) {
            let second = (left.x == 0) || ((left.y > 0) && (next.y != 0) && comes_before(next.y, next.x));
            let layer = select(next.x, next.y, second);
            next = select(vec2u(work[layer], next.y), vec2u(next.x, work[layer]), second);
            left -= select(vec2u(1, 0), vec2u(0, 1), second);
            work[tail] = layer;
            tail = layer;
            count++;
        }
        rest = next.y;
    }
    work[tail] = 0;
    return count;
}

// Sorts the list at `head`, and gives the first layer that is kept.
fn sort_layers(head: u32) -> u32 {
    let count = merge_runs(head, 1);
    for (var run = 2u; run < count; run *= 2) {
        merge_runs(head, run);
    }
    var first = work[head];
    for (var left = count; left > MOST_LAYERS; left--) {
        first = work[first];
    }
    return first;
}

fn over_each(top: u32, colors: vec4u) -> vec4u {
    return vec4u(over(top, colors.x), over(top, colors.y), over(top, colors.z), over(top, colors.w));
}

fn takes_lines_of_each(f: Fragment, tags: vec4u) -> vec4<bool> {
    return vec4(takes_lines(f, tags.x), takes_lines(f, tags.y), takes_lines(f, tags.z), takes_lines(f, tags.w));
}

fn blend_layers(pixel: vec2i, opaque: Samples) -> Samples {
    let head = regions.heads + pixel_index(pixel);
    var s = opaque;
    var written_nearness = vec4f(0.0);
    if work[head] == 0 {
        return s;
    }
    let first = sort_layers(head);
    work[head] = 0;
    for (var layer = first; layer != 0; layer = work[layer]) {
        let id = work[layer + 1];
        let draw = clusters[id >> CLUSTER_SHIFT].draw;
        let nearness = bitcast<vec4f>(read_four(layer + 2));
        let fragment = shade_fragment(draw, id, pixel, bits_of(nearness > vec4f(0.0)));
        let shown = (nearness > vec4f(0.0)) & (nearness >= written_nearness) & vec4((fragment.color >> 24) != 0);
        written_nearness = select(written_nearness, nearness, shown & vec4(styles[draws[draw].style].depth_write != 0));
        s.colors = select(s.colors, over_each(fragment.color, s.colors), shown);
        let takes = shown & takes_lines_of_each(fragment, s.tags);
        s.normals = select(s.normals, vec4u(fragment.normal), takes);
        s.tags = select(s.tags, vec4u(fragment.tag), takes);
        s.nearness = select(s.nearness, nearness, takes);
    }
    return s;
}

@compute @workgroup_size(8, 8)
fn shade(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = viewport.origin + vec2i(thread.xy);
    if any(pixel > viewport.high) {
        return;
    }
    let first = sample_index(pixel, 0);
    var s = shade_nearest(pixel, first);
    let used = any(s.nearness != vec4f(0.0));
    if HAS_LAYERS {
        s = blend_layers(pixel, s);
    }
    work[regions.picture + pixel_index(pixel)] = resolve(s.colors);
    if HAS_LINES {
        write_four(regions.colors + first, s.colors);
        write_four(regions.normals + first, s.normals);
        write_four(regions.tags + first, s.tags);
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
    let pixel = viewport.origin + vec2i(thread.xy);
    if any(pixel > viewport.high) {
        return;
    }
    if frame.lines.ink != 0 {
        let seed = seed_of(pixel);
        let at = regions.seeds + 3 * pixel_index(pixel);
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
        work[regions.picture + pixel_index(pixel)] = resolve(colors);
    }
}

@compute @workgroup_size(8, 8)
fn finish(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = viewport.origin + vec2i(thread.xy);
    if any(pixel > viewport.high) {
        return;
    }
    var color = work[regions.picture + pixel_index(pixel)];
    if frame.lines.ink != 0 {
        color = with_ink(color, work[regions.ink + pixel_index(pixel)]);
    }
    if frame.palette.count != 0 {
        color = with_palette(pixel, color);
    }
    work[regions.picture + pixel_index(pixel)] = color;
}
