//! The conversions to the LLVM dialect, and the passes that prepare for them.

mod cf;
mod convert;
mod descriptor;
mod func;
mod runtime;
mod types;

use super::pass::Level;

#[rustfmt::skip]
pub static LEVEL: Level = Level {
    title: "To the LLVM dialect",
    passes: &[
        &func::REQUEST_PASS,
        &func::PASS,
        &cf::PASS,
    ],
};
