//! The verifiers and the shape rule of the elementwise ops.

use super::elements::{ensure_element_kept, ensure_same_element, ensure_same_storage, ensure_zero_point, stored};
use super::sizes::{common_rank, ensure_result_shape, ensure_same_shape, with_fix};
use crate::diagnostic::{Advice, Result, ensure, reason, refuse};
use crate::dialects::row::Inferred;
use crate::ir::{Attr, DYNAMIC, OpView, ValueView};

/// The operands that broadcast: all but the shift of a product.
fn inputs<'m>(op: OpView<'m>) -> impl Iterator<Item = ValueView<'m>> + Clone {
    op.operands().take(op.mapped_operands())
}

/// The shape that the ranked inputs broadcast to, if there are any.
fn broadcast(op: OpView) -> Result<Option<Vec<i64>>> {
    let rank = common_rank(inputs(op)).map_err(|reason| reason.help("add axes of size 1 with tosa.reshape"))?;
    let size = |axis: usize| {
        let sizes = inputs(op).filter_map(|input| Some((input, *input.ty().shape()?.get(axis)?)));
        let mut large = sizes.clone().filter(|&(_, size)| size > 1);
        let Some((first, size)) = large.next() else { return Ok(sizes.map(|(_, size)| size).min().unwrap_or(DYNAMIC)) };
        match large.find(|&(_, other)| other != size) {
            Some((other, differing)) => Err(reason!(
                Shape,
                "axis {axis} has size {size} in {}, but {differing} in {}",
                first.role(),
                other.role()
            )
            .note("sizes broadcast only if they are equal, or one of them is 1")),
            None => Ok(size),
        }
    };
    rank.map(|rank| (0..rank).map(size).collect()).transpose()
}

/// MLIR 22 infers nothing where a dynamic size meets a static one other than 1.
pub fn infer(op: OpView) -> Result<Inferred> {
    let is_settled = |shape: &Vec<i64>| {
        let fits = |own: &[i64]| own.iter().zip(shape).all(|(own, size)| own == size || *own == 1);
        inputs(op).all(|input| input.ty().shape().is_some_and(fits))
    };
    Ok(vec![broadcast(op)?.filter(is_settled)])
}

fn verify_shapes(op: OpView) -> Result {
    broadcast(op)?.map_or(Ok(()), |shape| ensure_result_shape(op, &shape, "broadcasting its inputs"))
}

/// Checks that the result has the first operand's shape.
pub fn verify_shape_kept(op: OpView) -> Result {
    ensure_same_shape(&[op.operand(0), op.result(0)]).map_err(|reason| with_fix(op, reason))
}

pub fn verify_unary(op: OpView) -> Result {
    verify_shape_kept(op)?;
    ensure_same_element([op.operand(0), op.result(0)])
}

pub fn verify_binary(op: OpView) -> Result {
    verify_shapes(op)?;
    ensure_same_element(op.operands()).map_err(|reason| reason.help("convert one of them with tosa.cast"))?;
    ensure_same_element([op.operand(0), op.result(0)])
}

pub fn verify_comparison(op: OpView) -> Result {
    verify_shapes(op)?;
    ensure_same_element(op.operands())
}

pub fn verify_select(op: OpView) -> Result {
    verify_shapes(op)?;
    op.operands().skip(1).try_for_each(|choice| ensure_element_kept(choice, op.result(0)))
}

pub fn verify_negate(op: OpView) -> Result {
    ensure_element_kept(op.operand(0), op.result(0))?;
    ensure_same_storage(op.operand(0), op.result(0))?;
    verify_shape_kept(op)?;
    ensure_zero_point(op.operand(1), op.operand(0))?;
    ensure_zero_point(op.operand(2), op.result(0))
}

pub fn verify_mul(op: OpView) -> Result {
    let (factor, product) = (op.operand(0).element(), op.result(0).element());
    if product.is_int() {
        ensure_same_element(inputs(op))?;
        ensure!(factor.is_int(), "its inputs hold {factor}, so its result cannot hold {product}");
        ensure!(
            factor.width() <= product.width(),
            "its result holds {product}, which is narrower than its inputs' {factor}"
        );
    } else {
        ensure_same_element(inputs(op).chain(op.results()))?;
        let shift = op.operand(2).constant_int().unwrap_or(0);
        ensure!(shift == 0, "its shift is {shift}, but must be 0 for {product}");
    }
    broadcast(op)?;
    common_rank(inputs(op).chain(op.results())).map(drop).map_err(|reason| with_fix(op, reason))
}

pub fn verify_clamp(op: OpView) -> Result {
    verify_unary(op)?;
    let element = stored(op.operand(0));
    let (min, max) = (op.read("min_val", Some)?, op.read("max_val", Some)?);
    for (name, bound) in [("min_val", min), ("max_val", max)] {
        if bound.ty().as_ref() != Some(&element) {
            let mistyped = reason!(Attribute, "its {name} is {bound}, but must have its input's type {element}");
            let number = bound.as_float().map(|bound| bound.value()).or(bound.as_int().map(|bound| bound as f64));
            let retyped = number.map(|number| (number, Attr::number(number, &element)));
            let is_exact = |(number, bound): &(f64, Attr)| bound.as_int().is_none_or(|whole| whole as f64 == *number);
            return Err(match retyped.filter(is_exact) {
                Some((_, bound)) => mistyped.advise(Advice::SetAttribute { name, value: bound.to_string() }),
                None => mistyped,
            });
        }
        ensure!(!bound.as_float().is_some_and(|bound| bound.value().is_nan()), Attribute, "its {name} cannot be NaN");
    }
    let is_ordered = match (min, max) {
        (Attr::Float(min), Attr::Float(max)) => min.value() <= max.value(),
        _ => min.as_int() <= max.as_int(),
    };
    ensure!(is_ordered, Attribute, "its min_val {min} is above its max_val {max}");
    Ok(())
}

pub fn verify_table(op: OpView) -> Result {
    verify_shape_kept(op)?;
    let (input, result) = (op.operand(0).ty(), op.result(0).ty());
    let sizes = input.shape().into_iter().flatten().zip(result.shape().into_iter().flatten());
    if let Some(axis) = sizes.into_iter().position(|(&ours, &theirs)| ours == DYNAMIC && theirs != DYNAMIC) {
        refuse!("axis {axis} of its input1 is dynamic, so that of its result must be too");
    }
    Ok(())
}
