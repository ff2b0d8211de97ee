//! Writes pictures, animations, sheets and layers for inkcel.
