//! The passes that turn tensors into buffers, and that place, view and free those.

pub(super) mod aliases;
mod bufferize;
mod fold_aliases;
mod strided_metadata;

use super::pass::Level;

#[rustfmt::skip]
pub static LEVEL: Level = Level {
    title: "Buffers",
    passes: &[
        &bufferize::PASS,
        &fold_aliases::PASS,
        &strided_metadata::PASS,
    ],
};
