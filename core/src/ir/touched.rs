//! What has been edited since a pass began. Every edit of a module notes itself here, so the verifier can pass over the rest.

use super::{Block, Marks, Op};
use cranelift_entity::EntityRef;

#[derive(Clone, Default)]
pub struct Touched {
    /// The ops from this index on are new, and are in neither set.
    pub(super) first_new_op: usize,
    /// The ops that have only had an operand exchanged for another of the same type.
    pub rewired: Marks<Op>,
    /// The ops that were moved, erased or changed in any other way, which takes in their blocks and the branches between them.
    pub changed: Marks<Op>,
    /// The blocks that have gained or lost an op.
    pub blocks: Marks<Block>,
}

impl Touched {
    pub fn is_new(&self, op: Op) -> bool {
        op.index() >= self.first_new_op
    }

    pub(super) fn rewire(&mut self, op: Op) {
        if !self.is_new(op) {
            self.rewired.insert(op);
        }
    }

    pub(super) fn change(&mut self, op: impl Into<Option<Op>>) {
        if let Some(op) = op.into().filter(|&op| !self.is_new(op)) {
            self.changed.insert(op);
        }
    }
}
