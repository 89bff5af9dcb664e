//! Builds ops of the tensor dialect.

// So that `tensor::` serves a pass for the dialect's ops and for their builders alike.
pub use crate::dialects::tensor::*;

use super::{Extent, arith};
use crate::diagnostic::{Result, ensure};
use crate::dialects::bufferization;
use crate::dialects::shaped::reassociation;
use crate::dialects::shaped::window::{LISTS, Window};
use crate::ir::{Attr, DYNAMIC, Opcode, Type, Value};
use crate::rewrite::{OpBuilder, Rewriter};

/// `dynamic` has one value for each `?` of `ty`.
pub fn empty(rw: &mut Rewriter, ty: &Type, dynamic: &[Value]) -> Value {
    rw.op(EMPTY).operands(dynamic).result(ty).value()
}

/// As [`empty`], but a `bufferization.alloc_tensor`, which is sure to get a buffer of its own.
pub fn allocated(rw: &mut Rewriter, ty: &Type, dynamic: &[Value]) -> Value {
    rw.op(bufferization::ALLOC_TENSOR).segments(&[dynamic, &[], &[]]).result(ty).value()
}

/// `tensor.empty` of these sizes.
pub fn empty_sized(rw: &mut Rewriter, sizes: &[Extent], element: &Type) -> Value {
    let (shape, dynamic) = Extent::split(sizes);
    empty(rw, &Type::tensor(&shape, element), &dynamic)
}

/// A constant for the axis, and `tensor.dim`.
pub fn dim(rw: &mut Rewriter, tensor: Value, axis: usize) -> Value {
    let axis = arith::index(rw, axis as i64);
    rw.op(DIM).operands(&[tensor, axis]).result(&Type::Index).value()
}

/// As [`dim`], but folded if it can be. The constant for the axis stays in either case.
pub fn dim_folded(rw: &mut Rewriter, tensor: Value, axis: usize) -> Value {
    let axis = arith::index(rw, axis as i64);
    rw.op(DIM).operands(&[tensor, axis]).result(&Type::Index).folded()
}

/// The size that the type states, or else [`dim_folded`].
pub fn size(rw: &mut Rewriter, tensor: Value, axis: usize) -> Extent {
    match rw.value(tensor).ty().shape().and_then(|shape| shape.get(axis)) {
        Some(&size) if size != DYNAMIC => Extent::Static(size),
        _ => Extent::Dynamic(dim_folded(rw, tensor, axis)),
    }
}

pub fn sizes(rw: &mut Rewriter, tensor: Value) -> Vec<Extent> {
    (0..rw.value(tensor).ty().rank().unwrap_or(0)).map(|axis| size(rw, tensor, axis)).collect()
}

/// `tensor.cast`, folded if it can be.
pub fn cast(rw: &mut Rewriter, tensor: Value, to: &Type) -> Value {
    rw.op(CAST).operands(&[tensor]).result(to).folded()
}

/// The tensor as a `to`, through a cast if the two types differ in which sizes they state.
pub fn conform(rw: &mut Rewriter, tensor: Value, to: &Type) -> Result<Value> {
    let from = rw.type_of(tensor);
    if from == *to {
        return Ok(tensor);
    }
    let castable = from.is_tensor() && to.is_tensor() && from.element() == to.element() && from.shape_agrees(to);
    ensure!(castable, "it passes a {from} where a {to} is needed");
    Ok(cast(rw, tensor, to))
}

pub fn extract(rw: &mut Rewriter, tensor: Value, indices: &[Value]) -> Value {
    let element = rw.value(tensor).element().clone();
    rw.op(EXTRACT).operands(&[tensor]).operands(indices).result(&element).value()
}

/// Each group lists the axes of `tensor` that make one axis of `to`.
pub fn collapse_shape(rw: &mut Rewriter, tensor: Value, groups: &[Vec<usize>], to: &Type) -> Value {
    collapse_shape_op(rw, tensor, groups, to).value()
}

/// As [`collapse_shape`], but not yet built.
pub fn collapse_shape_op<'r>(rw: &'r mut Rewriter, tensor: Value, groups: &[Vec<usize>], to: &Type) -> OpBuilder<'r> {
    rw.op(COLLAPSE_SHAPE).operands(&[tensor]).attr("reassociation", reassociation::attribute(groups)).result(to)
}

/// Each group lists the axes of `to` that one axis of `tensor` becomes; at most one in a group is dynamic.
pub fn expand_shape(rw: &mut Rewriter, tensor: Value, groups: &[Vec<usize>], to: &Type) -> Value {
    expand_shape_op(rw, tensor, groups, to).value()
}

/// As [`expand_shape`], but only the dynamic sizes are built yet.
pub fn expand_shape_op<'r>(rw: &'r mut Rewriter, tensor: Value, groups: &[Vec<usize>], to: &Type) -> OpBuilder<'r> {
    let shape = to.shape().unwrap_or(&[]);
    let mut dynamic = Vec::new();
    let wholes = if shape.contains(&DYNAMIC) { sizes(rw, tensor) } else { Vec::new() };
    for (group, whole) in groups.iter().zip(wholes) {
        let sizes = group.iter().filter_map(|&axis| shape.get(axis).copied());
        if sizes.clone().any(|size| size == DYNAMIC) {
            let whole = whole.value(rw);
            let known = arith::index(rw, sizes.filter(|&size| size != DYNAMIC).fold(1, i64::wrapping_mul));
            dynamic.push(arith::apply_folded(rw, arith::DIVSI, &[whole, known]));
        }
    }
    let op = rw.op(EXPAND_SHAPE).operands(&[tensor]).operands(&dynamic).result(to);
    op.attr("reassociation", reassociation::attribute(groups)).attr("static_output_shape", Attr::i64s(shape))
}

pub fn windowed<'r>(rw: &'r mut Rewriter, opcode: Opcode, tensors: &[Value], window: &Window) -> OpBuilder<'r> {
    let lists = [&window.offsets, &window.sizes, &window.strides].map(|list| Extent::split(list));
    let slots: Vec<_> = tensors.chunks(1).chain(lists.iter().map(|(_, values)| &values[..])).collect();
    let op = rw.op(opcode).segments(&slots);
    LISTS.iter().zip(&lists).fold(op, |op, ((_, array), (numbers, _))| op.attr(array, Attr::i64s(numbers)))
}

pub fn extract_slice(rw: &mut Rewriter, tensor: Value, window: &Window, to: &Type) -> Value {
    windowed(rw, EXTRACT_SLICE, &[tensor], window).result(to).value()
}

/// `tensor.insert_slice`, not yet built.
pub fn insert_slice_op<'r>(rw: &'r mut Rewriter, part: Value, whole: Value, window: &Window) -> OpBuilder<'r> {
    let ty = rw.type_of(whole);
    windowed(rw, INSERT_SLICE, &[part, whole], window).result(&ty)
}

/// `tensor.pad` with one value all round.
pub fn pad(rw: &mut Rewriter, tensor: Value, [low, high]: [&[Extent]; 2], fill: Value, to: &Type) -> Result<Value> {
    let ((static_low, low), (static_high, high)) = (Extent::split(low), Extent::split(high));
    let body = rw.region(&vec![Type::Index; static_low.len()], |rw, _| {
        rw.op(YIELD).operands(&[fill]).build();
        Ok(())
    })?;
    let op = rw.op(PAD).segments(&[&[tensor], &low, &high]).region(body).result(to);
    Ok(op.attr("static_low", Attr::i64s(&static_low)).attr("static_high", Attr::i64s(&static_high)).value())
}
