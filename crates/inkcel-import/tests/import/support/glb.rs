//! The GLB container.

/// A file of this JSON and this buffer.
pub fn pack(json: &[u8], buffer: &[u8]) -> Vec<u8> {
    let size = |bytes: usize| (bytes as u32).to_le_bytes();
    let total = size(28 + json.len() + buffer.len());
    [
        b"glTF",
        &size(2)[..],
        &total,
        &size(json.len()),
        b"JSON",
        json,
        &size(buffer.len()),
        b"BIN\0",
        buffer,
    ]
    .concat()
}
