//! The sizes and casts around the ops that say where a tensor is to lie.

use super::{before_cast, like, nothing_to_learn, producer, replace_through_casts, settled};
use crate::diagnostic::{ensure, reason};
use crate::dialects::bufferization::{ALLOC_TENSOR, MATERIALIZE_IN_DESTINATION};
use crate::dialects::shaped::shape_of;
use crate::dialects::verify_op;
use crate::ir::{DYNAMIC, Op};
use crate::passes::build::{Extent, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(dim_of_allocation, [tensor::DIM], "Takes the size that the new tensor was given, or that of what it copies.")
        .answers_to("FoldDimOfAllocTensorOp"),
    rule!(constant_allocation_sizes, [ALLOC_TENSOR], "Moves sizes that are constants into the type.")
        .answers_to("ReplaceStaticShapeDims"),
    rule!(
        materialize_before_cast,
        [MATERIALIZE_IN_DESTINATION],
        "Takes its tensors from before the casts that forget their sizes."
    )
    .answers_to("FoldTensorCastProducerOp"),
];

fn dim_of_allocation(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (allocation, shape) = (producer(view.operand(0), ALLOC_TENSOR)?, shape_of(view.operand(0)));
    let axis = view.operand(1).constant_int().and_then(|axis| usize::try_from(axis).ok());
    let axis = axis
        .filter(|&axis| shape.get(axis) == Some(&DYNAMIC))
        .ok_or_else(|| reason!("its index is not known to name a dynamic axis"))?;
    let copied = allocation.slot("copy").next().map(|copied| copied.id);
    let size = match copied {
        Some(copied) => tensor::dim(rw, copied, axis),
        None => allocation.operand(shape[..axis].iter().filter(|&&size| size == DYNAMIC).count()).id,
    };
    rw.replace(op, &[size])
}

fn constant_allocation_sizes(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure!(view.slot("copy").len() == 0, "it has the sizes of what it copies");
    let given = Extent::join(shape_of(view.result(0)), view.slot("dynamic_sizes"));
    let (shape, dynamic) = Extent::split(&given.into_iter().map(|size| settled(rw, size, 0)).collect::<Vec<_>>());
    if shape == shape_of(view.result(0)) {
        return Err(nothing_to_learn());
    }
    let ty = view.result(0).ty().with_shape(&shape);
    let allocated = tensor::allocated(rw, &ty, &dynamic);
    replace_through_casts(rw, op, &[allocated])
}

fn materialize_before_cast(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let operands: Vec<_> = view.operands().map(|operand| before_cast(operand).unwrap_or(operand).id).collect();
    if operands == view.operand_ids() {
        return Err(nothing_to_learn());
    }
    let results: Vec<_> = view.results().map(|_| rw.type_of(operands[1])).collect();
    let new = like(rw, op).operands(&operands).results(&results).build();
    verify_op(rw.view(new))?;
    replace_through_casts(rw, op, &rw.view(new).result_ids())
}
