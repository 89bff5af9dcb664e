//! The canonical forms of the affine dialect's ops on indices.

pub mod basis;
pub mod maps;

pub use crate::passes::build::affine::{apply, apply_composed, sum, sums, symbolic_sum};
pub use maps::APPLY as RULES;
