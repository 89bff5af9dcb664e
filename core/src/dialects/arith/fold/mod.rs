//! The folders of arith, and the parts that those of math and index share. They fold exactly where MLIR 22 does.

mod cast;
mod compare;
mod float;
mod integer;

pub use cast::cast;
pub use compare::{cmpf, cmpi, select};
pub use float::{float, float_constants};
pub use integer::{extended, integer, integer_constants};

use crate::dialects::{Folded, arith, ub};
use crate::ir::{Attr, Dense, OpView, Type, ValueView};
use crate::limits;
use crate::numeric::{Float, Int};

/// Computes a result of an op whose operands are all constants, element by element. Splats give a splat.
pub fn constants(op: OpView, result: usize, compute: &dyn Fn(&[Attr]) -> Option<Attr>) -> Option<Folded> {
    may_be_constant(op).then_some(())?;
    // MLIR 22 does not pass poison through a comparison.
    if op.operands().any(is_poison) && !op.is(arith::CMPI) && !op.is(arith::SELECT) {
        return Some(Folded::Constant(ub::poison()));
    }
    let operands: Vec<_> = op.operands().map(own_constant).collect::<Option<_>>()?;
    let ty = op.result(result).ty();
    if !op.operand_types().chain([ty]).all(|ty| is_computable(ty.element())) {
        return None;
    }
    if ty.shaped().is_none() {
        return compute(&operands.into_iter().cloned().collect::<Vec<_>>()).map(Folded::Constant);
    }
    let operands: Vec<_> = operands.into_iter().map(Attr::as_dense).collect::<Option<_>>()?;
    let count = operands.iter().find(|dense| !dense.is_splat()).map_or(1, |dense| dense.count());
    let count = usize::try_from(count).ok().filter(|&count| count <= limits::FOLDED_ELEMENTS)?;
    let (mut scalars, mut bytes) = (Vec::new(), Vec::new());
    for index in 0..count {
        scalars.splice(.., operands.iter().map(|dense| dense.get(index)));
        Dense::encode(&compute(&scalars)?, ty.element(), &mut bytes);
    }
    ty.static_shape().map(|_| Folded::Constant(Dense::from_bytes(ty.clone(), bytes).into()))
}

/// A quick look, which rules out most ops.
fn may_be_constant(op: OpView) -> bool {
    op.operands().all(ValueView::is_constant) || op.operands().any(is_poison)
}

pub fn is_poison(value: ValueView) -> bool {
    value.defined_by(ub::POISON).is_some()
}

/// A constant that is stated in its own type, which one of the LLVM dialect need not be.
fn own_constant(value: ValueView<'_>) -> Option<&Attr> {
    value.constant().filter(|constant| constant.ty().is_some_and(|ty| ty.element().width() == value.element().width()))
}

/// Whether `numeric` holds every value of the type exactly.
fn is_computable(element: &Type) -> bool {
    element.width().is_some_and(|width| width <= if element.is_float() { 64 } else { 128 })
}

/// A result with the same integer in every place, if its sizes are known.
fn filled(result: ValueView, value: i128) -> Option<Folded> {
    let scalar = is_computable(result.element()).then(|| Attr::int(value, result.element()))?;
    match result.ty().shaped() {
        Some(_) => result.ty().static_shape().map(|_| Dense::splat(result.ty().clone(), scalar).into()),
        None => Some(scalar),
    }
    .map(Folded::Constant)
}

fn just(value: ValueView) -> Option<Folded> {
    Some(Folded::Value(value.id))
}

pub fn int(scalar: &Attr) -> Option<Int> {
    Some(Int::new(scalar.as_int()?, scalar.ty()?.width().filter(|&width| width <= 128)?))
}

/// The integer that a constant is, or repeats.
fn uniform_int(value: ValueView) -> Option<Int> {
    int(&value.constant()?.scalar_or_splat()?)
}

/// Whether the value is a constant that has the bits of `number` in every place.
pub fn is_all(value: ValueView, number: i128) -> bool {
    uniform_int(value).is_some_and(|int| int == Int::new(number, int.width))
}

/// The float that a constant is, or repeats.
fn uniform_float(value: ValueView) -> Option<f64> {
    value.constant()?.scalar_or_splat()?.as_float().map(Float::value)
}

/// Whether an op has all of these fast-math or overflow flags.
pub fn has_flags(op: OpView, attribute: &str, wanted: &[&str]) -> bool {
    let Some(Attr::Enum(def, flags)) = op.attr(attribute) else { return false };
    wanted.iter().all(|flag| def.value_of(flag).is_some_and(|bit| flags & bit != 0))
}
