//! The arith dialect: constants, and arithmetic on scalars or on each element of a tensor or vector.

mod cast;
mod compare;
mod constant;
mod float;
pub(super) mod fold;
mod integer;

pub use cast::ops::*;
pub use compare::ops::*;
pub use constant::ops::*;
pub use float::ops::*;
pub use integer::ops::*;

use super::row::{Dialect, defaulted, dialect, one};
use super::rules::types;
use super::ub;
use crate::diagnostic::{Result, ensure};
use crate::ir::{Attr, AttrRule, AttrSpec, EnumDef, OpView, Opcode, Slot, Type, TypeRule, ValueView};

pub static DIALECT: Dialect =
    dialect("arith", &[constant::ROWS, integer::ROWS, float::ROWS, compare::ROWS, cast::ROWS])
        .enums(&[&FAST_MATH_FLAGS, &OVERFLOW_FLAGS]);

static FAST_MATH_FLAGS: EnumDef = EnumDef {
    name: "arith.fastmath",
    cases: &["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"],
    flags: Some((",", Some("fast"))),
};
pub static OVERFLOW_FLAGS: EnumDef =
    EnumDef { name: "arith.overflow", cases: &["nsw", "nuw"], flags: Some((", ", None)) };

pub(super) const FAST_MATH: &[AttrSpec] =
    &[defaulted("fastmath", AttrRule::Enum(&FAST_MATH_FLAGS), || Attr::Enum(&FAST_MATH_FLAGS, 0))];
const OVERFLOW: &[AttrSpec] =
    &[defaulted("overflowFlags", AttrRule::Enum(&OVERFLOW_FLAGS), || Attr::Enum(&OVERFLOW_FLAGS, 0))];

pub(super) const INTEGERS: TypeRule = types("a signless integer or index, or a tensor or vector of those", |ty| {
    !ty.is_memref() && is_signless_or_index(ty.element())
});
pub(super) const FLOATS: TypeRule =
    types("a float, or a tensor or vector of floats", |ty| !ty.is_memref() && ty.element().is_float());
pub(super) const BOOLEANS: TypeRule =
    types("i1, or a tensor or vector of i1", |ty| !ty.is_memref() && *ty.element() == Type::I1);

pub(super) use float::{binary as float_binary, unary as float_unary};
pub use fold::{has_flags, is_all};
pub(super) use integer::binary as integer_binary;

pub(super) const fn like_result(name: &'static str, rule: TypeRule) -> Slot {
    one(name, rule).same_as("result")
}

/// An `i1` for each element of the named operand.
pub(super) const fn verdict(name: &'static str, operand: &'static str) -> Slot {
    one(name, BOOLEANS).derived_from(operand, |ty| ty.with_element(&Type::I1))
}

pub(super) fn is_signless_or_index(ty: &Type) -> bool {
    ty.is_signless_int() || *ty == Type::Index
}

/// Checks that two values are both scalars, or containers of one kind whose sizes can be the same.
pub(super) fn ensure_same_shape(first: ValueView, second: ValueView) -> Result {
    let (a, b) = (first.ty(), second.ty());
    let scalable = |ty: &Type| ty.shaped().map(|shaped| shaped.scalable_axes.clone());
    ensure!(
        a.container() == b.container() && a.shape_agrees(b) && scalable(a) == scalable(b),
        "{} is {a} and {} is {b}, but they may differ only in their element type",
        first.role(),
        second.role()
    );
    Ok(())
}

/// Names the results after their slots.
pub(super) fn slot_name(op: OpView, index: usize) -> Option<crate::ir::Name> {
    Some(op.kind().spec()?.results.get(index)?.name.into())
}

pub(super) fn constant_op(value: &Attr, ty: &Type) -> Option<Opcode> {
    if ub::is_poison(value) {
        return Some(ub::POISON);
    }
    let is_signless = !ty.element().is_int() || ty.element().is_signless_int();
    (is_signless && value.ty().as_ref() == Some(ty)).then_some(CONSTANT)
}
