//! Translates WGSL functions to Rust over SIMD lanes, at build time.
