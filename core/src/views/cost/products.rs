//! Finds the ops that do the multiply-adds of convolutions and matrix products.
//!
//! In the input those are TOSA's own ops, and each product of elements that is added to a running sum. Passes can hide
//! that form, or give it to an elementwise product that they fuse with a reduction. So in a later stage a
//! multiplication counts if the op that it was made from did.

use super::number::Number;
use super::sums::Sums;
use super::values::Values;
use crate::dialects::tosa;
use crate::ir::{Marks, Module, Op, OpView, Traits, ValueView};

#[derive(Default)]
pub struct Products {
    pub ops: Marks<Op>,
    /// Those among them that may be in no sum, as the search for sums passed its limit.
    pub undecided: Marks<Op>,
}

/// `is_from_product` is `None` for an op whose origin is not known.
pub fn multiply_adds(module: &Module, is_from_product: &dyn Fn(OpView) -> Option<bool>) -> Products {
    let ops = module.preorder(module.root);
    let (sums, mut found) = (Sums::among(module, &ops), Products::default());
    for op in ops.into_iter().map(|op| module.op(op)) {
        let counts = match op.is(tosa::MUL) || sums.multiplies_elements(op) {
            true => is_from_product(op).or_else(|| sums.has(op)),
            false => Some(is_whole_product(op)),
        };
        if counts != Some(false) {
            found.ops.insert(op.id);
        }
        if counts.is_none() {
            found.undecided.insert(op.id);
        }
    }
    found
}

fn is_whole_product(op: OpView) -> bool {
    op.has(Traits::ACCUMULATES) && op.slot("weight").len() > 0
        || matches!(op.opcode(), tosa::MATMUL | tosa::MATMUL_T_BLOCK_SCALED)
}

/// How many one of the [`multiply_adds`] does each time that it runs. Those with padding count.
pub fn count(op: OpView, values: &Values) -> Option<Number> {
    let (input, weight, result) = (op.operand(0), op.operand(1), op.result(0));
    // A size that the result's type leaves open may be an operand's.
    let size = |axis, other: ValueView, its_axis| values.size(result, axis).or_else(|| values.size(other, its_axis));
    let places = match op.opcode() {
        tosa::MATMUL | tosa::MATMUL_T_BLOCK_SCALED => {
            let (b, width) = if op.is(tosa::MATMUL) { (weight, 2) } else { (op.operand(2), 1) };
            let outputs = size(0, input, 0)?.times(&size(1, input, 1)?)?.times(&size(2, b, width)?)?;
            return outputs.times(&values.size(input, 2).or_else(|| values.size(b, 3 - width))?);
        }
        tosa::TRANSPOSE_CONV2D => values.volume(input, 0..3)?,
        _ if is_whole_product(op) => size(0, input, 0)?.times(&values.volume(result, 1..weight.ty().rank()? - 1)?)?,
        _ => return values.elements(result),
    };
    places.times(&values.elements(weight)?)
}
