//! The ops by which a program tells bufferization where a tensor is to lie.

use crate::diagnostic::{Result, ensure};
use crate::dialects::row::{at_most_one, one, op, optional, rows};
use crate::dialects::rules::{ANY_ATTR, ANY_TENSOR, UNIT_ATTR, index, indices, types};
use crate::dialects::shaped::{ensure_alike, ensure_dynamic_sizes};
use crate::dialects::{Bufferize, tensor};
use crate::ir::{Count, Destinations, Effects, OpView, Slot, Traits, TypeRule};

const TENSOR_OR_MEMREF: TypeRule = types("a tensor or a memref", |ty| ty.is_tensor() || ty.is_memref());

rows![
    ALLOC_TENSOR = op("bufferization.alloc_tensor")
        .doc("Gives a tensor that is to have a new buffer: a copy of another, or one with undefined elements.")
        .operands(&[
            indices("dynamic_sizes"),
            at_most_one("copy", ANY_TENSOR).same_as("result"),
            Slot { count: Count::Optional, ..index("size_hint") },
        ])
        .results(&[one("result", ANY_TENSOR)])
        .attributes(&[optional("memory_space", ANY_ATTR)])
        // It touches no memory yet, but two of them must not merge, and MLIR keeps one that is unused.
        .effects(Effects::READS.union(Effects::WRITES))
        .template("($dynamic_sizes){{ copy($copy)}}{{ size_hint=$size_hint}}$attrs : $type(result)")
        .verify(verify_allocation)
        .bufferize(Bufferize::Allocate),
    MATERIALIZE_IN_DESTINATION = op("bufferization.materialize_in_destination")
        .doc("Puts a tensor's elements into a buffer, or into the very buffer that another tensor is to have.")
        .operands(&[one("source", ANY_TENSOR), one("dest", TENSOR_OR_MEMREF)])
        .results(&[at_most_one("result", ANY_TENSOR)])
        .attributes(&[optional("restrict", UNIT_ATTR), optional("writable", UNIT_ATTR)])
        .is(Traits::PURE_ON_TENSORS)
        .effects(Effects::WRITES)
        .destinations(Destinations::Slot("dest"))
        .template(" $source in{{ restrict$restrict}}{{ writable$writable}} $dest$attrs : $signature")
        .verify(verify_materialization)
        .bufferize(Bufferize::Materialize),
];

/// Whether the op gives a tensor that has sizes, but no defined elements.
pub fn gives_empty_tensor(op: OpView) -> bool {
    op.is(tensor::EMPTY) || (op.is(ops::ALLOC_TENSOR) && op.slot("copy").len() == 0)
}

fn verify_allocation(op: OpView) -> Result {
    if op.slot("copy").len() == 0 {
        op.result(0).ranked()?;
        return ensure_dynamic_sizes(op, "dynamic_sizes");
    }
    ensure!(op.slot("dynamic_sizes").len() == 0, "a copy has the sizes of its source, and takes no others");
    Ok(())
}

fn verify_materialization(op: OpView) -> Result {
    let (source, dest) = (op.operand(0), op.operand(1));
    if dest.ty().is_tensor() {
        ensure!(op.result_types().eq([dest.ty()]), "it must give one result of its destination's type, {}", dest.ty());
        ensure!(!op.flag("restrict") && !op.flag("writable"), "only a memref can be 'restrict' or 'writable'");
    } else {
        ensure!(op.results().len() == 0, "it writes to a memref, and so can have no result");
        ensure!(op.flag("writable"), "the memref that it writes to must be marked 'writable'");
    }
    let is_ranked = [source, dest].map(|value| value.ty().rank().is_some());
    ensure!(is_ranked[0] == is_ranked[1], "only one of {} and {} has a rank", source.ty(), dest.ty());
    ensure_alike(source, dest)
}
