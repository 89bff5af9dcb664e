//! The places at which a run shows its elements to an observer. None is within the body of a linalg op, and
//! none is a scalar, so they are the same whichever engine runs a loop nest.

use crate::dialects::linalg::Structured;
use crate::dialects::{affine, func, llvm, memref};
use crate::ir::{Op, OpView, Value, ValueView};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Site {
    /// A tensor or an argument as it is computed; any other memref after the last use of it or of a view of it.
    Value(Value),
    /// One of an op's [`changed_buffers`], after that op.
    Buffer(Op, Value),
}

impl Site {
    pub fn value(self) -> Value {
        let (Self::Value(value) | Self::Buffer(_, value)) = self;
        value
    }
}

/// Whether the op is a call of `malloc` or its like. Its memory is shown when it is freed, or else when the run ends.
pub fn is_malloc(op: OpView) -> bool {
    matches!(op.callee().map(llvm::c_name), Some("malloc" | "aligned_alloc")) && op.results().len() == 1
}

/// The memrefs that a linalg op, a copy or a whole nest of counted loops writes, in order, or that a function returns.
pub fn changed_buffers(op: OpView) -> Vec<Value> {
    let is_in_loop = || op.parent().is_some_and(|parent| parent.ancestors().chain([parent]).any(is_nest));
    let mut buffers = match op.opcode() {
        func::RETURN => op.operands().collect(),
        memref::STORE | affine::STORE => Vec::new(),
        _ if is_nest(op) && is_in_loop() => Vec::new(),
        _ if is_nest(op) => {
            let nest = op.module.preorder(op.id).into_iter().map(|inner| op.module.op(inner));
            let blocks: FxHashSet<_> = nest.clone().skip(1).map(OpView::block).collect();
            nest.flat_map(written).filter(|buffer| !blocks.contains(&buffer.block())).collect()
        }
        _ => written(op),
    };
    let mut seen = FxHashSet::default();
    buffers.retain(|buffer| buffer.ty().is_memref() && seen.insert(buffer.id));
    buffers.iter().map(|buffer| buffer.id).collect()
}

pub fn is_nest(op: OpView) -> bool {
    op.counters() > 0 || op.runs_on_threads()
}

fn written(op: OpView) -> Vec<ValueView> {
    match op.opcode() {
        memref::STORE | affine::STORE | memref::COPY => vec![op.operand(1)],
        _ => Structured::of(op).map_or_else(Vec::new, |structured| structured.inits().collect()),
    }
}
