// The light that arrives at a surface. Throughout, h is (N.L + 1) / 2.

const PI: f32 = 3.14159265;

const LIGHT_DIRECTIONAL: u32 = 0;
const LIGHT_POINT: u32 = 1;
const LIGHT_SPOT: u32 = 2;

struct Light {
    // The direction towards it, or its position.
    place: vec3f,
    kind: u32,
    color: vec3f,
    // How far its band reaches round a form, from 0 to 1 for the strongest light in front.
    weight: f32,
    axis: vec3f,
    inverse_range: f32,
    // The cosines at which a spot light ends, and is full.
    cone: vec2f,
    // For the host: which of its shadow maps are this light's.
    first_view: u32,
    view_count: u32,
    // What it gives to places that face away from it.
    shade_color: vec3f,
    // How strong a rim it draws from behind.
    rim: f32,
}

// What all the lights come to together.
struct LightBalance {
    // What merged lights give to places that none of them reaches.
    shade_color: vec3f,
    // The strongest channel of the strongest light.
    brightness: f32,
    // Whether any light draws a rim.
    backlit: u32,
    // The strength of the lights in front, and the share of the shade that none of those colours.
    key_strength: f32,
    unclaimed: f32,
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

fn bias_field(style: Style, s: Surface) -> vec3f {
    if uses(style, FEATURE_SHADE_MAPS) & has_map(style.shade.bias_map) {
        let values = sample_map_thrice(style.shade.bias_map, s.coords);
        let bias = style.shade.bias;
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

fn light_from(style: Style, index: u32, s: Surface, bias: vec3f) -> Lighting {
    let light = light_at(index);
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
    l.h = (0.5 * l.h + 0.5) * select(reach * light.weight, vec3f(1.0), uses(style, FEATURE_ADDED_LIGHTS)) + bias;
    let terminator = style.shade.terminator;
    if uses(style, FEATURE_SHADE_MAPS) & has_map(style.shade.face_map) {
        let to_light = s.model_from_view * l.direction;
        l.h = terminator + face_field(style.shade.face_map, s.coords, to_light);
    }
    l.h = smoothed(style, s, l.h);
    l.lit = edge(l.h - terminator, style.shade.softness);
    l.reached = l.lit;
    if uses(style, FEATURE_SHADOWS) & casts_shadow(light) & (l.lit > 0.0) {
        l.unshadowed = light_visibility(style, light, s, dot(s.mesh_normal, l.direction));
        l.lit *= l.unshadowed;
    }
    let is_alone = uses(style, FEATURE_ADDED_LIGHTS) | (light_count() == 1);
    if uses(style, FEATURE_CEL) & is_alone & any(light.shade_color != light.color) {
        l.color = mix(light.shade_color, light.color, l.lit);
    }
    l.color *= select(1.0, reach.x, uses(style, FEATURE_ADDED_LIGHTS));
    // A cast shadow takes the terminator's tone, so it joins the shade without a seam.
    l.above_tones.x = l.lit;
    if uses(style, FEATURE_CEL) & (style.shade.count > 1) {
        let at = style.shade.tone_at;
        let soft = style.shade.tone_softness;
        l.above_tones = vec4f(edge(l.h - at.x, soft.x), edge(l.h - at.y, soft.y), 1.0, 1.0);
        if style.shade.count > 2 {
            l.above_tones = vec4f(l.above_tones.xy, edge(l.h - at.z, soft.z), edge(l.h - at.w, soft.w));
        }
        l.above_tones *= select(vec4f(1.0), vec4f(l.unshadowed), at >= vec4f(terminator));
    }
    return l;
}

// The h of a surface that is turned 53 degrees from a light.
const FACING: f32 = 0.8;

// A place is as lit as the best light makes it. The lights that reach it set the hue, and never add brightness.
fn merged_light(style: Style, first: u32, count: u32, s: Surface, bias: vec3f) -> Lighting {
    var merged = light_from(style, first, s, bias);
    if count == 1 {
        return merged;
    }
    let key = merged.color;
    let key_lit = merged.lit;
    var hue = key * key_lit;
    for (var index = first + 1; index < first + count; index++) {
        let l = light_from(style, index, s, bias);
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
    hue += light_balance().shade_color * (1.0 - merged.lit);
    merged.color = hue * (light_balance().brightness / max(strongest(hue), 1e-6));
    return merged;
}
