//! The wgpu back end of inkcel.
