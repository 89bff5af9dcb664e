//! The canonical forms of the affine dialect's ops on indices.

pub mod basis;
pub mod maps;
