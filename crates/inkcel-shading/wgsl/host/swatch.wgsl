// The colours that a style gives its paint, for formats that store colours and not formulas.

// The encoded colour at `uv`, with straight alpha, where white light from `to_light` gives this `h`.
fn swatch(style: Style, uv: vec2f, h: f32, to_light: vec3f) -> u32 {
    var s: Surface;
    s.coords.uv = uv.xyxy;
    let paint = paint_of(style, s.coords, vec4f(1.0));
    var color = recolored(style, paint.rgb);
    if uses(style, FEATURE_CEL) {
        var l: Lighting;
        l.color = vec3f(1.0);
        l.above_tones = step(style.shade.tone_at, vec4f(h));
        color = shade_cel(style, s, l, color);
    } else if uses(style, FEATURE_CLASSIC) {
        // Of the normals with that h, this is the one that faces the eye most.
        let n_dot_l = 2.0 * h - 1.0;
        let aside = normalize(vec3f(0.0, 0.0, 1.0) - to_light * to_light.z);
        color *= classic_light(style, h, to_light * n_dot_l + aside * sqrt(1.0 - n_dot_l * n_dot_l), vec3f(1.0));
    }
    return pack4x8unorm(vec4f(encoded(color), paint.a));
}

fn ink_swatch(own: u32, under: u32, tint: f32) -> u32 {
    return pack4x8unorm(vec4f(tinted_ink(unpack4x8unorm(own).rgb, unpack4x8unorm(under).rgb, tint), 1.0));
}
