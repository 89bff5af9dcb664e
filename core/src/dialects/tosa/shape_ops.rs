//! The ops that compute with `!tosa.shape` values, which are known before the program runs.

use super::attributes::AXIS;
use super::sizes::{axis_within, entry_count};
use super::syntax::operator;
use super::types::{ONE_I32, SHAPE, WITH_AXES, shape_rank};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::row::{Row, many, one, rows};
use crate::dialects::tosa;
use crate::ir::{OpView, Opcode, Slot, ValueView};

const INPUT: &[Slot] = &[one("input", SHAPE)];
const INPUTS: &[Slot] = &[one("input1", SHAPE), one("input2", SHAPE)];
const OUTPUT: &[Slot] = &[one("output", SHAPE)];

const fn by_entry(opcode: Opcode, operands: &'static [Slot]) -> Row {
    operator(opcode, operands, OUTPUT).verify(verify_by_entry)
}

rows![
    ADD_SHAPE = by_entry("tosa.add_shape", INPUTS).doc("Adds two shapes, entry by entry."),
    SUB_SHAPE = by_entry("tosa.sub_shape", INPUTS).doc("Subtracts the second shape from the first, entry by entry."),
    MUL_SHAPE = by_entry("tosa.mul_shape", INPUTS).doc("Multiplies two shapes, entry by entry."),
    DIV_CEIL_SHAPE = by_entry("tosa.div_ceil_shape", INPUTS).doc("Divides two shapes, entry by entry, rounding up."),
    DIV_FLOOR_SHAPE =
        by_entry("tosa.div_floor_shape", INPUTS).doc("Divides two shapes, entry by entry, rounding down."),
    MOD_SHAPE = by_entry("tosa.mod_shape", INPUTS).doc("Takes the remainders of dividing two shapes, entry by entry."),
    MAX_SHAPE = by_entry("tosa.max_shape", INPUTS).doc("Takes the larger of each pair of entries of two shapes."),
    MIN_SHAPE = by_entry("tosa.min_shape", INPUTS).doc("Takes the smaller of each pair of entries of two shapes."),
    EXP2_SHAPE = by_entry("tosa.exp2_shape", INPUT).doc("Raises 2 to the power of each entry of a shape."),
    LOG2_CEIL_SHAPE = by_entry("tosa.log2_ceil_shape", INPUT)
        .doc("Takes the base-2 logarithm of each entry of a shape, rounding up."),
    LOG2_FLOOR_SHAPE = by_entry("tosa.log2_floor_shape", INPUT)
        .doc("Takes the base-2 logarithm of each entry of a shape, rounding down."),
    CONCAT_SHAPE = operator("tosa.concat_shape", &[many("input", SHAPE)], OUTPUT)
        .doc("Joins shapes end to end.")
        .verify(verify_concat),
    SLICE_SHAPE =
        operator("tosa.slice_shape", &[one("input", SHAPE), one("start", ONE_I32), one("size", ONE_I32)], OUTPUT)
            .doc("Cuts a run of entries out of a shape.")
            .verify(verify_slice),
    DIM = operator("tosa.dim", &[one("input1", WITH_AXES)], OUTPUT)
        .doc("Gives the size of one axis of a tensor, as a shape of one entry.")
        .verify(verify_dim)
        .attributes(&[AXIS]),
];

/// Checks that each `!tosa.shape` operand comes from a shape op, so that it can be worked out before the program runs.
pub fn ensure_shapes_resolvable(op: OpView) -> Result {
    let is_resolvable = |shape: &ValueView| shape.defining_op().is_some_and(|source| tosa::DIALECT.has(source));
    match op.operands().find(|operand| shape_rank(operand.ty()).is_some() && !is_resolvable(operand)) {
        Some(shape) => Err(reason!("{} must be known before the program runs", shape.role())
            .help("compute it with tosa.const_shape or another shape op")),
        None => Ok(()),
    }
}

/// Checks the number of the result's entries. `why` completes "but ...".
fn ensure_result_entries(op: OpView, wanted: u64, why: &str) -> Result {
    let result = op.result(0);
    ensure!(
        entry_count(result) as u64 == wanted,
        "its result is {}, but {why} gives !tosa.shape<{wanted}>",
        result.ty()
    );
    Ok(())
}

fn verify_by_entry(op: OpView) -> Result {
    ensure_shapes_resolvable(op)?;
    op.operands().try_for_each(|input| ensure_result_entries(op, entry_count(input) as u64, &input.role()))
}

fn verify_concat(op: OpView) -> Result {
    ensure_shapes_resolvable(op)?;
    ensure!(op.operands().len() > 0, "it needs at least one input");
    ensure_result_entries(op, op.operands().map(|input| entry_count(input) as u64).sum(), "joining its inputs")
}

fn verify_slice(op: OpView) -> Result {
    ensure_shapes_resolvable(op)?;
    let (start, length) = (op.operand(1).constant_int(), entry_count(op.operand(0)) as i128);
    ensure!(start.is_none_or(|start| start >= 0), "its start cannot be negative");
    let Some(size) = op.operand(2).constant_int() else { return Ok(()) };
    ensure!(size > 0, "its size is {size}, but must be positive");
    ensure_result_entries(op, size as u64, "its size")?;
    let Some(start) = start else { return Ok(()) };
    ensure!(start + size <= length, "its start {start} and size {size} reach past the {length} entries of its input");
    Ok(())
}

fn verify_dim(op: OpView) -> Result {
    ensure_result_entries(op, 1, "the size of one axis")?;
    if op.operand(0).ty().rank().is_some() { axis_within(op, op.operands()).map(drop) } else { Ok(()) }
}
