// What each light does beside the others. The shade that is seen faces away from the lights behind, so it takes its
// colour from the strongest in front, or else has none.

// The z of the direction towards a light at which it begins to be behind, and is wholly so.
const BEHIND = vec2f(-0.05, -0.45);

// How far a light is behind the place `middle` as the camera sees it, from 0 at its side to 1.
fn backness(light: Light, middle: vec3f) -> f32 {
    var z = light.place.z;
    if light.kind != LIGHT_DIRECTIONAL {
        z = (z - middle.z) / max(distance(light.place, middle), 1e-30);
    }
    return saturate((z - BEHIND.x) / (BEHIND.y - BEHIND.x));
}

// `middle` is that of the models.
fn light_balance_at(middle: vec3f) -> LightBalance {
    let brightest = strongest(listed_light(0).color);
    var balance = LightBalance(vec3f(0.0), brightest, 0, 0.0, 1.0);
    for (var index = 0u; index < light_count(); index++) {
        let light = listed_light(index);
        let strength = strongest(light.color);
        if strength > 0.0 {
            let behind = backness(light, middle);
            let share = balance.unclaimed * (1.0 - behind);
            balance.shade_color += share * light.color / strength;
            balance.key_strength += share * strength;
            balance.unclaimed -= share;
            balance.backlit |= u32(behind > 0.0);
        }
    }
    balance.key_strength += balance.unclaimed * brightest;
    balance.shade_color = (balance.shade_color + balance.unclaimed) * brightest;
    return balance;
}

fn balanced(index: u32, balance: LightBalance, middle: vec3f) -> Light {
    var light = listed_light(index);
    let behind = backness(light, middle);
    let strength = select(1.0, min(strongest(light.color) / balance.key_strength, 1.0), balance.key_strength > 0.0);
    let full = min(balance.brightness, 1.0);
    // The fourth root lets a light of a tenth of the strength still make a patch of its own.
    light.weight *= sqrt(sqrt(strength));
    light.shade_color = light.color * (1.0 - behind) + select(0.0, balance.unclaimed * full, index == 0);
    light.rim = behind * strength * full;
    return light;
}
