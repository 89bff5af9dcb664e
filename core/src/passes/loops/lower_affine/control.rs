//! Turns affine loops, conditionals and accesses into those of scf and memref, with their maps computed before them.

use super::maps::{compute, computed, extreme};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::affine::{self, Access, Condition, Loop, Parallel, Reduction};
use crate::dialects::{memref, scf};
use crate::ir::{Attr, Op, Opcode, Region, Sign, Type, Value};
use crate::passes::build::{arith, parallel};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(lower_affine_for, [affine::FOR], "Becomes an scf.for from the greatest lower bound to the least upper one.")
        .answers_to("AffineForLowering"),
    rule!(lower_affine_parallel, [affine::PARALLEL], "Becomes an scf.parallel, with a region for each reduction.")
        .answers_to("AffineParallelLowering"),
    rule!(lower_affine_if, [affine::IF], "Becomes an scf.if on whether all its constraints hold.")
        .answers_to("AffineIfLowering"),
    rule!(lower_affine_yield, [affine::YIELD], "Becomes an scf.yield.").answers_to("AffineYieldOpLowering"),
    rule!(
        lower_affine_access,
        [affine::LOAD, affine::STORE],
        "Becomes the arithmetic for each index, and a memref.load or a memref.store."
    ),
];

/// Replaces an op by another that takes over its regions.
fn hand_over(rw: &mut Rewriter, op: Op, opcode: Opcode, operands: &[Value]) -> Rewritten {
    let types: Vec<_> = rw.view(op).result_types().cloned().collect();
    let regions: Vec<_> = rw.view(op).regions().to_vec().into_iter().map(|region| rw.move_region(region)).collect();
    let new = regions.into_iter().fold(rw.op(opcode), |new, region| new.region(region));
    let results = new.operands(operands).results(&types).values();
    rw.replace(op, &results)
}

fn lower_affine_for(rw: &mut Rewriter, op: Op) -> Rewritten {
    let Loop { lower, upper, step, inits, .. } = Loop::of(rw.view(op)).ok_or_else(|| reason!("it has no bounds"))?;
    let range = [extreme(rw, &lower, arith::MAXSI)?, extreme(rw, &upper, arith::MINSI)?, arith::index(rw, step)];
    hand_over(rw, op, scf::FOR, &[&range[..], &inits].concat())
}

fn lower_affine_if(rw: &mut Rewriter, op: Op) -> Rewritten {
    let condition = Condition::of(rw.view(op)).ok_or_else(|| reason!("it has no condition"))?;
    let (zero, mut all) = (arith::index(rw, 0), None);
    for (side, is_equality) in condition.constraints() {
        let side = compute(rw, side, &condition.sides)?;
        let holds = arith::compare(rw, if is_equality { "eq" } else { "sge" }, side, zero);
        all = Some(all.map_or(holds, |earlier| arith::apply(rw, arith::ANDI, &[earlier, holds])));
    }
    let all = all.unwrap_or_else(|| arith::constant(rw, Attr::bool(true)));
    hand_over(rw, op, scf::IF, &[all])
}

fn lower_affine_yield(rw: &mut Rewriter, op: Op) -> Rewritten {
    let yielded = rw.view(op).operand_ids();
    rw.op(scf::YIELD).operands(&yielded).build();
    rw.replace(op, &[])
}

fn lower_affine_access(rw: &mut Rewriter, op: Op) -> Rewritten {
    let Access { buffer, indices, stored, .. } = Access::of(rw.view(op)).ok_or_else(|| reason!("it has no map"))?;
    let (indices, types) = (computed(rw, &indices)?, rw.view(op).result_types().cloned().collect::<Vec<_>>());
    let access = rw.op(if stored.is_some() { memref::STORE } else { memref::LOAD }).operands(stored.as_slice());
    let results = access.operands(&[buffer]).operands(&indices).results(&types).values();
    rw.replace(op, &results)
}

/// What a reduction starts from, and the region that combines two of its values.
fn spelled_out(rw: &mut Rewriter, reduction: Reduction, ty: &Type) -> Result<(Value, Region)> {
    let (combiner, identity) = reduction.combiner().zip(reduction.identity(ty)).ok_or_else(|| {
        reason!("its reduction \"{}\" has no value to start from, which scf.parallel needs", reduction.name())
    })?;
    let has_sign = matches!(ty, Type::Int(int) if int.sign != Sign::Signless);
    ensure!(
        !has_sign,
        "its reduction \"{}\" gives {ty}, but {combiner} takes only signless integers",
        reduction.name()
    );
    let initial = arith::constant(rw, identity);
    let region = rw.region(&[ty.clone(), ty.clone()], |rw, pair| {
        let combined = arith::apply(rw, combiner, pair);
        rw.op(scf::REDUCE_RETURN).operands(&[combined]).build();
        Ok(())
    })?;
    Ok((initial, region))
}

fn lower_affine_parallel(rw: &mut Rewriter, op: Op) -> Rewritten {
    let Parallel { body, lower, upper, steps, reductions, .. } =
        Parallel::of(rw.view(op)).ok_or_else(|| reason!("it has no bounds"))?;
    ensure!(!steps.is_empty(), "it has no counter, and scf.parallel needs one");
    ensure!(steps.iter().all(|&step| step > 0), "its steps {steps:?} must all be positive");
    let mut bounds = Vec::new();
    for (lower, upper) in lower.each().iter().zip(&upper.each()) {
        bounds.push([extreme(rw, lower, arith::MAXSI)?, extreme(rw, upper, arith::MINSI)?]);
    }
    let ranges: Vec<_> =
        bounds.into_iter().zip(steps).map(|([start, end], step)| [start, end, arith::index(rw, step)]).collect();
    let types: Vec<_> = rw.view(op).result_types().cloned().collect();
    let reductions = reductions.into_iter().zip(&types).map(|(reduction, ty)| spelled_out(rw, reduction, ty));
    let (initial, combiners): (Vec<_>, Vec<_>) = reductions.collect::<Result<_>>()?;

    let last = rw.module().last_op(body).ok_or_else(|| reason!("its body is empty"))?.id;
    let results = parallel::build(rw, &ranges, &initial, |rw, counters| {
        let yielded = rw.view(last).operand_ids();
        let reduce = combiners.into_iter().fold(rw.op(scf::REDUCE), |reduce, region| reduce.region(region));
        let reduce = reduce.operands(&yielded).build();
        rw.splice_block(body, counters, rw.point_before(reduce));
        rw.replace(last, &[])
    })?;
    rw.replace(op, &results)
}
