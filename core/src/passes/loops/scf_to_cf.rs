//! `convert-scf-to-cf`: turns loops and conditionals into blocks and the branches between them.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::{memref, scf, tosa};
use crate::ir::{Block, Op, OpView, Region, Traits, Type, Value};
use crate::limits;
use crate::passes::build::arith;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Point, Rewriter, Rewritten, Rule, Rules, convert_last_first, rule};

pub static PASS: Pass = Pass {
    name: "convert-scf-to-cf",
    title: "SCFToControlFlowPass",
    doc: "Turns scf.for, scf.parallel, scf.if, scf.while and scf.execute_region into blocks and the branches between them.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[RULES],
    run,
};

const RULES: &[Rule] = &[
    rule!(flatten_for, [scf::FOR], "Becomes a block that tests the counter, and a body that steps it and jumps back.")
        .answers_to("ForLowering"),
    rule!(
        flatten_parallel,
        [scf::PARALLEL],
        "Becomes a loop for each counter, which take its turns one after another."
    )
    .answers_to("ParallelLowering"),
    rule!(flatten_if, [scf::IF], "Becomes a branch to one of two blocks, which meet again in a third.")
        .answers_to("IfLowering"),
    rule!(flatten_while, [scf::WHILE], "Becomes a block that tests the condition, and a body that jumps back to it.")
        .answers_to("WhileLowering"),
    rule!(flatten_executed, [scf::EXECUTE_REGION], "Becomes its blocks, which go on to what followed it.")
        .answers_to("ExecuteRegionLowering"),
];

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    for op in rw.module().preorder(root).into_iter().map(|op| rw.view(op)) {
        let is_structured = |op: OpView| rules.cover(op);
        let holder = is_structured(op).then(|| op.holder_of_one_block()).flatten();
        if let Some(holder) = holder.filter(|&holder| !is_structured(holder) && !holder.is(scf::REDUCE)) {
            let (name, around) = (op.name(), holder.name());
            let why =
                reason!("'{name}' cannot be lowered by {}: the '{around}' around it holds only one block", PASS.name);
            let help = match holder {
                _ if tosa::DIALECT.has(holder) => "run tosa-to-scf first",
                _ if holder.has(Traits::SCALAR_BODY) => "run one-shot-bufferize and convert-linalg-to-loops first",
                _ if holder.is(memref::ALLOCA_SCOPE) => "run finalize-memref-to-llvm first",
                _ => "move it into a function",
            };
            return Err(why.help(help).at(op.span()));
        }
    }
    convert_last_first(rw, root, rules)
}

/// The blocks of a region. It has several once the loops within it have been flattened.
#[derive(Clone, Copy)]
struct Body {
    region: Region,
    first: Block,
    last: Block,
}

impl Body {
    fn of(op: OpView, index: usize) -> Result<Self> {
        let body = op.regions().get(index).and_then(|&region| {
            let blocks = op.module.blocks(region);
            Some(Self { region, first: *blocks.first()?, last: *blocks.last()? })
        });
        body.ok_or_else(|| reason!("its region is empty"))
    }

    /// Makes the blocks go on from the end of `block`, with these for the first one's arguments. Gives the last.
    fn append_to(self, rw: &mut Rewriter, block: Block, arguments: &[Value]) -> Block {
        rw.splice_block(self.first, arguments, end_of(block));
        if self.first == self.last {
            return block;
        }
        rw.erase_block(self.first);
        rw.move_blocks_after(self.region, block);
        self.last
    }

    /// Replaces the terminator by the `branch` that is built from its operands, and gives those.
    fn end_with(self, rw: &mut Rewriter, branch: impl FnOnce(&mut Rewriter, &[Value]) -> Op) -> Vec<Value> {
        let values = rw.take_terminator(self.last);
        rw.at(end_of(self.last), |rw| branch(rw, &values));
        values
    }
}

fn end_of(block: Block) -> Point {
    Point { block, before: None }
}

/// Ends the op's block with the op. Gives that block, and the new one that has what followed.
fn cut_after(rw: &mut Rewriter, op: Op) -> Result<(Block, Block)> {
    let view = rw.view(op);
    let block = view.block().ok_or_else(|| reason!("it is in no block"))?;
    Ok((block, rw.split_off(block, view.next().map(|next| next.id))))
}

fn flatten_for(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let [lower, upper, step] = [0, 1, 2].map(|index| view.operand(index).id);
    let initial: Vec<_> = std::iter::once(lower).chain(view.slot("initArgs").map(|value| value.id)).collect();
    let below = if view.attr("unsignedCmp").is_some() { "ult" } else { "slt" };
    let (body, arguments) = (Body::of(view, 0)?, view.region_arguments());
    let (&counter, carried) = arguments.split_first().ok_or_else(|| reason!("it has no counter"))?;
    let test = body.first;

    let (start, exit) = cut_after(rw, op)?;
    body.end_with(rw, |rw, yielded| {
        let next = arith::apply(rw, arith::ADDI, &[counter, step]);
        rw.jump(test, &[&[next], yielded].concat())
    });
    let round = rw.split_off(test, rw.point_at_start(test).before);
    rw.at(end_of(test), |rw| {
        let goes_on = arith::compare(rw, below, counter, upper);
        rw.branch(goes_on, round, &[], exit)
    });
    rw.move_blocks_after(body.region, start);
    rw.jump(test, &initial);
    rw.replace(op, carried)
}

fn flatten_if(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (condition, types) = (view.operand(0).id, view.result_types().cloned().collect::<Vec<_>>());
    let (then, otherwise) = (Body::of(view, 0)?, Body::of(view, 1).ok());

    let (start, mut join) = cut_after(rw, op)?;
    if !types.is_empty() {
        let rest = std::mem::replace(&mut join, rw.split_off(start, None));
        rw.at(end_of(join), |rw| rw.jump(rest, &[]));
    }
    let results: Vec<_> = types.into_iter().map(|ty| rw.add_argument(join, ty)).collect();
    for arm in otherwise.into_iter().chain([then]) {
        arm.end_with(rw, |rw, yielded| rw.jump(join, yielded));
        rw.move_blocks_after(arm.region, start);
    }
    rw.branch(condition, then.first, &[], otherwise.map_or(join, |arm| arm.first));
    rw.replace(op, &results)
}

fn flatten_while(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (test, body, initial) = (Body::of(view, 0)?, Body::of(view, 1)?, view.operand_ids());
    let first_op = view.module.ops_in(body.first).next().filter(|first| first.is(scf::YIELD));
    let only_hands_on = first_op.is_some_and(|first| first.operand_ids() == view.module.arguments(body.first));

    let (start, exit) = cut_after(rw, op)?;
    if !only_hands_on {
        body.end_with(rw, |rw, yielded| rw.jump(test.first, yielded));
        rw.move_blocks_after(body.region, start);
    }
    let again = if only_hands_on { test.first } else { body.first };
    let tested = test.end_with(rw, |rw, tested| rw.branch(tested[0], again, &tested[1..], exit));
    rw.move_blocks_after(test.region, start);
    rw.jump(test.first, &initial);
    rw.replace(op, &tested[1..])
}

fn flatten_executed(rw: &mut Rewriter, op: Op) -> Rewritten {
    rw.replace_by_its_blocks(op)
}

/// Goes by way of a nest of `scf.for`, which carries the reductions' values.
fn flatten_parallel(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (ranges, initial) =
        (scf::parallel_ranges(view), view.slot("initVals").map(|value| value.id).collect::<Vec<_>>());
    let limit = limits::NESTING;
    ensure!(ranges.len() < limit, Limit, "its {} loops would nest past the limit of {limit} levels", ranges.len());
    let outermost = count_in_turn(rw, op, &ranges, &initial, &mut Vec::new())?;
    rw.replace(op, &rw.view(outermost).result_ids())?;
    rw.concerning(outermost, |rw| flatten_for(rw, outermost))
}

/// Builds an `scf.for` over the first range, within the loops whose `counters` are given. Those within it are flat.
fn count_in_turn(
    rw: &mut Rewriter,
    op: Op,
    ranges: &[[Value; 3]],
    initial: &[Value],
    counters: &mut Vec<Value>,
) -> Result<Op> {
    let (range, within) = ranges.split_first().ok_or_else(|| reason!("it has no counter"))?;
    let types: Vec<_> = initial.iter().map(|&value| rw.type_of(value)).collect();
    let region = rw.empty_region();
    let block = rw.append_block(region, &[&[Type::Index], &types[..]].concat());
    let mut carried = rw.module().arguments(block).to_vec();
    counters.push(carried.remove(0));
    if within.is_empty() {
        let (last, combined) = append_turn(rw, op, block, counters, &carried)?;
        rw.at(end_of(last), |rw| rw.op(scf::YIELD).operands(&combined).build());
    } else {
        let inner = rw.at(end_of(block), |rw| count_in_turn(rw, op, within, &carried, counters))?;
        let results = rw.view(inner).result_ids();
        rw.at(end_of(block), |rw| rw.op(scf::YIELD).operands(&results).build());
        rw.concerning(inner, |rw| flatten_for(rw, inner))?;
    }
    Ok(rw.op(scf::FOR).operands(range).operands(initial).results(&types).region(region).build())
}

/// Moves the body and the reductions of a parallel loop to the end of `block`. Gives the block in which they end, and
/// what the `carried` values have become.
fn append_turn(
    rw: &mut Rewriter,
    op: Op,
    block: Block,
    counters: &[Value],
    carried: &[Value],
) -> Result<(Block, Vec<Value>)> {
    let body = Body::of(rw.view(op), 0)?;
    let reduce = rw.module().last_op(body.last).ok_or_else(|| reason!("its body is empty"))?;
    let combiners = (0..carried.len()).map(|region| Body::of(reduce, region)).collect::<Result<Vec<_>>>()?;
    let (reduce, mut last, mut combined) = (reduce.id, body.append_to(rw, block, counters), Vec::new());
    for (position, (combiner, &so_far)) in combiners.into_iter().zip(carried).enumerate() {
        last = combiner.append_to(rw, last, &[so_far, rw.view(reduce).operand(position).id]);
        combined.extend(rw.take_terminator(last));
    }
    rw.erase(reduce);
    Ok((last, combined))
}
