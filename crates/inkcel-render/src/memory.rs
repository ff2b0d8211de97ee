//! Refuses work that would run out of memory, which would otherwise end the process.

use crate::{Error, Result};

/// Less than this is not worth asking about.
const MODEST: u64 = 256 << 20;

/// What a container is allowed, which the allocator knows nothing of.
fn container_limit() -> Option<u64> {
    std::fs::read_to_string("/sys/fs/cgroup/memory.max")
        .ok()?
        .trim()
        .parse()
        .ok()
}

/// Fails unless `pixel_bytes` can be had for each pixel of `size`.
pub fn require(size: [u32; 2], pixel_bytes: usize) -> Result<()> {
    let bytes = u64::from(size[0]) * u64::from(size[1]) * pixel_bytes as u64;
    // Reserving touches no page, so it costs nothing.
    let can_reserve = || usize::try_from(bytes).is_ok_and(|bytes| Vec::<u8>::new().try_reserve_exact(bytes).is_ok());
    if bytes < MODEST || container_limit().is_none_or(|limit| bytes < limit) && std::hint::black_box(can_reserve()) {
        Ok(())
    } else {
        Err(Error::Memory { bytes })
    }
}
