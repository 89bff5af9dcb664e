//! The ops that change the type or the scale of elements.

use super::attributes::{BLOCK_SIZE, ROUNDING_MODES};
use super::broadcast::verify_shape_kept;
use super::elements::{is_int_of, nonzero_constant, stored};
use super::fold;
use super::sizes::{agree, common_rank, common_size, ensure_same_shape, known, like_first_operand, shape_of, size_at};
use super::syntax::{DRAFT_ONLY, operator};
use super::types::{
    BLOCK_DATA, BLOCK_SCALES, I8_LIKE, INTEGER_LIKE, MULTIPLIERS, OUTPUT, SHIFTS, TENSOR, WITH_AXES, ZERO_POINT,
};
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::row::{Inferred, one, required, rows};
use crate::dialects::rules::BOOL_ATTR;
use crate::ir::{AttrRule, AttrSpec, DYNAMIC, OpView, Slot, Type, ValueView};
use crate::numeric::wrap_unsigned;

const ROUNDING_MODE: AttrSpec = required("rounding_mode", AttrRule::Enum(&ROUNDING_MODES));
const RESCALED: &[Slot] = &[
    one("input", TENSOR),
    one("multiplier", MULTIPLIERS),
    one("shift", SHIFTS),
    one("input_zp", ZERO_POINT),
    one("output_zp", ZERO_POINT),
];
const SCALED: &[Slot] = &[one("value", INTEGER_LIKE), one("multiplier", INTEGER_LIKE), one("shift", I8_LIKE)];
const BLOCKS_IN: &[Slot] = &[one("input_data", BLOCK_DATA), one("input_scale", BLOCK_SCALES)];
const BLOCKS_OUT: &[Slot] = &[one("output_data", BLOCK_DATA), one("output_scale", BLOCK_SCALES)];

rows![
    CAST = operator("tosa.cast", &[one("input", TENSOR)], OUTPUT)
        .doc("Converts each element to the result's element type.")
        .verify(verify_shape_kept)
        .infer(like_first_operand)
        .fold(fold::cast),
    RESCALE = operator("tosa.rescale", RESCALED, OUTPUT)
        .doc("Computes (x - input_zp) * multiplier / 2^shift + output_zp in integers, rounded and limited to fit.")
        .verify(verify_rescale)
        .infer(like_first_operand)
        .attributes(&[
            required("scale32", BOOL_ATTR),
            ROUNDING_MODE,
            required("per_channel", BOOL_ATTR),
            required("input_unsigned", BOOL_ATTR),
            required("output_unsigned", BOOL_ATTR),
        ]),
    APPLY_SCALE = operator("tosa.apply_scale", SCALED, &[one("output", INTEGER_LIKE)])
        .doc("Computes value * multiplier / 2^shift with rounding: the step that a lowered rescale takes per element.")
        .verify(verify_apply_scale)
        .attributes(&[ROUNDING_MODE]),
    CAST_FROM_BLOCK_SCALED = operator("tosa.cast_from_block_scaled", BLOCKS_IN, &[one("output_data", WITH_AXES)])
        .doc("Multiplies each block of narrow numbers along the last axis by its scale.")
        .verify(verify_from_blocks)
        .infer(like_first_operand)
        .attributes(&[BLOCK_SIZE])
        .never_runs(DRAFT_ONLY),
    CAST_TO_BLOCK_SCALED = operator("tosa.cast_to_block_scaled", &[one("input_data", WITH_AXES)], BLOCKS_OUT)
        .doc("Splits each block along the last axis into narrow numbers and one scale that they share.")
        .verify(verify_to_blocks)
        .infer(infer_to_blocks)
        .attributes(&[BLOCK_SIZE])
        .never_runs(DRAFT_ONLY),
];

fn verify_rescale(op: OpView) -> Result {
    let [input, multiplier, shift] = [0, 1, 2].map(|index| op.operand(index));
    for (tensor, zero_point, unsigned) in
        [(input, op.operand(3), "input_unsigned"), (op.result(0), op.operand(4), "output_unsigned")]
    {
        ensure!(stored(tensor).is_int(), "{} must hold integers, but holds {}", tensor.role(), tensor.element());
        let (element, written) = (stored(tensor), zero_point.element());
        ensure!(
            written.is_int() && written.width() == element.width(),
            "{} holds {written}, but must hold integers as wide as the {element} of {}",
            zero_point.role(),
            tensor.role()
        );
        verify_rescale_zero_point(zero_point, op.flag(unsigned))?;
    }
    let (scale32, written) = (op.flag("scale32"), multiplier.element());
    let wanted = if scale32 { Type::I32 } else { Type::I16 };
    ensure!(*written == wanted, "its multiplier holds {written}, but must hold {wanted} since scale32 is {scale32}");

    let (channels, why) = match input.ty().shape().map(<[i64]>::last) {
        None => return Ok(()),
        Some(_) if !op.flag("per_channel") => (1, "per_channel is false"),
        Some(Some(&channels)) => (channels, "per_channel asks for one for each index of its input's last axis"),
        Some(None) => refuse!("per_channel is true, but its input has rank 0 and so no channels"),
    };
    for list in [multiplier, shift] {
        let length = size_at(list, 0);
        let wanted = if channels == DYNAMIC { "?".to_owned() } else { channels.to_string() };
        ensure!(
            length == DYNAMIC || length == channels,
            "{} has size {length}, but needs {wanted}: {why}",
            list.role()
        );
    }
    Ok(())
}

fn verify_rescale_zero_point(zero_point: ValueView, is_unsigned: bool) -> Result {
    let (element, role) = (zero_point.element(), zero_point.role());
    let Some(value) = nonzero_constant(zero_point).and_then(|value| value.as_int()) else { return Ok(()) };
    if is_unsigned && is_int_of(element, 16) {
        let value = wrap_unsigned(value, 16);
        ensure!(value == 32768, "{role} is {value}, but must be 0 or 32768 for unsigned 16-bit integers");
    } else {
        ensure!(is_int_of(element, 8), "{role} is {value}, but must be 0 for {element}");
    }
    Ok(())
}

fn verify_apply_scale(op: OpView) -> Result {
    let result = op.result(0);
    let shaped: Vec<_> = op.operands().filter(|operand| operand.ty().shaped().is_some()).chain([result]).collect();
    ensure!(shaped.len() > 1 || result.ty().shaped().is_none(), "its operands are scalars, so its result must be one");
    let kind = |value: &ValueView| (value.ty().container(), value.ty().rank().is_some());
    if let Some(odd) = shaped.iter().find(|value| kind(value) != kind(&result)) {
        refuse!("{} is {}, which is another kind of type than its result's {}", odd.role(), odd.ty(), result.ty());
    }
    ensure_same_shape(&shaped)
}

/// The elements that share a scale. TOSA has only this block size.
const BLOCK: i64 = 32;

/// Checks that a row of `length` elements has whole blocks, and as many as there are `scales`.
pub fn verify_blocks(length: i64, scales: i64) -> Result {
    let Some(length) = known(length) else { return Ok(()) };
    let (blocks, spare) = (length as i64 / BLOCK, length as i64 % BLOCK);
    ensure!(spare == 0, "its last axis has size {length}, which is no multiple of the block size {BLOCK}");
    ensure!(agree(blocks, scales), "a row of {length} needs one scale for each {BLOCK}, so {blocks} and not {scales}");
    Ok(())
}

/// Checks that `scales` has the shape of `data`, but for one element for each block.
fn verify_scales(data: ValueView, scales: ValueView) -> Result {
    let Some(last) = data.ty().rank().and_then(|rank| rank.checked_sub(1)) else { return Ok(()) };
    common_rank([data, scales])?;
    (0..last).try_for_each(|axis| common_size("size", &[(data, axis), (scales, axis)]).map(drop))?;
    verify_blocks(size_at(data, last), size_at(scales, last))
}

fn verify_from_blocks(op: OpView) -> Result {
    verify_shape_kept(op)?;
    verify_scales(op.operand(0), op.operand(1))
}

fn verify_to_blocks(op: OpView) -> Result {
    verify_shape_kept(op)?;
    let input = op.operand(0).ty().shape().and_then(<[i64]>::last);
    verify_blocks(input.copied().unwrap_or(DYNAMIC), DYNAMIC)?;
    if op.result(1).ty().rank().is_some() { verify_scales(op.result(0), op.result(1)) } else { Ok(()) }
}

fn infer_to_blocks(op: OpView) -> Result<Inferred> {
    let mut scales = shape_of(op.operand(0));
    if let Some(last) = scales.as_mut().and_then(|shape| shape.last_mut()).filter(|last| **last != DYNAMIC) {
        *last /= BLOCK;
    }
    Ok(vec![shape_of(op.operand(0)), scales])
}
