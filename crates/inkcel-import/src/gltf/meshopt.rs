//! `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use meshopt::ffi;

use super::schema::Meshopt;
use crate::{error::Result, limits::Budget};

/// The plain bytes of a compressed buffer view.
#[expect(unsafe_code, reason = "the crate's safe wrappers need the stride at compile time")]
pub fn expand(packed: &[u8], view: &Meshopt, budget: &Budget) -> Result<Vec<u8>> {
    let count = view.count;
    let stride = view.byte_stride;
    let (decode, fits): (unsafe extern "C" fn(_, _, _, _, _) -> _, _) = match view.mode.as_str() {
        "ATTRIBUTES" => (
            ffi::meshopt_decodeVertexBuffer,
            (4..=256).contains(&stride) && stride.is_multiple_of(4),
        ),
        "TRIANGLES" => (
            ffi::meshopt_decodeIndexBuffer,
            matches!(stride, 2 | 4) && count.is_multiple_of(3),
        ),
        "INDICES" => (ffi::meshopt_decodeIndexSequence, matches!(stride, 2 | 4)),
        other => return Err(error!(Damaged, "{other:?} is not a meshopt mode")),
    };
    let (filter, filter_fits): (Option<unsafe extern "C" fn(_, _, _)>, _) = match view.filter.as_deref() {
        None | Some("NONE") => (None, true),
        Some("OCTAHEDRAL") => (Some(ffi::meshopt_decodeFilterOct), matches!(stride, 4 | 8)),
        Some("QUATERNION") => (Some(ffi::meshopt_decodeFilterQuat), stride == 8),
        Some("EXPONENTIAL") => (Some(ffi::meshopt_decodeFilterExp), stride.is_multiple_of(4)),
        Some("COLOR") => (Some(ffi::meshopt_decodeFilterColor), matches!(stride, 4 | 8)),
        Some(other) => return Err(error!(Damaged, "{other:?} is not a meshopt filter")),
    };
    ensure!(
        fits && filter_fits,
        "{count} elements of {stride} bytes do not suit its meshopt mode and filter"
    );
    budget.spend::<u8>(count.saturating_mul(stride))?;
    let mut words = vec![0u32; (count * stride).div_ceil(4)];
    // SAFETY: `words` is aligned for any component and holds `count` elements of `stride` bytes, both of which meet
    // the library's preconditions. It checks the compressed bytes itself, against the length that it is given.
    let status = unsafe { decode(words.as_mut_ptr().cast(), count, stride, packed.as_ptr(), packed.len()) };
    ensure!(status == 0, "its meshopt data cannot be decoded");
    if let Some(filter) = filter {
        // SAFETY: as above; a filter works in place on those elements.
        unsafe { filter(words.as_mut_ptr().cast(), count, stride) };
    }
    Ok(bytemuck::cast_slice(&words)[..count * stride].to_vec())
}
