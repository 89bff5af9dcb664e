//! Which op of a function runs before which.

use crate::ir::{Block, Dominance, Module, Op, OpView, Region, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Order<'m> {
    module: &'m Module,
    positions: FxHashMap<Op, usize>,
    /// Of the regions that have several blocks.
    dominance: FxHashMap<Region, Dominance>,
    root: Op,
}

/// The op, and those around it from the inside out.
fn outwards(op: OpView<'_>) -> impl Iterator<Item = OpView<'_>> {
    std::iter::once(op).chain(op.ancestors())
}

fn region_of(op: OpView) -> Option<Region> {
    op.module.region_of(op.block()?)
}

/// Whether `inner` is `outer`, or stands within it.
pub fn is_within(inner: OpView, outer: Op) -> bool {
    outwards(inner).any(|op| op.id == outer)
}

pub fn is_in_block(op: OpView, block: Block) -> bool {
    outwards(op).any(|op| op.block() == Some(block))
}

/// The two ops, or those around them, in the innermost region that holds both.
fn side_by_side<'m>(a: OpView<'m>, b: OpView<'m>) -> Option<(OpView<'m>, OpView<'m>)> {
    let [depth_of_a, depth_of_b] = [a, b].map(|op| op.ancestors().count());
    let from_a = outwards(a).skip(depth_of_a.saturating_sub(depth_of_b));
    let from_b = outwards(b).skip(depth_of_b.saturating_sub(depth_of_a));
    from_a.zip(from_b).find(|&(a, b)| region_of(a) == region_of(b))
}

/// Whether the ops stand in two branches of one conditional.
pub fn exclude_each_other(a: OpView, b: OpView) -> bool {
    let is_in_branch = |op: OpView, around: Op| op.id != around && is_within(op, around);
    side_by_side(a, b)
        .is_some_and(|(x, y)| x.id == y.id && x.is_conditional() && is_in_branch(a, x.id) && is_in_branch(b, x.id))
}

impl<'m> Order<'m> {
    pub fn within(module: &'m Module, root: Op) -> Self {
        let ops = module.preorder(root);
        let regions = ops.iter().flat_map(|&op| module.op(op).regions()).copied();
        let branching = regions.filter(|&region| module.blocks(region).len() > 1);
        let dominance = branching.map(|region| (region, Dominance::of(module, region))).collect();
        Self { module, dominance, positions: ops.into_iter().zip(0..).collect(), root }
    }

    /// A number that never falls as the function runs: an op with a lower one is over before one with a higher starts.
    pub fn phase(&self, op: OpView) -> usize {
        let outermost = outwards(op).take_while(|op| op.id != self.root).last().filter(|_| self.dominance.is_empty());
        outermost.and_then(|op| self.positions.get(&op.id)).copied().unwrap_or(0)
    }

    /// The phase in which a value is made.
    pub fn phase_of(&self, value: Value) -> usize {
        let value = self.module.value(value);
        let maker = value.defining_op().or_else(|| Some(self.module.op(self.module.block_owner(value.block()?)?)));
        maker.map_or(0, |op| self.phase(op))
    }

    /// Whether `a` is over, if it runs at all, whenever `b` starts. Later rounds of a loop are not considered.
    pub fn is_before(&self, a: OpView, b: OpView) -> bool {
        let Some((a, b)) = side_by_side(a, b) else { return false };
        match a.block().zip(b.block()) {
            Some((first, second)) if first != second => {
                let dominance = region_of(a).and_then(|region| self.dominance.get(&region));
                dominance.is_some_and(|dominance| dominance.dominates(first, second))
            }
            _ => self.positions.get(&a.id) < self.positions.get(&b.id),
        }
    }

    /// Whether both ops can run again and again without control passing through `definition` in between.
    pub fn repeat_without(&self, a: OpView, b: OpView, definition: Block) -> bool {
        let owner = self.module.block_owner(definition).map(|owner| self.module.op(owner));
        let holds_definition = |op: OpView| owner.is_some_and(|owner| is_within(owner, op.id));
        let mut loops = a.ancestors().filter(|op| op.is_loop() || op.runs_on_threads());
        if loops.any(|op| !holds_definition(op) && is_within(b, op.id)) {
            return true;
        }
        let blocks =
            side_by_side(a, b).filter(|_| !self.dominance.is_empty()).and_then(|(a, b)| a.block().zip(b.block()));
        blocks.is_some_and(|(a, b)| self.reaches(a, b, definition) && self.reaches(b, a, definition))
    }

    fn reaches(&self, from: Block, to: Block, avoided: Block) -> bool {
        let (mut pending, mut seen) = (self.module.successors(from).to_vec(), FxHashSet::default());
        while let Some(block) = pending.pop() {
            if block == avoided || !seen.insert(block) {
                continue;
            }
            if block == to {
                return true;
            }
            pending.extend(self.module.successors(block));
        }
        false
    }
}
