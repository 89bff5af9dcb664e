//! What the pass knows so far of which block owns which buffer.

use super::liveness::Liveness;
use crate::ir::{Block, Value};
use crate::rewrite::Rewriter;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub enum Ownership {
    /// The block owns the buffer if this `i1` is true.
    If(Value),
    /// It has several conditions, and no one value says which counts.
    Ambiguous,
}

pub struct Ledger {
    liveness: Liveness,
    ownership: FxHashMap<(Value, Block), Ownership>,
    /// The buffers that each block's deallocation is to name. A view is not among them, since its source is.
    listed: FxHashMap<Block, Vec<Value>>,
    /// The buffers that their block's deallocation retains twice, and so has two equal conditions for.
    retained_twice: FxHashSet<(Value, Block)>,
    /// The results of the ops that were built anew, by those that the liveness knows.
    renamed: FxHashMap<Value, Value>,
}

impl Ledger {
    pub fn new(liveness: Liveness) -> Self {
        let (ownership, listed, retained_twice, renamed) = Default::default();
        Self { liveness, ownership, listed, retained_twice, renamed }
    }

    pub fn live_into(&self, block: Block) -> Vec<Value> {
        self.liveness.at_start_of(block).iter().map(|buffer| *self.renamed.get(buffer).unwrap_or(buffer)).collect()
    }

    pub fn rename(&mut self, old: Value, new: Value) {
        self.renamed.insert(old, new);
    }

    pub fn knows(&self, buffer: Value, block: Block) -> bool {
        self.ownership.contains_key(&(buffer, block))
    }

    /// The value that says whether the block owns the buffer, if there is one.
    pub fn condition(&self, buffer: Value, block: Block) -> Option<Value> {
        match self.ownership.get(&(buffer, block))? {
            Ownership::If(condition) => Some(*condition),
            Ownership::Ambiguous => None,
        }
    }

    pub fn set(&mut self, buffer: Value, block: Block, condition: Value) {
        self.ownership.insert((buffer, block), Ownership::If(condition));
        self.retained_twice.remove(&(buffer, block));
    }

    /// Makes the block free the buffer on that condition.
    pub fn own(&mut self, buffer: Value, block: Block, condition: Value) {
        self.set(buffer, block, condition);
        self.list(buffer, block);
    }

    pub fn list(&mut self, buffer: Value, block: Block) {
        self.listed.entry(block).or_default().push(buffer);
    }

    pub fn listed(&self, block: Block) -> &[Value] {
        self.listed.get(&block).map_or(&[], Vec::as_slice)
    }

    /// Notes that `buffer` may be `source`, and so owned as that is in the block that defines it.
    pub fn inherit(&mut self, rw: &Rewriter, buffer: Value, source: Value, block: Block) {
        let inherited = rw.value(source).block().and_then(|home| self.ownership.get(&(source, home)));
        if let Some(&inherited) = inherited {
            self.combine(rw, buffer, block, inherited);
        }
    }

    /// Notes the results of a deallocation, in place of all that was known of the buffers that it retains.
    pub fn retain(&mut self, buffers: &[Value], conditions: &[Value], block: Block) {
        let mut seen = FxHashSet::default();
        for (&buffer, &condition) in buffers.iter().zip(conditions) {
            self.set(buffer, block, condition);
            self.retained_twice.extend((!seen.insert(buffer)).then_some((buffer, block)));
        }
    }

    pub fn is_retained_twice(&self, buffer: Value, block: Block) -> bool {
        self.retained_twice.contains(&(buffer, block))
    }

    fn combine(&mut self, rw: &Rewriter, buffer: Value, block: Block, more: Ownership) {
        let known = self.ownership.entry((buffer, block)).or_insert(more);
        let are_equal = |a, b| a == b || rw.value(a).constant().is_some_and(|it| Some(it) == rw.value(b).constant());
        if !matches!((*known, more), (Ownership::If(a), Ownership::If(b)) if are_equal(a, b)) {
            *known = Ownership::Ambiguous;
        }
    }
}

pub fn buffers_among(rw: &Rewriter, values: &[Value]) -> Vec<Value> {
    values.iter().copied().filter(|&value| rw.value(value).ty().is_memref()).collect()
}
