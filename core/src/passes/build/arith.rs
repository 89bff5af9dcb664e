//! Builds scalar arithmetic.

// So that `arith::` serves a pass for the dialect's ops and for their builders alike.
pub use crate::dialects::arith::*;

use crate::dialects::kind;
use crate::ir::{Attr, AttrRule, Opcode, Type, Value};
use crate::rewrite::{OpBuilder, Rewriter};

pub fn constant(rw: &mut Rewriter, value: Attr) -> Value {
    let ty = value.ty().unwrap_or(Type::None);
    rw.op(CONSTANT).attr("value", value).result(&ty).value()
}

pub fn int(rw: &mut Rewriter, value: impl Into<i128>, ty: &Type) -> Value {
    constant(rw, Attr::int(value, ty))
}

pub fn index(rw: &mut Rewriter, value: i64) -> Value {
    int(rw, value, &Type::Index)
}

/// A constant of a float or an integer type.
pub fn number(rw: &mut Rewriter, value: f64, ty: &Type) -> Value {
    constant(rw, Attr::number(value, ty))
}

/// An op whose result has the type of its last operand, such as `arith.addf`, `math.exp` or `arith.select`.
pub fn apply(rw: &mut Rewriter, opcode: Opcode, operands: &[Value]) -> Value {
    let ty = rw.type_of(operands.last().copied().unwrap_or(Value::MISSING));
    rw.op(opcode).operands(operands).result(&ty).value()
}

/// As [`apply`], but folded if it can be.
pub fn apply_folded(rw: &mut Rewriter, opcode: Opcode, operands: &[Value]) -> Value {
    let ty = rw.type_of(operands.last().copied().unwrap_or(Value::MISSING));
    rw.op(opcode).operands(operands).result(&ty).folded()
}

/// A sum or product that is known not to overflow as a signed number, and perhaps as an unsigned one; not yet built.
pub fn without_overflow(rw: &mut Rewriter, opcode: Opcode, operands: [Value; 2], unsigned_too: bool) -> OpBuilder<'_> {
    let (ty, flags) = (rw.type_of(operands[0]), Attr::Enum(&OVERFLOW_FLAGS, if unsigned_too { 0b11 } else { 0b01 }));
    rw.op(opcode).operands(&operands).attr("overflowFlags", flags).result(&ty)
}

pub fn select(rw: &mut Rewriter, condition: Value, then: Value, otherwise: Value) -> Value {
    apply(rw, SELECT, &[condition, then, otherwise])
}

/// A conversion such as `arith.extsi`.
pub fn cast(rw: &mut Rewriter, opcode: Opcode, value: Value, to: &Type) -> Value {
    rw.op(opcode).operands(&[value]).result(to).value()
}

/// `arith.cmpf` or `arith.cmpi`, as the operands need, with a predicate such as `ogt` or `slt`.
pub fn compare(rw: &mut Rewriter, predicate: &str, lhs: Value, rhs: Value) -> Value {
    let ty = rw.type_of(lhs);
    let opcode = if ty.element().is_float() { CMPF } else { CMPI };
    let position = match kind(opcode).spec().and_then(|spec| spec.attribute("predicate")).map(|spec| spec.rule) {
        Some(AttrRule::Keyword(words)) => words.iter().position(|word| *word == predicate),
        _ => None,
    };
    let predicate = Attr::int(position.map_or(-1, |position| position as i64), &Type::I64);
    rw.op(opcode).operands(&[lhs, rhs]).attr("predicate", predicate).result(&ty.with_element(&Type::I1)).value()
}

/// Clamps an integer, read as signed or as unsigned.
pub fn clamp_int(rw: &mut Rewriter, value: Value, low: Value, high: Value, unsigned: bool) -> Value {
    let raised = apply(rw, if unsigned { MAXUI } else { MAXSI }, &[low, value]);
    apply(rw, if unsigned { MINUI } else { MINSI }, &[high, raised])
}
