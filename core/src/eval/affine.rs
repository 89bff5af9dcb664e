//! The values of affine expressions. One that overflows, or divides by what is not positive, has none.

use crate::diagnostic::{Reason, reason};
use crate::ir::AffineExpr;

/// `operand` gives the dimensions, of which there are `dims`, and then the symbols.
pub fn value_of(expr: &AffineExpr, dims: usize, operand: &impl Fn(usize) -> Option<i64>) -> Option<i64> {
    match expr {
        AffineExpr::Dim(position) => operand(*position),
        AffineExpr::Symbol(position) => operand(dims + position),
        AffineExpr::Const(value) => Some(*value),
        AffineExpr::Binary(op, sides) => {
            op.evaluate(value_of(&sides.0, dims, operand)?, value_of(&sides.1, dims, operand)?)
        }
    }
}

pub fn no_value(expr: &AffineExpr, operands: &[i64]) -> Reason {
    reason!("{expr} has no defined value for {operands:?}")
}
