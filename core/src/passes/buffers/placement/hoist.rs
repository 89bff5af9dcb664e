//! `buffer-hoisting` and `buffer-loop-hoisting`: move allocations to earlier blocks.

use super::block_tree::BlockTree;
use super::{allocations, is_freed};
use crate::diagnostic::Result;
use crate::dialects::{memref, scf};
use crate::ir::{Block, Op, OpView, Value};
use crate::known_faults::{Fault, HOISTED_BUFFER_IS_FREED, HOISTED_BUFFER_IS_SHARED, HOISTED_BUFFER_RACES};
use crate::passes::buffers::aliases::Aliases;
use crate::passes::buffers::cycles::repeats_without;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};

pub static ABOVE_BRANCHES: Pass = Pass {
    name: "buffer-hoisting",
    title: "BufferHoistingPass",
    doc: "Moves each allocation up to a block that comes before every value that its buffer may become.",
    scope: Scope::Function,
    options: &[],
    lowers: false,
    rules: &[&[HOIST_ABOVE_BRANCHES]],
    run: |rw, function, _: &Rules| hoist(rw, function, &HOIST_ABOVE_BRANCHES, above_branches),
};

pub static OUT_OF_LOOPS: Pass = Pass {
    name: "buffer-loop-hoisting",
    title: "BufferLoopHoistingPass",
    doc: "Moves an allocation out of the loops whose rounds can all use the same buffer.",
    scope: Scope::Function,
    options: &[],
    lowers: false,
    rules: &[&[HOIST_OUT_OF_LOOPS]],
    run: |rw, function, _: &Rules| hoist(rw, function, &HOIST_OUT_OF_LOOPS, out_of_loops),
};

const HOIST_ABOVE_BRANCHES: Rule = Rule::step(
    "hoist_above_branches",
    "Moves an allocation before the branches that hand its buffer on, as far as its sizes allow.",
);
const HOIST_OUT_OF_LOOPS: Rule = Rule::step(
    "hoist_out_of_loops",
    "Moves an allocation before a loop that neither computes its sizes nor hands its buffer on.",
);

/// What decides how far an allocation goes. The depths are those of blocks that dominate its own.
struct Candidate<'a> {
    op: OpView<'a>,
    block: Block,
    tree: &'a BlockTree,
    aliases: Vec<Value>,
    /// That of the lowest block which dominates all the aliases.
    alias_depth: usize,
    /// That of the lowest block which defines an operand.
    operand_depth: usize,
}

/// Where MLIR 22 moves an allocation, and the fault if that is one.
type Move = (Block, Option<&'static Fault>);

fn hoist(rw: &mut Rewriter, function: Op, rule: &'static Rule, choose: fn(&Candidate) -> Option<Move>) -> Result {
    let (tree, aliases) = (BlockTree::of(rw.view(function)), Aliases::within(rw.view(function)));
    for op in allocations(rw.view(function)) {
        let Some((target, fault)) = Candidate::of(rw.view(op), &tree, &aliases).and_then(|found| choose(&found)) else {
            continue;
        };
        let view = rw.view(op);
        let next = view.ancestors().find(|outer| outer.block() == Some(target)).or(view.module.last_op(target));
        let Some(next) = next.map(|next| next.id).filter(|_| view.block() != Some(target)) else { continue };
        rw.working_on(op, rule, |rw| {
            if fault.is_none_or(|fault| rw.reproduce(fault)) {
                rw.insert_before(next);
                rw.move_here(op);
            }
            Ok(())
        })?;
    }
    Ok(())
}

impl<'a> Candidate<'a> {
    fn of(op: OpView<'a>, tree: &'a BlockTree, aliases: &Aliases) -> Option<Self> {
        let (block, aliases) = (op.block()?, aliases.of(op.result(0).id));
        let blocks = aliases.iter().filter_map(|&alias| op.module.value(alias).block());
        let common =
            blocks.filter(|&other| tree.contains(other)).try_fold(block, |a, b| tree.common_dominator(a, b))?;
        let operand_depth = op.operands().filter_map(|operand| tree.depth(operand.block()?)).max().unwrap_or(0);
        Some(Self { op, block, tree, aliases, alias_depth: tree.depth(common)?, operand_depth })
    }

    fn owner(&self, block: Block) -> Option<OpView<'a>> {
        self.op.module.block_owner(block).map(|owner| self.op.module.op(owner))
    }
}

fn above_branches(candidate: &Candidate) -> Option<Move> {
    let Candidate { op, tree, .. } = *candidate;
    if !op.is(memref::ALLOC) {
        return None;
    }
    let highest = candidate.alias_depth.max(candidate.operand_depth);
    // `start` is the block that holds the allocation, among those of the region that the climb has reached.
    let (mut block, mut start, mut leaves_loop) = (candidate.block, candidate.block, false);
    while tree.depth(block)? > highest {
        let (above, owner) = (tree.above(block)?, candidate.owner(block)?);
        if owner.block() == Some(above) {
            if !owner.is_conditional() {
                break;
            }
            leaves_loop |= repeats_without(op.module, start, None);
            start = above;
        }
        block = above;
    }
    leaves_loop |= start != block && repeats_without(op.module, start, Some(block));
    Some((block, leaves_loop.then_some(&HOISTED_BUFFER_IS_SHARED)))
}

fn out_of_loops(candidate: &Candidate) -> Option<Move> {
    let (mut block, mut leaves_parallel_loop) = (candidate.block, false);
    while let Some(owner) = candidate.owner(block).filter(|owner| owner.is_loop() && !owner.is(scf::PARALLEL)) {
        let outside = owner.block()?;
        let depth = candidate.tree.depth(outside)?;
        if depth < candidate.operand_depth || depth >= candidate.alias_depth {
            break;
        }
        block = outside;
        leaves_parallel_loop |= owner.is_parallel_loop();
    }
    let fault = is_freed(candidate.op, &candidate.aliases).then_some(&HOISTED_BUFFER_IS_FREED);
    Some((block, fault.or(leaves_parallel_loop.then_some(&HOISTED_BUFFER_RACES))))
}
