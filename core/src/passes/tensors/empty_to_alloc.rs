//! `empty-tensor-to-alloc-tensor`: asks for a new buffer for each empty tensor, so that no later pass merges two.

use crate::ir::Op;
use crate::passes::build::tensor;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Greedy, Rewriter, Rewritten, Rule, rewrite_greedily, rule};

pub static PASS: Pass = Pass {
    name: "empty-tensor-to-alloc-tensor",
    title: "EmptyTensorToAllocTensorPass",
    doc: "Turns each tensor.empty into a bufferization.alloc_tensor, which is sure to get a buffer of its own.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[RULES],
    run: |rw, root, rules| rewrite_greedily(rw, root, rules, Greedy::default()).map(drop),
};

const RULES: &[Rule] =
    &[rule!(allocate_empty, [tensor::EMPTY], "Becomes a bufferization.alloc_tensor of the same sizes.")
        .answers_to("EmptyTensorLoweringPattern")];

fn allocate_empty(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (ty, sizes) = (rw.view(op).result(0).ty().clone(), rw.view(op).operand_ids());
    let allocated = tensor::allocated(rw, &ty, &sizes);
    rw.replace(op, &[allocated])
}
