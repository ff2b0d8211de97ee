// The planes that one drawing fills. Each is a word for every pixel.

const PLANE_PICTURE: u32 = 0;
// The nearness of what is closest in the pixel, for a depth buffer. Only the GPU fills it.
const PLANE_NEARNESS: u32 = 1;
// From here on they are developed from `FilmSample`s. These are colours with straight alpha.
const PLANE_LINES: u32 = 2;
const PLANE_MASK: u32 = 3;
const PLANE_FLAT: u32 = 4;
const PLANE_SHADE: u32 = 5;
const PLANE_HIGHLIGHT: u32 = 6;
const PLANE_NORMAL: u32 = 7;
const PLANE_ID: u32 = 8;
// The bits of a float.
const PLANE_DEPTH: u32 = 9;
// These take two planes each, and are encoded and premultiplied, by `pack_wide`.
const PLANE_WIDE_UNLINED: u32 = 10;
const PLANE_WIDE_FLAT: u32 = 12;
const PLANE_WIDE_SHADE: u32 = 14;
const PLANE_WIDE_HIGHLIGHT: u32 = 16;
// By `pack_normal`.
const PLANE_WIDE_NORMAL: u32 = 18;
const PLANE_COUNT: u32 = 20;

// The planes that lines are drawn into.
const INKED_PLANES: u32 = (1 << PLANE_PICTURE) | (1 << PLANE_LINES) | (1 << PLANE_MASK);
// The picture, and the layers that stack to it.
const STACKED_PLANES: u32 = (1 << PLANE_PICTURE) | (1 << PLANE_LINES) | (1 << PLANE_FLAT) | (1 << PLANE_SHADE)
    | (1 << PLANE_HIGHLIGHT);
// The planes that no light changes.
const UNLIT_PLANES: u32 = (1 << PLANE_FLAT) | (1 << PLANE_NORMAL) | (1 << PLANE_ID) | (1 << PLANE_DEPTH)
    | (3 << PLANE_WIDE_FLAT) | (3 << PLANE_WIDE_NORMAL);

// A GPU pipeline that draws only the picture is compiled without the rest.
override MAY_HAVE_FILM: bool = true;

fn has_film() -> bool {
    return MAY_HAVE_FILM & (frame.planes >= (1 << PLANE_LINES));
}

// What a sample holds besides its colour in the picture. With nothing there it is all zeros.
struct FilmSample {
    // The hulls, as `sample_from` packs them. All else describes what lies under those.
    lines: u32,
    unlined: vec2u,
    flats: vec2u,
    shade: vec2u,
    highlight: vec2u,
    normal: vec2u,
    depth: u32,
    // One more than its draw's `part`.
    part: u32,
}

const FILM_WORDS: u32 = 13;

// Above white the sRGB curve goes on straight, at its last slope.
const SLOPE_AT_WHITE: f32 = 0.4396;

fn encoded_without_limit(color: vec3f) -> vec3f {
    return encoded(color) + max(color - 1.0, vec3f(0.0)) * select(1.0, SLOPE_AT_WHITE, is_linear());
}

fn wide_layer(color: vec3f, alpha: f32) -> vec2u {
    return pack_wide(vec4f(color * alpha, alpha));
}

// A channel of paint that is darker than this says nothing about the light on it.
const DARK_PAINT: f32 = 0.003;
// The shade of black paint, where the light does not reach.
const USUAL_SHADE: f32 = 0.65;

// What multiplies `paint` to give `shaded`, both encoded. The weaker a channel of the paint, the closer it keeps to
// the darkest of the others, so that the shade has the light's colour and suits any other paint.
fn shade_factor(paint: vec3f, shaded: vec3f, lit: f32) -> vec3f {
    let peak = strongest(paint) + DARK_PAINT;
    let overall = min((strongest(shaded) + DARK_PAINT * mix(USUAL_SHADE, 1.0, lit)) / peak, 1.0);
    let own = (shaded + DARK_PAINT * overall) / (paint + DARK_PAINT);
    let darkest = min(overall, -strongest(-own));
    return min(own, mix(vec3f(darkest), vec3f(1.0), (paint + DARK_PAINT) / peak));
}

// Takes a surface's colour apart into flats, times shade, plus highlight. `plain` is `color` without its accents.
fn film_of(flats: vec3f, lit: Lit, plain: vec3f, color: vec3f, alpha: f32) -> FilmSample {
    let paint = encoded(flats);
    let unaccented = encoded(plain);
    let whole = encoded(color);
    let shade = shade_factor(paint, min(encoded(lit.color), unaccented), lit.key.lit);
    // Lighter paint raises the weak channels most. Added as it is, it would have the opposite hue, so it is added as
    // white, and the shade takes back what that overshoots.
    let white = max(strongest(whole - unaccented), 0.0);
    let highlight = min(max(unaccented - paint * shade, vec3f(0.0)) + white, whole);
    let lowered = (whole - highlight + DARK_PAINT * shade) / (paint + DARK_PAINT);
    var film: FilmSample;
    film.unlined = wide_layer(encoded_without_limit(color), alpha);
    film.flats = wide_layer(paint, alpha);
    film.shade = wide_layer(min(shade, lowered), alpha);
    film.highlight = wide_layer(highlight, alpha);
    return film;
}

fn wide_over(top: vec2u, top_scale: f32, bottom: vec2u, rest: f32) -> vec2u {
    return pack_wide(unpack_wide(top) * top_scale + unpack_wide(bottom) * rest);
}

// A blended fragment over a sample. Numbers do not blend, so it takes those where it is at least half there.
fn film_over(top: FilmSample, bottom: FilmSample) -> FilmSample {
    let alpha = unpack_wide(top.unlined).a;
    let faded = unpack4x8unorm(bottom.lines) * (1.0 - alpha);
    // The lines stay on top, so a veil over them must count for more in what they leave open.
    let scale = 1.0 / max(1.0 - faded.a, 1e-6);
    let rest = saturate(1.0 - alpha * scale);
    let solid = alpha >= 0.5;
    return FilmSample(
        over(top.lines, pack4x8unorm(faded)),
        wide_over(top.unlined, scale, bottom.unlined, rest),
        wide_over(top.flats, scale, bottom.flats, rest),
        wide_over(top.shade, scale, bottom.shade, rest),
        wide_over(top.highlight, scale, bottom.highlight, rest),
        select(bottom.normal, top.normal, solid),
        select(bottom.depth, top.depth, solid),
        select(bottom.part, top.part, solid),
    );
}

fn unpack_each(a: vec2u, b: vec2u, c: vec2u, d: vec2u) -> mat4x4f {
    return mat4x4f(unpack_wide(a), unpack_wide(b), unpack_wide(c), unpack_wide(d));
}

fn straight(color: vec4f) -> u32 {
    return pack4x8unorm(vec4f(color.rgb / max(color.a, 1e-6), color.a));
}

// The mean normal of the samples that have one, and their share.
fn mean_normal(a: vec2u, b: vec2u, c: vec2u, d: vec2u) -> vec4f {
    let each = mat4x4f(unpack_normal(a), unpack_normal(b), unpack_normal(c), unpack_normal(d));
    let sum = each * vec4f(each[0].w, each[1].w, each[2].w, each[3].w);
    return vec4f(sum.xyz * inverseSqrt(max(dot(sum.xyz, sum.xyz), 1e-12)), 0.25 * sum.w);
}

// The sample whose part most others share.
fn commonest(parts: vec4u) -> u32 {
    let votes = vec4u(parts == parts.yzwx) + vec4u(parts == parts.zwxy) + vec4u(parts == parts.wxyz);
    return select(select(0u, 1u, votes.y > votes.x), 2u, votes.z > max(votes.x, votes.y));
}

// An odd factor gives neighbouring parts unlike colours, and can be undone.
const ID_SCRAMBLE: u32 = 0x9e3779;
const INFINITY_BITS: u32 = 0x7f800000;

// A pixel of every plane from `PLANE_LINES` on, from its four samples.
fn develop(a: FilmSample, b: FilmSample, c: FilmSample, d: FilmSample) -> array<u32, PLANE_COUNT - PLANE_LINES> {
    let lines = vec4u(a.lines, b.lines, c.lines, d.lines);
    let open = 1.0 - vec4f(vec4i(lines >> vec4u(24))) / 255.0;
    // What shows beside a hull also fills the pixel under it, so that the layers stack without a gap.
    let weights = (open + 1e-4) / dot(open + 1e-4, vec4f(1.0));
    let each = unpack_each(a.unlined, b.unlined, c.unlined, d.unlined);
    let cover = 1.0 - dot(open, 1.0 - vec4f(each[0].a, each[1].a, each[2].a, each[3].a)) / 4.0;
    let flats = unpack_each(a.flats, b.flats, c.flats, d.flats) * weights;
    let shade = unpack_each(a.shade, b.shade, c.shade, d.shade) * weights;
    let highlight = unpack_each(a.highlight, b.highlight, c.highlight, d.highlight) * weights;
    let normal = mean_normal(a.normal, b.normal, c.normal, d.normal);
    let parts = vec4u(a.part, b.part, c.part, d.part);
    let chosen = commonest(parts);
    let part = parts[chosen];
    var wide = array<vec2u, 5>();
    if frame.planes >= (1 << PLANE_WIDE_UNLINED) {
        wide = array(
            pack_wide(each * weights), pack_wide(flats), pack_wide(shade), pack_wide(highlight),
            pack_normal(normal.xyz, normal.w),
        );
    }
    return array(
        resolve(lines),
        pack4x8unorm(vec4f(vec3f(cover), 1.0)),
        straight(flats),
        straight(shade),
        straight(highlight),
        select(0u, pack4x8unorm(vec4f(0.5 * normal.xyz + 0.5, normal.w)), normal.w > 0.0),
        select(0u, 0xff000000 | (part * ID_SCRAMBLE), part != 0),
        select(INFINITY_BITS, vec4u(a.depth, b.depth, c.depth, d.depth)[chosen], part != 0),
        wide[0].x, wide[0].y, wide[1].x, wide[1].y, wide[2].x, wide[2].y, wide[3].x, wide[3].y, wide[4].x, wide[4].y,
    );
}
