// Which samples a triangle covers, and how near it is there. Both back ends follow these rules to the bit, each with
// its own loops. Positions are in 1/256 of a pixel.

// A triangle ready to rasterise.
struct Setup {
    // The pixels of the viewport that it may cover, up to and not including `high`. There are none if it is culled.
    low: vec2i,
    high: vec2i,
    // Its corners, clockwise.
    a: vec2i,
    b: vec2i,
    c: vec2i,
    // Its plane, measured from the farthest corner, where nearness has the most digits to lose.
    anchor: vec2i,
    nearness: f32,
    slope: vec2f,
}

// u.x v.y - u.y v.x, with an exact sign. The products need up to 48 bits, but where floats put the result near zero it
// fits in 32, and wrapping arithmetic gets it right.
fn exact_cross(u: vec2i, v: vec2i) -> f32 {
    let rough = f32(u.x) * f32(v.y) - f32(u.y) * f32(v.x);
    return select(f32(u.x * v.y - u.y * v.x), rough, abs(rough) > 5e8);
}

// Each layer of coplanar faces is lifted by more than snapping and rounding can move a plane: as far as its slope rises
// over this many subpixels, and by this share of its nearness.
const LIFT_SUBPIXELS: f32 = 4.0;
const LIFT_SHARE: f32 = 4e-6;
// A GPU pipeline for a frame that has no such layers is compiled without this.
override MAY_HAVE_LIFTS: bool = true;

fn set_up(draw: u32, a: Corner, b: Corner, c: Corner) -> Setup {
    let ab = b.at - a.at;
    let ac = c.at - a.at;
    let area = exact_cross(ab, ac);
    let clockwise = area > 0.0;
    // Shadows are thrown by both sides.
    let culling = select(0u, draws[draw].flags, viewport.view == 0);
    let culled = (area == 0.0) | has(culling, select(DRAW_CULL_COUNTER_CLOCKWISE, DRAW_CULL_CLOCKWISE, clockwise));
    let inset = select(128, 32, frame.views[viewport.view].sample_shift != 0);
    let low = max((min(a.at, min(b.at, c.at)) + (inset - 1)) >> vec2u(SUBPIXEL_SHIFT), viewport.low);
    let high = min((max(a.at, max(b.at, c.at)) - inset) >> vec2u(SUBPIXEL_SHIFT), viewport.high) + 1;
    let rise = vec2f(b.nearness, c.nearness) - a.nearness;
    let slope = vec2f(rise.x * f32(ac.y) - rise.y * f32(ab.y), rise.y * f32(ab.x) - rise.x * f32(ac.x)) * (1.0 / area);
    let farthest = min(a.nearness, min(b.nearness, c.nearness));
    let anchor = select(select(c.at, b.at, b.nearness == farthest), a.at, a.nearness == farthest);
    let second = select(c.at, b.at, clockwise);
    var nearness = farthest;
    if MAY_HAVE_LIFTS & (draws[draw].lift > 0.0) {
        let nearest = max(a.nearness, max(b.nearness, c.nearness));
        nearness += draws[draw].lift * (LIFT_SUBPIXELS * (abs(slope.x) + abs(slope.y)) + LIFT_SHARE * nearest);
    }
    return Setup(low, select(high, low, culled), a.at, second, select(b.at, c.at, clockwise), anchor, nearness, slope);
}

// Whether a sample exactly on the edge along `step` belongs to this triangle: it does on a top or a left edge.
fn owns_edge(step: vec2i) -> bool {
    return (step.y < 0) | ((step.y == 0) & (step.x > 0));
}

fn inside_edge(start: vec2i, end: vec2i, at: vec2i) -> bool {
    return exact_cross(end - start, at - start) > select(0.0, -0.5, owns_edge(end - start));
}

fn covers(a: vec2i, b: vec2i, c: vec2i, at: vec2i) -> bool {
    return inside_edge(a, b, at) & inside_edge(b, c, at) & inside_edge(c, a, at);
}

// A triangle that is at most this many pixels across can step along its edges in 32 bits.
const SMALL_TRIANGLE: i32 = 32;

fn is_small(a: vec2i, b: vec2i, c: vec2i) -> bool {
    return all(max(a, max(b, c)) - min(a, min(b, c)) <= vec2i(SMALL_TRIANGLE << SUBPIXEL_SHIFT));
}

// An edge of a small triangle: its value at `at`, which is not negative inside, and its change with x and y.
fn small_edge(start: vec2i, end: vec2i, at: vec2i) -> vec3i {
    let step = end - start;
    return vec3i(step.x * (at.y - start.y) - step.y * (at.x - start.x) - i32(!owns_edge(step)), -step.y, step.x);
}

// `offset` is from the anchor.
fn nearness_at(nearness: f32, slope: vec2f, offset: vec2f) -> f32 {
    return (nearness + slope.x * offset.x) + slope.y * offset.y;
}
