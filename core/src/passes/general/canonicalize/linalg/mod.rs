//! The canonical forms of the linalg dialect.

pub mod copies;
pub mod fill;
pub mod shapes;
