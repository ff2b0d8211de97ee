// The passes with a thread for each pixel.

override HAS_LAYERS: bool;
override HAS_LINES: bool;
override HAS_HARD_LINES: bool;
override HAS_NEARNESS: bool;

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

// Whether `pixel` is one of those that this band gives to the planes. The others are its margin.
fn is_own(pixel: vec2i) -> bool {
    return (pixel.y >= regions.own_rows.x) & (pixel.y < regions.own_rows.y);
}

fn has_plane(plane: u32) -> bool {
    return has(frame.planes, 1u << plane) & (MAY_HAVE_FILM | (plane < PLANE_LINES));
}

fn address_in(plane: u32, pixel: vec2i) -> u32 {
    return regions.planes + countOneBits(frame.planes & ((1u << plane) - 1)) * regions.plane_words + pixel_index(pixel);
}

fn put(plane: u32, pixel: vec2i, word: u32) {
    if has_plane(plane) {
        work[address_in(plane, pixel)] = word;
    }
}

var<private> films: array<FilmSample, 4>;

fn set_film(sample: u32, film: FilmSample, is_covered: bool, is_under_hull: bool) {
    if is_covered {
        let hull = films[sample].lines;
        films[sample] = film;
        films[sample].lines = select(film.lines, hull, is_under_hull);
    }
}

// What the visibility buffer holds in the samples of a pixel.
struct Visible {
    ids: vec4u,
    nearness: vec4u,
}

fn visible_from(first: u32) -> Visible {
    let at = first + u32(frame.views[0].sample_shift != 0) * vec4u(0, 1, 2, 3);
    let found = array(visibility[at.x], visibility[at.y], visibility[at.z], visibility[at.w]);
    let ids = vec4u(found[0].x, found[1].x, found[2].x, found[3].x);
    return Visible(ids, vec4u(found[0].y, found[1].y, found[2].y, found[3].y));
}

// Shades each triangle of a pixel once. For a film, it then shades those that hulls hide.
fn shade_nearest(pixel: vec2i, first: u32) -> Samples {
    var found = visible_from(first);
    var hidden = vec4u(0);
    if has_film() && regions.hull_samples != 0 {
        let hulls = visible_from(first + regions.hull_samples);
        let on_top = (hulls.nearness > found.nearness) | ((hulls.nearness == found.nearness) & (hulls.ids > found.ids));
        hidden = select(hidden, found.ids, on_top);
        found = Visible(select(found.ids, hulls.ids, on_top), select(found.nearness, hulls.nearness, on_top));
    }
    var s = Samples(vec4u(frame.background), vec4u(0), vec4u(TAG_BACKGROUND), bitcast<vec4f>(found.nearness));
    var ids = found.ids - 1;
    var left = ids != vec4u(NO_TRIANGLE);
    var is_under_hull = false;
    while any(left) {
        let id = select(select(ids.w, ids.z, left.z), select(ids.y, ids.x, left.x), left.x | left.y);
        let same = ids == vec4u(id);
        let fragment = shade_fragment(clusters[id >> CLUSTER_SHIFT].draw, id, pixel, bits_of(same));
        let seen = same & vec4(!is_under_hull);
        s.colors = select(s.colors, vec4u(fragment.color), seen);
        s.normals = select(s.normals, vec4u(fragment.normal), seen);
        s.tags = select(s.tags, vec4u(fragment.tag), seen);
        left &= !same;
        if has_film() {
            set_film(0, fragment.film, same.x, is_under_hull);
            set_film(1, fragment.film, same.y, is_under_hull);
            set_film(2, fragment.film, same.z, is_under_hull);
            set_film(3, fragment.film, same.w, is_under_hull);
            if !any(left) && !is_under_hull {
                is_under_hull = true;
                ids = hidden - 1;
                left = ids != vec4u(NO_TRIANGLE);
            }
        }
    }
    return s;
}

fn opaque_sample(s: Samples, sample: u32) -> Blended {
    return Blended(s.colors[sample], s.normals[sample], s.tags[sample], s.nearness[sample], 0.0);
}

fn blend_sample(sample: u32, fragment: Fragment, nearness: vec4f, writes_depth: bool, under: Blended) -> Blended {
    if has_film() && layer_shows(nearness[sample], under.written) {
        films[sample] = film_over(fragment.film, films[sample]);
    }
    return blend(Layer(fragment.color, fragment.normal, fragment.tag, nearness[sample], writes_depth), under);
}

fn blend_layers(pixel: vec2i, opaque: Samples) -> Samples {
    let head = regions.heads + pixel_index(pixel);
    if work[head] == 0 {
        return opaque;
    }
    var a = opaque_sample(opaque, 0);
    var b = opaque_sample(opaque, 1);
    var c = opaque_sample(opaque, 2);
    var d = opaque_sample(opaque, 3);
    for (var layer = sort_layers(head); layer != 0; layer = work[layer]) {
        let id = work[layer + LAYER_ID];
        let draw = clusters[id >> CLUSTER_SHIFT].draw;
        let nearness = bitcast<vec4f>(read_four(layer + LAYER_NEARNESS));
        let fragment = shade_fragment(draw, id, pixel, bits_of(nearness > vec4f(0.0)));
        let writes_depth = styles[draws[draw].style].depth_write != 0;
        if (fragment.color >> 24) != 0 {
            a = blend_sample(0, fragment, nearness, writes_depth, a);
            b = blend_sample(1, fragment, nearness, writes_depth, b);
            c = blend_sample(2, fragment, nearness, writes_depth, c);
            d = blend_sample(3, fragment, nearness, writes_depth, d);
        }
    }
    return Samples(
        vec4u(a.color, b.color, c.color, d.color),
        vec4u(a.normal, b.normal, c.normal, d.normal),
        vec4u(a.tag, b.tag, c.tag, d.tag),
        vec4f(a.nearness, b.nearness, c.nearness, d.nearness),
    );
}

fn put_planes(pixel: vec2i, s: Samples) {
    put(PLANE_PICTURE, pixel, resolve(s.colors));
    if HAS_NEARNESS {
        let nearness = select(s.nearness, vec4f(0.0), s.tags == vec4u(TAG_BACKGROUND));
        put(PLANE_NEARNESS, pixel, bitcast<u32>(greatest(nearness)));
    }
    if has_film() {
        var developed = develop(films[0], films[1], films[2], films[3]);
        for (var plane = PLANE_LINES; (frame.planes >> plane) != 0; plane++) {
            put(plane, pixel, developed[plane - PLANE_LINES]);
        }
    }
}

@compute @workgroup_size(PIXEL_GROUP, PIXEL_GROUP)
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
    if is_own(pixel) {
        put_planes(pixel, s);
    }
    if HAS_LINES {
        write_four(regions.colors + first, s.colors);
        write_four(regions.normals + first, s.normals);
        write_four(regions.tags + first, s.tags);
    }
    // Lines read nearness later. Without them the samples are cleared here, which skips all that stayed empty.
    if select(used, HAS_LAYERS | has_film(), HAS_LINES) {
        let kept = select(vec4u(0), bitcast<vec4u>(s.nearness), HAS_LINES);
        for (var sample = 0u; sample < (1u << frame.views[0].sample_shift); sample++) {
            visibility[first + sample] = vec2u(0, kept[sample]);
        }
    }
}

fn put_hard_lines(pixel: vec2i) {
    var lines = vec4u(0);
    for (var sample = 0u; sample < (1u << frame.views[0].sample_shift); sample++) {
        lines = select(lines, vec4u(hard_line(pixel, sample)), vec4u(0, 1, 2, 3) >= vec4u(sample));
    }
    let under = read_four(regions.colors + sample_index(pixel, 0));
    let lined = vec4u(over(lines.x, under.x), over(lines.y, under.y), over(lines.z, under.z), over(lines.w, under.w));
    put(PLANE_PICTURE, pixel, resolve(lined));
    for (var planes = frame.planes & INKED_PLANES & ~(1u << PLANE_PICTURE); planes != 0; planes &= planes - 1) {
        let plane = firstTrailingBit(planes);
        put(plane, pixel, with_hard_lines_in(plane, work[address_in(plane, pixel)], lines));
    }
}

@compute @workgroup_size(PIXEL_GROUP, PIXEL_GROUP)
fn find_lines(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = viewport.origin + vec2i(thread.xy);
    if any(pixel > viewport.high) {
        return;
    }
    if frame.lines.ink != 0 {
        let seed = seed_of(pixel);
        let at = regions.seeds + SEED_WORDS * pixel_index(pixel);
        work[at] = seed.sums;
        if seed.sums != 0 {
            work[at + 1] = bitcast<u32>(seed.width);
            work[at + 2] = seed.color;
        }
    }
    if HAS_HARD_LINES && is_own(pixel) {
        put_hard_lines(pixel);
    }
}

@compute @workgroup_size(PIXEL_GROUP, PIXEL_GROUP)
fn finish(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = viewport.origin + vec2i(thread.xy);
    if any(pixel > viewport.high) || !is_own(pixel) {
        return;
    }
    for (var planes = frame.planes & INKED_PLANES; planes != 0; planes &= planes - 1) {
        let plane = firstTrailingBit(planes);
        var color = work[address_in(plane, pixel)];
        if frame.lines.ink != 0 {
            color = with_ink_in(plane, color, work[regions.ink + pixel_index(pixel)]);
        }
        if has(planes_with_palette(), 1u << plane) {
            color = with_palette(pixel, color);
        }
        work[address_in(plane, pixel)] = color;
    }
    if (frame.planes & STACKED_PLANES) == STACKED_PLANES {
        let light = fitted_light(
            work[address_in(PLANE_PICTURE, pixel)],
            work[address_in(PLANE_LINES, pixel)],
            work[address_in(PLANE_FLAT, pixel)],
            work[address_in(PLANE_SHADE, pixel)],
            work[address_in(PLANE_HIGHLIGHT, pixel)],
        );
        work[address_in(PLANE_SHADE, pixel)] = light.x;
        work[address_in(PLANE_HIGHLIGHT, pixel)] = light.y;
    }
}
