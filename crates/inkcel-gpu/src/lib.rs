//! The GPU back end. All of it is compute work through wgpu, so it runs on any adapter that has compute shaders.
//!
//! A [`Gpu`] is a device with its pipelines and the uploaded scene. A [`Canvas`] is the memory of one frame in flight:
//! several threads, each with its own, keep the device busy while pictures travel back.
//!
//! Nothing here waits for the device. [`Canvas::submit`] starts a drawing, and [`Canvas::collect`] is a future of its
//! planes. Outside a browser, the caller polls the device until that is ready.

mod bindings;
mod canvas;
mod device;
mod errors;
mod passes;
mod pending;
mod pipelines;
mod present;
mod regions;
mod uploads;

/// The constants, structs and bindings of the kernels' WGSL, and of that which presents.
#[allow(dead_code, unused_parens, clippy::all, reason = "generated")]
mod layout {
    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));

    pub mod present {
        include!(concat!(env!("OUT_DIR"), "/present.rs"));
    }
}

pub use canvas::{Canvas, Output};
pub use device::{Adapters, Gpu};
pub use pending::{Collected, Pending};
pub use present::{Presentation, Target};
pub use wgpu;

/// Why the GPU could not draw.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// No adapter will do.
    #[error("no GPU can be used: {0}")]
    Unavailable(String),
    /// The scene needs more than the adapter offers.
    #[error("the scene is too large for this GPU: {0}")]
    TooLarge(String),
    /// A caller's texture cannot take the picture.
    #[error("a target is {}x{}, and the picture {}x{}", found[0], found[1], expected[0], expected[1])]
    TargetSize {
        /// The texture's size.
        found: [u32; 2],
        /// The picture's.
        expected: [u32; 2],
    },
    /// The device ran out of memory, was lost, or refused a command.
    #[error("the GPU failed: {0}")]
    Failed(String),
}

type Result<T> = std::result::Result<T, GpuError>;
