// The buffers, for passes whose threads race. One 64-bit maximum settles nearness and triangle together.

@group(0) @binding(10) var<storage, read_write> work: array<atomic<u32>>;
@group(0) @binding(11) var<storage, read_write> visibility: array<atomic<u64>>;

fn read(at: u32) -> u32 {
    return atomicLoad(&work[at]);
}

// `memory.wgsl` names this, so it must exist. No pass that is built with this file reads nearness: some adapters cannot
// load a 64-bit atomic.
fn nearness_bits(index: u32) -> u32 {
    return 0;
}

fn keep_nearest(index: u32, nearness: u32, id: u32, second_pass: bool) {
    atomicMax(&visibility[index], (u64(nearness) << 32) | u64(id + 1));
}
