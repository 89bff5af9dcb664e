//! `affine.if` and `affine.parallel`, whose turns run in the order of their counters; and the bounds of affine loops.

use super::parallel::{for_each_turn, grid_of};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::affine::{Applied, Bounds, Condition, Loop, Parallel, Reduction};
use crate::eval::affine::{no_value, value_of};
use crate::eval::elements::ensure_computable;
use crate::eval::errors::unknown_op;
use crate::eval::machine::Machine;
use crate::eval::scalar::Scalar;
use crate::eval::value::RuntimeValue;
use crate::ir::{Attr, OpView, Type};
use crate::numeric::{self, Float, Int};

fn results(machine: &Machine, applied: &Applied) -> Result<Vec<i64>> {
    let number = |operand| machine.frame.scalar(operand).defined(machine.module);
    let operands = applied.operands().into_iter().map(number).collect::<Result<Vec<_>>>()?;
    let value = |expr| {
        value_of(expr, applied.dims.len(), &|at| operands.get(at).copied()).ok_or_else(|| no_value(expr, &operands))
    };
    applied.results.iter().map(value).collect()
}

/// The start, the end and the step of a counter.
fn range(machine: &Machine, lower: &Applied, upper: &Applied, step: i64) -> Result<[i64; 3]> {
    ensure!(step > 0, "its step is {step}, but must be positive");
    let (start, end) = (results(machine, lower)?.into_iter().max(), results(machine, upper)?.into_iter().min());
    start.zip(end).map(|(start, end)| [start, end, step]).ok_or_else(|| reason!("one of its bounds has no result"))
}

pub fn range_of_loop(machine: &Machine, op: OpView) -> Result<[i64; 3]> {
    let Loop { lower, upper, step, .. } = Loop::of(op).ok_or_else(unknown_op)?;
    range(machine, &lower, &upper, step)
}

pub fn holds(machine: &Machine, op: OpView) -> Result<bool> {
    let Condition { sides, is_equality } = Condition::of(op).ok_or_else(unknown_op)?;
    Ok(results(machine, &sides)?.into_iter().zip(is_equality).all(|(side, equal)| side == 0 || (side > 0 && !equal)))
}

pub fn run_parallel<'m>(machine: &mut Machine<'m>, op: OpView<'m>) -> Result<Vec<RuntimeValue>> {
    let Parallel { lower, upper, steps, reductions, .. } = Parallel::of(op).ok_or_else(unknown_op)?;
    let [lower, upper] = [&lower, &upper].map(Bounds::each);
    let ranges = lower.iter().zip(&upper).zip(steps).map(|((lower, upper), step)| range(machine, lower, upper, step));
    let ranges = ranges.collect::<Result<Vec<_>>>()?;
    let grid = grid_of(ranges)?;

    let reductions: Vec<_> = reductions.into_iter().zip(op.result_types()).collect();
    let mut totals: Vec<_> = reductions.iter().map(|&(reduction, ty)| identity(op, reduction, ty)).collect();
    for_each_turn(machine, op, &grid, grid.sizes.len(), |machine, counters| {
        let yielded = machine.enter(op.regions()[0], counters)?.values;
        for ((total, value), &(reduction, ty)) in totals.iter_mut().zip(yielded).zip(&reductions) {
            *total = combined(reduction, ty, total, value)?;
        }
        Ok(())
    })?;
    Ok(totals)
}

fn identity(op: OpView, reduction: Reduction, ty: &Type) -> RuntimeValue {
    RuntimeValue::Scalar(match reduction.identity(ty) {
        Some(Attr::Float(float)) => Scalar::of(float.value().to_bits()),
        Some(Attr::Int(number, _)) => Scalar::int(number as i64),
        _ => Scalar::unwritten(op.id),
    })
}

fn combined(reduction: Reduction, ty: &Type, total: &RuntimeValue, value: RuntimeValue) -> Result<RuntimeValue> {
    let Some(combiner) = reduction.combiner() else { return Ok(value) };
    ensure_computable(ty)?;
    let (a, b) = (total.scalar()?, value.scalar()?);
    let bits = match (ty, ty.width()) {
        (&Type::Float(kind), _) => numeric::float_binary(combiner.name()).map(|combine| {
            let [a, b] = [a, b].map(|scalar| Float::new(kind, f64::from_bits(scalar.bits)));
            a.combine(b, combine).value().to_bits()
        }),
        (_, width) => width.zip(numeric::integer_binary(combiner.name())).and_then(|(width, combine)| {
            let [a, b] = [a, b].map(|scalar| Int::new(scalar.bits.into(), width));
            Some(ty.wrap(combine(a, b)?) as u64)
        }),
    };
    Ok(RuntimeValue::Scalar(Scalar {
        bits: bits.ok_or_else(unknown_op)?,
        poison: a.poison.clone().or(b.poison.clone()),
    }))
}
