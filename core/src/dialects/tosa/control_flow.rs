//! Branches and loops.

use super::types::{BOOLEANS, TENSOR};
use crate::diagnostic::Result;
use crate::dialects::row::{Row, many, one, op};
use crate::ir::{NewOp, OpView, Slot, Traits, Type};
use crate::text::{Argument, Operand, Parser, Printer};

const INPUTS: Slot = many("input_list", TENSOR);
const OUTPUTS: &[Slot] = &[many("output_list", TENSOR)];

pub const ROWS: &[Row] = &[
    op("tosa.cond_if")
        .doc("Runs one of two graphs on its inputs, as a condition decides, and gives what that graph yields.")
        .operands(&[one("condition", BOOLEANS), INPUTS])
        .results(OUTPUTS)
        .regions(&["then_graph", "else_graph"])
        .is(Traits::PURE.union(Traits::SINGLE_BLOCK))
        .syntax(parse_if, print_if),
    op("tosa.while_loop")
        .doc("Feeds tensors through its body again and again, for as long as its condition yields true for them.")
        .operands(&[INPUTS])
        .results(OUTPUTS)
        .regions(&["cond_graph", "body_graph"])
        .is(Traits::PURE.union(Traits::SINGLE_BLOCK))
        .syntax(parse_while, print_while),
    op("tosa.yield")
        .doc("Ends a graph of a cond_if or a while_loop, and gives its results.")
        .operands(&[many("inputs", TENSOR)])
        .is(Traits::TERMINATOR.union(Traits::PURE))
        .template(" $inputs$attrs : $type(inputs)"),
];

/// `(%argument = %input, ...)`, if that is next. The arguments have no types yet.
fn parse_bindings<'s>(p: &mut Parser<'s>) -> Result<(Vec<Argument<'s>>, Vec<Operand<'s>>)> {
    let binding = |p: &mut Parser<'s>| {
        let argument = p.untyped_argument(Type::None)?;
        p.expect("=")?;
        Ok((argument, p.operand()?))
    };
    Ok(if p.at("(") { p.list("(", ")", binding)? } else { Vec::new() }.into_iter().unzip())
}

fn print_bindings(p: &mut Printer, op: OpView) {
    let arguments = op.entry(0).map_or(&[][..], |entry| op.module.arguments(entry));
    if op.slot("input_list").len() > 0 {
        let bindings = arguments.iter().zip(op.slot("input_list"));
        p.text(" (").each(bindings, |p, (&argument, input)| p.value(argument).text(" = ").value(input.id)).text(")");
    }
}

fn parse_if(p: &mut Parser, op: &mut NewOp) -> Result {
    let condition = p.operand()?;
    let has_bindings = p.at("(");
    let (_, inputs) = parse_bindings(p)?;
    let condition_type = p.colon_type()?;
    p.resolve_into(op, &[condition], &[condition_type])?;
    if has_bindings {
        p.signature_into(op, &inputs)?;
    } else if p.eat("->") {
        op.results = p.result_types()?;
    }
    op.regions.push(p.region(&[])?);
    op.regions.push(if p.eat("else") { p.region(&[])? } else { p.module.create_region() });
    p.attr_dict(&mut op.attrs)
}

fn print_if(p: &mut Printer, op: OpView) {
    p.text(" ").value(op.operand(0).id);
    print_bindings(p, op);
    p.text(" : ").ty(op.operand(0).ty());
    if op.operands().len() > 1 {
        p.text(" (").types(op.operand_types().skip(1)).text(")");
    }
    p.text(" -> ").write(|w| w.result_types(op.result_types()));
    for (lead, &region) in [" ", " else "].iter().zip(op.regions()) {
        p.text(lead).region(region, true, true);
    }
    p.attr_dict(op, &[]);
}

fn parse_while(p: &mut Parser, op: &mut NewOp) -> Result {
    let (mut arguments, inputs) = parse_bindings(p)?;
    p.expect(":")?;
    p.signature_into(op, &inputs)?;
    for (argument, &input) in arguments.iter_mut().zip(&op.operands) {
        argument.ty = p.module.type_of(input).clone();
    }
    op.regions.push(p.region(&arguments)?);
    p.expect("do")?;
    op.regions.push(p.region(&[])?);
    p.attr_dict_with_keyword(&mut op.attrs)
}

fn print_while(p: &mut Printer, op: OpView) {
    print_bindings(p, op);
    p.text(" : ").signature(op);
    for ((lead, shows_arguments), &region) in [(" ", false), (" do ", true)].into_iter().zip(op.regions()) {
        p.text(lead).region(region, shows_arguments, true);
    }
    p.attr_dict_with_keyword(op, &[]);
}
