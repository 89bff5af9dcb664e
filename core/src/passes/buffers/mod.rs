//! The passes that turn tensors into buffers, and that place, view and free those.

pub(super) mod aliases;
pub(super) mod bufferize;
mod cycles;
mod dealloc;
mod fold_aliases;
mod placement;
mod results;
mod strided_metadata;

use super::pass::Level;

#[rustfmt::skip]
pub static LEVEL: Level = Level {
    title: "Buffers",
    word: Some("Buffers"),
    passes: &[
        &bufferize::PASS,
        &fold_aliases::PASS,
        &strided_metadata::PASS,
        &dealloc::realloc::PASS,
        &dealloc::ownership::PASS,
        &dealloc::simplify::PASS,
        &dealloc::to_memref::PASS,
        &dealloc::lower::PASS,
        &dealloc::lifetimes::PASS,
        &results::equivalent::PASS,
        &results::out_params::PASS,
        &placement::hoist::ABOVE_BRANCHES,
        &placement::hoist::OUT_OF_LOOPS,
        &placement::stack::PASS,
    ],
};
