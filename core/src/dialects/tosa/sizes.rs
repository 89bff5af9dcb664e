//! Arithmetic on sizes that may be dynamic, and the checks on shapes that several families share.

use crate::diagnostic::{Advice, Reason, Result, counted, ensure, reason, refuse};
use crate::dialects::row::Inferred;
use crate::ir::{DYNAMIC, OpView, ValueView};
use std::fmt::Display;

/// A static size, in a type so wide that a product and a few sums of sizes cannot overflow.
pub fn known(size: i64) -> Option<i128> {
    (size != DYNAMIC).then_some(size.into())
}

/// The way back from [`known`].
pub fn to_size(size: Option<i128>) -> Result<i64> {
    let Some(size) = size else { return Ok(DYNAMIC) };
    i64::try_from(size)
        .ok()
        .filter(|&size| size >= 0)
        .ok_or_else(|| reason!(Shape, "its result would have a size of {size}"))
}

/// The size of an axis; dynamic if the value is unranked or lacks that axis.
pub fn size_at(value: ValueView, axis: usize) -> i64 {
    value.ty().shape().and_then(|shape| shape.get(axis).copied()).unwrap_or(DYNAMIC)
}

pub fn first_known(sizes: impl IntoIterator<Item = i64>) -> i64 {
    sizes.into_iter().find(|&size| size != DYNAMIC).unwrap_or(DYNAMIC)
}

pub fn agree(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

/// What an op with one ranked result infers.
pub fn only(shape: Vec<i64>) -> Result<Inferred> {
    Ok(vec![Some(shape)])
}

pub fn shape_of(value: ValueView) -> Option<Vec<i64>> {
    value.ty().shape().map(<[i64]>::to_vec)
}

pub fn like_first_operand(op: OpView) -> Result<Inferred> {
    Ok(vec![shape_of(op.operand(0))])
}

/// Adds the type that the first result should have, if its row can infer one that differs.
pub fn with_fix(op: OpView, reason: Reason) -> Reason {
    let inferred = crate::dialects::row(op.kind()).and_then(|row| row.infer?(op).ok()?.into_iter().next()?);
    match inferred.filter(|shape| !shape.contains(&0)).map(|shape| op.result(0).ty().with_shape(&shape)) {
        Some(ty) if ty != *op.result(0).ty() => reason.advise(Advice::ResultType(ty.to_string())),
        _ => reason,
    }
}

/// Checks one size of the first result. `why` completes "must be 4, since ...".
pub fn ensure_result_size(op: OpView, axis: usize, wanted: Option<i128>, why: &dyn Fn() -> String) -> Result {
    let result = op.result(0);
    match (known(size_at(result, axis)), wanted) {
        (Some(size), Some(wanted)) if size != wanted => {
            let role = result.role();
            Err(with_fix(
                op,
                reason!(Shape, "axis {axis} of {role} has size {size}, but must have {wanted}: {}", why()),
            ))
        }
        _ => Ok(()),
    }
}

/// Checks the first result against the shape that the operands give it.
pub fn ensure_result_shape(op: OpView, shape: &[i64], why: impl Display) -> Result {
    if op.result(0).ty().shape() == Some(shape) {
        return Ok(());
    }
    let (written, wanted) = (op.result(0).ty(), op.result(0).ty().with_shape(shape));
    if written.shape_agrees(&wanted) {
        return Ok(());
    }
    let role = op.result(0).role();
    Err(reason!(Shape, "{role} is {written}, but {why} gives {wanted}").advise(Advice::ResultType(wanted.to_string())))
}

/// The one size that all these axes of values have. `what` names it, as in "batch size".
pub fn common_size(what: &str, axes: &[(ValueView, usize)]) -> Result<i64> {
    let mut sizes = axes.iter().map(|&(value, axis)| (value, axis, size_at(value, axis))).filter(|s| s.2 != DYNAMIC);
    let Some((first, first_axis, size)) = sizes.next() else { return Ok(DYNAMIC) };
    if let Some((other, axis, differing)) = sizes.find(|other| other.2 != size) {
        let (first, other) = (first.role(), other.role());
        refuse!(Shape, "the {what} is {size} in {first} (axis {first_axis}), but {differing} in {other} (axis {axis})");
    }
    Ok(size)
}

/// The one rank that all the ranked values have.
pub fn common_rank<'m>(values: impl IntoIterator<Item = ValueView<'m>>) -> Result<Option<usize>> {
    let mut ranked = values.into_iter().filter_map(|value| Some((value, value.ty().rank()?)));
    let Some((first, rank)) = ranked.next() else { return Ok(None) };
    if let Some((other, differing)) = ranked.find(|&(_, other)| other != rank) {
        let (first, other) = (first.role(), other.role());
        refuse!(Shape, "{first} has rank {rank} and {other} has rank {differing}, but the ranks must be the same");
    }
    Ok(Some(rank))
}

/// Checks that the values could all have one shape.
pub fn ensure_same_shape(values: &[ValueView]) -> Result {
    for axis in 0..common_rank(values.iter().copied())?.unwrap_or(0) {
        common_size("size", &values.iter().map(|&value| (value, axis)).collect::<Vec<_>>())?;
    }
    Ok(())
}

/// The op's `axis` attribute, which each of the ranked values must have.
pub fn axis_within<'m>(op: OpView, values: impl IntoIterator<Item = ValueView<'m>>) -> Result<usize> {
    let written = op.int("axis")?;
    let Ok(axis) = usize::try_from(written) else {
        let negative =
            reason!(Attribute, "its axis is {written}, but cannot be negative").help("count the axes from 0");
        // Frameworks count a negative axis from the end.
        let rank = values.into_iter().find_map(|value| value.ty().rank());
        return Err(match rank.map(|rank| rank as i64 + written).filter(|&axis| axis >= 0) {
            Some(axis) => negative.advise(Advice::SetAttribute { name: "axis", value: format!("{axis} : i32") }),
            None => negative,
        });
    };
    if let Some(value) = values.into_iter().find(|value| value.ty().rank().is_some_and(|rank| axis >= rank)) {
        return Err(reason!(
            Attribute,
            "its axis is {axis}, but {} is {}, which has no such axis",
            value.role(),
            value.ty()
        )
        .help("count the axes from 0"));
    }
    Ok(axis)
}

/// Checks that no entry of an array attribute is below `least`.
pub fn ensure_at_least(op: OpView, name: &str, least: i64) -> Result {
    let values = op.ints(name)?;
    ensure!(
        values.iter().all(|&value| value >= least),
        Attribute,
        "its {name} is {values:?}, but no entry may be below {least}"
    );
    Ok(())
}

/// The number of entries of a `!tosa.shape` operand.
pub fn entry_count(shape: ValueView) -> usize {
    super::shape_rank(shape.ty()).unwrap_or(0)
}

/// Checks that a `!tosa.shape` operand has `per_axis` entries for each axis of `tensor`.
pub fn ensure_entries_per_axis(shape: ValueView, per_axis: usize, tensor: ValueView) -> Result {
    let Some(rank) = tensor.ty().rank() else { return Ok(()) };
    let (found, wanted) = (entry_count(shape), per_axis * rank);
    if found == wanted {
        return Ok(());
    }
    let (shape, tensor) = (shape.role(), tensor.role());
    Err(reason!(Shape, "{shape} has {}, but needs {wanted} since {tensor} has rank {rank}", counted(found, "value"))
        .help(format!(
            "write {shape} as a tosa.const_shape with {} for each axis, of type !tosa.shape<{wanted}>",
            counted(per_axis, "value")
        )))
}
