//! A block, prepared once for being run many times.

use super::scalar::Operation;
use crate::diagnostic::Result;
use crate::ir::{Block, Module, OpView, Value};
use rustc_hash::FxHashMap;

pub struct Step<'m> {
    pub op: OpView<'m>,
    /// For a scalar op, how to compute each result.
    pub operations: Result<Vec<Operation<'m>>>,
    /// Each operand, and whether this is its last use, so that the op may take it and change it in place.
    pub operands: Vec<(Value, bool)>,
    /// The values that nothing needs after this op.
    pub dying: Vec<Value>,
}

pub fn plan(module: &Module, block: Block) -> Vec<Step<'_>> {
    let step = |op| Step {
        op,
        operations: Operation::of(op),
        operands: op.operands().map(|it| (it.id, false)).collect(),
        dying: Vec::new(),
    };
    let mut steps: Vec<_> = module.ops_in(block).map(step).collect();
    let positions: FxHashMap<_, _> = steps.iter().enumerate().map(|(index, step)| (step.op.id, index)).collect();
    let position = |op: OpView| std::iter::once(op).chain(op.ancestors()).find_map(|op| positions.get(&op.id).copied());
    let results = module.ops_in(block).flat_map(OpView::results);
    for value in module.arguments(block).iter().map(|&argument| module.value(argument)).chain(results) {
        // A value that another block uses lives until its function returns.
        let Some(uses) = value.users().map(position).collect::<Option<Vec<_>>>() else { continue };
        let last = uses.iter().copied().max().or_else(|| position(value.defining_op()?)).unwrap_or(0);
        let Some(step) = steps.get_mut(last) else { continue };
        let is_only_use = uses.iter().filter(|&&at| at == last).count() == 1;
        match step.operands.iter_mut().find(|(operand, _)| is_only_use && *operand == value.id) {
            Some((_, is_last)) => *is_last = true,
            None => step.dying.push(value.id),
        }
    }
    steps
}
