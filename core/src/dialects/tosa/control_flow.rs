//! Branches and loops.

use super::elements::is_int_of;
use super::types::{BOOLEANS, TENSOR, may_be};
use crate::diagnostic::{Result, counted, ensure, refuse};
use crate::dialects::row::{Inferred, many, one, op, rows};
use crate::dialects::tosa;
use crate::ir::Receiver::{Arguments, Results};
use crate::ir::Sender::{End, Operands};
use crate::ir::{Control, Flow, Hazard, NewOp, OpView, RegionBranch, Slot, Traits, Type, ValueView, element_count};
use crate::text::{Argument, Operand, Parser, Printer};

const IF_GRAPHS: [&str; 2] = ["then_graph", "else_graph"];
const WHILE_GRAPHS: [&str; 2] = ["cond_graph", "body_graph"];
const INPUTS: Slot = many("input_list", TENSOR);
const OUTPUTS: &[Slot] = &[many("output_list", TENSOR)];

const CONDITIONAL: RegionBranch = RegionBranch {
    is_loop: false,
    counters: 0,
    flows: &[
        Flow { senders: &[Operands], receivers: &[Arguments(0), Arguments(1)] },
        Flow { senders: &[End(0), End(1)], receivers: &[Results] },
    ],
};
/// The first graph yields only whether to go on.
const LOOP: RegionBranch = RegionBranch {
    is_loop: true,
    counters: 0,
    flows: &[Flow { senders: &[Operands, End(1)], receivers: &[Arguments(0), Arguments(1), Results] }],
};

rows![
    COND_IF = op("tosa.cond_if")
        .doc("Runs one of two graphs on its inputs, as a condition decides, and gives what that graph yields.")
        .hazard(Hazard::Unknown)
        .verify(verify_if)
        .infer(infer_if)
        .verify_regions(verify_ends)
        .operands(&[one("condition", BOOLEANS), INPUTS])
        .results(OUTPUTS)
        .regions(&IF_GRAPHS)
        .is(Traits::PURE.union(Traits::SINGLE_BLOCK))
        .syntax(parse_if, print_if)
        .control(Control::Regions(&CONDITIONAL)),
    WHILE_LOOP = op("tosa.while_loop")
        .doc("Feeds tensors through its body again and again, for as long as its condition yields true for them.")
        .hazard(Hazard::Unknown)
        .verify(verify_while)
        .infer(infer_while)
        .verify_regions(verify_ends)
        .operands(&[INPUTS])
        .results(OUTPUTS)
        .regions(&WHILE_GRAPHS)
        .is(Traits::PURE.union(Traits::SINGLE_BLOCK))
        .syntax(parse_while, print_while)
        .control(Control::Regions(&LOOP)),
    YIELD = op("tosa.yield")
        .doc("Ends a graph of a cond_if or a while_loop, and gives its results.")
        .operands(&[many("inputs", TENSOR)])
        .is(Traits::TERMINATOR.union(Traits::PURE))
        .template(" $inputs$attrs : $type(inputs)")
        .control(Control::Yield),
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

/// The types that a graph yields, if it ends in a yield.
fn yielded<'m>(op: OpView<'m>, graph: usize) -> Option<Vec<&'m Type>> {
    let end = op.module.last_op(op.entry(graph)?).filter(|end| end.is(tosa::YIELD))?;
    Some(end.operand_types().collect())
}

/// Checks that the same tensors could have both lists of types. Each list comes with what to call it.
fn ensure_lists_agree((ours, our_name): (&[&Type], &str), (theirs, their_name): (&[&Type], &str)) -> Result {
    let (found, wanted) = (counted(ours.len(), "tensor"), counted(theirs.len(), "tensor"));
    ensure!(ours.len() == theirs.len(), "{our_name} are {found}, but {their_name} are {wanted}");
    for (index, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
        ensure!(may_be(ours, theirs), "at position {index}, {our_name} have {ours} but {their_name} have {theirs}");
    }
    Ok(())
}

/// Checks that each graph takes the op's inputs.
fn verify_arguments(op: OpView, graphs: [&str; 2]) -> Result {
    let inputs: Vec<_> = op.slot("input_list").map(ValueView::ty).collect();
    graphs.iter().enumerate().try_for_each(|(graph, name)| {
        let arguments: Vec<_> = op.module.argument_types(op.body(graph)?).collect();
        ensure_lists_agree((&arguments, &format!("the arguments of its {name}")), (&inputs, "its inputs"))
    })
}

fn verify_condition(ty: &Type) -> Result {
    let is_single = ty.static_shape().is_none_or(|shape| element_count(shape) == Some(1));
    ensure!(is_single && is_int_of(ty.element(), 1), "its condition is {ty}, but must be a tensor of one i1");
    Ok(())
}

fn verify_if(op: OpView) -> Result {
    verify_arguments(op, IF_GRAPHS)?;
    let results: Vec<_> = op.result_types().collect();
    for (graph, name) in IF_GRAPHS.iter().enumerate() {
        let Some(yielded) = yielded(op, graph) else { continue };
        ensure_lists_agree((&yielded, &format!("the values that its {name} yields")), (&results, "its results"))?;
    }
    verify_condition(op.operand(0).ty())
}

fn verify_while(op: OpView) -> Result {
    let (inputs, results): (Vec<_>, Vec<_>) = (op.operand_types().collect(), op.result_types().collect());
    ensure_lists_agree((&inputs, "its inputs"), (&results, "its results"))?;
    verify_arguments(op, WHILE_GRAPHS)?;
    if let Some(yielded) = yielded(op, 1) {
        ensure_lists_agree((&yielded, "the values that its body_graph yields"), (&inputs, "its inputs"))?;
    }
    match yielded(op, 0).as_deref() {
        None => Ok(()),
        Some([condition]) => verify_condition(condition),
        Some(other) => refuse!("its cond_graph yields {} tensors, but must yield just the condition", other.len()),
    }
}

fn verify_ends(op: OpView) -> Result {
    ensure!((0..2).all(|graph| yielded(op, graph).is_some()), "both of its graphs must end with tosa.yield");
    Ok(())
}

fn infer_if(op: OpView) -> Result<Inferred> {
    let [first, second] = [0, 1].map(|graph| yielded(op, graph).unwrap_or_default());
    Ok(first.into_iter().zip(second).map(|(a, b)| a.common_shape(b)).collect())
}

fn infer_while(op: OpView) -> Result<Inferred> {
    Ok(yielded(op, 1).unwrap_or_default().into_iter().map(|ty| ty.shape().map(<[i64]>::to_vec)).collect())
}
