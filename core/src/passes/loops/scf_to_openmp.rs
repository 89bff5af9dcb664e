//! `convert-scf-to-openmp`: has a team of threads share the turns of each parallel loop.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::{memref, omp, scf};
use crate::ir::{Attr, Op, Region, Type, Value};
use crate::passes::build::llvm;
use crate::passes::{OptionKind, Pass, PassOption, Scope, lower_only_its_ops};
use crate::rewrite::{Point, Rewriter, Rewritten, Rule, Rules, TypeConverter, rule};

pub static PASS: Pass = Pass {
    name: "convert-scf-to-openmp",
    title: "ConvertSCFToOpenMPPass",
    doc: "Turns each scf.parallel into a team of OpenMP threads that share out its turns.",
    scope: Scope::Module,
    options: &[PassOption::new(THREADS, OptionKind::Integer, "0", "The size of each team. 0 leaves that to OpenMP.")],
    lowers: false,
    rules: &[RULES],
    run,
};

const THREADS: &str = "num-threads";

const RULES: &[Rule] = &[rule!(
    share_among_threads,
    [scf::PARALLEL],
    "Becomes an omp.loop_nest within an omp.wsloop within an omp.parallel. Each turn frees what it put on the stack."
)
.answers_to("ParallelOpLowering")];

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    let threads = rw.settings.integer(THREADS);
    ensure!(
        (0..=i32::MAX.into()).contains(&threads),
        "the {THREADS} of {} must be from 0 to {}, but is {threads}",
        PASS.name,
        i32::MAX
    );
    lower_only_its_ops(&PASS, rw, root, rules, &TypeConverter::KEEP)
}

fn share_among_threads(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let ranges = scf::parallel_ranges(view);
    if view.results().len() > 0 {
        let lacking = reason!("it has a reduction, and Stepdown does not have those of OpenMP");
        return Err(lacking.help("use convert-scf-to-cf instead, which runs its turns in order"));
    }
    let bounds: Vec<_> = (0..3).flat_map(|part| ranges.iter().map(move |range| range[part])).collect();

    // MLIR makes this for the places of the reductions, even if there is none.
    llvm::int(rw, 1, &Type::I64);
    let threads = rw.settings.integer(THREADS);
    let threads = Vec::from_iter((threads > 0).then(|| llvm::int(rw, threads, &Type::I32)));
    let turn = rw.region(&vec![Type::Index; ranges.len()], |rw, counters| {
        let scope = scoped_body(rw, op, counters)?;
        rw.op(memref::ALLOCA_SCOPE).region(scope).build();
        rw.op(omp::YIELD).build();
        Ok(())
    })?;
    let shared = rw.region(&[], |rw, _| {
        let mut nest = rw.op(omp::LOOP_NEST).operands(&bounds).region(turn);
        if ranges.len() > 1 {
            nest = nest.attr("collapse_num_loops", Attr::int(ranges.len() as i64, &Type::I64));
        }
        nest.build();
        Ok(())
    })?;
    let team = rw.region(&[], |rw, _| {
        rw.op(omp::WSLOOP).segments(&[&[][..]; 7]).region(shared).build();
        rw.op(omp::TERMINATOR).build();
        Ok(())
    })?;
    rw.op(omp::PARALLEL).segments(&[&[], &[], &[], &threads, &[], &[]]).region(team).build();
    rw.replace(op, &[])
}

/// The loop's body, on other counters, as the region of a `memref.alloca_scope`.
fn scoped_body(rw: &mut Rewriter, op: Op, counters: &[Value]) -> Result<Region> {
    let (body, region) = (rw.view(op).body(0)?, rw.view(op).regions()[0]);
    for (old, &new) in rw.view(op).region_arguments().into_iter().zip(counters) {
        rw.replace_all_uses(old, new);
    }
    rw.set_arguments(body, &[]);
    rw.take_terminator(body);
    rw.at(Point { block: body, before: None }, |rw| rw.op(memref::ALLOCA_SCOPE_RETURN).build());
    Ok(rw.move_region(region))
}
