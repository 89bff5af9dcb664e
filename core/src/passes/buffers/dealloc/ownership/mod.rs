//! `ownership-based-buffer-deallocation`: makes each block free the buffers that it owns.
//!
//! A block owns what it allocates, and what is handed to it along with a condition that says so. It ends in a
//! `bufferization.dealloc` of all that, which retains what lives on and gives the conditions to hand on with it. A
//! function never owns its arguments and always gives results that its caller owns, cloning them if need be.

mod exits;
mod ledger;
mod liveness;
mod ops;
mod signatures;

use crate::diagnostic::{Code, Result, reason};
use crate::dialects::func;
use crate::ir::{Block, Op, Traits, Type};
use crate::known_faults::RETAINED_TWICE;
use crate::passes::build::ownership::truth;
use crate::passes::{Pass, PassOption, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};
use ledger::Ledger;
use liveness::{Liveness, blocks_in_order};
use signatures::{DYNAMIC_OWNERSHIP, RETURN_OWNERSHIP, add_condition_results, tells_ownership};

pub static PASS: Pass = Pass {
    name: "ownership-based-buffer-deallocation",
    title: "OwnershipBasedBufferDeallocationPass",
    doc: "Frees every buffer: each block ends in a bufferization.dealloc of those that it owns and does not hand on.",
    scope: Scope::Any,
    options: &[PassOption::flag(
        DYNAMIC_OWNERSHIP,
        "Has a private function say with each buffer that it returns whether the caller owns it, and not clone it.",
    )],
    lowers: false,
    rules: &[&[RECEIVE_OWNERSHIP, ops::TRACK_OWNERSHIP, exits::FREE_OWNED, RETURN_OWNERSHIP]],
    run,
};

const RECEIVE_OWNERSHIP: Rule = Rule::step(
    "receive_ownership",
    "Gives a block a condition for each buffer that it gets, which says whether it owns that buffer.",
);

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    let mut functions = rw.module().postorder(root);
    functions.retain(|&op| rw.view(op).is(func::FUNC) && rw.view(op).entry(0).is_some());
    for function in functions {
        let liveness = Liveness::of(rw.view(function))?;
        free_within(rw, &mut Ledger::new(liveness), function)?;
        if tells_ownership(rw, rw.view(function)) {
            rw.working_on(function, &RETURN_OWNERSHIP, |rw| add_condition_results(rw, function))?;
        }
    }
    Ok(())
}

/// A block comes after those within it, and after those that branch to it.
fn free_within(rw: &mut Rewriter, ledger: &mut Ledger, owner: Op) -> Result {
    for region in rw.view(owner).regions().to_vec() {
        for block in blocks_in_order(rw.module(), region) {
            let ops: Vec<_> = rw.module().ops_in(block).map(|op| op.id).collect();
            for &op in &ops {
                if !rw.view(op).is_function() {
                    free_within(rw, ledger, op)?;
                }
            }
            rw.working_on(owner, &RECEIVE_OWNERSHIP, |rw| {
                rw.at(rw.point_at_start(block), |rw| receive(rw, ledger, block))
            })?;
            for op in ops {
                visit(rw, ledger, op, block).map_err(|reason| {
                    let lead = format!("{} cannot go past '{}': ", PASS.name, rw.view(op).name());
                    reason.after(&lead).at(rw.view(op).span()).coded(Code::CannotLower)
                })?;
            }
            rw.check_growth()?;
        }
    }
    Ok(())
}

fn visit(rw: &mut Rewriter, ledger: &mut Ledger, op: Op, block: Block) -> Result {
    ops::ensure_understood(rw.view(op))?;
    if rw.view(op).has(Traits::TERMINATOR) {
        exits::leave(rw, ledger, op, block)
    } else {
        ops::track(rw, ledger, op, block)
    }
}

/// A buffer from an earlier block is owned as it was there. One from around the region is only borrowed.
fn receive(rw: &mut Rewriter, ledger: &mut Ledger, block: Block) -> Result {
    for buffer in ledger.live_into(block) {
        let home = rw.value(buffer).block();
        if home.and_then(|home| rw.module().region_of(home)) == rw.module().region_of(block) {
            if home.is_some_and(|home| ledger.is_retained_twice(buffer, home)) && rw.reproduce(&RETAINED_TWICE) {
                let reason = reason!(CannotLower, "MLIR 22 {}", RETAINED_TWICE.mlir_22);
                return Err(rw.value(buffer).loc().into_iter().fold(reason, |reason, loc| reason.at(loc.span)));
            }
            ledger.inherit(rw, buffer, buffer, block);
            ledger.list(buffer, block);
        } else {
            ledger.set(buffer, block, truth(rw, false));
        }
    }
    let owner = rw.module().block_owner(block).map(|owner| rw.view(owner));
    let starts_function = owner.is_some_and(|owner| owner.is_function() && owner.entry(0) == Some(block));
    for argument in ledger::buffers_among(rw, rw.module().arguments(block)) {
        let condition = if starts_function { truth(rw, false) } else { rw.add_argument(block, Type::I1) };
        ledger.own(argument, block, condition);
    }
    Ok(())
}
