//! Simplifies branches and assertions.

use super::compare::{boolean, truth};
use super::is_used_among;
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::cf;
use crate::ir::{Block, Module, Op, OpView, Value};
use crate::passes::build::arith;
use crate::rewrite::{Edge, Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(drop_true_assertion, [cf::ASSERT], "Erases an assertion that always holds."),
    rule!(join_blocks, [cf::BR], "Appends a block to the only one that branches to it."),
    rule!(take_constant_branch, [cf::COND_BR], "Jumps to the block that a constant condition picks.")
        .answers_to("SimplifyConstCondBranchPred"),
    rule!(skip_empty_blocks, [cf::BR, cf::COND_BR], "Branches past a block that only jumps on."),
    rule!(join_equal_branches, [cf::COND_BR], "Jumps to a block that both ways lead to, selecting its arguments.")
        .answers_to("SimplifyCondBranchIdenticalSuccessors"),
    rule!(repeat_earlier_branch, [cf::COND_BR], "Goes the same way as the branch before, on the same condition.")
        .answers_to("SimplifyCondBranchFromCondBranchOnSameCondition"),
    rule!(propagate_branch_condition, [cf::COND_BR], "Uses true or false for the condition in the block it leads to.")
        .answers_to("CondBranchTruthPropagation"),
];

/// A block, and the arguments that a branch gives it.
type Target = (Block, Vec<Value>);

fn target(branch: OpView, index: usize) -> Result<Target> {
    let values = Edge { branch: branch.id, index }.values(branch.module);
    branch.successors().get(index).copied().zip(values).ok_or_else(|| reason!("it has no successor {index}"))
}

/// The edges into a block. One may come several times.
fn incoming(module: &Module, block: Block) -> impl Iterator<Item = Edge> {
    let edges = module.branches_to(block).flat_map(Edge::all_from);
    edges.filter(move |&(_, to)| to == block).map(|(edge, _)| edge)
}

fn only_edge_into(module: &Module, block: Block) -> Option<Edge> {
    let mut edges = incoming(module, block);
    edges.next().filter(|&first| edges.all(|edge| edge == first))
}

fn replace_with_jump(rw: &mut Rewriter, op: Op, (block, arguments): Target) -> Rewritten {
    rw.jump(block, &arguments);
    rw.replace(op, &[])
}

fn drop_true_assertion(rw: &mut Rewriter, op: Op) -> Rewritten {
    ensure!(truth(rw.view(op).operand(0)) == Some(true), "its condition is not the constant true");
    rw.erase(op);
    Ok(())
}

fn join_blocks(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (block, arguments) = target(rw.view(op), 0)?;
    let loops =
        rw.view(op).block() == Some(block) || arguments.iter().any(|&value| rw.value(value).block() == Some(block));
    ensure!(!loops && only_edge_into(rw.module(), block).is_some(), "it is not the only way into its block");
    rw.splice_block(block, &arguments, rw.point_before(op));
    rw.erase(op);
    // The driver erases all the emptied blocks at once.
    Ok(())
}

fn take_constant_branch(rw: &mut Rewriter, op: Op) -> Rewritten {
    let holds = truth(rw.view(op).operand(0)).ok_or_else(|| reason!("its condition is not a constant"))?;
    replace_with_jump(rw, op, target(rw.view(op), usize::from(!holds))?)
}

/// The jump that is all there is in a block.
fn lone_jump(module: &Module, block: Block) -> Option<OpView<'_>> {
    module.ops_in(block).next().filter(|op| op.is(cf::BR))
}

/// Where a branch ends up if its target only jumps on, and not in a circle.
fn beyond(module: &Module, (block, arguments): Target) -> Option<Target> {
    let (jump, parameters) = (lone_jump(module, block)?, module.arguments(block));
    let mut users = parameters.iter().flat_map(|&parameter| module.value(parameter).users());
    let mut onward = std::iter::successors(Some(jump), |jump| lone_jump(module, *jump.successors().first()?));
    if users.any(|user| user.id != jump.id) || onward.nth(module.blocks(module.region_of(block)?).len()).is_some() {
        return None;
    }
    let (next, values) = target(jump, 0).ok()?;
    let given =
        |value| parameters.iter().zip(&arguments).find(|&(&known, _)| known == value).map_or(value, |(_, &it)| it);
    Some((next, values.into_iter().map(given).collect()))
}

fn skip_empty_blocks(rw: &mut Rewriter, op: Op) -> Rewritten {
    let branch = rw.view(op);
    let skipping = |(edge, _): (Edge, _)| Some((edge, beyond(branch.module, target(branch, edge.index).ok()?)?));
    let skips: Vec<_> = Edge::all_from(branch).filter_map(skipping).collect();
    ensure!(!skips.is_empty(), "it does not lead to a block that only jumps on");
    for (edge, (block, arguments)) in skips {
        edge.redirect(rw, block);
        edge.change_values(rw, |values| *values = arguments);
    }
    Ok(())
}

fn join_equal_branches(rw: &mut Rewriter, op: Op) -> Rewritten {
    let branch = rw.view(op);
    let ((block, then), (other, otherwise), condition) = (target(branch, 0)?, target(branch, 1)?, branch.operand(0).id);
    ensure!(block == other, "it leads to two different blocks");
    let is_only_way = || incoming(rw.module(), block).all(|edge| edge.branch == op);
    ensure!(then == otherwise || is_only_way(), "other branches lead to its block too");
    let chosen = |(a, b)| if a == b { a } else { arith::select(rw, condition, a, b) };
    let arguments = then.into_iter().zip(otherwise).map(chosen).collect();
    replace_with_jump(rw, op, (block, arguments))
}

fn repeat_earlier_branch(rw: &mut Rewriter, op: Op) -> Rewritten {
    let branch = rw.view(op);
    let is_alike = |earlier: OpView| earlier.is(cf::COND_BR) && earlier.operand(0).id == branch.operand(0).id;
    let way_in = branch.block().and_then(|block| only_edge_into(branch.module, block));
    let Some(edge) = way_in.filter(|edge| is_alike(rw.view(edge.branch))) else {
        refuse!("its block is not reached only by a branch on the same condition")
    };
    replace_with_jump(rw, op, target(branch, edge.index)?)
}

fn propagate_branch_condition(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (condition, mut changed) = (rw.view(op).operand(0).id, false);
    for (block, holds) in rw.view(op).successors().to_vec().into_iter().zip([true, false]) {
        let is_there = |user: OpView| user.block() == Some(block);
        if only_edge_into(rw.module(), block).is_some()
            && is_used_among(rw.value(condition), &is_there, &mut rw.module().ops_in(block))
        {
            let known = boolean(rw, holds);
            rw.replace_uses_where(condition, known, is_there);
            changed = true;
        }
    }
    ensure!(changed, "no block that only it leads to uses its condition");
    Ok(())
}
