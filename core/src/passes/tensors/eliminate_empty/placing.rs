//! Finds, or makes, a place before an op at which some values are all defined.

use crate::diagnostic::Result;
use crate::ir::{Block, Def, Dominance, Module, Op, OpView, Region, Value};
use crate::rewrite::{Rewriter, Rule};
use rustc_hash::{FxHashMap, FxHashSet};

pub const MOVE_DESTINATION_UP: Rule = Rule::step(
    "move_destination_up",
    "Moves up, since an earlier op is to compute in the place that it helps to give.",
);

/// The distance between the positions of two ops, and the most by which an op that comes between them follows the first.
const SPACING: u64 = 1 << 32;
const STEP: u64 = 1 << 16;

/// Says which op comes first while ops are added and moved, without walking their block each time.
#[derive(Default)]
pub struct Places {
    /// They rise along each block. A new op gets its own when it is first asked for.
    positions: FxHashMap<Op, u64>,
    dominance: FxHashMap<Region, Dominance>,
}

pub fn outwards(op: OpView<'_>) -> impl Iterator<Item = OpView<'_>> {
    std::iter::once(op).chain(op.ancestors())
}

impl Places {
    /// The op before which all of `needed` can be used on behalf of `user`: `preferred`, or else the first after one of
    /// the values, or else `user` itself once their definitions have moved up.
    pub fn with_values(&mut self, rw: &mut Rewriter, needed: &[Value], preferred: Op, user: Op) -> Result<Option<Op>> {
        let module = rw.module();
        let after_each = needed.iter().filter_map(|&value| rw.point_after(value)?.before);
        let suits = |&place: &Op| {
            needed
                .iter()
                .all(|&value| self.is_defined_at(module, value, place) && !is_far_argument(module, value, place))
                && (place == user || self.precedes(module, place, user) || is_around(module, place, user))
        };
        if let Some(place) = [preferred].into_iter().chain(after_each).find(suits) {
            return Ok(Some(place));
        }
        let Some(late) = self.late_definitions(module, needed, user) else { return Ok(None) };
        for op in late {
            rw.working_on(op, &MOVE_DESTINATION_UP, |rw| {
                rw.insert_before(user);
                rw.move_here(op);
                Ok(())
            })?;
            self.positions.remove(&op);
        }
        Ok(Some(user))
    }

    /// The ops that must move before `user` for the values to be defined there, each after those that it uses.
    /// `None` if one of them cannot.
    fn late_definitions(&mut self, module: &Module, needed: &[Value], user: Op) -> Option<Vec<Op>> {
        enum Visit {
            Value(Value),
            Done(Op),
        }
        let mut pending: Vec<_> = needed.iter().rev().map(|&value| Visit::Value(value)).collect();
        let (mut seen, mut late) = (FxHashSet::default(), Vec::new());
        while let Some(visit) = pending.pop() {
            match visit {
                Visit::Done(op) => late.push(op),
                Visit::Value(value) if self.is_defined_at(module, value, user) => {}
                Visit::Value(value) => {
                    let op = module.value(value).defining_op()?;
                    if !seen.insert(op.id) {
                        continue;
                    }
                    if op.id == user || op.block() != module.op(user).block() || !is_speculatable(op) {
                        return None;
                    }
                    pending.push(Visit::Done(op.id));
                    pending.extend(inputs(op).into_iter().rev().map(Visit::Value));
                }
            }
        }
        Some(late)
    }

    fn is_defined_at(&mut self, module: &Module, value: Value, place: Op) -> bool {
        match module.value(value).def() {
            Def::Result(op, _) => self.precedes(module, op, place),
            Def::Argument(block, _) => beside(module.op(place), block)
                .and_then(OpView::block)
                .is_some_and(|later| later == block || self.dominates(module, block, later)),
            Def::Pending => false,
        }
    }

    /// Whether `first` is over whenever `second` starts.
    pub fn precedes(&mut self, module: &Module, first: Op, second: Op) -> bool {
        let Some(block) = module.op(first).block() else { return false };
        let Some(second) = beside(module.op(second), block) else { return false };
        match second.block() {
            Some(later) if later != block => self.dominates(module, block, later),
            _ => {
                // Placing the one may renumber the other.
                self.position(second);
                self.position(module.op(first)) < self.position(second)
            }
        }
    }

    fn dominates(&mut self, module: &Module, upper: Block, lower: Block) -> bool {
        module.region_of(upper).is_some_and(|region| {
            self.dominance.entry(region).or_insert_with(|| Dominance::of(module, region)).dominates(upper, lower)
        })
    }

    fn position(&mut self, op: OpView) -> u64 {
        if let Some(&position) = self.positions.get(&op.id) {
            return position;
        }
        let known = |op: OpView| self.positions.get(&op.id).copied();
        let before = std::iter::successors(op.previous(), |op| op.previous()).enumerate();
        let (skipped, low) = before.filter_map(|(skipped, op)| Some((skipped, known(op)?))).next().unzip();
        let high = std::iter::successors(op.next(), |op| op.next()).find_map(known);
        // The new ops before this one need room too.
        let position = low.unwrap_or(0) + (skipped.unwrap_or(0) as u64 + 1) * STEP;
        if high.is_some_and(|high| position < high) {
            self.positions.insert(op.id, position);
        } else {
            let ops = op.block().into_iter().flat_map(|block| op.module.ops_in(block));
            self.positions.extend(ops.zip(1..).map(|(op, count)| (op.id, count * SPACING)));
        }
        self.positions.get(&op.id).copied().unwrap_or(position)
    }
}

/// The op, or the one around it, that stands in the same region as the block.
fn beside(op: OpView<'_>, block: Block) -> Option<OpView<'_>> {
    let region = op.module.region_of(block);
    outwards(op).find(|op| op.block().and_then(|block| op.module.region_of(block)) == region)
}

/// Whether the value is an argument of a block that does not hold the place. MLIR 22 takes no such place.
fn is_far_argument(module: &Module, value: Value, place: Op) -> bool {
    matches!(module.value(value).def(), Def::Argument(block, _) if outwards(module.op(place)).all(|op| op.block() != Some(block)))
}

fn is_around(module: &Module, outer: Op, inner: Op) -> bool {
    module.op(inner).ancestors().any(|op| op.id == outer)
}

/// The values from outside that the ops within this one use, and then its operands.
fn inputs(op: OpView) -> Vec<Value> {
    let module = op.module;
    let is_outside = |value: &Value| {
        let owner = module.value(*value).block().and_then(|block| module.block_owner(block));
        !owner.is_some_and(|owner| owner == op.id || is_around(module, op.id, owner))
    };
    module.postorder(op.id).into_iter().flat_map(|inner| module.op(inner).operand_ids()).filter(is_outside).collect()
}

/// Whether the op has no effect and cannot fail, so that it may run before ops that it followed.
fn is_speculatable(op: OpView) -> bool {
    op.is_pure() && !op.module.preorder(op.id).into_iter().any(|part| op.module.op(part).may_fail())
}
