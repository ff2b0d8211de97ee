//! A toon renderer: a 3D model in, a cel-shaded picture out, on CPU or GPU.
