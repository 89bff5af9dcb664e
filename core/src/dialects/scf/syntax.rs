//! How loops and conditionals are written.

use crate::diagnostic::{Result, counted, ensure};
use crate::dialects::scf;
use crate::ir::{Attr, NewOp, OpView, Opcode, Type, Value, Values};
use crate::text::{Argument, Operand, Parser, Printer};

/// `(%argument = %initial, ...)`.
pub fn assignments<'s>(p: &mut Parser<'s>) -> Result<(Vec<Argument<'s>>, Vec<Operand<'s>>)> {
    let assignment = |p: &mut Parser<'s>| {
        let argument = p.untyped_argument(Type::None)?;
        p.expect("=")?;
        Ok((argument, p.operand()?))
    };
    Ok(p.list("(", ")", assignment)?.into_iter().unzip())
}

pub fn give_types(arguments: &mut [Argument], types: &[Type]) -> Result {
    ensure!(
        arguments.len() == types.len(),
        "the loop carries {}, but is written with {} for them",
        counted(arguments.len(), "value"),
        counted(types.len(), "type")
    );
    arguments.iter_mut().zip(types).for_each(|(argument, ty)| argument.ty = ty.clone());
    Ok(())
}

pub fn print_assignments<'m>(p: &mut Printer, arguments: &[Value], initial: impl Values<'m>) {
    let pairs = arguments.iter().zip(initial);
    p.text("(").each(pairs, |p, (&argument, initial)| p.value(argument).text(" = ").value(initial.id)).text(")");
}

fn arguments<'m>(op: OpView<'m>) -> &'m [Value] {
    op.entry(0).map_or(&[], |entry| op.module.arguments(entry))
}

/// A region whose terminator may be left out.
pub fn yielding_region<'s>(
    p: &mut Parser<'s>,
    op: &mut NewOp,
    arguments: &[Argument<'s>],
    terminator: Opcode,
) -> Result {
    let region = p.region(arguments)?;
    p.imply_terminator(region, terminator, op);
    op.regions.push(region);
    Ok(())
}

/// All of a conditional that follows its condition.
pub fn then_and_else(p: &mut Parser, op: &mut NewOp, terminator: Opcode) -> Result {
    if p.eat("->") {
        op.results = p.result_types()?;
    }
    yielding_region(p, op, &[], terminator)?;
    if p.eat("else") {
        yielding_region(p, op, &[], terminator)?;
    } else {
        op.regions.push(p.module.create_region());
    }
    p.attr_dict(&mut op.attrs)
}

/// ` -> (types)`, if there are results; gives whether there are, and so whether the yields are shown.
pub fn print_results(p: &mut Printer, op: OpView) -> bool {
    let has_results = op.results().len() > 0;
    if has_results {
        p.text(" -> (").types(op.result_types()).text(")");
    }
    has_results
}

pub fn parse_for(p: &mut Parser, op: &mut NewOp) -> Result {
    if p.eat("unsigned") {
        op.attrs.set("unsignedCmp", Attr::Unit);
    }
    let mut counter = p.untyped_argument(Type::Index)?;
    let bound = |word| p.expect(word).and_then(|()| p.operand());
    let bounds = ["=", "to", "step"].into_iter().map(bound).collect::<Result<Vec<_>>>()?;
    let (mut arguments, mut initial) = Default::default();
    if p.eat("iter_args") {
        (arguments, initial) = assignments(p)?;
        p.expect("->")?;
        op.results = p.result_types()?;
    }
    let carried = op.results.clone();
    give_types(&mut arguments, &carried)?;
    if p.eat(":") {
        counter.ty = p.ty()?;
    }
    p.resolve_into(op, &bounds, &vec![counter.ty.clone(); 3])?;
    p.resolve_into(op, &initial, &carried)?;
    arguments.insert(0, counter);
    yielding_region(p, op, &arguments, scf::YIELD)?;
    p.attr_dict(&mut op.attrs)
}

pub fn print_for(p: &mut Printer, op: OpView) {
    let Some((&counter, carried)) = arguments(op).split_first() else { return };
    p.text(if op.flag("unsignedCmp") { " unsigned " } else { " " }).value(counter);
    for (word, bound) in [" = ", " to ", " step "].into_iter().zip(op.operands()) {
        p.text(word).value(bound.id);
    }
    if !carried.is_empty() {
        print_assignments(p.text(" iter_args"), carried, op.slot("initArgs"));
    }
    let has_results = print_results(p, op);
    if *op.operand(0).ty() != Type::Index {
        p.text("  : ").ty(op.operand(0).ty());
    }
    p.text(" ").region(op.regions()[0], false, has_results).attr_dict(op, &["unsignedCmp"]);
}

pub fn parse_if(p: &mut Parser, op: &mut NewOp) -> Result {
    let condition = p.operand()?;
    p.resolve_into(op, &[condition], &[Type::I1])?;
    then_and_else(p, op, scf::YIELD)
}

pub fn print_if(p: &mut Printer, op: OpView) {
    let has_results = print_results(p.text(" ").values(op.operands()), op);
    p.text(" ").region(op.regions()[0], false, has_results);
    if op.entry(1).is_some() {
        p.text(" else ").region(op.regions()[1], false, has_results);
    }
    p.attr_dict(op, &[]);
}

pub fn parse_while(p: &mut Parser, op: &mut NewOp) -> Result {
    let (mut arguments, initial) = if p.at("(") { assignments(p)? } else { Default::default() };
    let colon = p.here();
    p.expect(":")?;
    let signature = p.function_type()?;
    let (carried, results) = signature.signature().map(|it| (&it.inputs[..], &it.results[..])).unwrap_or_default();
    give_types(&mut arguments, carried).map_err(|reason| reason.at(colon))?;
    p.resolve_into(op, &initial, carried)?;
    op.results = results.to_vec();
    op.regions.push(p.region(&arguments)?);
    p.expect("do")?;
    op.regions.push(p.region(&[])?);
    p.attr_dict_with_keyword(&mut op.attrs)
}

pub fn print_while(p: &mut Printer, op: OpView) {
    if op.operands().len() > 0 {
        print_assignments(p.text(" "), arguments(op), op.operands());
    }
    p.text(" : ").signature(op).text(" ").region(op.regions()[0], false, true);
    p.text(" do ").region(op.regions()[1], true, true).attr_dict_with_keyword(op, &[]);
}

pub fn parse_execute_region(p: &mut Parser, op: &mut NewOp) -> Result {
    if p.eat("->") {
        op.results = p.result_types()?;
    }
    if p.eat("no_inline") {
        op.attrs.set("no_inline", Attr::Unit);
    }
    op.regions.push(p.region(&[])?);
    p.attr_dict(&mut op.attrs)
}

pub fn print_execute_region(p: &mut Printer, op: OpView) {
    if op.results().len() == 1 && op.result(0).ty().signature().is_none() {
        p.text(" -> ").types(op.result_types());
    } else {
        print_results(p, op);
    }
    p.text(if op.flag("no_inline") { " no_inline " } else { " " });
    p.region(op.regions()[0], false, true).attr_dict(op, &["no_inline"]);
}
