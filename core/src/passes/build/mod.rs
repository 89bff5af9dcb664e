//! Builders for the ops that several passes create, one file for each dialect.

pub mod affine;
pub mod arith;
pub mod linalg;
pub mod llvm;
pub mod ownership;
pub mod parallel;
pub mod tensor;
pub mod tosa;
pub mod views;

pub use crate::dialects::shaped::Extent;

use crate::ir::Value;
use crate::rewrite::Rewriter;

impl Extent {
    /// The value's number if it is a constant, and otherwise the value.
    pub fn of(rw: &Rewriter, value: Value) -> Self {
        Self::of_view(rw.value(value))
    }

    pub fn value(self, rw: &mut Rewriter) -> Value {
        match self {
            Self::Static(number) => arith::index(rw, number),
            Self::Dynamic(value) => value,
        }
    }
}
