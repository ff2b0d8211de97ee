//! Reads model, picture and material files for inkcel.
