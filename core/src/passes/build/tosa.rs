//! Builds ops of the TOSA dialect.

// So that `tosa::` serves a pass for the dialect's ops and for their builders alike.
pub use crate::dialects::tosa::*;

use crate::dialects::tosa::attributes::ROUNDING_MODES;
use crate::ir::{DYNAMIC, Dense, Type, Value};
use crate::rewrite::Rewriter;

/// `tosa.const`. For a quantized type, `values` are what is stored.
pub fn constant(rw: &mut Rewriter, values: Dense, ty: &Type) -> Value {
    rw.op(CONST).attr("values", values.into()).result(ty).value()
}

/// `tosa.const_shape`, in which a dynamic size is written -1.
pub fn shape(rw: &mut Rewriter, sizes: &[i64]) -> Value {
    let written: Vec<_> = sizes.iter().map(|&size| if size == DYNAMIC { -1 } else { size }).collect();
    let values = Dense::from_i64s(Type::tensor(&[sizes.len() as i64], &Type::Index), &written);
    rw.op(CONST_SHAPE).attr("values", values.into()).result(&shape_type(sizes.len())).value()
}

/// `tosa.reshape` to a ranked type with at most one dynamic size.
pub fn reshape(rw: &mut Rewriter, tensor: Value, to: &Type) -> Value {
    let shape = shape(rw, to.shape().unwrap_or(&[]));
    rw.op(RESHAPE).operands(&[tensor, shape]).result(to).value()
}

/// `tosa.apply_scale` of a value, a multiplier and a shift.
pub fn apply_scale(rw: &mut Rewriter, operands: [Value; 3], round_twice: bool, result: &Type) -> Value {
    let mode = ROUNDING_MODES.case(if round_twice { "DOUBLE_ROUND" } else { "SINGLE_ROUND" });
    rw.op(APPLY_SCALE).operands(&operands).attr("rounding_mode", mode).result(result).value()
}
