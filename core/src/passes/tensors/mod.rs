//! The passes on linalg and tensor ops, before there are buffers.

mod detensorize;
mod elementwise_to_linalg;
mod eliminate_empty;
mod empty_to_alloc;
mod fuse;
mod generalize;
mod tensor_to_linalg;
mod unit_axes;

use super::pass::Level;

#[rustfmt::skip]
pub static LEVEL: Level = Level {
    title: "Linalg and tensors",
    word: Some("Linalg"),
    passes: &[
        &detensorize::PASS,
        &elementwise_to_linalg::PASS,
        &eliminate_empty::PASS,
        &empty_to_alloc::PASS,
        &fuse::PASS,
        &generalize::PASS,
        &tensor_to_linalg::PASS,
        &unit_axes::PASS,
    ],
};
