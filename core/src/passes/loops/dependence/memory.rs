//! Which memory a buffer may be. As in MLIR, buffers that come into a function separately are taken to be separate.

use crate::dialects::memref;
use crate::ir::{Attr, Value, ValueView};
use crate::passes::buffers::aliases::Origins;

/// Where a buffer's memory comes into the function: an allocation, an argument, the result of a call, or a global.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Root {
    Value(Value),
    Global(String),
}

impl Root {
    pub fn of(buffer: ValueView) -> Self {
        let global = buffer.defined_by(memref::GET_GLOBAL).and_then(|op| op.attr("name")).and_then(Attr::as_symbol);
        global.map_or(Self::Value(buffer.id), |name| Self::Global(name.to_owned()))
    }
}

#[derive(Clone)]
pub struct Memory {
    /// The buffer under all the views.
    pub base: Value,
    roots: Vec<Root>,
}

impl Memory {
    pub fn of(buffer: ValueView) -> Self {
        let Origins { base, roots, .. } = Origins::of(buffer);
        Self { base, roots: roots.into_iter().map(|root| Root::of(buffer.module.value(root))).collect() }
    }

    /// There are several where a select, a branch or a loop chooses among buffers.
    pub fn roots(&self) -> &[Root] {
        &self.roots
    }

    pub fn may_meet(&self, other: &Self) -> bool {
        self.roots.iter().any(|root| other.roots.contains(root))
    }
}
