//! Writes an affine expression as a sum, with a new variable for each quotient.

use super::linear::Linear;
use super::system::System;
use crate::diagnostic::{Result, reason, refuse};
use crate::ir::{AffineExpr, AffineOp};

impl System {
    /// An expression as a sum, given one for each of its dimensions and symbols.
    pub fn flattened(&mut self, expr: &AffineExpr, dims: &[Linear], symbols: &[Linear]) -> Result<Linear> {
        let operand = |sum: Option<&Linear>| sum.cloned().ok_or_else(|| reason!("a map lacks an operand"));
        let (op, sides) = match expr {
            AffineExpr::Const(number) => return Ok((*number).into()),
            AffineExpr::Dim(position) => return operand(dims.get(*position)),
            AffineExpr::Symbol(position) => return operand(symbols.get(*position)),
            AffineExpr::Binary(op, sides) => (*op, sides),
        };
        let (lhs, rhs) = (self.flattened(&sides.0, dims, symbols)?, self.flattened(&sides.1, dims, symbols)?);
        Ok(match (op, lhs.as_number(), rhs.as_number()) {
            (AffineOp::Add, ..) => lhs + rhs,
            (AffineOp::Mul, _, Some(factor)) => lhs * factor,
            (AffineOp::Mul, Some(factor), _) => rhs * factor,
            (AffineOp::FloorDiv, _, Some(divisor @ 1..)) => self.quotient(lhs, divisor),
            (AffineOp::CeilDiv, _, Some(divisor @ 1..)) => self.quotient(lhs + (divisor - 1), divisor),
            (AffineOp::Mod, _, Some(divisor @ 1..)) => lhs.clone() - self.quotient(lhs, divisor) * divisor,
            _ => refuse!("a subscript or a bound multiplies or divides by what is no positive constant"),
        })
    }
}
