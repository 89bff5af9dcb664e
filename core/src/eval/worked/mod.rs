//! One element of an op's result, worked out step by step from the operands that a run gave it.
//!
//! The steps use the plain evaluator's own windows and arithmetic, so they round and limit as the run did. The op has
//! run on these operands, so their sizes agree.

mod linalg;
mod sheet;
mod tosa;

pub use sheet::{Step, Worked};

use super::constants::scalar_constant;
use super::tensor::Tensor;
use crate::dialects::linalg::Structured;
use crate::ir::{OpView, ValueView};
use sheet::Sheet;

/// The op whose element stands for this one's work: itself, or the linalg op whose body it is in.
pub fn workable(op: OpView) -> Option<OpView> {
    let op = op.ancestors().find(|&outer| Structured::of(outer).is_some()).unwrap_or(op);
    let is_known = Structured::of(op).map_or_else(|| tosa::method(op).is_some(), linalg::is_workable);
    (is_known && op.result(0).ty().is_tensor()).then_some(op)
}

/// `index` is brought within the result. `names` has one for each operand, and `tensor_of` gives what the run computed.
pub fn work_out(
    op: OpView,
    names: &[String],
    tensor_of: &dyn Fn(ValueView) -> Option<Tensor>,
    index: &[usize],
) -> Option<Worked> {
    let operand = |value: ValueView| match scalar_constant(value) {
        Some(bits) => Some(Tensor::from_bits(value.ty().clone(), Vec::new(), 1, |_| bits)),
        None => tensor_of(value),
    };
    let (operands, result) = (op.operands().map(operand).collect::<Option<Vec<_>>>()?, tensor_of(op.result(0))?);
    let mut sheet = Sheet::new(op, names, &operands, &result, index)?;
    match Structured::of(op) {
        Some(structured) => linalg::work_out(&mut sheet, structured),
        None => tosa::method(op)?(&mut sheet),
    }?;
    Some(sheet.finish())
}
