// Smooth strokes. The crossings in a pixel make a *seed*; a seed and its neighbours make a *dab*, a short piece of
// stroke with round ends; and a pixel takes its ink from the dab that covers it best.
// A back end keeps the seeds and supplies `seed_at`.

// Pixels beyond a dab's own whose samples it depends on.
const INK_APRON: i32 = 3;
// A dab's length, its lean, and how far it may lie from its pixel come to no more than this many pixels.
const DAB_SLACK: f32 = 4.0;

struct Seed {
    // Sums over its crossings: their number (6 bits), their x and y in eighths of a pixel (7 each), and their
    // outward x and y, offset by 1 (6 each). Zero where there is no edge.
    sums: u32,
    width: f32,
    color: u32,
}

fn seed_of(pixel: vec2i) -> Seed {
    let sample_shift = frame.views[0].sample_shift;
    var sums = 0u;
    var best: Crossing;
    for (var i = 0u; i < (2u << sample_shift); i++) {
        let step = vec2i(i32(i & 1), i32(1 - (i & 1)));
        if may_cross(row_through(pixel, i >> 1, step)) {
            let crossing = crossing_at(pixel, i >> 1, step);
            let middle = vec2u(sample_eighths(i >> 1, sample_shift) + 4 * step);
            let outward = vec2u(crossing.outward * step + 1);
            let packed = 1 | (middle.x << 6) | (middle.y << 13) | (outward.x << 20) | (outward.y << 26);
            sums += select(0u, packed, crossing.width > 0.0);
            if crossing.width > best.width {
                best = crossing;
            }
        }
    }
    return Seed(sums, best.width, pack4x8unorm(ink_color(best)));
}

struct Spot {
    count: f32,
    // From the top left of its pixel.
    at: vec2f,
    outward: vec2f,
}

fn spot_of(sums: u32) -> Spot {
    let count = f32(i32(sums & 63));
    let at = vec2f(vec2i(vec2u(sums >> 6, sums >> 13) & vec2u(127))) / (8.0 * max(count, 1.0));
    return Spot(count, at, vec2f(vec2i(vec2u(sums >> 20, sums >> 26) & vec2u(63))) - count);
}

struct Dab {
    center: vec2f,
    // From its centre to one end.
    along: vec2f,
    radius: f32,
    color: u32,
}

// The direction in which points with these second moments (xx, yy, xy) are spread. It is shorter the rounder they lie.
fn main_axis(moments: vec3f) -> vec2f {
    let difference = moments.x - moments.y;
    let skew = 2.0 * moments.z;
    let spread = length(vec2f(difference, skew));
    let axis = select(vec2f(skew, spread - difference), vec2f(spread + difference, skew), difference > 0.0);
    return axis * (spread / (max(length(axis), 1e-6) * (moments.x + moments.y + 0.02)));
}

// A crossing's weight falls by this with each square pixel of distance, so the corners of the 3x3 count for little.
const FALLOFF: f32 = 0.2;
// An unbroken line has a weight of about 2.5 for each sample. A dab begins and is whole at these.
const FAINT_SUPPORT: f32 = 1.1;
const FULL_SUPPORT: f32 = 2.25;
// A stroke leans by a whole pixel once the inverse of this share of its crossings agree on the far side.
const LEAN_GAIN: f32 = 2.5;
// The radius below which leaning would part it from its surface.
const THINNEST_TO_LEAN: f32 = 0.6;
// Dabs lie up to 1.4 pixels apart, and must meet.
const DAB_HALF_LENGTH: f32 = 0.65;

// Averaging along the edge takes out the steps of the sample grid, so a line slides smoothly as the model turns.
fn dab_of(pixel: vec2i) -> Dab {
    let own = seed_at(pixel_index(pixel));
    let origin = spot_of(own.sums).at;
    var total = 0.0;
    var mean = vec3f(0.0);
    var moments = vec3f(0.0);
    var outward = vec2f(0.0);
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let seed = seed_at(pixel_index(pixel + vec2i(x, y)));
            let spot = spot_of(seed.sums);
            let offset = vec2f(vec2i(x, y)) + spot.at - origin;
            let weight = spot.count * max(1.0 - FALLOFF * dot(offset, offset), 0.0);
            total += weight;
            mean += weight * vec3f(offset, seed.width);
            moments += weight * vec3f(offset * offset, offset.x * offset.y);
            outward += spot.outward;
        }
    }
    mean /= max(total, 1e-6);
    let along = main_axis(moments / max(total, 1e-6) - vec3f(mean.xy * mean.xy, mean.x * mean.y));
    // An edge that only some of the samples see is on the verge of being one: it thins away, and does not turn to dots.
    // So does a speck, which has no neighbours to support it.
    var radius = 0.5 * mean.z * smoothstep(FAINT_SUPPORT, FULL_SUPPORT, total / f32(1u << frame.views[0].sample_shift));
    // A stroke leans to the far side of an overlap, so that it eats less of a thin shape.
    let across = vec2f(-along.y, along.x);
    let side = clamp(dot(across, outward) * LEAN_GAIN / max(total, 1e-6), -1.0, 1.0);
    let lean = side * clamp(radius - THINNEST_TO_LEAN, 0.0, 1.0);
    var center = vec2f(pixel) + origin + mean.xy + across * lean;
    if frame.lines.wobble > 0.0 {
        let hand = unsteadiness(center, frame.lines.seed);
        center += frame.lines.wobble * hand.xy;
        radius *= 1.0 + WOBBLE_PRESSURE * hand.z * saturate(frame.lines.wobble);
    }
    return Dab(center, DAB_HALF_LENGTH * along, min(radius, frame.lines.reach - frame.lines.wobble - DAB_SLACK), own.color);
}

// What a dab leaves in a pixel. The greatest value wins, which is the best cover and then the darkest colour.
fn ink_of(dab: Dab, pixel: vec2i) -> u32 {
    let offset = vec2f(pixel) + 0.5 - dab.center;
    let t = clamp(dot(offset, dab.along) * (1.0 / max(dot(dab.along, dab.along), 1e-6)), -1.0, 1.0);
    let cover = line_cover(length(offset - t * dab.along), dab.radius) * f32(i32(dab.color >> 24));
    return (u32(i32(cover + 0.5)) << 24) | (~dab.color & 0xffffff);
}
