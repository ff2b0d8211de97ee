// Light along the silhouette.

// MToon's parametric rim.
fn rim_fresnel(n_dot_v: f32, lift: f32, power: f32) -> f32 {
    return pow(max(saturate(1.0 - n_dot_v + lift), 1e-20), max(power, 1e-5));
}

// `light` is all the light that arrives.
fn with_rim(style: Style, s: Surface, l: Lighting, light: vec3f, albedo: vec3f, color: vec3f) -> vec3f {
    let rim = style.rim;
    let tint = rim.color.rgb * sample_map(rim.mask, s.coords).rgb * mix(vec3f(1.0), light, rim.lighting);
    let n_dot_v = s.to_eye * s.normals;
    if rim.kind == RIM_FRESNEL {
        return color + tint * (rim.color.a * rim_fresnel(n_dot_v.x, rim.lift, rim.power));
    }
    // A crescent: widest towards the light, and gone on the far side.
    let towards = vec3f(l.direction.xy, 0.0) * s.normals / max(length(l.direction.xy), 0.1);
    let field = rim.width * (0.5 + 0.5 * towards) - n_dot_v;
    let share = edge(smoothed(style, s, field), 0.0) * l.lit;
    if share > 0.0 {
        return lightened(color, albedo, vec4f(tint, rim.color.a), share * roundness(s));
    }
    return color;
}

// The N.V at the inner edge of the rim that a light from straight behind draws.
const BACK_RIM: f32 = 0.45;

// A light behind a form would reach nothing that is seen, so it is drawn as a bright rim, wider on its own side.
fn with_back_lights(style: Style, s: Surface, albedo: vec3f, lit: vec3f) -> vec3f {
    var best = vec4f(0.0);
    for (var index = 0u; index < light_count(); index++) {
        let light = light_at(index);
        if light.rim > 0.0 {
            var arriving = vec4f(light.place, 1.0);
            if light.kind != LIGHT_DIRECTIONAL {
                arriving = lamp_at(light, s.positions[0]);
            }
            let towards = vec3f(arriving.xy, 0.0) * s.normals;
            let field = BACK_RIM * arriving.w * min(1.0 + 2.0 * towards, vec3f(1.2)) - s.to_eye * s.normals;
            let hue = light.color / max(strongest(light.color), 1e-6);
            let strength = edge(smoothed(style, s, field), 0.0) * light.rim;
            best = select(best, vec4f(hue, strength), strength > best.a);
        }
    }
    return lightened(lit, albedo, best, roundness(s));
}
