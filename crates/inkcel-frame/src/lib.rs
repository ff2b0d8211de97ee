//! Flattens an inkcel scene into the arrays that both back ends draw.
