//! The fast engine. It compiles a loop nest once, and runs it a strip of points at a time, or as a matrix product.
//!
//! It computes the IR that is there: a nest is read from an op's maps and body, never from its name or its origin. It
//! words no error of its own. It declines a nest that it cannot prove safe to reorder, before it has written anything,
//! and hands a strip in which something undefined matters back to the plain evaluator.

mod body;
mod contraction;
mod in_order;
mod kernels;
mod linear;
mod loops;
mod nest;
mod run;
mod strips;
mod tosa;

pub use loops::{counted_nest, linalg_nest};
pub use run::run;
pub use tosa::run_tosa;
