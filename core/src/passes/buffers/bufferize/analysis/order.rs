//! Which op of a function runs before which.

use crate::ir::{Block, Dominance, Module, Op, OpView, Region, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

pub struct Order<'m> {
    module: &'m Module,
    standings: FxHashMap<Op, Standing>,
    /// Of the regions that have several blocks.
    dominance: FxHashMap<Region, Dominance>,
}

/// Where an op stands, in positions that number each op before those within it. They spare a question about two ops the
/// walk through all that are around them.
#[derive(Default)]
struct Standing {
    /// Its own position, and those of the ops within it.
    span: Range<usize>,
    /// The positions within its region.
    region: Range<usize>,
    /// The position of the op around it, or its own, that stands directly in the function.
    outermost: usize,
    /// The innermost op around it that runs its regions many times.
    repeater: Option<Op>,
}

/// That of an op outside the function.
static OUTSIDE: Standing = Standing { span: 0..0, region: 0..0, outermost: 0, repeater: None };

/// The op, and those around it from the inside out.
fn outwards(op: OpView<'_>) -> impl Iterator<Item = OpView<'_>> {
    std::iter::once(op).chain(op.ancestors())
}

fn region_of(op: OpView) -> Option<Region> {
    op.module.region_of(op.block()?)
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

impl<'m> Order<'m> {
    pub fn within(module: &'m Module, root: Op) -> Self {
        let mut order = Self { module, standings: FxHashMap::default(), dominance: FxHashMap::default() };
        order.add(module.op(root), Standing::default());
        order
    }

    /// Numbers an op and those within it. The op's own region is for the caller to fill in.
    fn add(&mut self, op: OpView, mut standing: Standing) {
        let (position, module) = (self.standings.len(), self.module);
        self.standings.insert(op.id, Standing::default());
        let repeater = (op.is_loop() || op.runs_on_threads()).then_some(op.id).or(standing.repeater);
        for &region in op.regions() {
            let (blocks, start) = (module.blocks(region), self.standings.len());
            if blocks.len() > 1 {
                self.dominance.insert(region, Dominance::of(module, region));
            }
            let children = || blocks.iter().flat_map(|&block| module.ops_in(block));
            for child in children() {
                let outermost = if position == 0 { self.standings.len() } else { standing.outermost };
                self.add(child, Standing { outermost, repeater, ..Standing::default() });
            }
            let end = self.standings.len();
            for child in children() {
                self.standings.entry(child.id).or_default().region = start..end;
            }
        }
        standing.span = position..self.standings.len();
        self.standings.insert(op.id, standing);
    }

    fn standing(&self, op: Op) -> &Standing {
        self.standings.get(&op).unwrap_or(&OUTSIDE)
    }

    fn position(&self, op: Op) -> usize {
        self.standing(op).span.start
    }

    /// Whether `inner` is `outer`, or stands within it.
    pub fn is_within(&self, inner: Op, outer: Op) -> bool {
        self.standing(outer).span.contains(&self.position(inner))
    }

    /// An op of the innermost region that holds both, which is or holds one of the two; and the other of the two.
    /// It walks only as far as the nearer one is from that region.
    fn meeting<'v>(&self, a: OpView<'v>, b: OpView<'v>) -> Option<(OpView<'v>, Op)> {
        let mut steps = outwards(a).zip(outwards(b)).flat_map(|(x, y)| [(x, b.id), (y, a.id)]);
        steps.find(|&(around, other)| self.standing(around.id).region.contains(&self.position(other)))
    }

    /// Whether the ops stand in two branches of one conditional.
    pub fn exclude_each_other(&self, a: OpView, b: OpView) -> bool {
        self.meeting(a, b).is_some_and(|(around, other)| {
            around.is_conditional() && ![a.id, b.id].contains(&around.id) && self.is_within(other, around.id)
        })
    }

    /// The blocks of [`side_by_side`], in a function that has branches.
    fn blocks_apart(&self, a: OpView, b: OpView) -> Option<(Block, Block)> {
        let (a, b) = (!self.dominance.is_empty()).then(|| side_by_side(a, b))??;
        a.block().zip(b.block())
    }

    /// A number that never falls as the function runs: an op with a lower one is over before one with a higher starts.
    pub fn phase(&self, op: OpView) -> usize {
        if self.dominance.is_empty() { self.standing(op.id).outermost } else { 0 }
    }

    /// The phase in which a value is made.
    pub fn phase_of(&self, value: Value) -> usize {
        let value = self.module.value(value);
        let maker = value.defining_op().or_else(|| Some(self.module.op(self.module.block_owner(value.block()?)?)));
        maker.map_or(0, |op| self.phase(op))
    }

    /// Whether `a` is over, if it runs at all, whenever `b` starts. Later rounds of a loop are not considered.
    pub fn is_before(&self, a: OpView, b: OpView) -> bool {
        if let Some((first, second)) = self.blocks_apart(a, b).filter(|(first, second)| first != second) {
            let dominance = self.module.region_of(first).and_then(|region| self.dominance.get(&region));
            return dominance.is_some_and(|dominance| dominance.dominates(first, second));
        }
        self.position(a.id) < self.position(b.id)
            && self.meeting(a, b).is_some_and(|(around, other)| !self.is_within(other, around.id))
    }

    /// Whether both ops can run again and again without control passing through `definition` in between.
    pub fn repeat_without(&self, a: OpView, b: OpView, definition: Block) -> bool {
        let holds_definition = |op| self.module.block_owner(definition).is_some_and(|owner| self.is_within(owner, op));
        let mut loops = std::iter::successors(self.standing(a.id).repeater, |&op| self.standing(op).repeater);
        loops.find(|&op| self.is_within(b.id, op)).is_some_and(|innermost| !holds_definition(innermost))
            || self
                .blocks_apart(a, b)
                .is_some_and(|(a, b)| self.reaches(a, b, definition) && self.reaches(b, a, definition))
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
