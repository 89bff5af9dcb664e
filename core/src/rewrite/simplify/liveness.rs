//! Erases the ops and block arguments on which no effect depends, even where they use each other around a loop.

use super::blocks::{Edge, Incoming, erase_arguments};
use super::branching_regions;
use crate::ir::{Def, Effects, Module, Op, OpView, Region, Traits, Value};
use crate::rewrite::Rewriter;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn erase_dead(rw: &mut Rewriter, root: Op) -> bool {
    if !rw.module.may_branch() && rw.view(root).children().all(|op| is_removable_if_live(op).is_some()) {
        return false;
    }
    let regions = branching_regions(&rw.module, root);
    let incoming: FxHashMap<_, _> = regions.iter().map(|&region| (region, Incoming::of(&rw.module, region))).collect();

    let (staying, optional): (Vec<_>, Vec<_>) =
        rw.module.preorder(root).into_iter().partition(|&op| must_stay(rw.view(op)));
    let live = live_values(&rw.module, &staying, &incoming);
    let is_dead = |op: OpView| op.results().all(|result| !live.contains(&result.id)) && !must_stay(op);
    let mut changed = false;
    for region in regions {
        for block in rw.module.blocks(region).to_vec().into_iter().skip(1) {
            changed |= rw.module.arguments(block).iter().any(|&argument| !live.contains(&argument));
            let edges = incoming.get(&region).map_or(&[][..], |incoming| incoming.to(block));
            erase_arguments(rw, block, edges, |argument| !live.contains(&argument));
        }
    }
    let has_dead_ops = changed || optional.iter().any(|&op| is_dead(rw.view(op)));
    for op in has_dead_ops.then(|| rw.module.postorder(root)).into_iter().flatten().rev().skip(1) {
        if rw.view(op).block().is_some() && is_dead(rw.view(op)) {
            changed = true;
            rw.erase_unused(op);
        }
    }

    changed
}

/// [`OpView::is_removable`], or `None` if the op or one within it may be dead.
///
/// Without branches, and outside graphs, no ops use each other in a circle, so the last of any dead ones is unused.
fn is_removable_if_live(op: OpView) -> Option<bool> {
    let mut is_removable = Effects::REMOVABLE.contains(op.effects());
    for &block in op.regions().iter().flat_map(|&region| op.module.blocks(region)) {
        for child in op.module.ops_in(block) {
            is_removable &= is_removable_if_live(child)?;
        }
    }
    let is_dead = is_removable && !op.has(Traits::TERMINATOR) && op.results().all(|result| !result.is_used());
    let may_be_in_circle = op.results().len() > 0 && op.parent().is_some_and(OpView::holds_graph);
    (!is_dead && !may_be_in_circle).then_some(is_removable)
}

fn must_stay(op: OpView) -> bool {
    op.has(Traits::TERMINATOR) || !op.is_removable()
}

fn live_values(module: &Module, staying: &[Op], incoming: &FxHashMap<Region, Incoming>) -> FxHashSet<Value> {
    let mut pending = Vec::new();
    for op in staying.iter().map(|&op| module.op(op)) {
        // What a branch only hands on is live only if the argument that receives it is.
        let handed_on: Vec<_> = Edge::all_from(op).filter_map(|(edge, _)| edge.operand_range(module)).collect();
        let needed =
            op.operands().enumerate().filter(|(index, _)| !handed_on.iter().any(|range| range.contains(index)));
        pending.extend(needed.map(|(_, operand)| operand.id));
    }
    let mut live = FxHashSet::default();
    while let Some(value) = pending.pop() {
        match module.value(value).def() {
            _ if !live.insert(value) => {}
            Def::Result(op, _) => pending.extend(module.op(op).operands().map(|operand| operand.id)),
            Def::Argument(block, index) => {
                let edges = module.region_of(block).and_then(|region| incoming.get(&region));
                for edge in edges.into_iter().flat_map(|incoming| incoming.to(block)) {
                    let position = edge.operand_range(module).and_then(|mut range| range.nth(index as usize));
                    pending.extend(position.map(|position| module.op(edge.branch).operand(position).id));
                }
            }
            Def::Pending => {}
        }
    }
    live
}
