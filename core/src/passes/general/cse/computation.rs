//! What an op computes, with all that is within it: equal for two ops if either can stand for the other.

use crate::ir::{Attrs, Block, OpKind, OpView, Traits, Type, Value};
use crate::sorting::Sorting;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Enough for an elementwise `linalg.generic`.
const USUAL_PARTS: usize = 32;

#[derive(PartialEq, Eq, Hash)]
pub struct Computation<'m>(Vec<Part<'m>>);

#[derive(PartialEq, Eq, Hash)]
enum Part<'m> {
    Op(&'m OpKind, &'m Attrs),
    Operand(Operand),
    /// Of a result, or of an argument of the block just begun.
    Type(&'m Type),
    Successor(Option<usize>),
    Block,
    EndOfRegion,
}

#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Operand {
    Outer(Value),
    /// A value from within the op, by the order of definition.
    Inner(usize),
}

impl<'m> Computation<'m> {
    pub fn of(op: OpView<'m>, inner: &mut Numbering) -> Self {
        let mut parts = Self(Vec::with_capacity(USUAL_PARTS));
        inner.restart();
        inner.number_within(op);
        parts.describe(op, inner);
        parts
    }

    fn describe(&mut self, op: OpView<'m>, inner: &Numbering) {
        let operand = |id| inner.values.get(&id).map_or(Operand::Outer(id), |&number| Operand::Inner(number));
        let mut operands: SmallVec<[_; 6]> = op.operands().map(|value| operand(value.id)).collect();
        // Within a region, MLIR minds the order even so.
        if op.has(Traits::COMMUTATIVE) && self.0.is_empty() {
            operands.order();
        }
        self.0.push(Part::Op(op.kind(), op.attrs()));
        self.0.extend(operands.into_iter().map(Part::Operand));
        self.0.extend(op.result_types().map(Part::Type));
        self.0.extend(op.successors().iter().map(|block| Part::Successor(inner.blocks.get(block).copied())));
        for &region in op.regions() {
            for &block in op.module.blocks(region) {
                self.0.push(Part::Block);
                self.0.extend(op.module.argument_types(block).map(Part::Type));
                op.module.ops_in(block).for_each(|child| self.describe(child, inner));
            }
            self.0.push(Part::EndOfRegion);
        }
    }
}

/// The values and blocks within one op. It is used again for the next, which spares allocating.
#[derive(Default)]
pub struct Numbering {
    values: FxHashMap<Value, usize>,
    blocks: FxHashMap<Block, usize>,
}

impl Numbering {
    fn restart(&mut self) {
        self.values.clear();
        self.blocks.clear();
        // Or each later clearing would cost as much as the largest op.
        self.values.shrink_to(USUAL_PARTS);
        self.blocks.shrink_to(USUAL_PARTS);
    }

    fn number_within(&mut self, op: OpView) {
        let module = op.module;
        for &block in op.regions().iter().flat_map(|&region| module.blocks(region)) {
            self.blocks.insert(block, self.blocks.len());
            module.arguments(block).iter().for_each(|&argument| _ = self.values.insert(argument, self.values.len()));
            for child in module.ops_in(block) {
                child.results().for_each(|result| _ = self.values.insert(result.id, self.values.len()));
                self.number_within(child);
            }
        }
    }
}
