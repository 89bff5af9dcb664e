//! Compiles the two kinds of loops that the IR has into nests: a linalg op, and counted loops within each other.
//!
//! A nest has the same points as its loops, so the plain evaluator can run any one of them in its place.

use super::body::{Body, Term};
use super::linear::Linear;
use super::nest::Nest;
use crate::dialects::linalg;
use crate::eval::counted_loops::{CountedLoop, CountedLoops, is_work};
use crate::eval::machine::Machine;
use crate::eval::meaning::is_relabelling;
use crate::eval::plain::LinalgLoops;
use crate::ir::AffineMap;

/// Loops with fewer points are done before they could be compiled.
const FEWEST_POINTS: u64 = 8;

pub fn linalg_nest(loops: &LinalgLoops, machine: &Machine) -> Option<Nest> {
    let (module, blocks) = (loops.op.module, [loops.op.entry(0)?]);
    let mut body = Body::new(Nest::new(loops.ranges.clone())?, machine, &blocks);
    let turns: Vec<_> = (0..loops.ranges.len()).map(|level| Term::Linear(Linear::turn(level))).collect();
    let indices = |body: &mut Body, map: &AffineMap| -> Option<Vec<_>> {
        map.results.iter().map(|index| body.affine(index, turns.len(), &turns)).collect()
    };
    let operands = loops.operands.iter().zip(&loops.maps);
    for (((operand, map), ty), &argument) in
        operands.clone().zip(loops.op.operand_types()).zip(module.arguments(blocks[0]))
    {
        if ty.shaped().is_none() {
            let scalar = operand.load(&[]).ok().filter(|scalar| scalar.poison.is_none())?;
            body.terms.insert(argument, Term::constant(scalar.bits));
        } else {
            let indices = indices(&mut body, map)?;
            body.load(operand, &indices, module.value(argument))?;
        }
    }
    for op in module.ops_in(blocks[0]) {
        match op.opcode() {
            linalg::INDEX => _ = body.terms.insert(op.result(0).id, turns.get(op.int("dim").ok()? as usize)?.clone()),
            linalg::YIELD => {
                for ((init, map), value) in operands.clone().skip(loops.inputs).zip(op.operands()) {
                    let indices = indices(&mut body, map)?;
                    body.store(init, &indices, value)?;
                }
            }
            _ => body.add(op)?,
        }
    }
    body.nest.checked()
}

/// The values that a loop's counter takes.
pub struct Counter(Linear);

impl Counter {
    /// It fits at every point, and after the last turn of its loop.
    pub fn at(&self, point: &[i64]) -> i64 {
        self.0.at(point)
    }
}

/// The nest and the counter of each loop, if no loop's number of turns depends on another counter.
pub fn counted_nest(counted: &CountedLoops, machine: &Machine) -> Option<(Nest, Vec<Counter>)> {
    let Machine { module, frame, .. } = machine;
    let mut body = Body::new(Nest::new(vec![1; counted.loops.len()])?, machine, &counted.blocks);
    let outermost = counted.loops.first()?;
    if outermost.bounds[0].symbols == [outermost.counter] {
        body.terms
            .insert(outermost.counter, Term::constant(frame.scalar(outermost.counter).defined(module).ok()? as u64));
    }
    let mut counters = Vec::new();
    for (level, current) in counted.loops.iter().enumerate() {
        // What the counter holds now is no bound for the turns to come.
        if current.bounds[1..].iter().any(|bound| bound.symbols.contains(&current.counter)) {
            return None;
        }
        let [start, end, step] =
            [(0, 1), (1, -1), (2, 1)].map(|(part, sign)| body.bound(module, &current.bounds[part], sign));
        let (start, step) = (start?, step?.as_constant().filter(|&step| step > 0)?);
        let turns = u64::try_from(end?.plus(&start.times(-1)?)?.as_constant()?).ok()?.div_ceil(step as u64);
        body.nest.ranges[level] = u32::try_from(turns).ok().filter(|&turns| turns > 0)? as usize;
        let counter = Linear::turn(level).times(step)?.plus(&start)?;
        counter.reach(&body.nest.ranges)?[1].checked_add(step)?;
        body.terms.insert(current.counter, Term::Linear(counter.clone()));
        counters.push(Counter(counter));
        if level + 1 == counted.loops.len() && body.nest.points() < FEWEST_POINTS {
            return None;
        }
        let casts = current.head.into_iter().flat_map(|head| module.ops_in(head)).filter(|&op| is_relabelling(op));
        let work = current.body.into_iter().flat_map(|body| module.ops_in(body)).filter(|&op| is_work(op));
        casts.chain(work).try_for_each(|op| body.add(op))?;
    }
    let nest = Nest { is_spelled_out: true, ..body.nest }.checked()?;
    // The plain evaluator finds the turns that race.
    let may_race =
        |(level, current): (usize, &CountedLoop)| current.is_parallel && nest.ranges[level] > 1 && !nest.is_free(level);
    (!counted.loops.iter().enumerate().any(may_race)).then_some((nest, counters))
}
