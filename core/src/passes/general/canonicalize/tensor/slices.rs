//! Slices whose windows become static, and which look through casts.

use super::{before_cast, nothing_to_learn, producer, refined_by, replace_by_like, replace_through_casts, settled};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::shaped::shape_of;
use crate::dialects::shaped::window::{self, Window};
use crate::ir::{DYNAMIC, Op, OpView, Type, ValueView};
use crate::passes::build::{Extent, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(constant_extract_window, [tensor::EXTRACT_SLICE], "Writes constant offsets, sizes and strides as numbers."),
    rule!(extract_slice_of_cast, [tensor::EXTRACT_SLICE], "Cuts the tensor as it was before a cast forgot its sizes.")
        .answers_to("ExtractSliceOpCastFolder"),
    rule!(cast_of_extract_slice, [tensor::CAST], "Cuts the slice with the sizes that the cast adds.")
        .answers_to("TensorCastExtractSlice"),
    rule!(constant_insert_window, [tensor::INSERT_SLICE], "Writes constant offsets, sizes and strides as numbers.")
        .answers_to("InsertSliceOpConstantArgumentFolder"),
    rule!(insert_slice_of_casts, [tensor::INSERT_SLICE], "Uses the tensors as they were before casts forgot sizes.")
        .answers_to("InsertSliceOpCastFolder"),
];

/// The axes of the op's window that `part` has.
fn kept_axes(op: OpView, part: ValueView) -> Result<Vec<usize>> {
    let ([_, sizes, _], shape) = (window::numbers(op), shape_of(part));
    window::kept_axes(sizes, shape.len(), |axis, kept| [shape[kept], DYNAMIC].contains(&sizes[axis]))
        .ok_or_else(|| reason!("its sizes do not fit {}", part.ty()))
}

/// The op's window with its constants as numbers.
pub fn with_constants(rw: &Rewriter, op: OpView) -> Result<Window> {
    let old = Window::of(op);
    let settle = |list: &[Extent], least| list.iter().map(|&extent| settled(rw, extent, least)).collect();
    let new = Window {
        offsets: settle(&old.offsets, 0),
        sizes: settle(&old.sizes, 0),
        strides: settle(&old.strides, DYNAMIC + 1),
    };
    ensure!(new != old, "none of its offsets, sizes and strides is a constant value");
    Ok(new)
}

/// The window [`with_constants`], and the type that `part` then has.
fn settled_window(rw: &Rewriter, op: OpView, part: ValueView) -> Result<(Window, Type)> {
    let new = with_constants(rw, op)?;
    let (sizes, _) = Extent::split(&new.sizes);
    let shape: Vec<_> = kept_axes(op, part)?.into_iter().map(|axis| sizes[axis]).collect();
    Ok((new, part.ty().with_shape(&shape)))
}

pub fn ensure_settled(op: OpView) -> Result {
    let is_constant_index = |operand: ValueView| *operand.ty() == Type::Index && operand.constant().is_some();
    ensure!(!op.operands().any(is_constant_index), "its window still has a constant value");
    Ok(())
}

fn constant_extract_window(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let ((window, ty), source) = (settled_window(rw, view, view.result(0))?, view.operand(0).id);
    let slice = tensor::extract_slice(rw, source, &window, &ty);
    replace_through_casts(rw, op, &[slice])
}

fn extract_slice_of_cast(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure_settled(view)?;
    let (mut operands, ty) = (view.operand_ids(), view.result(0).ty().clone());
    operands[0] = before_cast(view.operand(0))?.id;
    replace_by_like(rw, op, &operands, &ty)
}

fn cast_of_extract_slice(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (slice, ty) = (producer(view.operand(0), tensor::EXTRACT_SLICE)?, refined_by(view)?);
    if ty.shape() == view.operand(0).ty().shape() {
        return Err(nothing_to_learn());
    }
    let (mut window, source) = (Window::of(slice), slice.operand(0).id);
    for (axis, &size) in kept_axes(slice, slice.result(0))?.into_iter().zip(shape_of(view.result(0))) {
        if size != DYNAMIC {
            window.sizes[axis] = Extent::Static(size);
        }
    }
    let slice = tensor::extract_slice(rw, source, &window, &ty);
    replace_through_casts(rw, op, &[slice])
}

fn constant_insert_window(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (window, ty) = settled_window(rw, view, view.operand(0))?;
    let (part, whole) = (view.operand(0).id, view.operand(1).id);
    let part = tensor::conform(rw, part, &ty)?;
    let inserted = tensor::insert_slice_op(rw, part, whole, &window).value();
    replace_through_casts(rw, op, &[inserted])
}

fn insert_slice_of_casts(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure_settled(view)?;
    let [part, whole] = [0, 1].map(|index| before_cast(view.operand(index)).unwrap_or(view.operand(index)));
    ensure!(
        part.id != view.operand(0).id || whole.id != view.operand(1).id,
        "neither of its tensors comes from a cast that forgets sizes"
    );
    let mut window = Window::of(view);
    // As in MLIR, a size that the part gains after a dynamic one is not taken over, and the cast then stays.
    for (axis, &size) in
        kept_axes(view, part)?.into_iter().zip(shape_of(part)).take_while(|&(_, &size)| size != DYNAMIC)
    {
        window.sizes[axis] = Extent::Static(size);
    }
    let (part, whole) = (part.id, whole.id);
    let inserted = tensor::insert_slice_op(rw, part, whole, &window).value();
    replace_through_casts(rw, op, &[inserted])
}
