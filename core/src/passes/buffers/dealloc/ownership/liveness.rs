//! Which buffers each block of a function needs from outside itself.

use crate::diagnostic::{Reason, Result, reason};
use crate::ir::{Block, Def, Dominance, Module, OpView, Region, Value};
use crate::passes::buffers::aliases::branch_arguments;
use rustc_hash::{FxHashMap, FxHashSet};

/// For each block, the buffers that it or a block after it uses, and that are defined before it or around it.
pub struct Liveness(FxHashMap<Block, Vec<Value>>);

impl Liveness {
    /// Refuses a loop of branches, in which a block would come both before and after another.
    pub fn of(function: OpView) -> Result<Self> {
        let (module, mut liveness) = (function.module, Self(FxHashMap::default()));
        liveness.add_within(function, function)?;
        let blocks = liveness.0.keys().map(|&block| module.ops_in(block));
        let positions: FxHashMap<_, _> = blocks.flat_map(|ops| ops.map(|op| op.id).zip(0usize..)).collect();
        let rank = |&buffer: &Value| match module.value(buffer).def() {
            Def::Argument(_, position) => (None, position, buffer),
            Def::Result(op, position) => (positions.get(&op).copied(), position, buffer),
            Def::Pending => (None, 0, buffer),
        };
        liveness.0.values_mut().for_each(|buffers| buffers.sort_by_cached_key(rank));
        Ok(liveness)
    }

    /// Arguments come first, and then results, each by its place within its own block.
    pub fn at_start_of(&self, block: Block) -> &[Value] {
        self.0.get(&block).map_or(&[], Vec::as_slice)
    }

    fn add_within(&mut self, owner: OpView, function: OpView) -> Result {
        let module = owner.module;
        for &region in owner.regions() {
            let order = blocks_in_order(module, region);
            ensure_unreached_hand_on_nothing(module, region, &order)?;
            for block in order.into_iter().rev() {
                let mut needed = FxHashSet::default();
                for successor in module.successors(block) {
                    needed.extend(self.0.get(successor).ok_or_else(|| loop_of_branches(function, block))?);
                }
                for op in module.ops_in(block).filter(|op| !op.is_function()) {
                    needed.extend(op.operands().filter(|value| value.ty().is_memref()).map(|buffer| buffer.id));
                    self.add_within(op, function)?;
                    needed.extend(
                        (0..op.regions().len()).filter_map(|at| op.entry(at)).flat_map(|it| self.at_start_of(it)),
                    );
                }
                self.0
                    .insert(block, needed.into_iter().filter(|&it| module.value(it).block() != Some(block)).collect());
            }
        }
        Ok(())
    }
}

/// The blocks that control reaches, each before those that it branches to.
pub fn blocks_in_order(module: &Module, region: Region) -> Vec<Block> {
    match module.blocks(region) {
        few @ ([] | [_]) => few.to_vec(),
        _ => Dominance::of(module, region).order,
    }
}

fn loop_of_branches(function: OpView, from: Block) -> Reason {
    let branch = function.module.last_op(from).unwrap_or(function);
    reason!(CannotLower, "the buffers of this function cannot be freed: it has a loop that is made of branches")
        .label(branch.span(), "the branch that goes back")
        .help("free the buffers while the loops are scf.for or scf.while, before convert-scf-to-cf")
        .at(function.span())
}

/// Such a block gets no conditions to hand on with its buffers.
fn ensure_unreached_hand_on_nothing(module: &Module, region: Region, reached: &[Block]) -> Result {
    if reached.len() == module.blocks(region).len() {
        return Ok(());
    }
    let reached = FxHashSet::from_iter(reached);
    let mut exits =
        module.blocks(region).iter().filter(|it| !reached.contains(it)).filter_map(|&it| module.last_op(it));
    let hands_on_buffers = |exit: &OpView| {
        let yielded = if exit.is_return() || !exit.successors().is_empty() { Vec::new() } else { exit.operand_ids() };
        branch_arguments(*exit).into_iter().flatten().chain(yielded).any(|value| module.type_of(value).is_memref())
    };
    exits.find(hands_on_buffers).map_or(Ok(()), |exit| {
        Err(reason!(CannotLower, "'{}' hands on a buffer from a block that control never reaches", exit.name())
            .run_first("canonicalize")
            .at(exit.span()))
    })
}
