// The light that arrives at a surface. Throughout, h is (N.L + 1) / 2.

const PI: f32 = 3.14159265;

// Irradiance over pi from nine radiance coefficients (Ramamoorthi and Hanrahan, "An efficient representation for
// irradiance environment maps", 2001). `evenness` fades it towards its mean from above and below, as MToon does.
fn ambient_light(n: vec3f, evenness: f32) -> vec3f {
    let band0 = 0.282095 * frame.ambient[0].rgb;
    let vertical = band0 - (0.315392 * frame.ambient[6].rgb + 0.546274 * frame.ambient[8].rgb) / 4.0;
    if evenness >= 1.0 {
        return max(vertical, vec3f(0.0));
    }
    let band1 = 0.488603 * (n.y * frame.ambient[1] + n.z * frame.ambient[2] + n.x * frame.ambient[3]);
    let band2 = 1.092548 * (n.x * n.y * frame.ambient[4] + n.y * n.z * frame.ambient[5] + n.x * n.z * frame.ambient[7])
        + 0.315392 * (3.0 * n.z * n.z - 1.0) * frame.ambient[6] + 0.546274 * (n.x * n.x - n.y * n.y) * frame.ambient[8];
    return max(mix(band0 + band1.rgb * (2.0 / 3.0) + band2.rgb * 0.25, vertical, evenness), vec3f(0.0));
}

// The direction towards a point or spot light (xyz), and how much of it is left there (w) by the window of
// KHR_lights_punctual. Toon light has no inverse square.
fn lamp_at(light: Light, position: vec3f) -> vec4f {
    let offset = light.place - position;
    let direction = normalize(offset);
    let reach = dot(offset, offset) * (light.inverse_range * light.inverse_range);
    var left = saturate(1.0 - reach * reach);
    if light.kind == LIGHT_SPOT {
        left *= saturate((-dot(direction, light.axis) - light.cone.x) / (light.cone.y - light.cone.x));
    }
    return vec4f(direction, left);
}

// A face shadow map holds the bearing of the light at which each place falls into shade.
fn face_field(map: Texture, coords: Coords, to_light: vec3f) -> vec3f {
    let flip = select(vec4f(1.0), vec4f(-1.0, 1.0, -1.0, 1.0), to_light.x < 0.0);
    let limits = sample_map_thrice(map, Coords(0.5 + (coords.uv - 0.5) * flip, coords.dx * flip, coords.dy * flip));
    return vec3f(limits[0].r, limits[1].r, limits[2].r) - atan2(abs(to_light.x), to_light.z) / PI;
}

fn bias_field(style: u32, s: Surface) -> vec3f {
    if uses(style, FEATURE_SHADE_MAPS) & (styles[style].shade.bias_map.levels != 0) {
        let values = sample_map_thrice(styles[style].shade.bias_map, s.coords);
        let bias = styles[style].shade.bias;
        return bias.x + (bias.y - bias.x) * vec3f(values[0].r, values[1].r, values[2].r);
    }
    return vec3f(0.0);
}

// One light, or all of them merged.
struct Lighting {
    color: vec3f,
    // These three belong to the light that does most here.
    direction: vec3f,
    h: vec3f,
    unshadowed: f32,
    // The share of the pixel on the light side of the terminator, and of each tone's edge.
    lit: f32,
    above_tones: vec4f,
    // What `lit` would be with no shadows.
    reached: f32,
}

fn light_from(draw: u32, index: u32, s: Surface, bias: vec3f) -> Lighting {
    let style = draws[draw].style;
    let light = frame.lights[index];
    let added = uses(style, FEATURE_ADDED_LIGHTS);
    var l = Lighting(light.color, light.place, light.place * s.normals, 1.0, 0.0, vec4f(0.0), 0.0);
    var reach = vec3f(1.0);
    if light.kind != LIGHT_DIRECTIONAL {
        let here = lamp_at(light, s.positions[0]);
        l.direction = here.xyz;
        l.h = vec3f(dot(here.xyz, s.normals[0]));
        reach = here.www;
        if uses(style, FEATURE_SLOPES) {
            let across = lamp_at(light, s.positions[1]);
            let down = lamp_at(light, s.positions[2]);
            l.h = vec3f(l.h.x, dot(across.xyz, s.normals[1]), dot(down.xyz, s.normals[2]));
            reach = vec3f(here.w, across.w, down.w);
        }
    }
    // Merged, a weaker light makes a smaller patch of the same tone. Added, it is dimmer.
    l.h = (0.5 * l.h + 0.5) * select(reach * light.weight, vec3f(1.0), added) + bias;
    let terminator = styles[style].shade.terminator;
    if uses(style, FEATURE_SHADE_MAPS) & (styles[style].shade.face_map.levels != 0) {
        let to_light = draws[draw].model_from_view * l.direction;
        l.h = terminator + face_field(styles[style].shade.face_map, s.coords, to_light);
    }
    l.h = smoothed(style, s, l.h);
    l.lit = edge(l.h - terminator, styles[style].shade.softness);
    l.reached = l.lit;
    if uses(style, FEATURE_SHADOWS) & (light.view_count != 0) & (l.lit > 0.0) {
        l.unshadowed = unshadowed(style, light, s, dot(s.mesh_normal, l.direction));
        l.lit *= l.unshadowed;
    }
    if uses(style, FEATURE_CEL) & (added | (frame.light_count == 1)) & any(light.shade_color != light.color) {
        l.color = mix(light.shade_color, light.color, l.lit);
    }
    l.color *= select(1.0, reach.x, added);
    // A cast shadow takes the terminator's tone, so it joins the shade without a seam.
    l.above_tones.x = l.lit;
    if uses(style, FEATURE_CEL) & (styles[style].shade.count > 1) {
        let at = styles[style].shade.tone_at;
        let soft = styles[style].shade.tone_softness;
        l.above_tones = vec4f(edge(l.h - at.x, soft.x), edge(l.h - at.y, soft.y), 1.0, 1.0);
        if styles[style].shade.count > 2 {
            l.above_tones = vec4f(l.above_tones.xy, edge(l.h - at.z, soft.z), edge(l.h - at.w, soft.w));
        }
        l.above_tones *= select(vec4f(1.0), vec4f(l.unshadowed), at >= vec4f(terminator));
    }
    return l;
}

// The h of a surface that is turned 53 degrees from a light.
const FACING: f32 = 0.8;

// A place is as lit as the best light makes it. The lights that reach it set the hue, and never add brightness.
fn merged_light(draw: u32, first: u32, count: u32, s: Surface, bias: vec3f) -> Lighting {
    var merged = light_from(draw, first, s, bias);
    if count == 1 {
        return merged;
    }
    let key = merged.color;
    let key_lit = merged.lit;
    var hue = key * key_lit;
    for (var index = first + 1; index < first + count; index++) {
        let l = light_from(draw, index, s, bias);
        // Where the key light reaches, another only tints what squarely faces it, and by half.
        hue += l.color * l.lit * mix(1.0, 0.5 * edge(l.h - FACING, 0.0), key_lit);
        if l.h.x + l.lit > merged.h.x + merged.lit {
            merged.direction = l.direction;
            merged.h = l.h;
            merged.unshadowed = l.unshadowed;
        }
        merged.reached = max(merged.reached, l.reached);
        merged.lit = max(merged.lit, l.lit);
        merged.above_tones = max(merged.above_tones, l.above_tones);
    }
    hue += frame.shade_color * (1.0 - merged.lit);
    merged.color = hue * (frame.brightness / max(strongest(hue), 1e-6));
    return merged;
}
