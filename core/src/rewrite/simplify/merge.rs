//! Merges blocks that differ only in the values that they take from outside, and drops arguments that say nothing.

use super::blocks::{Incoming, erase_arguments, erase_blocks};
use crate::ir::{Attrs, Block, Module, Region, Type, Use, Value};
use crate::rewrite::Rewriter;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Everything about a block but which outside values it uses.
#[derive(PartialEq, Eq, Hash)]
struct Outline<'m> {
    /// The types of its arguments, and then of its ops' results.
    values: Vec<&'m Type>,
    argument_count: usize,
    ops: Vec<OpOutline<'m>>,
}

#[derive(PartialEq, Eq, Hash)]
struct OpOutline<'m> {
    name: &'m str,
    attrs: &'m Attrs,
    /// Each operand's type, and its place among the block's values if it is one of them.
    operands: Vec<(&'m Type, Option<usize>)>,
    result_count: usize,
    successors: &'m [Block],
}

/// `None` for a block that cannot be merged: it holds a region, or another block uses one of its values.
fn outline(module: &Module, block: Block) -> Option<Outline<'_>> {
    let arguments = module.arguments(block);
    let results = module.ops_in(block).flat_map(|op| op.results());
    let values: Vec<_> = arguments.iter().map(|&argument| module.value(argument)).chain(results).collect();
    if module.ops_in(block).any(|op| op.regions().iter().any(|&region| !module.blocks(region).is_empty()))
        || values.iter().flat_map(|value| value.users()).any(|user| user.block() != Some(block))
    {
        return None;
    }
    let places: FxHashMap<_, _> = values.iter().map(|value| value.id).zip(0..).collect();
    let ops = module.ops_in(block).map(|op| OpOutline {
        name: op.name(),
        attrs: op.attrs(),
        operands: op.operands().map(|operand| (operand.ty(), places.get(&operand.id).copied())).collect(),
        result_count: op.results().len(),
        successors: op.successors(),
    });
    let values = values.iter().map(|value| value.ty()).collect();
    Some(Outline { values, argument_count: arguments.len(), ops: ops.collect() })
}

/// Says whether it merged any.
pub fn merge_alike(rw: &mut Rewriter, region: Region) -> bool {
    let mut alike = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
    for &block in rw.module.blocks(region).iter().skip(1) {
        outline(&rw.module, block).into_iter().for_each(|outline| alike.entry(outline).or_default().push(block));
    }
    let groups: Vec<_> = alike.into_values().filter(|blocks| blocks.len() > 1).collect();
    let (incoming, mut merged) = (Incoming::of(&rw.module, region), FxHashSet::default());
    // A merge changes the branches to its blocks, so the blocks that end in those wait for the next call.
    let mut changed = FxHashSet::default();
    for blocks in groups {
        if !blocks.iter().any(|block| changed.contains(block)) && merge(rw, &blocks, &incoming).is_some() {
            let edges = blocks.iter().flat_map(|&block| incoming.to(block));
            changed.extend(edges.filter_map(|edge| rw.view(edge.branch).block()));
            merged.extend(blocks.into_iter().skip(1));
        }
    }
    erase_blocks(rw, region, &merged);
    !merged.is_empty()
}

/// Sends every branch to the first of `blocks`, which gains an argument for each operand in which they differ.
fn merge(rw: &mut Rewriter, blocks: &[Block], incoming: &Incoming) -> Option<()> {
    let (module, &leader) = (&rw.module, blocks.first()?);
    let operands = |&block| module.ops_in(block).flat_map(|op| op.operands());
    let mut columns: Vec<_> = blocks.iter().map(operands).collect();
    let mut differences = IndexMap::<Vec<Value>, Vec<Use>, FxBuildHasher>::default();
    for (used, own) in module.ops_in(leader).flat_map(|op| op.operand_uses().zip(op.operands())) {
        let values: Vec<_> = columns.iter_mut().filter_map(Iterator::next).map(|operand| operand.id).collect();
        if own.block() != Some(leader) && values.iter().any(|&value| value != own.id) {
            differences.entry(values).or_default().push(used);
        }
    }
    drop(columns);
    let mut edges = blocks.iter().flat_map(|&block| incoming.to(block));
    if !differences.is_empty() && edges.any(|edge| edge.operand_range(module).is_none()) {
        return None;
    }
    for (values, uses) in &differences {
        let own = rw.value(*values.first()?);
        let (ty, loc) = (own.ty().clone(), own.loc()?.clone());
        let argument = rw.module.add_argument(leader, ty, loc);
        uses.iter().for_each(|&used| rw.redirect(used, argument));
    }
    for (index, &block) in blocks.iter().enumerate() {
        for edge in incoming.to(block) {
            edge.change_values(rw, |given| given.extend(differences.keys().filter_map(|values| values.get(index))));
            edge.redirect(rw, leader);
        }
    }
    Some(())
}

/// Replaces each argument to which every branch gives the same value by that value, and says whether there was one.
pub fn drop_redundant_arguments(rw: &mut Rewriter, region: Region) -> bool {
    let (incoming, mut dropped) = (Incoming::of(&rw.module, region), FxHashSet::default());
    for block in rw.module.blocks(region).to_vec() {
        let edges = incoming.to(block);
        for (index, argument) in rw.module.arguments(block).to_vec().into_iter().enumerate() {
            let mut given = edges.iter().map(|edge| edge.values(&rw.module)?.get(index).copied());
            if let Some(same) = given.next().flatten().filter(|&first| given.all(|other| other == Some(first))) {
                rw.replace_all_uses(argument, same);
                dropped.insert(argument);
            }
        }
        erase_arguments(rw, block, edges, |argument| dropped.contains(&argument));
    }
    !dropped.is_empty()
}
