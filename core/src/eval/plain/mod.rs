//! The plain evaluator: what each op means, and what is undefined, one element at a time.
//!
//! It runs every op that can run at all, and words every error. It is written to be read, and knows nothing of the fast
//! engine.

mod affine_control;
mod control;
mod indices;
mod library;
mod linalg;
mod llvm;
mod metadata;
mod other;
mod ownership;
mod parallel;
mod print;
mod scalars;
mod shaped;
pub mod tosa;
mod turns;

pub use affine_control::range_of_loop;
pub use linalg::LinalgLoops;
pub use llvm::first_contents;
#[cfg(test)]
pub use llvm::throughout;
pub use other::{has_own_constant, run_other};
pub use scalars::{elementwise, run_scalar};
pub use tosa::{Call, run_tosa};
pub use turns::Cycles;
