//! Which ops the edits of a pass may have made invalid.
//!
//! That follows from what a verifier may read, unless its row has [`Traits::LOOKS_FAR`]:
//!
//! - its op, and all that is within it;
//! - the name, the attributes and the types of each op that gives it an operand, and of each op around it.

use crate::ir::{Block, Marks, Module, Op, OpView, Traits};

/// What to check within an op.
#[derive(Clone, Copy)]
pub enum Scope<'s> {
    All,
    Only(&'s Suspects),
}

impl Scope<'_> {
    /// What to check within an op of this scope; `None` if not even the op itself needs it.
    pub fn within(self, op: OpView) -> Option<Self> {
        match self {
            Self::Only(suspects) if !op.module.touched().is_new(op.id) && !suspects.wholly.contains(op.id) => {
                // Another op may have come to stand after a terminator.
                (suspects.ops.contains(op.id) || op.has(Traits::TERMINATOR)).then_some(self)
            }
            _ => Some(Self::All),
        }
    }

    pub fn has(self, block: Block) -> bool {
        match self {
            Self::All => true,
            Self::Only(suspects) => suspects.blocks.contains(block),
        }
    }
}

/// With each op or block, it has all those around it.
#[derive(Default)]
pub struct Suspects {
    ops: Marks<Op>,
    /// Those of them within which everything is suspect, as it is within a new op.
    wholly: Marks<Op>,
    blocks: Marks<Block>,
}

impl Suspects {
    pub fn of(module: &Module) -> Self {
        let (mut suspects, touched) = (Self::default(), module.touched());
        for op in touched.changed.iter().map(|op| module.op(op)) {
            suspects.add_wholly(op);
            for result in op.results() {
                result.users().for_each(|user| suspects.add_wholly(user));
            }
        }
        touched.rewired.iter().for_each(|op| suspects.add_op(module.op(op)));
        module.looking_far().iter().for_each(|&op| suspects.add_op(module.op(op)));
        touched.blocks.iter().for_each(|block| suspects.add_block(module, block));
        suspects
    }

    fn add_wholly(&mut self, op: OpView) {
        self.wholly.insert(op.id);
        self.add_op(op);
    }

    fn add_op(&mut self, op: OpView) {
        if self.ops.insert(op.id)
            && let Some(block) = op.block()
        {
            self.add_block(op.module, block);
        }
    }

    fn add_block(&mut self, module: &Module, block: Block) {
        if self.blocks.insert(block)
            && let Some(owner) = module.block_owner(block)
        {
            self.add_op(module.op(owner));
        }
    }
}
