//! The passes that turn tensors into buffers, and that place, view and free those.

pub(super) mod aliases;
mod bufferize;

use super::pass::Level;

#[rustfmt::skip]
pub static LEVEL: Level = Level {
    title: "Buffers",
    passes: &[
        &bufferize::PASS,
    ],
};
