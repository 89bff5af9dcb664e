//! Drops ops. What they gave comes in as arguments, and what only they used goes out as results.

use super::all_ops;
use super::functions::Additions;
use crate::dialects::tosa::shape_rank;
use crate::ir::{Module, Op, OpView, Traits, Value, ValueView};
use rustc_hash::FxHashSet;

fn ops_where(module: &Module, wanted: impl Fn(OpView) -> bool) -> Vec<Op> {
    let can_go = |op: OpView| op.id != module.root && !op.has(Traits::TERMINATOR) && op.successors().is_empty();
    all_ops(module).filter(|&op| can_go(op) && wanted(op)).map(|op| op.id).collect()
}

fn is_symbol(op: OpView) -> bool {
    op.has(Traits::ISOLATED) || op.symbol_name().is_some()
}

/// Functions, globals and inner modules.
pub fn symbols(module: &Module) -> Vec<Op> {
    ops_where(module, is_symbol)
}

pub fn statements(module: &Module) -> Vec<Op> {
    ops_where(module, |op| !is_symbol(op))
}

pub fn computations(module: &Module) -> Vec<Op> {
    ops_where(module, |op| !is_symbol(op) && !op.has(Traits::CONSTANT))
}

pub fn drop_alone(module: &mut Module, ops: &[Op]) -> bool {
    drop(module, ops, |_| false)
}

pub fn drop_with_constants(module: &mut Module, ops: &[Op]) -> bool {
    drop(module, ops, |op| op.has(Traits::CONSTANT))
}

/// Also drops each op that loses its last use and for which `goes_too` holds.
fn drop(module: &mut Module, ops: &[Op], goes_too: fn(OpView) -> bool) -> bool {
    let (mut operands, mut additions, mut changed) = (Vec::new(), Additions::default(), false);
    // Users go first, so that only the values which cross the cut become arguments.
    for &op in ops.iter().rev() {
        let within = module.preorder(op).into_iter().flat_map(|op| module.op(op).operand_ids()).collect::<Vec<_>>();
        if module.op(op).block().is_some() && free_results(module, op, &mut additions) {
            module.erase(op);
            operands.extend(within);
            changed = true;
        }
    }
    let mut seen = FxHashSet::default();
    for value in operands.into_iter().rev().filter(|&value| seen.insert(value)) {
        let value = module.value(value);
        match value.defining_op().filter(|op| op.block().is_some() && !value.is_used()) {
            Some(op) if goes_too(op) => module.erase(op.id),
            Some(op) if can_cross_a_signature(value) => additions.add_result(op, value.id),
            _ => {}
        }
    }
    additions.declare(module);
    changed
}

/// TOSA wants its shapes known when it compiles.
fn can_cross_a_signature(value: ValueView) -> bool {
    shape_rank(value.ty()).is_none()
}

/// Gives the users of an op's results arguments in their place, and says whether that could be done.
fn free_results(module: &mut Module, op: Op, additions: &mut Additions) -> bool {
    let used: Vec<Value> = module.op(op).results().filter(|result| result.is_used()).map(|result| result.id).collect();
    used.iter().all(|&result| can_cross_a_signature(module.value(result)))
        && used.into_iter().all(|result| additions.turn_into_argument(module, op, result).is_some())
}

/// Drops each op that has an operand of its result's type, which then stands for the result. That keeps a chain whole.
pub fn bypass(module: &mut Module, ops: &[Op]) -> bool {
    let mut changed = false;
    for &op in ops {
        let view = module.op(op);
        let result = view.result(0);
        let operand = view.operands().find(|operand| operand.ty() == result.ty() && operand.id != result.id);
        if let Some((result, operand)) = operand.filter(|_| view.results().len() == 1).map(|it| (result.id, it.id)) {
            module.replace_all_uses(result, operand);
            module.erase(op);
            changed = true;
        }
    }
    changed
}
