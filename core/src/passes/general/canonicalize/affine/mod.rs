//! The canonical forms of the affine dialect's ops.

pub mod basis;
pub mod control;
pub mod maps;
