//! The passes that work on IR of any level.

pub(super) mod canonicalize;
mod cse;
mod op_stats;
mod reconcile_casts;
mod symbols;

pub(super) use symbols::{callees_first, visibility};

pub use symbols::Symbols;

use super::pass::Level;

#[rustfmt::skip]
pub static LEVEL: Level = Level {
    title: "Any level",
    word: None,
    passes: &[
        &canonicalize::PASS,
        &cse::PASS,
        &symbols::inline::PASS,
        &reconcile_casts::PASS,
        &symbols::dce::PASS,
        &op_stats::PASS,
    ],
};
