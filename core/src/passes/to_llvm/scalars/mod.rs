//! The conversions of ops that compute on scalars, or on each element of a vector: arith, math, index and ub.

pub mod arith;
mod elementwise;
pub mod index;
pub mod math;
pub mod ub;
