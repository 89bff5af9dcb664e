//! The passes on linalg and tensor ops, before there are buffers.

mod detensorize;
mod elementwise_to_linalg;
mod fuse;
mod generalize;
mod tensor_to_linalg;
mod unit_axes;

use super::pass::Level;

#[rustfmt::skip]
pub static LEVEL: Level = Level {
    title: "Linalg and tensors",
    passes: &[
        &detensorize::PASS,
        &elementwise_to_linalg::PASS,
        &fuse::PASS,
        &generalize::PASS,
        &tensor_to_linalg::PASS,
        &unit_axes::PASS,
    ],
};
