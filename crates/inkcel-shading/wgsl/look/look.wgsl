// The stages of a look, in order. Everything in this folder is a function of values, and reads no buffer.
//
// A host, which is inkcel's rasteriser or an engine, supplies the type `Texture` and these hooks:
//
//   is_linear() -> bool                            whether shading works in linear light
//   picture_height() -> f32                        in pixels
//   has_map(Texture) -> bool
//   sample_map(Texture, Coords) -> vec4f           white where there is no map
//   sample_ramp(Texture, f32) -> vec3f
//   sample_cube(Texture, vec3f) -> vec3f
//   sample_ball(Texture, vec2f) -> vec3f           without mipmaps
//   light_count() -> u32
//   listed_light(u32) -> Light                     strongest first
//   light_at(u32) -> Light                         the same, as `balanced` leaves it
//   light_balance() -> LightBalance                what `light_balance_at` gives
//   casts_shadow(Light) -> bool
//   light_visibility(Style, Light, Surface, f32)   the share of the pixel that is not in shadow, given N.L
//   ambient_light(vec3f, f32) -> vec3f             for a view-space normal, and an evenness from 0 to 1
//
// Lines and the palette work on the drawn picture, through these:
//
//   seen_color(vec2i, u32) -> vec4f                a pixel's sample: encoded and premultiplied
//   palette_count() -> u32
//   palette_color(u32) -> vec3f                    encoded

// The surface under the lights, before anything that glows or is printed on it.
struct Lit {
    color: vec3f,
    // Its colour in white light.
    albedo: vec3f,
    // All the light that arrives.
    light: vec3f,
    key: Lighting,
}

fn lit_surface(style: Style, s: Surface, paint: vec3f) -> Lit {
    var albedo = paint;
    if uses(style, FEATURE_MATCAP) & (style.matcap.before_shade != 0) {
        albedo = with_sphere_map(style.matcap, s, paint);
    }
    let bias = bias_field(style, s);
    let together = select(light_count(), 1u, uses(style, FEATURE_ADDED_LIGHTS));
    var lit: Lit;
    lit.albedo = albedo;
    for (var first = 0u; first < light_count(); first += together) {
        var l = merged_light(style, first, together, s, bias);
        if uses(style, FEATURE_CEL) {
            l.color /= select(max(light_balance().brightness, 1.0), 1.0, uses(style, FEATURE_ADDED_LIGHTS));
            lit.color += shade_cel(style, s, l, albedo);
        } else if uses(style, FEATURE_CLASSIC) {
            lit.color += albedo * shade_classic(style, s, l);
        } else if uses(style, FEATURE_PHYSICAL) {
            let finish = style.shade.color.xy * sample_map(style.shade.lookup, s.coords).bg;
            lit.color += shade_physical(s, l, albedo, finish.x, finish.y);
        } else {
            lit.color = albedo;
        }
        lit.light += l.color;
        if first == 0 {
            lit.key = l;
        }
    }
    if uses(style, FEATURE_AMBIENT) {
        let ambient = style.ambient * ambient_light(s.normals[0], style.ambient_evenness);
        if uses(style, FEATURE_CEL) & !uses(style, FEATURE_ADDED_LIGHTS) {
            // Ambient fills what the lights leave, so a fully lit surface keeps its painted colour.
            lit.color += max(albedo - lit.color, vec3f(0.0)) * saturate(ambient);
        } else {
            lit.color += albedo * ambient;
        }
        lit.light += ambient;
    }
    if uses(style, FEATURE_BOUNCE) {
        lit.color = with_bounce(style, s, lit.key, albedo, lit.color);
    }
    return lit;
}

struct Finished {
    color: vec3f,
    // How much of that is lighter paint, and not added light.
    accents: vec3f,
}

// `before`, with lighter paint that has made it `color`.
fn accented(before: Finished, color: vec3f) -> Finished {
    return Finished(color, before.accents + (color - before.color));
}

// The lit surface, with all that glows or is printed on it.
fn finished_surface(style: Style, s: Surface, pixel: vec2f, paint: vec3f, lit: Lit) -> Finished {
    var done = Finished(lit.color, vec3f(0.0));
    if uses(style, FEATURE_SPECULAR) {
        let color = with_specular(style, s, lit.key, lit.albedo, done.color);
        if style.specular.kind == SPECULAR_CEL {
            done = accented(done, color);
        } else {
            done.color = color;
        }
    }
    if uses(style, FEATURE_SHEEN) {
        done = accented(done, with_sheen(style, s, lit.key, lit.albedo, done.color));
    }
    if uses(style, FEATURE_MATCAP) & (style.matcap.before_shade == 0) {
        done.color = with_matcap(style.matcap, s, lit.light, done.color);
    }
    if uses(style, FEATURE_RIM) {
        let color = with_rim(style, s, lit.key, lit.light, lit.albedo, done.color);
        if style.rim.kind == RIM_CEL {
            done = accented(done, color);
        } else {
            done.color = color;
        }
    }
    if uses(style, FEATURE_CEL) & (light_balance().backlit != 0) {
        done.color = with_back_lights(style, s, lit.albedo, done.color);
    }
    if uses(style, FEATURE_SCREEN) {
        let tones = saturate(f32(max(style.shade.count, 1)) - vec4f(0.0, 1.0, 2.0, 3.0));
        let shade = select(1.0 - lit.key.lit, dot(1.0 - lit.key.above_tones, tones), uses(style, FEATURE_CEL));
        done.color = with_screen(style.screen, pixel, shade, paint, done.color);
    }
    if uses(style, FEATURE_EMISSION) {
        done.color += style.emission.color * sample_map(style.emission.texture, s.coords).rgb;
    }
    return done;
}

// The colour and opacity of a surface at `pixel`.
fn surface_color(style: Style, s: Surface, pixel: vec2f) -> vec4f {
    let paint = paint_of(style, s.coords, s.color);
    let lit = lit_surface(style, s, recolored(style, paint.rgb));
    return vec4f(finished_surface(style, s, pixel, paint.rgb, lit).color, paint.a);
}
