//! Ops on a tensor's elements.

use crate::diagnostic::{Result, ensure};
use crate::dialects::row::{Folded, one, op, rows};
use crate::dialects::rules::{ANY, RANKED_TENSOR, indices, types};
use crate::dialects::shaped::{self, Extent, ensure_indexed, ensure_shapes_agree, shape_of};
use crate::dialects::{Bufferize, tensor};
use crate::ir::{Attr, Destinations, OpView, Traits, TypeRule};
use crate::known_faults::Faults;

const NUMBERS: TypeRule =
    types("a tensor of integers or floats", |ty| ty.is_tensor() && (ty.element().is_int() || ty.element().is_float()));

rows![
    EXTRACT = op("tensor.extract")
        .doc("Reads the element at the given indices.")
        .operands(&[one("tensor", RANKED_TENSOR), indices("indices")])
        .results(&[one("result", ANY).element_of("tensor")])
        .is(Traits::PURE)
        .template(" $tensor[$indices]$attrs : $type(tensor)")
        .result_name(|_, _| Some("extracted".into()))
        .verify(|op| ensure_indexed(op, 0))
        .fold(fold_extract)
        .is(Traits::TAKES_ANY_SHAPE)
        .bufferize(Bufferize::Load),
    INSERT = op("tensor.insert")
        .doc("Gives a copy of a tensor in which the element at the given indices is replaced.")
        .operands(&[one("scalar", ANY).element_of("dest"), one("dest", RANKED_TENSOR), indices("indices")])
        .results(&[one("result", RANKED_TENSOR).same_as("dest")])
        .is(Traits::PURE)
        .template(" $scalar into $dest[$indices]$attrs : $type(dest)")
        .result_name(|_, _| Some("inserted".into()))
        .verify(|op| ensure_indexed(op, 1))
        .fold(fold_insert)
        .destinations(Destinations::Slot("dest"))
        .bufferize(Bufferize::Store),
    BITCAST = shaped::conversion("tensor.bitcast")
        .doc("Reads the bits of each element as another type of the same width.")
        .operands(&[one("source", NUMBERS)])
        .results(&[one("dest", NUMBERS)])
        .verify(verify_bitcast)
        .bufferize(Bufferize::Never),
];

fn verify_bitcast(op: OpView) -> Result {
    let (from, to) = (op.operand(0).element(), op.result(0).element());
    ensure!(from.width() == to.width(), "{from} and {to} do not have the same number of bits");
    ensure_shapes_agree(op.operand(0), op.result(0))
}

fn fold_extract(op: OpView, _: &mut Faults) -> Option<Folded> {
    let tensor = op.operand(0);
    let dense = tensor.constant().and_then(Attr::as_dense).filter(|dense| dense.ty().element().width().is_some());
    if let Some(scalar) = dense.and_then(|dense| dense.splat_value()) {
        return Some(Folded::Constant(scalar));
    }
    let indices: Vec<_> = op.slot("indices").map(|index| index.constant()?.as_i64()).collect::<Option<_>>()?;
    if let Some(insert) = tensor.defined_by(tensor::INSERT) {
        let same_place = insert.slot("indices").map(Extent::of_view).eq(indices.into_iter().map(Extent::Static));
        return same_place.then(|| Folded::Value(insert.operand(0).id));
    }
    let position = row_major_position(&indices, shape_of(tensor))?;
    match tensor.defined_by(tensor::FROM_ELEMENTS) {
        Some(elements) => Some(Folded::Value(elements.operand(position).id)),
        None => Some(Folded::Constant(dense?.get(position))),
    }
}

/// `None` where an index is not known to lie on its axis.
fn row_major_position(indices: &[i64], shape: &[i64]) -> Option<usize> {
    let position = indices.iter().zip(shape).try_fold(0i64, |position, (&index, &size)| {
        position.checked_mul(size)?.checked_add(index).filter(|_| (0..size).contains(&index))
    });
    position?.try_into().ok()
}

/// Inserting the element that a splat repeats gives that splat.
fn fold_insert(op: OpView, _: &mut Faults) -> Option<Folded> {
    let dest = op.operand(1).constant()?;
    (dest.as_dense()?.splat_value()? == *op.operand(0).constant()?).then(|| Folded::Constant(dest.clone()))
}
