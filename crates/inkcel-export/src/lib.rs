//! Writes pictures, animations, sprite sheets and layered documents. It knows nothing of rendering.
//!
//! | To write | Use |
//! |---|---|
//! | A picture | [`save`], [`save_with`], [`encode_png`], [`save_light`] |
//! | Depth, normals and other data | [`save_grey16`], [`save_channels`] |
//! | An animation | [`Animation`] |
//! | A sprite sheet | [`Sheet`] |
//! | Layers | [`save_layers`] |
//! | Files for an engine, which their user may edit | [`FolderUpdate`], [`save_sealed`] |
//!
//! Each goes to a [`Destination`], whole or not at all. A [`Pattern`] names the destinations of a job, and an
//! [`InputGuard`] keeps them off the files that it read.
//!
//! ```
//! use inkcel_export::{Animation, Bitmap, Destination, Options, Timeline, save};
//!
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//! let draw = |frame: u32| Bitmap::from_fn(64, 64, |x, _| [(x + frame) as u8, 0, 0, 255]);
//! save(&draw(0), &Destination::new(folder.join("still.png")))?;
//!
//! let (gif, timeline) = (Destination::new(folder.join("turn.gif")), Timeline { frames: 24, fps: 12.0 });
//! let samples: Vec<_> = Animation::sample_frames(gif.format()?, timeline.frames).into_iter().map(draw).collect();
//! let mut animation = Animation::create(&gif, [64, 64], timeline, &samples, &Options::default())?;
//! for frame in 0..timeline.frames {
//!     animation.push(draw(frame))?;
//! }
//! animation.finish()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
mod error;
mod exr;
mod format;
mod jpeg;
mod options;
mod output;
mod picture;
mod png;
mod psd;
mod sheet;
mod still;
mod timeline;
mod webp;

pub use animation::Animation;
pub use error::{ExportError, Result};
pub use format::Format;
pub use inkcel_scene::model::Bitmap;
pub use options::Options;
pub use output::{Destination, Fields, FolderUpdate, InputGuard, Pattern, save_sealed, seal, unsealed_generator};
pub use psd::{Blend, Layer, save_layers};
pub use sheet::{Layout, Sheet, SheetFiles, SheetOptions, Strip};
pub use still::{encode_png, save, save_channels, save_grey16, save_light, save_with};
pub use timeline::Timeline;
