//! The loop whose turns may run in any order, and the ops with which it combines a value from each turn.

use super::verify::{ensure_flow, terminator};
use crate::diagnostic::{Result, counted, ensure};
use crate::dialects::row::{many, one, op, rows};
use crate::dialects::rules::{ANY, indices, parent_among};
use crate::dialects::{Bufferize, scf};
use crate::ir::{
    Control, Flow, Hazard, NewOp, OpView, Receiver, RegionBranch, SEGMENT_SIZES, Sender, Traits, Type, Value,
};
use crate::text::{Parser, Printer};

const PARALLEL_LOOP: RegionBranch = RegionBranch {
    is_loop: true,
    counters: RegionBranch::EVERY_ARGUMENT,
    flows: &[Flow { senders: &[Sender::Operands, Sender::End(0)], receivers: &[Receiver::Results] }],
};

rows![
    PARALLEL = op("scf.parallel")
        .doc("Runs its body for each point of a grid, in any order or at once, and combines what the turns give.")
        .hazard(Hazard::Unknown)
        .operands(&[indices("lowerBound"), indices("upperBound"), indices("step"), many("initVals", ANY)])
        .results(&[many("results", ANY)])
        .regions(&["region"])
        .is(Traits::PURE.union(Traits::SINGLE_BLOCK))
        .syntax(parse_parallel, print_parallel)
        .verify(verify_parallel)
        .control(Control::Regions(&PARALLEL_LOOP))
        .bufferize(Bufferize::Never),
    REDUCE = op("scf.reduce")
        .doc("Ends a turn of an scf.parallel. It has a region for each operand, which combines that with the others.")
        .operands(&[many("operands", ANY)])
        .regions(&["reductions"])
        .is(Traits::TERMINATOR.union(Traits::PURE).union(Traits::SINGLE_BLOCK).union(Traits::REGION_PER_OPERAND))
        .syntax(parse_reduce, print_reduce)
        .verify(verify_reduced)
        .verify_regions(verify_reductions)
        .control(Control::Yield)
        .bufferize(Bufferize::Never),
    REDUCE_RETURN = op("scf.reduce.return")
        .doc("Ends a region of an scf.reduce, and gives what its two arguments combine to.")
        .operands(&[one("result", ANY)])
        .is(Traits::TERMINATOR.union(Traits::PURE))
        .template(" $result$attrs : $type(result)")
        .verify(verify_combined)
        .control(Control::Yield)
        .bufferize(Bufferize::Never),
];

/// The start, the end and the step of each counter of an `scf.parallel`.
pub fn parallel_ranges(op: OpView) -> Vec<[Value; 3]> {
    let bounds = op.slot("lowerBound").zip(op.slot("upperBound")).zip(op.slot("step"));
    bounds.map(|((lower, upper), step)| [lower.id, upper.id, step.id]).collect()
}

fn parse_parallel(p: &mut Parser, op: &mut NewOp) -> Result {
    let counters = p.list("(", ")", |p| p.untyped_argument(Type::Index))?;
    for word in ["=", "to", "step"] {
        p.expect(word)?;
        let bounds = p.list("(", ")", Parser::operand)?;
        let (found, wanted) = (counted(bounds.len(), "value"), counted(counters.len(), "counter"));
        ensure!(bounds.len() == counters.len(), Arity, "the loop has {wanted}, but {found} after '{word}'");
        p.resolve_into(op, &bounds, &vec![Type::Index; bounds.len()])?;
    }
    let initial = if p.eat("init") { p.list("(", ")", Parser::operand)? } else { Vec::new() };
    if p.eat("->") {
        op.results = p.result_types()?;
    }
    p.resolve_into(op, &initial, &op.results.clone())?;
    op.set_segments(&[counters.len(), counters.len(), counters.len(), initial.len()]);
    let body = p.region(&counters)?;
    p.imply_terminator(body, scf::REDUCE, op);
    op.regions.push(body);
    p.attr_dict(&mut op.attrs)
}

fn print_parallel(p: &mut Printer, op: OpView) {
    p.text(" (").each(op.region_arguments(), Printer::value);
    for (word, slot) in [(") = (", "lowerBound"), (") to (", "upperBound"), (") step (", "step")] {
        p.text(word).values(op.slot(slot));
    }
    p.text(")");
    if op.results().len() > 0 {
        let is_bare = op.results().len() == 1 && op.result(0).ty().signature().is_none();
        let (open, close) = if is_bare { ("", "") } else { ("(", ")") };
        p.text(" init (").values(op.slot("initVals")).text(") -> ").text(open).types(op.result_types()).text(close);
    }
    p.text(" ").region(op.regions()[0], false, true).attr_dict(op, &[SEGMENT_SIZES]);
}

fn parse_reduce(p: &mut Parser, op: &mut NewOp) -> Result {
    if p.eat("(") {
        let operands = p.operands()?;
        p.expect(":")?;
        let types = p.types()?;
        p.expect(")")?;
        p.resolve_into(op, &operands, &types)?;
    }
    if p.at("{") {
        op.regions = p.separated(|p| p.region(&[]))?;
    }
    p.attr_dict(&mut op.attrs)
}

fn print_reduce(p: &mut Printer, op: OpView) {
    if op.operands().len() > 0 {
        p.text("(").values(op.operands()).text(" : ").types(op.operand_types()).text(")");
    }
    p.text(" ").each(op.regions().iter().copied(), |p, region| p.region(region, true, true)).attr_dict(op, &[]);
}

fn verify_parallel(op: OpView) -> Result {
    let [starts, ends, steps] = ["lowerBound", "upperBound", "step"].map(|slot| op.slot(slot).len());
    ensure!(steps > 0, "it needs at least one counter");
    ensure!(
        starts == steps && ends == steps,
        "it has {}, {} and {}, but needs as many of each",
        counted(starts, "lower bound"),
        counted(ends, "upper bound"),
        counted(steps, "step")
    );
    for step in op.slot("step") {
        let number = step.constant_int().unwrap_or(1);
        ensure!(number > 0, "{} is {number}, but must be positive", step.role());
    }
    let counters = op.slot("step").map(|step| step.ty());
    ensure_flow(("its counters are", counters), ("its body takes", op.module.argument_types(op.body(0)?)))?;
    let (results, reductions) = (op.results().len(), terminator(op, 0, scf::REDUCE)?.regions().len());
    ensure!(results == reductions, "it has {}, but {}", counted(results, "result"), counted(reductions, "reduction"));
    ensure_flow(("it starts with", op.slot("initVals").map(|value| value.ty())), ("its results are", op.result_types()))
}

fn verify_reduced(op: OpView) -> Result {
    let parallel = parent_among(op, &[scf::PARALLEL])?;
    ensure_flow(("it reduces", op.operand_types()), ("the results of its loop are", parallel.result_types()))
}

fn verify_reductions(op: OpView) -> Result {
    for (region, operand) in op.operands().enumerate() {
        let (body, ty) = (op.body(region)?, operand.ty());
        ensure!(op.module.argument_types(body).eq([ty, ty]), "its region {region} must take two arguments of {ty}");
        let ends_well = op.module.last_op(body).is_some_and(|last| last.is(scf::REDUCE_RETURN));
        ensure!(ends_well, "its region {region} must end with {}", scf::REDUCE_RETURN);
    }
    Ok(())
}

fn verify_combined(op: OpView) -> Result {
    parent_among(op, &[scf::REDUCE])?;
    let taken = op.block().into_iter().flat_map(|block| op.module.arguments(block).first());
    let taken = taken.map(|&argument| op.module.type_of(argument));
    ensure_flow(("it gives", op.operand_types()), ("its region combines values of", taken))
}
