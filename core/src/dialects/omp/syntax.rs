//! How OpenMP's ops are written. Their clauses are read in any order, and printed in alphabetical order.

use super::clauses::{BINDING, LACKING, SCHEDULE, SCHEDULE_MODIFIER, lacking};
use crate::diagnostic::{Result, counted, ensure, reason};
use crate::ir::{Attr, NewOp, OpView, SEGMENT_SIZES, Type, Value};
use crate::text::{Parser, Printer};

/// Calls `clause` after each of these words, with its position among them.
fn parse_clauses(p: &mut Parser, words: &[&str], mut clause: impl FnMut(&mut Parser, usize) -> Result) -> Result {
    let mut met = Vec::new();
    while !p.at("{") {
        ensure_not_lacking(p)?;
        let (span, position) = (p.here(), p.one_of(words)?);
        if met.contains(&position) {
            return Err(reason!("the clause '{}' is given twice", words[position]).at(span));
        }
        met.push(position);
        clause(p, position)?;
    }
    Ok(())
}

fn ensure_not_lacking(p: &Parser) -> Result {
    match LACKING.iter().find(|(clause, _)| *clause == p.peek_word()) {
        Some((clause, _)) => Err(lacking(clause).at(p.here())),
        None => Ok(()),
    }
}

/// `%value : type`.
fn typed_operand(p: &mut Parser) -> Result<Value> {
    let (operand, ty) = (p.operand()?, p.colon_type()?);
    p.resolve(&operand, &ty)
}

/// Reads the region and the attributes of an op whose slots hold one value each, or none.
fn parse_rest(p: &mut Parser, op: &mut NewOp, slots: &[Option<Value>]) -> Result {
    op.operands.extend(slots.iter().flatten());
    op.set_segments(&slots.iter().map(|slot| usize::from(slot.is_some())).collect::<Vec<_>>());
    op.regions.push(p.region(&[])?);
    p.attr_dict(&mut op.attrs)
}

pub fn parse_parallel(p: &mut Parser, op: &mut NewOp) -> Result {
    let (mut condition, mut threads) = (None, None);
    parse_clauses(p, &["if", "num_threads", "proc_bind"], |p, clause| {
        p.expect("(")?;
        match clause {
            0 => condition = Some(p.operand().and_then(|operand| p.resolve(&operand, &Type::I1))?),
            1 => threads = Some(typed_operand(p)?),
            _ => drop(BINDING.parse(p, op)?),
        }
        p.expect(")")
    })?;
    parse_rest(p, op, &[None, None, condition, threads, None, None])
}

pub fn print_parallel(p: &mut Printer, op: OpView) {
    for condition in op.slot("if_expr") {
        p.text(" if(").value(condition.id).text(")");
    }
    for threads in op.slot("num_threads") {
        p.text(" num_threads(").value(threads.id).text(" : ").ty(threads.ty()).text(")");
    }
    if let Some(binding) = BINDING.of(op) {
        p.text(" proc_bind(").text(binding).text(")");
    }
    p.text(" ").region(op.regions()[0], false, true).attr_dict(op, &[SEGMENT_SIZES, BINDING.attribute]);
}

pub fn parse_wsloop(p: &mut Parser, op: &mut NewOp) -> Result {
    let mut chunk = None;
    parse_clauses(p, &["nowait", "schedule"], |p, clause| {
        if clause == 0 {
            op.attrs.set("nowait", Attr::Unit);
            return Ok(());
        }
        p.expect("(")?;
        if !matches!(SCHEDULE.parse(p, op)?, "auto" | "runtime") && p.eat("=") {
            chunk = Some(typed_operand(p)?);
        }
        if p.at(",") { Err(lacking(SCHEDULE_MODIFIER).at(p.here())) } else { p.expect(")") }
    })?;
    parse_rest(p, op, &[None, None, None, None, None, None, chunk])
}

pub fn print_wsloop(p: &mut Printer, op: OpView) {
    p.text(if op.flag("nowait") { " nowait" } else { "" });
    if let Some(schedule) = SCHEDULE.of(op) {
        p.text(" schedule(").text(schedule);
        for chunk in op.slot("schedule_chunk") {
            p.text(" = ").value(chunk.id).text(" : ").ty(chunk.ty());
        }
        p.text(")");
    }
    p.text(" ").region(op.regions()[0], false, true).attr_dict(op, &[SEGMENT_SIZES, "nowait", SCHEDULE.attribute]);
}

pub fn parse_loop_nest(p: &mut Parser, op: &mut NewOp) -> Result {
    let mut counters = p.list("(", ")", |p| p.untyped_argument(Type::None))?;
    let ty = p.colon_type()?;
    counters.iter_mut().for_each(|counter| counter.ty = ty.clone());
    for word in ["=", "to", "step"] {
        if word == "step" && p.eat("inclusive") {
            op.attrs.set("loop_inclusive", Attr::Unit);
        }
        p.expect(word)?;
        let bounds = p.list("(", ")", Parser::operand)?;
        let (found, wanted) = (counted(bounds.len(), "value"), counted(counters.len(), "counter"));
        ensure!(bounds.len() == counters.len(), Arity, "the loop has {wanted}, but {found} after '{word}'");
        p.resolve_into(op, &bounds, &vec![ty.clone(); bounds.len()])?;
    }
    if p.eat("collapse")
        && let loops @ 2.. = p.within("(", ")", Parser::integer)?
    {
        op.attrs.set("collapse_num_loops", Attr::int(loops, &Type::I64));
    }
    ensure_not_lacking(p)?;
    op.regions.push(p.region(&counters)?);
    p.attr_dict(&mut op.attrs)
}

/// As in MLIR, attributes of other names are read but not printed.
pub fn print_loop_nest(p: &mut Printer, op: OpView) {
    let counters = op.entry(0).map_or(&[][..], |entry| op.module.arguments(entry));
    p.text(" (").each(counters.iter().copied(), Printer::value).text(") : ").ty(op.operand(0).ty());
    let step = if op.flag("loop_inclusive") { " inclusive step (" } else { " step (" };
    for (part, word) in [" = (", " to (", step].into_iter().enumerate() {
        p.text(word).values(op.operands().skip(part * counters.len()).take(counters.len())).text(")");
    }
    if let Ok(loops @ 2..) = op.int("collapse_num_loops") {
        p.text(" collapse(").display(loops).text(")");
    }
    p.text(" ").region(op.regions()[0], false, true);
}
