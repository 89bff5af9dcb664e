//! The affine dialect: indices that are computed by affine maps, and the loops, conditionals and accesses that use them.
//!
//! Passes read these ops through [`Loop`], [`Parallel`], [`Condition`] and [`Access`], in which each map comes with its
//! operands as an [`Applied`].

mod access;
mod applied;
pub mod basis;
mod control;
mod fold;
mod inlining;
mod maps;
mod ranges;
mod reduction;
mod standing;
mod syntax;
mod verify;
mod views;

pub use access::ops::*;
pub use applied::Applied;
pub use basis::ops::*;
pub use control::ops::*;
pub use inlining::may_inline;
pub use maps::ops::*;
pub use reduction::Reduction;
pub use standing::Standing;
pub use views::{Access, Bounds, Condition, Loop, Parallel};

use super::row::{Dialect, dialect};

pub static DIALECT: Dialect = dialect("affine", &[maps::ROWS, basis::ROWS, access::ROWS, control::ROWS]);
