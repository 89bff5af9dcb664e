//! TOSA's folders. They compute with splats only, and fold exactly where MLIR 22 does, since that shows in every lowering.
//!
//! A folder need not check that what it gives has the result's type: the driver drops a fold that does not.

mod arithmetic;
mod cast;
mod layout;
mod logic;

pub use arithmetic::{abs, add, intdiv, mul, negate, reciprocal, sub};
pub use cast::cast;
pub use layout::{concat, pad, reshape, resize, reverse, slice, tile, transpose};
pub use logic::{argmax, equal, greater, greater_equal, reduce, select};

use crate::dialects::Folded;
use crate::ir::{Attr, Dense, OpView, Type, ValueView};

/// The number that a constant repeats. Floats that are wider than we compute with are left alone.
fn splat_of(value: ValueView) -> Option<Attr> {
    let scalar = value.constant()?.as_dense()?.splat_value()?;
    scalar.as_float().is_none_or(|float| float.kind.width() <= 64).then_some(scalar)
}

fn is_number(element: &Type) -> bool {
    element.is_int() || element.is_float()
}

/// Whether the value is a constant full of `number`. Both zeros of a float type count as 0.
fn is_all(value: ValueView, number: i64) -> bool {
    match splat_of(value) {
        Some(Attr::Float(float)) => float.value() == number as f64,
        scalar => scalar.as_ref().and_then(signed) == Some(number.into()),
    }
}

/// An integer's bits read as signed, whatever its type says.
fn signed(scalar: &Attr) -> Option<i128> {
    Some(crate::numeric::wrap_signed(scalar.as_int()?, scalar.ty()?.width()?))
}

/// The op's result with `scalar` in every place, if its sizes are known.
fn filled(op: OpView, scalar: Attr) -> Option<Folded> {
    let ty = op.result(0).ty();
    let fits = ty.static_shape().is_some() && is_number(ty.element());
    fits.then(|| Folded::Constant(Dense::splat(ty.clone(), scalar).into()))
}

/// Folds the op to `value`, if that has the result's type.
fn just(op: OpView, value: ValueView) -> Option<Folded> {
    (value.ty() == op.result(0).ty()).then_some(Folded::Value(value.id))
}

/// Folds the op to its first operand, if `unchanged` holds.
fn input_if(op: OpView, unchanged: bool) -> Option<Folded> {
    just(op, op.operand(0)).filter(|_| unchanged)
}
