//! Conditionals and loops. TOSA lets a value's sizes be more or less known on each side of a region, and scf does not.

use crate::diagnostic::{Result, counted, ensure, reason};
use crate::dialects::{scf, tosa, verify_op};
use crate::ir::{Block, DYNAMIC, Op, OpView, Opcode, Region, Type, Value, ValueMap};
use crate::passes::build::{arith, tensor};
use crate::rewrite::{Point, Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(lower_cond_if, [tosa::COND_IF], "Makes an scf.if, whose branches use the inputs directly.")
        .answers_to("IfOpConverter"),
    rule!(lower_while_loop, [tosa::WHILE_LOOP], "Makes an scf.while, whose condition passes every value on.")
        .answers_to("WhileOpConverter"),
];

fn lower_cond_if(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure_no_repeat(view, &[])?;
    let (graphs, results) = ([view.body(0)?, view.body(1)?], view.result_types().cloned().collect::<Vec<_>>());
    let inputs: Vec<_> = view.operands().skip(1).map(|input| input.id).collect();
    let condition = only_element(rw, view.operand(0).id)?;
    let mut branch = |graph| {
        let (region, block) = new_region(rw, &[]);
        let bound = rw.at(Point { block, before: None }, |rw| bind_inputs(rw, graph, &inputs))?;
        copy_graph(rw, graph, block, &bound, |rw, yielded| yield_as(rw, yielded, &results))?;
        Result::<Region>::Ok(region)
    };
    let (then, otherwise) = (branch(graphs[0])?, branch(graphs[1])?);
    let lowered = rw.op(scf::IF).operands(&[condition]).results(&results).region(then).region(otherwise).build();
    // An op that was valid for an unranked argument may not be for the input that now stands for it.
    let input_types = || inputs.iter().map(|&input| rw.module().type_of(input));
    if graphs.iter().any(|&graph| !rw.module().argument_types(graph).eq(input_types())) {
        verify_op(rw.view(lowered)).map_err(|reason| reason.after("with the types of its inputs, "))?;
    }
    let values = rw.view(lowered).result_ids();
    rw.replace(op, &values)
}

/// What stands for each of a graph's arguments. TOSA's ops take an input as it is, and others need the declared type.
fn bind_inputs(rw: &mut Rewriter, graph: Block, inputs: &[Value]) -> Result<Vec<Value>> {
    let wanted = |(&argument, &input): (&Value, &Value)| {
        let only_tosa = rw.value(argument).users().all(|user| tosa::DIALECT.has(user));
        rw.type_of(if only_tosa { input } else { argument })
    };
    let types: Vec<_> = rw.module().arguments(graph).iter().zip(inputs).map(wanted).collect();
    ensure!(rw.module().arguments(graph).len() == inputs.len(), "its graphs need an argument for each of its inputs");
    conform(rw, inputs, &types)
}

fn lower_while_loop(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure_no_repeat(view, &[])?;
    let (test, body, inputs) = (view.body(0)?, view.body(1)?, view.operand_ids());
    let results: Vec<_> = view.result_types().cloned().collect();
    let [tested, carried] = [test, body].map(|graph| rw.module().argument_types(graph).cloned().collect::<Vec<_>>());
    let inputs = conform(rw, &inputs, &tested)?;

    let (before, block) = new_region(rw, &tested);
    let arguments = rw.module().arguments(block).to_vec();
    copy_graph(rw, test, block, &arguments, |rw, yielded| {
        let condition = only_element(rw, *yielded.first().ok_or_else(|| reason!("its condition yields nothing"))?)?;
        let passed = conform(rw, &arguments, &carried)?;
        rw.op(scf::CONDITION).operands(&[condition]).operands(&passed).build();
        Ok(())
    })?;
    let (after, block) = new_region(rw, &carried);
    let arguments = rw.module().arguments(block).to_vec();
    copy_graph(rw, body, block, &arguments, |rw, yielded| yield_as(rw, yielded, &tested))?;

    let values = rw.op(scf::WHILE).operands(&inputs).results(&carried).region(before).region(after).values();
    let values = conform(rw, &values, &results)?;
    rw.replace(op, &values)
}

/// MLIR never applies a rule to what the same rule has just made, so it refuses these ops within their own kind.
fn ensure_no_repeat(op: OpView, around: &[Opcode]) -> Result {
    let mut around = around.to_vec();
    if around.contains(&op.opcode()) {
        return Err(reason!("one {} stands within another here, which this pass does not lower in MLIR 22", op.name())
            .help("move the inner one into a function of its own, and call that"));
    }
    around.extend([tosa::COND_IF, tosa::WHILE_LOOP].into_iter().find(|&opcode| op.is(opcode)));
    op.children().try_for_each(|child| ensure_no_repeat(child, &around))
}

fn new_region(rw: &mut Rewriter, arguments: &[Type]) -> (Region, Block) {
    let region = rw.empty_region();
    (region, rw.append_block(region, arguments))
}

/// Copies a graph to the end of `block`, with `bound` for its arguments, and lets `end` stand in for its yield.
fn copy_graph(
    rw: &mut Rewriter,

    graph: Block,
    block: Block,
    bound: &[Value],
    end: impl FnOnce(&mut Rewriter, &[Value]) -> Result,
) -> Result {
    let mut ops: Vec<_> = rw.module().ops_in(graph).map(|op| op.id).collect();
    let last = ops.pop().filter(|&last| rw.view(last).is(tosa::YIELD));
    let last = last.ok_or_else(|| reason!("one of its graphs does not end with tosa.yield"))?;
    let mut map = ValueMap::default();
    map.values.extend(rw.module().arguments(graph).iter().copied().zip(bound.iter().copied()));
    let point = Point { block, before: None };
    rw.at(point, |rw| ops.into_iter().for_each(|op| _ = rw.clone_op(op, &mut map)));
    let yielded: Vec<_> = rw.view(last).operands().map(|value| map.get(value.id)).collect();
    rw.concerning(last, |rw| rw.at(point, |rw| end(rw, &yielded)))
}

fn yield_as(rw: &mut Rewriter, values: &[Value], types: &[Type]) -> Result {
    let values = conform(rw, values, types)?;
    rw.op(scf::YIELD).operands(&values).build();
    Ok(())
}

fn conform(rw: &mut Rewriter, values: &[Value], types: &[Type]) -> Result<Vec<Value>> {
    ensure!(
        values.len() == types.len(),
        "it passes {} to where {} belong",
        counted(values.len(), "value"),
        types.len()
    );
    values.iter().zip(types).map(|(&value, ty)| tensor::conform(rw, value, ty)).collect()
}

/// The `i1` in a condition's tensor.
fn only_element(rw: &mut Rewriter, condition: Value) -> Result<Value> {
    let ty = rw.type_of(condition);
    let shape = ty.shape().filter(|shape| shape.iter().all(|&size| size == 1 || size == DYNAMIC));
    let Some(shape) = shape.filter(|_| *ty.element() == Type::I1) else {
        return Err(reason!("its condition is {ty}, which is not known to hold exactly one i1")
            .help("give the condition the type tensor<i1>"));
    };
    let indices = if shape.is_empty() { Vec::new() } else { vec![arith::index(rw, 0); shape.len()] };
    Ok(tensor::extract(rw, condition, &indices))
}
