//! The passes that make loops, change them, and turn them into branches.

mod affine_invariants;
pub(super) mod dependence;
mod effects;
mod fusion;
mod invariants;
mod judged;
mod linalg_to_affine;
mod linalg_to_loops;
mod linalg_to_parallel;
mod lower_affine;
mod obstacles;
mod parallelize;
mod scalrep;
mod scf_to_cf;
mod scf_to_openmp;
mod tile;
mod turns;
mod unroll;

use super::pass::Level;

#[rustfmt::skip]
pub static LEVEL: Level = Level {
    title: "Loops",
    word: Some("Loops"),
    passes: &[
        &linalg_to_loops::PASS,
        &linalg_to_parallel::PASS,
        &linalg_to_affine::PASS,
        &fusion::PASS,
        &tile::PASS,
        &unroll::PASS,
        &affine_invariants::PASS,
        &scalrep::PASS,
        &parallelize::PASS,
        &lower_affine::PASS,
        &invariants::PASS,
        &scf_to_openmp::PASS,
        &scf_to_cf::PASS,
    ],
};
