//! The GPU back end. All of it is compute work through wgpu, so it runs on any adapter that has compute shaders.
//!
//! A [`Gpu`] is a device with its pipelines and the uploaded scene. A [`Canvas`] is the memory of one frame in flight:
//! several threads, each with its own, keep the device busy while pictures travel back.

mod canvas;
mod device;
mod passes;
mod pipelines;
mod present;
mod regions;
mod uploads;

pub use canvas::Canvas;
pub use device::{Adapters, Gpu};
pub use present::Target;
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
    /// The device ran out of memory, was lost, or refused a command.
    #[error("the GPU failed: {0}")]
    Failed(String),
}

type Result<T> = std::result::Result<T, GpuError>;
