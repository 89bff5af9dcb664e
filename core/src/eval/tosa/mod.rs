//! The TOSA ops, as the specification defines them.

use super::{Machine, Tensor};
use crate::diagnostic::{Result, refuse};
use crate::ir::OpView;

pub fn execute(_machine: &mut Machine, op: OpView, operands: &[Tensor]) -> Result<Vec<Tensor>> {
    match op.name() {
        "tosa.identity" => Ok(operands.to_vec()),
        _ => refuse!("the interpreter does not know this op"),
    }
}
