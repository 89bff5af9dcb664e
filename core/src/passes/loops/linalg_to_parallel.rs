//! `convert-linalg-to-parallel-loops`: as `convert-linalg-to-loops`, keeping the fact that a loop is parallel.

use super::linalg_to_loops::{nest_loops, ranges_of, write_out_all};
use crate::diagnostic::reason;
use crate::dialects::linalg::{STRUCTURED_OPS, Structured};
use crate::ir::Op;
use crate::passes::general::canonicalize;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub static PASS: Pass = Pass {
    name: "convert-linalg-to-parallel-loops",
    title: "ConvertLinalgToParallelLoopsPass",
    doc: "Turns each linalg op on buffers into a nest of loops, with scf.parallel for those that are no reductions.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[RULES, canonicalize::affine::maps::APPLY, canonicalize::MEMREF_DIMS, canonicalize::TENSOR_DIMS],
    run: |rw, root, rules| write_out_all(&PASS, rw, root, rules),
};

const RULES: &[Rule] = &[rule!(
    write_out_parallel_loops,
    STRUCTURED_OPS,
    "Becomes one scf.parallel for each run of parallel loops and one scf.for for each reduction, around the loads, the body and the stores.",
).answers_to("LinalgRewritePattern")];

fn write_out_parallel_loops(rw: &mut Rewriter, op: Op) -> Rewritten {
    let reductions = Structured::of(rw.view(op)).ok_or_else(|| reason!("it is no loop nest"))?.reductions();
    let ranges = ranges_of(rw, op)?;
    nest_loops(rw, op, &ranges, &reductions, &mut Vec::new())?;
    rw.erase(op);
    Ok(())
}
