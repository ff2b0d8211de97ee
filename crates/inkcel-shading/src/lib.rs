//! The shading of inkcel: everything that decides a colour or moves a vertex.
//!
//! It is written once, in the `wgsl` folder. The GPU back end compiles [`WGSL`]. The CPU back end calls [`shader`],
//! which the build translates from the same files.

pub mod lanes;

/// The shared WGSL. A back end adds the functions that `wgsl/cpu.wgsl` defines for the CPU.
pub const WGSL: &str = include_str!(concat!(env!("OUT_DIR"), "/shared.wgsl"));

/// The WGSL's constants and structs, with the same layout. `wgsl/frame.wgsl` and `wgsl/style.wgsl` explain them.
#[allow(missing_docs, unused_parens, clippy::all, reason = "generated")]
pub mod layout {
    include!(concat!(env!("OUT_DIR"), "/layout.rs"));
}

/// The WGSL's functions over SIMD lanes. Vectors and structs are passed and returned as their scalars, in order.
#[allow(missing_docs, unused, clippy::all, reason = "generated")]
pub mod shader {
    use crate::{lanes::*, layout::Globals};

    include!(concat!(env!("OUT_DIR"), "/functions.rs"));
}
