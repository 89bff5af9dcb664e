//! Sizes that are read from where they were given, and given as numbers where they are constants.

use super::{nothing_to_learn, producer, refined_by, replace_by_like, replace_through_casts, settled};
use crate::diagnostic::reason;
use crate::dialects::shaped::shape_of;
use crate::ir::{DYNAMIC, Def, Op, OpView, Type};
use crate::passes::build::{Extent, arith, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

/// The rules that look for a size one op further up.
pub const DIMS: &[Rule] = &[
    rule!(dim_of_cast, [tensor::DIM], "Reads the size from the tensor before the cast.").answers_to("DimOfCastOp"),
    rule!(dim_of_destination, [tensor::DIM], "Reads the size of a result from the tensor that it starts from.")
        .answers_to("DimOfDestStyleOp"),
    rule!(dim_of_reshape, [tensor::DIM], "Reads the size from the shape that the reshape was given.")
        .answers_to("DimOfReshapeOp"),
];

pub const RULES: &[Rule] = &[
    rule!(dim_of_empty, [tensor::DIM], "Takes the size that the empty tensor was given.")
        .answers_to("FoldEmptyTensorWithDimOp"),
    rule!(cast_of_empty, [tensor::CAST], "Makes the empty tensor with the sizes that the cast adds.")
        .answers_to("FoldEmptyTensorWithCastOp"),
    rule!(constant_sizes, [tensor::EMPTY, tensor::GENERATE], "Moves sizes that are constants into the type."),
];

/// The sizes of the result of an op whose operands are one for each `?`.
fn given_sizes(op: OpView) -> Vec<Extent> {
    Extent::join(shape_of(op.result(0)), op.operands())
}

fn dim_of_cast(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let operands = [producer(view.operand(0), tensor::CAST)?.operand(0).id, view.operand(1).id];
    replace_by_like(rw, op, &operands, &Type::Index)
}

fn dim_of_destination(rw: &mut Rewriter, op: Op) -> Rewritten {
    let init = match rw.view(op).operand(0).def() {
        Def::Result(source, result) => {
            rw.view(source).destination_of(result as usize).map(|at| rw.view(source).operand(at))
        }
        _ => None,
    };
    let init = init.ok_or_else(|| reason!("its source does not start from another tensor"))?.id;
    rw.set_operand(op, 0, init);
    Ok(())
}

fn dim_of_reshape(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (shape, axis) = (producer(view.operand(0), tensor::RESHAPE)?.operand(1).id, view.operand(1).id);
    let mut size = tensor::extract(rw, shape, &[axis]);
    if rw.type_of(size) != Type::Index {
        size = arith::cast(rw, arith::INDEX_CAST, size, &Type::Index);
    }
    rw.replace(op, &[size])
}

fn dim_of_empty(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let sizes = given_sizes(producer(view.operand(0), tensor::EMPTY)?);
    match view.operand(1).constant_int().and_then(|axis| sizes.get(usize::try_from(axis).ok()?)) {
        Some(&Extent::Dynamic(size)) => rw.replace(op, &[size]),
        _ => Err(reason!("its index is not known to name a dynamic axis")),
    }
}

fn cast_of_empty(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (sizes, ty) = (given_sizes(producer(view.operand(0), tensor::EMPTY)?), refined_by(view)?);
    let still_dynamic = sizes.into_iter().zip(shape_of(view.result(0))).filter(|&(_, &size)| size == DYNAMIC);
    let (_, dynamic) = Extent::split(&still_dynamic.map(|(size, _)| size).collect::<Vec<_>>());
    let empty = tensor::empty(rw, &ty, &dynamic);
    replace_through_casts(rw, op, &[empty])
}

fn constant_sizes(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let sizes: Vec<_> = given_sizes(view).into_iter().map(|size| settled(rw, size, 0)).collect();
    let (shape, dynamic) = Extent::split(&sizes);
    if shape == shape_of(view.result(0)) {
        return Err(nothing_to_learn());
    }
    let ty = view.result(0).ty().with_shape(&shape);
    replace_by_like(rw, op, &dynamic, &ty)
}
