// Lines and the palette, as one pass over an engine's picture. With no second pass to spread a line in, each pixel
// looks for the nearest edge along its row and its column.

// The depth buffer, from 0 where there is nothing to 1 at the near plane.
fn seen_closeness(pixel: vec2i) -> f32;
// In view space. It is zero on a material that takes no ink.
fn seen_normal(pixel: vec2i) -> vec3f;
// Encoded.
fn seen_picture(pixel: vec2i) -> vec3f;

// Whether a pixel that an edge crosses may have a depth between those of its two sides.
fn depth_is_mixed() -> bool {
    return false;
}

// As a chord. No slighter fold is a crease.
fn least_fold() -> f32 {
    return 0.02;
}

fn seen_color(pixel: vec2i, sample: u32) -> vec4f {
    return vec4f(seen_picture(pixel), 1.0);
}

// 1 / depth, or without perspective the distance from the far plane.
fn nearness_at(camera: Camera, pixel: vec2i) -> f32 {
    let ends = select(1.0 / vec2f(camera.far, camera.near), vec2f(0.0, camera.far - camera.near), camera.orthographic != 0);
    return mix(ends.x, ends.y, seen_closeness(pixel));
}

fn depth_of(camera: Camera, nearness: f32) -> f32 {
    return select(1.0 / nearness, camera.far - nearness, camera.orthographic != 0);
}

// From a pixel's place in view space to that of the next along `step`, or from the last if that lies more evenly.
fn slope_at(camera: Camera, pixel: vec2i, step: vec2i) -> vec3f {
    let here = nearness_at(camera, pixel);
    let rises = vec2f(nearness_at(camera, pixel + step) - here, here - nearness_at(camera, pixel - step));
    let further = vec2f(nearness_at(camera, pixel + 2 * step) - here, here - nearness_at(camera, pixel - 2 * step));
    let bends = abs(further - 2.0 * rises);
    let depths = vec2f(depth_of(camera, here), depth_of(camera, here + select(rises.y, rises.x, bends.x < bends.y)));
    let from_middle = vec2f(pixel) + 0.5 - 0.5 * engine.size;
    let across = (from_middle + vec2f(step)) * pixel_size(camera, depths.y) - from_middle * pixel_size(camera, depths.x);
    return vec3f(across.x, -across.y, depths.x - depths.y);
}

// The normal of the face in a pixel, for an engine that keeps no normals.
fn normal_from_depth(camera: Camera, pixel: vec2i) -> vec3f {
    return normalize(cross(normalize(slope_at(camera, pixel, vec2i(0, 1))), normalize(slope_at(camera, pixel, vec2i(1, 0)))));
}

// A stroke lies this much on the far side of an overlap, so that it eats less of a thin shape.
const OUTER_SHARE: f32 = 0.75;
// No edge is looked for further away than this, in pixels.
const FURTHEST: f32 = 24.0;
const NO_EDGE: f32 = 1e4;

struct Edge {
    // In pixels.
    distance: f32,
    // How far past its threshold the gap or the fold is. A gap is negative where the pixel is on its near side.
    ratio: f32,
    // The pixel on the near side, and that on the far side.
    source: vec2i,
    behind: vec2i,
}

// How far the stroke of a gap reaches from it, on its far side or on its near one.
fn stroke_reach(width: f32, gap: f32, is_behind: bool) -> f32 {
    return width * select(1.0 - OUTER_SHARE, OUTER_SHARE, is_behind) * min(gap / WHOLE_GAP, 1.0);
}

// Where depths are mixed, a step is looked for across each pixel, whose own depth tells where in it the step lies.
fn mixed_overlap_towards(camera: Camera, pixel: vec2i, step: vec2i, reach: i32, least_gap: f32, width: f32) -> Edge {
    var before = vec2f(nearness_at(camera, pixel - 2 * step), nearness_at(camera, pixel - step));
    var ahead = vec3f(0.0, nearness_at(camera, pixel), nearness_at(camera, pixel + step));
    var found = Edge(NO_EDGE, 0.0, pixel, pixel);
    var best = -NO_EDGE;
    for (var count = 0; count <= reach; count++) {
        ahead = vec3f(ahead.yz, nearness_at(camera, pixel + (count + 2) * step));
        let row = vec4f(2.0 * before.x - before.y, before.y, ahead.y, 2.0 * ahead.z - ahead.y);
        let gap = gap_in(camera, row) / least_gap;
        let away = f32(count) + 0.5 - saturate((ahead.x - row.y) / (row.z - row.y));
        let margin = stroke_reach(width, gap, row.z > row.y) - away;
        if (gap > 1.0) & (away >= 0.0) & (margin > best) {
            let way = select(-1, 1, row.z > row.y);
            found = Edge(away, gap * f32(way), pixel + (count + way) * step, pixel + (count - way) * step);
            best = margin;
        }
        before = vec2f(before.y, ahead.x);
    }
    return found;
}

// The step in depth along `step` whose stroke comes nearest to covering the pixel.
fn overlap_towards(camera: Camera, pixel: vec2i, step: vec2i, reach: i32, least_gap: f32, width: f32) -> Edge {
    if !style.ink.is_hard & depth_is_mixed() {
        return mixed_overlap_towards(camera, pixel, step, reach, least_gap, width);
    }
    var row = vec4f(0.0, nearness_at(camera, pixel - step), nearness_at(camera, pixel), nearness_at(camera, pixel + step));
    var best = vec3f(-NO_EDGE, NO_EDGE, 0.0);
    for (var count = 1; count <= reach; count++) {
        row = vec4f(row.yzw, nearness_at(camera, pixel + (count + 1) * step));
        let gap = gap_in(camera, row) / least_gap;
        let is_behind = row.z > row.y;
        let margin = stroke_reach(width, gap, is_behind) - f32(count);
        best = select(best, vec3f(margin, f32(count), select(-gap, gap, is_behind)), (gap > 1.0) & (margin > best.x));
    }
    let after = pixel + i32(min(best.y, FURTHEST)) * step;
    return Edge(best.y - 0.5, best.z, select(after - step, after, best.z > 0.0), select(after, after - step, best.z > 0.0));
}

// The nearest fold along `step`, short of the `overlap` there.
fn crease_towards(pixel: vec2i, step: vec2i, reach: i32, chord: f32, overlap: Edge) -> Edge {
    var found = Edge(NO_EDGE, 0.0, pixel, pixel);
    var row = mat3x3f(seen_normal(pixel - step), seen_normal(pixel), seen_normal(pixel + step));
    for (var count = 1; count <= reach; count++) {
        let after = seen_normal(pixel + (count + 1) * step);
        let fold = fold_between(row[0], row[1], row[2], after) / chord;
        let is_first = (f32(count) < found.distance) & ((f32(count) < overlap.distance) | (abs(overlap.ratio) < WHOLE_GAP));
        if (fold > 1.0) & is_first & (dot(row[1], row[1]) * dot(row[2], row[2]) > 0.5) {
            found.distance = f32(count) - 0.5;
            found.ratio = fold;
        }
        row = mat3x3f(row[1], row[2], after);
    }
    return found;
}

// Whether the stroke of `a` comes nearer to covering the pixel than that of `b`.
fn is_nearer(a: Edge, b: Edge) -> bool {
    return a.distance * select(1.0, 3.0, a.ratio < 0.0) < b.distance * select(1.0, 3.0, b.ratio < 0.0);
}

fn nearer(a: Edge, b: Edge) -> Edge {
    if is_nearer(a, b) {
        return a;
    }
    return b;
}

// A slanted edge that lies so far along the row and so far along the column is nearer than either.
fn between_axes(across: Edge, down: Edge) -> Edge {
    var edge = nearer(across, down);
    if (across.ratio * down.ratio > 0.0) & !style.ink.is_hard {
        edge.distance = across.distance * down.distance / length(vec2f(across.distance, down.distance));
    }
    return edge;
}

// The colour of a stroke, and its cover in alpha. It reaches from `-inner` to `outer` pixels past its edge.
fn stroke_at(edge: Edge, inner: f32, outer: f32, color: vec4f, tint: f32) -> vec4f {
    var cover = line_cover(edge.distance - 0.5 * (outer - inner), 0.5 * (outer + inner));
    if style.ink.is_hard {
        cover = f32((edge.distance < 1.0) & (edge.ratio > 0.0) & (outer > 0.0));
    }
    return vec4f(tinted_ink(encoded(color.rgb), seen_picture(edge.source), tint), color.a * cover);
}

// The smooth or one-pixel lines at a place in the picture: encoded, with straight alpha.
fn strokes_at(camera: Camera, place: vec2f) -> vec4f {
    var at = place;
    var pressure = 1.0;
    if style.ink.wobbles {
        let hand = unsteadiness(at, style.ink.seed);
        at -= style.ink.wobble * hand.xy;
        pressure += WOBBLE_PRESSURE * hand.z * saturate(style.ink.wobble);
    }
    let pixel = vec2i(floor(at));
    // Beside a surface there is none to take a depth from.
    let depth = select(style.target_depth, depth_of(camera, nearness_at(camera, pixel)), seen_closeness(pixel) > 0.0);
    let widths = style.ink.widths * (pressure * dot(style.ink.width, stroke_scale(camera, depth, style.ink.perspective)));
    let widest = max(widths.x, widths.y) * (1.0 + SWELL * style.ink.swell);
    let reach = i32(clamp(1.3 * OUTER_SHARE * widest, 1.0, FURTHEST));
    let crease_reach = i32(clamp(0.7 * widths.z + 0.5, 1.0, FURTHEST));
    let least_gap = max(dot(style.ink.gap, vec2f(1.0, 1.0 / pixel_size(camera, depth))), 0.25);

    var overlap_across = Edge(NO_EDGE, 0.0, pixel, pixel);
    var overlap_down = overlap_across;
    var crease_across = overlap_across;
    var crease_down = overlap_across;
    for (var side = 0; side < 4; side++) {
        let step = vec2i(side & 1, 1 - (side & 1)) * (1 - (side & 2));
        var overlap = overlap_towards(camera, pixel, step, reach, least_gap, widest);
        // A wobble leaves the place off the middle of its pixel.
        overlap.distance -= dot(at - vec2f(pixel) - 0.5, vec2f(step));
        let crease = crease_towards(pixel, step, crease_reach, style.ink.chord, overlap);
        if step.x != 0 {
            overlap_across = nearer(overlap, overlap_across);
            crease_across = nearer(crease, crease_across);
        } else {
            overlap_down = nearer(overlap, overlap_down);
            crease_down = nearer(crease, crease_down);
        }
    }

    let overlap = between_axes(overlap_across, overlap_down);
    let normal = seen_normal(overlap.source);
    let is_silhouette = seen_closeness(overlap.behind) <= 0.0;
    var width = select(widths.y * tapered(abs(overlap.ratio), WHOLE_GAP, style.ink.taper), widths.x, is_silhouette);
    width *= swollen(style.ink.swell, normal, style.ink.light) * step(0.5, dot(normal, normal));
    let outer = width * select(1.0 - OUTER_SHARE, OUTER_SHARE, overlap.ratio > 0.0);
    let color = select(style.ink.overlap.color, style.ink.silhouette.color, is_silhouette);
    let ink = stroke_at(overlap, width - outer, outer, color, select(style.ink.overlap.tint, style.ink.silhouette.tint, is_silhouette));
    if !style.ink.has_creases {
        return ink;
    }
    let crease = between_axes(crease_across, crease_down);
    let half_width = 0.5 * widths.z * tapered(crease.ratio, WHOLE_CREASE, style.ink.taper) * f32(seen_closeness(pixel) > 0.0);
    let folded = stroke_at(crease, half_width, half_width, style.ink.crease.color, style.ink.crease.tint);
    return select(ink, folded, folded.a > ink.a);
}

fn turns_between(a: vec2i, b: vec2i) -> bool {
    return normals_differ(seen_normal(a), seen_closeness(a) > 0.0, seen_normal(b), seen_closeness(b) > 0.0, style.ink.threshold);
}

fn lines_at(camera: Camera, place: vec2f) -> vec4f {
    let pixel = vec2i(place);
    let ink = vec4f(encoded(style.ink.color.rgb), style.ink.color.a);
    if style.ink.is_sobel {
        return vec4f(ink.rgb, ink.a * f32(sobel(pixel, 0) > style.ink.threshold));
    }
    if style.ink.is_by_normal {
        return vec4f(ink.rgb, ink.a * f32(turns_between(pixel, pixel + vec2i(1, 0)) | turns_between(pixel, pixel + vec2i(0, 1))));
    }
    if style.ink.has_strokes {
        return strokes_at(camera, place);
    }
    return vec4f(0.0);
}

// What to lay over the picture at `place`, in pixels from its top left: encoded, with straight alpha.
fn ink_at(place: vec2f) -> vec4f {
    let ink = lines_at(engine.camera, place);
    if style.has_palette {
        let pixel = vec2i(place);
        let is_there = !style.is_transparent | (seen_closeness(pixel) > 0.0) | (ink.a > 0.5);
        return vec4f(paletted(pixel, mix(seen_picture(pixel), ink.rgb, ink.a), style.dither), f32(is_there));
    }
    return ink;
}
