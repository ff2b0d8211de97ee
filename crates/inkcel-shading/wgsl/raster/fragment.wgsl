// From a triangle in a pixel to what it leaves in the samples that it covers.

// Where in a pixel to shade the samples `covered`. A smooth look takes their middle, which lies inside the triangle.
// Any other takes the pixel's centre, as OpenGL does.
fn shading_point(style: Style, pixel: vec2i, covered: u32) -> vec2f {
    if uses(style, FEATURE_SMOOTH) & (frame.views[0].sample_shift != 0) {
        let bits = vec4f(vec4i((vec4u(covered) >> vec4u(0, 1, 2, 3)) & vec4u(1)));
        let sum = mat4x2f(sample_offset(0), sample_offset(1), sample_offset(2), sample_offset(3)) * bits;
        return vec2f(pixel) + sum / (bits.x + bits.y + bits.z + bits.w);
    }
    return vec2f(pixel) + 0.5;
}

// A sample's tag says what it shows: its draw, its piece of the mesh, and whether that piece has a hull.
const TAG_DRAW_SHIFT: u32 = 12;
const TAG_PIECE: u32 = 0xffe;
const TAG_HULLED: u32 = 1;
// A cut-out whose holes are too fine to outline.
const TAG_POROUS: u32 = 0xfffffffd;
const TAG_HULL: u32 = 0xfffffffe;
const TAG_BACKGROUND: u32 = 0xffffffff;

fn tag_of(draw: u32, piece: u32) -> u32 {
    // Offsetting by the node, times any even number, tells the first piece of one mesh from the first of another.
    let number = (piece + draws[draw].object * 0x4ca) & TAG_PIECE;
    let hulled = takes_hull(style_of(draw), piece) & !has(draws[draw].flags, DRAW_BLEND);
    return (draw << TAG_DRAW_SHIFT) | number | u32(hulled);
}

// What a triangle leaves in the samples that it covers.
struct Fragment {
    color: u32,
    normal: u32,
    tag: u32,
    film: FilmSample,
}

fn in_fog(color: vec3f, depth: f32) -> vec3f {
    return fogged(frame.fog, frame.camera, color, depth);
}

fn hull_fragment(color: u32) -> Fragment {
    var film: FilmSample;
    film.lines = color;
    return Fragment(color, 0, TAG_HULL, film);
}

// The ground shows only its shadow, which belongs to the shade.
fn ground_fragment(color: vec3f, alpha: f32) -> Fragment {
    var film: FilmSample;
    if has_film() {
        film.unlined = wide_layer(encoded(color), alpha);
        film.shade = film.unlined;
    }
    return Fragment(over(sample_from(color, alpha), frame.background), 0, TAG_BACKGROUND, film);
}

fn shade_fragment(draw: u32, id: u32, pixel: vec2i, covered: u32) -> Fragment {
    let style = style_of(draw);
    let is_hull = has(draws[draw].flags, DRAW_HULL);
    if is_hull & !uses(style, FEATURE_HULL_SHADED) {
        return hull_fragment(sample_from(style.hull.color.rgb, style.hull.color.a));
    }
    let triangle = triangle_of(draw, id);
    let s = surface_at(draw, id, triangle, shading_point(style, pixel, covered));
    let paint = paint_of(style, s.coords, s.color);
    let flats = recolored(style, paint.rgb);
    let lit = lit_surface(style, s, flats);
    let depth = -s.positions[0].z;
    if uses(style, FEATURE_GROUND) {
        return ground_fragment(in_fog(flats, depth), paint.a * (lit.key.reached - lit.key.lit));
    }
    let alpha = select(1.0, saturate(paint.a), style.translucent != 0);
    if is_hull {
        // Blended draws skip the cut-out test, so a translucent hull is cut out here.
        let cut = has(draws[draw].flags, DRAW_CUTOUT) & (paint.a < style.cutoff);
        let cover = select(alpha * style.hull.color.a, 0.0, cut & has(draws[draw].flags, DRAW_BLEND));
        return hull_fragment(sample_from(in_fog(hull_color(style.hull, lit.color), depth), cover));
    }
    let finished = finished_surface(style, s, vec2f(pixel) + 0.5, paint.rgb, lit);
    let color = in_fog(finished.color, depth);
    var tag = tag_of(draw, triangle.piece);
    if uses(style, FEATURE_COVERAGE) {
        let map = style.opacity_map;
        tag = select(tag, TAG_POROUS, porosity(map, footprint_in(map, s.coords)) > 0.5);
    }
    var film: FilmSample;
    if has_film() {
        film = film_of(flats, lit, in_fog(finished.color - finished.accents, depth), color, alpha);
        film.normal = pack_normal(s.normals[0], 1.0);
        // The pixel's centre may lie outside a triangle that is seen edge-on, and so at any depth on its plane.
        film.depth = bitcast<u32>(clamp(depth, frame.camera.depths.x, frame.camera.depths.y));
        film.part = draws[draw].part + 1;
    }
    return Fragment(sample_from(color, alpha), pack_direction(s.mesh_normal), tag, film);
}
