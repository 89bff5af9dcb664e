//! Simplifies `scf.parallel`.

use super::loops::trip_count_of;
use super::terminator;
use crate::diagnostic::{ensure, reason};
use crate::dialects::scf;
use crate::ir::{Block, Op, Value, ValueMap};
use crate::passes::build::parallel;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(drop_trivial_counters, [scf::PARALLEL], "Removes a counter that has one value, and a loop that never runs.")
        .answers_to("ParallelOpSingleOrZeroIterationDimsFolder"),
    rule!(merge_parallel_loops, [scf::PARALLEL], "Takes over the counters of a parallel loop that is all its body.")
        .answers_to("MergeNestedParallelLoops"),
];

fn drop_trivial_counters(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let initial: Vec<_> = view.slot("initVals").map(|value| value.id).collect();
    let (mut copies, mut kept, mut counters) = (ValueMap::default(), Vec::new(), Vec::new());
    for (range, counter) in scf::parallel_ranges(view).into_iter().zip(view.region_arguments()) {
        match trip_count_of(range.map(|bound| rw.value(bound)), false) {
            Some(0) => return rw.replace(op, &initial),
            Some(1) => drop(copies.values.insert(counter, range[0])),
            _ => {
                kept.push(range);
                counters.push(counter);
            }
        }
    }
    ensure!(!copies.values.is_empty(), "each of its counters may take several values");
    let (body, last) = (view.body(0)?, terminator(view, 0)?.id);
    if kept.is_empty() {
        let given = copy_work(rw, body, &mut copies);
        let mut results = Vec::new();
        for (position, (start, value)) in initial.into_iter().zip(given).enumerate() {
            let combiner = rw.view(last).body(position)?;
            copies.values.extend(rw.module().arguments(combiner).iter().copied().zip([start, value]));
            results.extend(copy_work(rw, combiner, &mut copies));
        }
        return rw.replace(op, &results);
    }
    let results = parallel::build(rw, &kept, &initial, |rw, new| {
        copies.values.extend(counters.into_iter().zip(new.iter().copied()));
        copy_work(rw, body, &mut copies);
        rw.clone_op(last, &mut copies);
        Ok(())
    })?;
    rw.replace(op, &results)
}

/// Copies the ops of a block but for its terminator, and gives what stands for that one's operands.
fn copy_work(rw: &mut Rewriter, block: Block, copies: &mut ValueMap) -> Vec<Value> {
    let mut ops: Vec<_> = rw.module().ops_in(block).map(|op| op.id).collect();
    let given = ops.pop().map(|last| rw.view(last).operand_ids()).unwrap_or_default();
    for op in ops {
        rw.clone_op(op, copies);
    }
    given.into_iter().map(|value| copies.get(value)).collect()
}

fn merge_parallel_loops(rw: &mut Rewriter, op: Op) -> Rewritten {
    let outer = rw.view(op);
    let inner = terminator(outer, 0)?.previous().filter(|only| only.is(scf::PARALLEL) && only.previous().is_none());
    let inner = inner.ok_or_else(|| reason!("its body is not just another parallel loop"))?;
    let mut counters = outer.region_arguments();
    ensure!(inner.operands().all(|bound| !counters.contains(&bound.id)), "the inner loop's range follows its counters");
    ensure!(outer.results().len() + inner.results().len() == 0, "one of the loops has a reduction");
    counters.extend(inner.region_arguments());
    let (ranges, body) = ([outer, inner].map(scf::parallel_ranges).concat(), inner.body(0)?);
    parallel::build(rw, &ranges, &[], |rw, new| {
        let mut copies = ValueMap::default();
        copies.values.extend(counters.into_iter().zip(new.iter().copied()));
        copy_work(rw, body, &mut copies);
        rw.op(scf::REDUCE).build();
        Ok(())
    })?;
    rw.replace(op, &[])
}
