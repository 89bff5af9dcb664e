//! What is made only of empty tensors is an empty tensor.

use super::sizes::size_of_result;
use crate::diagnostic::Result;
use crate::ir::Op;
use crate::passes::build::tensor::{self, COLLAPSE_SHAPE, CONCAT, EXPAND_SHAPE, EXTRACT_SLICE};
use crate::passes::general::canonicalize::tensor::producer;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[rule!(
    rearranged_empty,
    [COLLAPSE_SHAPE, EXPAND_SHAPE, EXTRACT_SLICE, CONCAT],
    "Makes an empty tensor of the result's sizes, where the elements come from empty ones."
)];

fn rearranged_empty(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    view.operands().filter(|it| it.ty().is_tensor()).try_for_each(|it| producer(it, tensor::EMPTY).map(drop))?;
    let result = view.result(0).ranked()?;
    let sizes = result.dynamic_axes().map(|axis| size_of_result(rw, op, 0, axis)).collect::<Result<Vec<_>>>()?;
    let empty = tensor::empty(rw, &result.ty, &sizes);
    rw.replace(op, &[empty])
}
