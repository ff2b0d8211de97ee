// What makes a line between neighbouring samples, and how wide it is.

// How far the surface jumps between the middle two of four samples in a row, in pixels. Nearness is linear across a
// plane, so on an unbroken surface the middle slope lies between those on either side, however slanted or folded it is.
fn gap_in(camera: Camera, nearness: vec4f) -> f32 {
    let slopes = nearness.yzw - nearness.xyz;
    let jump = max(slopes.y - max(slopes.x, slopes.z), min(slopes.x, slopes.z) - slopes.y);
    return jump / (pixel_size(camera, 1.0) * select(min(nearness.y, nearness.z), 1.0, camera.orthographic != 0));
}

// How far the normal jumps from `a` to `b`, as a chord, beyond what the curve on either side explains.
fn fold_between(before: vec3f, a: vec3f, b: vec3f, after: vec3f) -> f32 {
    return distance(a, b) - min(distance(a, before), distance(b, after));
}

// A line starts as a hair where its cause is just past the threshold, and is whole at `full` times that.
fn tapered(ratio: f32, full: f32, taper: f32) -> f32 {
    return mix(1.0, smoothstep(1.0, full, ratio), taper);
}

// An overlap has its whole width at this many times the least gap, and a crease at this many times the least fold.
const WHOLE_GAP: f32 = 4.0;
const WHOLE_CREASE: f32 = 1.25;

// What turns a stroke's pixels and world units into pixels at `depth`.
fn stroke_scale(camera: Camera, depth: f32, perspective: f32) -> vec2f {
    let thinning = min(pixel_size(camera, camera.target_depth) / pixel_size(camera, depth), 2.0);
    return vec2f(mix(1.0, thinning, perspective), 1.0 / pixel_size(camera, depth));
}

// At its most, a stroke swells and thins by this share of its width.
const SWELL: f32 = 0.7;

// A stroke is wider where the surface faces away from `light`, which is a direction across the view.
fn swollen(swell: f32, normal: vec3f, light: vec2f) -> f32 {
    return 1.0 - SWELL * swell * dot(normal.xy, light);
}

// How often a hand wavers over the picture's height.
const WAVES_A_PICTURE: f32 = 36.0;
// An unsteady hand changes a stroke's width by this share.
const WOBBLE_PRESSURE: f32 = 0.6;

// A hand's unsteadiness at a place in the picture: a shift (xy) and a change of pressure (z), each from -1 to 1.
fn unsteadiness(at: vec2f, hand: u32) -> vec3f {
    let p = at * (WAVES_A_PICTURE / picture_height());
    let seed = 4 * hand;
    return vec3f(noise(p, seed), noise(p, seed + 1), 0.7 * noise(1.3 * p, seed + 2) + 0.3 * noise(4.1 * p, seed + 3));
}

// Sobel's gradient of the picture's brightness.
fn sobel(pixel: vec2i, sample: u32) -> f32 {
    var gradient = vec2f(0.0);
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let color = seen_color(pixel + vec2i(x, y), sample);
            gradient += luma(color.rgb + (1.0 - color.a)) * vec2f(vec2i(x * (2 - abs(y)), y * (2 - abs(x))));
        }
    }
    return length(gradient);
}

// Whether a neighbour's normal turns by more than a threshold. `on_a` and `on_b` say whether there is a surface.
fn normals_differ(a: vec3f, on_a: bool, b: vec3f, on_b: bool, cosine: f32) -> bool {
    return (on_a != on_b) | (on_a & (dot(normalize(a), normalize(b)) < cosine));
}
