//! glTF and VRM. An input is a whole file, or JSON, a zero byte and a buffer, so that no length stands in a
//! mutation's way.
#![no_main]

#[path = "../../crates/inkcel-import/tests/import/support/glb.rs"]
mod glb;
#[path = "../../crates/inkcel-import/tests/import/support/promises.rs"]
mod promises;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match bytes
        .iter()
        .position(|&byte| byte == 0)
        .filter(|_| !bytes.starts_with(b"glTF"))
    {
        Some(end) => promises::survives(&glb::pack(&bytes[..end], &bytes[end + 1..]), "model.glb"),
        None => promises::survives(bytes, "model.gltf"),
    };
});
