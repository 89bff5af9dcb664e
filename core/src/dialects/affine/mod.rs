//! The affine dialect: indices that are computed by affine maps.

pub mod basis;
mod maps;

pub use basis::ops::*;
pub use maps::ops::*;

use super::row::{Dialect, dialect};

pub static DIALECT: Dialect = dialect("affine", &[maps::ROWS, basis::ROWS]);
