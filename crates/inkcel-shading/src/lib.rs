//! The shading of inkcel: its WGSL, and the SIMD code built from it.
