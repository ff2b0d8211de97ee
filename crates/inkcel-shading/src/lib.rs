//! The shading of inkcel: everything that decides a colour or moves a vertex.
//!
//! It is written once, in the `wgsl` folder:
//!
//! | Folder | Holds |
//! |---|---|
//! | `look` | the formulas, as functions of values. They go to engines too, as [`LOOK`] |
//! | `host` | inkcel's answers to the hooks that a look calls: textures, lights and shadows |
//! | `raster` | from triangles to samples, and from samples to the planes of a film |
//!
//! The GPU back end compiles [`WGSL`]. The CPU back end calls [`shader`], which the build translates from the same files.

pub mod lanes;

/// All the shared WGSL. A back end adds the functions that `wgsl/cpu.wgsl` defines for the CPU.
pub const WGSL: &str = include_str!(concat!(env!("OUT_DIR"), "/shared.wgsl"));

/// The look alone. A host adds the hooks that `wgsl/look/look.wgsl` lists.
pub const LOOK: &str = include_str!(concat!(env!("OUT_DIR"), "/look.wgsl"));

/// The sRGB curve, which needs nothing else.
pub const SRGB: &str = include_str!("../wgsl/look/srgb.wgsl");

/// The WGSL's constants and structs, with the same layout. The WGSL explains them.
#[allow(missing_docs, unused_parens, clippy::all, reason = "generated")]
pub mod layout {
    include!(concat!(env!("OUT_DIR"), "/layout.rs"));

    impl<'a> Globals<'a> {
        /// The variables of functions that read nothing but `frame`.
        pub fn of(frame: &'a Uniforms) -> Self {
            static NO_VIEWPORT: [u32; size_of::<Viewport>() / 4] = [0; _];
            Self {
                frame,
                viewport: bytemuck::cast_ref(&NO_VIEWPORT),
                draws: &[],
                styles: &[],
                clusters: &[],
                triangles: &[],
                vertices: &[],
                extras: &[],
                texels: &[],
                shadows: &[],
                colors: &[],
                nearnesses: &[],
                normals: &[],
                tags: &[],
                seeds: &[],
            }
        }
    }
}

/// The WGSL's functions over SIMD lanes. Vectors and structs are passed and returned as their scalars, in order.
#[allow(missing_docs, unused, clippy::all, reason = "generated")]
pub mod shader {
    use crate::{lanes::*, layout::Globals};

    include!(concat!(env!("OUT_DIR"), "/functions.rs"));
}
