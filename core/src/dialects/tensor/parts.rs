//! Ops that cut a part out of a tensor, or make a tensor part of a larger one.

use super::create::{ensure_yields, verify_element_region};
use super::shape::reshaped_splat;
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::row::{Folded, many, one, op, optional, required, rows};
use crate::dialects::rules::{I64_ARRAY, I64_ATTR, RANKED_TENSOR, UNIT_ATTR, indices};
use crate::dialects::shaped::window::{self, Window, windowed};
use crate::dialects::shaped::{
    agree, combined, ensure_extents, ensure_same_element, shape_of, spelled, unchanged, with_operands,
};
use crate::dialects::{Bufferize, memref, tensor};
use crate::ir::{DYNAMIC, Destinations, OpView, Opcode, Traits, ValueView, View};
use crate::known_faults::Faults;

rows![
    EXTRACT_SLICE = windowed("tensor.extract_slice")
        .doc("Gives the part of a tensor that offsets, sizes and strides pick; it may drop axes of size 1.")
        .operands(&[one("source", RANKED_TENSOR), indices("offsets"), indices("sizes"), indices("strides")])
        .results(&[one("result", RANKED_TENSOR)])
        .result_name(|_, _| Some("extracted_slice".into()))
        .verify(|op| window::verify(op, op.operand(0), op.result(0)))
        .fold(fold_extract_slice)
        .view(View::Window)
        .bufferize(Bufferize::View(memref::SUBVIEW)),
    INSERT_SLICE = windowed("tensor.insert_slice")
        .doc("Gives a copy of a tensor in which the part that offsets, sizes and strides pick is replaced.")
        .operands(&[
            one("source", RANKED_TENSOR),
            one("dest", RANKED_TENSOR),
            indices("offsets"),
            indices("sizes"),
            indices("strides"),
        ])
        .results(&[one("result", RANKED_TENSOR).same_as("dest")])
        .template(
            " $source into $dest[$mixed(offsets, static_offsets)] [$mixed(sizes, static_sizes)] \
             [$mixed(strides, static_strides)]$attrs : $type(source) into $type(dest)",
        )
        .result_name(|_, _| Some("inserted_slice".into()))
        .verify(|op| window::verify(op, op.operand(1), op.operand(0)))
        .fold(fold_insert_slice)
        .destinations(Destinations::Slot("dest"))
        .bufferize(Bufferize::InsertSlice),
    CONCAT = op("tensor.concat")
        .doc("Joins tensors end to end along one axis.")
        .operands(&[many("inputs", RANKED_TENSOR)])
        .results(&[one("result", RANKED_TENSOR)])
        .attributes(&[required("dim", I64_ATTR)])
        .is(Traits::PURE)
        .template(" dim($dim) $inputs$attrs : $signature")
        .result_name(|_, _| Some("concat".into()))
        .verify(verify_concat)
        .fold(|op, _| unchanged(op, op.operand(0)).filter(|_| op.operands().len() == 1))
        .bufferize(Bufferize::Concat),
    PAD = op("tensor.pad")
        .doc("Adds elements before and after each axis; its region computes them from their indices.")
        .operands(&[one("source", RANKED_TENSOR), indices("low"), indices("high")])
        .results(&[one("result", RANKED_TENSOR)])
        .attributes(&[
            required("static_low", I64_ARRAY),
            required("static_high", I64_ARRAY),
            optional("nofold", UNIT_ATTR),
        ])
        .regions(&["region"])
        .is(Traits::PURE.union(Traits::SINGLE_BLOCK))
        .template(
            " $source{{ nofold$nofold}} low[$mixed(low, static_low)] high[$mixed(high, static_high)] $region$attrs \
             : $type(source) to $type(result)",
        )
        .result_name(|_, _| Some("padded".into()))
        .verify(verify_pad)
        .verify_regions(verify_element_region)
        .fold(fold_pad)
        .is(Traits::SCALAR_BODY)
        .bufferize(Bufferize::Pad),
];

fn verify_concat(op: OpView) -> Result {
    ensure!(op.operands().len() > 0, "it needs at least one input");
    let result = op.result(0).ranked()?;
    for input in op.operands() {
        ensure_same_rank(input, op.result(0))?;
        ensure_same_element(input, op.result(0))?;
    }
    let joined = result.axis(op.int("dim")?)?;
    for (axis, &size) in result.shape.iter().enumerate() {
        let sizes = op.operands().map(|input| shape_of(input)[axis]);
        let wanted = match axis == joined {
            true => sizes.clone().fold(0, |sum, size| combined(sum, size, i64::checked_add)),
            false => sizes.clone().find(|&size| size != DYNAMIC).unwrap_or(DYNAMIC),
        };
        if let Some(other) = sizes.into_iter().find(|&other| axis != joined && !agree(other, wanted)) {
            refuse!("its inputs may differ only on axis {joined}, but have sizes {wanted} and {other} on axis {axis}");
        }
        ensure!(agree(size, wanted), "axis {axis} of its result has size {size}, but its inputs make {wanted}");
    }
    Ok(())
}

fn ensure_same_rank(input: ValueView, result: ValueView) -> Result {
    let (theirs, ours) = (shape_of(input).len(), shape_of(result).len());
    ensure!(theirs == ours, "{} has rank {theirs}, but its result has rank {ours}", input.role());
    Ok(())
}

fn verify_pad(op: OpView) -> Result {
    let (source, result) = (op.operand(0), op.result(0));
    ensure_extents(op, "low", "static_low", shape_of(source).len())?;
    ensure_extents(op, "high", "static_high", shape_of(source).len())?;
    ensure_same_rank(source, result)?;
    let (low, high) = (op.ints("static_low")?, op.ints("static_high")?);
    for (axis, (&before, &size)) in shape_of(source).iter().zip(shape_of(result)).enumerate() {
        let padded =
            [low[axis], high[axis]].into_iter().fold(before, |sum, more| combined(sum, more, i64::checked_add));
        ensure!(
            padded == DYNAMIC || size == padded,
            "axis {axis} of its result has size {}, but padding makes it {padded}",
            spelled(size)
        );
    }
    ensure_yields(op)
}

fn fold_pad(op: OpView, _: &mut Faults) -> Option<Folded> {
    op.result(0).ty().static_shape().filter(|_| !op.flag("nofold"))?;
    unchanged(op, op.operand(0))
}

/// Folds the op to its source, if its window is the whole of a tensor of that type.
fn whole_source(op: OpView) -> Option<Folded> {
    let sizes = Window::of(op).sizes.into_iter().map(|size| size.known(op));
    let is_whole = window::is_leading(op) && sizes.eq(shape_of(op.result(0)).iter().copied().map(Some));
    unchanged(op, op.operand(0)).filter(|_| is_whole)
}

/// The op of that kind which gives `operand`, if it has the same window as `op`.
fn with_same_window<'m>(op: OpView, operand: ValueView<'m>, opcode: Opcode) -> Option<OpView<'m>> {
    operand.defined_by(opcode).filter(|&earlier| Window::of(earlier) == Window::of(op))
}

fn fold_extract_slice(op: OpView, _: &mut Faults) -> Option<Folded> {
    let inserted = || unchanged(op, with_same_window(op, op.operand(0), tensor::INSERT_SLICE)?.operand(0));
    reshaped_splat(op).or_else(|| whole_source(op)).or_else(inserted)
}

fn fold_insert_slice(op: OpView, _: &mut Faults) -> Option<Folded> {
    let (source, dest) = (op.operand(0), op.operand(1));
    let skipping_overwritten = || {
        let earlier =
            with_same_window(op, dest, op.opcode()).filter(|earlier| earlier.operand(0).ty() == source.ty())?;
        with_operands(op, |index, _| (index == 1).then(|| earlier.operand(1)))
    };
    let changing_nothing = || {
        let extract = with_same_window(op, source, tensor::EXTRACT_SLICE);
        let puts_back = extract.is_some_and(|extract| extract.operand(0).id == dest.id);
        let is_empty = Window::of(op).sizes.iter().any(|size| size.known(op) == Some(0));
        (puts_back || is_empty).then_some(Folded::Value(dest.id))
    };
    whole_source(op).or_else(skipping_overwritten).or_else(changing_nothing)
}
