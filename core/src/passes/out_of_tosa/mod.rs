//! The conversions from TOSA to linalg, tensor, arith, scf and ml_program.

mod tosa_to_arith;
mod tosa_to_linalg;
mod tosa_to_linalg_named;
mod tosa_to_mlprogram;
mod tosa_to_scf;
mod tosa_to_tensor;

use super::pass::Level;

#[rustfmt::skip]
pub static LEVEL: Level = Level {
    title: "Out of TOSA",
    word: Some("TOSA"),
    passes: &[
        &tosa_to_arith::PASS,
        &tosa_to_linalg::PASS,
        &tosa_to_linalg_named::PASS,
        &tosa_to_mlprogram::PASS,
        &tosa_to_scf::PASS,
        &tosa_to_tensor::PASS,
    ],
};
