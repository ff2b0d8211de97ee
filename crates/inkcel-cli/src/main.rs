//! The inkcel command.

fn main() {}
