//! Buffers on the stack, and the scopes that end their lives.

use super::memory::verify_alloc;
use super::{ALIGNMENT, RANKED_MEMREF};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::row::{many, one, op, rows};
use crate::dialects::rules::{ANY, ensure_types_match, indices, parent_among};
use crate::dialects::{Bufferize, memref, omp};
use crate::ir::{Control, Effects, Hazard, NewOp, OpView, RegionBranch, Traits};
use crate::text::{Parser, Printer};

rows![
    ALLOCA = op("memref.alloca")
        .doc("Allocates a buffer on the stack, with undefined contents, until the function or scope around it ends.")
        .operands(&[indices("dynamicSizes"), indices("symbolOperands")])
        .results(&[one("memref", RANKED_MEMREF)])
        .attributes(&[ALIGNMENT])
        .effects(Effects::ALLOCATES)
        .template("($dynamicSizes){{[$symbolOperands]}}$attrs : $type(memref)")
        .result_name(|_, _| Some("alloca".into()))
        .verify(verify_alloca),
    ALLOCA_SCOPE = op("memref.alloca_scope")
        .doc("Runs its region once, and then frees the buffers that this put on the stack.")
        .hazard(Hazard::Unknown)
        .results(&[many("results", ANY)])
        .regions(&["bodyRegion"])
        .is(Traits::PURE.union(Traits::SINGLE_BLOCK))
        .syntax(parse_scope, print_scope)
        .verify_regions(verify_scope)
        .control(Control::Regions(&RegionBranch::ONCE))
        .bufferize(Bufferize::Never),
    ALLOCA_SCOPE_RETURN = op("memref.alloca_scope.return")
        .doc("Ends a memref.alloca_scope, and gives its results.")
        .operands(&[many("results", ANY)])
        .is(Traits::TERMINATOR.union(Traits::PURE))
        .template("$attrs{{ $results : $type(results)}}")
        .verify(|op| parent_among(op, &[memref::ALLOCA_SCOPE]).map(drop))
        .control(Control::Yield)
        .bufferize(Bufferize::Never),
];

/// Whether the op gives a new buffer with undefined contents, on the heap or on the stack.
pub fn is_allocation(op: OpView) -> bool {
    op.is(memref::ALLOC) || op.is(memref::ALLOCA)
}

/// Whether the buffers that the op's regions put on the stack may be gone when the region ends.
pub fn is_allocation_scope(op: OpView) -> bool {
    op.is_function() || op.is(memref::ALLOCA_SCOPE) || op.is(omp::PARALLEL) || op.counters() > 0
}

fn verify_alloca(op: OpView) -> Result {
    ensure!(
        op.ancestors().any(|outer| is_allocation_scope(outer) || outer.kind().spec().is_none()),
        Structure,
        "it must stand within a function, or within another op whose end frees its buffer"
    );
    verify_alloc(op)
}

fn parse_scope(p: &mut Parser, op: &mut NewOp) -> Result {
    if p.eat("->") {
        op.results = p.result_types()?;
    }
    let region = p.region(&[])?;
    p.imply_terminator(region, memref::ALLOCA_SCOPE_RETURN, op);
    op.regions.push(region);
    p.attr_dict(&mut op.attrs)
}

fn print_scope(p: &mut Printer, op: OpView) {
    let has_results = op.results().len() > 0;
    p.text(" ");
    if has_results {
        p.text(" -> (").types(op.result_types()).text(")");
    }
    p.text(" ").region(op.regions()[0], false, has_results).attr_dict(op, &[]);
}

fn verify_scope(op: OpView) -> Result {
    let body = op.body(0)?;
    ensure!(op.module.arguments(body).is_empty(), "its region can have no arguments");
    match op.module.last_op(body).filter(|last| last.is(memref::ALLOCA_SCOPE_RETURN)) {
        Some(last) => ensure_types_match(op.results(), last.operand_types(), "the return that ends its region"),
        None => Err(reason!("its region must end with {}", memref::ALLOCA_SCOPE_RETURN)),
    }
}
