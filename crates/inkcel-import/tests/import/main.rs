//! Tests of the importers, and of the player on what they give. All but `samples` make their own files.

mod avatar;
mod damage;
#[cfg(feature = "fbx")]
mod fbx;
mod formats;
mod gltf;
mod meshes;
mod motion;
mod names;
mod opacity;
mod pictures;
#[cfg(feature = "pmx")]
mod pmx;
mod refusals;
mod samples;
mod sandbox;
mod support;
mod unity;
mod unread;
