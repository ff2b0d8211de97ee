// Finding edges between neighbouring samples. A back end supplies `sample_color`, `sample_nearness`, `sample_normal`
// and `sample_tag`.
//
// Each of a pixel's samples is compared with the same sample of the next pixels, so four samples give four offset
// grids, and an edge is placed to a quarter of a pixel.

fn pixel_index(pixel: vec2i) -> u32 {
    let inside = clamp(pixel, viewport.low, viewport.high) - viewport.origin;
    return u32(inside.y * viewport.stride + inside.x);
}

fn sample_index(pixel: vec2i, sample: u32) -> u32 {
    return (pixel_index(pixel) << frame.views[0].sample_shift) | sample;
}

fn is_surface(tag: u32) -> bool {
    return tag < TAG_POROUS;
}

// Four samples in a row, as indices. The edge in question lies between the middle two.
fn row_through(pixel: vec2i, sample: u32, step: vec2i) -> vec4u {
    let before = sample_index(pixel - step, sample);
    let after = sample_index(pixel + 2 * step, sample);
    return vec4u(before, sample_index(pixel, sample), sample_index(pixel + step, sample), after);
}

// The samples on either side of the middle two of that row.
fn beside_row(pixel: vec2i, sample: u32, step: vec2i) -> vec4u {
    let left = pixel - step.yx;
    let right = pixel + step.yx;
    return vec4u(
        sample_index(left, sample), sample_index(left + step, sample),
        sample_index(right, sample), sample_index(right + step, sample),
    );
}

fn normal_at(index: u32) -> vec3f {
    return unpack_direction(sample_normal(index));
}

// The most that the normal must jump on the way between the middle samples, by way of a sample beside them. Facets that
// meet only at a vertex have others between them there, and no crease.
fn least_fold_in(row: vec4u, beside: vec4u) -> f32 {
    let a = normal_at(row.y);
    let b = normal_at(row.z);
    var least = 2.0;
    for (var i = 0; i < 4; i++) {
        let between = normal_at(beside[i]);
        least = min(least, max(distance(a, between), distance(between, b)));
    }
    return least;
}

fn nearness_in(row: vec4u) -> vec4f {
    return vec4f(sample_nearness(row.x), sample_nearness(row.y), sample_nearness(row.z), sample_nearness(row.w));
}

fn may_cross(row: vec4u) -> bool {
    let tag = sample_tag(row.y);
    if (tag != sample_tag(row.z)) | !is_surface(tag) {
        return tag != sample_tag(row.z);
    }
    let turn = normal_at(row.y) - normal_at(row.z);
    let folded = dot(turn, turn) > frame.lines.least_crease * frame.lines.least_crease;
    return folded | (gap_in(frame.camera, nearness_in(row)) > frame.lines.least_gap);
}

// A quick test that passes every sample with an edge to its right or below it, and few others.
fn may_have_edge(pixel: vec2i, sample: u32) -> bool {
    return may_cross(row_through(pixel, sample, vec2i(1, 0))) | may_cross(row_through(pixel, sample, vec2i(0, 1)));
}

// An edge between two samples.
struct Crossing {
    // In pixels, and zero where there is no edge.
    width: f32,
    color: u32,
    tint: f32,
    // Where one side lies behind the other: 1 if it is the second sample, -1 if the first. Otherwise 0.
    outward: i32,
    // The nearer sample.
    source: u32,
}

// The wider of `best` and a stroke. `scale` turns its pixels and world units into pixels.
fn widest(best: Crossing, stroke: Stroke, scale: vec2f) -> Crossing {
    let width = dot(stroke.width, scale);
    if width > best.width {
        return Crossing(width, stroke.color, stroke.tint, best.outward, best.source);
    }
    return best;
}

// Pieces that meet at less than about 10 degrees are parts of one surface, like floor tiles.
const LEAST_INTERSECTION: f32 = 0.17;
// A surface is outlined against a porous one that lies at least this many pixels behind it.
const LEAST_POROUS_GAP: f32 = 4.0;

// The edge between a sample and the same one of the pixel a `step` on.
fn crossing_at(pixel: vec2i, sample: u32, step: vec2i) -> Crossing {
    let row = row_through(pixel, sample, step);
    let nearness = nearness_in(row);
    let tags = vec2u(sample_tag(row.y), sample_tag(row.z));
    let first_is_near = (tags.y == TAG_BACKGROUND) | ((tags.x != TAG_BACKGROUND) & (nearness.y >= nearness.z));
    let near_tag = select(tags.y, tags.x, first_is_near);
    let far_tag = select(tags.x, tags.y, first_is_near);
    var best = Crossing(0.0, 0, 0.0, select(-1, 1, first_is_near), select(row.z, row.y, first_is_near));
    let jump = gap_in(frame.camera, nearness);
    // A hull is a line already.
    if !is_surface(near_tag) | (far_tag == TAG_HULL) | ((far_tag == TAG_POROUS) & (jump < LEAST_POROUS_GAP)) {
        return best;
    }
    let near_draw = near_tag >> TAG_DRAW_SHIFT;
    let style = style_of(near_draw);
    let depth = depth_from_nearness(select(nearness.z, nearness.y, first_is_near));
    var scale = stroke_scale(frame.camera, depth, style.ink.perspective);
    let taper = style.ink.taper;
    let hulled = has(near_tag, TAG_HULLED);
    let gap = jump / max(dot(style.ink.gap, vec2f(1.0, scale.y)), frame.lines.least_gap);
    if (far_tag >= TAG_POROUS) | (gap > 1.0) {
        scale *= swollen(style.ink.swell, normal_at(best.source), frame.lines.light);
        if far_tag != TAG_BACKGROUND {
            scale *= tapered(gap, WHOLE_GAP, taper);
            best = widest(best, style.ink.overlap, scale);
        } else if !hulled {
            best = widest(best, style.ink.silhouette, scale);
        }
        if !hulled {
            best = widest(best, style.ink.hull, scale);
        }
        if far_tag >= TAG_POROUS {
            return best;
        }
    }
    // Where an overlap is still tapering, one of the kinds that lie on the surface may be wider.
    let overlap_width = best.width;
    let far_draw = far_tag >> TAG_DRAW_SHIFT;
    let fold = fold_between(normal_at(row.x), normal_at(row.y), normal_at(row.z), normal_at(row.w));
    let other_piece = has(near_tag ^ far_tag, TAG_PIECE);
    if other_piece & (fold > LEAST_INTERSECTION) & (gap < WHOLE_GAP) {
        best = widest(best, style.ink.intersection, scale * tapered(fold / LEAST_INTERSECTION, 3.0, taper));
    }
    let chord = style.ink.chord;
    if !other_piece & (fold > chord) & (gap < WHOLE_GAP) {
        let is_crease = least_fold_in(row, beside_row(pixel, sample, step)) > chord;
        best = widest(best, style.ink.crease, scale * (tapered(fold / chord, WHOLE_CREASE, taper) * f32(is_crease)));
    }
    if near_draw != far_draw {
        if draws[near_draw].object != draws[far_draw].object {
            best = widest(best, style.ink.object, scale);
        }
        if style.material != styles[draws[far_draw].style].material {
            best = widest(best, style.ink.material, scale);
        }
    }
    best.outward = select(0, best.outward, overlap_width > 0.0);
    return best;
}

// The colour of a crossing's ink: encoded, with straight alpha. It fades into fog like the surface that it outlines.
fn ink_color(crossing: Crossing) -> vec4f {
    let stroke = unpack4x8unorm(crossing.color);
    let under = unpack4x8unorm(sample_color(crossing.source));
    var color = tinted_ink(stroke.rgb, under.rgb / max(under.a, 0.01), crossing.tint);
    if frame.fog.mode != FOG_NONE {
        color = encoded(in_fog(decoded(color), depth_from_nearness(sample_nearness(crossing.source))));
    }
    return vec4f(color, stroke.a);
}
