//! `loop-invariant-code-motion`: computes before a loop what is the same in each of its rounds.

use crate::diagnostic::Result;
use crate::dialects::{affine, arith, llvm, scf, tosa};
use crate::ir::{Op, OpView, Opcode, Traits, ValueView};
use crate::known_faults::DIVISION_BEFORE_LOOP;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};

const HOIST_INVARIANT: Rule = Rule::step(
    "hoist_invariant",
    "Moves an op before its loop if it has no effect, cannot fail, and uses nothing that the loop defines.",
);

pub static PASS: Pass = Pass {
    name: "loop-invariant-code-motion",
    title: "LoopInvariantCodeMotion",
    doc: "Moves out of each loop, from the inside out, the ops that compute the same in every round.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[&[HOIST_INVARIANT]],
    run,
};

/// The divisions that MLIR 22 moves whatever their divisor is.
const UNGUARDED: [Opcode; 5] = [arith::FLOORDIVSI, arith::REMSI, arith::REMUI, llvm::SREM, llvm::UREM];

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    for repeated in rw.module().postorder(root) {
        if rw.view(repeated).is_loop() {
            repeated_ops(rw.view(repeated)).into_iter().try_for_each(|op| hoist_if_invariant(rw, op, repeated))?;
        }
    }
    Ok(())
}

/// MLIR moves nothing out of the condition of a `tosa.while_loop`.
fn repeated_ops(repeated: OpView) -> Vec<Op> {
    let regions = repeated.regions().iter().skip(usize::from(repeated.is(tosa::WHILE_LOOP)));
    let blocks = regions.flat_map(|&region| repeated.module.blocks(region));
    blocks.flat_map(|&block| repeated.module.ops_in(block)).map(|op| op.id).collect()
}

fn hoist_if_invariant(rw: &mut Rewriter, op: Op, repeated: Op) -> Result {
    let view = rw.view(op);
    let is_invariant = |value: ValueView| !is_defined_within(value, repeated) || is_defined_within(value, op);
    if view.has(Traits::TERMINATOR) || !view.operands().all(is_invariant) || !view.is_pure() {
        return Ok(());
    }
    let parts: Vec<_> = rw.module().preorder(op).into_iter().map(|part| rw.view(part)).collect();
    let hazards: Vec<_> = parts.iter().filter(|part| part.may_fail()).map(|part| part.opcode()).collect();
    if !parts.iter().all(|part| part.operands().all(is_invariant)) || !hazards.iter().all(|it| UNGUARDED.contains(it)) {
        return Ok(());
    }
    let may_add_failure = !hazards.is_empty() && !surely_runs(rw.view(repeated));
    rw.working_on(op, &HOIST_INVARIANT, |rw| {
        if !may_add_failure || rw.reproduce(&DIVISION_BEFORE_LOOP) {
            rw.at(rw.point_before(repeated), |rw| rw.move_here(op));
        }
        Ok(())
    })
}

fn is_defined_within(value: ValueView, outer: Op) -> bool {
    let owner = value.block().and_then(|block| value.module.block_owner(block)).map(|owner| value.module.op(owner));
    std::iter::successors(owner, |op| op.parent()).any(|op| op.id == outer)
}

/// Whether constant bounds give the loop at least one round.
fn surely_runs(repeated: OpView) -> bool {
    if let Some(counted) = affine::Loop::of(repeated) {
        return counted.turns().is_some_and(|turns| turns > 0);
    }
    let bounds = repeated.operand(0).constant_int().zip(repeated.operand(1).constant_int());
    repeated.is(scf::FOR) && bounds.is_some_and(|(lower, upper)| (0..upper).contains(&lower))
}
