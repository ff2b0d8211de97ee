// Draws the dab of each pixel that has a seed. The rows of a wide dab are dealt out along z.

@compute @workgroup_size(PIXEL_GROUP, PIXEL_GROUP)
fn draw_dabs(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let pixel = viewport.origin + vec2i(thread.xy);
    if any(pixel > viewport.high) || seed_at(pixel_index(pixel)).sums == 0 {
        return;
    }
    let dab = dab_of(pixel);
    let reach = abs(dab.along) + dab.radius;
    let low = max(vec2i(floor(dab.center - reach)), viewport.low);
    let high = min(vec2i(floor(dab.center + reach)), viewport.high);
    for (var y = low.y + i32(thread.z); y <= high.y; y += i32(groups.z)) {
        for (var x = low.x; x <= high.x; x++) {
            let ink = ink_of(dab, vec2i(x, y));
            if (ink >> 24) != 0 {
                atomicMax(&work[regions.ink + pixel_index(vec2i(x, y))], ink);
            }
        }
    }
}
