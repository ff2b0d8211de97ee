// Colour as shading works with it.

// From the space that shading works in to the picture's.
fn encoded(c: vec3f) -> vec3f {
    if is_linear() {
        return srgb_from_linear(saturate(c));
    }
    return saturate(c);
}

fn decoded(c: vec3f) -> vec3f {
    if is_linear() {
        return linear_from_srgb(c);
    }
    return c;
}

// Rec. 709 weights.
fn luma(c: vec3f) -> f32 {
    return dot(c, vec3f(0.2126, 0.7152, 0.0722));
}

fn strongest(c: vec3f) -> f32 {
    return max(c.r, max(c.g, c.b));
}
