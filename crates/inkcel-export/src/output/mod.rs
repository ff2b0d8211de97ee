//! Where bytes go, and how they get there whole or not at all.

mod destination;
mod folder;
mod group;
mod guard;
mod pattern;
mod resolve;
mod sink;
mod staged;

pub use destination::Destination;
pub use folder::{FolderUpdate, save_sealed, seal, unsealed_generator};
pub(crate) use group::Group;
pub use guard::InputGuard;
pub use pattern::{Fields, Pattern};
pub(crate) use sink::{Sink, Spool};
