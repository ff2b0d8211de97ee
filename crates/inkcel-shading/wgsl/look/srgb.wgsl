// The sRGB curve, in both directions.

// The sRGB curve (IEC 61966-2-1).
fn srgb_from_linear(c: vec3f) -> vec3f {
    // c^(1 / 2.4) as a cubic in the fourth root of c, within a tenth of an 8-bit level.
    let root = sqrt(c);
    let r = sqrt(root);
    let curve = (0.2594493 * r - 0.0723013) + (0.9452506 - 0.1323986 * r) * root;
    return select(curve, 12.92 * c, c < vec3f(0.0031308));
}

// Its inverse. Filtering decodes up to eight texels a pixel, so the power is a polynomial, as close as the above.
fn linear_from_srgb(c: vec3f) -> vec3f {
    let square = c * c;
    let upper = (0.5208299 + 0.6615805 * c) + square * (0.0829433 * c - 0.2988813);
    let curve = (0.0009208 + 0.0326068 * c) + square * upper;
    return select(curve, c * (1.0 / 12.92), c <= vec3f(0.04045));
}
