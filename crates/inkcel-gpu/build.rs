//! Generates the Rust side of this back end's own WGSL: its constants, structs and bindings.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=wgsl");
    let out = env::var("OUT_DIR")?;
    let kernels = [
        ("inkcel-shading", inkcel_shading::WGSL),
        ("wgsl/memory.wgsl", include_str!("wgsl/memory.wgsl")),
        ("wgsl/plain.wgsl", include_str!("wgsl/plain.wgsl")),
    ];
    let present = [
        ("inkcel-shading", inkcel_shading::SRGB),
        ("wgsl/present.wgsl", include_str!("wgsl/present.wgsl")),
    ];
    fs::write(Path::new(&out).join("kernels.rs"), inkcel_lanes::layouts(&kernels)?)?;
    fs::write(Path::new(&out).join("present.rs"), inkcel_lanes::layouts(&present)?)?;
    Ok(())
}
