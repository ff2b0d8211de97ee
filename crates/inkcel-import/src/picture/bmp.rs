//! The fourth byte of a 32-bit BMP. The format calls it unused, and paint programs and games keep alpha there.

const UNCOMPRESSED: u32 = 0;

/// `rgba`, which was decoded from `file`, with the file's fourth bytes as alpha unless all are zero.
pub fn with_alpha(file: &[u8], mut rgba: Vec<u8>) -> Vec<u8> {
    let word = |at: usize| {
        file.get(at..at + 4)
            .map(bytemuck::pod_read_unaligned)
            .map(u32::from_le_bytes)
    };
    let (Some(start), Some(width), Some(height)) = (word(10), word(18), word(22)) else {
        return rgba;
    };
    let is_plain_32_bit = word(14) >= Some(40) && file.get(28) == Some(&32) && word(30) == Some(UNCOMPRESSED);
    let stored = file.get(start as usize..).and_then(|stored| stored.get(..rgba.len()));
    let Some(stored) = stored.filter(|_| is_plain_32_bit) else {
        return rgba;
    };
    if stored.iter().skip(3).step_by(4).all(|&alpha| alpha == 0) {
        return rgba;
    }
    let mut rows: Vec<&[u8]> = stored.chunks(4 * width as usize).collect();
    // A negative height means that the top row comes first.
    if height.cast_signed() > 0 {
        rows.reverse();
    }
    let pixels = rows.into_iter().flat_map(|row| row.as_chunks::<4>().0);
    for (pixel, stored) in rgba.as_chunks_mut::<4>().0.iter_mut().zip(pixels) {
        pixel[3] = stored[3];
    }
    rgba
}
