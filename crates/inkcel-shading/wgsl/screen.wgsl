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

// Parallel strokes that each wander a little, and press harder and softer along their length.
fn strokes(cell: vec2f, size: f32, density: f32, seed: u32) -> f32 {
    let row = floor(cell.y);
    let along = vec2f(cell.x * 0.11 + row * 0.37, row);
    let middle = 0.5 + 0.2 * noise(along, seed);
    let pressure = 1.0 + 0.6 * noise(along * vec2f(1.7, 1.0), seed + 1);
    return line_cover(abs(cell.y - row - middle) * size, 0.5 * size * density * pressure);
}

fn hatching(cell: vec2f, size: f32, density: f32) -> f32 {
    var cover = strokes(cell, size, min(density, 0.3), 1);
    if density > 0.3 {
        let crossed = vec2f(0.34 * cell.x + 0.94 * cell.y, 0.34 * cell.y - 0.94 * cell.x);
        cover = max(cover, strokes(crossed, size, min((density - 0.3) / 0.7, 0.45), 3));
    }
    return max(cover, smoothstep(0.75, 1.0, density));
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
