//! Scalar arithmetic that folders and the interpreter share. It knows nothing of MLIR 22's faults.

mod float;
mod integer;

pub use float::{Float, FloatKind};
pub use integer::{max_signed, max_unsigned, min_signed, wrap_signed, wrap_unsigned};
