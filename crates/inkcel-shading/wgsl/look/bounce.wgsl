// Reflected light, which painters put inside the shade so that a form stays round.

fn with_bounce(style: Style, s: Surface, l: Lighting, albedo: vec3f, color: vec3f) -> vec3f {
    let bounce = style.bounce;
    let h = 0.5 + 0.5 * (l.direction * s.normals);
    let share = edge(smoothed(style, s, bounce.at - h), bounce.softness);
    // It has come from the lights, so it is no brighter than they are.
    let reflected = albedo * bounce.color.rgb * min(light_balance().brightness, 1.0);
    return mix(color, max(color, reflected), share * bounce.color.a);
}
