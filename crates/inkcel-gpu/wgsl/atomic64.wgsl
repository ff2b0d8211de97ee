// The buffers, for passes whose threads race. One 64-bit maximum settles nearness and triangle together.

@group(0) @binding(10) var<storage, read_write> work: array<atomic<u32>>;
@group(0) @binding(11) var<storage, read_write> visibility: array<atomic<u64>>;

fn read(at: u32) -> u32 {
    return atomicLoad(&work[at]);
}

// Some adapters have only the 64-bit maximum, so the passes that read the buffer use the 32-bit view of it.
fn visible(index: u32) -> vec2u {
    return vec2u();
}

fn keep_nearest(index: u32, nearness: u32, id: u32, second_pass: bool) {
    atomicMax(&visibility[index], (u64(nearness) << 32) | u64(id + 1));
}
