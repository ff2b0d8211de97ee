// The kinds of line that replace whole samples.

fn seen_color(pixel: vec2i, sample: u32) -> vec4f {
    return unpack4x8unorm(sample_color(sample_index(pixel, sample)));
}

fn samples_differ(a: u32, b: u32) -> bool {
    let first = unpack_direction(sample_normal(a));
    let second = unpack_direction(sample_normal(b));
    return normals_differ(first, is_surface(sample_tag(a)), second, is_surface(sample_tag(b)), frame.lines.threshold);
}

// A line one pixel wide. It lies on the far side of an overlap, and before a crease.
fn pixel_line(pixel: vec2i, sample: u32) -> vec4f {
    var color = vec4f(0.0);
    for (var side = 0; side < 4; side++) {
        let step = vec2i(side & 1, 1 - (side & 1));
        let is_second = side >= 2;
        let first = pixel - select(vec2i(0), step, is_second);
        if may_cross(row_through(first, sample, step)) {
            let crossing = crossing_at(first, sample, step);
            if (crossing.width > 0.0) & ((crossing.outward > 0) == is_second) {
                color = ink_color(crossing);
            }
        }
    }
    return color;
}

// What the kinds of line that replace whole samples leave in one, premultiplied.
fn hard_line(pixel: vec2i, sample: u32) -> u32 {
    let here = sample_index(pixel, sample);
    var ink = unpack4x8unorm(frame.lines.color);
    if frame.lines.hard == LINES_SOBEL {
        ink.a *= f32(sobel(pixel, sample) > frame.lines.threshold);
    } else if frame.lines.hard == LINES_NORMAL {
        let across = samples_differ(here, sample_index(pixel + vec2i(1, 0), sample));
        ink.a *= f32(across | samples_differ(here, sample_index(pixel + vec2i(0, 1), sample)));
    } else if frame.lines.hard == LINES_PIXEL {
        ink = pixel_line(pixel, sample);
    }
    return pack4x8unorm(vec4f(ink.rgb * ink.a, ink.a));
}
