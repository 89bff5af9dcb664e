//! Accesses whose maps are in their simplest form, and conditionals without needless regions.

use super::maps::simplest;
use crate::diagnostic::{ensure, reason, refuse};
use crate::dialects::affine::{Access, Condition};
use crate::ir::{AffineExpr, Op};
use crate::passes::build::affine;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const ACCESSES: &[Rule] = &[rule!(
    compose_subscripts,
    [affine::LOAD, affine::STORE],
    "Takes constants and the maps that give its operands into its own subscripts."
)
.answers_to("SimplifyAffineOp")];

pub const CONDITIONALS: &[Rule] = &[
    rule!(drop_idle_else, [affine::IF], "Drops an 'else' region that does nothing.").answers_to("SimplifyDeadElse"),
    rule!(inline_decided_set, [affine::IF], "Becomes one of its regions, where its set is empty or has no constraint.")
        .answers_to("AlwaysTrueOrFalseIf"),
];

fn compose_subscripts(rw: &mut Rewriter, op: Op) -> Rewritten {
    let access = Access::of(rw.view(op)).ok_or_else(|| reason!("it has no map"))?;
    let indices = simplest(rw, access.indices.clone());
    ensure!(indices != access.indices, "its subscripts are as simple as they get");
    let loaded = match access.stored {
        Some(value) => {
            affine::store(rw, value, access.buffer, &indices);
            None
        }
        None => Some(affine::load(rw, access.buffer, &indices)),
    };
    rw.replace(op, loaded.as_slice())
}

fn drop_idle_else(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let otherwise = view.entry(1).ok_or_else(|| reason!("it has no 'else' region"))?;
    let only_ends = view.module.last_op(otherwise).is_some_and(|last| last.previous().is_none());
    ensure!(only_ends && view.results().len() == 0, "its 'else' region does something");
    rw.erase_block(otherwise);
    rw.set_attrs(op, rw.view(op).attrs().clone());
    Ok(())
}

fn inline_decided_set(rw: &mut Rewriter, op: Op) -> Rewritten {
    let condition = Condition::of(rw.view(op)).ok_or_else(|| reason!("it has no condition"))?;
    // MLIR knows these two sets only as `0 == 0` and `1 == 0`.
    let taken = match condition.constraints().collect::<Vec<_>>()[..] {
        [(AffineExpr::Const(0), true)] => rw.view(op).entry(0),
        [(AffineExpr::Const(1), true)] => rw.view(op).entry(1),
        _ => refuse!("its set is neither empty nor free of constraints"),
    };
    let mut results = Vec::new();
    if let Some(block) = taken {
        results = rw.take_terminator(block);
        rw.splice_block(block, &[], rw.point_before(op));
    }
    rw.replace(op, &results)
}
