//! The verifiers and shape rules of the ops that move elements.

use super::elements::{ensure_element_kept, ensure_same_element};
use super::shape_ops::ensure_shapes_resolvable;
use super::sizes::{
    axis_within, common_rank, common_size, ensure_entries_per_axis, ensure_result_shape, ensure_result_size,
    entry_count, known, only, size_at, to_size, with_fix,
};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::row::Inferred;
use crate::ir::{DYNAMIC, OpView, element_count};
use crate::sorting::Sorting;

/// What every op here that keeps the rank asks of its first operand and its result.
fn verify_rank_and_element(op: OpView) -> Result {
    ensure_shapes_resolvable(op)?;
    ensure_element_kept(op.operand(0), op.result(0))?;
    common_rank([op.operand(0), op.result(0)]).map(drop).map_err(|reason| with_fix(op, reason))
}

/// In a `!tosa.shape`, -1 stands for a size that is not known.
fn as_sizes(entries: &[i64]) -> Vec<i64> {
    entries.iter().map(|&entry| if entry == -1 { DYNAMIC } else { entry }).collect()
}

fn all_dynamic(rank: usize) -> Result<Inferred> {
    only(vec![DYNAMIC; rank])
}

fn joined_size(op: OpView, axis: usize) -> Option<i128> {
    op.operands().map(|input| known(size_at(input, axis))).sum()
}

fn joined_shape(op: OpView) -> Result<Option<Vec<i64>>> {
    let axis = axis_within(op, op.operands())?;
    let Some(rank) = common_rank(op.operands())? else { return Ok(None) };
    let size = |other| match other == axis {
        true => to_size(joined_size(op, axis)),
        false => common_size("size", &op.operands().map(|input| (input, other)).collect::<Vec<_>>())
            .map_err(|reason| reason.note(format!("the inputs may differ only on axis {axis}"))),
    };
    (0..rank).map(size).collect::<Result<_>>().map(Some)
}

pub fn infer_concat(op: OpView) -> Result<Inferred> {
    Ok(vec![joined_shape(op)?])
}

pub fn verify_concat(op: OpView) -> Result {
    ensure!(op.operands().len() > 0, "it needs at least one input");
    op.operands().try_for_each(|input| ensure_element_kept(input, op.result(0)))?;
    ensure_same_element([op.operand(0), op.result(0)])?;
    let Some(shape) = joined_shape(op)? else { return Ok(()) };
    ensure_result_shape(op, &shape, format_args!("joining its inputs along axis {}", op.int("axis")?))
}

/// An amount of -1 is not known.
fn padded_size(size: i64, amounts: &[i64]) -> Option<i128> {
    amounts.iter().try_fold(known(size)?, |size, &amount| (amount >= 0).then(|| size + i128::from(amount)))
}

pub fn infer_pad(op: OpView) -> Result<Inferred> {
    let Some(shape) = op.operand(0).ty().shape() else { return all_dynamic(entry_count(op.operand(1)) / 2) };
    let Ok(padding) = op.operand(1).constant_ints() else { return all_dynamic(shape.len()) };
    ensure_entries_per_axis(op.operand(1), 2, op.operand(0))?;
    let sizes = shape.iter().zip(padding.chunks(2)).map(|(&size, amounts)| to_size(padded_size(size, amounts)));
    only(sizes.collect::<Result<_>>()?)
}

pub fn verify_pad(op: OpView) -> Result {
    verify_rank_and_element(op)?;
    ensure_element_kept(op.operand(2), op.result(0))?;
    let (Some(shape), Some(_)) = (op.operand(0).ty().shape(), op.result(0).ty().rank()) else { return Ok(()) };
    let padding = op.operand(1).constant_ints().map_err(|reason| reason.help("write it as a tosa.const_shape"))?;
    ensure_entries_per_axis(op.operand(1), 2, op.operand(0))?;
    ensure!(padding.iter().all(|&amount| amount >= -1), "its padding is {padding:?}, but only -1 may be negative");
    for (axis, (&size, amounts)) in shape.iter().zip(padding.chunks(2)).enumerate() {
        let wanted = known(size).map(|size| size + amounts.iter().copied().map(i128::from).sum::<i128>());
        ensure_result_size(op, axis, wanted, &|| format!("that is {size} padded by {amounts:?}"))?;
    }
    Ok(())
}

/// The product of the sizes that a reshape's shape states, which stops growing where it could overflow.
fn stated_count(entries: &[i64]) -> i128 {
    entries.iter().filter(|&&entry| entry > 0).fold(1, |count: i128, &entry| count.saturating_mul(entry.into()))
}

pub fn infer_reshape(op: OpView) -> Result<Inferred> {
    let Ok(entries) = op.operand(1).constant_ints() else { return all_dynamic(entry_count(op.operand(1))) };
    let left =
        op.operand(0).ty().shape().and_then(element_count).map(|count| i128::from(count) / stated_count(&entries));
    only(as_sizes(&entries).into_iter().map(|size| to_size(known(size).or(left))).collect::<Result<_>>()?)
}

pub fn verify_reshape(op: OpView) -> Result {
    ensure_shapes_resolvable(op)?;
    let (input, result) = (op.operand(0).ty(), op.result(0).ty());
    ensure_same_element([op.operand(0), op.result(0)])?;
    let Ok(entries) = op.operand(1).constant_ints() else { return Ok(()) };
    let open = entries.iter().filter(|&&entry| entry == -1).count();
    ensure!(open <= 1, "its shape is {entries:?}, but only one size can be left open with -1");
    let Some(written) = result.shape() else { return Ok(()) };
    let sizes = as_sizes(&entries);
    ensure!(
        sizes.iter().all(|&size| size >= 0 || size == DYNAMIC),
        "its shape is {entries:?}, but only -1 may be negative"
    );
    ensure_result_shape(op, &sizes, format_args!("its shape {entries:?}"))?;

    let Some(count) = input.shape().and_then(element_count) else { return Ok(()) };
    if let Some(written) = element_count(written).filter(|&written| written != count) {
        return Err(reason!(Shape, "its input1 {input} has {count} elements, but its result {result} has {written}"));
    }
    let (stated, is_whole) = (stated_count(&entries), entries.iter().all(|&entry| entry > 0));
    ensure!(
        if is_whole { stated == count.into() } else { stated <= count.into() },
        Shape,
        "its input1 {input} has {count} elements, but its shape {entries:?} needs {}{stated}",
        if is_whole { "" } else { "at least " }
    );
    Ok(())
}

pub fn verify_reverse(op: OpView) -> Result {
    verify_rank_and_element(op)?;
    axis_within(op, [op.operand(0), op.result(0)]).map(drop)
}

pub fn infer_slice(op: OpView) -> Result<Inferred> {
    let (Ok(starts), Ok(sizes)) = (op.operand(1).constant_ints(), op.operand(2).constant_ints()) else {
        return all_dynamic(entry_count(op.operand(2)));
    };
    let Some(shape) = op.operand(0).ty().shape() else {
        return only(as_sizes(&sizes).into_iter().map(|size| to_size(known(size))).collect::<Result<_>>()?);
    };
    let size = |((&whole, start), size): ((&i64, i64), i64)| match (whole, start, size) {
        (DYNAMIC, 0.., 1..) => size,
        (_, 0.., -1) if start < whole => whole - start,
        (0.., 0.., 1..) if size <= whole - start => size,
        _ => DYNAMIC,
    };
    only(shape.iter().zip(starts).zip(sizes).map(size).collect())
}

pub fn verify_slice(op: OpView) -> Result {
    verify_rank_and_element(op)?;
    op.operands().skip(1).try_for_each(|shape| ensure_entries_per_axis(shape, 1, op.operand(0)))
}

pub fn infer_tile(op: OpView) -> Result<Inferred> {
    let (Some(shape), Ok(multiples)) = (op.operand(0).ty().shape(), op.operand(1).constant_ints()) else {
        return all_dynamic(entry_count(op.operand(1)));
    };
    let size = |(&size, times)| to_size(known(size).zip(known(times)).map(|(size, times)| size * times));
    only(shape.iter().zip(as_sizes(&multiples)).map(size).collect::<Result<_>>()?)
}

pub fn verify_tile(op: OpView) -> Result {
    verify_rank_and_element(op)?;
    [op.operand(0), op.result(0)]
        .into_iter()
        .try_for_each(|tensor| ensure_entries_per_axis(op.operand(1), 1, tensor))?;
    let multiples = op.operand(1).constant_ints().unwrap_or_default();
    ensure!(
        multiples.iter().all(|&times| times > 0 || times == -1),
        "its multiples are {multiples:?}, but each must be positive, or -1 where it is not known"
    );
    Ok(())
}

fn transposed_shape(op: OpView) -> Result<Option<Vec<i64>>> {
    let sizes = op.ints("perms")?.iter().map(|&axis| size_at(op.operand(0), axis as usize));
    Ok(op.operand(0).ty().rank().map(|_| sizes.collect()))
}

pub fn infer_transpose(op: OpView) -> Result<Inferred> {
    Ok(vec![transposed_shape(op)?])
}

pub fn verify_transpose(op: OpView) -> Result {
    let (input, result, perms) = (op.operand(0), op.result(0), op.ints("perms")?);
    ensure_same_element([input, result])?;
    let rank = common_rank([input, result])?.unwrap_or(perms.len());
    let mut sorted = perms.to_vec();
    sorted.order();
    ensure!(
        sorted.into_iter().eq(0..rank as i64),
        Attribute,
        "its perms are {perms:?}, but must name each axis from 0 to {} once",
        rank.saturating_sub(1)
    );
    let Some(shape) = transposed_shape(op)? else { return Ok(()) };
    ensure_result_shape(op, &shape, format_args!("reordering {} by {perms:?}", input.ty()))
}
