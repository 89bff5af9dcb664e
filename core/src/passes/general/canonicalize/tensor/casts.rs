//! Casts that merge with each other, and those that a concatenation implies.

use super::{nothing_to_learn, producer, refines, replace_by_like, replace_through_casts};
use crate::diagnostic::{Result, ensure};
use crate::dialects::shaped::{combined, shape_of};
use crate::ir::{DYNAMIC, Op, OpView, Type, Value};
use crate::passes::build::tensor;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(merge_casts, [tensor::CAST], "Makes one cast of two, unless the type between them states a size of its own.")
        .answers_to("ChainedTensorCast"),
    rule!(merge_bitcasts, [tensor::BITCAST], "Makes one bitcast of two.").answers_to("ChainedTensorBitcast"),
    rule!(concat_of_one, [tensor::CONCAT], "Turns the concatenation of one tensor into a cast.")
        .answers_to("SingleInputConcatOp"),
    rule!(refine_concat_inputs, [tensor::CONCAT], "Casts each input to the sizes that the other inputs state.")
        .answers_to("InferConcatOperandTypes"),
    rule!(refine_concat_result, [tensor::CONCAT], "Gives the result the sizes that follow from the inputs.")
        .answers_to("InferConcatResultType"),
];

fn merge_casts(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (between, to) = (view.operand(0), view.result(0).ty().clone());
    let source = producer(between, tensor::CAST)?.operand(0);
    let is_implied = |(axis, &size): (usize, &i64)| {
        size == DYNAMIC || [source, view.result(0)].iter().any(|&end| shape_of(end).get(axis) == Some(&size))
    };
    let keeps_rank = between.ty().rank().is_none() || source.ty().rank().or(to.rank()).is_some();
    ensure!(
        keeps_rank && shape_of(between).iter().enumerate().all(is_implied),
        "{} states more than the types before and after it",
        between.ty()
    );
    replace_by_like(rw, op, &[source.id], &to)
}

fn merge_bitcasts(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (source, to) = (producer(view.operand(0), tensor::BITCAST)?.operand(0).id, view.result(0).ty().clone());
    replace_by_like(rw, op, &[source], &to)
}

fn concat_of_one(rw: &mut Rewriter, op: Op) -> Rewritten {
    let inputs = rw.view(op).operand_ids();
    ensure!(inputs.len() == 1, "it has several inputs");
    replace_through_casts(rw, op, &inputs)
}

/// The type that `concat` would give on these inputs.
pub fn joined_type(concat: OpView, inputs: &[Value]) -> Result<Type> {
    let result = concat.result(0).ranked()?;
    let joined = result.axis(concat.int("dim")?)?;
    let size = |axis| {
        let mut sizes = inputs.iter().filter_map(|&input| shape_of(concat.module.value(input)).get(axis).copied());
        match axis == joined {
            true => sizes.fold(0, |sum, size| combined(sum, size, i64::checked_add)),
            false => sizes.find(|&size| size != DYNAMIC).unwrap_or(DYNAMIC),
        }
    };
    Ok(Type::tensor(&(0..result.rank()).map(size).collect::<Vec<_>>(), &result.element))
}

fn refine_concat_inputs(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (joined, axis) = (joined_type(view, &view.operand_ids())?, view.int("dim")? as usize);
    let mut refined = Vec::new();
    for (index, input) in view.operands().enumerate() {
        let mut shape = joined.shape().unwrap_or(&[]).to_vec();
        shape[axis] = shape_of(input)[axis];
        if shape != shape_of(input) {
            refined.push((index, input.id, input.ty().with_shape(&shape)));
        }
    }
    ensure!(!refined.is_empty(), "its inputs all state the same sizes");
    for (index, input, ty) in refined {
        let cast = tensor::cast(rw, input, &ty);
        rw.set_operand(op, index, cast);
    }
    Ok(())
}

fn refine_concat_result(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let inputs = view.operand_ids();
    let joined = joined_type(view, &inputs)?;
    if refines(view.result(0).ty(), &joined) {
        return Err(nothing_to_learn());
    }
    replace_by_like(rw, op, &inputs, &joined)
}
