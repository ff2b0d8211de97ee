// The kinds of line that replace whole samples.

// Sobel's gradient of the picture's brightness.
fn sobel(pixel: vec2i, sample: u32) -> f32 {
    var gradient = vec2f(0.0);
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let color = unpack4x8unorm(sample_color(sample_index(pixel + vec2i(x, y), sample)));
            gradient += luma(color.rgb + (1.0 - color.a)) * vec2f(vec2i(x * (2 - abs(y)), y * (2 - abs(x))));
        }
    }
    return length(gradient);
}

// Whether a neighbour's normal turns by more than a threshold.
fn normals_differ(a: u32, b: u32, cosine: f32) -> bool {
    let on_a = is_surface(sample_tag(a));
    let turn = dot(normalize(unpack_direction(sample_normal(a))), normalize(unpack_direction(sample_normal(b))));
    return (on_a != is_surface(sample_tag(b))) | (on_a & (turn < cosine));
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
        let across = normals_differ(here, sample_index(pixel + vec2i(1, 0), sample), frame.lines.threshold);
        ink.a *= f32(across | normals_differ(here, sample_index(pixel + vec2i(0, 1), sample), frame.lines.threshold));
    } else if frame.lines.hard == LINES_PIXEL {
        ink = pixel_line(pixel, sample);
    }
    return pack4x8unorm(vec4f(ink.rgb * ink.a, ink.a));
}
