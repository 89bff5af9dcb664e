//! The conversions to the LLVM dialect, and the passes that prepare for them.

mod arith_expand;
mod cf;
mod convert;
mod descriptor;
mod func;
mod math_to_libm;
mod memref;
mod memref_expand;
mod openmp;
mod runtime;
mod scalars;
mod together;
mod types;
mod vector;
mod vector_to_scf;

use super::pass::Level;

#[rustfmt::skip]
pub static LEVEL: Level = Level {
    title: "To the LLVM dialect",
    word: Some("LLVM"),
    passes: &[
        &arith_expand::PASS,
        &memref_expand::PASS,
        &vector_to_scf::PASS,
        &math_to_libm::PASS,
        &vector::PASS,
        &scalars::math::PASS,
        &scalars::arith::PASS,
        &scalars::index::PASS,
        &scalars::ub::PASS,
        &memref::PASS,
        &func::REQUEST_PASS,
        &func::PASS,
        &cf::PASS,
        &together::PASS,
        &together::OPENMP_PASS,
    ],
};
