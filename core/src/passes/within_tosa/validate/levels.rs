//! The limits of level 8k. The other level, none, has no limits to check.

use super::target::{DRAFT, allowed_by};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::tosa;
use crate::dialects::tosa::{attributes::TargetEnv, shape_rank, variable_type};
use crate::ir::{DYNAMIC, OpView, Traits, Type, ValueView};

const MAX_RANK: i64 = 6;
/// Holds for strides, paddings and dilations too.
const MAX_KERNEL: i64 = 8192;
const MAX_SCALE: i64 = 256;
const MAX_BYTES: i64 = (1 << 31) - 1;
const MAX_NESTING: i64 = 5;
const MAX_LIST_LENGTH: i64 = 64;

pub fn check(op: OpView, target: &TargetEnv) -> Result {
    check_types(op, target)?;
    check_arguments(op).map_err(|reason| allowed_by(reason, &unlimited(target)))
}

/// What MLIR 22 holds against a `tosa.pad` that is within the level.
pub fn check_length_of_padding(op: OpView, target: &TargetEnv) -> Result {
    let length = shape_rank(op.operand(1).ty()).filter(|_| op.is(tosa::PAD) && target.level != "none");
    length.map_or(Ok(()), |length| at_most("the length of its padding", length as i64, MAX_RANK))
}

fn unlimited(target: &TargetEnv) -> TargetEnv {
    TargetEnv { level: "none", ..target.clone() }
}

fn at_most(what: &str, value: i64, limit: i64) -> Result {
    ensure!(value <= limit, "{what} is {value}, but level 8k allows at most {limit}");
    Ok(())
}

fn check_types(op: OpView, target: &TargetEnv) -> Result {
    if op.is(tosa::VARIABLE) {
        return check_type("what it holds", &variable_type(op)?, true, target);
    }
    if matches!(op.opcode(), tosa::YIELD | tosa::APPLY_SCALE) {
        return Ok(());
    }
    op.operands().chain(op.results()).enumerate().try_for_each(|(index, value)| {
        let limits_rank = match op.opcode() {
            tosa::CUSTOM | tosa::WHILE_LOOP => false,
            tosa::COND_IF => index == 0,
            _ => true,
        };
        check_type(&value.role(), value.ty(), limits_rank, target)
    })
}

fn check_type(role: &str, ty: &Type, limits_rank: bool, target: &TargetEnv) -> Result {
    const INFER: &str = "tosa-infer-shapes works out the sizes that follow from the function's arguments";
    if !ty.is_tensor() {
        return Ok(());
    }
    let lifted = |reason| allowed_by(reason, &unlimited(target));
    let unranked = || reason!("{role} is unranked, so it cannot be held to the limits of level 8k").note(INFER);
    let shape = ty.shape().ok_or_else(|| lifted(unranked()))?;
    if limits_rank {
        at_most(&format!("the rank of {role}"), shape.len() as i64, MAX_RANK).map_err(lifted)?;
    }
    if let Some(axis) = shape.iter().position(|&size| size == DYNAMIC) {
        let reason = reason!("axis {axis} of {role} has a dynamic size, which level 8k of TOSA 1.0 does not allow");
        let reason = reason.note(INFER).note(format!("TOSA {DRAFT} allows dynamic sizes at every level"));
        return if target.version == DRAFT { Ok(()) } else { Err(lifted(reason)) };
    }
    let bits = ty.element().width().unwrap_or(8);
    let bytes = shape.iter().fold(i64::from(bits / 8).max(1), |bytes, &size| bytes.saturating_mul(size));
    at_most(&format!("the number of bytes in {role}"), bytes, MAX_BYTES).map_err(lifted)
}

/// A size, or 0 where it is not known.
fn size(value: ValueView, axis: usize) -> i64 {
    value.ty().shape().and_then(|shape| shape.get(axis)).map_or(0, |&size| size.max(0))
}

fn check_entries(op: OpView, attributes: &[&str]) -> Result {
    attributes.iter().try_for_each(|name| {
        let largest = op.ints(name)?.iter().copied().max().unwrap_or(0);
        at_most(&format!("an entry of its {name}"), largest, MAX_KERNEL)
    })
}

fn check_plane(value: ValueView) -> Result {
    at_most(&format!("the height of {}", value.role()), size(value, 1), MAX_KERNEL)?;
    at_most(&format!("the width of {}", value.role()), size(value, 2), MAX_KERNEL)
}

fn check_lists(op: OpView) -> Result {
    let inputs = op.operands().len().saturating_sub(op.is(tosa::COND_IF).into());
    at_most("the number of its inputs", inputs as i64, MAX_LIST_LENGTH)?;
    at_most("the number of its results", op.results().len() as i64, MAX_LIST_LENGTH)
}

fn check_arguments(op: OpView) -> Result {
    match op.opcode() {
        tosa::AVG_POOL2D | tosa::MAX_POOL2D => check_entries(op, &["kernel", "stride", "pad"]),
        tosa::CONV2D | tosa::CONV3D | tosa::DEPTHWISE_CONV2D => {
            check_entries(op, &["dilation", "pad", "stride"])?;
            let first_axis = usize::from(!op.is(tosa::DEPTHWISE_CONV2D));
            op.ints("dilation")?.iter().zip(first_axis..).try_for_each(|(dilation, axis)| {
                let extent = dilation.saturating_mul(size(op.operand(1), axis));
                at_most(&format!("axis {axis} of its weight times its dilation"), extent, MAX_KERNEL)
            })
        }
        tosa::TRANSPOSE_CONV2D => check_plane(op.operand(1)).and_then(|()| check_entries(op, &["out_pad", "stride"])),
        tosa::FFT2D | tosa::RFFT2D => op.operands().try_for_each(check_plane),
        tosa::RESIZE => op.operand(1).constant_ints()?.as_chunks().0.iter().try_for_each(|&[above, below]| {
            at_most(
                &format!("the whole part of its scale {above}/{below}"),
                above.checked_div(below).unwrap_or(0),
                MAX_SCALE,
            )
        }),
        tosa::CONCAT | tosa::CUSTOM => check_lists(op),
        tosa::COND_IF | tosa::WHILE_LOOP => {
            check_lists(op)?;
            let around = op.ancestors().take_while(|outer| !outer.has(Traits::ISOLATED));
            at_most("its depth of nesting", around.count() as i64 + 1, MAX_NESTING)
        }
        _ if op.operands().len() > 0 && shape_rank(op.operand(0).ty()).is_some() => {
            check_lists(op)?;
            op.operands().chain(op.results()).try_for_each(|value| {
                let length = shape_rank(value.ty()).unwrap_or(0);
                at_most(&format!("the length of {}", value.role()), length as i64, MAX_RANK)
            })
        }
        _ => Ok(()),
    }
}
