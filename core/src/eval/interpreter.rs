//! Walks regions, blocks and loops, and hands each op to an engine: to the fast one if that takes it, else to the plain.
//!
//! An error ends the run, so nothing is unwound on the way out.

use super::budget::{STEPS_PER_OP, STEPS_PER_SCALAR_OP};
use super::constants::constant;
use super::counted_loops::{CountedLoops, is_work};
use super::errors::{blame, unknown_op};
use super::fast;
use super::machine::{Engines, Machine};
use super::plain::{self, Cycles, LinalgLoops};
use super::plan::{Action, Plan, Step};
use super::races::{self, Stretch};
use super::scalar::Scalar;
use super::schedule::Schedule;
use super::value::{Operands, RuntimeValue};
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::linalg::Structured;
use crate::dialects::{affine, omp, row, scf, tosa};
use crate::ir::{OpView, Region, Traits, Value};
use crate::numeric::{wrap_signed, wrap_unsigned};
use std::ops::Range;

/// Runs a region, and gives the terminator that leaves it.
pub fn run_region<'m>(
    machine: &mut Machine<'m>,
    region: Region,
    mut passed: Vec<RuntimeValue>,
) -> Result<Operands<'m>> {
    let (plans, mut position, mut cycles) = (machine.descend(region)?, 0, Cycles::default());
    pass(machine, plans[0].arguments, &mut passed)?;
    loop {
        let plan = &plans[position];
        let end = run_block(machine, plan)?;
        let blamed = |reason| blame(end.op, reason);
        if plan.successors.is_empty() {
            if let Action::Refuse(reason) = &end.action {
                return Err(blamed(reason.clone()));
            }
            if !end.op.has(Traits::TERMINATOR) || !end.op.successors().is_empty() {
                return Err(blamed(unknown_op()));
            }
            let returned = operands(machine, end).map_err(blamed)?;
            finish(machine, end).map_err(blamed)?;
            machine.ascend();
            return Ok(returned);
        }
        let next = branch(machine, end, plan, &mut passed).map_err(blamed)?;
        pass(machine, plans[next].arguments, &mut passed).map_err(blamed)?;
        if next <= position {
            cycles.turn(next, &plans[next], machine).map_err(blamed)?;
        } else if let Some(loops) = &plans[next].loops {
            // If they run, the head then finds its counter at the end.
            run_counted(machine, loops).map_err(blamed)?;
        }
        position = next;
    }
}

/// Says where in the region a branch leads, and adds what it passes to `passed`.
pub fn branch(machine: &mut Machine, end: &Step, plan: &Plan, passed: &mut Vec<RuntimeValue>) -> Result<usize> {
    let successor = match &*plan.successors {
        [only] => only,
        [on_true, _] if machine.frame.scalar(end.operands[0].0).defined(machine.module)? != 0 => on_true,
        [_, on_false] => on_false,
        _ => return Err(unknown_op()),
    };
    hand_on(machine, end, successor.passed.clone(), passed).map(|()| successor.position)
}

/// Adds these operands of a terminator to `passed`, and ends its block.
fn hand_on(machine: &mut Machine, end: &Step, operands: Range<usize>, passed: &mut Vec<RuntimeValue>) -> Result {
    for &operand in &end.operands[operands] {
        if machine.frame.shaped(operand.0).is_some() {
            machine.budget.spend(STEPS_PER_OP)?;
        }
        passed.push(fetch(machine, operand));
    }
    finish(machine, end)
}

fn pass(machine: &mut Machine, arguments: &[Value], passed: &mut Vec<RuntimeValue>) -> Result {
    arguments
        .iter()
        .zip(passed.drain(..))
        .try_for_each(|(&argument, content)| machine.define(machine.module.value(argument), content))
}

/// Runs a block up to its terminator, and gives that.
fn run_block<'p, 'm>(machine: &mut Machine<'m>, plan: &'p Plan<'m>) -> Result<&'p Step<'m>> {
    let [steps @ .., end] = &*plan.steps else { refuse!("its body is empty") };
    machine.budget.spend(plan.steps.len() as u64 * STEPS_PER_SCALAR_OP).map_err(|reason| blame(end.op, reason))?;
    for step in steps {
        run_step(machine, step).and_then(|()| finish(machine, step)).map_err(|reason| blame(step.op, reason))?;
    }
    Ok(end)
}

#[inline]
fn fetch(machine: &mut Machine, (value, is_last): (Value, bool)) -> RuntimeValue {
    if is_last { machine.frame.take(value) } else { machine.frame.get(value) }
}

fn operands<'m>(machine: &mut Machine<'m>, step: &Step<'m>) -> Result<Operands<'m>> {
    machine.budget.spend(STEPS_PER_OP - STEPS_PER_SCALAR_OP)?;
    Ok(Operands { op: step.op, values: step.operands.iter().map(|&operand| fetch(machine, operand)).collect() })
}

#[inline]
fn finish(machine: &mut Machine, step: &Step) -> Result {
    for &buffer in &step.shown {
        machine.show_written(step.op.id, buffer)?;
    }
    for &value in &step.dying {
        machine.forget(value);
    }
    Ok(())
}

#[inline]
pub fn run_step<'m>(machine: &mut Machine<'m>, step: &Step<'m>) -> Result {
    match &step.action {
        Action::Scalar(action) => plain::run_scalar(machine, action, &step.operands),
        _ => run_op(machine, step),
    }
}

fn run_op<'m>(machine: &mut Machine<'m>, step: &Step<'m>) -> Result {
    let given = operands(machine, step)?;
    let results = match &step.action {
        Action::Refuse(reason) => return Err(reason.clone()),
        Action::Loops(loops) if run_counted(machine, loops)? => Vec::new(),
        Action::Elementwise(operations) => {
            let compute = |(result, operation)| plain::elementwise(&mut machine.budget, operation, &given, result);
            operations.iter().enumerate().map(compute).collect::<Result<_>>()?
        }
        _ => execute(machine, given)?,
    };
    step.op.results().zip(results).try_for_each(|(result, content)| machine.define(result, content))
}

fn execute<'m>(machine: &mut Machine<'m>, given: Operands<'m>) -> Result<Vec<RuntimeValue>> {
    let (op, result) = (given.op, given.op.result(0));
    if let Some(attr) = result.constant().filter(|_| !plain::has_own_constant(op)) {
        return Ok(vec![RuntimeValue::of(constant(&mut machine.budget, op, attr, result.ty())?, result.ty())]);
    }
    match row(op.kind()).ok_or_else(unknown_op)?.never_runs {
        Some(why) => Err(reason!("{why}")),
        None if op.is(scf::FOR) => run_for(machine, given),
        None if op.is(affine::FOR) => {
            let carried = given.values.into_iter().skip(op.forwarded().start).collect();
            count(machine, op, plain::range_of_loop(machine, op)?.map(i128::from), carried)
        }
        None if op.is(omp::WSLOOP) => run_shared_loop(machine, &given).map(|()| Vec::new()),
        None if let Some(structured) = Structured::of(op) => run_linalg(machine, &LinalgLoops::of(structured, given)?),
        None if tosa::DIALECT.has(op) => {
            let operands = given.into_defined(&mut machine.budget)?;
            let call = &mut plain::Call { machine, op, operands: &operands };
            let quick = (call.machine.engines == Engines::Both).then(|| fast::run_tosa(call)).flatten();
            let results = quick.map_or_else(|| plain::run_tosa(call), |result| Ok(vec![result]))?;
            Ok(results.into_iter().map(RuntimeValue::Tensor).collect())
        }
        None => plain::run_other(machine, given),
    }
}

/// Runs the one op within an `omp.wsloop`, whose region has no terminator.
fn run_shared_loop(machine: &mut Machine, given: &Operands) -> Result {
    let (wrapper, chunk) = (given.op, given.numbers("schedule_chunk")?.first().copied());
    let schedule = if omp::is_static(wrapper) { Schedule::Static { chunk } } else { Schedule::Other };
    races::begin_stretch(Stretch::SharedLoop(schedule))?;
    let plans = machine.descend(wrapper.regions()[0])?;
    plans[0].steps.iter().try_for_each(|step| run_step(machine, step).map_err(|reason| blame(step.op, reason)))?;
    machine.ascend();
    races::begin_stretch(if wrapper.flag("nowait") { Stretch::AfterNoWait } else { Stretch::AfterBarrier })
}

fn run_linalg<'m>(machine: &mut Machine<'m>, loops: &LinalgLoops<'m>) -> Result<Vec<RuntimeValue>> {
    match (machine.engines == Engines::Both).then(|| fast::linalg_nest(loops, machine)).flatten() {
        Some(nest) => fast::run(&nest, machine, &mut |machine, point| loops.run_point(machine, point))?,
        None => loops.run(machine)?,
    }
    loops.results(&mut machine.budget)
}

/// Runs the loops if the fast engine takes them, and says whether it did.
fn run_counted<'m>(machine: &mut Machine<'m>, counted: &CountedLoops) -> Result<bool> {
    let compiled = (machine.engines == Engines::Both).then(|| fast::counted_nest(counted, machine));
    let Some((nest, counters)) = compiled.flatten() else { return Ok(false) };
    let mut run_point = |machine: &mut Machine<'m>, point: &[i64]| {
        for (level, counter) in counted.loops.iter().zip(&counters) {
            machine.frame.set_scalar(level.counter, Scalar::int(counter.at(point)));
            for block in level.head.into_iter().chain(level.body) {
                let plans = machine.plans(machine.module.region_of(block).ok_or_else(unknown_op)?);
                let plan = plans.iter().find(|plan| plan.block == block).ok_or_else(unknown_op)?;
                machine.budget.spend(plan.steps.len() as u64 * STEPS_PER_SCALAR_OP)?;
                for step in plan.steps.iter().filter(|step| is_work(step.op)) {
                    run_step(machine, step).map_err(|reason| blame(step.op, reason))?;
                }
            }
        }
        Ok(())
    };
    fast::run(&nest, machine, &mut run_point)?;
    machine.frame.set_scalar(counted.loops[0].counter, Scalar::int(counters[0].at(&[nest.ranges[0] as i64])));
    Ok(true)
}

fn run_for<'m>(machine: &mut Machine<'m>, mut given: Operands) -> Result<Vec<RuntimeValue>> {
    let (op, ty) = (given.op, given.op.operand(0).ty());
    let (width, is_unsigned) = (ty.width().unwrap_or(64), op.flag("unsignedCmp"));
    let bound = |index| -> Result<i128> {
        let bits = given.number(index)?.into();
        Ok(if is_unsigned { wrap_unsigned(bits, width) as i128 } else { wrap_signed(bits, width) })
    };
    let range = [bound(0)?, bound(1)?, bound(2)?];
    count(machine, op, range, given.values.split_off(3))
}

/// Runs a loop's body for each step from a start to below an end.
fn count(
    machine: &mut Machine,
    op: OpView,
    range: [i128; 3],
    mut carried: Vec<RuntimeValue>,
) -> Result<Vec<RuntimeValue>> {
    let [mut position, end, step] = range;
    ensure!(step > 0, "its step is {step}, but must be positive");
    let turns = u64::try_from(end - position).unwrap_or(0) / step as u64;
    machine.budget.afford(turns.saturating_mul(STEPS_PER_SCALAR_OP))?;

    let plans = machine.descend(op.regions()[0])?;
    let [counter, arguments @ ..] = plans[0].arguments else { refuse!("its body has no counter") };
    let ty = op.module.type_of(*counter);
    while position < end {
        machine.frame.set_scalar(*counter, Scalar::int(ty.wrap(position) as i64));
        pass(machine, arguments, &mut carried)?;
        let yielded = run_block(machine, &plans[0])?;
        hand_on(machine, yielded, 0..yielded.operands.len(), &mut carried)?;
        position += step;
    }
    machine.ascend();
    Ok(carried)
}
