//! The checks on element types and zero points that several families share.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::quant::{Granularity, Storage, Uniform, storage_or_self};
use crate::ir::{Attr, IntType, OpView, Sign, Type, ValueView};
use crate::known_faults::{Fault, TRUE_AS_MINUS_ONE, UNSIGNED_AS_SIGNED};

/// The element type, or for a quantized one the integers that store it, where `u8` counts as `ui8`.
pub fn stored(value: ValueView) -> Type {
    stored_type(value.element())
}

/// As [`stored`], for an element type.
pub fn stored_type(element: &Type) -> Type {
    match Storage::of(element) {
        Some(Storage { is_signed: false, width, .. }) => Type::Int(IntType { width, sign: Sign::Unsigned }),
        _ => storage_or_self(element),
    }
}

/// The fault of reading these integers, which are unsigned or `i1`, as signed.
pub fn read_as_signed(element: &Type) -> &'static Fault {
    if *element == Type::I1 { &TRUE_AS_MINUS_ONE } else { &UNSIGNED_AS_SIGNED }
}

pub fn is_int_of(ty: &Type, width: u32) -> bool {
    ty.is_int() && ty.width() == Some(width)
}

fn ensure_equal(a: ValueView, b: ValueView, view: fn(ValueView) -> Type) -> Result {
    let (ours, theirs) = (view(a), view(b));
    ensure!(
        ours == theirs,
        ElementType,
        "{} holds {ours} and {} holds {theirs}, but they must hold the same type",
        a.role(),
        b.role()
    );
    Ok(())
}

pub fn ensure_same_element<'m>(values: impl IntoIterator<Item = ValueView<'m>>) -> Result {
    let mut values = values.into_iter();
    let Some(first) = values.next() else { return Ok(()) };
    values.try_for_each(|other| ensure_equal(first, other, |value| value.element().clone()))
}

pub fn ensure_same_storage(a: ValueView, b: ValueView) -> Result {
    ensure_equal(a, b, stored)
}

pub fn per_tensor(element: &Type) -> Option<&Uniform> {
    Uniform::of(element).filter(|uniform| uniform.granularity == Granularity::Tensor)
}

/// Checks that elements which move from `a` to `b` keep their type. Other quantized types than those per tensor are
/// let be, since their scales move with the axes.
pub fn ensure_element_kept(a: ValueView, b: ValueView) -> Result {
    let is_compared = |element: &Type| element.width().is_some() || per_tensor(element).is_some();
    if is_compared(a.element()) && is_compared(b.element()) { ensure_same_element([a, b]) } else { Ok(()) }
}

/// The value of a constant zero point, unless that is zero.
pub fn nonzero_constant(zero_point: ValueView) -> Option<Attr> {
    let value = zero_point.constant()?.as_dense()?.get(0);
    let is_zero = value.as_int() == Some(0) || value.as_float().is_some_and(|float| float.value() == 0.0);
    (!is_zero).then_some(value)
}

/// Checks that a zero point has the type of the tensor that it belongs to, and is 0 unless that has 8 bits.
pub fn ensure_zero_point(zero_point: ValueView, tensor: ValueView) -> Result {
    ensure_same_storage(tensor, zero_point)?;
    match nonzero_constant(zero_point) {
        Some(value) if !is_int_of(zero_point.element(), 8) => {
            Err(reason!("{} is {value}, but must be 0", zero_point.role()).note("only i8 can have another zero point"))
        }
        _ => Ok(()),
    }
}

/// Checks `acc_type` against the types that may accumulate the first operand; none stands for any.
pub fn ensure_accumulator(op: OpView, allowed: &[Type]) -> Result {
    let written = op.read("acc_type", Attr::as_type)?;
    let names = || allowed.iter().map(Type::to_string).collect::<Vec<_>>().join(" or ");
    let input = stored(op.operand(0));
    ensure!(
        allowed.is_empty() || allowed.contains(written),
        Attribute,
        "its acc_type is {written}, but must be {} for an input of {input}",
        names()
    );
    Ok(())
}

/// The types in which sums of a float type may be kept, where TOSA says so for every op.
pub fn float_accumulators(element: &Type) -> &'static [Type] {
    use crate::numeric::FloatKind::{BF16, F16, F32};
    match element {
        Type::Float(F16) => &[Type::Float(F16), Type::F32],
        Type::Float(BF16 | F32) => &[Type::F32],
        _ => &[],
    }
}
