// The buffers, for passes whose threads race. Without 64-bit atomics, one pass finds the greatest nearness in each
// sample, and a second the triangle that has it.

@group(0) @binding(10) var<storage, read_write> work: array<atomic<u32>>;
@group(0) @binding(11) var<storage, read_write> visibility: array<atomic<u32>>;

fn read(at: u32) -> u32 {
    return atomicLoad(&work[at]);
}

fn nearness_bits(index: u32) -> u32 {
    return atomicLoad(&visibility[2 * index + 1]);
}

fn keep_nearest(index: u32, nearness: u32, id: u32, second_pass: bool) {
    if !second_pass {
        atomicMax(&visibility[2 * index + 1], nearness);
    } else if atomicLoad(&visibility[2 * index + 1]) == nearness {
        atomicMax(&visibility[2 * index], id + 1);
    }
}
