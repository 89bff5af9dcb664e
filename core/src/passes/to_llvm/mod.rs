//! The conversions to the LLVM dialect, and the passes that prepare for them.

mod cf;
mod convert;
mod descriptor;
mod func;
mod runtime;
mod types;
mod arith_expand;
mod math_to_libm;
mod memref_expand;
mod vector_to_scf;

use super::pass::Level;

#[rustfmt::skip]
pub static LEVEL: Level = Level {
    title: "To the LLVM dialect",
    passes: &[
        &func::REQUEST_PASS,
        &func::PASS,
        &cf::PASS,
        &arith_expand::PASS,
        &memref_expand::PASS,
        &vector_to_scf::PASS,
        &math_to_libm::PASS,
    ],
};
