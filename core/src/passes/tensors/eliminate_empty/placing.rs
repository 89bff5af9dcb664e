//! Finds, or makes, a place before an op at which some values are all defined.

use crate::diagnostic::Result;
use crate::ir::{Def, Module, Op, OpView, Value};
use crate::passes::places::{Places, beside, outwards};
use crate::rewrite::{Rewriter, Rule};
use rustc_hash::FxHashSet;

pub const MOVE_DESTINATION_UP: Rule = Rule::step(
    "move_destination_up",
    "Moves up, since an earlier op is to compute in the place that it helps to give.",
);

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
            self.forget(op);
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
