// The buffers, for passes in which each thread writes only its own pixel.

@group(0) @binding(10) var<storage, read_write> work: array<u32>;
// For each sample, one more than the nearest triangle's id, and the bits of its nearness. Zero is nothing.
@group(0) @binding(11) var<storage, read_write> visibility: array<vec2u>;

fn read(at: u32) -> u32 {
    return work[at];
}

fn nearness_bits(index: u32) -> u32 {
    return visibility[index].y;
}
