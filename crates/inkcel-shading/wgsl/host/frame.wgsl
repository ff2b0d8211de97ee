// What a look asks of the frame: its settings and its lights.

fn is_linear() -> bool {
    return frame.linear != 0;
}

fn picture_height() -> f32 {
    return f32(frame.views[0].size.y);
}

fn light_count() -> u32 {
    return frame.light_count;
}

fn light_at(index: u32) -> Light {
    return frame.lights[index];
}

// A frame's lights are balanced where they lie, once, before it is drawn.
fn listed_light(index: u32) -> Light {
    return frame.lights[index];
}

// The weight, the shade's colour and the rim of a light.
fn balanced_at(index: u32, middle: vec3f) -> array<f32, 5> {
    let light = balanced(index, frame.balance, middle);
    return array(light.weight, light.shade_color.r, light.shade_color.g, light.shade_color.b, light.rim);
}

fn light_balance() -> LightBalance {
    return frame.balance;
}

// Irradiance over pi from nine radiance coefficients (Ramamoorthi and Hanrahan, "An efficient representation for
// irradiance environment maps", 2001). `evenness` fades it towards its mean from above and below, as MToon does.
fn ambient_light(normal: vec3f, evenness: f32) -> vec3f {
    let band0 = 0.282095 * frame.ambient[0].rgb;
    let vertical = band0 - (0.315392 * frame.ambient[6].rgb + 0.546274 * frame.ambient[8].rgb) / 4.0;
    if evenness >= 1.0 {
        return max(vertical, vec3f(0.0));
    }
    let n = frame.world_from_view * normal;
    let band1 = 0.488603 * (n.y * frame.ambient[1] + n.z * frame.ambient[2] + n.x * frame.ambient[3]);
    let band2 = 1.092548 * (n.x * n.y * frame.ambient[4] + n.y * n.z * frame.ambient[5] + n.x * n.z * frame.ambient[7])
        + 0.315392 * (3.0 * n.z * n.z - 1.0) * frame.ambient[6] + 0.546274 * (n.x * n.x - n.y * n.y) * frame.ambient[8];
    return max(mix(band0 + band1.rgb * (2.0 / 3.0) + band2.rgb * 0.25, vertical, evenness), vec3f(0.0));
}
