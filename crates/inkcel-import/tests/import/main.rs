//! Tests of the importers, and of the player on what they give. All but `samples` make their own files.

mod avatar;
mod damage;
mod formats;
mod gltf;
mod motion;
mod pictures;
mod refusals;
mod samples;
mod sandbox;
mod support;
mod unity;
