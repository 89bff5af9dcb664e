//! Ops that go between one index and several, as the digits of a number whose places have the sizes of a *basis*.
//!
//! The size of the first place takes no part in the arithmetic, so a basis may leave it out.

use crate::diagnostic::{Result, counted, ensure, reason};
use crate::dialects::row::{Folded, defaulted, many, op, required, rows};
use crate::dialects::rules::{I64_ARRAY, INDEX, index, indices};
use crate::dialects::shaped::{Extent, ensure_extents};
use crate::ir::{AffineOp, Attr, AttrRule, AttrSpec, DYNAMIC, OpView, SEGMENT_SIZES, Traits};
use crate::known_faults::Faults;

/// Where it is absent, the generic form writes it as `false`.
const DISJOINT: AttrSpec = defaulted(
    "disjoint",
    AttrRule::Where("written without a value, or false", |attr| *attr == Attr::Unit || *attr == Attr::bool(false)),
    || Attr::bool(false),
);

rows![
    DELINEARIZE_INDEX = op("affine.delinearize_index")
        .doc("Splits a position in row-major order into an index for each axis of the given sizes.")
        .operands(&[index("linear_index"), indices("dynamic_basis")])
        .results(&[many("multi_index", INDEX)])
        .attributes(&[required("static_basis", I64_ARRAY)])
        .is(Traits::PURE)
        .template(" $linear_index into ($mixed(dynamic_basis, static_basis))$attrs : $type(multi_index)")
        .verify(verify_delinearize)
        .fold(fold_delinearize),
    LINEARIZE_INDEX = op("affine.linearize_index")
        .doc("Joins an index for each axis of the given sizes into one position in row-major order.")
        .operands(&[indices("multi_index"), indices("dynamic_basis")])
        .results(&[index("linear_index")])
        .attributes(&[required("static_basis", I64_ARRAY), DISJOINT])
        .is(Traits::PURE)
        .template(
            "{{ disjoint$disjoint}} [$multi_index] by ($mixed(dynamic_basis, static_basis))$attrs : $type(linear_index)",
        )
        .verify(|op| ensure_basis_fits(op, op.slot("multi_index").len()))
        .fold(fold_linearize),
];

/// The sizes as they are written.
pub fn of(op: OpView) -> Vec<Extent> {
    Extent::join(op.ints("static_basis").unwrap_or(&[]), op.slot("dynamic_basis"))
}

/// The sizes of all but the first of so many places.
pub fn inner<T>(basis: &[T], places: usize) -> &[T] {
    &basis[usize::from(basis.len() == places && places > 0)..]
}

/// The digits of `position`, given the sizes of all places but the first; `None` unless those are positive.
pub fn delinearized(mut position: i64, inner: &[i64]) -> Option<Vec<i64>> {
    let mut digits = vec![0; inner.len() + 1];
    for (digit, &size) in digits[1..].iter_mut().zip(inner).rev() {
        *digit = AffineOp::Mod.evaluate(position, size)?;
        position = position.div_euclid(size);
    }
    digits[0] = position;
    Some(digits)
}

/// The position with these digits, given the sizes of all places but the first; `None` if it overflows.
pub fn linearized(digits: &[i64], inner: &[i64]) -> Option<i64> {
    let mut places = digits.iter().zip([&1].into_iter().chain(inner));
    places.try_fold(0i64, |position, (&digit, &size)| position.checked_mul(size)?.checked_add(digit))
}

fn ensure_basis_fits(op: OpView, places: usize) -> Result {
    let sizes = op.ints("static_basis")?.len();
    ensure!(
        places == sizes || places == sizes + 1,
        "its basis has {}, which is right for {sizes} or {} indices, but it has {places}",
        counted(sizes, "size"),
        sizes + 1
    );
    ensure_extents(op, "dynamic_basis", "static_basis", sizes)
}

fn verify_delinearize(op: OpView) -> Result {
    ensure_basis_fits(op, op.results().len())?;
    let unfit = op.ints("static_basis")?.iter().find(|&&size| size < 1 && size != DYNAMIC);
    unfit.map_or(Ok(()), |size| Err(reason!("the sizes of its basis must be positive, but one is {size}")))
}

/// Writes the sizes that constants give as numbers, provided that the op can have them.
fn fold_basis(op: OpView, least: i64) -> Option<Folded> {
    let known = |size: Extent| size.known(op).filter(|&size| size >= least).map_or(size, Extent::Static);
    let (numbers, values) = Extent::split(&of(op).into_iter().map(known).collect::<Vec<_>>());
    let slot = op.slot_range("dynamic_basis");
    if values.len() == slot.len() {
        return None;
    }
    let mut attrs = op.attrs().clone();
    attrs.set("static_basis", Attr::i64s(&numbers));
    if op.attr(SEGMENT_SIZES).is_some() && op.is(ops::LINEARIZE_INDEX) {
        attrs.set(SEGMENT_SIZES, Attr::i32s(&[slot.start as i64, values.len() as i64]));
    }
    Some(Folded::InPlace([&op.operand_ids()[..slot.start], &values].concat(), attrs))
}

fn static_basis<'m>(op: OpView<'m>) -> Option<&'m [i64]> {
    op.ints("static_basis").ok().filter(|basis| !basis.contains(&DYNAMIC))
}

fn fold_delinearize(op: OpView, _: &mut Faults) -> Option<Folded> {
    fold_basis(op, 1).or_else(|| match op.results().len() {
        0 => None,
        1 => Some(Folded::Value(op.operand(0).id)),
        places => {
            let digits = delinearized(op.operand(0).constant()?.as_i64()?, inner(static_basis(op)?, places))?;
            Some(Folded::Each(digits.into_iter().map(|digit| Extent::Static(digit).folded()).collect()))
        }
    })
}

fn fold_linearize(op: OpView, _: &mut Faults) -> Option<Folded> {
    fold_basis(op, DYNAMIC + 1).or_else(|| match op.slot("multi_index").len() {
        1 => Some(Folded::Value(op.operand(0).id)),
        places => {
            let digits: Option<Vec<_>> = op.slot("multi_index").map(|digit| digit.constant()?.as_i64()).collect();
            Some(Extent::Static(linearized(&digits?, inner(static_basis(op)?, places))?).folded())
        }
    })
}
