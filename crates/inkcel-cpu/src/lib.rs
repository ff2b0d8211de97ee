//! The tiled SIMD rasteriser of inkcel.
