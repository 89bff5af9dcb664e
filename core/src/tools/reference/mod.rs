//! What Stepdown says about its own ops, passes and flags, made from their tables so that it cannot drift.

pub(crate) mod examples;
mod pages;
mod search;
pub(crate) mod vocabulary;

pub use examples::OpReference;
pub use pages::{flags_and_passes, ops_by_pass, pages};
pub use search::{named, search};
