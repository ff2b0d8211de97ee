// The stages in order: from a triangle in a pixel to its colour.

// Unity's three fogs, over its planar clip depth.
fn fogged(color: vec3f, depth: f32) -> vec3f {
    let fog = frame.fog;
    if fog.mode == FOG_NONE {
        return color;
    }
    let z = clip_depth(depth);
    var clear = (fog.end - z) / (fog.end - fog.start);
    if fog.mode != FOG_LINEAR {
        let thickness = fog.density * z;
        clear = exp(-select(thickness, thickness * thickness, fog.mode == FOG_EXP2));
    }
    return mix(fog.color, color, saturate(clear));
}

fn recolored(style: u32, paint: vec3f) -> vec3f {
    if !uses(style, FEATURE_RECOLOR) {
        return paint;
    }
    let seen = encoded(paint);
    let graded = saturate(mix(vec3f(luma(seen)), seen, styles[style].saturation));
    return decoded(mix(vec3f(1.0), graded, styles[style].paint));
}

// The surface under the lights, before anything that glows or is printed on it.
struct Lit {
    color: vec3f,
    // All the light that arrives.
    light: vec3f,
    key: Lighting,
}

fn lit_surface(draw: u32, s: Surface, albedo: vec3f) -> Lit {
    let style = draws[draw].style;
    let bias = bias_field(style, s);
    let together = select(frame.light_count, 1u, uses(style, FEATURE_ADDED_LIGHTS));
    var lit: Lit;
    for (var first = 0u; first < frame.light_count; first += together) {
        var l = merged_light(draw, first, together, s, bias);
        if uses(style, FEATURE_CEL) {
            l.color /= select(max(frame.brightness, 1.0), 1.0, uses(style, FEATURE_ADDED_LIGHTS));
            lit.color += shade_cel(style, s, l, albedo);
        } else if uses(style, FEATURE_CLASSIC) {
            lit.color += albedo * shade_classic(style, s, l);
        } else if uses(style, FEATURE_PHYSICAL) {
            let finish = styles[style].shade.color.xy * sample_map(styles[style].shade.lookup, s.coords).bg;
            lit.color += shade_physical(s, l, albedo, finish.x, finish.y);
        } else {
            lit.color = albedo;
        }
        lit.light += l.color;
        if first == 0 {
            lit.key = l;
        }
    }
    if uses(style, FEATURE_AMBIENT) {
        let n = frame.world_from_view * s.normals[0];
        let ambient = styles[style].ambient * ambient_light(n, styles[style].ambient_evenness);
        if uses(style, FEATURE_CEL) & !uses(style, FEATURE_ADDED_LIGHTS) {
            // Ambient fills what the lights leave, so a fully lit surface keeps its painted colour.
            lit.color += max(albedo - lit.color, vec3f(0.0)) * saturate(ambient);
        } else {
            lit.color += albedo * ambient;
        }
        lit.light += ambient;
    }
    return lit;
}

fn finished_surface(draw: u32, s: Surface, pixel: vec2f, paint: vec3f, albedo: vec3f, lit: Lit) -> vec3f {
    let style = draws[draw].style;
    var color = lit.color;
    if uses(style, FEATURE_SPECULAR) {
        color = with_specular(style, s, lit.key, albedo, color);
    }
    if uses(style, FEATURE_SHEEN) {
        color = with_sheen(draw, s, lit.key, albedo, color);
    }
    if uses(style, FEATURE_MATCAP) {
        color = with_matcap(styles[style].matcap, s, lit.light, color);
    }
    if uses(style, FEATURE_RIM) {
        color = with_rim(style, s, lit.key, lit.light, albedo, color);
    }
    if uses(style, FEATURE_CEL) & (frame.backlit != 0) {
        color = with_back_lights(style, s, albedo, color);
    }
    if uses(style, FEATURE_SCREEN) {
        let tones = select(vec4f(0.0), vec4f(1.0), vec4u(0, 1, 2, 3) < vec4u(max(styles[style].shade.count, 1)));
        let shade = select(1.0 - lit.key.lit, dot(1.0 - lit.key.above_tones, tones), uses(style, FEATURE_CEL));
        color = with_screen(styles[style].screen, pixel, shade, paint, color);
    }
    if uses(style, FEATURE_EMISSION) {
        color += styles[style].emission.color * sample_map(styles[style].emission.texture, s.coords).rgb;
    }
    return color;
}

// MToon multiplies its outline by the lit surface.
fn hull_color(hull: Hull, lit: vec3f) -> vec3f {
    let own = hull.color.rgb * mix(vec3f(1.0), lit, hull.lighting);
    if hull.tint > 0.0 {
        return decoded(tinted_ink(encoded(own), encoded(lit), hull.tint));
    }
    return own;
}

// Where in a pixel to shade the samples `covered`. A smooth look takes their middle, which lies inside the triangle.
// Any other takes the pixel's centre, as OpenGL does.
fn shading_point(style: u32, pixel: vec2i, covered: u32) -> vec2f {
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
    // Offsetting by the node tells the first piece of one mesh from the first of another.
    let number = (piece + draws[draw].object * 0x4ca) & TAG_PIECE;
    let hulled = takes_hull(draws[draw].style, piece) & !has(draws[draw].flags, DRAW_BLEND);
    return (draw << TAG_DRAW_SHIFT) | number | u32(hulled);
}

// What a triangle leaves in the samples that it covers.
struct Fragment {
    color: u32,
    normal: u32,
    tag: u32,
}

// An odd factor gives neighbouring parts unlike colours, and can be undone.
const ID_SCRAMBLE: u32 = 0x9e3779;

// The colour of a surface in a picture of normals, depths or ids.
fn data_color(draw: u32, s: Surface) -> u32 {
    if frame.shows == SHOWS_NORMAL {
        return pack4x8unorm(vec4f(0.5 * s.normals[0] + 0.5, 1.0));
    }
    let depths = frame.camera.depths;
    let share = saturate((-s.positions[0].z - depths.x) / (depths.y - depths.x));
    let id = (draws[draw].part + 1) * ID_SCRAMBLE;
    return 0xff000000 | select(id, u32(i32(share * 0xffffff)), frame.shows == SHOWS_DEPTH);
}

fn shade_fragment(draw: u32, id: u32, pixel: vec2i, covered: u32) -> Fragment {
    let style = draws[draw].style;
    let is_hull = has(draws[draw].flags, DRAW_HULL);
    if is_hull & !uses(style, FEATURE_HULL_SHADED) {
        return Fragment(sample_from(styles[style].hull.color.rgb, styles[style].hull.color.a), 0, TAG_HULL);
    }
    let s = surface_at(draw, id, shading_point(style, pixel, covered));
    if frame.shows >= SHOWS_NORMAL {
        return Fragment(data_color(draw, s), 0, TAG_BACKGROUND);
    }
    let paint = paint_of(style, s.coords, s.color);
    var albedo = recolored(style, paint.rgb);
    if uses(style, FEATURE_SPHERE_MAP) {
        albedo = with_sphere_map(styles[style].matcap, s, albedo);
    }
    let lit = lit_surface(draw, s, albedo);
    let depth = -s.positions[0].z;
    if uses(style, FEATURE_GROUND) {
        let shadow = sample_from(fogged(albedo, depth), paint.a * (lit.key.reached - lit.key.lit));
        return Fragment(over(shadow, frame.background), 0, TAG_BACKGROUND);
    }
    let alpha = select(1.0, saturate(paint.a), styles[style].translucent != 0);
    if is_hull {
        let hull = styles[style].hull;
        // Blended draws skip the cut-out test, so a translucent hull is cut out here.
        let cut = has(draws[draw].flags, DRAW_CUTOUT) & (paint.a < styles[style].cutoff);
        let cover = select(alpha * hull.color.a, 0.0, cut & has(draws[draw].flags, DRAW_BLEND));
        return Fragment(sample_from(fogged(hull_color(hull, lit.color), depth), cover), 0, TAG_HULL);
    }
    let color = finished_surface(draw, s, vec2f(pixel) + 0.5, paint.rgb, albedo, lit);
    var tag = tag_of(draw, s.piece);
    if uses(style, FEATURE_COVERAGE) {
        let map = styles[style].opacity_map;
        tag = select(tag, TAG_POROUS, porosity(map, footprint_in(map, s.coords)) > 0.5);
    }
    return Fragment(sample_from(fogged(color, depth), alpha), pack_direction(s.mesh_normal), tag);
}

// Whether a cut-out surface is there at `point`, a place in any view.
fn is_solid(view: u32, draw: u32, id: u32, point: vec2f) -> bool {
    let style = draws[draw].style;
    let index = vertex_indices(id, triangle_of(draw, id));
    let uvs = uvs_of(vertices[index.x], vertices[index.y], vertices[index.z]);
    let attributes = attributes_at(draw, index, uvs, barycentrics(view, clip_corners(view, draw, id), point));
    if !uses(style, FEATURE_COVERAGE) {
        return paint_of(style, attributes.coords, attributes.color).a >= styles[style].cutoff;
    }
    let map = styles[style].opacity_map;
    let footprint = footprint_in(map, attributes.coords);
    // Four samples lie in the four quarters of their pixel, and so see one level finer.
    let finer = frame.views[view].sample_shift >> 1;
    let level = u32(i32(max(footprint.lod - f32(finer), 0.0)));
    let alpha = sample_level(map, footprint.uv, level).a;
    var least_cover = 0.5;
    if (level > 0) & (alpha > 0.0) & (alpha < 1.0) {
        least_cover = mix(0.5, bayer(vec2i(floor(point * f32(1 + finer)))), porosity(map, footprint));
    }
    let opacity = styles[style].color.a * attributes.color.a * select(alpha, f32(alpha > least_cover), level > 0);
    return opacity >= styles[style].cutoff;
}

// A pixel keeps only the last this many blended fragments to be drawn, which bounds the memory that any file can take.
const MOST_LAYERS: u32 = 256;

// Blended fragments are drawn in rising order of this: by queue, then from far to near.
fn layer_order(draw: u32, nearness: f32) -> u32 {
    return (styles[draws[draw].style].queue << 24) | (bitcast<u32>(nearness) >> 7);
}

// Whether lines follow a blended fragment in place of what lies behind it. Even faint glass gets a silhouette.
fn takes_lines(fragment: Fragment, behind_tag: u32) -> bool {
    return (fragment.color >> 24) >= select(128u, 32u, behind_tag == TAG_BACKGROUND);
}
