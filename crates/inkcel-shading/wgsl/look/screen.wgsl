// Printed patterns: halftone dots and hatching. Each covers about `density` of the paper.

// `cell` counts in periods of the pattern, each `size` pixels long.
fn halftone(cell: vec2f, size: f32, density: f32) -> f32 {
    // Past half, the paper is what is left as dots, between those of the ink.
    let dark = density > 0.5;
    let radius = sqrt(select(density, 1.0 - density, dark) / PI) * size;
    let offset = fract(cell + select(0.0, 0.5, dark)) - 0.5;
    let dot_cover = saturate(radius - length(offset) * size + 0.5) * saturate(2.0 * radius);
    return select(dot_cover, 1.0 - dot_cover, dark);
}

// The share of a pixel that a line covers, from the pixel's distance to its middle. A thin line fades and never breaks.
fn line_cover(distance: f32, half_width: f32) -> f32 {
    return max(min(distance + half_width, 0.5) - max(distance - half_width, -0.5), 0.0);
}

// A stroke wavers once in nine spacings, out of step with its neighbours.
const WAVES_A_PERIOD: f32 = 0.11;
const ROW_SHIFT: f32 = 0.37;
// How far it strays, in spacings, and how far its width varies.
const WANDER: f32 = 0.2;
const PRESSURE: f32 = 0.6;

// Parallel strokes that each wander a little, and press harder and softer along their length.
fn strokes(cell: vec2f, size: f32, density: f32, seed: u32) -> f32 {
    let row = floor(cell.y);
    let along = vec2f(cell.x * WAVES_A_PERIOD + row * ROW_SHIFT, row);
    let middle = 0.5 + WANDER * noise(along, seed);
    let pressure = 1.0 + PRESSURE * noise(along * vec2f(1.7, 1.0), seed + 1);
    return line_cover(abs(cell.y - row - middle) * size, 0.5 * size * density * pressure);
}

// The densities up to which strokes run one way, which crossed ones add at most, and from which the paper fills in.
const ONE_WAY: f32 = 0.3;
const MOST_CROSSED: f32 = 0.45;
const SOLID_FROM: f32 = 0.75;
// The cosine and sine of the 70 degrees at which they cross.
const CROSSING = vec2f(0.34, 0.94);

fn hatching(cell: vec2f, size: f32, density: f32) -> f32 {
    var cover = strokes(cell, size, min(density, ONE_WAY), 1);
    if density > ONE_WAY {
        let crossed = vec2f(CROSSING.x * cell.x + CROSSING.y * cell.y, CROSSING.x * cell.y - CROSSING.y * cell.x);
        cover = max(cover, strokes(crossed, size, min((density - ONE_WAY) / (1.0 - ONE_WAY), MOST_CROSSED), 3));
    }
    return max(cover, smoothstep(SOLID_FROM, 1.0, density));
}

// `shade` is how deep in shade the place is, where 1 is the first tone. `paint` is the model's own colour.
fn with_screen(screen: Screen, pixel: vec2f, shade: f32, paint: vec3f, color: vec3f) -> vec3f {
    let darkness = smoothstep(0.3, 0.92, 1.0 - luma(encoded(paint)));
    let density = 1.0 - (1.0 - darkness * screen.tone) * saturate(1.0 - shade * screen.density);
    if density <= 0.0 {
        return color;
    }
    let cell = vec2f(pixel.x * screen.slant.x - pixel.y * screen.slant.y, dot(pixel, screen.slant.yx)) / screen.size;
    var cover = density;
    if screen.kind == SCREEN_DOTS {
        cover = halftone(cell, screen.size, density);
    } else if screen.kind == SCREEN_HATCH {
        cover = hatching(cell, screen.size, density);
    }
    let under = encoded(color);
    let ink = mix(encoded(screen.color.rgb), painters_shade(under, 1.0) * 0.8, screen.tint);
    return decoded(mix(under, ink, cover * screen.color.a));
}
