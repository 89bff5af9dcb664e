//! Which ops of the stage before a pass went into which ops of the stage after it, by the rewriter's log alone.
//!
//! An op passes into the ops that are made from it, into the op that it is fused into, and into an equal op that takes
//! its place. One of those is its *heir*, which carries on its work. The constants, fills and buffers that were made
//! with the heir are helpers. Later passes share helpers between ops, so only heirs lead back to where they started.

use crate::dialects::linalg::Structured;
use crate::ir::{Module, Op, OpView, Traits, Type, Value};
use crate::rewrite::{Change, Event};
use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};

/// It may hold ops that a stage no longer has, or does not have yet.
pub type Family = FxHashSet<Op>;

/// What one pass did with the work of its ops.
#[derive(Default)]
pub struct Origins {
    /// Each op that passed into another, with that other, in the order of the log.
    handovers: Vec<(Op, Op)>,
    /// For each op that the pass made, the op from before the pass on whose behalf it was made.
    made_from: FxHashMap<Op, Op>,
    /// For each result of an op that was replaced, the value that took its place.
    replacements: FxHashMap<Value, Value>,
}

impl Origins {
    /// A pass that failed leaves no module, and then only [`Self::source_of`] has anything to tell.
    pub fn of(log: &[Event], after: Option<&Module>) -> Self {
        let mut origins = Self::default();
        for event in log {
            match (&event.change, after) {
                (&Change::CreatedFrom(source), _) => _ = origins.made_from.insert(event.op, origins.source_of(source)),
                (Change::ReplacedBy(values), Some(after)) => {
                    origins
                        .replacements
                        .extend(after.op(event.op).result_ids().into_iter().zip(values.iter().copied()));
                }
                _ => {}
            }
            origins.handovers.extend(after.and_then(|after| handover(event, after)));
        }
        origins
    }

    /// The value that stands for `value` after the pass; `value` itself if nothing replaced it.
    pub fn heir_of_value(&self, value: Value) -> Value {
        let chain = std::iter::successors(Some(value), |value| self.replacements.get(value).copied());
        // In code that control never reaches, replacements can form a circle.
        chain.take(self.replacements.len() + 1).last().unwrap_or(value)
    }

    /// The op from before the pass on whose behalf `op` was made; `op` itself if the pass did not make it.
    pub fn source_of(&self, op: Op) -> Op {
        self.made_from.get(&op).copied().unwrap_or(op)
    }

    /// Adds the ops that the family's ops passed into.
    pub fn add_descendants(&self, family: &mut Family) {
        for &(old, new) in &self.handovers {
            family.extend(family.contains(&old).then_some(new));
        }
    }

    /// Adds the ops that passed into the family's ops.
    pub fn add_ancestors(&self, family: &mut Family) {
        for &(old, new) in self.handovers.iter().rev() {
            family.extend(family.contains(&new).then_some(old));
        }
    }

    /// The op that does the work of `op` after the pass. An op that was erased, or folded to an operand, has none.
    pub fn heir(&self, op: Op, after: &Module) -> Option<Op> {
        if is_in(after, op) {
            return Some(op);
        }
        let mut descendants = Family::from_iter([op]);
        self.add_descendants(&mut descendants);
        principal(&descendants, after)
    }
}

fn handover(event: &Event, after: &Module) -> Option<(Op, Op)> {
    match &event.change {
        Change::CreatedFrom(origin) => Some((*origin, event.op)),
        Change::FusedInto(heir) => Some((event.op, *heir)),
        // An op that gives way to its like lives on in it. One that folds to its operand just ends.
        Change::ReplacedBy(values) => {
            let like = after.value(*values.first()?).defining_op()?;
            (like.kind() == after.op(event.op).kind()).then_some((event.op, like.id))
        }
        _ => None,
    }
}

/// Whether the op has been made by this stage, and has not been erased.
pub fn is_in(module: &Module, op: Op) -> bool {
    op.index() < module.ops_created() && (op == module.root || module.op(op).block().is_some())
}

/// The op of a family that does the most. Among equals it is the last to be made, since rules build helpers first.
pub fn principal(family: &Family, module: &Module) -> Option<Op> {
    let present = family.iter().filter(|&&op| is_in(module, op)).map(|&op| module.op(op));
    let outermost = present.filter(|op| !op.parent().is_some_and(|parent| family.contains(&parent.id)));
    outermost.map(|op| (Work::of(op), op.id)).max().map(|(_, op)| op)
}

/// How much of a computation an op does, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    Constant,
    /// Computes a scalar or a size, or allocates.
    Prepares,
    /// Takes a tensor or a buffer, to view, copy or compute from it.
    Transforms,
    /// Has a body, or chooses between blocks.
    Controls,
    /// Sums or searches over a window or an axis, where the ops made with it only pad, fill and add a bias.
    Accumulates,
}

impl Work {
    pub fn of(op: OpView) -> Self {
        let reduces = Structured::of(op).is_some_and(|nest| nest.reductions().contains(&true));
        let is_whole = |ty: &Type| ty.shaped().is_some();
        if op.has(Traits::CONSTANT) {
            Self::Constant
        } else if reduces || op.has(Traits::ACCUMULATES) {
            Self::Accumulates
        } else if !op.regions().is_empty() || op.successors().len() > 1 {
            Self::Controls
        } else if op.operand_types().any(is_whole) && op.result_types().all(is_whole) {
            Self::Transforms
        } else {
            Self::Prepares
        }
    }
}
