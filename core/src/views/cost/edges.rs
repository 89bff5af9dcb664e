//! Which values branches hand to which blocks.

use crate::ir::{Dominance, Marks, Module, Op, OpView, Value};

/// Each operand of a branch, with the argument that it becomes. Of an unknown op, any may become any of its type.
pub fn handed_to_blocks(branch: OpView) -> Vec<(Value, Value)> {
    let (module, mut pairs) = (branch.module, Vec::new());
    for (successor, &block) in branch.successors().iter().enumerate() {
        let arguments = module.arguments(block).iter().copied();
        if branch.control().is_some() {
            pairs.extend(branch.passed_to(successor).into_iter().zip(arguments));
            continue;
        }
        for argument in arguments {
            let fitting = branch.operands().filter(|operand| operand.ty() == module.value(argument).ty());
            fitting.for_each(|operand| pairs.push((operand.id, argument)));
        }
    }
    pairs
}

/// The arguments of the blocks that a branch goes back to.
pub fn carried_by_branches(module: &Module, ops: &[Op]) -> Marks<Value> {
    let (mut carried, mut earlier) = (Marks::default(), Marks::default());
    for &region in ops.iter().flat_map(|&op| module.op(op).regions()).filter(|&&it| module.blocks(it).len() > 1) {
        for block in Dominance::of(module, region).order {
            earlier.insert(block);
            for &head in module.successors(block).iter().filter(|&&target| earlier.contains(target)) {
                module.arguments(head).iter().for_each(|&argument| _ = carried.insert(argument));
            }
        }
    }
    carried
}
