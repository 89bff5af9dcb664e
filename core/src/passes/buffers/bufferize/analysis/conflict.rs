//! Whether a write destroys what a read of the same buffer still needs.

use super::access::{Accesses, Operand, Relation};
use super::order::{Order, is_in_block};
use super::planned::Cause;
use crate::dialects::Bufferize;
use crate::dialects::linalg::Structured;
use crate::dialects::shaped::Extent;
use crate::dialects::shaped::window::Window;
use crate::ir::{AffineMap, Block, Module, OpView, Value, ValueView, View};
use crate::known_faults::WRITE_AFTER_BRANCH;
use crate::passes::buffers::bufferize::interface::how;
use rustc_hash::FxHashSet;
use std::ops::RangeInclusive;

pub struct Read {
    pub operand: Operand,
    /// The values that wrote what it must see.
    definitions: Vec<Value>,
}

impl Read {
    pub fn new(accesses: &Accesses, operand: Operand) -> Self {
        Self { operand, definitions: accesses.definitions(accesses.value(operand).id) }
    }

    /// From the first of its definitions to the read itself. A write in any other phase does no harm.
    pub fn phases(&self, module: &Module, order: &Order) -> RangeInclusive<usize> {
        let first = self.definitions.iter().map(|&value| order.phase_of(value)).min();
        first.unwrap_or(usize::MAX)..=order.phase(module.op(self.operand.op))
    }

    /// Why the write may not go to the buffer that this reads, if it may not.
    pub fn conflict(&self, write: Operand, accesses: &Accesses, order: &Order) -> Option<Cause> {
        let (module, read) = (accesses.module, self.operand);
        let (reader, writer) = (module.op(read.op), module.op(write.op));
        let definitions = || self.definitions.iter().map(|&value| module.value(value));

        let is_harmless_once = order.is_before(reader, writer)
            || read == write
            || order.exclude_each_other(reader, writer)
            || (read.op == write.op && works_element_by_element(accesses, order, read, write));
        let repeats =
            || definitions().filter_map(ValueView::block).any(|block| order.repeat_without(reader, writer, block));
        if is_harmless_once && !repeats() {
            return None;
        }
        let follows_branches = !accesses.faults.contains(&&WRITE_AFTER_BRANCH);
        let comes_after = |definition: ValueView| match definition.defining_op() {
            Some(maker) if maker.id == writer.id => {
                !matches!(accesses.aliases(write)[..], [(only, _)] if only == definition.id)
            }
            Some(maker) => !order.is_before(writer, maker) && !order.is_within(writer.id, maker.id),
            None => definition.block().is_some_and(|block| {
                is_in_block(writer, block) || (follows_branches && branches_from(order, writer, block))
            }),
        };
        let destroys = definitions().any(comes_after) && !stays_within_slice(accesses, read, write);
        destroys.then_some(if is_harmless_once { Cause::ReadInNextRound } else { Cause::ReadLater })
    }
}

/// Whether the op stands in a block that control can come to from `block`.
fn branches_from(order: &Order, op: OpView, block: Block) -> bool {
    let owner = op.module.block_owner(block).filter(|_| !op.module.successors(block).is_empty());
    owner.is_some_and(|owner| order.is_within(op.id, owner))
}

/// Whether the op reads each element only just before it writes that same element.
fn works_element_by_element(accesses: &Accesses, order: &Order, read: Operand, write: Operand) -> bool {
    let op = accesses.module.op(read.op);
    let keeps_positions = |nest: Structured| {
        let maps = nest.maps();
        !nest.reductions().contains(&true)
            && [read, write].iter().all(|operand| maps.get(operand.index).is_some_and(AffineMap::is_identity))
    };
    let (input, init) = (accesses.value(read).id, accesses.value(write).id);
    (how(op) == Bufferize::Materialize || Structured::of(op).is_some_and(keeps_positions))
        && (lies_exactly_on(accesses, order, input, init) || lies_exactly_on(accesses, order, init, input))
}

/// Whether `value` comes from `earlier` through ops that keep each element in its place.
fn lies_exactly_on(accesses: &Accesses, order: &Order, value: Value, earlier: Value) -> bool {
    let first = order.phase_of(earlier);
    let (mut pending, mut seen) = (vec![value], FxHashSet::default());
    while let Some(value) = pending.pop() {
        if value == earlier {
            return true;
        }
        let result = accesses.module.value(value);
        for (source, relation) in accesses.sources(value) {
            let source = accesses.value(source);
            let keeps_shape =
                source.ty() == result.ty() || result.defining_op().and_then(OpView::view_kind) == Some(View::Cast);
            if relation != Relation::MayOverlap
                && keeps_shape
                && order.phase_of(source.id) >= first
                && seen.insert(source.id)
            {
                pending.push(source.id);
            }
        }
    }
    false
}

/// Whether the two belong to taking a slice out, changing it and putting it back, which leaves the rest as it is.
fn stays_within_slice(accesses: &Accesses, read: Operand, write: Operand) -> bool {
    let (reader, writer) = (accesses.module.op(read.op), accesses.module.op(write.op));
    let comes_from_its_slice = |value: ValueView, insert: OpView| {
        let is_slice = |value: ValueView| {
            let extract = value.defining_op().filter(|op| op.view_kind() == Some(View::Window));
            extract.is_some_and(|extract| {
                extract.operand(0).id == insert.operand(1).id && window(extract) == window(insert)
            })
        };
        accesses.trace(value.id, &is_slice).1
    };
    let keeps_the_rest = how(reader) == Bufferize::InsertSlice && read.index == 1;
    let puts_back = how(writer) == Bufferize::InsertSlice && accesses.value(read).id == writer.operand(0).id;
    (keeps_the_rest && comes_from_its_slice(accesses.value(write), reader))
        || (puts_back && comes_from_its_slice(writer.operand(0), writer))
}

fn window(op: OpView) -> Vec<Extent> {
    let Window { offsets, sizes, strides } = Window::of(op);
    [offsets, sizes, strides]
        .concat()
        .into_iter()
        .map(|extent| extent.known(op).map_or(extent, Extent::Static))
        .collect()
}
