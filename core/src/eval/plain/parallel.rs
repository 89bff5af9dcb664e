//! Parallel loops. Their turns run in the order of their counters, and a race between two is an error.
//!
//! One thread runs for a whole OpenMP team and takes all the turns, while `races` watches as if there were several.

use crate::diagnostic::{Result, ensure};
use crate::eval::budget::STEPS_PER_SCALAR_OP;
use crate::eval::buffer::{count, for_each_point};
use crate::eval::machine::Machine;
use crate::eval::races::{Grid, Watched};
use crate::eval::value::{Operands, RuntimeValue};
use crate::ir::OpView;

/// The grid of counters that each go from a start to below an end, by a step.
pub fn grid_of(ranges: impl IntoIterator<Item = [i64; 3]>) -> Result<Grid> {
    let mut grid = Grid::default();
    for [start, end, step] in ranges {
        ensure!(step > 0, "its step is {step}, but must be positive");
        grid.add_counter(start, step, i128::from(end) - i128::from(start));
    }
    Ok(grid)
}

/// Runs `turn` on the counters of each point. The first `parallel` counters tell the turns that may run at once.
pub fn for_each_turn<'m>(
    machine: &mut Machine<'m>,
    op: OpView,
    grid: &Grid,
    parallel: usize,
    mut turn: impl FnMut(&mut Machine<'m>, Vec<RuntimeValue>) -> Result,
) -> Result {
    machine.budget.afford((count(&grid.sizes) as u64).saturating_mul(STEPS_PER_SCALAR_OP))?;
    let mut shared = grid.clone();
    shared.sizes.truncate(parallel);
    let watched = Watched::start(op, shared)?;
    for_each_point(&grid.sizes, |point| {
        if point.iter().skip(parallel).all(|&inner| inner == 0) {
            watched.begin_turn()?;
        }
        turn(machine, grid.counters(point).map(RuntimeValue::int).collect())
    })
}

/// `scf.parallel`.
pub fn run_loop<'m>(machine: &mut Machine<'m>, mut given: Operands<'m>) -> Result<Vec<RuntimeValue>> {
    let op = given.op;
    let (starts, ends, steps) = (given.numbers("lowerBound")?, given.numbers("upperBound")?, given.numbers("step")?);
    let grid = grid_of(starts.into_iter().zip(ends).zip(steps).map(|((start, end), step)| [start, end, step]))?;
    let mut totals = given.values.split_off(op.slot_range("initVals").start);
    for_each_turn(machine, op, &grid, grid.sizes.len(), |machine, counters| {
        let reduce = machine.enter(op.regions()[0], counters)?;
        for ((total, value), &combiner) in totals.iter_mut().zip(reduce.values).zip(reduce.op.regions()) {
            *total = machine.enter(combiner, vec![total.clone(), value])?.take(0);
        }
        Ok(())
    })?;
    Ok(totals)
}

/// `omp.parallel`, whose end frees what its thread has put on the stack.
pub fn run_team(machine: &mut Machine, given: &Operands) -> Result {
    let is_alone = given.numbers("if_expr")? == [0] || given.numbers("num_threads")? == [1];
    let (height, _watched) = (machine.space.stack_height(), Watched::start_team(given.op, is_alone)?);
    machine.enter(given.op.regions()[0], Vec::new())?;
    machine.space.unwind_to(height);
    Ok(())
}

/// `omp.loop_nest`, which counts down if its step is negative. Only the loops that it collapses are shared out.
pub fn run_shared_loop<'m>(machine: &mut Machine<'m>, given: &Operands<'m>) -> Result {
    let (op, bounds, mut grid) = (given.op, given.numbers("bounds")?, Grid::default());
    let loops = bounds.len() / 3;
    for position in 0..loops {
        let [start, end, step] = [0, 1, 2].map(|part| bounds[part * loops + position]);
        ensure!(step != 0, "its step is 0");
        let distance = (i128::from(end) - i128::from(start)) * i128::from(step.signum());
        grid.add_counter(start, step, distance + i128::from(op.flag("loop_inclusive")));
    }
    let collapsed = op.int("collapse_num_loops")? as usize;
    for_each_turn(machine, op, &grid, collapsed, |machine, counters| machine.enter(op.regions()[0], counters).map(drop))
}
