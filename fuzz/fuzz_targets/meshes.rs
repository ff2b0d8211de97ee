//! OBJ, STL, PLY, PMX and FBX. The last three are known by their content, and the first byte picks between the others.
#![no_main]

#[path = "../../crates/inkcel-import/tests/import/support/promises.rs"]
mod promises;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    promises::survives(
        bytes,
        if matches!(bytes.first(), Some(b'#' | b'v')) {
            "model.obj"
        } else {
            "model.stl"
        },
    );
});
