// Where a surface with holes is there.

// Cover that changes by this much from one texel to the next is the edge of a shape.
const EDGE_SLOPE: f32 = 0.25;

// 1 among holes too fine to outline, and 0 at the edge of a shape. Each mipmap of a cut-out's map holds the share of
// its texels that pass the test. Among such holes that share is even, from one texel of a few pixels to the next.
fn porosity(t: Texture, footprint: Footprint) -> f32 {
    let level = min(u32(i32(footprint.lod)) + 2, t.levels - 1);
    let cover = sample_level(t, footprint.uv, level).a;
    if (footprint.lod <= 0.0) | (cover <= 0.0) | (cover >= 1.0) {
        return 0.0;
    }
    let step = 1.0 / vec2f(max(t.size >> vec2u(level), vec2i(1)));
    var least = cover;
    var most = cover;
    for (var side = 0; side < 4; side++) {
        let offset = vec2f(vec2i(side & 1, 1 - (side & 1)) * (1 - (side & 2)));
        let beside = sample_level(t, footprint.uv + offset * step, level).a;
        least = min(least, beside);
        most = max(most, beside);
    }
    return saturate(2.0 - (most - least) / EDGE_SLOPE) * saturate((1.0 - most) * 16.0);
}

// Whether a cut-out surface is there at `point`, a place in any view.
fn is_solid(view: u32, draw: u32, id: u32, point: vec2f) -> bool {
    let style = style_of(draw);
    let index = vertex_indices(id, triangle_of(draw, id));
    let uvs = uvs_of(vertices[index.x], vertices[index.y], vertices[index.z]);
    let attributes = attributes_at(draw, index, uvs, barycentrics(view, clip_corners(view, draw, id), point));
    if !uses(style, FEATURE_COVERAGE) {
        return paint_of(style, attributes.coords, attributes.color).a >= style.cutoff;
    }
    let map = style.opacity_map;
    let footprint = footprint_in(map, attributes.coords);
    // Four samples lie in the four quarters of their pixel, and so see one level finer.
    let finer = frame.views[view].sample_shift >> 1;
    let level = u32(i32(max(footprint.lod - f32(finer), 0.0)));
    let alpha = sample_level(map, footprint.uv, level).a;
    var least_cover = 0.5;
    if (level > 0) & (alpha > 0.0) & (alpha < 1.0) {
        least_cover = mix(0.5, bayer(vec2i(floor(point * f32(1 + finer)))), porosity(map, footprint));
    }
    let opacity = style.color.a * attributes.color.a * select(alpha, f32(alpha > least_cover), level > 0);
    return opacity >= style.cutoff;
}
