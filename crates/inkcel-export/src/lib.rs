//! Writes pictures, animations, sprite sheets and layered documents. It knows nothing of rendering.
#![allow(dead_code, unused_imports)]

mod error;
mod format;
mod output;

pub use error::{ExportError, Result};
pub use format::Format;
pub use output::{Destination, Fields, InputGuard, Pattern};
