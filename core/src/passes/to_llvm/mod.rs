//! The conversions to the LLVM dialect, and the passes that prepare for them.

use super::pass::Level;

#[rustfmt::skip]
pub static LEVEL: Level = Level {
    title: "To the LLVM dialect",
    passes: &[
    ],
};
