//! `convert-linalg-to-affine-loops`: as `convert-linalg-to-loops`, with loops and accesses that can be analysed.

use super::linalg_to_loops::{Accesses, compute_element, ranges_of, write_out_all};
use crate::diagnostic::{Result, reason};
use crate::dialects::linalg::STRUCTURED_OPS;
use crate::ir::{AffineExpr, Op, OpView, Value};
use crate::passes::build::Extent;
use crate::passes::build::affine::{self, Applied, Standing};
use crate::passes::general::canonicalize;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rewritten, Rule, Rules, rule};

pub static PASS: Pass = Pass {
    name: "convert-linalg-to-affine-loops",
    title: "ConvertLinalgToAffineLoopsPass",
    doc: "Turns each linalg op on buffers into a nest of affine.for, which later passes can tile, fuse and parallelize.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[RULES, canonicalize::affine::maps::APPLY, canonicalize::MEMREF_DIMS, canonicalize::TENSOR_DIMS],
    run,
};

const RULES: &[Rule] = &[rule!(
    write_out_affine_loops,
    STRUCTURED_OPS,
    "Becomes one affine.for for each loop, around an affine.load of each element that the body reads, the body, and an affine.store of each that it yields.",
).answers_to("LinalgRewritePattern")];

const AFFINE_ACCESSES: Accesses = Accesses {
    index: |rw, expr, counters| match expr {
        // The driver folds it later, together with the loads from constants.
        AffineExpr::Const(number) => affine::mapping(rw, affine::APPLY, &Applied::number(*number)).value(),
        _ => affine::apply(rw, expr, counters),
    },
    load: |rw, buffer, indices| affine::load(rw, buffer, &Applied::identity(indices)),
    store: |rw, value, buffer, indices| affine::store(rw, value, buffer, &Applied::identity(indices)),
};

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    write_out_all(&PASS, rw, root, rules)?;
    // Only now is it known which sizes the other rules have traced to symbols.
    rw.module().preorder(root).into_iter().try_for_each(|op| ensure_affine_size(rw.view(op)))
}

fn ensure_affine_size(op: OpView) -> Result {
    if op.is(affine::FOR) && op.slot("upperBoundOperands").any(|size| Standing::of(size) == Standing::Neither) {
        let cause =
            "one of its sizes is computed within a loop or a conditional, so no affine loop may have it as a bound";
        return Err(reason!("this op cannot be lowered by {}: {cause}", PASS.name)
            .help("use convert-linalg-to-loops instead")
            .at(op.span()));
    }
    Ok(())
}

fn write_out_affine_loops(rw: &mut Rewriter, op: Op) -> Rewritten {
    let ranges = ranges_of(rw, op)?;
    nest_loops(rw, op, &ranges, &mut Vec::new())?;
    rw.erase(op);
    Ok(())
}

/// Builds a loop for each range, within those whose `counters` are given.
fn nest_loops(rw: &mut Rewriter, op: Op, ranges: &[[Value; 3]], counters: &mut Vec<Value>) -> Result {
    let Some((&[start, end, _], inner)) = ranges.split_first() else {
        return compute_element(rw, op, counters, &AFFINE_ACCESSES);
    };
    let bounds = match Extent::of(rw, end) {
        Extent::Static(size) => [0, size].map(Applied::number),
        Extent::Dynamic(_) => [start, end].map(|bound| Applied::identity(&[bound])),
    };
    let body = |rw: &mut Rewriter, counter, _: &[Value]| {
        counters.push(counter);
        // MLIR fills the innermost body before it inserts the loop, which decides the order of the constants.
        let mut fill = |rw: &mut Rewriter| nest_loops(rw, op, inner, counters);
        if inner.is_empty() { rw.unnoticed(fill) } else { fill(rw) }.map(|()| Vec::new())
    };
    affine::counted_loop(rw, bounds.each_ref(), 1, &[], body).map(drop)
}
