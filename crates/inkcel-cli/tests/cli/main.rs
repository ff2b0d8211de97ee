//! The `inkcel` command, run as its users run it.
//!
//! `fixtures/figure.gltf` is a red body, a head with a blue nose and a green sword. Its clips are Idle (0.5 s), Walk
//! (1 s, two units forward) and Jump (0.5 s, one unit up).

mod batches;
mod engines;
mod flags;
mod folder;
mod library;
mod manual;
mod mistakes;
mod motion;
mod own_files;
mod pairs;
mod passes;
mod readers;
mod released;
mod sprites;
