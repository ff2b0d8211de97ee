// Puts a pixel's list of blended layers in order.

// Whether layer `a` is drawn before `b`. The id settles a tie.
fn comes_before(a: u32, b: u32) -> bool {
    let order = vec2u(work[a + LAYER_ORDER], work[b + LAYER_ORDER]);
    return (order.x < order.y) | ((order.x == order.y) & (work[a + LAYER_ID] < work[b + LAYER_ID]));
}

// Merges each two runs of `run` layers of the list at `head`, and gives the length of the list.
fn merge_runs(head: u32, run: u32) -> u32 {
    var tail = head;
    var rest = work[head];
    var count = 0u;
    while rest != 0 {
        var next = vec2u(rest);
        var left = vec2u(0, run);
        for (; (left.x < run) & (next.y != 0); left.x++) {
            next.y = work[next.y];
        }
        while (left.x > 0) | ((left.y > 0) & (next.y != 0)) {
            let second = (left.x == 0) || ((left.y > 0) && (next.y != 0) && comes_before(next.y, next.x));
            let layer = select(next.x, next.y, second);
            next = select(vec2u(work[layer], next.y), vec2u(next.x, work[layer]), second);
            left -= select(vec2u(1, 0), vec2u(0, 1), second);
            work[tail] = layer;
            tail = layer;
            count++;
        }
        rest = next.y;
    }
    work[tail] = 0;
    return count;
}

// Up to this many layers, inserting each in its place is quicker than merging.
const FEW_LAYERS: u32 = 32;

// Sorts the first few layers of the list at `head`, and says whether those are all.
fn insert_few(head: u32) -> bool {
    var last = work[head];
    var rest = work[last];
    for (var count = 1u; (count < FEW_LAYERS) & (rest != 0); count++) {
        let layer = rest;
        rest = work[layer];
        var link = head;
        var next = work[head];
        while (next != layer) && comes_before(next, layer) {
            link = next;
            next = work[next];
        }
        if next == layer {
            last = layer;
        } else {
            work[last] = rest;
            work[layer] = next;
            work[link] = layer;
        }
    }
    return rest == 0;
}

// Sorts the list at `head`, and gives the first layer that is kept.
fn sort_layers(head: u32) -> u32 {
    if insert_few(head) {
        return work[head];
    }
    let count = merge_runs(head, 1);
    for (var run = 2u; run < count; run *= 2) {
        merge_runs(head, run);
    }
    var first = work[head];
    for (var left = count; left > MOST_LAYERS; left--) {
        first = work[first];
    }
    return first;
}
