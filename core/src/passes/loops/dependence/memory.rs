//! Which memory a buffer may be.

use crate::dialects::{find_symbol, memref};
use crate::ir::{Attr, Op, Value, ValueView};
use crate::passes::buffers::aliases::viewed;

/// Two buffers may share memory only if they have one of these in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Root {
    /// Where memory comes into the function: an allocation, an argument, or the result of a call.
    Value(Value),
    Global(Op),
    /// All that may be stored in a buffer of buffers, and loaded from it.
    Held,
}

impl Root {
    pub fn of(buffer: ValueView) -> Self {
        let fetch = buffer.defined_by(memref::GET_GLOBAL);
        let global = fetch.and_then(|op| find_symbol(op, op.attr("name").and_then(Attr::as_symbol)?));
        global.map_or(Self::Value(buffer.id), |global| Self::Global(global.id))
    }
}

#[derive(Clone)]
pub struct Memory {
    /// The buffer under all the views.
    pub base: Value,
    pub(super) roots: Vec<Root>,
    /// Whether a call passes it to a function that also has it by another name.
    pub(super) is_passed_twice: bool,
}

impl Memory {
    /// Only as far as views tell. That is enough to compare two accesses to one buffer; others need [`super::Sharing`].
    pub(super) fn under_views(buffer: ValueView) -> Self {
        let base = viewed(buffer);
        Self { base: base.id, roots: vec![Root::of(base)], is_passed_twice: false }
    }

    pub fn roots(&self) -> &[Root] {
        &self.roots
    }

    /// The first root that the two have in common.
    pub(super) fn common_root(&self, other: &Self) -> Option<Root> {
        self.roots.iter().copied().find(|root| other.roots.contains(root))
    }

    pub fn may_meet(&self, other: &Self) -> bool {
        self.common_root(other).is_some()
    }
}
