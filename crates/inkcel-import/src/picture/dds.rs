//! DirectDraw surfaces: block compression by a library, and uncompressed pixels by their masks.

use image_dds::{
    Surface,
    ddsfile::{Dds, PixelFormatFlags},
};

use super::unreadable;
use crate::error::Result;

/// RGBA bytes. The caller has checked the picture's size.
pub fn decode(bytes: &[u8]) -> Result<Vec<u8>> {
    let dds = Dds::read(bytes).map_err(unreadable)?;
    if dds.header.spf.fourcc.is_none() {
        return unmask(&dds, bytes);
    }
    let unknown = |_| {
        error!(
            Unsupported,
            "its kind of DDS is not read. Save it as PNG, or as BC1 to BC7"
        )
    };
    let first = Surface {
        depth: 1,
        layers: 1,
        mipmaps: 1,
        ..Surface::from_dds(&dds).map_err(unknown)?
    };
    Ok(first.decode_rgba8().map_err(unreadable)?.data)
}

/// Any layout of Direct3D 9 that is given as a mask for each channel.
fn unmask(dds: &Dds, file: &[u8]) -> Result<Vec<u8>> {
    /// Where the bits in a pixel and the four masks are. The library drops those that the flags do not announce.
    const LAYOUT: std::ops::Range<usize> = 88..108;
    let [bits, red, green, blue, alpha] = bytemuck::pod_read_unaligned::<[u32; 5]>(&file[LAYOUT]).map(u32::from_le);
    ensure!(
        matches!(bits, 8 | 16 | 24 | 32),
        "the picture has {bits} bits in a pixel"
    );
    let flags = &dds.header.spf.flags;
    let has_alpha = flags.intersects(PixelFormatFlags::ALPHA_PIXELS | PixelFormatFlags::ALPHA);
    let is_grey = flags.contains(PixelFormatFlags::LUMINANCE) || green == 0;
    let [red, green, blue] = if is_grey { [red; 3] } else { [red, green, blue] };

    let size = bits as usize / 8;
    let count = dds.get_width() as usize * dds.get_height() as usize;
    let stored = dds
        .data
        .get(..count * size)
        .ok_or_else(|| error!(Damaged, "the picture is cut off"))?;
    let pixel = |stored: &[u8]| {
        let word = stored.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
        let channel = |mask: u32| (mask != 0).then(|| (f64::from(word & mask) / f64::from(mask) * 255.0).round() as u8);
        let absent = if red == 0 { 255 } else { 0 };
        let [r, g, b] = [red, green, blue].map(|mask| channel(mask).unwrap_or(absent));
        [r, g, b, channel(alpha).filter(|_| has_alpha).unwrap_or(255)]
    };
    Ok(stored.chunks_exact(size).flat_map(pixel).collect())
}
